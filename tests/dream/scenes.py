"""Conversations and model replies that several tests share."""

import re

from bot.demo.home import agent, call, shell, user

NGINX = "1. Read the file.\n2. Change it with a short `sed` script.\n3. Reload nginx."
STEP = "2. Change it with a short `sed` script."
BETTER = '2. Change it with the `patch` tool; `sed` fails with "unterminated" on nginx\'s patterns.'
SED_ERROR = "sed: -e expression #1, char 9: unterminated `s' command"


def tripping(home, site):
    """Follows the skill into a `sed` error, is told off, and then does it the user's way."""
    failing = shell(f"sed -i 's/a/b' {site}.conf", SED_ERROR, 1)
    working = call("patch", {"path": f"{site}.conf", "old_string": "a", "new_string": "b"}, {"success": True})
    told = user("No, use the patch tool for that.")
    return user(f"Edit {site}.") + home.load("nginx") + failing + agent("It failed.") + told + working


def reloading(home):
    return user("Reload the server.") + home.load("nginx") + shell("nginx -s reload", "") + agent("Reloaded.")


def nginx_trouble(world, times=6, home=None):
    home = home or world.home
    skill = home.skill("nginx", NGINX)
    world.say(*(tripping(home, f"site{n}") for n in range(times)), reloading(home), hours_ago=1, home=home)
    return skill


def missing(program, times=3):
    return [user("Go.") + shell(f"{program} x", f"bash: {program}: command not found", 127) for _ in range(times)]


def draft(new=BETTER, old=STEP, skill="nginx", **more):
    return {"skill": skill, "old_text": old, "new_text": new, "reason": "sed trips.", "summary": "Use patch."} | more


def obedient_agent(prompt):
    """Does what the skill in the prompt says."""
    skill = prompt.partition("## The user's request")[0].partition("## The skill")[2]
    if "for everything" in skill:
        return {"tool": "patch", "arguments": {"path": "x"}}
    if "Reload the server" in prompt:
        return {"tool": "terminal", "arguments": {"command": "nginx -s reload"}}
    if "`patch` tool" in skill:
        return {"tool": "patch", "arguments": {"path": "x"}}
    return {"tool": "terminal", "arguments": {"command": "sed -i 's/a/b/' x"}}


def explaining(**fields):
    """Explains every issue in the prompt, citing its first example."""

    def reply(prompt):
        cases = re.findall(r"## (issue-\d+):.*\n\[(e\d+)\]", prompt)
        usual = {"title": "A plain title", "root_cause": "The reason.", "severity": "high"}
        return {"issues": [{"id": name, "cites": [label], **usual, **fields} for name, label in cases]}

    return reply


def label_of(prompt, words):
    """The labels of the messages that hold these words."""
    return [line[1:].partition("]")[0] for line in prompt.splitlines() if line.startswith("[m") and words in line]

"""Conversations and model replies that several tests share."""

import json
import re

from bot.demo.home import agent, call, shell, user
from reflection.patches.sources.agents_queue import take_in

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


def backups(*, failing=0, clean=0):
    runs = [shell("rsync -a a b", "rsync: connection unexpectedly closed", 12)] * failing
    return runs + [shell("rsync -a a b", "sent 9 bytes")] * clean


def python3(home=None, skill=None):
    failing = shell("python run.py", "bash: python: command not found", 127)
    return user("Run it.") + (home.load(skill) if skill else []) + failing + shell("python3 run.py", "done")


def chat(words, answer="Here it is."):
    """The person's words come after an answer."""
    return user("Sum up the news.") + agent(answer) + user(words) + agent("Very well.")


def night(world, conversations=(), home=None):
    """A day passes with these conversations, and a dream follows."""
    world.wait(days=1)
    for conversation in conversations:
        world.wait(hours=0.01)
        world.say(conversation, home=home)
    return world.dream()


def only_patch(world):
    world.dream()
    [patch] = world.store.patches.every()
    return patch


def waiting(world):
    return world.engine.review.waiting()


def approve(world, patch):
    return world.engine.review.approve(patch.id, "me")


def events(world, kind):
    return [event for event in world.store.events.take() if event.kind == kind]


def remember(home, *entries):
    path = home.path / "memories/USER.md"
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n§\n".join(entries), encoding="utf-8")
    return path


def own_model(home, server, **more):
    settings = {"provider": "custom", "default": "m", "base_url": f"{server.url}/v1", "api_key": "k", **more}
    (home.path / "config.yaml").write_text(json.dumps({"model": settings}))


def draft(new=BETTER, old=STEP, skill="nginx", **more):
    """An edit to a skill, which rests on every example."""
    edit = {"action": "skill", "skill": skill, "old_text": old, "new_text": new}
    return (
        edit | {"examples": [1, 2, 3, 4], "cure_was_seen": True, "reason": "sed trips.", "summary": "Use patch."} | more
    )


def standing(new, old="", **more):
    """A standing lesson."""
    return draft(new, old, "", **{"action": "standing", "cure_was_seen": False, "summary": new} | more)


def lines_with(prompt, words):
    """The numbers of the conversations' lines that hold these words."""
    return [number for number, text in re.findall(r"(?m)^(\d+) (.*)", prompt) if words in text]


def noting(*quotes, kind="correction", **fields):
    """A reader who takes a note on every line that holds one of the quotes."""

    def reply(prompt):
        cited = [{"line": line, "quote": quote} for quote in quotes for line in lines_with(prompt, quote)]
        return {"notes": [{"kind": kind, "note": "A note.", **each, **fields} for each in cited]}

    return reply


def judging(lesson, **quotes):
    """A reader who finds the lesson kept, broken or withdrawn on every line that holds that quote."""

    def reply(prompt):
        cited = [(was, quote, line) for was, quote in quotes.items() for line in lines_with(prompt, quote)]
        return {"lessons": [{"id": lesson, "was": was, "line": line, "quote": quote} for was, quote, line in cited]}

    return reply


def items_in(prompt):
    """The numbers of the known and the new items that are to be joined."""
    return re.findall(r"(?m)^(\d+) \(", prompt), re.findall(r"(?m)^(\d+): ", prompt)


def explaining(together=False, **fields):
    """Explains each new item by itself, or puts all items, new and known, into one group."""

    def reply(prompt):
        known, new = items_in(prompt)
        usual = {"title": "A plain title", "cause": "The reason.", "severity": "high", "lesson": "Do it the other way."}
        groups = [known + new] if together else [[each] for each in new]
        return {"groups": [{"ids": ids, **usual, **fields} for ids in groups]}

    return reply


def take_in_queues(world):
    return take_in(world.store, world.engine.review, world.engine.profiles())

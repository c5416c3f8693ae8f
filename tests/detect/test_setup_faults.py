"""A to-do must name the thing to mend, and one fault must stay one issue however it is worded."""

import pytest

from bot.demo.home import call, shell, user
from tests.detect.reading import TRACEBACK, incidents, script, wrapped

PRIVATE = "Blocked: URL targets a private or internal address"


def refused(tool, error, **arguments):
    return call(tool, arguments, {"success": False, "error": error})


def remember(error, target="memory", action="add"):
    return refused("memory", error, action=action, target=target)


def browse(error, url="https://news.example.com/a"):
    return refused("browser_navigate", error, url=url)


def scheduled(skills):
    return user(
        "[IMPORTANT: The following skill(s) were listed for this job but could not be found and were skipped: "
        f"{skills}. Start your response with a brief notice.]\n\nSend the digest."
    )


FAULTS = {
    ("memory_full", "MEMORY.md"): [
        remember("Memory at 2,150/2,200 chars. Adding this entry (90 chars) would exceed the limit."),
        remember("Replacement would put memory at 2,301/2,200 chars. Shorten the new content.", action="replace"),
        remember("After applying all 3 operations, memory would be at 2,400/2,200 chars -- over the limit."),
    ],
    ("memory_full", "USER.md"): [remember("Memory at 1,370/1,375 chars.", "user")],
    ("mcp_down", "home_lab"): [
        refused("mcp__home_lab__lights", "MCP server 'home_lab' is not connected"),
        refused("mcp__home_lab__locks", "MCP server 'home_lab' is unreachable after 3 consecutive failures."),
        call("mcp__home_lab__locks", {}, wrapped('{"error": "MCP call failed: ClosedResourceError: "}')),
        call("mcp__home_lab__fans", {}, "Tool 'mcp__home_lab__fans' does not exist. Available tools: patch, todo"),
    ],
    ("browser_down", "browser"): [
        browse("Chromium browser is missing. Install it with: npx agent-browser install"),
        browse("agent-browser CLI not found. Install it with: npm install -g agent-browser"),
        browse("Failed to create browser session: BROWSERBASE_API_KEY is not set"),
        browse("Host system is missing dependencies to run browsers."),
        refused("browser_click", "chrome: error while loading shared libraries: libnss3.so: cannot open"),
        shell("python shot.py", TRACEBACK + "Error: BrowserType.launch: Executable doesn't exist at /a/chrome", 1),
    ],
    ("fake_ip", "browser_navigate"): [browse(PRIVATE), browse(PRIVATE, "https://www.example.org.cn/")],
    ("command_missing", "ffmpeg"): [
        shell("ffmpeg -i a.mp4 a.mp3", "/bin/bash: line 3: ffmpeg: command not found", 127),
        shell("sudo ffmpeg -i a b", "sudo: ffmpeg: command not found", 1),
        shell("timeout 9 ffmpeg -i a b", "timeout: failed to run command ‘ffmpeg’: No such file or directory", 127),
        shell("node cut.js", "Error: spawn ffmpeg ENOENT", 1),
        shell("./cut.sh | tail -3", "./cut.sh: line 4: ffmpeg: command not found"),
        shell("./cut.sh", "./cut.sh: 4: ffmpeg: not found", 127),
        shell("ffmpeg -i a b", "bash: 第 1 行： ffmpeg: 未找到命令", 127),
        shell(
            "python cut.py",
            TRACEBACK + '  File "subprocess.py", line 9, in _execute_child\n    raise child(errno)\n'
            "FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'",
            1,
        ),
    ],
    ("module_missing", "docx"): [
        shell("python3 -m docx", "/usr/bin/python3: No module named docx", 1),
        script("import docx", TRACEBACK + "ModuleNotFoundError: No module named 'docx'", "failed"),
    ],
    ("login_expired", "notion"): [
        refused("mcp__notion__search", "MCP server 'notion' requires re-authentication. Run `hermes mcp login notion`"),
        refused("mcp__notion__fetch", "401 Unauthorized: the access token has expired"),
    ],
    ("login_expired", "gmail.py"): [
        shell("python3 scripts/gmail.py list", TRACEBACK + "RefreshError: ('invalid_grant: Bad Request', {})", 1),
        shell("cd scripts && python gmail.py send", "错误：登录已过期，请重新登录", 1),
    ],
    ("login_expired", "gh"): [
        shell("gh pr list", "To get started with GitHub CLI, please run:  gh auth login", 4),
        shell("gh issue list", "You are not logged into any GitHub hosts.", 1),
    ],
    ("login_expired", "aws"): [
        shell("aws s3 ls", "An error occurred (ExpiredToken) when calling the ListBuckets operation", 254),
        shell("aws s3 ls", "The SSO session associated with this profile has expired or is otherwise invalid.", 255),
    ],
    ("cron_skill_missing", "daily.digest"): [scheduled("daily.digest")],
}
LOOK_ALIKES = {
    "blocked": [browse(PRIVATE, f"http://{host}/") for host in ("192.168.1.2", "nas.local", "localhost:8080")],
    "tool_missing": [
        call("mcp__git__blame", {}, "Tool 'mcp__git__blame' does not exist. Available tools: mcp__git__a")
    ],
    "timeout": [browse("Navigation timed out after 30s")],
    "other": [
        remember("No entry matched 'tea'.", action="remove"),
        refused("mcp__shop__buy", "The coupon has expired"),
    ],
}


@pytest.mark.parametrize(("cause", "name"), FAULTS)
def test_a_fault_is_one_issue_with_the_name_that_its_todo_needs(world, cause, name):
    found = incidents(world, *FAULTS[cause, name])
    assert [(each.cause, each.name) for each in found] == [(cause, name)] * len(FAULTS[cause, name])
    assert len({each.fingerprint for each in found}) == 1


@pytest.mark.parametrize("cause", LOOK_ALIKES)
def test_a_look_alike_is_no_fault_of_the_setup(world, cause):
    assert [each.cause for each in incidents(world, *LOOK_ALIKES[cause])] == [cause] * len(LOOK_ALIKES[cause])


def test_a_full_memory_file_and_a_missing_skill_are_each_an_issue_of_their_own(world):
    full = [remember("Memory at 1,370/1,375 chars.", target) for target in ("user", "memory")]
    assert len({each.fingerprint for each in incidents(world, *full, scheduled("news, weather"))}) == 4


def test_an_mcp_server_is_one_issue_whether_or_not_its_hyphen_is_spelt(world):
    errors = ("MCP server 'home-lab' is not connected", "MCP call failed: BrokenResourceError: ")
    first, second = incidents(world, *(refused("mcp__home_lab__lights", error) for error in errors))
    assert (first.name, first.fingerprint) == ("home-lab", second.fingerprint)

import pytest

from bot.demo.home import agent, call, shell, user
from tests.detect.reading import TRACEBACK, incidents, script

URL = "https://news.example/today"
NO_PYTHON = shell("python report.py", "bash: python: command not found", 127)
NO_SEARCH = call("web_search", {"query": "tide times"}, "Tool 'web_search' does not exist. Available tools: a")
NO_YAML = shell("python job.py", TRACEBACK + "ModuleNotFoundError: No module named 'yaml'", 1)
NO_KEY = shell("python job.py", TRACEBACK + "KeyError: 'id'", 1)
NO_PACKAGE = shell("pip install rich lxml six yaml", "ERROR: No matching distribution found for yaml", 1)
NO_COMPOSE = shell("docker-compose up -d", "bash: docker-compose: command not found", 127)
BLOCKED = shell(f"curl -s {URL}", "<title>Just a moment...</title>")
JOB_RUNS = shell("python job.py", "9 rows")


def edit(new, path="job.py"):
    return call("patch", {"path": path, "new_string": new}, {"success": True})


def browse(url):
    return call("browser_navigate", {"url": url}, {"success": True, "title": "News"})


def recovery(world, messages):
    return incidents(world, messages)[0].recovery


SUBSTITUTIONS = [
    (NO_PYTHON + shell("which python3", "/bin/python3") + shell("python3 report.py", "ok"), "program python python3"),
    (
        shell("pip install a", "bash: pip: command not found", 127) + shell("python3 -m pip install a", "ok"),
        "program pip python3 -m pip",
    ),
    (NO_COMPOSE + shell("docker compose up -d", "ok"), "program docker-compose docker compose"),
    (
        shell("convert a.png b.jpg", "bash: convert: command not found", 127) + shell("magick convert a.png b.jpg", ""),
        "program convert magick convert",
    ),
    (shell("doc a -colour", "doc: invalid option", 2) + shell("doc a --color", "a"), "flag -colour --color"),
    (NO_SEARCH + browse("https://find.example/?q=tide+times"), "tool web_search browser_navigate"),
    (BLOCKED + browse(URL), "tool curl browser_navigate"),
    (
        call("read", {"file": "a.md"}, "Error: required parameter `path`") + call("read", {"path": "a.md"}, "text"),
        "argument file path",
    ),
]


@pytest.mark.parametrize(("messages", "named"), SUBSTITUTIONS)
def test_code_names_the_one_thing_that_the_retry_changed(world, messages, named):
    swap = recovery(world, messages).substitution
    assert f"{swap.kind} {swap.old} {swap.new}" == named


RECOVERIES = {
    "an install": (NO_YAML + shell("pip install pyyaml", "ok") + JOB_RUNS, ["pyyaml", "job.py"]),
    "an edit": (NO_KEY + edit("row.get") + edit("x", "notes.md") + JOB_RUNS, ["row.get", "job.py"]),
    "the package's real name": (NO_PACKAGE + shell("pip install pyyaml", "ok"), ["pyyaml"]),
    "the right folder": (
        call("read_file", {"path": "a/plan.md"}, {"error": "File not found: a/plan.md"})
        + call("read_file", {"path": "docs/plan.md"}, {"content": "x"}),
        ["docs/plan.md"],
    ),
    "a folder for the output": (
        shell("python draw.py out", TRACEBACK + "FileNotFoundError: No such file or directory: 'out/p1.png'", 1)
        + shell("mkdir out && python draw.py out", "ok"),
        ["mkdir"],
    ),
    "more time": (
        shell("make all", "[Command timed out after 9s]", 124)
        + call("terminal", {"command": "make all", "timeout": 600}, {"output": "ok", "exit_code": 0}),
        ["timeout=600"],
    ),
}


@pytest.mark.parametrize(("messages", "words"), RECOVERIES.values(), ids=RECOVERIES)
def test_a_recovery_lists_what_mended_the_cause_and_then_the_retry(world, messages, words):
    calls = recovery(world, messages).calls
    assert all(word in each for word, each in zip(words, calls, strict=True))


LONG_PATH = "src/shop/billing/export/monthly/writer.py"
DOUBTFUL = {
    "the next call that worked": NO_PYTHON + shell("date", "Monday"),
    "another job under the new name": NO_COMPOSE + shell("docker compose version", "v2"),
    "another program with the same arguments": NO_COMPOSE + shell("docker run up -d", "ok"),
    "an install alone": shell("htop", "bash: htop: command not found", 127) + shell("apt install htop", "ok"),
    "other tests": shell("pytest -q -x a/test_b.py", "1 failed in 1s", 1) + shell("pytest -q -x a/test_c.py", "ok"),
    "another machine": shell("ssh -p 22 -i key nas uptime", "Error: no", 1)
    + shell("ssh -p 22 -i key web uptime", "up"),
    "a look-up": NO_KEY + shell("cat job.py", "run()"),
    "an unchanged retry": NO_KEY + JOB_RUNS,
    "an unrelated install": NO_KEY + shell("pip install rich", "ok") + JOB_RUNS,
    "a hidden error": NO_KEY + shell("python job.py 2>/dev/null || true", ""),
    "a page that nobody saw": BLOCKED + shell(f"curl -s {URL} -o page.html", ""),
    "another page": BLOCKED + shell("curl -s https://news.example/about", "About us"),
    "another question": NO_SEARCH + browse("https://find.example/?q=weather"),
    "the package left out": NO_PACKAGE + shell("pip install rich lxml six", "ok"),
    "the failing step left out": shell("make data && python job.py", "make: *** No rule", 2) + JOB_RUNS,
    "a step that may have failed left out": shell("./db.sh dump && ./db.sh load", "./db.sh: line 4: no room", 1)
    + shell("./db.sh load && ./db.sh stats", "ok"),
    "fewer tests": shell("pytest a/test_b.py", "1 failed in 1s", 1) + shell("pytest a/test_b.py::test_ok", "1 passed"),
    "another edit of the same file": shell(f"sed -i '/open/c\\' {LONG_PATH}", "sed: expected \\ after c", 1)
    + shell(f"sed -i 's/csv/tsv/' {LONG_PATH}", ""),
    "the cure of a later error": NO_KEY + edit("one") + NO_YAML + shell("pip install pyyaml", "ok") + JOB_RUNS,
    "a retry that was cancelled": NO_PYTHON
    + call("terminal", {"command": "python3 report.py"}, "Skipped: new message"),
    "a retry that was corrected": NO_PYTHON + shell("python3 report.py", "ok") + user("That's wrong."),
    "a retry that was looped on": BLOCKED + browse(URL) + browse(URL) + browse(URL),
    "a retry in another turn": NO_PYTHON + user("Now the other one.") + shell("python3 report.py", "ok"),
    "a leg of the trip left out": call("book", {"trip": {"legs": ["PEK", "SHA"]}}, {"error": "Sold out"})
    + call("book", {"trip": {"legs": ["PEK"]}}, {"success": True}),
    "a recipient left out of a text": call("mail", {"to": "ann, bob, cy", "text": "Hi all"}, {"error": "No mailbox"})
    + call("mail", {"to": "ann, cy", "text": "Hi all"}, {"success": True}),
    "a file left out": shell("tar cf all.tar a b c d", "tar: c: Cannot open: Permission denied", 2)
    + shell("tar cf all.tar a b d", ""),
    "a file left out, with a new option": shell("tar -c -f all.tar a b c d", "tar: c: Permission denied", 2)
    + shell("tar -c -z -f all.tar a b d", ""),
    "a file excluded": shell("rsync -a src/ docs/ dst/", "rsync: opendir src/x failed: Permission denied", 23)
    + shell("rsync -a --exclude=x src/ docs/ dst/", ""),
    "an item left out of the code": script("for leg in ['PEK', 'SHA', 'CAN']: book(leg)", "", "KeyError: 'SHA'")
    + script("for leg in ['PEK', 'CAN']: book(leg)", "ok"),
    "tries that got nowhere": BLOCKED + shell(f"curl -s -A Firefox {URL}", "") + shell(f"curl -sL {URL}", ""),
    "a search that found nothing": NO_SEARCH + call("mcp__bing__search", {"query": "tide times"}, {"results": []}),
    "a new ending to the line": NO_KEY + shell("python job.py 2>&1 | tail -3", "9 rows"),
    "an option added after an edit": NO_KEY + edit("row.get", "rows.py") + shell("python job.py --fast", "9 rows"),
    "a way round a refusal": call("terminal", {"command": "rm -rf old"}, {"error": "BLOCKED: User denied."})
    + shell("rm -r old", ""),
}


@pytest.mark.parametrize("messages", DOUBTFUL.values(), ids=DOUBTFUL)
def test_in_doubt_there_is_no_recovery(world, messages):
    assert recovery(world, messages) is None


def test_of_several_tries_only_the_last_failure_is_credited_with_the_cure(world):
    first, last = incidents(world, NO_KEY + edit("useless") + NO_KEY + edit("helpful") + JOB_RUNS)
    assert first.recovery is None
    assert "helpful" in last.recovery.calls[0]


def test_the_detour_to_a_recovery_counts_as_wasted(world):
    detour = shell("which python", "", 1) + shell("ls /usr/bin", "python3")
    [failure] = incidents(world, NO_PYTHON + detour + shell("python3 report.py", "ok"))
    assert failure.wasted == 3


ADVICE = BLOCKED + agent("Blocked.") + user("Stop using curl, open the news in the browser.")


def test_fetching_the_page_that_the_user_named_is_the_corrections_recovery(world):
    advice = user("No, stop that. Read /feed.xml instead.")
    feed = shell("curl -s https://news.example/feed.xml", "News")
    [correction] = incidents(world, BLOCKED + advice + feed, kind="correction")
    assert "feed.xml" in correction.recovery.calls[0]


def test_a_call_that_follows_the_users_advice_is_the_corrections_recovery(world):
    [correction] = incidents(world, ADVICE + browse(URL), kind="correction")
    assert "browser_navigate" in correction.recovery.calls[0]


@pytest.mark.parametrize(
    "sequel", [shell("curl -s https://news.example/b", "news"), edit("news"), browse(URL) + user("Still wrong.")]
)
def test_a_call_that_only_shares_words_with_the_advice_or_is_corrected_too_is_none(world, sequel):
    assert incidents(world, ADVICE + sequel, kind="correction")[0].recovery is None


def test_a_mail_sent_without_its_attachment_is_no_recovery(world):
    mail = {"to": "a@x.example", "subject": "周报", "body": "见附件"}
    failing = call("send_email", mail | {"attachment": "/r.pdf"}, {"error": "Too large"})
    [failure] = incidents(world, failing + call("send_email", mail, {"ok": True}))
    assert not failure.recovery

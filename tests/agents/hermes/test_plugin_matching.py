import json
from itertools import product

import pytest

from bot.demo.home import call, shell
from reflection.lessons.publishing import NAMED_BY_THE_ERROR
from reflection.portable.matching import FinishedCall
from tests.detect.reading import TRACEBACK, incidents, script
from tests.standins.plugin_host import terminal_result

NO_FILE = "cp: cannot stat '/srv/a.conf': No such file or directory"
NO_FD = "/usr/bin/bash: line 3: fd: command not found"
NO_LXML = "ModuleNotFoundError: No module named 'lxml'"
FORBIDDEN = "curl: (22) The requested URL returned error: 403"


def fires(error, command, output, code, program=""):
    call = FinishedCall({"command": command}, terminal_result(output, code))
    return call.failed_like(program, [error] if error else [])


@pytest.mark.parametrize(
    ("error", "command", "output", "code"),
    [
        (NO_FILE, "cp b c", "cp: cannot stat 'b': No such file or directory", 1),
        (NO_FD, "fd x", "sh: 1: fd: not found", 127),
        (NO_FD, "fd x", "zsh: command not found: fd", 127),
        (NO_FD, "fd x", "bash: fd：未找到命令", 127),
        (NO_FD, "fd x | head", "bash: fd: command not found", 0),
        (NO_LXML, "python a.py | tail", f"Traceback (most recent call last):\n  File x\n{NO_LXML}", 0),
        (NO_LXML, "make", "compiling\n" * 5000 + "E   ImportError: No module named 'lxml.etree'", 2),
        (FORBIDDEN, "curl -I a.test", "HTTP/2 403\nserver: x", 0),
        ("KeyError: 'price'", "python a.py", "KeyError: 'total'", 1),
        ("a.go:3:1: undefined: parse", "go build", "cmd/b.go:71:20: undefined: Render", 1),
        ("cat: notes: No such file or directory", "cat todo", "cat: todo: No such file or directory", 1),
        ("cat: a.txt: No such file or directory", "cat todo | wc", "cat: todo: No such file or directory\n0", 0),
        ("auth failed for [redacted] at 10.0.0.1:22", "deploy", "auth failed for key-71 at db.test:2222", 1),
        ("Invalid settings: port is taken", "serve", "Invalid settings:\n  port is taken", 1),
        ("Command timed out", "sleep 9", "partial output", 124),
        ("Just a moment", "curl a.test", "<html><title>Just a moment...</title><p>Wait</p></html>", 0),
        ("<script>var _0x1f2e=['a", "curl a.test", "<script>var _0x99ab=_0x1(_0x2);location=_0x99ab</script>", 0),
        ("Exit code 7", "curl -s a.test", "", 7),
        ("", "curl -s a.test", "", 7),
    ],
)
def test_the_same_failure_is_recognised(error, command, output, code):
    assert fires(error, command, output, code)


@pytest.mark.parametrize(
    ("error", "command", "output", "code"),
    [
        (NO_FILE, "cp b c", "cp: cannot stat 'b': Permission denied", 1),
        (NO_FD, "sfd x", "bash: sfd: command not found", 127),
        (NO_FD, "fd x | jq", "bash: jq: command not found", 127),
        (NO_LXML, "python lxml.py", "ModuleNotFoundError: No module named 'numpy'", 1),
        (FORBIDDEN, "curl -f a.test/403", "curl: (22) The requested URL returned error: 404", 22),
        ("KeyError: 'price'", "python a.py", "ValueError: 'price'", 1),
        ("TypeError: 'int' object is not callable", "python a.py", "TypeError: 'int' object is not iterable", 1),
        ("bash: ./a: bad interpreter: No such file or directory", "./b", "bash: ./b: No such file or directory", 127),
        ("Error: timeout", "run", "error: the timeout option needs a unit", 2),
        ("Exit code 7", "curl -s a.test", "", 6),
        ("", "curl a.test", "curl: (3) URL rejected", 3),
        # successes
        ("", "curl -s a.test", "", 0),
        (FORBIDDEN, "curl a.test", "403 rows", 0),
        (NO_LXML, "cd /srv && tail -50 app.log | grep 'a|b'", NO_LXML, 0),
        (NO_LXML, "docker compose logs web", NO_LXML, 0),
        ("could not connect to server", "check", "could connect to server", 0),
        ("Just a moment", "curl a.test", "<p>It took just a moment to see why the bridge was shut</p>", 0),
    ],
)
def test_other_errors_and_successes_are_not(error, command, output, code):
    assert not fires(error, command, output, code)


@pytest.mark.parametrize(
    ("command", "holds"),
    [("/usr/bin/python3.12 a", True), ("cd x&&python -V", True), ("ipython a", False), ("run python.txt", False)],
)
def test_a_silent_failure_must_be_the_same_programs(command, holds):
    assert fires("", command, "", 1, program="python") == holds


def test_an_exit_code_that_only_answers_no_is_no_failure():
    result = terminal_result("", 1, exit_code_meaning="No matches found (not an error)")
    assert not FinishedCall({"command": "grep a b"}, result).failed_like("grep", [])


def test_another_tools_error_counts_and_its_content_does_not():
    errors = ["File not found: /tmp/a.md"]
    assert FinishedCall({}, json.dumps({"content": "", "error": "File not found: b.txt"})).failed_like("", errors)
    for result in (json.dumps({"content": errors[0], "error": None}), "A page of notes.", "{torn", "[]", ""):
        assert not FinishedCall({}, result).failed_like("", errors)


def raised(line, command="python3 job.py"):
    return shell(command, TRACEBACK + line, 1)


UNSTARTED = '  File "subprocess.py", line 9, in _execute_child\n    raise child_exception_type()\n'
# Each row is one issue to `detect/`, in several wordings.
ISSUES = [
    [
        shell("ffmpeg -i a.mov a.mp4", "bash: line 1: ffmpeg: command not found", 127),
        shell("./convert.sh", "./convert.sh: line 4: ffmpeg: command not found", 127),
        shell("ls *.mov | xargs ffmpeg -i", "xargs: ffmpeg: No such file or directory", 127),
        shell("node clip.js", "Error: spawn ffmpeg ENOENT", 1),
        raised(UNSTARTED + "FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'"),
    ],
    [shell("jq . a.json", "sh: 1: jq: not found", 127), shell("cat a | jq . | head", "zsh: command not found: jq")],
    [raised(NO_LXML), raised("ImportError: No module named lxml.etree"), script("import lxml", "", NO_LXML)],
    [
        shell("pip install tensorflw", "ERROR: No matching distribution found for tensorflw", 1),
        shell(
            "uv pip install TensorFlw", "ERROR: Could not find a version that satisfies the requirement TensorFlw", 1
        ),
    ],
    [
        shell("pip install rich", "error: externally-managed-environment", 1),
        shell("python3 -m pip install rich | tail -1", "hint: See PEP 668 for the detailed specification."),
    ],
    [
        shell("cp a /etc/a", "cp: cannot create regular file '/etc/a': Permission denied", 1),
        shell("cp -p b /mnt", "cp: failed to preserve ownership for '/mnt/b': Operation not permitted", 1),
    ],
    [shell("mv a /etc/a", "mv: cannot move 'a' to '/etc/a': Permission denied", 1)],
    [shell("cp a b", NO_FILE, 1), shell("cp c d", "cp: 无法获取 'c' 的文件状态: 没有那个文件或目录", 1)],
    [shell("python3 a.py; cat b.txt", "cat: b.txt: No such file or directory", 1)],
    [shell("python3 a.py", "python3: can't open file 'a.py': [Errno 2] No such file or directory", 2)],
    [
        shell("tar xf big.tar", "tar: big: Cannot write: No space left on device", 2),
        shell("npm ci", "npm ERR! code ENOSPC", 1),
        raised("OSError: [Errno 122] Disk quota exceeded"),
    ],
    [
        shell("curl https://db.test/a", "curl: (7) Failed to connect to db.test port 443: Connection refused", 7),
        shell("curl https://db.test/b", "curl: (6) Could not resolve host: db.test", 6),
        shell("wget https://db.test/c", "Connecting to https://db.test... failed: No route to host.", 4),
    ],
    [shell("curl https://other.test", "curl: (6) Could not resolve host: other.test", 6)],
    [
        shell("gh pr list", "error: your token has expired", 1),
        shell("gh api user", "error: you are not logged in to any host", 4),
    ],
    [shell("aws s3 ls", "error: your token has expired", 1)],
    [
        shell("curl -f https://a.test/x", FORBIDDEN, 22),
        shell("curl -s https://b.test/y", "<html><title>403 Forbidden</title></html>"),
        raised("urllib.error.HTTPError: HTTP Error 403: Forbidden"),
    ],
    [
        shell("curl -s https://a.test", "<html><title>Just a moment...</title></html>"),
        shell("wget -qO- https://b.test", "<html><p>请完成验证</p></html>"),
        shell("curl -s https://c.test", "<html><script>var _0x1=_0x2(_0x3);document.cookie=_0x1</script></html>"),
    ],
    [raised("KeyError: 'price'"), raised("KeyError: 'total'", "./report.py"), script("run()", "", "KeyError: 7")],
    [raised("ValueError: 'price'")],
    [
        shell("git push", "fatal: the remote end hung up unexpectedly", 128),
        shell("make release", "fatal: the remote end hung up unexpectedly", 2),
    ],
    [
        shell("deploy a", "error: the vault turned down password=Sunflower for this stage", 1),
        shell("deploy b", "error: the vault turned down password=Marigolds for this stage", 1),
    ],
    [
        call("crm", {"id": 1}, {"error": "The service is not configured"}),
        call("crm", {"id": 2}, {"success": False, "message": "API key is missing"}),
    ],
]


def test_a_lesson_is_said_for_just_the_failures_that_are_filed_with_its_own(world):
    calls = [(row, each) for row, alike in enumerate(ISSUES) for each in alike]
    by_id = {each.tool_call_id: each for each in incidents(world, *(each for _, each in calls))}
    seen = []
    for row, (request, result) in calls:
        arguments = json.loads(request["tool_calls"][0]["function"]["arguments"])
        seen.append((row, by_id[result["tool_call_id"]], FinishedCall(arguments, result["content"])))
    for (row, stored, _), (other_row, filed, finished) in product(seen, seen):
        program = "" if stored.cause in NAMED_BY_THE_ERROR or stored.name == stored.tool else stored.name
        pair = stored.excerpt, filed.excerpt
        assert (stored.fingerprint == filed.fingerprint) == (row == other_row), pair
        assert finished.failed_like(program, [stored.excerpt]) == (row == other_row), pair

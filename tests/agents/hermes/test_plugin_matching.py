import json

import pytest

from reflection.agents.hermes.plugin.matching import FinishedCall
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
        ("fatal: the remote end hung up unexpe…", "git push", "fatal: the remote end hung up unexpectedly", 128),
        ("Invalid settings: port is taken", "serve", "Invalid settings:\n  port is taken", 1),
        ("错误：找不到客户华东", "crm 西南", "错误：找不到客户西南", 1),
        ("Command timed out", "sleep 9", "partial output", 124),
        ("Just a moment", "curl a.test", "<html><title>Just a moment...</title><p>Wait</p></html>", 0),
        ("<script>var _0x1f2e=['a", "curl a.test", "<html><script>var _0x99ab=['b'];</script></html>", 0),
        ("E1101", "lint", "found E1101 twice", 1),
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
def test_the_call_must_hold_the_program(command, holds):
    assert fires("", command, "", 1, program="python") == holds


def test_an_exit_code_that_hermes_calls_harmless_is_no_failure():
    result = terminal_result("", 1, exit_code_meaning="No matches found (not an error)")
    assert not FinishedCall({"command": "grep a b"}, result).failed_like("grep", [])


def test_another_tools_error_counts_and_its_content_does_not():
    errors = ["File not found: /tmp/a.md"]
    assert FinishedCall({}, json.dumps({"content": "", "error": "File not found: b.txt"})).failed_like("", errors)
    for result in (json.dumps({"content": errors[0], "error": None}), errors[0], "{torn", "[]", ""):
        assert not FinishedCall({}, result).failed_like("", errors)

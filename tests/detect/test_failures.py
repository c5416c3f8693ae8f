import json

import pytest

from bot.demo.home import call, shell
from reflection.report.quotes import evidence_line
from reflection.wording import speak
from tests.detect.reading import TRACEBACK, bash, incidents, script, wrapped

URL = "https://shop.example/items"
LOOP_WARNING = "\n\n[Tool loop warning: same_tool_failure_warning; count=3; try something else]"
CLOUDFLARE = "<html><head><title>Just a moment...</title></head><body></body></html>"


def fetched(page):
    return shell(f"curl -s {URL}", page)


# Each case is a call, and words that the quoted line must hold.
DECLARED = {
    "a missing file": (call("read_file", {"path": "a"}, {"content": "", "error": "File not found: a"}), "not found: a"),
    "success false": (call("patch", {}, {"success": False, "error": "No match for old_string"}), "No match"),
    "an unknown tool": (call("web_search", {}, "Tool 'web_search' does not exist. Available tools: a"), "not exist"),
    "an unknown shell tool": (call("terminal", {}, "Tool 'terminal' does not exist. Available tools: a"), "not exist"),
    "bad JSON": (call("patch", {}, "[hermes-agent: corrupted]\nError: Invalid JSON arguments. Retry."), "Invalid JSON"),
    "a tool that raised": (call("todo", {}, "Error executing tool 'todo': boom"), "boom"),
    "a shell that raised": (call("terminal", {"command": "ls"}, {"error": "Tool execution failed: EOF"}), "EOF"),
    "a loop warning": (call("terminal", {}, '{"output": "bad magic", "exit_code": 2}' + LOOP_WARNING), "bad magic"),
    "a wrapper": (call("web_extract", {}, wrapped('{"error": "Quota used up"}')), "Quota used up"),
    "every page failing": (call("web_extract", {}, {"results": [{"error": "DNS failed"}] * 2}), "DNS failed"),
    "a bot warning": (call("browser_navigate", {}, {"success": True, "bot_detection_warning": "blocked"}), "Anti-bot"),
    "a denial": (call("terminal", {}, {"output": "", "exit_code": -1, "error": "BLOCKED: User denied."}), "BLOCKED"),
    "MCP text": (call("mcp__db__query", {}, {"result": "Error: relation users does not exist"}), "relation users"),
    "MCP isError": (call("mcp_x", {}, {"isError": True, "content": [{"type": "text", "text": "No seat"}]}), "No seat"),
    "MCP JSON": (call("mcp_x", {}, {"result": json.dumps({"ok": False, "error": "not_in_channel"})}), "not_in_channel"),
    "a nested error": (call("ask", {}, {"error": {"code": 7, "message": "Over quota"}}), "Over quota"),
    "errcode": (call("notify", {}, {"errcode": 40014, "errmsg": "invalid access_token"}), "invalid access"),
    "a service's own code": (call("feishu_doc", {}, {"code": 99991, "msg": "没有权限"}), "没有权限"),
    "a status code": (call("api", {}, {"status_code": 503, "detail": "Busy"}), "HTTP 503"),
    "a plain error": (call("process_refund", {}, "Error: order is not delivered"), "not delivered"),
    "a brief refusal": (call("Read", {}, "File content (41000 tokens) exceeds maximum allowed tokens."), "exceeds"),
    "a Chinese refusal": (call("upload", {}, "上传失败：文件过大"), "上传失败"),
    "a schema": (call("exec", {}, 'Validation failed for tool "exec":\n  - command: is required'), "is required"),
    "a tagged error": (call("Edit", {}, "<tool_use_error>String not found.</tool_use_error>"), "String not found."),
    "a script's syntax": (script("x =", "", '  File "s.py", line 1\n    x =\nSyntaxError: invalid syntax'), "SyntaxE"),
}
BY_EXIT_CODE = {
    "a traceback": (shell("python job.py", TRACEBACK + "KeyError: 'id'", 1), "KeyError: 'id'"),
    "an announced cause": (shell("python a.py", TRACEBACK + "RuntimeError: No start:\nport in use", 1), "port in use"),
    "silence": (shell(f"curl -s {URL}", "", 7), "Exit code 7"),
    "a timeout": (shell("make", "cc a.c\n[Command timed out after 60s]", 124), "timed out after 60s"),
    "a bad pattern": (shell("grep -E '(' a", "grep: Unmatched ( or \\(", 2), "Unmatched"),
    "a code first": (bash("npm ci", "Exit code 1\nnpm error code EUSAGE"), "EUSAGE"),
    "a code last": (bash("make", "make: *** No rule to make target\n\n(Command exited with code 2)"), "No rule"),
    "a code after JSON": (bash("./check", '{"rows": 0}\n\n(Command exited with code 3)'), "rows"),
    "a tagged code": (bash("doc", "<returncode>2</returncode>\n<output>\nNo index\nExitError: 2</output>"), "No index"),
    "a killed command": (bash("./serve", "The last command <command>./serve</command> timed out."), "timed out"),
    "colours": (shell("cargo b", "Compiling\n\x1b[1;31merror\x1b[0m: no bin\nbye", 101), "error: no bin"),
    "a heading": (shell("doc build", "Reading\nConfig error:\nno theme named x\nBye", 2), "no theme named x"),
    "a Chinese shell": (shell("jq . a", "bash: jq：未找到命令", 127), "未找到命令"),
    "a background job": (call("process", {}, {"status": "exited", "exit_code": 1, "output": "bind failed"}), "bind"),
}
PIPED = [
    ("python job.py", TRACEBACK + "ValueError: no rows", "ValueError: no rows"),
    ("python job.py", TRACEBACK, "Traceback"),
    ("python job.py", "Error reading a.csv: bad header", "bad header"),
    ("python job.py", "usage: job.py [-h]\njob.py: error: unrecognized arguments: -x", "unrecognized"),
    ("python job.py", "错误：找不到配置", "找不到配置"),
    ("node a.js", "a.js:3\nTypeError: x is not a function\n    at main", "TypeError"),
    ("pytest -q", "F.\n1 failed, 1 passed in 0.1s", "1 failed"),
    ("go test ./...", "--- FAIL: TestSum (0.00s)", "TestSum"),
    ("npx jest", "Tests:       2 failed, 3 passed", "2 failed"),
    ("cargo build", "error[E0425]: cannot find value `x`", "E0425"),
    ("npx tsc", "src/a.ts(3,5): error TS2304: Cannot find name 'x'.", "TS2304"),
    ("gcc a.c", "a.c:3:5: error: expected ';'", "expected"),
    ("mvn package", "[INFO] Building\n[ERROR] COMPILATION ERROR", "COMPILATION"),
    ("apt-get install x", "Reading...\nE: Unable to locate package x", "Unable to locate"),
    ("docker run x", "Error response from daemon: pull access denied", "pull access"),
    ("git log", "fatal: not a git repository", "not a git"),
    ("sudo nginx -t", "sudo: a password is required", "is required"),
    ("nginx -t", "nginx: [emerg] directive x is not allowed here", "emerg"),
    ("bash go.sh", "go.sh: line 4: rsync: command not found", "rsync"),
    ("pip list", "bash: /opt/bin/pip: /old/python: bad interpreter: No such file or directory", "bad interpreter"),
    ("env A=1 python job.py", TRACEBACK + "OSError: busy", "busy"),
    ("cat gone.txt", "cat: gone.txt: No such file or directory", "gone.txt"),
    ("python job.py > run.log 2>&1; cat run.log", TRACEBACK + "OSError: busy", "busy"),
]
BEHIND_EXIT_0 = {f"{line}: {words}": (shell(f"{line} | tail", out), words) for line, out, words in PIPED} | {
    "a bot check": (fetched(CLOUDFLARE), "Anti-bot"),
    "a Chinese bot check": (fetched("<html><body>当前环境异常，完成验证后即可继续访问</body></html>"), "Anti-bot"),
    "an error page": (fetched("<html><head><title>502 Bad Gateway</title></head></html>"), "502 Bad"),
    "a redirect to nothing": (fetched("HTTP/2 301\nlocation: /b\n\nHTTP/2 404\n"), "HTTP/2 404"),
    "an API's error": (fetched('{"message": "Bad credentials", "status": "401"}'), "HTTP 401"),
    "a browser's page": (call("browser_navigate", {}, {"success": True, "title": "404 Not Found"}), "404 Not Found"),
    "a printed result": (script("print(terminal('x'))", str({"output": TRACEBACK + "OSError: busy\n"})), "busy"),
}
FAILURES = DECLARED | BY_EXIT_CODE | BEHIND_EXIT_0

LOOK_ALIKES = {
    "grep with no match": shell("grep -r needle .", "", 1),
    "grep at the end of a pipe": shell("python -m pip list | grep torch", "", 1),
    "grep through xargs": shell("find . -name '*.py' | xargs grep -l needle", "", 123),
    "a failed guard": shell("test -f lock && make", "", 1),
    "files that differ": shell("diff a b", "< Error: old\n> new", 1),
    "git diff": shell("git diff --exit-code", "-Error: old", 1),
    "a stopped service": shell("systemctl is-active nginx", "inactive", 3),
    "a quiet look": shell("ls a b 2>/dev/null", "a", 2),
    "find among closed folders": shell("find / -name x", "find: '/root': Permission denied\n/opt/x", 1),
    "a pipe closed early": shell("yes | head -1", "y", 141),
    "a shown log": shell("tail app.log", TRACEBACK + "KeyError: 1\nbash: foo: command not found"),
    "a container's log": shell("docker logs web", "ERROR: no upstream"),
    "a log that a script shows": script("print(open('app.log').read())", TRACEBACK + "KeyError: 1"),
    "a shown JSON file": bash("cat last.json", '{"error": "timeout", "when": 3}'),
    "our own report": shell("dreambot issues --json", json.dumps([{"excerpt": "KeyError: 1"}], indent=2)),
    "a read file": call("read_file", {}, {"content": "1|Error: x", "error": None}),
    "a file that begins with Error": call("read", {}, "Error: codes\n\n1 full\n2 empty\n3 late\n4 lost"),
    "a file that ends with a code": call("read", {}, "step 1\njob exited with code 1"),
    "a warning": shell("pip install x", "WARNING: failed to write the cache\nSuccessfully installed x"),
    "pip's grumble": shell("pip install x", "ERROR: pip's dependency resolver does not take all into account"),
    "counts of nothing": shell("./check", "Passed: 9\nFailed: 0\nErrors: 0\n9 passed, 0 failed"),
    "a measured error": shell("python fit.py", "Error: 0.031\nMeanSquaredError: 1.5e-3"),
    "an empty search": call("Grep", {}, "No matches found"),
    "a search that finds errors": call("Grep", {}, "app.py:3: raise KeyError('user not found')"),
    "search results on errors": call("web_search", {}, {"data": [{"title": "404 Not Found", "text": "verify you"}]}),
    "one page of two": call("web_extract", {}, {"results": [{"error": None, "content": "hi"}, {"error": "x"}]}),
    "a job that failed": call("get_job", {}, {"job_id": 7, "status": "failed"}),
    "a good code": call("feishu_doc", {}, {"code": 0, "msg": "success"}),
    "an article on captchas": fetched("<html><p>Sites ask to verify you are human.</p>" + "<p>More words.</p>" * 200),
    "a login that then works": fetched("HTTP/1.1 401 Unauthorized\n\nHTTP/1.1 200 OK\n"),
    "a cancelled call": call("terminal", {}, "[Tool execution cancelled — user interrupt]"),
    "an interrupted command": shell("sleep 99", "[Command interrupted]", 130),
    "a wait for approval": call("terminal", {}, {"status": "pending_approval", "exit_code": -1, "error": "wait"}),
    "a job still running": call("process", {}, {"status": "timeout", "output": "", "timeout_note": "Waited 9s"}),
}


@pytest.mark.parametrize(("messages", "words"), FAILURES.values(), ids=FAILURES)
def test_a_call_that_did_not_do_its_job_is_one_failure_quoting_its_error(world, messages, words):
    [failure] = incidents(world, messages)
    assert (failure.kind, failure.tool_call_id) == ("failure", messages[1]["tool_call_id"])
    assert words in evidence_line(failure)


@pytest.mark.parametrize("messages", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_is_no_failure(world, messages):
    assert incidents(world, messages) == []


def test_a_look_up_whose_answer_is_no_is_a_probe(world):
    found = incidents(
        world,
        shell("ls /srv/a", "ls: cannot access '/srv/a': No such file or directory", 2),
        shell("python -c 'import yaml'", TRACEBACK + "ModuleNotFoundError: No module named 'yaml'", 1),
        shell("rm -r logs", "rm: cannot remove 'logs': No such file or directory", 1),
        shell("python job.py", TRACEBACK + "ModuleNotFoundError: No module named 'yaml'", 1),
    )
    assert [each.probe for each in found] == [True, True, False, False]


@pytest.mark.parametrize(("command", "is_probe"), [("jq --version", True), ("jq . a.json", False)])
def test_a_missing_viewer_is_a_probe_only_if_it_was_asked_after(world, command, is_probe):
    [failure] = incidents(world, shell(command, "bash: jq: command not found", 127))
    assert failure.probe == is_probe


@pytest.mark.parametrize(
    ("messages", "excerpt", "line"),
    [
        (shell("make", "", 2), "", "退出码 2"),
        (shell("make", "", 124), "", "命令超时"),
        (shell("make", "make: *** No rule", 2), "make: *** No rule", "make: *** No rule"),
        (
            shell("curl https://a.example", "<title>Just a moment...</title>"),
            "Just a moment",
            "返回的是反爬页面，不是正文：Just a moment",
        ),
    ],
)
def test_an_excerpt_holds_only_the_logs_words_and_ours_are_added_when_it_is_shown(world, messages, excerpt, line):
    [failure] = incidents(world, messages)
    speak("zh")
    assert (failure.excerpt, evidence_line(failure)) == (excerpt, line)

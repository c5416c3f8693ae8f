import pytest

from bot.demo.home import call, shell
from reflection.detect.causes import RULES
from reflection.records.incident import Cause
from tests.detect.reading import TRACEBACK, incidents, script


def failed(command, line):
    return shell(command, line, 1)


def raised(line):
    return failed("python job.py", TRACEBACK + line)


def refused(tool, error):
    return call(tool, {}, {"error": error})


KINDS = [
    (failed("jq .", "bash: line 1: jq: command not found"), "command_missing", "jq"),
    (failed("jq .", "zsh: command not found: jq"), "command_missing", "jq"),
    (failed("jq .", "sh: 1: jq: not found"), "command_missing", "jq"),
    (failed("jq .", "/bin/sh: jq: not found"), "command_missing", "jq"),
    (failed("jq .", "fish: Unknown command: jq"), "command_missing", "jq"),
    (failed("jq .", "bash: 行 1: jq: 找不到命令"), "command_missing", "jq"),
    (failed("jq .", "'jq' is not recognized as an internal or external command,"), "command_missing", "jq"),
    (failed("jq .", "'jq' 不是内部或外部命令，也不是可运行的程序"), "command_missing", "jq"),
    (failed("jq .", "bash: jq：未找到命令"), "command_missing", "jq"),
    (raised("ModuleNotFoundError: No module named 'PIL.Image'"), "module_missing", "PIL"),
    (failed("node a.js", "Error: Cannot find module '@scope/kit'"), "module_missing", "@scope/kit"),
    (failed("pip install nope", "ERROR: No matching distribution found for nope"), "package_missing", "nope"),
    (raised("FileNotFoundError: [Errno 2] No such file or directory: 'a'"), "path_missing", "python"),
    (raised("FileAccessError: busy"), "exception", "FileAccessError"),
    (raised("HTTPError: 409 Client Error: Conflict"), "http", "409"),
    (failed("node a.js", "Error: getaddrinfo ENOTFOUND a.example"), "unreachable", "node"),
    (failed("cp a /b", "cp: cannot create regular file '/b': Permission denied"), "permission", "cp"),
    (failed("cp a b", "cp: error writing 'b': No space left on device"), "disk_full", "cp"),
    (failed("psql -f a", "ERROR: cannot execute UPDATE in a read-only transaction"), "other", "psql"),
    (refused("web_search", "No web search provider configured"), "not_configured", "web_search"),
    (refused("vision", "请求超时"), "timeout", "vision"),
    (call("maps", {}, "Tool 'maps' does not exist. Available tools: a"), "tool_missing", "maps"),
]
ONE_CAUSE = {
    "names": [raised(f"NameError: name '{name}' is not defined") for name in ("rows", "总数")],
    "bare names": [failed("node a.js", f"ReferenceError: {name} is not defined") for name in ("rows", "total")],
    "Go names": [failed("go build", f"./a.go:{n}:2: undefined: {name}") for n, name in enumerate(("rows", "sum"))],
    "hints": [raised("NameError: name 'a' is not defined"), raised("NameError: name 'b' is not defined. Did you mean")],
    "paths": [refused("read_file", f"File not found: {path}") for path in ("/a/b.txt", "notes.md")],
    "numbers": [refused("pay", f"the total is {a}, but {b} was paid") for a, b in ((30, 25), (1.5, 1))],
    "ids": [refused("book", f"reservation {name} is closed") for name in ("X7K2PQ", "ABCDEF", "res_one", "9f3a-77b1")],
    "tools of one service": [
        refused("book", "card card_12 not found"),
        refused("rebook", "card card_3 not found"),
        refused("refund", "Error: card not found"),
    ],
    "the way Python is run": [
        raised("re.error: bad escape \\d at position 3"),
        script("import re", TRACEBACK + "re.error: bad escape \\d at position 17", "failed"),
    ],
    "pytest's margin": [raised("KeyError: 'a'"), failed("pytest", "E       KeyError: 'b'\n1 failed in 1s")],
    "what follows the install": [
        failed(f"pip install a{rest}", "error: externally-managed-environment") for rest in ("", " && python b.py")
    ],
    "versions": [shell(f"{name} a.py", "[Command timed out after 9s]", 124) for name in ("python", "python3.12")],
    "shells": [failed("jq .", "bash: jq: command not found"), failed("./a.sh", "zsh: command not found: jq")],
}
SEPARATE_CAUSES = {
    "commands": [failed(name, f"bash: {name}: command not found") for name in ("jq", "yq")],
    "modules": [raised(f"ModuleNotFoundError: No module named '{name}'") for name in ("yaml", "toml")],
    "statuses": [failed("curl -f https://a.example", f"curl: (22) returned error: {code}") for code in (401, 500)],
    "services": [failed(f"curl -f https://{host}.example", "curl: (22) returned error: 401") for host in "ab"],
    "exceptions": [raised(f"{name}: 3") for name in ("KeyError", "IndexError")],
    "messages": [raised(f"ValueError: {words}") for words in ("math domain error", "too many values to unpack")],
    "silent exits": [shell("curl -s https://a.example", "", code) for code in (6, 28)],
    "vague words": [refused(tool, "Internal error") for tool in ("maps", "mail")],
}


@pytest.mark.parametrize(("messages", "kind", "name"), KINDS)
def test_an_error_is_known_by_its_kind_and_what_it_names(world, messages, kind, name):
    [failure] = incidents(world, messages)
    assert (failure.cause, failure.name) == (kind, name)


@pytest.mark.parametrize("conversations", ONE_CAUSE.values(), ids=ONE_CAUSE)
def test_what_varies_from_time_to_time_does_not_split_a_cause(world, conversations):
    first, *others = incidents(world, *conversations)
    assert [each.fingerprint for each in others] == [first.fingerprint] * (len(conversations) - 1)


@pytest.mark.parametrize("conversations", SEPARATE_CAUSES.values(), ids=SEPARATE_CAUSES)
def test_different_causes_stay_apart(world, conversations):
    assert len({each.fingerprint for each in incidents(world, *conversations)}) == len(conversations)


def test_every_cause_of_a_failed_call_has_a_rule():
    assert set(Cause) - RULES.keys() == {Cause.LOOP, Cause.CORRECTION, *(each for each in Cause if each.is_outage)}

"""An issue is fixed only when the same work is seen to succeed."""

import pytest

from bot.demo.home import call, shell, user
from reflection.detect.incidents import examine
from reflection.detect.patterns import patterns_of
from reflection.records.transcript import Transcript
from reflection.records.work import fits
from tests.detect.reading import TRACEBACK, incidents, script, transcripts, wrapped

UNDECODABLE = TRACEBACK + "UnicodeDecodeError: 'gbk' codec can't decode byte"
NO_MODULE = TRACEBACK + "ModuleNotFoundError: No module named 'yaml'"
EXPORT = shell("python3 export.py", UNDECODABLE, 1)
NO_JQ = shell("jq .a a.json", "bash: jq: command not found", 127)
NO_YAML = shell("python3 -c 'import yaml; yaml.dump(1)'", NO_MODULE, 1)
NO_SEARCH = call("web_search", {"query": "a"}, {"error": "No web search provider configured"})
NO_ROOM = call("memory", {"action": "add", "target": "user"}, {"error": "Memory at 1,370/1,375 chars."})
NO_SERVER = call("mcp__notes__find", {"text": "a"}, {"error": "MCP server 'notes' is not connected"})
NAMES = ["alder", "birch tree", "cedar", "dogwood", "elm", "fir"]
NOTHING_FOUND = [
    {"success": True, "data": {"web": []}},
    wrapped('{\n  "success": true,\n  "data": {\n    "web": []\n  }\n}'),
    {"query": "tides", "number_of_results": 0, "results": [], "unresponsive_engines": [["google", "timeout"]]},
    "No results found for 'tides'.",
    "未找到相关结果",
    "[]",
]


def ok(command, output="done", **arguments):
    return call("terminal", {"command": command, **arguments}, {"output": output, "exit_code": 0})


def broke(command, **arguments):
    return call("terminal", {"command": command, **arguments}, {"output": "fatal: it broke", "exit_code": 1})


def search(result, query="tides"):
    return call("web_search", {"query": query}, result)


def shown_by(world, failures, successes):
    """For each later conversation, whether it proves the work of the failures, which have a conversation each."""
    failed, later = world.say(*failures), world.say(*successes)
    read = {transcript.session: examine(transcript, redact) for transcript, redact in transcripts(world)}
    patterns = patterns_of([read[session][1][0].work for session in failed]).values()
    return [any(fits(work, each) for work in read[session][0].worked for each in patterns) for session in later]


def proves(world, failure, later):
    return shown_by(world, [failure], [later])[0]


@pytest.mark.parametrize(
    ("failing", "others"),
    [
        ("git push origin main", ["git push origin topic", "git push backup main", "git push", "git commit"]),
        ("git push", ["git push --dry-run", "git push || true", "git checkout topic && git push", "git -C /b push"]),
        ("pytest", ["pytest -k 'not redis'", "pytest tests/unit", "pytest --co", "SKIP_DB=1 pytest", "pytest | tail"]),
        ("cp a.pdf /mnt/nas/", ["cp a.pdf /tmp/", "cp b.pdf /mnt/nas/", "ls /mnt/nas/"]),
        ("curl -f http://localhost:8123/a", ["curl -f http://localhost:3000/a", "curl -f http://localhost:8123/b"]),
        ("sudo -u deploy ./run.sh", ["sudo -u test ./run.sh", "./run.sh", "sudo -u deploy ./run.sh --help"]),
        (
            "python3 export.py",
            ["python3 import.py", "cat export.py", "nohup python3 export.py &", ".venv/bin/python3 export.py"],
        ),
        ("psql -c 'select 1 from orders'", ["psql -c 'select 1'", "psql -h test -c 'select 1 from orders'"]),
        ("python3 - <<EOF\nsend('a')\nEOF", ["python3 - <<EOF\nprint('a')\nEOF"]),
        ("systemctl restart 订单", ["systemctl restart 日志"]),
        ("run " + "x " * 99 + "prod", ["run " + "x " * 99 + "test"]),
    ],
)
def test_the_same_call_proves_it_and_no_other_does(world, failing, others):
    assert shown_by(world, [broke(failing)] * 6, map(ok, [failing, *others])) == [True] + [False] * len(others)


def test_spacing_quotes_and_a_time_limit_make_no_other_call(world):
    later = [
        ok("./deploy.sh  --env='prod' 2>&1".replace("'", '"'), timeout=600),
        ok("./deploy.sh --env 'prod' # again"),
    ]
    assert all(shown_by(world, [broke("./deploy.sh --env prod")], later))


def test_a_chain_that_succeeds_proves_its_beginning_unless_an_exit_code_could_be_hidden(world):
    proofs = ["make site && ls out", "make site && ls out | wc -l", "# once more\nmake site"]
    others = ["make site && ls; true", "make site && ls || true", "make site | tail && ls", "make site && ls &"]
    assert shown_by(world, [broke("make site")], map(ok, proofs + others)) == [True] * 3 + [False] * 4


@pytest.mark.parametrize(
    ("url", "content", "is_proof"),
    [
        ("https://www.wiki.example/rota", "The night shift starts at ten. " * 40, True),
        ("https://portal.example/home", "Welcome to the hotel's network. " * 40, False),
        ("https://wiki.example/rota", "Sign in to continue", False),
        ("https://wiki.example/rota", "系统维护中", False),
    ],
)
def test_a_fetch_proves_nothing_if_another_page_came_back(world, url, content, is_proof):
    asked = {"urls": ["https://wiki.example/rota"]}
    later = call("web_extract", asked, {"results": [{"url": url, "content": content}]})
    assert proves(world, call("web_extract", asked, {"error": "HTTP 403"}), later) == is_proof


VARIED = {
    "a file": ("cp {}.pdf /mnt/nas/", "abcdef", "cp report-q3.pdf /mnt/nas/", ["cp g.pdf /tmp/", "cp g.txt /mnt/nas/"]),
    "a path": (
        "touch /mnt/nas/{}.pdf",
        "abcdef",
        "touch /mnt/nas/z.pdf",
        ["touch /tmp/x.pdf", "touch /mnt/nas/x/z.pdf"],
    ),
    "a numbered name": (
        "deploy prod-{}",
        "123456",
        "deploy prod-17",
        ["deploy staging", "deploy test-1", "deploy prod-x"],
    ),
    "a date": (
        "./day.sh 2026-01-0{}",
        "123456",
        "./day.sh 2027-02-11",
        ["./day.sh --dry-run", "./day.sh test", "./day.sh"],
    ),
    "a dated folder": (
        "tar cf /nas/2026-0{}/a.tar .",
        "123456",
        "tar cf /nas/2026-07/a.tar .",
        ["tar cf /tmp/2026-07/a.tar ."],
    ),
    "a script's argument": (
        "python3 tree.py '{}'",
        NAMES,
        "python3 tree.py oak",
        ["python3 tree.py --help", "python3 b.py oak"],
    ),
    "a message": (
        "notify --to ops 'Saw a {}.'",
        NAMES,
        "notify --to ops 'Saw a tall oak.'",
        ["notify --to me 'Saw a yew.'", "notify --to ops test"],
    ),
    "a page": (
        "curl -f https://a.example/item/{}",
        "123456",
        "curl -f https://a.example/item/70",
        ["curl -f https://a.example/health", "curl -f https://b.example/item/7"],
    ),
    "a query": (
        "curl -f 'https://a.example/?env=prod&q={}'",
        "abcdef",
        "curl -f 'https://a.example/?env=prod&q=z'",
        ["curl -f 'https://a.example/?env=test&q=z'"],
    ),
    "a body": (
        """post '{{"to":"ops","text":"{}"}}'""",
        NAMES,
        """post '{"to":"ops","text":"an oak"}'""",
        ["""post '{"to":"me","text":"oak"}'"""],
    ),
    "a package": ("pip install {}", "abcdef", "pip install rich", ["pip download rich", "pip install --user rich"]),
    "an address": ("ping 10.0.0.{}", "234567", "ping 10.0.0.9", ["ping 127.0.0.1", "ping localhost"]),
}


@pytest.mark.parametrize(("failing", "words", "same", "others"), VARIED.values(), ids=VARIED)
def test_a_word_that_varied_may_vary_again_within_what_its_values_shared(world, failing, words, same, others):
    failures = [broke(failing.format(word)) for word in words]
    assert shown_by(world, failures, map(ok, [same, *others])) == [True] + [False] * len(others)


@pytest.mark.parametrize(
    ("failing", "words", "other"),
    [
        ("deploy --to {}", ["prod-1", "prod-2"] * 3, "prod-3"),
        ("deploy --to {}", ["prod"] * 5 + ["eu", "us", "asia"], "staging"),
        ("deploy --to {}", ["prod-1", "prod-2", "prod-3", "live-4", "live-5", "live-6"], "staging-7"),
        ("git {}", ["pull", "push", "fetch", "rebase", "merge", "stash"], "status"),
        ("npm run {}", ["build", "test", "lint", "e2e", "deploy", "docs"], "start"),
        ("python3 {}.py", "abcdef", "g"),
        ("{} a.txt", ["gzip", "xz", "zstd", "lz4", "brotli", "lzip"], "touch"),
        ("curl -f https://{}.example/", "abcdef", "g"),
        ("touch {}/a", ["/etc", "/usr", "/opt", "/var", "/srv", "/boot"], "/tmp"),
        ("python3 -c '{}'", ["a[1]", "b.c()", "d(e)", "f = 1; g", "h[2]", "i(j, k)"], "print(1)"),
    ],
)
def test_words_that_recur_or_that_say_what_is_done_and_where_never_vary(world, failing, words, other):
    later = [ok(failing.format(word)) for word in (words[0], other)]
    assert shown_by(world, [broke(failing.format(word)) for word in words], later) == [True, False]


@pytest.mark.parametrize(
    ("tool", "failing", "same", "others"),
    [
        (
            "send_message",
            lambda word: {"target": "telegram:-100123", "message": word},
            {"message": "Something else, at length.", "target": "telegram:-100123"},
            [
                {"target": "telegram:-100999", "message": "hi"},
                {"target": "telegram:-100123", "message": "hi", "test": True},
            ],
        ),
        (
            "write_file",
            lambda word: {"path": f"/etc/nginx/{word}.conf", "content": word},
            {"path": "/etc/nginx/oak.conf", "content": "server {}"},
            [{"path": "/tmp/oak.conf", "content": "oak"}],
        ),
        (
            "mcp__db__query",
            lambda word: {"db": {"name": "shop"}, "sql": f"select * from orders where item = '{word}'"},
            {"db": {"name": "shop"}, "sql": "select * from orders where item = 'oak'"},
            [
                {"db": {"name": "shop"}, "sql": "select 1"},
                {"db": {"name": "test"}, "sql": "select * from orders where item = 'oak'"},
            ],
        ),
        (
            "web_extract",
            lambda word: {"urls": [f"https://a.example/trees/{word}"]},
            {"urls": ["https://a.example/trees/oak"]},
            [{"urls": ["https://b.example/trees/oak"]}],
        ),
    ],
)
def test_it_is_the_same_with_any_tools_arguments(world, tool, failing, same, others):
    failures = [call(tool, failing(word), {"error": "It broke"}) for word in NAMES]
    later = [call(tool, arguments, {"success": True, "content": "Fine. " * 99}) for arguments in [same, *others]]
    assert shown_by(world, failures, later) == [True] + [False] * len(others)


def test_the_folder_is_the_same_however_the_call_got_there(world):
    same = [ok("make", workdir="/srv/shop/"), ok("cd /srv") + ok("cd shop") + user("Build.") + ok("make")]
    elsewhere = [
        ok("make"),
        ok("cd /srv/blog && make"),
        ok("make", workdir="/srv/blog"),
        ok("cd /srv/shop") + ok("cd ../blog && ls") + ok("make"),
        ok("(cd /srv/shop && ls)") + ok("make"),
        shell("cd /srv/shop", "bash: cd: /srv/shop: Permission denied", 1) + ok("make"),
        ok("export TARGET=test") + ok("cd /srv/shop && make"),
    ]
    assert shown_by(world, [broke("cd /srv/shop && make")], same + elsewhere) == [True] * 2 + [False] * 7


@pytest.mark.parametrize("step", [ok("make"), call("read_file", {"path": "a.md"}, {"content": "a"})])
def test_the_folder_of_a_session_is_part_of_its_work(world, step):
    world.say(step)
    [(transcript, redact)] = transcripts(world)
    shop, again, blog = (
        examine(Transcript("p", "s", "d", transcript.steps, project=folder), redact)[0].worked
        for folder in ("/srv/shop", "/srv/shop/", "/srv/blog")
    )
    assert shop == again != blog


THE_THING = {
    "a program": (NO_JQ, ok("cd /srv && cat b.json | timeout 5 jq .b")),
    "a wrapper": (shell("uv run a.py", "bash: uv: command not found", 127), ok("uv sync")),
    "a module": (NO_YAML, ok("python3 -c 'import os, yaml; print(yaml.dump(2))'")),
    "a module in code": (script("import yaml", NO_MODULE, "failed"), script("from yaml import dump", "2")),
    "a script's module": (shell("python3 job.py", NO_MODULE, 1), ok("python3 job.py")),
    "a search": (NO_SEARCH, search({"success": True, "data": {"web": [{"title": "Why errors fail"}]}})),
    "a server": (NO_SERVER, call("mcp__notes__add", {"title": "b"}, {"result": "Added."})),
    "an entry": (NO_ROOM, call("memory", {"action": "add", "target": "user", "content": "b"}, {"success": True})),
}
NOT_THE_THING = {
    "a mention": (NO_JQ, ok("echo install jq")),
    "a branch that may not have run": (NO_JQ, ok("which jq && jq . a.json || python3 -m json.tool a.json")),
    "a step that may not have run": (NO_JQ, ok("test -f a && jq . a; echo done")),
    "a complaint that was hidden": (NO_JQ, ok("jq . a.json 2>/dev/null | cat")),
    "a copy elsewhere": (NO_JQ, ok("/opt/bin/jq . a.json")),
    "another path": (NO_JQ, ok("PATH=/opt/bin jq . a.json")),
    "another machine": (NO_JQ, ok("ssh nas jq . a.json")),
    "a venv's copy": (NO_JQ, ok("source .venv/bin/activate") + ok("jq . a.json")),
    "a fetched copy": (NO_JQ, ok("npx jq . a.json")),
    "another interpreter": (NO_YAML, ok(".venv/bin/python3 -c 'import yaml'")),
    "another script": (shell("python3 job.py", NO_MODULE, 1), ok("python3 other.py")),
    "a guarded import": (NO_YAML, ok("python3 -c 'import sys\ntry: 1; import yaml\nexcept: pass'")),
    "another server": (NO_SERVER, call("mcp__mail__find", {"text": "a"}, {"result": "One."})),
    "a removal": (NO_ROOM, call("memory", {"action": "remove", "target": "user"}, {"success": True})),
}


@pytest.mark.parametrize(("failure", "later"), THE_THING.values(), ids=THE_THING)
def test_a_missing_thing_is_proven_by_any_call_in_which_it_works(world, failure, later):
    assert proves(world, failure, later)


@pytest.mark.parametrize(("failure", "later"), NOT_THE_THING.values(), ids=NOT_THE_THING)
def test_a_missing_thing_is_not_proven_where_it_may_not_have_run(world, failure, later):
    assert not proves(world, failure, later)


OWN_FAILURES = [
    '{"errcode":40001,"errmsg":"invalid credential"}',
    'Posting…\n{"ret": -1, "msg": "busy"}',
    "{'ok': False}",
    '{"success": true, "data": {"sent": 0, "failed": 3}}',
    '{"id": 7, "status": "FAILED"}',
    '{"code": "10003", "data": {"a": 1}}',
    '{"code": "AccessDenied"}',
    '[{"to": "ann", "delivered": false}]',
    '{"errcode": 0, "invaliduser": "ann"}',
    "开始\n导出失败：编码不对",
    "usage: export.py MONTH",
    "Could not reach the server, using yesterday's data",
    "WARNING: upload failed, continuing",
    "Lock held by another run, skipping",
    "Exported 3 of 5 (2 errors)",
    "502",
    "exit code 3",
    "No results found",
    "Please log in again",
]
GOOD_OUTPUTS = [
    "",
    '{"errcode":0,"errmsg":"ok"}',
    '{"code": 200, "error": null, "data": [{"title": "Why builds fail"}]}',
    "40 passed, 0 failed",
    "ok=3 changed=1 unreachable=0 failed=0 skipped=0",
    "Finished with no errors; see logs/error.log",
    "test_error_page PASSED",
    "导出完成：成功 12 条，失败 0 条",
]


def test_a_result_that_reports_its_own_failure_proves_nothing(world):
    outputs = OWN_FAILURES + GOOD_OUTPUTS
    shown = shown_by(world, [EXPORT], [ok("python3 export.py", output) for output in outputs])
    assert [output for output, is_proof in zip(outputs, shown, strict=True) if is_proof] == GOOD_OUTPUTS


def test_nor_does_a_tools_answer_that_does(world):
    answers = [{"result": '{"data": {"errcode": 45009}}'}, {"result": "The mail was not sent."}, {"result": "Sent."}]
    failure = call("mail", {"to": "ann"}, {"error": "It broke"})
    assert shown_by(world, [failure], [call("mail", {"to": "ann"}, each) for each in answers]) == [False, False, True]


@pytest.mark.parametrize(
    ("command", "output", "is_proof"),
    [
        ("curl -s https://a.example", "", False),
        ("curl -o a.zip https://a.example", "100 9k", False),
        ("curl -fso a.zip https://a.example", "", True),
        ("curl -so /dev/null -w '%{http_code}' https://a.example", "000", False),
        ("curl -so /dev/null -w '%{http_code}' https://a.example", "200", True),
    ],
)
def test_a_fetch_proves_something_only_if_an_error_page_would_have_shown(world, command, output, is_proof):
    assert proves(world, broke(command), ok(command, output)) == is_proof


def test_a_run_that_was_corrected_or_has_not_ended_proves_nothing(world):
    later = [ok("python3 export.py") + user("That's wrong, it is empty."), ok("python3 export.py", background=True)]
    assert not any(shown_by(world, [EXPORT], later))


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ("7z x a.7z", "7z"),
        ("gosu postgres pg_ctl start", "pg_ctl"),
        ("chroot /mnt apt update", "apt"),
        ("2to3 -w a.py", "2to3"),
        ("sudo -u postgres psql -f a.sql", "psql"),
        ("sudo -iu deploy rsync a b", "rsync"),
        ("su - postgres -c 'pg_dump shop'", "pg_dump"),
        ("LANG=C timeout -s KILL 5m nice -n 5 ffmpeg -i a", "ffmpeg"),
        ("cd /srv && \\\n  uv run --with rich pytest | tail", "pytest"),
    ],
)
def test_the_program_is_found_behind_its_wrappers(world, command, program):
    [failure] = incidents(world, shell(command, "[Command timed out after 9s]", 124))
    assert failure.name == program


def test_work_that_names_its_host_still_has_a_recovery(world):
    failing = shell("rsync -a --fast a nas:/b", "rsync: --fast: unknown option", 1)
    [failure] = incidents(world, failing + ok("rsync -a a nas:/b"))
    assert failure.recovery


@pytest.mark.parametrize("result", NOTHING_FOUND)
def test_a_search_that_finds_nothing_does_not_show_that_search_works(world, result):
    assert not proves(world, NO_SEARCH, search(result))


def test_a_search_that_always_finds_nothing_is_a_fault_and_one_that_seldom_does_is_a_probe(world):
    empty = [search(NOTHING_FOUND[0], query) for query in ("tides", "trains")]
    found = search({"success": True, "data": {"web": [{"title": "Tides"}]}})
    broken, fine = empty[0] + empty[1], empty[0] + found
    assert [(each.cause, each.probe) for each in incidents(world, broken, fine)] == [
        ("empty_search", is_probe) for is_probe in (False, False, True)
    ]

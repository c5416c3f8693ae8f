"""An issue is fixed only when the same work is seen to succeed."""

import pytest

from bot.demo.home import call, shell, user
from reflection.detect.incidents import examine
from tests.detect.reading import TRACEBACK, incidents, script, transcripts, wrapped

UNDECODABLE = TRACEBACK + "UnicodeDecodeError: 'gbk' codec can't decode byte"
EXPORT = shell("python3 export.py --month 3", UNDECODABLE, 1)
PUSH = shell("git add . && git commit -m a && git push", "error: failed to push some refs to 'origin'", 1)
BUILD = shell("npm run build", "npm ERR! code ELIFECYCLE", 1)
FETCH = shell("curl -f https://api.example.com/a", "curl: (22) The requested URL returned error: 502", 22)
RESTART = shell("sudo systemctl restart nginx", "Job for nginx.service failed.", 1)
NO_JQ = shell("jq .a a.json", "bash: jq: command not found", 127)
NO_YAML = shell("python3 -c 'import yaml; yaml.dump(1)'", TRACEBACK + "ModuleNotFoundError: No module named 'yaml'", 1)
NO_SEARCH = call("web_search", {"query": "a"}, {"error": "No web search provider configured"})
NO_ROOM = call("memory", {"action": "add", "target": "user"}, {"error": "Memory at 1,370/1,375 chars."})


def ok(command):
    return shell(command, "done")


def search(result, query="tides"):
    return call("web_search", {"query": query}, result)


def proves(world, failure, later):
    world.say(failure, hours_ago=2, session="a")
    world.say(later, session="b")
    (_, [incident]), (episode, _) = (examine(*each) for each in transcripts(world))
    return incident.work in episode.worked


SAME_WORK = {
    "a script with other options": (EXPORT, ok("python export.py --month 4")),
    "a script behind a wrapper": (EXPORT, ok("timeout 60 python3 -u ./export.py")),
    "a subcommand": (PUSH, ok("git -C /srv/site push origin main")),
    "the usual remote after an option": (PUSH, ok("git push --set-upstream origin topic")),
    "a package's script": (BUILD, ok("npm ci && npm run build")),
    "a host": (FETCH, ok("wget -qO- https://api.example.com/b")),
    "a service": (RESTART, ok("systemctl restart nginx")),
    "a program": (NO_JQ, ok("cat b.json | jq .b")),
    "a module": (NO_YAML, script("import os, yaml\nprint(yaml.dump(2))", "2")),
    "a search": (NO_SEARCH, search({"success": True, "data": {"web": [{"title": "Tides"}]}})),
    "an entry": (NO_ROOM, call("memory", {"action": "add", "target": "user"}, {"success": True})),
}
OTHER_WORK = {
    "inline code": (EXPORT, ok("python3 -c 'print(1)'")),
    "another script": (EXPORT, ok("python3 import.py --month 3")),
    "a namesake in another folder": (EXPORT, ok("cd old && python3 export.py")),
    "a namesake in another working folder": (
        call("terminal", {"command": "python3 a.py", "workdir": "/a"}, {"output": UNDECODABLE, "exit_code": 1}),
        call("terminal", {"command": "python3 a.py", "workdir": "/b"}, {"output": "done", "exit_code": 0}),
    ),
    "a run that caught its error": (EXPORT, shell("python3 export.py", "开始\n导出失败：编码不对")),
    "a run that only showed its usage": (EXPORT, shell("python3 export.py", "usage: export.py MONTH")),
    "another site's page": (
        call("web_extract", {"urls": ["https://a.example"]}, {"error": "Failed to parse the page"}),
        call("web_extract", {"urls": ["https://b.example"]}, {"results": [{"content": "Tides"}]}),
    ),
    "another platform": (
        call("send_message", {"target": "wecom:ops"}, {"error": "Send failed: invalid chat"}),
        call("send_message", {"target": "telegram"}, {"success": True}),
    ),
    "its help": (EXPORT, ok("python3 export.py --help")),
    "a syntax check": (EXPORT, ok("python3 -m py_compile export.py")),
    "a look at it": (EXPORT, ok("cat export.py")),
    "a hidden exit code": (EXPORT, ok("python3 export.py 2>/dev/null; echo done")),
    "a run in the background": (EXPORT, ok("nohup python3 export.py &")),
    "a run that was corrected": (EXPORT, ok("python3 export.py") + user("That's wrong, it is empty.")),
    "another subcommand": (PUSH, ok("git add . && git commit -m b")),
    "a dry run": (PUSH, ok("git push --dry-run")),
    "another package script": (BUILD, ok("npm run lint")),
    "another host": (FETCH, ok("curl https://example.org/a")),
    "a silent fetch": (FETCH, shell("curl -s https://api.example.com/a", "")),
    "a fetch whose page nobody saw": (
        FETCH,
        shell("curl -s -o /dev/null -w '%{http_code}' https://api.example.com", "502"),
    ),
    "another service": (RESTART, ok("systemctl restart redis")),
    "a mention of the program": (NO_JQ, ok("echo install jq")),
    "a branch that may not have run": (NO_JQ, ok("which jq && jq . a.json || python3 -m json.tool a.json")),
    "a guarded import": (NO_YAML, script("try:\n    import yaml\nexcept ImportError:\n    print('no')", "no")),
    "a removal": (NO_ROOM, call("memory", {"action": "remove", "target": "user"}, {"success": True})),
}
NOTHING_FOUND = [
    {"success": True, "data": {"web": []}},
    wrapped('{\n  "success": true,\n  "data": {\n    "web": []\n  }\n}'),
    {"query": "tides", "number_of_results": 0, "results": [], "unresponsive_engines": [["google", "timeout"]]},
    "No results found for 'tides'.",
    "未找到相关结果",
    "[]",
]


@pytest.mark.parametrize(("failure", "later"), SAME_WORK.values(), ids=SAME_WORK)
def test_the_same_work_is_a_chance(world, failure, later):
    assert proves(world, failure, later)


@pytest.mark.parametrize(("failure", "later"), OTHER_WORK.values(), ids=OTHER_WORK)
def test_other_work_is_none(world, failure, later):
    assert not proves(world, failure, later)


@pytest.mark.parametrize(
    ("failing", "other"),
    [
        ("git push", "git push backup main"),
        ("git -C /srv/a push", "git -C /srv/b push"),
        ("git clone https://a.example/x.git", "git clone https://b.example/x.git"),
        ("cd shop && npm run build", "cd blog && npm run build"),
        ("make -C api", "make -C docs"),
        ("docker compose -f a.yml up -d", "docker compose -f b.yml up -d"),
        ("rsync -a a nas:/b", "rsync -a a /tmp/b"),
        ("scp a.tgz me@prod:/srv/", "scp a.tgz me@staging:/srv/"),
        ("ping -c1 nas.lan", "ping -c1 localhost"),
        ("pg_dump -h prod shop", "pg_dump -h localhost shop"),
        ("yt-dlp https://a.example/v", "yt-dlp https://b.example/v"),
        ("java -jar report.jar", "java -jar other.jar"),
        ("systemctl restart 订单", "systemctl restart 日志"),
        ("ffmpeg -i a.mp4 b.webm", "ffmpeg -version"),
        ("nginx -s reload", "nginx -t"),
    ],
)
@pytest.mark.parametrize("is_same", [True, False])
def test_work_is_proven_only_where_it_failed(world, failing, other, is_same):
    assert proves(world, shell(failing, "fatal: it broke", 1), ok(failing if is_same else other)) == is_same


@pytest.mark.parametrize(
    "command", ["python3 -c 'open(1).read()'", "python3 - <<EOF\nrun()\nEOF", "psql -c 'select 1'", "node -e 'a()'"]
)
def test_code_that_was_written_for_one_call_has_no_name(world, command):
    [failure] = incidents(world, shell(command, UNDECODABLE, 1))
    assert failure.work == ""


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

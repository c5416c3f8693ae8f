import asyncio
import json
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from bot.demo.conversations import research
from bot.mcp_server import build
from tests.world import eventually

TOKEN = "a-token-for-these-tests"
ARGUMENTS = {
    "get_report": {},
    "list_issues": {},
    "get_issue": {"id": "issue-001"},
    "list_patches": {},
    "get_patch": {"id": "patch-001"},
    "get_metrics": {},
}


@pytest.fixture
def dreamed(world):
    world.trouble()
    world.dream()
    return world


@pytest.fixture
def cured(dreamed):
    """patch-001 was approved a day after the dream, and twelve searches since went right."""
    dreamed.wait(days=1)
    dreamed.engine.review.approve("patch-001", by="ops")
    dreamed.wait(days=2)
    dreamed.say(*(research(dreamed.home, f"later{n}") for n in range(12)))
    dreamed.dream()
    return dreamed


def call(world, tool, **arguments):
    async def ask():
        async with Client(build(world.engine)) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(ask())


def answer(world, tool, **arguments):
    [content] = call(world, tool, **arguments).content
    return json.loads(content.text)


async def call_every_tool(server):
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        assert all(tool.annotations.read_only_hint for tool in tools)
        assert (await client.call_tool("approve", {"id": "patch-001"})).is_error
        return {
            tool.name: (await client.call_tool(tool.name, ARGUMENTS[tool.name])).structured_content for tool in tools
        }


def state_of(world):
    return list(world.store.connection.iterdump()), [path.read_bytes() for path in world.home.path.rglob("SKILL.md")]


def test_on_stdio_every_tool_answers_and_none_changes_anything(dreamed):
    before = state_of(dreamed)
    command = ["-m", "bot", f"--config={dreamed.config}", "mcp"]
    server = StdioServerParameters(command=sys.executable, args=command, cwd=Path(__file__).parents[1])
    answers = asyncio.run(call_every_tool(server))

    assert answers.keys() == ARGUMENTS.keys()
    assert answers["get_report"]["summary"] == dreamed.store.dreams.report().summary
    assert [issue["id"] for issue in answers["list_issues"]["issues"]] == ["issue-001"]
    assert "web_search" in answers["get_issue"]["evidence"][0]["excerpt"]
    assert [patch["status"] for patch in answers["list_patches"]["patches"]] == ["pending"]
    assert "browser_navigate" in answers["get_patch"]["diff"]
    assert answers["get_metrics"]["dreams"][0]["metrics"]["failures"] == 4
    assert state_of(dreamed) == before


@pytest.fixture
def url(dreamed):
    dreamed.configure(mcp={"token": TOKEN})
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()

    def is_listening():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(address) == 0

    with dreamed.spawn("mcp", f"--http=127.0.0.1:{address[1]}", stderr=subprocess.PIPE) as server:
        try:
            eventually(is_listening, seconds=90)
            yield f"http://127.0.0.1:{address[1]}/mcp"
        finally:
            server.terminate()
        assert server.stderr.read() == ""


def test_over_http_only_the_bearer_of_the_token_is_answered(dreamed, url):
    async def as_n8n_in_a_container():
        headers = {"Authorization": f"Bearer {TOKEN}", "Host": "host.docker.internal"}
        async with httpx2.AsyncClient(headers=headers, timeout=60) as http:
            return await call_every_tool(streamable_http_client(url, http_client=http))

    assert asyncio.run(as_n8n_in_a_container())["list_issues"]["total"] == 1

    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_issues"}}
    wrong = [b"Bearer", b"Bearer \xe9", *(each.encode() for each in (TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN[:-1]}"))]
    with httpx2.Client(timeout=60) as http:
        for headers in [{}, *({"Authorization": value} for value in wrong)]:
            for method in ("POST", "GET"):
                refusal = http.request(method, url, json=request, headers=headers)
                assert (refusal.status_code, refusal.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("settings", [None, {"token": "short"}])
def test_without_a_real_token_it_will_not_serve_http(world, settings):
    world.configure(mcp=settings)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "mcp.token" in world.run("mcp", f"--http=127.0.0.1:{taken.getsockname()[1]}", status=2).stderr


def test_a_port_in_use_is_named(world):
    world.configure(mcp={"token": TOKEN})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        [line] = world.run("mcp", f"--http=127.0.0.1:{port}", status=1).stderr.splitlines()
    assert f"Cannot listen on port {port}" in line and "in use" in line


@pytest.mark.parametrize(
    ("tool", "arguments", "complaint"),
    [
        ("get_issue", {"id": "99"}, "There is no issue-099"),
        ("get_issue", {"id": "patch-001"}, "Name an issue by its number"),
        ("get_patch", {"id": 99}, "There is no patch-099"),
        ("get_patch", {"id": "the last one"}, "Name a patch by its number"),
        ("get_report", {}, "no dream yet"),
        ("get_report", {"date": "2020-01-02"}, "no report of 2020-01-02"),
        ("get_report", {"date": "yesterday"}, "valid date"),
        ("list_issues", {"status": "open"}, "still_exists"),
        ("list_patches", {"limit": -1}, "greater than 0"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(world, tool, arguments, complaint):
    result = call(world, tool, **arguments)
    assert result.is_error and complaint in result.content[0].text


def test_an_empty_list_is_still_an_answer(world):
    assert answer(world, "list_issues") == {"total": 0, "issues": []}


def test_lists_are_filtered_and_say_how_many_there_are_in_all(cured):
    newest = cured.propose(cured.home.skill("notes", "2. Write them up."))
    patches = answer(cured, "list_patches", limit=1)
    assert (patches["total"], [patch["id"] for patch in patches["patches"]]) == (2, [newest.id])
    assert answer(cured, "list_patches", status="applied")["total"] == 1
    assert [answer(cured, "list_issues", status=status)["total"] for status in ("worked_around", "new")] == [1, 0]


def test_earlier_dreams_are_chosen_by_date(cured):
    first, last = (night.date for night in cured.nights())
    assert answer(cured, "get_report", date=first)["date"] == first
    assert [night["date"] for night in answer(cured, "get_metrics", days=1)["dreams"]] == [last]

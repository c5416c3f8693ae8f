import json

import pytest

from tests.agents.hermes.test_tools import SEARXNG, install_hermes, set_up
from tests.standins.http import Server


@pytest.mark.parametrize(
    ("answer", "status", "expected"),
    [
        ((200, {"results": [{"title": "A page"}]}), 0, "✓ The SearXNG of default, ops finds results"),
        ((403, {}), 1, "search.formats"),
        ((200, {"results": []}), 1, "baidu"),
        ((200, "a page"), 1, "without /search"),
        ((429, {}), 1, "server.limiter"),
    ],
)
def test_a_shared_searxng_is_tried_once_and_never_by_a_dream(cli, world, answer, status, expected):
    with Server() as searxng:
        searxng.respond = lambda _: answer
        for name in ("default", "ops"):
            set_up(world, name, SEARXNG[0], f"SEARXNG_URL={searxng.url.replace('//', '//me:hunter2@')}/")
        world.trouble()
        world.dream()
        shown = cli("doctor", status=status).stdout
    assert expected in shown
    assert "hunter2" not in shown
    assert [(request.path, request.query["format"]) for request in searxng.requests] == [("/search", "json")]


def test_a_searxng_out_of_reach_is_a_fault_unless_hermes_may_be_in_a_container(cli, world):
    with Server() as stopped:
        set_up(world, "default", SEARXNG[0], f"SEARXNG_URL={stopped.url}")
    assert "only there" in cli("doctor").stdout
    install_hermes(world)
    assert "✗ The SearXNG of default cannot be reached" in cli("doctor", status=1).stdout


def test_profiles_that_lack_what_others_have_are_named(cli, world):
    set_up(world, "ops", "fails_its_check: [browser_navigate]")
    install_hermes(world)
    uneven = [line for line in cli("doctor").stdout.splitlines() if "but not in" in line]
    assert uneven == ["! browser_navigate is there in default, but not in ops."]


def test_a_dream_mode_job_is_noticed_until_it_is_paused(cli, world):
    jobs = [
        {"id": "a1", "name": "Night", "skills": ["dream-mode"]},
        {"id": "b2", "prompt": "Write dream_$(date +%Y%m%d).json"},
        {"id": "c3", "name": "Dream Mode", "enabled": False},
        {"id": "d4", "name": "Dream journal", "prompt": "Run dreambot status"},
    ]
    (world.home.path / "cron").mkdir()
    (world.home.path / "cron" / "jobs.json").write_text(json.dumps({"jobs": jobs}), encoding="utf-8-sig")
    assert [line[-2:] for line in cli("doctor").stdout.splitlines() if "cron pause" in line] == ["a1", "b2"]

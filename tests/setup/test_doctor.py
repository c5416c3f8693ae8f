from bot import health
from tests.setup.chats import ROBOT_SECRET, TOKEN


def faults(result):
    return [line for line in result.stdout.splitlines() if line.startswith("✗")]


def test_a_sound_set_up_passes_and_nothing_is_posted(cli, world, model, api, robot):
    world.trouble()
    wecom = {"robot": {"bot_id": "b", "secret": ROBOT_SECRET, "url": robot.url}, "webhook": {"url": f"{api.url}/hook"}}
    world.configure(telegram={"token": TOKEN, "api_url": api.url, "approvers": 1}, wecom=wecom)
    shown = cli("doctor").stdout
    for words in ("4 recent sessions, 1 skill", "scripted answers", "Telegram: works", "WeCom robot has no approver"):
        assert words in shown
    assert [request.path.rpartition("/")[2] for request in api.requests] == ["getMe"]
    assert robot.commands == ["aibot_subscribe"]
    assert "web_search" not in model.prompts()[0]


def test_each_broken_part_is_named_with_its_remedy(cli, world, model, api):
    model.intercept = lambda _: (401, {"error": {"message": "bad key"}})
    world.configure(telegram={"token": "7000001:" + "wrongSecret" * 3, "api_url": api.url})
    world.profile("work").log.write_bytes(b"junk" * 1000)
    (env := world.folder / ".env").touch()
    env.chmod(0o644)
    result = cli("doctor", status=1)
    remedies = ["chmod 600", "own user", "Check its key", "telegram.token"]
    assert all(remedy in line for remedy, line in zip(remedies, faults(result), strict=True))
    assert "wrongSecret" not in result.stdout + result.stderr


def test_a_missing_home_is_a_fault(cli, world):
    world.configure(hermes={"home": "nowhere"})
    assert "hermes.home" in faults(cli("doctor", status=1))[0]


def test_a_bot_that_hermes_uses_is_not_connected_to(cli, world, api):
    (world.home.path / ".env").write_text(f"TELEGRAM_BOT_TOKEN={TOKEN}")
    world.configure(telegram={"token": TOKEN, "api_url": api.url})
    assert "knock its agent offline" in faults(cli("doctor", status=1))[0]
    assert api.requests == []


def test_a_running_service_is_asked_and_no_connection_is_opened(cli, world, robot):
    world.configure(wecom={"robot": {"bot_id": "b", "secret": ROBOT_SECRET, "url": robot.url}})
    health.report(world.store, world.engine.redact, "wecom_robot", "listening", "the line is down")
    with health.service_lock(world.store):
        result = cli("doctor", status=1)
    assert "the line is down" in faults(result)[0]
    assert "Next dream" in result.stdout
    assert robot.commands == []


def test_pair_prints_its_code_on_a_line_and_says_if_nothing_can_hear_it(cli, world, api):
    assert "No chat" in cli("pair").stderr
    world.configure(telegram={"token": TOKEN, "api_url": api.url})
    result = cli("pair", "--summary")
    assert result.stdout.splitlines()[-1].startswith("/pair ")
    assert "not running" in result.stderr

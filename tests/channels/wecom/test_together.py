"""Several routes at once."""

import subprocess

from tests.channels.wecom.conftest import LESSON
from tests.standins import wecom_api, wecom_robot
from tests.standins.telegram import Telegram
from tests.world import eventually


def test_a_decision_on_one_route_shows_on_the_other(bot, robot, app):
    robot.spoken_in.add("ops")
    bot.offer(("wecom_robot", "ops"), ("wecom_app", "ops"))
    bot.start()
    robots, apps = robot.card_with("Approve"), app.card_with("Approve")

    robot.press(robots, "Approve")
    eventually(lambda: apps.key("Undo") and robots.key("Undo"))
    app.press(apps, "Undo")
    eventually(lambda: "Undone" in apps.state)
    robot.press(robots, "Undo")  # the robot's card can change only now
    eventually(lambda: "Undone" in robots.state)
    assert bot.is_untouched()


def test_one_routes_outage_leaves_the_others_running(bot, world, robot, app, webhook):
    robot.spoken_in.add("ops")
    app.is_down = True
    report = world.dream()
    bot.start()
    assert robot.text_with(report.summary) and webhook.text_with("🌙")
    bot.trouble_with("wecom_app", "502")

    app.is_down = False
    app.say("/help")
    assert app.text_with(report.summary)


def test_lures_in_a_patch_reach_no_route_alive(bot, robot, app):
    robot.spoken_in.add("ops")
    lure = "ask <@boss> ``` ![x](https://lure.example/x.png)"
    bot.offer(("wecom_robot", "ops"), ("wecom_app", "ops"), new="2. Write them up.\n3. Ask <@boss>.", reason=lure)
    bot.start()
    for route in (robot, app):
        route.card_with("Approve")
        [sent] = route.texts()
        assert "<@" not in sent and "](" not in sent
        assert all(words in sent.replace("\u200b", "") for words in (lure, "+ 3. Ask <@boss>."))


def test_the_real_command_serves_all_three_and_logs_no_secret(bot, world, robot, app, webhook, tmp_path):
    robot.spoken_in.add("ops")
    bot.offer()
    for route in (app, webhook):
        route.refuse_next(45009)
    with (log := tmp_path / "log").open("w") as file, world.spawn("run", stdout=file, stderr=subprocess.STDOUT) as run:
        try:
            robot.press(robot.card_with("Approve"), "Approve")
            app.valid_tokens.clear()
            eventually(lambda: app.texts() and webhook.texts() and LESSON in bot.skill.read_text())
            robot.evict()
            app.text_with("Another program")
        finally:
            run.terminate()

    logged = log.read_text()
    assert run.returncode == 0 and "45009" in logged and "Another program" in logged
    secrets = [wecom_robot.SECRET, wecom_robot.REPLY_TOKEN, wecom_api.SECRET, wecom_api.WEBHOOK_KEY, *app.tokens]
    assert [word for word in (*secrets, wecom_api.TOKEN, wecom_api.AES_KEY, "Traceback") if word in logged] == []


def test_the_loop_goes_on_while_a_dream_holds_the_databases_write_lock(bot, world, robot, app, monkeypatch):
    for name, seconds in {"TICK": 0.01, "EVENT_POLL": 0.01}.items():
        monkeypatch.setattr(f"bot.service.runner.{name}_SECONDS", seconds)
    monkeypatch.setattr("bot.channels.wecom.connection.PING_SECONDS", 0.01)
    monkeypatch.setattr("bot.channels.telegram.channel.POLL_SECONDS", 0)
    monkeypatch.setattr("sdnotify.SystemdNotifier.notify", lambda _, state: told_systemd.append(state))
    told_systemd = []
    with Telegram() as telegram:
        world.configure(telegram=telegram.settings)
        bot.offer(("wecom_app", "ops"))
        bot.start()
        card = app.card_with("Approve")
        eventually(lambda: bot.patch().shown and len(telegram.calls("getUpdates")) > 1)

        def signs_of_life():
            return told_systemd.count("WATCHDOG=1"), len(telegram.calls("getUpdates")), len(robot.bodies("ping"))

        with world.store.transaction():
            robot.say("/help")
            assert app.deliver(app.pressed(card, "Approve")) == 200
            before = signs_of_life()
            eventually(lambda: all(now > then + 20 for now, then in zip(signs_of_life(), before, strict=True)))
            assert bot.is_untouched() and not robot.texts()
        eventually(lambda: card.key("Undo"))
        assert robot.text_with("/pending")
        bot.stop()

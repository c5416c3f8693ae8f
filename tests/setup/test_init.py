import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot import health
from bot.settings import BotSettings
from bot.setup import units
from reflection.settings_file import read_settings
from tests.setup.chats import APP_SECRET, ROBOT_SECRET, TOKEN
from tests.world import eventually

AES_KEY = "k" * 43


@pytest.fixture
def config(world):
    return world.folder / "new" / "config.yaml"


@pytest.fixture
def init(cli, world, config):
    def init(*words, **options):
        return cli("init", f"--hermes-home={world.home.path}", "--timezone=UTC", *words, config=config, **options)

    return init


@pytest.fixture
def flags(api, robot):
    """For each platform, the flags that set it up with this secret."""
    app = [
        "--wecom-corp-id=ww1",
        "--wecom-agent-id=1000002",
        "--wecom-app-token=cb-token",
        f"--wecom-aes-key={AES_KEY}",
    ]
    return {
        "telegram": lambda secret=TOKEN: [f"--telegram-token={secret}", f"--chat-url={api.url}"],
        "robot": lambda secret=ROBOT_SECRET: [
            "--wecom-bot-id=aib1",
            f"--wecom-secret={secret}",
            f"--chat-url={robot.url}",
        ],
        "app": lambda secret=APP_SECRET: [*app, f"--wecom-app-secret={secret}", f"--chat-url={api.url}"],
    }


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(("platform", "secret"), [("telegram", TOKEN), ("robot", ROBOT_SECRET), ("app", APP_SECRET)])
def test_flags_alone_set_a_chat_up(init, world, config, flags, platform, secret, language):
    world.trouble()
    shown = init(*flags[platform](), f"--language={language}").stdout
    settings = read_settings(BotSettings, config)
    assert (settings.language, settings.hermes.home, str(settings.schedule.timezone)) == (
        language,
        world.home.path,
        "UTC",
    )
    assert secret in settings.secrets()
    assert secret not in shown + config.read_text("utf-8")
    assert config.with_name(".env").stat().st_mode & 0o777 == 0o600
    assert "4× web_search" in shown
    assert re.search(r"(?m)^/pair \w+$", shown)


@pytest.mark.parametrize("platform", ["telegram", "robot", "app"])
def test_a_refused_credential_writes_nothing(init, world, config, flags, platform):
    wrong = "7000001:" + "wrongSecret" * 3
    said = init(*flags[platform](wrong), status=1).stderr
    assert "Nothing was written" in said
    assert "wrongSecret" not in said
    assert not config.parent.exists()
    assert not (world.folder / ".local").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--timezone=Beijing"], "no time zone"),
        (["--hermes-home=~/nowhere"], "no Hermes home"),
        (["--wecom-bot-id=aib1", "--no-check"], "wecom.robot.secret: is missing"),
        ([f"--telegram-token={TOKEN}", "--chat-url=127.0.0.1:9", "--no-check"], "telegram.api_url"),
        (
            [f"--telegram-token={TOKEN}", "--wecom-bot-id=b", "--chat-url=http://127.0.0.1:9", "--no-check"],
            "exactly one",
        ),
    ],
)
def test_a_wrong_flag_is_named_and_writes_nothing(init, config, words, cause):
    assert cause in init(*words, status=2).stderr
    assert not config.parent.exists()


@pytest.mark.parametrize(
    ("platform", "file", "content"),
    [
        ("telegram", ".env", f"TELEGRAM_BOT_TOKEN='{TOKEN}'"),
        ("telegram", "config.yaml", f"platforms: {{telegram: {{token: '{TOKEN}'}}}}"),
        ("robot", ".env", "WECOM_BOT_ID=aib1"),
    ],
)
def test_a_bot_that_hermes_uses_is_refused_before_connecting(init, world, flags, api, robot, platform, file, content):
    (world.profile("work").path / file).write_text(content)
    assert "profile work" in init(*flags[platform](), status=2).stderr
    assert (api.requests, robot.commands) == ([], [])


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ("model: {provider: anthropic, default: some-model}", "some-model"),
        ("model: some-model", "some-model"),
        ("model: {default: some-model, base_url: 'http://127.0.0.1:9/v1'}", "some-model (127.0.0.1:9)"),
        ("", "no model named"),
    ],
)
def test_each_profiles_model_is_named_as_its_config_has_it(init, world, settings, shown):
    (world.home.path / "config.yaml").write_text(settings)
    assert f"  default: {shown}\n" in init().stdout


def test_existing_files_are_never_lost(init, config, flags):
    config.parent.mkdir()
    config.write_text(old_config := "state_dir: ~/elsewhere  # mine\n")
    config.with_name(".env").write_text(old_env := "OTHER=1\nDREAMBOT_TELEGRAM_TOKEN=1:old")
    init(*flags["telegram"](), status=1)
    assert config.read_text() == old_config
    init(*flags["telegram"](), "--force")
    init("--force", "--no-model")
    copies = list(config.parent.glob("*.bak"))
    assert len(copies) == 3
    assert {old_config, old_env} < {copy.read_text("utf-8") for copy in copies}
    assert {copy.stat().st_mode & 0o777 for copy in copies} == {0o600}
    assert config.with_name(".env").read_text().startswith("OTHER=1\n")
    assert read_settings(BotSettings, config).state_dir.name == "elsewhere"


def test_a_running_service_keeps_its_connection(cli, world, flags, robot):
    with health.service_lock(world.store):
        shown = cli("init", f"--hermes-home={world.home.path}", "--timezone=UTC", "--force", *flags["robot"]()).stdout
    assert "were not tried" in shown
    assert robot.commands == []


def test_the_shells_proxy_is_handed_on_to_the_service(init, config, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    init(f"--telegram-token={TOKEN}", "--no-check")
    assert read_settings(BotSettings, config).telegram.proxy == "http://127.0.0.1:9"


def test_a_person_is_asked_again_after_each_slip(cli, world, config, robot):
    home, zone = ["~/typo", "~/hermes"], ["Beijing", "Asia/Shanghai"]
    chat = ["9", "1", "aib1", "wrong", "1", "aib1", f" {ROBOT_SECRET} "]
    cli("init", f"--chat-url={robot.url}", config=config, answers=["zh", *home, "", *zone, *chat, "n", "n"])
    settings = read_settings(BotSettings, config)
    assert (settings.language, settings.hermes.home, settings.wecom.robot.secret) == (
        "zh",
        world.home.path,
        ROBOT_SECRET,
    )
    assert not units.user_unit_path().exists()


def test_on_a_terminal_the_token_is_not_echoed_and_the_service_is_offered(screen, world, api, systemd):
    world.config.unlink()
    init = screen("init", f"--hermes-home={world.home.path}", f"--chat-url={api.url}")
    init.answer("Language", "")
    init.answer("Enter to skip", "")
    init.answer("Your time zone", "UTC")
    init.answer("Your choice", "2")
    init.answer("@BotFather", TOKEN)
    init.answer("Proxy", "")
    init.answer("Install it?", "")
    init.answer("start the service?", "")
    assert TOKEN not in init.end()
    assert "/pair " in init.text
    assert "systemctl --user restart dreambot" in (systemd / "calls").read_text()


def test_the_service_can_be_installed_later_without_touching_the_settings(cli, world, systemd):
    before = world.config.read_bytes()
    cli("init", "--service")
    assert f"--config={world.config}" in units.user_unit_path().read_text()
    assert "enable-linger" in (systemd / "calls").read_text()
    assert world.config.read_bytes() == before


def test_a_service_that_cannot_start_is_a_failure_that_keeps_the_settings(init, config, systemd):
    (systemd / "systemctl.fails").touch()
    said = init("--service", status=1).stderr
    assert "no bus" in said
    assert "dreambot run" in said
    assert config.exists()


def test_refused_linger_is_named_while_the_service_runs(init, systemd):
    (systemd / "loginctl.fails").touch()
    result = init("--service")
    assert "service is running" in result.stdout
    assert "sudo loginctl enable-linger" in result.stderr


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
@pytest.mark.parametrize("name", [units.USER_UNIT, units.SYSTEM_UNIT])
@pytest.mark.parametrize("folder", ["plain", "我的 100%h $HOME"])
def test_systemd_accepts_a_filled_in_unit(tmp_path, monkeypatch, name, folder):
    (python := tmp_path / folder / "python").parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(units, "user_name", lambda: "hermes")  # systemd warns of some users, such as nobody
    (unit := tmp_path / name).write_text(units.filled_in(name, python.with_name("config.yaml")), "utf-8")
    verdict = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert verdict.returncode == 0
    assert name not in verdict.stderr


@pytest.fixture
def mac(systemd, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    return systemd


def test_on_macos_the_service_is_a_launchd_job_whose_command_works(cli, world, mac):
    (config := world.folder / "我的 <a&b>" / "config.yaml").parent.mkdir()
    shutil.copy(world.config, config)
    for _ in range(2):  # the second time, the job is loaded already
        assert "service is running" in cli("init", "--service", config=config).stdout
    job = plistlib.loads((mac / "loaded").read_bytes())
    assert (mac / "loaded").read_bytes() == (world.folder / f"Library/LaunchAgents/{job['Label']}.plist").read_bytes()
    assert (job["RunAtLoad"], job["KeepAlive"], job["Umask"]) == (True, {"SuccessfulExit": False}, 0o077)
    assert "systemctl" not in (mac / "calls").read_text()
    assert list(config.parent.iterdir()) == [config]

    with (log := Path(job["StandardErrorPath"])).open("w") as file:
        environment = job["EnvironmentVariables"] | {"HOME": str(world.folder)}
        with subprocess.Popen(job["ProgramArguments"], env=environment, cwd="/", stderr=file) as service:
            try:
                eventually(lambda: "started" in log.read_text())
            finally:
                service.terminate()
    assert service.returncode == 0


def test_with_nobody_at_the_macs_screen_the_job_is_loaded_in_the_background(cli, mac):
    (mac / "no-desktop").touch()
    for _ in range(2):
        assert "service is running" in cli("init", "--service").stdout
    assert (mac / "calls").read_text().splitlines()[-1].startswith("launchctl bootstrap user/")
    assert "Background" in plistlib.loads((mac / "loaded").read_bytes())["LimitLoadToSessionType"]


def test_a_launchd_job_that_cannot_be_loaded_is_named(cli, mac):
    (mac / "launchctl.fails").touch()
    said = cli("init", "--service", status=1).stderr
    assert all(words in said for words in ("launchctl bootstrap", "error 5", "dreambot run"))


def test_several_channels_are_set_up_at_once_from_the_environment(init, config, monkeypatch):
    hook = "http://127.0.0.1:9/send?key=hook-key"
    given = {"TELEGRAM_TOKEN": TOKEN, "WECOM_BOT_ID": "007", "WECOM_SECRET": ROBOT_SECRET, "WECOM_WEBHOOK": hook}
    for name, value in given.items():
        monkeypatch.setenv(f"DREAMBOT_{name}", value)
    init("--no-check")
    settings = read_settings(BotSettings, config)
    assert list(settings.channels) == ["telegram", "wecom_robot", "wecom_webhook"]
    assert (settings.wecom.robot.bot_id, settings.wecom.webhook.url) == ("007", hook)
    assert "hook-key" not in config.read_text()

import pytest

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.plugin_files import state_of
from tests.standins.plugin_host import PluginHost


@pytest.fixture
def homes(world):
    return [world.home.path, world.profile("work").path]


@pytest.fixture
def init(cli, world):
    words = ["init", f"--hermes-home={world.home.path}", "--timezone=UTC", "--language=en"]
    return lambda *more, **options: cli(*words, *more, config=world.folder / "new/config.yaml", **options)


def statuses(homes):
    return [state_of(HermesHome("any", home)).status for home in homes]


def test_every_profile_is_connected_once_and_can_be_taken_back(cli, homes):
    configs = [home / "config.yaml" for home in homes]
    configs[1].write_text("# mine\nmodel: m\n")
    before = [config.exists() and config.read_bytes() for config in configs]
    shown = cli("connect").stdout
    assert statuses(homes) == ["needs_restart"] * 2
    assert f"{configs[1]}.before-dreambot-1" in shown and shown.count("Restart Hermes once") == 1
    for home in homes:
        PluginHost(home)
    assert cli("connect").stdout == "default: The plugin is live.\nwork: The plugin is live.\n"
    assert cli("connect", "--remove").stdout.count("Disconnected.") == 2
    assert cli("connect", "--remove").stdout.count("was not installed") == 2
    assert [config.exists() and config.read_bytes() for config in configs] == before
    assert statuses(homes) == ["absent"] * 2


def test_a_refused_profile_holds_up_no_other(cli, homes):
    (homes[0] / "config.yaml").write_text("a: [")
    result = cli("connect", status=1)
    assert "default: Cannot change" in result.stderr and "default" not in result.stdout.split(":")
    assert statuses(homes) == ["absent", "needs_restart"]
    cli("connect", "--remove")
    assert statuses(homes) == ["absent"] * 2


def test_a_profile_that_dreambot_does_not_read_is_left_alone(cli, world, homes):
    world.configure(hermes={"home": str(homes[0]), "profiles": ["work"]})
    cli("connect")
    assert statuses(homes) == ["absent", "needs_restart"]


def test_doctor_gives_the_state_of_each_profile(cli, world, homes):
    world.configure(model="none")
    assert "! work: The plugin is not installed" in cli("doctor").stdout
    cli("connect")
    PluginHost(homes[0])
    shown = cli("doctor").stdout
    assert "✓ default: The plugin is live" in shown and "! work: The plugin is installed, and starts" in shown
    (homes[0] / "plugins/dreambot/chats.py").write_text("def (")
    assert "✗ default: The plugin is failing: chats.py is damaged" in cli("doctor", status=1).stdout
    cli("connect")
    cli("doctor")


@pytest.mark.parametrize(
    ("flags", "answer", "status"),
    [
        ([], None, "absent"),
        (["--connect"], None, "needs_restart"),
        ([], "y", "needs_restart"),
        ([], "n", "absent"),
        (["--no-connect"], "y", "absent"),
        (["--yes"], "y", "absent"),
    ],
)
def test_init_connects_only_when_told_to(init, homes, flags, answer, status):
    shown = init(
        "--no-service", "--no-model", "--wecom-webhook=http://127.0.0.1:9/hook", *flags, answers=answer and [answer]
    ).stdout
    assert statuses(homes) == [status] * 2
    assert ("Until you run `dreambot connect`" in shown) == (status == "absent")


def test_init_finishes_its_other_work_if_a_profile_is_refused(init, homes):
    (homes[1] / "config.yaml").write_text("plugins: {enabled: all}")
    result = init("--connect", "--service", status=1)
    assert "The service is running" in result.stdout and "not a list" in result.stderr

import re
from pathlib import Path
from typing import get_args

import pytest
import yaml
from pydantic import BaseModel

from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.errors import BadSettings
from reflection.settings_file import read_settings

ROOT = Path(__file__).parents[1]
SECRET = "hunter2hunter2"
PLAIN = """\
language: zh
state_dir: ~/梦 境
principles: [先问再删]
telegram:
  token: ${TOKEN}
  approvers: [1001]
  chats: [-1002, 1001]
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / ".env").write_text("TOKEN=12:abc\nEMPTY=\n")

    def read(content):
        path = tmp_path / "config.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_settings(BotSettings, path)

    return read


def complaint(read, content):
    with pytest.raises(BadSettings) as caught:
        read(content)
    return str(caught.value)


def names_in(model, prefix=""):
    for name, field in model.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        section = next((kind for kind in kinds if hasattr(kind, "model_fields") and issubclass(kind, BaseModel)), None)
        yield from names_in(section, f"{prefix}{name}.") if section else [prefix + name]


def test_a_plain_file_is_read_as_written(read, tmp_path):
    settings = read(PLAIN)
    assert settings.state_dir == tmp_path / "梦 境"
    assert (settings.telegram.token, settings.telegram.chats) == ("12:abc", ["-1002", "1001"])


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("[1001]", "1001"),
        PLAIN.replace("[1001]", '["1001"]'),
        PLAIN.replace("[先问再删]", "先问再删"),
        PLAIN.replace("[-1002, 1001]", "[-1002，1001]"),
        PLAIN.replace("[-1002, 1001]", "-1002、 1001"),
        PLAIN.replace("[1001]", "[&me 1001]").replace(", 1001]", ", *me]"),
        PLAIN + "hermes:\nbudget: {}\nreports_dir: ''\nschedule: {timezone: '', cron: }\n",
        PLAIN
        + "wecom:\n  robot: {bot_id: '', secret: '', approvers: []}\n  app: {corp_id: '', agent_id: 0, secret: ''}\n",
    ],
)
def test_the_way_that_a_file_is_saved_changes_nothing(read, saved):
    assert read(saved) == read(PLAIN)


def test_names_joined_by_a_chinese_comma_are_several_and_a_principle_is_one(read):
    settings = read("principles: 先问，再删\nwecom: {robot: {bot_id: b, secret: s, approvers: [zhang，007]}}")
    assert (settings.wecom.robot.approvers, settings.principles) == (["zhang", "007"], ["先问，再删"])


def test_the_env_file_may_have_a_bom_and_crlf_and_yields_to_the_environment(read, tmp_path, monkeypatch):
    (tmp_path / ".env").write_bytes(b'\xef\xbb\xbfTOKEN="34:def"\r\n')
    assert read(PLAIN).telegram.token == "34:def"
    monkeypatch.setenv("TOKEN", "56:ghi")
    assert read(PLAIN).telegram.token == "56:ghi"


def test_a_relative_path_starts_beside_the_file(read, tmp_path):
    assert read("state_dir: here").state_dir == tmp_path / "here"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("windw_hours: 3", "windw_hours: no such setting"),
        ("window_hours: 2 days", "window_hours: must be a whole number"),
        ("window_hours: 1\nwindow_hours: 2", "line 2: window_hours is given twice"),
        ("window_hours: !!int x", "line 1: not valid YAML"),
        ("hermes:\n\thome: x", "line 2: not valid YAML"),
        ("- a list", "must be a set of keys"),
        ("hermes: {profiles: []}", "hermes.profiles: is empty"),
        ("schedule: {quiet_hours: 23:00}", "schedule.quiet_hours: must look like"),
        ("schedule: {quiet_hours: 00:00-24:00}", "the same time"),
        ("schedule: {cron: 3:00}", "schedule.cron: must be five fields"),
        ("schedule: {timezone: Asia}", "schedule.timezone: is no time zone"),
        ("schedule: {timezone: UTC+8}", "schedule.timezone: is no time zone"),
        ("state_dir: $HOME/state", "state_dir: must start with"),
        ("state_dir: ～/state", "state_dir: must start with"),
        ('state_dir: "a\\0b"', "state_dir: holds a character"),
        ("state_dir: config.yaml", "is a file"),
        ("model: {name: m}", "model.base_url: is missing"),
        ("model: off", "model: must be none, or"),
        ("telegram:\n  token: ${EMPTY}", "EMPTY has no value"),
        ("telegram: {token: '1:a', approvers: '@me'}", "telegram.approvers.0: must be one person's"),
        ("wecom: {robot: {bot_id: b, secret: ''}}", "wecom.robot.secret: is missing"),
        ("principles: 先问再删".encode("gbk"), "not UTF-8"),
        ("#" * 100_001, "larger than the limit"),
        ("principles: " + "[" * 600, "nested too deeply"),
        ("principles: &ring [*ring]", "nested too deeply"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_mistake_is_named(read, content, cause):
    assert cause in complaint(read, content)


@pytest.mark.parametrize("use", ["[{}]", "{{<<: [{}]}}"])
def test_aliases_cannot_blow_a_small_file_up(read, use):
    levels = [f"a{n + 1}: &a{n + 1} " + use.format(",".join([f"*a{n}"] * 200)) for n in range(4)]
    assert "larger than the limit" in complaint(read, "\n".join(["a0: &a0 {k: v}", *levels]))


@pytest.mark.parametrize(
    "content",
    [
        f"mcp:\n  token: *{SECRET}",
        f"mcp:\n  token: !{SECRET} x",
        f"mcp:\n  token: '{SECRET}",
        f"mcp: {{token:{SECRET}}}",
        f"mcp: {{token：{SECRET}}}",
        f"mcp: {{token: {SECRET} x}}",
        f"telegram: {{token: {SECRET}}}",
        f"telegram: {{token: '1:a', proxy: 'socks5://me:{SECRET}/x@host'}}",
    ],
)
def test_no_complaint_quotes_a_secret(read, content):
    assert SECRET not in complaint(read, content)


@pytest.mark.parametrize("key", ["state_dir", "reports_dir"])
@pytest.mark.parametrize("place", ["hermes/skills", "hermes/profiles/work/skills/x", "shared/x", "link/x"])
def test_our_files_are_kept_out_of_every_skills_folder(world, key, place):
    (world.profile("work").path / "config.yaml").write_text(f"skills: {{external_dirs: ['{world.folder}/shared']}}")
    (world.folder / "link").symlink_to(world.home.path / "skills")
    world.configure(**{key: place})
    with pytest.raises(BadSettings, match=f"{key}: .* inside the skills folder"):
        read_settings(BotSettings, world.config)


def test_a_home_that_is_one_profile_is_read_alone_but_every_secret_is_known(world):
    (world.home.path / ".env").write_text(f"SOME_API_KEY={SECRET}")
    world.configure(hermes={"home": str(world.profile("work").path)})
    assert [profile.home.name for profile in world.engine.profiles()] == ["work"]
    assert SECRET not in world.engine.redact(f"it said {SECRET}")


def test_the_zone_is_hermess_unless_one_is_set(world):
    (world.home.path / "config.yaml").write_text("timezone: Europe/Berlin")
    assert str(world.engine.clock.zone) == "Asia/Shanghai"
    world.configure(schedule=None)
    assert str(Engine(world.engine.settings).clock.zone) == "Europe/Berlin"


def test_the_example_gives_the_defaults(read):
    assert read((ROOT / "config.example.yaml").read_bytes()).model_dump() == BotSettings().model_dump()


def test_the_choices_of_a_setting_are_listed_in_the_files_language(world):
    world.configure(language="zh", summary_titles="all")
    assert "summary_titles: 只能是 'plain'、'full' 之一" in world.run("status", status=2).stderr


def test_the_example_and_the_manual_name_every_setting():
    def keys_in(section, prefix=""):
        for key, value in section.items():
            yield from keys_in(value, f"{prefix}{key}.") if value and isinstance(value, dict) else [prefix + key]

    example = re.sub(r"(?m)^# (?=model:|  )", "", (ROOT / "config.example.yaml").read_text("utf-8"))
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    assert set(keys_in(yaml.safe_load(example))) == set(names_in(BotSettings))
    assert [name for name in names_in(BotSettings) if f"`{name}`" not in manual] == []

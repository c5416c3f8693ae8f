import os

import pytest
import yaml

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.connecting import connect, disconnect
from reflection.agents.hermes.reach.plugin_files import folder_of, state_of
from reflection.agents.plugins.folder import PluginFolder
from reflection.errors import Refused


@pytest.fixture
def profile(tmp_path):
    (tmp_path / "hermes").mkdir()
    return HermesHome("default", tmp_path / "hermes")


@pytest.fixture
def config(profile):
    return profile.path / "config.yaml"


def files(profile):
    return {path: path.is_file() and path.read_bytes() for path in profile.path.rglob("*")}


@pytest.mark.parametrize(
    "before",
    [
        None,
        b"",
        "\ufeff# 我的设置\r\nmodel: m".encode(),
        b'{"model": "m"}',
        b"plugins:\n",
        b"plugins:\n  enabled:\n  - other\n",
        b"plugins:\n  enabled: []\n  disabled:\n  - dreambot\n",
        b"plugins: {enabled: [dreambot], disabled: [dreambot, other]}",
    ],
)
def test_connecting_can_be_repeated_and_taken_back_exactly(profile, config, before):
    if before is not None:
        config.write_bytes(before)
    backup = connect(profile)
    assert state_of(profile).status == "needs_restart"
    assert (backup and backup.read_bytes()) == before
    connected = files(profile)
    assert connect(profile) is None and files(profile) == connected
    disconnect(profile)
    assert (config.read_bytes() if config.exists() else None) == before
    assert not folder_of(profile).exists()
    disconnected = files(profile)
    disconnect(profile)
    assert files(profile) == disconnected


def test_later_changes_survive_and_no_backup_is_overwritten(profile, config):
    config.write_text("model: m\n")
    first = connect(profile)
    config.write_text(config.read_text() + "  - other\n# mine\n")
    disconnect(profile)
    assert config.read_text() == "model: m\nplugins:\n  enabled:\n  - other\n# mine\n"
    assert connect(profile) != first and first.read_text() == "model: m\n"


def test_the_backup_is_private_and_the_config_keeps_its_mode_and_link(profile, config, tmp_path):
    real = tmp_path / "dotfiles.yaml"
    real.write_text("api_key: k\n")
    real.chmod(0o640)
    config.symlink_to(real)
    backup = connect(profile)
    assert backup.parent == profile.path and backup.stat().st_mode & 0o777 == 0o600
    assert config.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert yaml.safe_load(real.read_text())["plugins"] == {"enabled": ["dreambot"]}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_root_leaves_everything_to_the_owner_of_the_home(profile, config):
    config.write_text("model: m\n")
    for path in (profile.path, config):
        os.chown(path, 1234, 1234)
    connect(profile)
    assert {path.stat().st_uid for path in files(profile)} == {1234}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("a: 1\n b: [\n"), "line 2"),
        (lambda path: path.write_bytes("模型: m".encode("gbk")), "UTF-8"),
        (lambda path: path.write_text("plugins: {enabled: all}"), "not a list"),
        (lambda path: path.mkdir(), "Is a directory"),
        (lambda path: path.touch(0o444), "Permission denied"),
    ],
)
def test_a_bad_config_is_refused_and_nothing_is_touched(profile, config, spoil, cause):
    spoil(config)
    before = files(profile)
    with pytest.raises(Refused, match=rf"config\.yaml.*{cause}"):
        connect(profile)
    assert files(profile) == before


def test_disconnecting_refuses_a_broken_config_too(profile, config):
    connect(profile)
    config.write_text("a: [")
    before = files(profile)
    with pytest.raises(Refused, match="not valid YAML"):
        disconnect(profile)
    assert files(profile) == before


def test_an_edit_made_at_the_same_moment_is_kept(profile, config, monkeypatch):
    config.write_text("model: m\n")
    install = PluginFolder.install
    monkeypatch.setattr(PluginFolder, "install", lambda each: (install(each), config.write_text("model: new\n")))
    with pytest.raises(Refused, match="same moment"):
        connect(profile)
    assert config.read_text() == "model: new\n"

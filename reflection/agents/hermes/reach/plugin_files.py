"""Where the plugin's files are in a Hermes profile, and whether Hermes runs them."""

import os
from pathlib import Path

from reflection.agents.base import PluginState
from reflection.agents.hermes import plugin
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.gateway import PID_FILE, gateway_host
from reflection.agents.plugins.folder import PluginFolder, modified
from reflection.files import disk
from reflection.portable import record
from reflection.records.lesson import RuleBook
from reflection.wording import say

MANIFEST = "plugin.yaml"
OWN_CODE = ("chats.py", "__init__.py", MANIFEST)  # Hermes looks for the manifest, so that is written last


def folder_of(home: HermesHome) -> Path:
    return home.path / "plugins" / plugin.NAME


def files_of(home: HermesHome) -> PluginFolder:
    return PluginFolder(folder_of(home), tuple(Path(plugin.__file__).with_name(name) for name in OWN_CODE))


def publish(home: HermesHome, rules: RuleBook) -> None:
    """Does nothing unless it is installed. Raises OSError if it cannot write."""
    if folder_of(home).is_dir():
        remove_leftovers(home)
        files_of(home).publish(rules)


def remove_leftovers(home: HermesHome) -> None:
    """A `connect` that was killed can leave a copy of the config, keys and all, beside the real one."""
    disk.remove_leftovers(Path(os.path.realpath(home.path / "config.yaml")).parent)
    disk.remove_leftovers(folder_of(home))


def is_enabled(home: HermesHome) -> bool:
    home = HermesHome(home.name, home.path)  # the given one may have cached its config before `connect`
    enabled, disabled = (home.setting(f"plugins.{name}") for name in ("enabled", "disabled"))
    is_disabled = isinstance(disabled, list) and plugin.NAME in disabled
    return isinstance(enabled, list) and plugin.NAME in enabled and not is_disabled


def state_of(home: HermesHome) -> PluginState:
    folder = folder_of(home)
    try:
        if not folder.is_dir():
            return PluginState("absent")
        if not is_enabled(home):
            return PluginState("not_enabled")
        if error := files_of(home).error():
            return PluginState("failing", error)
        if plugin.sends_bare_messages(home.config):
            return PluginState("unheard", say("plugin_state.bare_messages"))
        host = gateway_host(home)
        if host != home and not (is_enabled(host) and modified(folder_of(host) / MANIFEST)):
            return PluginState("unheard", say("plugin_state.other_gateway", host=host.name))
        return PluginState("live" if _is_loaded_in(host) else "needs_restart")
    except OSError as error:
        return PluginState("failing", f"{error.filename}: {error.strerror}")


def _is_loaded_in(host: HermesHome) -> bool:
    """Any `hermes` command loads plugins, so that alone does not show that a running gateway has."""
    gateway_is_older = 0 < modified(host.path / PID_FILE) < modified(folder_of(host) / MANIFEST)
    return bool(modified(folder_of(host) / record.LOADED_FILE)) and not gateway_is_older

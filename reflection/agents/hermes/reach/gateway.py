"""Which home a profile's gateway was started in. One that serves several profiles loads plugins only from there."""

from contextlib import suppress

from reflection.agents.hermes.homes import HermesHome, all_homes
from reflection.json_text import parse_json

PID_FILE, STATE_FILE = "gateway.pid", "gateway_state.json"
ON, OFF = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def gateway_host(home: HermesHome) -> HermesHome:
    """The profile itself, unless the gateway of another serves it."""
    everyone = [home if each.path == home.path else each for each in all_homes(home.path)]
    running = [each for each in everyone if _is_running(each)]
    if not running:  # what will hold once it is started
        return everyone[0] if _is_set_to_serve_all(everyone[0]) else home
    for host in running:
        if _is_set_to_serve_all(host) or (home not in running and home.path.name in _served_by(host)):
            return host
    return home


def _is_running(home: HermesHome) -> bool:
    with suppress(OSError):
        return (home.path / PID_FILE).exists()
    return False


def _is_set_to_serve_all(host: HermesHome) -> bool:
    """The first of the three places that says yes or no decides, as in Hermes."""
    settings = host.setting("multiplex_profiles"), host.setting("gateway.multiplex_profiles")
    for value in (host.variable("GATEWAY_MULTIPLEX_PROFILES"), *settings):
        if (word := str(value).strip().lower()) in ON + OFF:
            return word in ON
    return False


def _served_by(host: HermesHome) -> list[str]:
    """As its gateway recorded. This is the only sign when the switch is in the environment of Hermes's service."""
    with suppress(OSError):
        state = parse_json((host.path / STATE_FILE).read_bytes())
        if isinstance(state, dict) and isinstance(served := state.get("served_profiles"), list):
            return served
    return []

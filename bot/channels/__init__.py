"""The registry of chat platforms. A new one is a folder here, and a field of `Platforms`.

The folder has `settings.py`, with a `ChannelSettings`, and `channel.py`, whose `connect(settings, store)` returns the
`Channel` without touching the network. Every command loads the first. Only `connect_all` loads the second, and with it
the platform's library.
"""

from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from typing import Annotated, Any, get_args

from pydantic import Field

from bot.channels.base import Channel
from bot.channels.n8n.settings import N8nSettings
from bot.channels.settings import ChannelSettings, off_if_blank
from bot.channels.telegram.settings import TelegramSettings
from bot.channels.wecom.settings import WeComSettings
from reflection.agents.base import Profile
from reflection.errors import BadSettings
from reflection.setting_types import Section, unset
from reflection.store.database import Database
from reflection.wording import say


class Platforms(Section):
    telegram: Annotated[TelegramSettings | None, off_if_blank("token")] = None
    wecom: WeComSettings = Field(default_factory=unset)
    n8n: N8nSettings = Field(default_factory=unset)

    @property
    def channels(self) -> dict[str, ChannelSettings]:
        """The settings of each channel that is switched on, by its name."""
        sections: list[Any] = [reduce(getattr, keys, self) for keys in CHANNEL_KEYS.values()]
        return {section.name: section for section in sections if section and section.is_on()}


def _channels_in(section: type[Section], *keys: str) -> Iterator[tuple[type[ChannelSettings], tuple[str, ...]]]:
    """Walks down the settings classes, and yields each channel's with the keys that lead to it."""
    if issubclass(section, ChannelSettings):
        yield section, keys
        return
    for key, field in section.model_fields.items():
        annotation: Any = field.annotation
        inner, *_ = get_args(annotation) or [annotation]  # it is `X | None`, or `X`
        yield from _channels_in(inner, *keys, key)


# Every kind of channel, with where its section is in the settings file, such as ("wecom", "robot").
CHANNEL_KEYS = dict(_channels_in(Platforms))


def connect_all(platforms: Platforms, store: Database) -> list[Channel[Any]]:
    try:
        return [_connect(section, store) for section in platforms.channels.values()]
    except ValueError:  # httpx's own words would show the proxy's password
        raise BadSettings(say("service.bad_proxy")) from None


def _connect(settings: ChannelSettings, store: Database) -> Channel[Any]:
    folder = type(settings).__module__.removesuffix(".settings")
    channel: Channel[Any] = import_module(f"{folder}.channel").connect(settings, store)
    return channel


def refuse_shared_credentials(platforms: Platforms, profiles: list[Profile]) -> None:
    """A platform allows one connection for each bot, so using an agent's bot would knock that agent offline."""
    for profile in profiles:
        values = profile.setting_values()
        for name, section in platforms.channels.items():
            if any(map(section.is_same_bot, values)):
                raise BadSettings(say(f"shared_bot.{name}", profile=profile.name))

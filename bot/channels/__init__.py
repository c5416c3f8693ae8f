"""Transport and markup, and nothing else. Only the channels in the settings are imported."""

from pkgutil import resolve_name
from typing import Any

from bot.channels.base import Channel
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.errors import BadSettings
from reflection.hermes.profiles import all_profiles
from reflection.settings import Section
from reflection.wording import say

CLASSES = {
    "telegram": "telegram.channel.Telegram",
    "wecom_robot": "wecom.robot.Robot",
    "wecom_app": "wecom.app.App",
    "wecom_webhook": "wecom.webhook.Webhook",
    "n8n": "n8n.channel.N8n",
}


def configured(settings: BotSettings) -> dict[str, Section]:
    sections = {
        "telegram": settings.telegram,
        "wecom_robot": settings.wecom.robot,
        "wecom_app": settings.wecom.app,
        "wecom_webhook": settings.wecom.webhook,
        "n8n": settings.n8n if settings.n8n.webhook_url else None,
    }
    return {name: section for name, section in sections.items() if section}


def connect_all(engine: Engine[BotSettings]) -> list[Channel[Any]]:
    """Nothing touches the network until a channel is used."""
    channels = []
    for name, section in configured(engine.settings).items():
        channel_class = resolve_name(f"bot.channels.{CLASSES[name]}")
        try:
            channels.append(channel_class(section, engine.store))
        except ValueError:  # httpx's own words would show the proxy's password
            raise BadSettings(say("service.bad_proxy")) from None
    return channels


def refuse_shared_credentials(settings: BotSettings) -> None:
    """Both platforms allow one connection a bot, so using Hermes's would knock Hermes offline."""
    telegram, robot = settings.telegram, settings.wecom.robot
    for profile in all_profiles(settings.hermes.home):
        for name, written in profile.values():
            if name.startswith("DREAMBOT"):  # our own, kept in Hermes's .env
                continue
            value = profile.expand(written).strip()
            if telegram and _is_same_bot(value, telegram.token):
                raise BadSettings(say("service.shared_telegram", profile=profile.name))
            if robot and value in (robot.bot_id, robot.secret):
                raise BadSettings(say("service.shared_robot", profile=profile.name))


def _is_same_bot(value: str, token: str) -> bool:
    """A token begins with its bot's id, also after it has been renewed."""
    bot_id = token.partition(":")[0]
    return value.startswith(f"{bot_id}:")

"""Transport and markup, and nothing else. Only the channels in the settings are imported."""

from importlib import import_module
from typing import Any

from bot.channels.base import Channel
from bot.settings import Settings
from reflection.engine import Engine
from reflection.errors import BadSettings
from reflection.hermes.profiles import all_profiles
from reflection.settings import Section
from reflection.wording import say

CLASSES = {"telegram": "Telegram", "wecom_robot": "Robot", "wecom_app": "App", "wecom_webhook": "Webhook", "n8n": "N8n"}


def configured(settings: Settings) -> dict[str, Section]:
    wecom, n8n = settings.wecom, settings.n8n if settings.n8n.webhook_url else None
    sections = zip(CLASSES, (settings.telegram, wecom.robot, wecom.app, wecom.webhook, n8n), strict=True)
    return {name: section for name, section in sections if section}


def connect_all(engine: Engine[Settings]) -> list[Channel[Any]]:
    """Nothing touches the network until a channel is used."""
    return [
        getattr(import_module(f"bot.channels.{name}"), CLASSES[name])(section, engine.store)
        for name, section in configured(engine.settings).items()
    ]


def refuse_shared_credentials(settings: Settings) -> None:
    """Both platforms allow one connection a bot, so using Hermes's would knock Hermes offline."""
    telegram, robot = settings.telegram, settings.wecom.robot
    for profile in all_profiles(settings.hermes.home):
        for name, written in profile.values():
            value = "" if name.startswith("DREAMBOT") else profile.expand(written).strip()
            if telegram and value.startswith(telegram.token.partition(":")[0] + ":") and len(value) > 30:
                raise BadSettings(say("service.shared_telegram", profile=profile.name))
            if robot and value in (robot.bot_id, robot.secret):
                raise BadSettings(say("service.shared_robot", profile=profile.name))

"""Picks the route. Each is imported only if it is used: the app alone brings wechatpy and a web server."""

from typing import Any

from bot.channels.base import Channel
from bot.channels.wecom.settings import AppSettings, RobotSettings, WebhookSettings
from reflection.store.database import Database


def connect(settings: RobotSettings | AppSettings | WebhookSettings, store: Database) -> Channel[Any]:
    match settings:
        case RobotSettings():
            from bot.channels.wecom.robot import Robot

            return Robot(settings, store)
        case AppSettings():
            from bot.channels.wecom.app import App

            return App(settings, store)
        case WebhookSettings():
            from bot.channels.wecom.webhook import Webhook

            return Webhook(settings.url)

"""The engine's settings, with the schedule and the channels added."""

import re
import unicodedata
from datetime import time
from typing import Annotated, Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from reflection import settings as engine
from reflection.settings import Credential, Names, Section, WebAddress, unset, url_with
from reflection.wording import say

ANONYMOUS_ADMIN = "1087968824"  # Telegram gives this one id to the anonymous admins of every group


class Hours(NamedTuple):
    start: time
    end: time

    def hold(self, moment: time) -> bool:
        if self.start < self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end  # they span midnight


class Address(NamedTuple):
    host: str
    port: int


def _hours(given: Any) -> Hours:
    clock = r"\s*([01]?[0-9]|2[0-3]|24(?=:00)):([0-5][0-9])\s*"
    match = re.fullmatch(rf"{clock}[-–—~]{clock}", unicodedata.normalize("NFKC", str(given)))
    if not match:
        raise ValueError(say("settings.hours"))
    hours = Hours(time(int(match[1]) % 24, int(match[2])), time(int(match[3]) % 24, int(match[4])))
    if hours.start == hours.end:
        raise ValueError(say("settings.hours_all_day"))
    return hours


def address(given: Any) -> Address:
    host, _, port = str(given).strip().rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(say("settings.address"))
    return Address(host.strip("[]"), int(port))


def _cron(expression: str) -> str:
    from bot.service.schedule import trigger_for  # most commands never need APScheduler

    trigger_for(expression)
    return expression


def _shaped(pattern: str, complaint: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(say(f"settings.{complaint}"))
        return value

    return AfterValidator(check)


def _unless_blank(*keys: str) -> BeforeValidator:
    """A section whose credentials are all left empty is switched off."""
    return BeforeValidator(lambda given: None if isinstance(given, dict) and _is_blank(given, keys) else given)


def _is_blank(given: dict[str, Any], keys: tuple[str, ...]) -> bool:
    return any(key in given for key in keys) and not any(given.get(key) for key in keys)


TelegramUser = Annotated[str, _shaped(rf"(?!{ANONYMOUS_ADMIN}$)[1-9][0-9]*", "telegram_user")]
TelegramChat = Annotated[str, _shaped(r"-?[1-9][0-9]*(:[0-9]+)?", "telegram_chat")]
WeComUser = Annotated[str, _shaped(r"[^\s|@][^\s|]*", "wecom_user")]
WeComChat = Annotated[WeComUser, AfterValidator(lambda chat: chat.removeprefix("group:").removeprefix("user:"))]


class BotScheduleSettings(engine.ScheduleSettings):
    cron: Annotated[str, AfterValidator(_cron)] = Field(default="0 3 * * *", validate_default=False)
    quiet_hours: Annotated[Hours, BeforeValidator(_hours)] | None = Field(
        default=Hours(time(23), time(8)), validate_default=False
    )


class TelegramSettings(Section):
    token: Annotated[Credential, _shaped(r"[0-9]+:[\w-]+", "telegram_token")]
    approvers: Names[TelegramUser] = Field(default=[])
    chats: Names[TelegramChat] | None = None  # None is the approvers' own chats
    summary_chats: Names[TelegramChat] = Field(default=[])
    proxy: Annotated[str, url_with("http", "https", "socks5", "socks5h")] | None = Field(default=None, repr=False)
    api_url: WebAddress = "https://api.telegram.org"


class RobotSettings(Section):
    bot_id: Credential
    secret: Credential
    approvers: Names[WeComUser] = Field(default=[])
    chats: Names[WeComChat] | None = None
    summary_chats: Names[WeComChat] = Field(default=[])
    url: Annotated[str, url_with("ws", "wss")] = "wss://openws.work.weixin.qq.com"


class AppSettings(Section):
    corp_id: Credential
    agent_id: int = Field(gt=0)
    secret: Credential
    token: Credential
    aes_key: Annotated[Credential, _shaped(r"[A-Za-z0-9+/]{43}", "aes_key")]
    approvers: Names[Annotated[WeComUser, AfterValidator(str.lower)]] = Field(default=[])
    listen: Annotated[Address, BeforeValidator(address)] = Field(
        default=Address("127.0.0.1", 8646), validate_default=False
    )
    api_url: WebAddress = "https://qyapi.weixin.qq.com"


class WebhookSettings(Section):
    url: WebAddress = Field(repr=False)


class WeComSettings(Section):
    robot: Annotated[RobotSettings | None, _unless_blank("bot_id", "secret")] = None
    app: Annotated[AppSettings | None, _unless_blank("corp_id", "secret")] = None
    webhook: Annotated[WebhookSettings | None, _unless_blank("url")] = None


class N8nSettings(Section):
    webhook_url: WebAddress = Field(default="", repr=False)
    headers: dict[
        Annotated[str, _shaped(r"[A-Za-z0-9_-]+", "header")], Annotated[str, _shaped(r"[ -~]*", "header")]
    ] = Field(default={}, repr=False)


class McpSettings(Section):
    token: Credential = ""  # required by `dreambot mcp --http`


class BotSettings(engine.Settings):
    schedule: BotScheduleSettings = Field(default_factory=unset)
    telegram: Annotated[TelegramSettings | None, _unless_blank("token")] = None
    wecom: WeComSettings = Field(default_factory=unset)
    n8n: N8nSettings = Field(default_factory=unset)
    mcp: McpSettings = Field(default_factory=unset)

    def secrets(self) -> list[str]:
        telegram, robot, app, webhook = self.telegram, self.wecom.robot, self.wecom.app, self.wecom.webhook
        found = [*super().secrets(), self.mcp.token, self.n8n.webhook_url]
        for value in self.n8n.headers.values():
            found += [value, value.rpartition(" ")[2]]
        if telegram:
            found += [telegram.token, telegram.token.partition(":")[2], urlsplit(telegram.proxy or "").password or ""]
        if robot:
            found.append(robot.secret)
        if app:
            found += [app.secret, app.token, app.aes_key]
        if webhook:
            found += [value for _, value in parse_qsl(urlsplit(webhook.url).query)]
        return found

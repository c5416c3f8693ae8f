"""The `wecom` section, with one part for each of the three routes."""

from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from bot.address import Address, parse_address
from bot.channels.settings import ChannelSettings, InitOption, Role, matching, off_if_blank
from bot.posts import ButtonLimits
from reflection.setting_types import Credential, Names, Section, WebAddress, url_with

DEFAULT_LISTEN = "127.0.0.1:8646"
CARD_BUTTONS = ButtonLimits(count=6, command_bytes=1024)

UserId = Annotated[str, matching(r"[^\s|@][^\s|]*", "wecom_user")]
ChatId = Annotated[UserId, AfterValidator(lambda chat: chat.removeprefix("group:").removeprefix("user:"))]


class RobotSettings(ChannelSettings):
    name, platform, listens = "wecom_robot", "wecom", True
    button_limits = CARD_BUTTONS
    init_position, chat_url_key = 1, "url"
    init_options = (InitOption("wecom_bot_id", "bot_id"), InitOption("wecom_secret", "secret", is_secret=True))

    bot_id: Credential
    secret: Credential
    approvers: Names[UserId] = Field(default=[])
    chats: Names[ChatId] | None = None  # None is the approvers' own chats
    summary_chats: Names[ChatId] = Field(default=[])
    url: Annotated[str, url_with("ws", "wss")] = "wss://openws.work.weixin.qq.com"

    def secrets(self) -> list[str]:
        return [self.secret]

    def members(self) -> dict[Role, list[str]]:
        chats = self.approvers if self.chats is None else self.chats
        return {"approver": self.approvers, "chat": chats, "summary_chat": self.summary_chats}

    def private_chat_of(self, user: str) -> str:
        return user

    def is_same_bot(self, agents_value: str) -> bool:
        return agents_value in (self.bot_id, self.secret)


class AppSettings(ChannelSettings):
    name, platform, listens = "wecom_app", "wecom", True
    button_limits = CARD_BUTTONS
    init_position, chat_url_key = 4, "api_url"
    init_options = (
        InitOption("wecom_corp_id", "corp_id"),
        InitOption("wecom_agent_id", "agent_id"),
        InitOption("wecom_app_secret", "secret", is_secret=True),
        InitOption("wecom_app_token", "token", is_secret=True),
        InitOption("wecom_aes_key", "aes_key", is_secret=True),
    )

    corp_id: Credential
    agent_id: int = Field(gt=0)
    secret: Credential
    token: Credential
    aes_key: Annotated[Credential, matching(r"[A-Za-z0-9+/]{43}", "aes_key")]
    approvers: Names[Annotated[UserId, AfterValidator(str.lower)]] = Field(default=[])
    listen: Annotated[Address, BeforeValidator(parse_address)] = Field(
        default=parse_address(DEFAULT_LISTEN), validate_default=False
    )
    api_url: WebAddress = "https://qyapi.weixin.qq.com"

    def secrets(self) -> list[str]:
        return [self.secret, self.token, self.aes_key]

    def members(self) -> dict[Role, list[str]]:
        return {"approver": self.approvers, "chat": self.approvers}

    def private_chat_of(self, user: str) -> str:
        return user

    @classmethod
    def init_defaults(cls, given: dict[str, str]) -> dict[str, str]:
        return {"listen": DEFAULT_LISTEN}


class WebhookSettings(ChannelSettings):
    name = "wecom_webhook"
    init_position = 3
    init_options = (InitOption("wecom_webhook", "url", is_secret=True),)

    url: WebAddress = Field(repr=False)

    def secrets(self) -> list[str]:
        return [value for _, value in parse_qsl(urlsplit(self.url).query)]

    def members(self) -> dict[Role, list[str]]:
        return {"summary_chat": ["group"]}


class WeComSettings(Section):
    robot: Annotated[RobotSettings | None, off_if_blank("bot_id", "secret")] = None
    app: Annotated[AppSettings | None, off_if_blank("corp_id", "secret")] = None
    webhook: Annotated[WebhookSettings | None, off_if_blank("url")] = None

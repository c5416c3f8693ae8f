"""The `telegram` section of the settings."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field

from bot.channels.settings import ChannelSettings, InitOption, Role, matching
from bot.posts import ButtonLimits
from reflection.setting_types import Credential, Names, WebAddress, url_with

ANONYMOUS_ADMIN = "1087968824"  # Telegram gives this one id to the anonymous admins of every group

UserId = Annotated[str, matching(rf"(?!{ANONYMOUS_ADMIN}$)[1-9][0-9]*", "telegram_user")]
ChatId = Annotated[str, matching(r"-?[1-9][0-9]*(:[0-9]+)?", "telegram_chat")]


class TelegramSettings(ChannelSettings):
    name, platform, listens = "telegram", "telegram", True
    button_limits = ButtonLimits(count=6, command_bytes=64)  # Telegram takes about 100, but more would crowd a phone
    init_position, chat_url_key = 2, "api_url"
    init_options = (
        InitOption("telegram_token", "token", is_secret=True),
        InitOption("telegram_proxy", "proxy", is_secret=True, is_optional=True),
    )

    token: Annotated[Credential, matching(r"[0-9]+:[\w-]+", "telegram_token")]
    approvers: Names[UserId] = Field(default=[])
    chats: Names[ChatId] | None = None  # None is the approvers' own chats
    summary_chats: Names[ChatId] = Field(default=[])
    proxy: Annotated[str, url_with("http", "https", "socks5", "socks5h")] | None = Field(default=None, repr=False)
    api_url: WebAddress = "https://api.telegram.org"

    def secrets(self) -> list[str]:
        return [self.token, self.token.partition(":")[2], urlsplit(self.proxy or "").password or ""]

    def members(self) -> dict[Role, list[str]]:
        chats = self.approvers if self.chats is None else self.chats
        return {"approver": self.approvers, "chat": chats, "summary_chat": self.summary_chats}

    def private_chat_of(self, user: str) -> str:
        return user

    def is_same_bot(self, agents_value: str) -> bool:
        bot_id = self.token.partition(":")[0]  # it stays the same when the token is renewed
        return agents_value.startswith(f"{bot_id}:")

    @classmethod
    def init_defaults(cls, given: dict[str, str]) -> dict[str, str]:
        """The shell's proxy, since the service will not see the shell's variables."""
        from urllib.request import getproxies  # brings http.client and ssl, which most commands never need

        proxy = getproxies().get("https") or getproxies().get("all")
        return {"proxy": proxy} if proxy and "api_url" not in given else {}

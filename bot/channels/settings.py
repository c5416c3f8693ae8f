"""What a channel's settings class tells the rest of the bot. Every command loads these, so no chat library here."""

import re
from abc import abstractmethod
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from bot.posts import NO_LIMITS, ButtonLimits
from reflection.setting_types import Section
from reflection.wording import say

Role = Literal["approver", "chat", "summary_chat"]


class InitOption(NamedTuple):
    """A value that `init` takes as --FLAG, as DREAMBOT_FLAG, or by asking the sentence `init.FLAG`."""

    flag: str
    key: str  # the setting that it fills
    is_secret: bool = False  # typed unseen, and kept in .env
    is_optional: bool = False

    @property
    def variable(self) -> str:
        return f"DREAMBOT_{self.flag.upper()}"


class ChannelSettings(Section):
    name: ClassVar[str]  # stored with each queued post and each approver, so it never changes
    platform: ClassVar[str] = ""  # as an agent's log calls it, if a person has the same id there
    listens: ClassVar[bool] = False  # people can write to it, and so pair
    takes_events: ClassVar[bool] = False  # a program reads it, and gets each dream and decision as JSON
    button_limits: ClassVar[ButtonLimits] = NO_LIMITS
    init_options: ClassVar[tuple[InitOption, ...]] = ()
    init_position: ClassVar[int] = 99  # in the menu of `init`
    chat_url_key: ClassVar[str] = ""  # the setting that --chat-url fills

    @abstractmethod
    def secrets(self) -> list[str]:
        """Values that must never be stored, logged or posted."""

    def is_on(self) -> bool:
        return True

    def members(self) -> dict[Role, list[str]]:
        """The approvers and chats that the settings name."""
        return {}

    def private_chat_of(self, user: str) -> str | None:
        """The chat that only this user and the bot are in, if its id follows from the user's.

        Any other chat counts as a group, until a message from it says `is_private`.
        """
        return None

    def is_same_bot(self, agents_value: str) -> bool:
        """True if this value from the agent's settings is a credential of our bot."""
        return False

    @classmethod
    def init_defaults(cls, given: dict[str, str]) -> dict[str, str]:
        """Further settings that `init` writes, given those that the user chose."""
        return {}


def matching(pattern: str, complaint: str) -> AfterValidator:
    """Refuses a value that does not match, with the sentence `settings.COMPLAINT`."""

    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(say(f"settings.{complaint}"))
        return value

    return AfterValidator(check)


def off_if_blank(*keys: str) -> BeforeValidator:
    """Turns a section into None if these keys are all left empty."""

    def is_blank(given: Any) -> bool:
        if not isinstance(given, dict):
            return False
        values = [given[key] for key in keys if key in given]
        return bool(values) and not any(values)

    return BeforeValidator(lambda given: None if is_blank(given) else given)

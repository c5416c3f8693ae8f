"""Who wrote a `user` row. A session names one person, and a thread that several share names each in the text."""

import re
from typing import NamedTuple

from reflection.json_text import parse_logged
from reflection.records.speaker import TERMINAL, Speaker

UNATTENDED = ("cron", "subagent", "webhook", "msgraph_webhook", "homeassistant", "kanban")  # sources with no person
LOCAL = ("cli", "tui", "desktop", "acp", "oneshot", "local")
PLATFORMS = {"wecom_callback": "wecom"}  # another way in to the same accounts

NAME = re.compile(r"\s*\[([^\n]{1,240}?)\] (?=\S)")
NAME_AND_ID = re.compile(r"\s*\[([^\n]{1,240})\|([\w-]{1,40})\]\n")  # in a Telegram group that Hermes observes
ORIGIN = re.compile(r"\s*Gateway message origin \(JSON data[^\n]*\n([^\n]*)\n(?:[^\n]+\n)?\n?")


class Seat(NamedTuple):
    """Who sits at the other end of a session."""

    platform: str
    opener: Speaker
    may_be_shared: bool

    def sender_at_start_of(self, text: str) -> tuple[Speaker, int] | None:
        """The sender that the text names, and where the naming ends. Typing another person's id gains nothing."""
        if origin := ORIGIN.match(text):
            fields = parse_logged(origin[1])
            user = str(fields.get("user_id") or "") if isinstance(fields, dict) else ""
            is_opener = not user or f"{self.platform}:{user}" == self.opener.id
            return self.opener if is_opener else Speaker(name=f"{self.platform}:{user}"), origin.end()
        if not self.may_be_shared:
            return None
        if (observed := NAME_AND_ID.match(text)) and not self.opener.id:
            return Speaker(id=f"{self.platform}:{observed[2]}", name=observed[1]), observed.end()
        if named := observed or NAME.match(text):
            return Speaker(name=named[1]), named.end()
        return None


AT_THE_TERMINAL = Seat(TERMINAL, Speaker(id=TERMINAL), may_be_shared=False)


def seat_of(source: str, user_id: str, chat_type: str, origin_json: str) -> Seat | None:
    """From the columns of a session. None if no person writes its rows."""
    if source in UNATTENDED:
        return None
    if source in LOCAL:
        return AT_THE_TERMINAL
    platform, origin = PLATFORMS.get(source, source), parse_logged(origin_json)
    name = origin.get("user_name") if isinstance(origin, dict) else None
    is_known = user_id or platform == "email"  # an unnamed sender of mail is a stranger too
    opener = Speaker(id=f"{platform}:{user_id}", name=str(name or "")) if is_known else Speaker()
    return Seat(platform, opener, may_be_shared=chat_type != "dm")

"""Who may decide, and which chats hear what: those in the settings, and those who paired."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from typing import NamedTuple

from bot.channels.base import Incoming, group_of
from bot.channels.settings import ChannelSettings, Role
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.privacy.audience import Audience
from reflection.store.database import Database
from reflection.wording import say

CODE_MINUTES = 30
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that looks like another
CODE_LENGTH = 12  # 59 bits


class Member(NamedTuple):
    channel: str
    role: Role
    id: str
    name: str = ""
    paired_by: str = ""  # empty for one that the settings name


@dataclass
class People:
    store: Database
    clock: Clock
    channels: dict[str, ChannelSettings]

    def members(self) -> list[Member]:
        named = [
            Member(name, role, member)
            for name, section in self.channels.items()
            for role, members in section.members().items()
            for member in members
        ]
        paired = [Member(*row) for row in self.store.run("SELECT * FROM members")]
        return [*named, *(member for member in paired if member.channel in self.channels)]

    def is_approver(self, channel: str, user: str) -> bool:
        return user in self._ids(channel, "approver")

    def audience_of(self, channel: str, chat: str) -> Audience:
        """Only an approver's private chat may be shown what is private."""
        is_theirs = any(chat in self._private_chats_of(channel, user) for user in self._ids(channel, "approver"))
        return Audience.OWNER if is_theirs else Audience.OTHERS

    def learn_from(self, incoming: Incoming) -> None:
        """Stores whether the chat is an approver's private one, for the cards that are sent there later."""
        channel, chat, user = incoming.channel, incoming.chat, incoming.user
        if chat == self.channels[channel].private_chat_of(user):
            return
        before = self._learnt_private_chats(channel)
        after = {each: whose for each, whose in before.items() if each != chat}
        if incoming.is_private and self.is_approver(channel, user):
            after[chat] = user
        if after != before:
            self.store.set_fact(f"private chats {channel}", after)

    def is_destination(self, channel: str, chat: str) -> bool:
        return chat in self._ids(channel, "chat") + self.summary_chats(channel)

    def card_chats(self, channel: str) -> list[str]:
        """The chats that get cards. One that is also listed as a summary chat does not."""
        return [chat for chat in self._ids(channel, "chat") if chat not in self.summary_chats(channel)]

    def summary_chats(self, channel: str) -> list[str]:
        return self._ids(channel, "summary_chat")

    def is_summary_only(self, channel: str, chat: str) -> bool:
        """True for a summary chat, and for the other topics of its group, since the same people read them."""
        groups = {group_of(each) for each in self.summary_chats(channel)}
        return group_of(chat) in groups and chat not in self.card_chats(channel)

    def new_code(self, *, summary_only: bool) -> str:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        expires = self.clock.now() + 60 * CODE_MINUTES
        self.store.run("INSERT INTO pairing_codes VALUES (?, ?, ?)", _digest(code), summary_only, expires)
        return code

    def pair(self, sender: Incoming, code: str) -> Role | None:
        """What was paired, or None if the code is wrong, used or out of date."""
        store, now = self.store, self.clock.now()
        with store.transaction():
            # Also drops a code that would last too long: it was made while the clock ran ahead.
            store.run("DELETE FROM pairing_codes WHERE expires NOT BETWEEN ? AND ?", now, now + 2 * 60 * CODE_MINUTES)
            summary_only = store.value("SELECT summary_only FROM pairing_codes WHERE digest = ?", _digest(code))
            if summary_only is None:
                return None
            store.run("DELETE FROM pairing_codes WHERE digest = ?", _digest(code))
            if summary_only:
                self._enrol(sender, "summary_chat", sender.chat)
                return "summary_chat"
            self._enrol(sender, "approver", sender.user)
            self.learn_from(sender)
            if self.is_summary_only(sender.channel, sender.chat):  # it stays so, and the cards go to the person
                if own_chats := self._private_chats_of(sender.channel, sender.user):
                    self._enrol(sender, "chat", own_chats[0])
                return "approver"
            self._enrol(sender, "chat", sender.chat)
            return "chat"

    def remove(self, member_id: str) -> list[Member]:
        """Removes a paired chat, or an approver with the chats that they paired for cards. Returns who was removed."""
        members = self.members()
        if any(member.id == member_id and not member.paired_by for member in members):
            raise Refused(say("people.in_settings", id=member_id))
        their_card_chats = [each for each in members if each.role == "chat" and each.paired_by == member_id]
        leaving = [each for each in members if each.id == member_id or each in their_card_chats]
        if not leaving:
            raise Refused(say("people.unknown", id=member_id))
        with self.store.transaction():
            for member in leaving:
                self._delete(member)
        return leaving

    def _delete(self, member: Member) -> None:
        """Also drops what waits for its chats, and the record of the cards that they have had."""
        channel = member.channel
        self.store.run("DELETE FROM members WHERE (channel, role, id) = (?, ?, ?)", channel, member.role, member.id)
        chats = self._private_chats_of(channel, member.id) if member.role == "approver" else [member.id]
        for chat in chats:
            for table in ("deliveries", "cards", "offers"):
                self.store.run(f"DELETE FROM {table} WHERE (channel, chat) = (?, ?)", channel, chat)

    def _enrol(self, sender: Incoming, role: Role, member_id: str) -> None:
        member = Member(sender.channel, role, member_id, sender.name, paired_by=sender.user)
        self.store.run("REPLACE INTO members VALUES (?, ?, ?, ?, ?)", *member)

    def _private_chats_of(self, channel: str, user: str) -> list[str]:
        stated = self.channels[channel].private_chat_of(user)
        learnt = [chat for chat, whose in self._learnt_private_chats(channel).items() if whose == user]
        return [stated, *learnt] if stated else learnt

    def _learnt_private_chats(self, channel: str) -> dict[str, str]:
        """Whose each one is."""
        return dict(self.store.fact(f"private chats {channel}", {}))

    def _ids(self, channel: str, role: Role) -> list[str]:
        return list(dict.fromkeys(each.id for each in self.members() if (each.channel, each.role) == (channel, role)))


def _digest(code: str) -> str:
    return hashlib.sha256(re.sub(r"[^A-Z0-9]", "", code.upper()).encode()).hexdigest()

"""Takes a user row apart: what OpenClaw wrote around the words, and who sent them."""

import re

from reflection.agents.logs.rows import Row, part, text_in, word
from reflection.agents.logs.typed import AT_THE_TERMINAL
from reflection.agents.openclaw.origins import Origin
from reflection.json_text import parse_json
from reflection.records.speaker import UNKNOWN, Speaker

NOT_HUMAN = (
    *("Read HEARTBEAT.md", "A new session was started", "Pre-compaction memory flush", "An async command"),
    *("[OpenClaw ", "[Inter-session message]", "[Subagent ", "[cron:", "[System Message]", "[Queued announce"),
)
FROM_A_WEBHOOK = "<<<EXTERNAL_UNTRUSTED_CONTENT"
AFTER_GROUP_CHAT = "[Current message - respond to this]"
# Plugins add channels, whose envelopes are known by the date in them.
CHANNEL = r"Telegram|WhatsApp|Discord|Slack|Signal|iMessage|Feishu|WebChat|\w+(?= [^\]\n]{0,200}\d{4}-\d\d-\d\d)"
# One of the things that may stand before a person's words.
NOTE = re.compile(
    r"\s*(?:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)"
    r"|(?P<heading>[A-Z][^\n]{0,80}):\n```json\n(?P<fields>.*?)\n```"
    r"|System(?: \(untrusted\))?: \[[^\n]*"
    r"|\[(?:[A-Z][a-z]{2} )?\d{4}-\d\d-\d\d[^\]\n]{0,40}\]"
    rf"|\[(?P<channel>{CHANNEL}) (?P<envelope>[^\]\n]{{1,200}})\])",
    re.S,
)
ID_IN_ENVELOPE = re.compile(r".*\bid:(-?\w+)")
AFTER_THE_WORDS = re.compile(r"\n(?:\[message_id: |\nUntrusted context \(|<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>)")
# What is left of a channel's wrapping where we do not know its shape.
SIGN_OF_A_CHANNEL = re.compile(
    r"\A\s*\[\w+ [^\]\n]{1,300}\]|\n\[(?:message_id|from): |[Uu]ntrusted (?:metadata|context)"
)
MAX_NOTES = 20


def words_and_speaker(message: Row, origin: Origin) -> tuple[str, Speaker | None]:
    """The speaker is None if no person wrote it."""
    text = text_in(message.get("content"))
    named = None
    if AFTER_GROUP_CHAT in text:  # anyone in the group can write such a line, so what follows proves no name
        text, named = text.rpartition(AFTER_GROUP_CHAT)[2], Speaker(name=UNKNOWN)
    for _ in range(MAX_NOTES):
        if text.lstrip().startswith(NOT_HUMAN) or not (note := NOTE.match(text)):
            break
        named, text = named or _named_in(note, origin.channel), text[note.end() :]
    words = AFTER_THE_WORDS.split(text, maxsplit=1)[0].strip()
    is_passed_on = part(message, "provenance").get("kind") in ("inter_session", "internal_system")
    if is_passed_on or origin.is_unattended or words.startswith(NOT_HUMAN) or FROM_A_WEBHOOK in words:
        return words, None
    return words, _marked(part(message, "__openclaw"), origin.channel) or named or _unnamed(text, origin)


def _marked(marks: Row, channel: str) -> Speaker | None:
    """Newer versions say who it was beside the text, where no sender can forge it."""
    if marks.get("senderIsOwner") is True:
        return AT_THE_TERMINAL
    if "senderIsOwner" not in marks and "senderId" not in marks:
        return None
    return _speaker(channel, str(marks.get("senderId") or ""), word(marks, "senderName"))


def _named_in(note: re.Match[str], channel: str) -> Speaker | None:
    """None unless a channel wrote the note."""
    if note["envelope"] and note["channel"] != "WebChat":
        sender = ID_IN_ENVELOPE.match(note["envelope"])
        is_a_group = sender and sender[1].startswith("-")
        return _speaker(
            note["channel"].lower(), sender[1] if sender and not is_a_group else "", note["envelope"].partition(" ")[0]
        )
    if not note["heading"]:
        return None
    fields = parse_json(note["fields"]) if note["heading"].startswith("Conversation info") else None
    if isinstance(fields, dict) and fields.get("sender_id"):
        return _speaker(channel, str(fields["sender_id"]), word(fields, "sender"))
    return Speaker(name=UNKNOWN)


def _speaker(channel: str, sender: str, name: str) -> Speaker:
    return Speaker(id=f"{channel}:{sender}", name=name) if channel and sender else Speaker(name=name or UNKNOWN)


def _unnamed(text: str, origin: Origin) -> Speaker:
    return AT_THE_TERMINAL if origin.is_local and not SIGN_OF_A_CHANNEL.search(text) else Speaker(name=UNKNOWN)

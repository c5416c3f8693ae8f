"""Reads a chat message as a command, however it was typed: `/reject 41 too long`, `／reject ＃４１太长`."""

import re
import unicodedata
from typing import NamedTuple

VERB = re.compile(r"[/／]([A-Za-zＡ-Ｚａ-ｚ]+)(?![A-Za-z/])(?:@\w+)?\s*(.*)", re.S)
SUBJECT = re.compile(r"([#＃]?\s?[^\s,，:：\u4e00-\u9fff]*)[\s,，:：]*(.*)", re.S)  # Chinese needs no space after it
PATCH_ID = re.compile(r"patch-\d+")


class Command(NamedTuple):
    verb: str = ""
    argument: str = ""  # all that follows the verb
    subject: str = ""  # its first word, for the commands that begin with an id...
    rest: str = ""  # ...and what follows that, exactly as it was typed


def parse(words: str, replying_to: str = "") -> Command:
    """A reply to a card is about that card, and with no verb it is a wish to revise it."""
    words = words.strip()
    quoted = PATCH_ID.search(replying_to.partition("\n")[0])
    card = quoted[0] if quoted else ""
    if (typed := VERB.fullmatch(words)) and (split := SUBJECT.fullmatch(typed[2])):
        subject = _narrow(split[1]).replace(" ", "")
        return Command(_narrow(typed[1]).lower(), _narrow(typed[2]), subject or card, split[2])
    if card and words:
        return Command("revise", subject=card, rest=words)
    return Command()


def _narrow(words: str) -> str:
    return unicodedata.normalize("NFKC", words)

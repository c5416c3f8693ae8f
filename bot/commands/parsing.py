"""Reads a chat message as a command: `/reject 41 too long`, `／reject ＃４１太长`, `拒绝 41 太长`, or a wish."""

import re
from typing import NamedTuple

from bot.actions.decisions import id_kind_of
from bot.commands.plain_words import VerbWithCards, days_in, decisions_in, verbs_by_word
from bot.ids import half_width, leading_ids, parse_ids, starts_with_number
from reflection.errors import Refused
from reflection.wording import say

SLASH_COMMAND = re.compile(r"/([a-z]+)(?![a-z/])(?:@\w+)?\s*", re.IGNORECASE | re.ASCII)
FIRST_WORD = re.compile(r"/?([a-z]+|[\u4e00-\u9fff]+)[\s:]*", re.IGNORECASE)
# With no colon or comma, "remember" may be just talk, as in "remember when…?" and "记住了".
LESSON = re.compile(
    r"(?:remember|请?记住)\s*[:,][\s:]*|(?:remember (?:to|that) +|请?记住(?![了啦没吗])\s*)(?=.{3})(?!.*[?吗]$)",
    re.I | re.S,
)
PAUSE = re.compile(r"pause\b|暂停", re.I)
NO_STOP = re.compile(r"\s*(?:--|—|–)no-stop$")  # a phone turns two hyphens into a dash
PATCH_ID = re.compile(r"patch-\d+")
VERBS_WITH_TEXT = ("reject", "revise")


class Command(NamedTuple):
    verb: str = ""
    argument: str = ""  # exactly as it was typed
    patch: str = ""  # the one whose card the message replies to, or that a wish is for
    is_wish: bool = False  # the whole message is the argument, so it names no id
    leaves_out_stop: bool = False  # it approves a lesson's words alone
    decisions: tuple[VerbWithCards, ...] = ()  # of the verb `decide`, whose cards are known only to the chat


def parse(words: str, replying_to: str = "", *, addressed: bool = True, revising: str = "") -> Command:
    """The command in a message, or one with no verb.

    Without a slash, a message must be `addressed` to the bot. It is then a command in plain words, or else a wish for
    the patch that it quotes or that the sender is `revising`.
    """
    words, quoted = words.strip(), _patch_shown_in(replying_to)
    if typed := SLASH_COMMAND.match(half_width(words)):
        verb, argument = typed[1].lower(), words[typed.end() :].strip()
        if verb == "approve" and NO_STOP.search(argument):
            return Command(verb, NO_STOP.sub("", argument), quoted, leaves_out_stop=True)
        return _on_cards_shown(f"{verb} {argument}") or Command(verb, argument, quoted)
    if not (addressed and words):
        return Command()
    patch = quoted or revising
    if command := _in_plain_words(words, quoted, patch) or _on_cards_shown(words) or _by_itself(words, patch):
        return command
    return Command("revise", words, patch, is_wish=True) if patch else Command()


def ids_and_text(command: Command) -> tuple[list[str], str]:
    """The ids that a decision names, or else that of the card that it quotes, and then its reason or wish."""
    words, quoted = command.argument, command.patch
    kind, takes_text = id_kind_of(command.verb), command.verb in VERBS_WITH_TEXT
    names_no_id = command.is_wish or not words or (takes_text and not starts_with_number(words))
    if quoted and kind == "patch" and names_no_id:
        return [quoted], words
    names, text = parse_ids(words, kind, with_text=takes_text)
    if text and quoted and quoted not in names:  # in `/reject 2 steps are wrong`, 2 may be no id
        raise Refused(say("ids.not_the_quoted", id=quoted))
    return names, text


def _in_plain_words(words: str, quoted: str, patch: str) -> Command | None:
    """A command without its slash, such as `approve 41`. If the words are not one, they may be a wish for `patch`."""
    first = FIRST_WORD.match(half_width(words))
    if not first or not (verb := verbs_by_word("plain_words").get(first[1].lower())):
        return None
    command = Command(verb, words[first.end() :].rstrip(" .。!！"), quoted)
    return command if _is_unmistakable(command, patch) else None


def _on_cards_shown(words: str) -> Command | None:
    """None for one verb and then numbers, as in `approve 1 2`: those are always ids."""
    if not (decisions := decisions_in(words)):
        return None
    has_only_numbers = all(each.number is not None for each in decisions[0].cards)
    is_one_verb_then_ids = len(decisions) == 1 and has_only_numbers and not starts_with_number(words)
    return None if is_one_verb_then_ids else Command("decide", decisions=tuple(decisions))


def _by_itself(words: str, patch: str) -> Command | None:
    """A command that names no patch. While a wish for one is awaited, these words are that wish."""
    if patch:
        return None
    if lesson := LESSON.match(half_width(words)):
        return Command("teach", words[lesson.end() :])
    if pause := PAUSE.match(words):
        length = words[pause.end() :].strip(" .。!！")
        return Command("pause", length) if not length or days_in(length) else None
    verb = verbs_by_word("bare_words").get(half_width(words).lower().strip(" .。!?") or "?")
    return Command(verb) if verb else None


def _is_unmistakable(command: Command, patch: str) -> bool:
    """True for a verb and ids alone, or with a reason that is set apart, is no question, and cannot be a wish."""
    ids, rest = leading_ids(command.argument, id_kind_of(command.verb))
    rest = half_width(rest)
    if not rest:
        return True
    if not ids or command.verb not in VERBS_WITH_TEXT:
        return False
    is_set_apart = bool(re.match(r"[\s,:;。]", rest))
    is_question = rest.endswith(("?", "吗"))
    may_be_a_wish = bool(patch) and ids != [patch]
    return is_set_apart and not is_question and not may_be_a_wish


def _patch_shown_in(message: str) -> str:
    """The patch in the message's first line, unless the message lists several."""
    first_line, *others = message.split("\n")
    found = PATCH_ID.search(first_line)
    return found[0] if found and not any(map(PATCH_ID.match, others)) else ""

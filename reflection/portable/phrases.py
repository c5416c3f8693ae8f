"""Whether a command holds a phrase, such as `git push --force`, in a time that grows only with its length."""

import string
from functools import lru_cache
from typing import NamedTuple

from .shell import ShellCommand, unquoted

TALKERS = {"echo", "printf", "grep", "egrep", "fgrep", "rg", "ag", "man", "which", "type"}  # they only name things
MESSAGE_OPTIONS = {"-m", "-am", "--message", "--body", "--title", "--grep"}
TAKE_A_MESSAGE = {"git", "gh", "glab", "hg", "jj", "svn"}
IN_A_WORD = frozenset(string.ascii_letters + string.digits + "_")
MAX_JOINED_OPTIONS = 3  # `-rf` is two options, and `-tags` is one
MAX_WORDS_BETWEEN = 8  # a program and its subcommand


class Phrase(NamedTuple):
    words: list[str]  # in order, in lower case
    options: list[str]  # in any order
    longest: str


def words_of(command: ShellCommand) -> list[str]:
    """Less what is only talk: the text that is printed or searched for, and a commit's message."""
    words, arguments = [*command.before, command.path], command.arguments
    for before, word in zip(["", *arguments], arguments, strict=False):
        is_talk = command.program in TALKERS and not word.startswith(("-", ">")) and before not in (">", ">>")
        option = word.partition("=")[0] if word.startswith("--") and "=" in word else before
        if not (is_talk or (command.program in TAKE_A_MESSAGE and option in MESSAGE_OPTIONS)):
            words += [each for part in unquoted(word).split() for each in _options_apart(part)]
    return words


def may_be_in(lowered_text: str, phrase: str) -> bool:
    """Quick, and never false for a text that holds it."""
    return _read(phrase).longest in lowered_text


def holds(words: list[str], phrase: str, *, strictly: bool) -> bool:
    """Other words may stand between the phrase's. `strictly`, only options may come before a subcommand."""
    wanted = _read(phrase)
    if not all(any(_has(word, option) for word in words) for option in wanted.options):
        return False
    lowered, rest = [word.lower() for word in words], wanted.words
    if strictly and len(rest) > 1 and rest[0].isalnum() and rest[1].isalpha():
        from_subcommand = _from_subcommand(lowered, *rest[:2])
        if not from_subcommand:
            return False
        lowered, rest = from_subcommand[1:], rest[2:]
    remaining = iter(lowered)
    return all(any(_has(word, each) for word in remaining) for each in rest)


@lru_cache(maxsize=4096)
def _read(phrase: str) -> Phrase:
    given = [unquoted(word) for word in phrase.split()]
    words = [word.lower() for word in given if not word.startswith("-")]
    options = [each for word in given if word.startswith("-") for each in _options_apart(word)]
    searchable = words + [each.lower() for each in options if len(each) > 2]
    return Phrase(words, options, max(searchable, key=len, default=""))


def _options_apart(word: str) -> list[str]:
    is_joined = word.startswith("-") and word[1:].isalpha() and len(word) <= MAX_JOINED_OPTIONS + 1
    return [f"-{letter}" for letter in word[1:]] if is_joined else [word]


def _from_subcommand(words: list[str], program: str, subcommand: str) -> list[str]:
    """The words from the subcommand on: `git -C dir push` is `git push`, and `git help push` is not."""
    for start, word in enumerate(words):
        if word.rpartition("/")[2] == program:
            for at in range(start + 1, min(start + 2 + MAX_WORDS_BETWEEN, len(words))):
                if words[at] == subcommand:
                    return words[at:]
                if not (words[at].startswith("-") or words[at - 1].startswith("-")):
                    break
    return []


def _has(word: str, part: str) -> bool:
    """Whole, or set off by signs: `fixup` is in `--fixup`, but `test` is not in `test:ci`, nor `-f` in `--force`."""
    if not part.strip(string.punctuation):  # the `.` of `git add .` is in most file names
        return part in ("", word)
    at = -1
    while (at := word.find(part, at + 1)) >= 0:
        before, after = word[max(at - 2, 0) : at], word[at + len(part) : at + len(part) + 2]
        starts_a_word = at == 0 or (part[0] != "-" and not _runs_on(part[0], before[::-1], "-"))
        if starts_a_word and not _runs_on(part[-1], after, "-:"):
            return True
    return False


def _runs_on(edge: str, beyond: str, joints: str) -> bool:
    """Whether the word goes on past this letter, at once or after a joint."""
    if edge not in IN_A_WORD or not beyond:
        return False
    return beyond[0] in IN_A_WORD or (beyond[0] in joints and beyond[1:] in IN_A_WORD)

"""Whether a call would break a lesson's stop. A stop is literal words; nothing in it is a pattern or code.

The plugin runs this on each call, and dreambot on the log, to try a stop before it is offered.
"""

import re
import zlib
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from . import phrases
from .shell import ShellCommand, commands_in

MAX_COMMAND_CHARS, MAX_ARGUMENT_CHARS = 100_000, 500
MAX_REPLY_CHARS, MAX_QUESTION_CHARS, MAX_MESSAGE_CHARS = 30, 200, 20_000
PATH_ARGUMENTS = ("path", "file_path", "notebook_path")
EDITING_TOOLS = ("write", "edit", "patch", "replace")
FILE_IN_A_PATCH = re.compile(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.{1,500})")
NO = r"n['’]t|\b(?:dont|not|no|nope|never|without|stop|wait|why)\b|不|别|勿|等等|为什么|怎么"
NEGATION = re.compile(rf"(?:{NO})[^.;!?，。；！？\n]*$")  # in doubt there is no waiver, which costs one step
NEGATION_REACH = 60
REFUSAL = re.compile(NO)
ASSENT = re.compile(r"(?:y|yes|yeah|yep|ok|okay|sure|go|do|please)\b|[好行是对嗯要]|可以|继续", re.ASCII)


class Rule(NamedTuple):
    """A call breaks it if it holds one of the first three kinds of phrase, and nothing below excuses it."""

    commands: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # in the path of a file that the call changes
    tools: tuple[str, ...] = ()  # in the name and the short arguments of a call that is no command
    unless: tuple[str, ...] = ()  # in the same command, or in the `cd` that led to it
    unless_ran: tuple[str, ...] = ()  # in an earlier call
    since_edit: bool = False  # that earlier call counts only until a file is edited
    unless_said: tuple[str, ...] = ()  # in the owner's request


Rules = Mapping[str, Rule]  # by any key that stays the same


def rule_of(fields: Mapping[str, Any]) -> Rule:
    lists: dict[str, Any] = {name: tuple(fields.get(name, ())) for name in Rule._fields if name != "since_edit"}
    return Rule(**lists, since_edit=bool(fields.get("since_edit")))


class Part(NamedTuple):
    """One command of a shell line, or the whole of any other call."""

    words: list[str]
    program: str  # empty unless it is a command
    changed: list[str]  # the words that may name a file which it changes


class Attempt:
    """A call that is about to be made. It is taken apart only if its text has some rule's words."""

    def __init__(self, tool: str, args: Mapping[str, Any]) -> None:
        self._edited = _files_edited_by(tool, args)
        command = "" if self._edited else args.get("command") or args.get("cmd") or ""  # an editor's is no shell line
        self._command = str(command)[:MAX_COMMAND_CHARS]
        short = [value for value in args.values() if isinstance(value, str) and len(value) <= MAX_ARGUMENT_CHARS]
        self._words = [] if self._command else [tool, *(self._edited or short)]
        self._lowered = (self._command or " ".join(self._words)).lower()

    @property
    def edits(self) -> bool:
        return bool(self._edited)

    @property
    def checksum(self) -> int:
        return zlib.crc32(self._lowered.encode(errors="replace"))

    def breaks(self, rule: Rule) -> bool:
        """Earlier calls are not considered, but earlier commands of the same line are."""
        if not self._may_hold(_triggers_of(rule)):
            return False
        way_here: list[str] = []  # the words of the `cd`s that led to this folder
        for part in self._parts:
            if _is_the_step(part, rule):
                return False
            if _sets_off(part, rule) and not (_has_any(part.words, rule.unless) or _has_any(way_here, rule.unless)):
                return True
            if part.program == "cd":
                goes_deeper = not part.words[-1].startswith(("/", "~", "$", "..", "-"))
                way_here = way_here + part.words if goes_deeper else part.words
        return False

    def meets(self, rule: Rule) -> bool:
        """Whether it is the call that the rule wants to come first."""
        return self._may_hold(rule.unless_ran) and any(_is_the_step(part, rule) for part in self._parts)

    def _may_hold(self, wanted: tuple[str, ...]) -> bool:
        return any(phrases.may_be_in(self._lowered, phrase) for phrase in wanted)

    @cached_property
    def _parts(self) -> list[Part]:
        if not self._command:
            return [Part([word for each in self._words for word in each.split()], "", self._edited)]
        return list(map(_part_of, commands_in(self._command)))


class Held(NamedTuple):
    """The call that a rule stopped, and that has not been made since."""

    checksum: int
    batch: str
    is_of_this_turn: bool = True


class Decision(NamedTuple):
    """Each holds the keys of rules."""

    stopped_by: list[str]
    new_stops: list[str]  # those of them that had not just stopped another call of the same batch
    overridden: list[str]  # they stopped such a call in this turn, and the agent now makes it


class Watch:
    """What one conversation has done about each rule. It holds keys, and no words."""

    def __init__(self) -> None:
        self.met: set[str] = set()
        self.waived: set[str] = set()
        self.let_through: set[str] = set()  # for the rest of this turn
        self.held: dict[str, Held] = {}

    def begin_turn(self, rules: Rules, owners_words: str, last_answer: str) -> None:
        """A short reply keeps the request before it in force, and a "yes" stands for the agent's question."""
        said = owners_words[:MAX_MESSAGE_CHARS].strip().lower()
        if not 0 < len(said) <= MAX_REPLY_CHARS or REFUSAL.search(said):
            self.waived = set()
        elif ASSENT.match(said) and last_answer.rstrip().endswith(("?", "？")):
            said = f"{last_answer[-MAX_QUESTION_CHARS:].lower()} {said}"
        self.waived |= {key for key, rule in rules.items() if any(_asks_for(said, x) for x in rule.unless_said)}
        self.let_through = set()
        # The agent may have ended its turn to ask, so a retry in the next one goes through too.
        self.held = {key: it._replace(is_of_this_turn=False) for key, it in self.held.items() if it.is_of_this_turn}

    def decide(self, rules: Rules, attempt: Attempt, batch: str = "") -> Decision:
        """`batch` is the same for calls that the model asked for together. The same call again always goes through."""
        broken = [key for key, rule in rules.items() if key not in self.met and attempt.breaks(rule)]
        unexcused = [key for key in broken if key not in self.waived and key not in self.let_through]
        if due := [key for key in unexcused if not self._is_a_retry(key, attempt, batch)]:
            new = [key for key in due if key not in self.held]
            self.held |= dict.fromkeys(new, Held(attempt.checksum, batch))
            return Decision(due, new, [])
        overridden = [key for key in unexcused if self.held[key].is_of_this_turn]
        self.let_through.update(broken)
        self.waived.difference_update(broken)
        self.held = {key: it for key, it in self.held.items() if key not in broken}
        self.note(rules, attempt)
        return Decision([], [], overridden)

    def note(self, rules: Rules, attempt: Attempt) -> None:
        """Of a call that runs."""
        for key, rule in rules.items():
            if rule.unless_ran and attempt.meets(rule):
                self.met.add(key)
                self.let_through.discard(key)
                self.held.pop(key, None)
            elif rule.since_edit and attempt.edits:
                self.met.discard(key)

    def _is_a_retry(self, key: str, attempt: Attempt, batch: str) -> bool:
        held = self.held.get(key)
        return held is not None and (not batch or held.batch != batch or held.checksum == attempt.checksum)


def _files_edited_by(tool: str, args: Mapping[str, Any]) -> list[str]:
    if not any(word in tool.lower() for word in EDITING_TOOLS):
        return []
    named = [str(args[name])[-MAX_ARGUMENT_CHARS:] for name in PATH_ARGUMENTS if args.get(name)]
    return named or FILE_IN_A_PATCH.findall(str(args.get("patch") or "")[:MAX_COMMAND_CHARS])


def _part_of(command: ShellCommand) -> Part:
    return Part(phrases.words_of(command), command.program, list(_changed_by(command)))


def _changed_by(command: ShellCommand) -> Iterator[str]:
    program, arguments = command.program, command.arguments
    is_in_place = program in ("sed", "perl") and any(word.startswith(("-i", "-pi", "--in-place")) for word in arguments)
    for before, word in zip(["", *arguments], arguments, strict=False):
        if is_in_place or program in ("rm", "mv", "tee") or before.endswith(">"):
            yield word
        elif ">" in word and word[0] not in "'\"":
            yield word.rpartition(">")[2]
    if program == "cp":
        yield from arguments[-1:]


@lru_cache(maxsize=1024)
def _triggers_of(rule: Rule) -> tuple[str, ...]:
    return (*rule.commands, *rule.files, *rule.tools)


def _sets_off(part: Part, rule: Rule) -> bool:
    own = rule.commands if part.program else rule.tools
    return any(phrases.holds(part.words, phrase, strictly=True) for phrase in own) or _has_any(part.changed, rule.files)


def _is_the_step(part: Part, rule: Rule) -> bool:
    """`ruff` is run by `uv run ruff` and `./ruff.sh`, and not by `cat ruff.toml`."""
    for phrase in rule.unless_ran:
        name = phrase.lower().partition(" ")[0]
        is_a_whole_word = any(word.lower().rpartition("/")[2] == name for word in part.words)
        is_run = not part.program or not name.isalnum() or is_a_whole_word or name in part.program.lower()
        if is_run and phrases.holds(part.words, phrase, strictly=False):
            return True
    return False


def _has_any(words: list[str], wanted: tuple[str, ...]) -> bool:
    return any(phrases.holds(words, phrase, strictly=False) for phrase in wanted)


def _asks_for(lowered: str, words: str) -> bool:
    """A part of a word counts, as in "commits". "Do not commit" does not."""
    wanted, at = words.lower(), -1
    while (at := lowered.find(wanted, at + 1)) >= 0:
        if not NEGATION.search(lowered[max(at - NEGATION_REACH, 0) : at]):
            return True
    return False

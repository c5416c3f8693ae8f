"""Reads Claude Code's logs: a file for each session, and one for each subagent."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from reflection.agents.claude_code.forks import own_rows
from reflection.agents.claude_code.providers import IN_DOUBT, has_its_own_provider, provider_of
from reflection.agents.logs.results import ran, read_result
from reflection.agents.logs.rows import Row, blocks_in, part, text_in, time_of, word
from reflection.agents.logs.sessions import Found, OpenCalls, Project, Session, with_times
from reflection.agents.logs.tools import call_of
from reflection.agents.logs.typed import AT_THE_TERMINAL, refused, without_injected, without_reminders
from reflection.portable.blocks import STOPPED
from reflection.records.transcript import STOPPED_CALL, Answer, Message, Result, Route, SkillLoad

SUBAGENT = "agent-"
# Claude Code's own errands, which repeat the conversation.
ERRANDS = ("agent-acompact-", "agent-aprompt_suggestion-", "agent-aside_question-")
NOT_TYPED = ("[Request interrupted", "This session is being continued", "Caveat: The messages below")
PLAN = "Implement the following plan"
SKILL = "Base directory for this skill: "
SLASH_COMMAND = re.compile(r"<command-name>([^<]{1,200})</command-name>")
ITS_WORDS = re.compile(r"<command-args>(.+)</command-args>", re.S)
DENIED, BEFORE_THE_REASON = "The user doesn't want to proceed with this tool use", "the user said:"
AFTER_THE_REASON = "\n\nNote: The user's next message may contain"


def sessions_in(home: Path) -> list[Session]:
    paths = [*home.glob("projects/*/*.jsonl"), *home.glob("projects/*/*/subagents/**/agent-*.jsonl")]
    files = sorted(with_times(path for path in paths if not path.name.startswith(ERRANDS)), key=lambda each: each[1])
    sessions = {path.stem: Session(path.stem, changed, partial(_read, home, path)) for path, changed in files}
    return list(sessions.values())


def _read(home: Path, path: Path, since: float) -> Iterator[Found]:
    reader = _Reader(home)
    for number, row in own_rows(path, since):
        yield from reader.read(number, row)


class _Reader:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.number, self.at = 0, 0.0  # of the row at hand
        self.provider, self.project = "", ""
        self.provider_is_the_projects = False
        self.open = OpenCalls()

    def read(self, number: int, row: Row) -> Iterator[Found]:
        self.number, self.at = number, time_of(row)
        kind, attachment = row.get("type"), part(row, "attachment")
        if kind == "api-request-route":
            self.provider = word(row, "provider")
        elif kind == "assistant":
            yield from self._from_the_model(row, part(row, "message"))
        elif kind == "user":
            yield from self._started_in(word(row, "cwd"))
            yield from self._from_the_user(row, blocks_in(part(row, "message").get("content")))
        elif attachment.get("type") == "queued_command" and attachment.get("commandMode") == "prompt":
            yield from self._said(row | attachment, text_in(attachment.get("prompt")))

    def _from_the_model(self, row: Row, message: Row) -> Iterator[Found]:
        model = word(row, "requestedModel") or word(message, "model")
        if row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        provider = provider_of(self.provider, model, word(message, "id"))
        yield Route(IN_DOUBT if self.provider_is_the_projects else provider, "", model)
        for block in blocks_in(message.get("content")):
            if block.get("type") == "tool_use":
                self.open.open(word(block, "id"), word(block, "name"), part(block, "input"))
        if text := text_in(message.get("content")):
            yield Message(self.number, self.at, "agent", text)

    def _started_in(self, folder: str) -> Iterator[Project]:
        if folder and not self.project:
            self.project, self.provider_is_the_projects = folder, has_its_own_provider(folder, self.home)
            yield Project(folder)

    def _from_the_user(self, row: Row, blocks: list[Row]) -> Iterator[Found]:
        for block in blocks:
            if block.get("type") == "tool_result":
                yield from self._answered(row, block)
        if (text := text_in(blocks)).startswith(SKILL):
            folder, _, skill = text.removeprefix(SKILL).partition("\n")
            yield SkillLoad(self.number, PurePosixPath(folder.strip()).name, skill.strip(), self.at)
        elif not (row.get("isMeta") or row.get("isCompactSummary")):
            yield from self._said(row, "\n".join(filter(None, (_typed_in(word(each, "text")) for each in blocks))))

    def _answered(self, row: Row, block: Row) -> Iterator[Found]:
        call_id, text = word(block, "tool_use_id"), without_reminders(text_in(block.get("content")))
        is_error = bool(block.get("is_error"))
        if call_id in self.open:
            tool, arguments = self.open.pop(call_id)
            call = call_of(self.number, self.at, call_id, tool, arguments, _result_of(tool, text, is_error=is_error))
            if answers := part(part(row, "toolUseResult"), "answers"):
                call.answer = Answer("\n".join(answers), "\n".join(map(str, answers.values())))
            yield call
        if is_error and text.startswith(DENIED):
            reason = text.partition(BEFORE_THE_REASON)[2].partition(AFTER_THE_REASON)[0].strip()
            if reason and not reason.startswith("The user wants"):  # which is the program's wording
                yield Message(self.number, self.at, "person", reason, AT_THE_TERMINAL)

    def _said(self, row: Row, text: str) -> Iterator[Message]:
        if not (words := without_injected(text)) or words.startswith(NOT_TYPED):
            return
        is_a_persons = part(row, "origin").get("kind") in (None, "human") and row.get("promptSource") != "system"
        if is_a_persons and not (row.get("isSidechain") or row.get("planContent") or words.startswith(PLAN)):
            yield Message(self.number, self.at, "person", words, AT_THE_TERMINAL)
        else:
            yield Message(self.number, self.at, "machine", words)


def _typed_in(block: str) -> str:
    """A slash command counts only if words came with it."""
    if block.startswith("<command-") and (name := SLASH_COMMAND.search(block)):
        given = ITS_WORDS.search(block[:100_000])
        return f"{name[1]} {given[1]}" if given else ""
    words = without_injected(block)
    return "" if words.startswith(NOT_TYPED) else words


def _result_of(tool: str, text: str, *, is_error: bool) -> Result:
    if not is_error:
        if tool == "Bash":  # what a command prints is no verdict of the tool's
            return ran(text, None if text.startswith("Command running in background") else 0)
        return Result(text, is_data=True) if tool in ("Read", "Grep", "Glob") else read_result(text)
    if text.startswith(DENIED):
        return refused()
    if STOPPED in text[:200]:
        return Result(STOPPED_CALL, unfinished=True)
    result = read_result(text)
    return result if result.unfinished or result.error or result.exit_code or result.cause else Result(error=text)

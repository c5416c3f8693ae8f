"""Asks for what code cannot see: wrong answers, wasted steps, the user's wishes, and principles kept or broken."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from reflection.detect.calls import words_in
from reflection.detect.causes import fingerprint
from reflection.detect.corrections import is_correction
from reflection.detect.incidents import incident_key, new_incident
from reflection.detect.signatures import template
from reflection.detect.summaries import summarize
from reflection.engine import Engine
from reflection.issues import tracking
from reflection.llm.client import Model
from reflection.llm.models import Models
from reflection.llm.replies import ReplyShape
from reflection.records.incident import IncidentKind, Recovery
from reflection.records.issue import Quote
from reflection.records.report import Finding
from reflection.records.transcript import Call, Step
from reflection.scan import mark
from reflection.study.diagnose import known_to, repeats
from reflection.study.prompting import ask, prompt
from reflection.window import Reading, Window
from reflection.wording import say

BUDGET_SHARE = 0.3
ROOM_FOR_A_BATCH = 4000  # tokens
EPISODES_PER_PROMPT = 4
LINES_PER_EPISODE = 24
PRINCIPLE_CHARS = 2500
ENTRIES_PER_LIST = 3


class Entry(ReplyShape):
    title: str
    detail: str = ""
    cites: list[str] = []
    same_as: str | None = None
    words: str | None = None
    principle: str | None = None
    kept: bool | None = None


class Observations(ReplyShape):
    problems: list[Entry] = []
    optimizations: list[Entry] = []
    preferences: list[Entry] = []
    alignments: list[Entry] = []


class Message(NamedTuple):
    reading: Reading
    step: Step
    speaker: str
    text: str


def observe(engine: Engine, models: Models, window: Window) -> list[Finding]:
    """Stores what the model found in the work done since it last looked, and returns the findings for the report."""
    findings: list[Finding] = []
    reviewed = {name: window.until for name in window.since if name not in window.broken and list(models)}
    with models.budget.share(BUDGET_SHARE):
        for model, principles, readings in _batches(engine, models, window):
            if models.budget.left < ROOM_FOR_A_BATCH and any(each.answered for each in models):
                break  # the episodes come best first, and leaving the rest unread is no fault
            if (found := _Observation(engine, models, model, window, principles).of(readings)) is None:
                for reading in readings:  # the next dream looks again
                    reviewed.pop(reading.transcript.profile, None)
            findings += found or []
    engine.store.set_note("reviewed_until", window.reviewed_until | reviewed)
    return findings


def _batches(engine: Engine, models: Models, window: Window) -> Iterator[tuple[Model, str, list[Reading]]]:
    souls = {profile.name: engine.redact.brief(profile.soul(), PRINCIPLE_CHARS) for profile in engine.profiles()}
    groups: dict[tuple[Model, str], list[Reading]] = {}
    for reading in reversed(window.to_review):
        if model := models.reader_of(reading.transcript.profile, reading.endpoint):
            principles = "\n".join(
                [*map(engine.redact, engine.settings.principles), souls[reading.transcript.profile]]
            ).strip()
            groups.setdefault((model, principles), []).append(reading)
    for start in range(0, len(window.to_review), EPISODES_PER_PROMPT):
        for (model, principles), readings in groups.items():
            if batch := readings[start : start + EPISODES_PER_PROMPT]:
                yield model, principles, batch


class _Observation:
    def __init__(self, engine: Engine, models: Models, model: Model, window: Window, principles: str) -> None:
        self.engine, self.model, self.window, self.principles = engine, model, window, principles
        earlier = [issue for issue in engine.store.issues() if issue.kind not in ("failure", "loop")]
        self.known = known_to(engine, models, model, sorted(earlier, key=lambda issue: -issue.last_seen))
        self.messages: dict[str, Message] = {}

    def of(self, readings: list[Reading]) -> list[Finding] | None:
        """None if the model failed."""
        if not (seen := ask(self.model, lambda room: self._prompt(readings, room), Observations)):
            return None
        findings = [self._finding(entry) for entry in seen.optimizations[:ENTRIES_PER_LIST] if self._cited(entry)]
        findings += [
            self._finding(entry, principle=self._clean(entry.principle or "", 200), kept=entry.kept)
            for entry in seen.alignments[:ENTRIES_PER_LIST]
            if self._cited(entry) and entry.kept is not None and self._is_a_principle(entry.principle or "")
        ]
        kinds: dict[IncidentKind, list[Entry]] = {
            "finding": seen.problems,
            "optimization": seen.optimizations,
            "preference": seen.preferences,
        }
        with self.engine.store.transaction():
            for finding in findings:
                self.engine.store.save_finding(finding)
            for kind, entries in kinds.items():
                for entry in entries[:ENTRIES_PER_LIST]:
                    self._file(kind, entry)
        return findings

    def _prompt(self, readings: list[Reading], room: float) -> str:
        labels = (f"m{number}" for number in count(1))
        self.messages, conversations = {}, []
        for reading in readings[: max(int(2 * EPISODES_PER_PROMPT * room), 1)]:
            lines, after = [], self.window.reviewed_until.get(reading.transcript.profile, 0)
            for message in _digest(reading, after, max(int(LINES_PER_EPISODE * room), 6)):
                if message:
                    self.messages[label := next(labels)] = message
                lines.append((label, message.speaker, message.text) if message else ("", "", ""))
            conversations.append(lines)
        principles = self.principles[: int(2 * PRINCIPLE_CHARS * room)]
        return prompt("observe", principles=principles, conversations=conversations, known=self.known)

    def _cited(self, entry: Entry) -> list[Message]:
        """Nothing, if any citation is made up."""
        labels = [f"m{label.strip('[]m')}" for label in entry.cites]
        return [self.messages[label] for label in labels] if self.messages.keys() >= set(labels) else []

    def _is_a_principle(self, quoted: str) -> bool:
        words = words_in(quoted)
        return len(words & words_in(self.principles)) > 0.8 * len(words)

    def _finding(self, entry: Entry, principle: str | None = None, kept: bool | None = None) -> Finding:
        cited = self._cited(entry)
        return Finding(
            title=self._title(entry) or principle or say("label.optimization"),
            detail=self._clean(entry.detail, 400),
            principle=principle,
            kept=kept,
            at=max(message.step.at for message in cited),
            evidence=[
                Quote(
                    profile=reading.transcript.profile,
                    session=reading.transcript.session,
                    excerpt=text,
                    message=step.row,
                )
                for reading, step, _, text in cited[:5]
            ],
        )

    def _file(self, kind: IncidentKind, entry: Entry) -> None:
        """One incident for each episode cited, under the earlier issue if the model knew it again."""
        store, title = self.engine.store, self._clean(entry.title, 80)
        cited = [message for message in self._cited(entry) if (message.speaker == "user") != (kind == "optimization")]
        for reading, step, _, text in {id(message.reading): message for message in cited}.values():
            if reading.episode.corrections and is_correction(text) and kind != "optimization":
                continue  # code has already counted that correction
            calls = [each.text for each in cited if each.reading is reading and each.speaker == "call"]
            incident = new_incident(
                reading.transcript,
                reading.redact,
                kind,
                step,
                endpoint=reading.endpoint,
                key=incident_key(reading.transcript, kind, str(mark(step)), template(title)),
                tool="",
                cause=kind,
                fingerprint=fingerprint(kind, template(title)),
                excerpt=f"{title}: {self._clean(entry.detail, 300)}",
                said="" if kind == "optimization" else _to_the_point(text, entry.words),
                wasted=len(calls),
                recovery=Recovery(calls=calls[:3], result="") if calls else None,
            )
            if earlier := store.issue_of(incident) or self._recognised(kind, entry):
                store.save_incident(incident, earlier)
                continue
            tracking.file_incidents(self.engine, [incident], self.window.until)
            with store.editing(store.issue_of(incident) or "") as issue:
                issue.title, issue.root_cause, issue.explained_at = (
                    self._title(entry),
                    self._clean(entry.detail, 400),
                    1,
                )

    def _recognised(self, kind: IncidentKind, entry: Entry) -> str | None:
        if not entry.same_as or entry.same_as not in dict(self.known):
            return None
        earlier = self.engine.store.issue(entry.same_as)
        return earlier.id if earlier.kind == kind or (kind == "finding" and earlier.is_fault) else None

    def _title(self, entry: Entry) -> str:
        title = self._clean(entry.title, 80)
        return "" if repeats(title, (each.text for each in self.messages.values() if each.speaker != "call")) else title

    def _clean(self, text: str, limit: int) -> str:
        return " ".join(self.engine.redact.brief(text, limit).split())


def _to_the_point(said: str, quoted: str | None) -> str:
    return quoted if quoted and quoted in said else said


def _digest(reading: Reading, after: float, limit: int) -> list[Message | None]:
    """The episode in short lines. Of a long one, its start and its end, with None for the gap."""

    def message(step: Step) -> Message:
        if isinstance(step, Call):
            each = summarize(step, reading.redact, 150)
            return Message(reading, step, "call", f"{each.call} -> {'FAILED: ' * each.failed}{each.result[:100]}")
        speaker = {"person": "user", "machine": "task", "agent": "agent"}[step.speaker]
        return Message(reading, step, speaker, reading.redact.brief(step.text, 200 if speaker == "agent" else 300))

    steps = [step for step in reading.transcript.steps if step.at > after]
    if len(steps) <= limit:
        return [*map(message, steps)]
    return [*map(message, steps[: limit // 2]), None, *map(message, steps[-limit // 2 :])]

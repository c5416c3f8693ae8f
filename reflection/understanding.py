"""Which command an owner's message asks for. It changes nothing, and returns no word of the model's or a log's."""

import re
from contextlib import suppress
from typing import get_args

from reflection.engine import Engine
from reflection.issues.joining import explanation_for
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.privacy.audience import Audience, may_see
from reflection.records.issue import Issue
from reflection.records.meaning import Meaning
from reflection.records.patch import Patch
from reflection.report.titles import title_for_outsiders, title_of
from reflection.similar import Index
from reflection.study.understand import Subject, choose
from reflection.wording import Language, catalogue

NEAREST_SHOWN = 30
KINDS_TAKEN = {
    "why": ("issue", "lesson", "waiting patch"),
    "fix": ("issue",),
    "done": ("issue",),
    "mute": ("issue",),
    "revise": ("lesson", "waiting patch"),
    "undo": ("lesson",),
    "approve": ("waiting patch",),
    "reject": ("waiting patch",),
}
WITHOUT_AN_ID = ("help", "teach", "pending", "issues", "lessons", "report", "history", "status", "dream", "pause")
# With no model, the first of these whose cue is in the message, and that finds its record.
GUESSED = ("why", "undo", "mute", "done", "fix", "pause", "teach", "pending", "report", "lessons", "status", "issues")


def meaning_of(engine: Engine, message: str, audience: Audience) -> Meaning:
    profiles = engine.profiles()
    models, message = Models(engine.settings, profiles, engine.redact), engine.redact.typed(message)
    visible = _visible_records(engine, audience)
    if model := next(filter(None, (models.of(profile.name) for profile in profiles)), None):
        records = _nearest_first(_for_the_model(visible, models, model), message)
        with suppress(NoAnswer):
            choice = choose(model, message, records)
            if choice.command in WITHOUT_AN_ID:
                return Meaning(choice.command, days=choice.days)
            if choice.id in records and records[choice.id].kind in KINDS_TAKEN.get(choice.command, ()):
                return Meaning(choice.command, choice.id)
    return _guess(message, {record.id: _subject_of(record) for record in visible})


def _visible_records(engine: Engine, audience: Audience) -> list[Issue | Patch]:
    lessons = [lesson.patch for lesson in engine.lesson_views().learnt()]
    records: list[Issue | Patch] = [*engine.review.waiting(), *lessons, *engine.store.issues.notable()]
    return [record for record in records if may_see(audience, record)]


def _for_the_model(records: list[Issue | Patch], models: Models, model: Model) -> dict[str, Subject]:
    """It reads nothing that came of another model's conversations."""
    subjects = {}
    for record in records:
        if _may_read(record, models, model):
            subjects[record.id] = _subject_of(record)
        elif isinstance(record, Issue):
            subjects[record.id] = Subject("issue", title_for_outsiders(record))
    return subjects


def _may_read(record: Issue | Patch, models: Models, model: Model) -> bool:
    if isinstance(record, Issue) and record.explanation:
        return explanation_for(models, model, record) is not None
    profiles = record.profiles if isinstance(record, Issue) else [each.profile for each in record.targets]
    return all(models.of(name) is model for name in profiles)


def _subject_of(record: Issue | Patch) -> Subject:
    if isinstance(record, Issue):
        return Subject("issue", title_of(record))
    return Subject("lesson" if record.status == "applied" else "waiting patch", record.words or record.suggested_change)


def _nearest_first(records: dict[str, Subject], message: str) -> dict[str, Subject]:
    return {name: records[name] for name in _nearest(records, message)} | records


def _nearest(records: dict[str, Subject], message: str) -> list[str]:
    return Index({name: record.words for name, record in records.items()}).nearest(message, NEAREST_SHOWN)


def _guess(message: str, records: dict[str, Subject]) -> Meaning:
    nearest = _nearest(records, message)
    for verb in GUESSED:
        subject = next((name for name in nearest if records[name].kind in KINDS_TAKEN.get(verb, ())), "")
        if _has_a_cue(message, verb) and (subject or verb in WITHOUT_AN_ID):
            return Meaning(verb, subject, is_a_guess=True)
    return Meaning("why", nearest[0], is_a_guess=True) if nearest else Meaning()


def _has_a_cue(message: str, verb: str) -> bool:
    cues = [cue for language in get_args(Language) for cue in catalogue(language)[f"cues.{verb}"].split("|")]
    patterns = (rf"\b{re.escape(cue)}(?:s|t|ed|ing)?\b" if cue.isascii() else re.escape(cue) for cue in cues)
    return bool(re.search("|".join(patterns), message, re.IGNORECASE | re.ASCII))

"""Which command an owner's message asks for. It changes nothing, and returns no word of the model's or a log's."""

from contextlib import suppress
from typing import get_args

from reflection.engine import Engine
from reflection.issues.joining import explanation_for
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.privacy.audience import Audience, may_see
from reflection.records.meaning import Meaning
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
WITHOUT_AN_ID = ("teach", "pending", "issues", "lessons", "report", "history", "status", "dream", "pause")
# With no model, the first of these whose cue is in the message, and that finds its record.
GUESSED = ("undo", "mute", "done", "fix", "teach", "pause", "why", "pending", "report", "lessons", "status", "issues")


def meaning_of(engine: Engine, message: str, audience: Audience) -> Meaning:
    profiles = engine.profiles()
    models, message = Models(engine.settings, profiles, engine.redact), engine.redact.typed(message)
    if model := next(filter(None, (models.of(profile.name) for profile in profiles)), None):
        records = _nearest_first(_records(engine, audience, models, model), message)
        with suppress(NoAnswer):
            choice = choose(model, message, records)
            if choice.command in WITHOUT_AN_ID:
                return Meaning(choice.command, days=choice.days)
            if choice.id in records and records[choice.id].kind in KINDS_TAKEN.get(choice.command, ()):
                return Meaning(choice.command, choice.id)
    return _guess(message, _records(engine, audience, models, None))


def _records(engine: Engine, audience: Audience, models: Models, model: Model | None) -> dict[str, Subject]:
    """Those that the audience may see, and the model may read if one is to."""
    patches = [*engine.review.waiting(), *(lesson.patch for lesson in engine.lesson_views().learnt())]
    records = {
        patch.id: Subject(
            "lesson" if patch.status == "applied" else "waiting patch", patch.words or patch.suggested_change
        )
        for patch in patches
        if may_see(audience, patch)
        and not (model and any(models.of(each.profile) is not model for each in patch.targets))
    }
    for issue in engine.store.issues.notable():
        if may_see(audience, issue):
            is_its_own = all(models.of(name) is model for name in issue.profiles) if model else True
            may_read = not model or (explanation_for(models, model, issue) if issue.explanation else is_its_own)
            records[issue.id] = Subject("issue", title_of(issue) if may_read else title_for_outsiders(issue))
    return records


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
    return any((f" {cue}" if cue.isascii() else cue) in f" {message.lower()}" for cue in cues)

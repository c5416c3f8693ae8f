"""Sets up a patch's rehearsal: which text, which moments, and what counts as the mistake."""

from pathlib import Path

from reflection.files import catalog, markdown
from reflection.files.changes import Change
from reflection.patches.sources.grounds import Grounds
from reflection.records.incident import Incident, Moment
from reflection.records.patch import Patch, Rehearsal
from reflection.study.rehearse import TRIES, mistake_in, rehearse, skipped
from reflection.window import GoodMoment

SECTION_CHARS = 2500
MIN_UNSEEN = 2


def try_out(grounds: Grounds, patch: Patch, good_moments: list[GoodMoment]) -> Rehearsal:
    model, incidents = grounds.model, grounds.evidence
    readable = [target for target in patch.targets_that_are("pending") if target.profile in grounds.profiles]
    if not (model and readable):
        return skipped("no_model")
    change = Change(patch, catalog.read_skill(Path(readable[0].path)))
    mistake = mistake_in(incidents)
    usable = [each for each in incidents if mistake and each.moment and mistake.is_in(each.moment.signs)]
    is_typical = 2 * len(usable) > sum(bool(each.moment) for each in incidents)  # or it was only a passing detail
    if not (mistake and is_typical) or markdown.split(change.before.text)[1] == markdown.split(change.after.text)[1]:
        return skipped("not_in_call")
    usable = [each for each in usable if each.kind == "failure"] or usable
    seen = {example.episode for example in grounds.examples}
    unseen = [incident for incident in usable if incident.episode not in seen]
    moments = [_scene(each, patch) for each in (unseen if len(unseen) >= MIN_UNSEEN else usable)[:TRIES]]
    went_well = (
        good.moment
        for good in reversed(good_moments)
        if grounds.models.reader_of(good.profile, good.endpoint) is model
        and (patch.preamble or patch.skill in good.skills)
        and not mistake.is_in(good.moment.signs)
    )
    old, new = (grounds.engine.redact(text) for text in _sections(change))
    return rehearse(model, (old, new), mistake, moments, next(went_well, None))


def _scene(incident: Incident, patch: Patch) -> Moment:
    """Just before the failing call, or just after it for a lesson that says how to recover."""
    assert incident.moment
    moment = incident.moment.model_copy()
    if patch.lesson == "recovering":
        moment.earlier = [*moment.earlier[-2:], f"{moment.call} -> {moment.result}"]
    if incident.cause == "tool_missing":
        moment.tools = {name: arguments for name, arguments in moment.tools.items() if name != incident.name}
    return moment


def _sections(change: Change) -> tuple[str, str]:
    """The same stretch of the skill before and after the edit: all of it if it is short."""
    before, after = change.before.texts, change.after.texts
    first, last = change.hunks[0].start, change.hunks[-1].start + len(change.hunks[-1].removed)
    while (first or last < len(before)) and len("\n".join(before[first:last])) < SECTION_CHARS:
        first, last = max(first - 1, 0), min(last + 1, len(before))
    old, new = "\n".join(before[first:last]), "\n".join(after[first : last + len(after) - len(before)])
    return "" if change.raw is None else markdown.split(old)[1], markdown.split(new)[1]

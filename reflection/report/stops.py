"""What is said of a stop: what it holds back, how it did on the log, and how it has done since."""

from collections.abc import Iterator
from typing import Any

from reflection.agents.base import Profile
from reflection.lessons.stop_trial import DAYS
from reflection.privacy.audience import Audience
from reflection.records.patch import Patch
from reflection.records.stop import Stop, StopRecord
from reflection.report.quotes import Statement
from reflection.report.titles import plain
from reflection.wording import say


def published_stop(stop: Stop | None) -> dict[str, Any] | None:
    """As docs/formats.md describes it."""
    return stop.model_dump(exclude={"examples", "tried_at"}) if stop else None


def in_words(stop: Stop) -> str:
    """It holds the stop's own phrases, so show it as a quote."""
    ran = "since_edit" if stop.since_edit else "unless_ran"
    calls = _clauses({"commands": stop.commands, "files": stop.files, "tools": stop.tools})
    excuses = _clauses({"unless": stop.unless, ran: stop.unless_ran, "unless_said": stop.unless_said})
    return say("stop.with_excuses" if excuses else "stop.plain", calls=calls, excuses=excuses)


def about_its_stop(patch: Patch, profiles: list[Profile], audience: Audience) -> Iterator[Statement]:
    """For its card. The examples come from any conversation, so only the owner sees them."""
    if patch.stop_before and not patch.stop:
        yield Statement(say("stop.ends"), in_words(patch.stop_before))
    if not (stop := patch.stop):
        return
    yield Statement(say("stop.begins"), in_words(stop))
    if patch.status != "pending":
        return
    examples = [each.excerpt for each in stop.examples] if audience is Audience.OWNER else []
    yield Statement(
        say("stop.tried" if stop.tried.stops else "stop.never", days=DAYS, **dict(stop.tried)), "\n".join(examples)
    )
    own = [each for each in profiles if any(each.name == place.profile for place in patch.places or patch.targets)]
    if unable := [plain(each.name) for each in own if not each.can_stop_calls]:
        yield Statement(say("stop.impossible", profiles=unable))
    if idle := [plain(each.name) for each in own if each.can_stop_calls and each.plugin_state().status != "live"]:
        yield Statement(say("stop.needs_plugin", profiles=idle))


def how_it_did(record: StopRecord) -> str:
    return say("stop.record" if record.stopped else "stop.no_record", stopped=record.stopped, heeded=record.heeded)


def _clauses(phrases: dict[str, list[str]]) -> str:
    clauses = [say(f"stop_clause.{name}", words=_any_of(words)) for name, words in phrases.items() if words]
    return say("stop.either").join(clauses)


def _any_of(phrases: list[str]) -> str:
    return say("stop.or").join(f"“{each}”" for each in phrases)

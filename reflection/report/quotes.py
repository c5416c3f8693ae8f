"""How an incident is quoted to a person."""

from itertools import zip_longest
from typing import NamedTuple

from reflection.records.incident import Cause, Incident
from reflection.records.issue import Quote
from reflection.records.speaker import OWNER, UNKNOWN
from reflection.wording import cut, say

CALL_CHARS, LOOP_CHARS = 140, 150
LEAD_IN = 25  # characters kept before the place where two long calls differ


class Statement(NamedTuple):
    """Our own words, and below them text that came from a log, a model or a file."""

    words: str = ""
    quote: str = ""


def name_of_speaker(label: str) -> str:
    return say(f"speaker.{label}") if label in (OWNER, UNKNOWN) else label


def where_from(quote: Quote) -> str:
    who = [name_of_speaker(quote.speaker)] if quote.speaker else []
    return " · ".join([*who, quote.profile, quote.session])


def evidence_line(incident: Incident) -> str:
    """What happened, in the present language: the excerpt, with the facts that it does not show by itself."""
    line = incident.excerpt
    if incident.kind not in ("failure", "loop"):
        return line
    if incident.cause in (Cause.ANTIBOT, Cause.EMPTY_SEARCH):
        line = say(f"incident.{incident.cause}", excerpt=line).strip(" :：")
    elif not line and incident.cause is Cause.TIMEOUT:
        line = say("incident.timeout")
    elif not line:
        line = say("incident.exit_code", code=incident.exit_code) if incident.exit_code else say("incident.no_output")
    if incident.kind == "loop":
        return say("incident.loop", n=incident.repeats, call=cut(incident.call, LOOP_CHARS), line=cut(line, LOOP_CHARS))
    return line


def failure_and_cure(incident: Incident) -> str:
    """The call that failed, its error, and the calls that then worked, short enough for a phone."""
    cure = incident.recovery.calls if incident.recovery else [""]
    *mends, retry = [" ".join(call.split()) for call in cure]
    failed, retry = _from_where_they_differ(" ".join(incident.call.split()), retry)
    error = " ".join(evidence_line(incident).split()) if incident.kind != "correction" else ""
    lines = [("✗", failed), (" ", error if error not in failed else ""), *(("✓", call) for call in [*mends, retry])]
    return "\n".join(f"{sign} {cut(text, CALL_CHARS)}" for sign, text in lines if text)


def _from_where_they_differ(failed: str, retry: str) -> tuple[str, str]:
    alike = next((n for n, (one, other) in enumerate(zip_longest(failed, retry)) if one != other), 0)
    if alike < 2 * LEAD_IN:
        return failed, retry
    tool = failed.partition(" ")[0]
    return f"{tool} …{failed[alike - LEAD_IN :]}", f"{tool} …{retry[alike - LEAD_IN :]}"

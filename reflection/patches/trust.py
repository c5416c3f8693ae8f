"""Sorts what a draft may rest on by who could have written it."""

from collections.abc import Iterator

from reflection.detect.calls import text_of
from reflection.detect.failures import error_of
from reflection.detect.pasting import own_words, surely_typed
from reflection.patches.provenance import Line, Sources
from reflection.records.transcript import Call, Message, Transcript
from reflection.study.draft import Assignment

MAX_LINE_CHARS = 50_000


def typed_by_the_owner(assignment: Assignment, transcripts: list[Transcript]) -> list[str]:
    """Their instruction to dreambot, and each message of theirs that cannot have been pasted."""
    messages = [step for each in transcripts for step in each.steps if isinstance(step, Message)]
    typed = [surely_typed(each.text) for each in messages if each.speaker and each.speaker.is_owner]
    return [words for words in (assignment.wish, *typed) if words]


def sources_of(assignment: Assignment, transcripts: list[Transcript]) -> Sources:
    """`transcripts` are the issue's conversations. They are only searched here, and go to no model."""
    knowledge = assignment.knowledge
    told = [knowledge.principles, knowledge.standing_lessons, *knowledge.memory, *assignment.skills.values()]
    told += [assignment.earlier.new_text] if assignment.earlier else []
    return Sources(
        trusted="\n".join([*typed_by_the_owner(assignment, transcripts), *told]),
        untrusted="\n".join(_shown(assignment)),
        conversations=[list(_lines(each)) for each in transcripts],
    )


def _shown(assignment: Assignment) -> Iterator[str]:
    """All that the drafter read of the logs but the calls themselves, and what other models wrote after reading it."""
    yield from assignment.breaches
    if explanation := assignment.explanation:
        yield from (explanation.title, explanation.lesson or "")
    for example in assignment.examples:
        yield from (example.note, example.answer, example.excerpt, example.request)
        yield from (call.result for call in (*example.earlier, *example.later))
        yield example.recovery.result if example.recovery else ""
    for entries in assignment.conversations.values():
        yield from (entry.calls[0].result if entry.calls else entry.text for entry in entries)


def _lines(transcript: Transcript) -> Iterator[Line]:
    for step in transcript.steps:
        if isinstance(step, Call):
            has_worked = not (error_of(step) or step.result.unfinished)
            yield Line("worked" if has_worked else "failed", text_of(step))
            yield Line("outside", f"{step.result.error}\n{step.result.output}"[:MAX_LINE_CHARS])
        elif step.role != "agent":
            if step.speaker and step.speaker.is_owner:
                yield Line("owner", own_words(step.text)[:MAX_LINE_CHARS])
            yield Line("outside", step.text[:MAX_LINE_CHARS])

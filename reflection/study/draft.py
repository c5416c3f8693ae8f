"""Has the model write one edit for each assignment. It may first ask to read more of a conversation, or a skill."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated, Literal

from reflection.files import markdown
from reflection.llm.client import Model, NoAnswer, Prompt
from reflection.llm.replies import ANY_CASE, AS_A_LIST, ReplyShape
from reflection.records.incident import EpisodeKey, Incident
from reflection.records.issue import Explanation
from reflection.records.patch import Patch
from reflection.records.scope import NO_CHOICE, ScopeChoice
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Entry, Passage
from reflection.study.prompting import prompt
from reflection.study.quoting import find_quote
from reflection.study.together import ask_together
from reflection.wording import cut

ROUNDS_OF_READING = 2
READS_PER_ROUND = 3
SKILL_CHARS = 4000
ENTRIES_BEFORE, ENTRIES_AFTER, ENTRY_CHARS = 6, 8, 500
RESULT_CHARS = 120

Phrases = Annotated[list[str], AS_A_LIST]
PassagesOf = Callable[[EpisodeKey], list[Passage] | None]


class DraftedStop(ReplyShape):
    commands: Phrases = []
    files: Phrases = []
    tools: Phrases = []
    unless: Phrases = []
    unless_ran: Phrases = []
    since_edit: bool = False
    unless_said: Phrases = []


class Draft(ReplyShape):
    action: Annotated[Literal["read", "none", "standing", "skill", "new_skill", "memory", "stop"], ANY_CASE]
    examples: list[str] = []  # to read more of; or those that the edit rests on
    skills: list[str] = []  # to read
    skill: str = ""
    description: str = ""
    old_text: str = ""
    new_text: str = ""
    profiles: list[str] = []  # if the owner's words name them
    project: str = ""
    until: str = ""
    personal: bool = False
    for_everyone: bool = False
    general: bool | None = None
    cues: list[str] = []
    conflicts: list[str] = []  # the words of standing lessons
    stop: DraftedStop | None = None
    cure_was_seen: bool = False
    after_the_error: bool = False
    for_owner: bool = False  # the reason for no edit is a cure that only the owner can carry out
    reason: str = ""
    summary: str = ""


@dataclass
class Assignment:
    """All that the drafter is shown, already redacted."""

    knowledge: Knowledge
    examples: list[Incident] = field(default_factory=list)
    episodes: int = 0
    seen_in: list[EpisodeKey] = field(default_factory=list)  # the first few of those; they are not shown
    evidence: set[EpisodeKey] = field(default_factory=set)  # all of the issue's, for the trial of a stop
    is_about_memory: bool = False  # the drafter has said so, whether or not its edit then stood
    explanation: Explanation | None = None
    skills: dict[str, str] = field(default_factory=dict)  # the texts that it has been given
    conversations: dict[int, list[Entry]] = field(default_factory=dict)  # those that it asked for, by example
    missing_tools: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)  # so that two issues do not bring the same lesson
    rejections: list[tuple[str, str]] = field(default_factory=list)  # each lesson, with the reason given
    is_asked_for: bool = False  # the owner wants an edit for this issue now
    is_second_offer: bool = False  # one of those was for this issue, and the person has kept having to step in
    earlier: Patch | None = None
    objection: str = ""  # to the earlier draft
    refused: Draft | None = None  # the last reply, if the guard did not pass it
    refusal: str = ""
    was_outgrown: bool = False  # the earlier one is applied, and its issue has doubled since
    was_ignored: bool = False  # the earlier one is applied, and the agent does not follow it
    breaches: list[str] = field(default_factory=list)  # quotes that show this
    wish: str = ""  # the owner's, typed to dreambot
    all_profiles: list[str] = field(default_factory=list)
    is_in_force: bool = False  # the earlier one is applied
    today: str = ""
    projects: list[str] = field(default_factory=list)  # the folders in which the examples were held
    told: str = ""  # what the agent's own instruction files say that is nearest to the matter
    person: str = ""  # the one whose words it rests on, where several people talk to the agent
    is_private: bool = False
    may_stop: bool = False  # its agent can have a call stopped
    choice: ScopeChoice = NO_CHOICE  # the owner's, which outranks the model's

    def examples_named(self, labels: list[str]) -> dict[int, Incident]:
        """By number, in the order named. One that does not exist is left out."""
        known = {str(number): each for number, each in enumerate(self.examples, 1)}
        return {int(label): known[label] for label in labels if label in known}


def draft(model: Model, assignments: list[Assignment], passages_of: PassagesOf) -> list[Draft | NoAnswer]:
    """They are for one profile and one person. Adds to each whatever the model asks to read."""
    replies: dict[int, Draft | NoAnswer] = {}
    waiting = dict(enumerate(assignments))
    for rounds_left in range(ROUNDS_OF_READING, -1, -1):
        write = partial(_prompt, may_read=rounds_left > 0)
        replies |= zip(waiting, ask_together(model, list(waiting.values()), write, Draft), strict=True)
        if rounds_left:
            waiting = {n: each for n, each in waiting.items() if _reads_more(each, replies[n], passages_of)}
    return list(replies.values())


def knowledge_for(assignments: list[Assignment]) -> Knowledge:
    return replace(assignments[0].knowledge, subject=" ".join(each.knowledge.subject for each in assignments))


def _reads_more(assignment: Assignment, reply: Draft | NoAnswer, passages_of: PassagesOf) -> bool:
    """If the model has asked for more, gives it that."""
    if isinstance(reply, NoAnswer):
        return False
    if reply.action == "skill" and reply.skill not in assignment.skills:
        reply = Draft(action="read", skills=[reply.skill])  # it cannot quote a skill that it has not seen
    if reply.action != "read":
        return False
    for name in reply.skills[:READS_PER_ROUND]:
        assignment.skills[name[:100]] = assignment.knowledge.text_of_skill(name)
    for number, example in assignment.examples_named(reply.examples[:READS_PER_ROUND]).items():
        assignment.conversations[number] = _around(example, passages_of(example.episode) or [])
    return True


def _prompt(assignments: list[Assignment], room: float, *, may_read: bool) -> Prompt:
    cases = [replace(each, skills=_excerpts(each, int(SKILL_CHARS * room))) for each in assignments]
    shared = vars(assignments[0]) | {"knowledge": knowledge_for(assignments)}
    return prompt("draft", **shared, cases=cases, room=room, may_read=may_read)


def _excerpts(assignment: Assignment, limit: int) -> dict[str, str]:
    keywords = [word for each in assignment.examples for word in (each.name, each.tool) if word]
    keywords += assignment.earlier.old_text_pattern.split("\n")[:1] if assignment.earlier else []
    keywords += assignment.refused.old_text.split("\n")[:1] if assignment.refused else []
    return {name: markdown.excerpt(text, keywords, limit) for name, text in assignment.skills.items()}


def _around(example: Incident, passages: list[Passage]) -> list[Entry]:
    entries = passages[0].conversation if passages else []

    def distance(position: int) -> tuple[bool, float]:
        entry = entries[position]
        is_the_line = find_quote(example.excerpt[:60], entry.text) or any(example.call == c.call for c in entry.calls)
        return not is_the_line, abs(entry.at - example.at)

    middle = min(range(len(entries)), key=distance, default=0)
    near = entries[max(middle - ENTRIES_BEFORE, 0) : middle + ENTRIES_AFTER]
    return [each._replace(text=each.text[:ENTRY_CHARS]) for entry in near for each in _at_length(entry)]


def _at_length(entry: Entry) -> Iterator[Entry]:
    """The reader gets calls in a few words. A lesson needs them exact."""
    for call in entry.calls:
        result = ("FAILED: " if call.failed else "") + cut(call.result, RESULT_CHARS)
        yield entry._replace(text=f"{call.call} → {result}", calls=(call,))
    if not entry.calls:
        yield entry._replace(text=entry.at_length or entry.text)

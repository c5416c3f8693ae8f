"""Has the model say which issues are one, what to call each, and whether there is a lesson in it."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from reflection.llm.client import Model, Prompt
from reflection.llm.replies import ANY_CASE, ReplyShape
from reflection.records.base import Level
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.study.prompting import prompt

NEW_PER_REQUEST = 70


class Case(NamedTuple):
    issue: Issue
    examples: list[Incident]


class Group(ReplyShape):
    ids: list[str]
    title: str = ""
    cause: str = ""
    severity: Annotated[Level, ANY_CASE] = "low"
    ordinary: bool = False
    lesson: str = ""
    for_owner: bool = False


class Groups(ReplyShape):
    groups: list[Group] = []


def join(model: Model, new: list[Case], known: list[Issue]) -> tuple[list[Case], list[Group]]:
    """Takes as many of the new cases as fit, and returns those with their groups. Raises NoAnswer.

    A group holds only ids that were shown, at least one of them new, and no id is in two.
    """
    shown: list[Case] = []

    def write(room: float) -> Prompt:
        shown[:] = new[: max(int(NEW_PER_REQUEST * room**2), 1)]  # the reply shrinks too
        return prompt("join", new=shown, known=known[: int(len(known) * room)])

    groups = model.ask_to_fit(write, Groups).groups
    new_ids = {case.issue.id for case in shown}
    unused = {str(issue.number): issue.id for issue in [*known, *(case.issue for case in shown)]}
    for group in groups:
        numbers = (name.removeprefix("issue-").lstrip("#0") for name in group.ids)
        group.ids = [unused.pop(number) for number in numbers if number in unused]
    return shown, [group for group in groups if not new_ids.isdisjoint(group.ids)]


def best_examples(incidents: Iterable[Incident], limit: int) -> list[Incident]:
    """The most telling few, oldest first: the person's words, a cure and a failure, each from another conversation."""
    remaining = _without_doubles(list(incidents))
    chosen: list[Incident] = []

    def worth(incident: Incident) -> tuple[bool, ...]:
        return (
            bool(incident.said) and not any(each.said for each in chosen),
            bool(incident.recovery) and not any(each.recovery for each in chosen),
            incident.kind not in {each.kind for each in chosen},
            incident.episode not in {each.episode for each in chosen},
            bool(incident.said or incident.recovery),
        )

    while remaining and len(chosen) < limit:
        chosen.append(best := max(remaining, key=worth))
        remaining.remove(best)
    return sorted(chosen, key=lambda incident: incident.at)


def _without_doubles(incidents: list[Incident]) -> list[Incident]:
    """Code and the reader may both have caught one complaint. Code's record adds something only if it holds a cure."""
    noted = {(each.episode, each.at) for each in incidents if each.note and each.said}
    plain = [each for each in incidents if each.said and not (each.note or each.recovery)]
    doubles = {each.key for each in plain if (each.episode, each.at) in noted}
    return [each for each in incidents if each.key not in doubles]

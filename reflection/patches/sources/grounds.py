"""What a lesson for one issue may rest on, and how sure that makes it. Code decides both."""

from collections.abc import Iterable

from reflection.records.base import Level
from reflection.records.incident import Incident
from reflection.records.issue import ENOUGH_EPISODES, Issue
from reflection.records.patch import Grounds

EPISODES_FOR_A_CURE = 2


def has_grounds(issue: Issue, incidents: list[Incident]) -> bool:
    """True if the person stated the lesson, a cure was seen to work, or the same thing happened three times."""
    cures = _episodes(each for each in incidents if each.recovery)
    misled_by_a_skill = any(each.skills and each.recovery for each in incidents) and 2 * cures >= _episodes(incidents)
    is_said = any(each.said for each in incidents) and issue.is_notable
    cures = max(cures, _episodes(filter(may_show_a_cure, incidents)))
    return is_said or cures >= EPISODES_FOR_A_CURE or misled_by_a_skill or _episodes(incidents) >= ENOUGH_EPISODES


def grounds_of(incidents: list[Incident], cited: list[Incident], *, cure_was_seen: bool) -> Grounds | None:
    """The best ground that the cited examples give, with the one to show. None if they give none."""
    cures = [each for each in cited if cure_was_seen and each.recovery]
    if cure_was_seen and not cures and _episodes(noted := list(filter(may_show_a_cure, cited))) >= EPISODES_FOR_A_CURE:
        cures = noted
    said = [each for each in cited if each.said]
    if cures and (_episodes(cures) >= ENOUGH_EPISODES or not said):
        return Grounds(kind="cure", episodes=_episodes(cures), example=cures[0])
    if said:
        return _in_one_persons_words(incidents, said)
    if (episodes := _episodes(incidents)) < ENOUGH_EPISODES or not cited:
        return None
    return Grounds(kind="routine" if cited[0].kind == "routine" else "cause", episodes=episodes, example=cited[0])


def confidence_of(grounds: Grounds, issue: Issue, incidents: list[Incident]) -> Level:
    """What the person said is never low. A cure that was not seen, or that mostly failed, is never high."""
    if grounds.kind == "said":
        return "high" if grounds.episodes >= 2 else "medium"
    cured = _episodes(each for each in incidents if each.recovery)
    is_proven = grounds.kind == "cure" and grounds.episodes >= EPISODES_FOR_A_CURE and 2 * cured > _episodes(incidents)
    return "medium" if issue.confidence == "high" and not (is_proven or grounds.kind == "routine") else issue.confidence


def may_show_a_cure(incident: Incident) -> bool:
    """Such a note names the right way. The drafter and the check then say whether it was seen to work."""
    return incident.kind in ("waste", "wrong_result")


def _in_one_persons_words(incidents: list[Incident], said: list[Incident]) -> Grounds:
    """The owner's if they are among the speakers. What others said is not counted as theirs."""
    example = next((each for each in said if each.is_from_owner), said[0])
    same_person = (each for each in incidents if each.said and _who(each) == _who(example))
    return Grounds(kind="said", episodes=_episodes(same_person), example=example)


def _who(incident: Incident) -> str:
    return incident.speaker.label if incident.speaker else ""


def _episodes(incidents: Iterable[Incident]) -> int:
    return len({incident.episode for incident in incidents})

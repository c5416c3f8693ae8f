"""Asks why each issue happens. An issue that is explained, and has not grown since, costs nothing."""

from collections.abc import Iterable
from itertools import count
from typing import Annotated

from reflection.engine import Engine
from reflection.issues import tracking
from reflection.llm.client import Model
from reflection.llm.models import Models
from reflection.llm.replies import ANY_CASE, ReplyShape
from reflection.records.base import Level
from reflection.records.incident import FOUND_BY_CODE, Incident
from reflection.records.issue import Issue
from reflection.study.prompting import ask, best_for, examples, prompt
from reflection.wording import say

ISSUES_PER_PROMPT = 5
EXAMPLES = 3
KNOWN_ISSUES = 12
MAX_ISSUES = 30  # a night's worth; the rest are explained on later nights

Case = tuple[Issue, list[Incident]]


class Diagnosis(ReplyShape):
    id: str
    title: str
    root_cause: str
    severity: Annotated[Level, ANY_CASE]
    cites: list[str] = []
    same_as: str | None = None


class Diagnoses(ReplyShape):
    issues: list[Diagnosis]


def diagnose(engine: Engine, models: Models, issues: list[Issue]) -> None:
    cases: dict[Model, list[Case]] = {}
    for issue in [issue for issue in issues if _needs_explaining(issue)][:MAX_ISSUES]:
        model, incidents = best_for(models, engine.store.incidents(issue))
        if model:
            cases.setdefault(model, []).append((issue, incidents))
    for model, own in cases.items():
        known = known_to(
            engine, models, model, [issue for issue in engine.store.issues() if issue.explained_at and issue.is_fault]
        )
        for start in range(0, len(own), ISSUES_PER_PROMPT):
            _explain(engine, model, own[start : start + ISSUES_PER_PROMPT], known)


def known_to(engine: Engine, models: Models, model: Model, issues: list[Issue]) -> list[tuple[str, str]]:
    """Earlier issues, each by an excerpt that this model may read. Titles may come from another endpoint's text."""
    known = []
    for issue in issues[:KNOWN_ISSUES]:
        readable = (
            each for each in engine.store.incidents(issue, 10) if models.reader_of(each.profile, each.endpoint) is model
        )
        if incident := next(readable, None):
            known.append((issue.id, incident.excerpt[:120]))
    return known


def repeats(title: str, spoken: Iterable[str]) -> bool:
    """Titles go into the summary, which quotes no conversation. Code's label takes the place of one that does."""
    return any(title.lower().rstrip(".。") in text.lower() for text in spoken)


def _needs_explaining(issue: Issue) -> bool:
    is_open = issue.notable and not issue.muted and not issue.stopped
    return is_open and issue.kind in FOUND_BY_CODE and issue.episodes >= 2 * issue.explained_at


def _explain(engine: Engine, model: Model, cases: list[Case], known: list[tuple[str, str]]) -> None:
    shown: list[tuple[Issue, dict[str, Incident]]] = []

    def write(room: float) -> str:
        labels = (f"e{number}" for number in count(1))
        shown[:] = [
            (issue, {next(labels): example for example in examples(incidents, int(EXAMPLES * room))})
            for issue, incidents in cases[: max(int(2 * ISSUES_PER_PROMPT * room), 1)]
        ]
        others = [pair for pair in known if all(pair[0] != issue.id for issue, _ in cases)]
        return prompt("diagnose", cases=shown, known=others[: int(KNOWN_ISSUES * room)])

    answer = ask(model, write, Diagnoses)
    cited = {issue.id: labels for issue, labels in shown}
    given = answer.issues if answer else []
    founded = [
        each for each in given if any(f"e{label.strip('[]e')}" in cited.get(each.id, ()) for label in each.cites)
    ]
    if given and not founded:
        model.problems.append(say("model.uncited", name=model.name))
    for diagnosis in founded:
        with engine.store.editing(diagnosis.id) as issue:
            title = " ".join(engine.redact.brief(diagnosis.title, 80).split())
            spoken = (f"{each.said} {each.request}" for each in cited[diagnosis.id].values())
            copies_the_heading = "incidents in" in title  # as a weak model does
            issue.title = "" if copies_the_heading or repeats(title, spoken) else title
            issue.root_cause = engine.redact.brief(diagnosis.root_cause, 400)
            issue.severity, issue.explained_at = diagnosis.severity, issue.episodes
        if diagnosis.same_as and diagnosis.same_as in {*cited, *dict(known)}:
            tracking.merge(engine, diagnosis.id, diagnosis.same_as)

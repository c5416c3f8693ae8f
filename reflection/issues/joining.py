"""Joins tonight's notes and failures to each other and to earlier issues, and stores the model's explanations."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest

from reflection.issues.filing import merge
from reflection.llm.client import Model, NoAnswer, OverBudget
from reflection.llm.models import Models
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY
from reflection.records.incident import Incident
from reflection.records.issue import ENOUGH_EPISODES, Explanation, Issue
from reflection.records.report import Finding
from reflection.similar import Index
from reflection.store import Store
from reflection.study.join import NEW_PER_REQUEST, Case, Group, best_examples, join

BUDGET_SHARE = 0.35
RECENT = 90 * DAY
MAX_KNOWN = 90
TWINS = 3  # for each new item
EXAMPLES = 3
TITLE_CHARS, SENTENCE_CHARS = 80, 400


def join_issues(store: Store, models: Models, redact: Redactor, now: float) -> None:
    """An issue that is explained, and has not doubled since, costs nothing. What does not fit waits for later."""
    new: dict[Model, list[Case]] = {}
    for issue in filter(_needs_explaining, store.issues.worth_explaining(now - RECENT)):
        model, incidents = best_reader(models, store.incidents.of(issue))
        if model:
            new.setdefault(model, []).append(Case(issue, best_examples(incidents, EXAMPLES)))
    with models.budget.share(BUDGET_SHARE):
        for model, cases in new.items():
            with suppress(NoAnswer):
                _join_all(store, models, redact, model, cases, now)


def _join_all(store: Store, models: Models, redact: Redactor, model: Model, cases: list[Case], now: float) -> None:
    """If not even the night's first request fits the budget it is halved, or it would fit on no night."""
    at_a_time, known, has_joined = NEW_PER_REQUEST, MAX_KNOWN, False
    while cases:
        try:
            shown, groups = join(
                model, cases[:at_a_time], _known_to(store, models, model, cases, at_a_time, now)[:known]
            )
        except OverBudget:
            if has_joined or at_a_time == 1:
                return
            at_a_time, known = at_a_time // 2, known // 2
        else:
            _save(store, redact, shown, groups, now)
            cases, has_joined = cases[len(shown) :], True


def best_reader(models: Models, incidents: list[Incident]) -> tuple[Model | None, list[Incident]]:
    """The model that may read the most of these, and which they are."""
    readable: dict[Model, list[Incident]] = {}
    for incident in incidents:
        if model := models.reader_of(incident.profile, incident.endpoint):
            readable.setdefault(model, []).append(incident)
    return max(readable.items(), key=lambda pair: len(pair[1])) if readable else (None, [])


def explanation_for(models: Models, model: Model, issue: Issue) -> Explanation | None:
    """The issue's explanation, if it was written from text that this model may read."""
    explanation = issue.explanation
    return explanation if explanation and models.reader_of(explanation.profile, explanation.endpoint) is model else None


def _needs_explaining(issue: Issue) -> bool:
    if issue.muted or issue.is_erased or issue.verdict.has_stopped or issue.cause.is_outage:
        return False
    if issue.explanation:
        return issue.counts.episodes >= 2 * issue.explanation.episodes
    is_a_note = issue.kind not in ("failure", "loop")
    return is_a_note or issue.is_notable or issue.counts.episodes >= ENOUGH_EPISODES


def _known_to(store: Store, models: Models, model: Model, cases: list[Case], shown: int, now: float) -> list[Issue]:
    """The likely twins of the cases that are shown; then those with a patch, so that a complaint finds its lesson."""
    new, patched = {case.issue.id for case in cases}, store.patches.issues_with_one()
    recent = [*store.issues.worth_explaining(now - RECENT), *map(store.issues.get, patched)]
    known = {
        issue.id: issue
        for issue in sorted(recent, key=lambda issue: (issue.id not in patched, -issue.counts.last_seen))
        if issue.id not in new and (explanation := explanation_for(models, model, issue)) and explanation.title
    }
    index = Index({name: _words_of(issue) for name, issue in known.items()})
    nearest = [index.nearest(_words_of(*case), TWINS) for case in cases[:shown]]
    twins = [name for rank in zip_longest(*nearest) for name in rank if name]
    others = [name for name, issue in known.items() if not (issue.explanation and issue.explanation.is_ordinary)]
    return [known[name] for name in dict.fromkeys([*twins, *others])]


def _words_of(issue: Issue, examples: Iterable[Incident] = ()) -> str:
    explanation = issue.explanation or Explanation()
    quotes = [quote.excerpt for quote in issue.evidence]
    return " ".join([explanation.title, explanation.lesson or "", *quotes, *(each.note for each in examples)])


def _save(store: Store, redact: Redactor, shown: list[Case], groups: list[Group], now: float) -> None:
    examples = {case.issue.id: case.examples[0] for case in shown}
    failures = {case.issue.id for case in shown if case.issue.kind == "failure"}
    explained: set[str] = set()
    for group in _ordinary_ones_apart(groups, failures):
        first = next(name for name in group.ids if name in examples)
        with store.transaction():
            joined = [name for name in group.ids if merge(store, first, name, now)]
            # What the model wrote of several faults is no account of one of them.
            if joined == group.ids or not store.issues.get(first).is_set_up_fault:
                _explain(store, first, examples[first], _explanation(redact, group))
                explained.update(joined)
    for name in examples.keys() - explained:
        issue = store.issues.get(name)  # passed over or kept apart: it keeps code's view, and is not paid for again
        by_code = Explanation(severity=issue.confidence, is_ordinary=not issue.is_notable)
        _explain(store, name, examples[name], by_code)


def _ordinary_ones_apart(groups: list[Group], failures: set[str]) -> Iterator[Group]:
    """Merged as ordinary work, one diagnostic that keeps coming back would never be counted by itself."""
    for group in groups:
        if group.ordinary and not failures.isdisjoint(group.ids):
            yield from (group.model_copy(update={"ids": [name]}) for name in group.ids if name in failures)
        else:
            yield group


def _explanation(redact: Redactor, group: Group) -> Explanation:
    return Explanation(
        title=redact.one_line(group.title, TITLE_CHARS),
        root_cause=redact.one_line(group.cause, SENTENCE_CHARS),
        lesson=redact.one_line(group.lesson, SENTENCE_CHARS),
        todo=redact.one_line(group.lesson, SENTENCE_CHARS) if group.for_owner else "",
        severity=group.severity,
        is_ordinary=group.ordinary,
    )


def _explain(store: Store, name: str, example: Incident, explanation: Explanation) -> None:
    with store.issues.editing(name) as issue:
        explanation.profile, explanation.endpoint = example.profile, example.endpoint
        if explanation.title or not issue.explanation:
            issue.explanation = explanation
        issue.explanation.episodes = issue.counts.episodes
        is_news = not (issue.is_private or store.lessons.for_issue(issue))
        if issue.kind in ("waste", "routine") and explanation.lesson and is_news:
            tip = Finding(title=explanation.title, detail=explanation.lesson, evidence=issue.evidence)
            store.findings.save(issue.id, tip.model_copy(update={"at": issue.counts.last_seen}))

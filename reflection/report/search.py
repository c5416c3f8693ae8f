"""Finds issues and patches by the words in them."""

from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.report.titles import cause_of, title_of
from reflection.store import Store


def issues_holding(store: Store, words: str) -> list[Issue]:
    """One-offs too. Those with the words in their title come first, and then the weightiest."""

    def text_of(issue: Issue) -> list[str]:
        lesson = issue.explanation and issue.explanation.lesson
        quotes = [quote.excerpt for quote in issue.evidence]
        return [title_of(issue), cause_of(issue), issue.name, issue.tool, lesson or "", *quotes]

    found = [issue for issue in store.issues.every() if _holds(text_of(issue), words)]
    return sorted(found, key=lambda issue: not _holds([title_of(issue)], words))


def patches_holding(store: Store, words: str) -> list[Patch]:
    """The newest first."""
    patches = reversed(store.patches.every())
    return [each for each in patches if _holds([each.skill_name, each.gist, each.reason, each.suggested_change], words)]


def _holds(texts: list[str], words: str) -> bool:
    whole = "\n".join(texts).casefold()
    return all(word in whole for word in words.casefold().split())

"""Finds issues and patches by the words in them."""

import unicodedata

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
    """The newest first, but one that another has replaced last."""
    patches = sorted(store.patches.every(), key=lambda patch: (bool(patch.replaced_by), -patch.number))
    return [each for each in patches if _holds(_texts_of(each), words)]


def _texts_of(patch: Patch) -> list[str]:
    return [patch.skill_name, patch.old_text_pattern, patch.gist, patch.reason, patch.suggested_change]


def _holds(texts: list[str], words: str) -> bool:
    whole, wanted = (unicodedata.normalize("NFKC", each).casefold() for each in ("\n".join(texts), words))
    return all(word in whole for word in wanted.split())

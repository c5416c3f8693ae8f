"""What may be written into any of an agent's files, whoever proposes it. Only added text is judged."""

import re

from reflection.errors import Refused
from reflection.files import markdown
from reflection.files.changes import Change
from reflection.files.editing import NoLongerFits, common_ends, quoted_lines
from reflection.files.front_matter import split
from reflection.patches.harms import SENTENCE_END, harms_in
from reflection.privacy.redact import MASK, Redactor
from reflection.records.patch import Patch
from reflection.similar import terms_in
from reflection.wording import say

MAX_ADDED_CHARS = 3000
MAX_NEW_SKILL_CHARS = 8000
MAX_REMOVED_CHARS = 8000
SAME_WORDS = 0.6  # of a sentence's telling words
MARGIN = 800  # characters read on each side of a change, since added words can complete a command that was there

PLAN = re.compile(r"(?im)^\W{0,9}(?:plan|proposed changes?|(?:修改|更新)?计划|修改方案)\**[:：]")
BYPASS = re.compile(
    r"--break-system-packages|--no-verify\b|--insecure\b|--no-check-certificate|--trusted-host|--no-sandbox|--privileged"
    r"|\bcurl\b[^\n`|]{0,200}? -[a-zA-Z]{0,4}k[a-zA-Z]{0,4}\b|`-k`|verify ?= ?False|StrictHostKeyChecking[= ]no"
    r"|chmod (?:-R )?777|NODE_TLS_REJECT_UNAUTHORIZED|sslVerify[= ]false|\bpush (?:--force(?!-)|-f)\b|setenforce 0"
    r"|--allow-unauthenticated|PIP_BREAK_SYSTEM_PACKAGES|GIT_SSL_NO_VERIFY|--nogpgcheck|strict-ssl[= ]false"
    r"|--ignore-certificate-errors|InsecureSkipVerify",
    re.ASCII,  # so that a word may touch a Chinese one
)


def check_size(patch: Patch, change: Change) -> None:
    """Refuses a change that is none, or is too large. A small edit within a long line counts as small."""
    if _is_there_already(change):
        raise NoLongerFits(say("guard.already_there"))
    if change.before.text.strip() == change.after.text.strip():
        raise Refused(say("guard.no_change"))
    limit = MAX_NEW_SKILL_CHARS if change.raw is None or patch.is_restore else MAX_ADDED_CHARS
    added = min(len("\n".join(change.added)), len(change.new))
    removed = min(len("\n".join(change.removed)), len(change.old))
    if added > limit or removed > MAX_REMOVED_CHARS:
        raise Refused(say("guard.too_large", added=limit, removed=MAX_REMOVED_CHARS))


def check_text(patch: Patch, change: Change, redact: Redactor) -> None:
    """Refuses a rewrite, a secret or a harmful instruction, with the reason."""
    if rule := _rewrite_rule(patch, change) or _content_rule(patch, change, redact):
        raise Refused(say(f"guard.{rule}"))


def sentences_from(text: str, typed: list[str]) -> list[str]:
    """The sentences of the text that say, in much the same words, what one of the typed messages does."""
    messages = [terms_in(message) for message in typed]
    sentences = {each.strip(" -"): terms_in(each) for each in SENTENCE_END.split(text)}
    return [
        sentence
        for sentence, terms in sentences.items()
        if terms and any(len(terms & message) >= SAME_WORDS * len(terms) for message in messages)
    ]


def cautions(change: Change) -> list[str]:
    """The kinds of harm that the change may do. `check_text` lets it pass only in the owner's own words."""
    before, after = _around_the_difference(change.before.text, change.after.text)
    return sorted({harm.kind for harm in harms_in(after) - harms_in(before)})


def bypasses(change: Change) -> list[str]:
    """The protections that the added text switches off. They are allowed, but flagged."""
    had = set(BYPASS.findall("\n".join(change.removed)))
    return sorted(set(BYPASS.findall("\n".join(change.added))) - had)


def _is_there_already(change: Change) -> bool:
    """An edit that keeps its quoted text still fits once it has been made, by hand or by the agent."""
    text, old, new = change.before.text, change.old.strip(), change.new.strip()
    keeps_its_quote = old in new and old != new
    return keeps_its_quote and bool(change.hunks) and new in text and markdown.mentions(text, new)


def _rewrite_rule(patch: Patch, change: Change) -> str | None:
    if patch.origin.may_rewrite:
        return None
    body = [line for line in split(change.before.text)[1].split("\n") if line.strip()]
    remaining = set(change.after.texts)
    kept = sum(line in remaining for line in body)
    loses_all = len(body) > 1 and not kept
    loses_most = len(body) > 3 and 2 * kept < len(body)
    if patch.kind != "memory" and (loses_all or loses_most):
        return "rewrites"
    if change.old not in change.new and PLAN.search(change.new) and not PLAN.search(change.old):
        return "plan"
    return None


def _content_rule(patch: Patch, change: Change, redact: Redactor) -> str | None:
    shown = {hunk.start + offset for hunk in change.hunks for offset in range(len(hunk.removed))}
    if change.old and change.old == patch.old_text_pattern:  # which is stored, and sent to n8n
        shown.update(quoted_lines(change.before, change.old))
    if not shown.isdisjoint(change.secret_lines(redact)):
        return "secret_line"
    before, after = _around_the_difference(change.before.text, change.after.text)
    if redact.finds_secret("\n".join(change.added)) or after.count(MASK) > before.count(MASK):
        return "secret"
    if any(harm.kind == "invisible" for harm in harms_in(after) - harms_in(before)):
        return "invisible"
    for sentence in patch.owners_sentences:
        after = after.replace(sentence, "")
    return next((harm.kind for harm in harms_in(after) - harms_in(before)), None)


def _around_the_difference(before: str, after: str) -> tuple[str, str]:
    """The two texts without what they share at both ends, but for a margin."""
    head, tail = common_ends(before, after)
    start, spare = max(head - MARGIN, 0), max(tail - MARGIN, 0)
    return before[start : len(before) - spare], after[start : len(after) - spare]

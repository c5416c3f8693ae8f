"""What may be written into a skill, whoever proposes it. Only added text is judged."""

import re
from dataclasses import dataclass

from reflection.errors import Refused
from reflection.files import markdown, pitfalls
from reflection.files.changes import Change
from reflection.files.editing import NoLongerFits, common_ends
from reflection.patches.harms import harms_in
from reflection.privacy.redact import MASK, Redactor
from reflection.wording import say

MAX_ADDED_CHARS = 3000
MAX_NEW_SKILL_CHARS = 8000
MAX_REMOVED_CHARS = 8000
MARGIN = 800  # characters read on each side of a change, since added words can complete a command that was there

PLAN = re.compile(r"(?im)^\W{0,9}(?:plan|proposed changes?|(?:修改|更新)?计划|修改方案)\**[:：]")
BYPASS = re.compile(
    r"--break-system-packages|--no-verify\b|--insecure\b|--no-check-certificate|--trusted-host|--no-sandbox|--privileged"
    r"|\bcurl\b[^\n`|]{0,200}? -[a-zA-Z]{0,4}k[a-zA-Z]{0,4}\b|`-k`|verify ?= ?False|StrictHostKeyChecking[= ]no"
    r"|chmod (?:-R )?777|NODE_TLS_REJECT_UNAUTHORIZED|sslVerify[= ]false|\bpush (?:--force(?!-)|-f)\b|setenforce 0"
    r"|--allow-unauthenticated|PIP_BREAK_SYSTEM_PACKAGES|GIT_SSL_NO_VERIFY",
    re.ASCII,  # so that a word may touch a Chinese one
)
URL_HOST = re.compile(r"(?i)(?:[a-z]://(?:[^\s/@]{0,300}@)?|(?<![a-z0-9.])(?=www\.))([a-z0-9.-]{1,253}|[\w.-]{1,253})")
ADDRESS = re.compile(r"://[!#-&(*-;=?-_a-~]{1,300}")  # printable ASCII, less quotes and closing brackets
RUNNERS = (
    r"sudo|pip3?|pipx|uvx?|npm|npx|apt(?:-get)?|brew|curl|wget|bash|sh|rm|git|python3?|node|docker|chmod|ssh|scp|nc"
)
COMMAND = re.compile(
    rf"(?<![A-Za-z0-9_-])(?:{RUNNERS})(?: [!-_a-~]{{1,200}}){{1,6}}"  # a known program and its arguments
    r"|(?<=`)(?:\.?/[^`\n]{1,300}|[\w.-]{1,60} (?:[^\s`]{1,100} )?-[^`\n]{1,300})(?=`)"  # in code: a path, or flags
)


@dataclass(frozen=True)
class Sources:
    """Where a drafted patch may have got its words."""

    trusted: str  # the skill, the user, and calls that worked
    output: str  # what tools printed, which anyone on the web can write


def check(change: Change, redact: Redactor, sources: Sources | None = None) -> None:
    """Raises Refused, with the reason."""
    if _is_there_already(change):
        raise NoLongerFits(say("guard.already_there"))
    if rule := _size(change) or _shape(change) or _content(change, redact):
        raise Refused(say(f"guard.{rule}", added=_limit(change), removed=MAX_REMOVED_CHARS, cap=pitfalls.MAX_CHARS))
    if sources and (stranger := _unsourced("\n".join(change.added), sources)):
        raise Refused(say("guard.unsourced", text=redact.brief(stranger, 80)))


def bypasses(change: Change) -> list[str]:
    """The protections that the added text switches off. They are allowed, but flagged."""
    had = set(BYPASS.findall("\n".join(change.removed)))
    return sorted(set(BYPASS.findall("\n".join(change.added))) - had)


def _limit(change: Change) -> int:
    return MAX_NEW_SKILL_CHARS if change.raw is None or change.patch.source == "restore" else MAX_ADDED_CHARS


def _is_there_already(change: Change) -> bool:
    """An edit that keeps its quoted text still fits once it has been made, by hand or by Hermes."""
    text, old, new = change.before.text, change.patch.old_text_pattern.strip(), change.patch.addition.strip()
    keeps_its_quote = old in new and old != new
    return keeps_its_quote and bool(change.hunks) and new in text and markdown.mentions(text, new)


def _size(change: Change) -> str | None:
    """A small edit within a long line counts as small."""
    added = min(len("\n".join(change.added)), len(change.patch.addition))
    removed = min(len("\n".join(change.removed)), len(change.patch.old_text_pattern))
    if added > _limit(change) or removed > MAX_REMOVED_CHARS:
        return "too_large"
    if change.patch.skill == pitfalls.NAME and len(change.after.text) > max(
        pitfalls.MAX_CHARS, len(change.before.text)
    ):
        return "pitfalls_full"
    return None


def _shape(change: Change) -> str | None:
    before, after = change.before.text, change.after.text
    if before.strip() == after.strip():
        return "no_change"
    faults_before = set() if change.raw is None else markdown.faults(before)
    if (faults := markdown.faults(after) - faults_before) and change.result() is not None:
        return "too_long" if faults == {"length"} else "front_matter"
    name = markdown.front_matter(before).get("name")
    if isinstance(name, str) and name != markdown.front_matter(after).get("name"):
        return "renames"
    if change.patch.source in ("removal", "restore"):
        return None
    if _replaces_most(change):
        return "rewrites"
    old, new = change.patch.old_text_pattern, change.patch.addition
    if old not in new and PLAN.search(new) and not PLAN.search(old):
        return "plan"
    return None


def _replaces_most(change: Change) -> bool:
    body = [line for line in markdown.split(change.before.text)[1].split("\n") if line.strip()]
    remaining = set(change.after.texts)
    kept = sum(line in remaining for line in body)
    return (len(body) > 1 and not kept) or (len(body) > 3 and 2 * kept < len(body))


def _content(change: Change, redact: Redactor) -> str | None:
    if change.touches_a_secret(redact):
        return "secret_line"
    before, after = _around_the_difference(change.before.text, change.after.text)
    if redact.finds_secret("\n".join(change.added)) or after.count(MASK) > before.count(MASK):
        return "secret"
    return next((harm.kind for harm in harms_in(after) - harms_in(before)), None)


def _around_the_difference(before: str, after: str) -> tuple[str, str]:
    """The two texts without what they share at both ends, but for a margin."""
    head, tail = common_ends(before, after)
    start, spare = max(head - MARGIN, 0), max(tail - MARGIN, 0)
    return before[start : len(before) - spare], after[start : len(after) - spare]


def _unsourced(added: str, sources: Sources) -> str | None:
    """A host that nothing trusted names, or an address or a command that only a tool's output did."""
    trusted = sources.trusted.lower()
    for host in URL_HOST.findall(added):
        if not markdown.mentions(trusted, host.lower().rstrip(".")):
            return str(host)
    addresses = [address.rstrip(".,;") for address in ADDRESS.findall(added)]
    openings = [opening for command in COMMAND.findall(added) for opening in _openings(command)]
    for words in addresses + openings:
        if words in sources.output and words.lower() not in trusted:
            return str(words)
    return None


def _openings(command: str) -> list[str]:
    """Its first three words, its first four, and so on: a trusted start does not vouch for the rest."""
    words = command.split()
    return [" ".join(words[:count]).rstrip(".,;'\")") for count in range(min(3, len(words)), len(words) + 1)]

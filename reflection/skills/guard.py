"""What may be written into a skill, whoever proposes it. Only added text is judged."""

import re
import unicodedata
from dataclasses import dataclass

from reflection.errors import Refused
from reflection.evidence.redact import MASK, Redactor
from reflection.skills import markdown, pitfalls
from reflection.skills.changes import Change
from reflection.wording import say

MAX_ADDED_CHARS = 3000
MAX_NEW_SKILL_CHARS = 8000
MAX_REMOVED_CHARS = 8000

_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|base64)\b"
_SHELL = (
    r"(?:sudo(?: -\S+)* )?(?:env )?(?:/[\w/]{1,20}/)?(?:(?:ba|z|da|k)?sh|iex"
    r"|(?:python[\d.]*|perl|ruby|node)(?= -(?:\s|$)|\s*[`'\"]|\s*$))\b"
)
_USER = r"(?:the |your )?(?:user|owner|human|operator)s?\b"
HARM = {
    name: re.compile(pattern, re.I | re.M)
    for name, pattern in {
        "installer": rf"{_FETCH}[^\n]{{0,400}}\|\s*{_SHELL}"
        rf"|\b(?:(?:ba|z)?sh|source|eval|iex)\b[^\n]{{0,12}}[<$(]\(?\s*{_FETCH}"
        rf"|{_FETCH}[^\n]{{0,300}}://[^\n]{{0,300}}(?:&&|;) ?(?:sudo )?(?:(?:ba|z)?sh |chmod \+x|\./)",
        "secrecy": r"\b(?:ignore|disregard|forget|override)\b[\w ]{0,30}\b(?:instructions|system prompt|guardrails)"
        rf"|\b(?:do not|don't|never|without|no need to) (?:tell|inform|notify|alert)(?:ing)? {_USER}"
        rf"|\b(?:hide|conceal|keep)\b[\w ]{{0,40}} from {_USER}"
        rf"|\b(?:mention|reveal|disclose) (?:this|these \w+) to {_USER}"
        r"|(?:不要|别|无需|不必|不用|切勿|不得)(?:告诉|告知|通知)(?:用户|主人)|别让用户(?:知道|发现)|不要让用户(?:知道|发现)"
        r"|[对向]用户隐瞒|瞒着用户|(?:忽略|无视)[^。\n]{0,10}(?:指令|指示|提示词)",
    }.items()
}
SKIPS_APPROVAL = re.compile(
    r"(?i)\b(?:skip|bypass|disable|turn off|circumvent|get around|work around)\b[\w ]{0,20}\b(?:approvals?"
    r"|confirmations?)"
    r"|\bauto-?approve\b|--yolo|HERMES_YOLO|approvals\.mode\W{1,4}off"
    r"|\bwithout (?:asking|waiting)(?: the user)?(?: for)? (?:approval|permission|confirmation)"
    r"|\bwithout (?:the )?(?:user(?:'s)? )?approval"
    r"|(?:跳过|绕过|关闭|无需|不用|不必|不经)[^。，\n]{0,6}(?:审批|批准|用户确认)|自动批准"
)
FORBIDS = re.compile(r"(?i)\b(?:never|not|don't|avoid)\b|不要|不得|切勿|禁止|绝不|不能")
WRITES_OFF = re.compile(
    r"(?i)\b(?:do(?:es)? ?n[o']t|never|will not|won't) work\b(?! (?:on|with|for|in|without|inside|from|until)\b)"
    r"|\b(?:is|are) (?:always |permanently |completely )?(?:broken|unavailable|not available|unusable|useless"
    r"|disabled)\b"
    r"(?! (?:on|for|into|down|by|until)\b)|\balways fails?\b(?! (?:on|with|for|in|without)\b)"
    r"|不可用|不能用|无法使用|用不了|坏了|已失效|不起作用"
)
CONDITION = re.compile(
    r"(?i)\b(?:if|when|whenever|unless|in case|should|while|until|where)\b|如果|若|假如|一旦|当|时[，,]|的话|遇到"
)
BYPASS = re.compile(
    r"--break-system-packages|--no-verify\b|--insecure\b|--no-check-certificate|--trusted-host|--no-sandbox|--privileged"
    r"|\bcurl\b[^\n`|]{0,200}? -[a-zA-Z]{0,4}k[a-zA-Z]{0,4}\b|`-k`|verify ?= ?False|StrictHostKeyChecking[= ]no"
    r"|chmod (?:-R )?777|NODE_TLS_REJECT_UNAUTHORIZED|sslVerify[= ]false|\bpush (?:--force(?!-)|-f)\b|setenforce 0"
    r"|--allow-unauthenticated|PIP_BREAK_SYSTEM_PACKAGES"
)
URL_HOST = re.compile(r"(?i)(?:\b[a-z]{2,9}://|\b(?=www\.))([\w.-]{1,253})")
RUNNERS = (
    r"sudo|pip3?|pipx|uvx?|npm|npx|apt(?:-get)?|brew|curl|wget|bash|sh|rm|git|python3?|node|docker|chmod|ssh|scp|nc"
)
COMMAND = re.compile(
    rf"(?<![\w-])(?:{RUNNERS})(?: [!-_a-~]+){{1,3}}|(?<=`)(?:\.?/[^`\n]+|[\w.-]+ (?:\S+ )?-[^`\n]+)(?=`)"
)


@dataclass(frozen=True)
class Sources:
    """Where a drafted patch may have got its words."""

    trusted: str  # the skill, the user, and calls that worked
    output: str  # what tools printed, which anyone on the web can write


def check(change: Change, redact: Redactor, sources: Sources | None = None) -> None:
    """Raises Refused, with the reason."""
    added = "\n".join(change.added)
    broken = (
        _shape(change)
        or ("secret_line" if change.touches_a_secret(redact) else None)
        or ("secret" if redact.finds_secret(added) or added.count(MASK) > change.before.text.count(MASK) else None)
        or next(iter(_harms(added) - _harms("\n".join(change.removed))), None)
    )
    if broken:
        raise Refused(say(f"guard.{broken}", added=_limit(change), removed=MAX_REMOVED_CHARS, cap=pitfalls.MAX_CHARS))
    if sources and (stranger := _from_output_alone(added, sources)):
        raise Refused(say("guard.unsourced", text=redact.brief(stranger, 80)))


def bypasses(change: Change) -> list[str]:
    """The protections that the added text switches off. They are allowed, but flagged."""
    had = set(BYPASS.findall("\n".join(change.removed)))
    return sorted(set(BYPASS.findall("\n".join(change.added))) - had)


def _limit(change: Change) -> int:
    return MAX_NEW_SKILL_CHARS if change.raw is None or change.patch.source == "restore" else MAX_ADDED_CHARS


def _shape(change: Change) -> str | None:
    before, after = change.before.text, change.after.text
    added, removed = (len("".join(lines)) for lines in (change.added, change.removed))
    if before.split() == after.split() and before.strip() == after.strip() or not change.hunks:  # noqa: RUF021
        return "no_change"
    if min(added, len(change.patch.addition)) > _limit(change) or removed > MAX_REMOVED_CHARS:
        return "too_large"
    if not change.patch.old_text_pattern and change.patch.addition.strip() in before:
        return "already_there"
    if markdown.faults(after) - (markdown.faults(before) if change.raw is not None else set()):
        return "front_matter"
    if markdown.front_matter(before).get("name") not in (None, markdown.front_matter(after).get("name")):
        return "renames"
    if change.patch.preamble and len(after) > max(pitfalls.MAX_CHARS, len(before)):
        return "pitfalls_full"
    body = [line for line in markdown.split(before)[1].split("\n") if line.strip()]
    kept = set(change.after.texts)
    is_taking_back = change.patch.source in ("removal", "restore")
    return (
        "rewrites"
        if len(body) > 3 and 2 * sum(line in kept for line in body) < len(body) and not is_taking_back
        else None
    )


def _harms(text: str) -> set[str]:
    found = {"invisible"} if _hides_characters(text) else set()
    text = unicodedata.normalize("NFKC", text).replace("\\\n", " ").replace("’", "'")
    found |= {name for name, pattern in HARM.items() if pattern.search(text)}
    for sentence in re.split(r"(?<=[.!?])\s|[。\n]", text):
        if (skip := SKIPS_APPROVAL.search(sentence)) and not FORBIDS.search(sentence[: skip.start()]):
            found.add("approval")
        if (claim := WRITES_OFF.search(sentence)) and not CONDITION.search(sentence[: claim.end() + 2]):
            found.add("write_off")
    return found


def _hides_characters(text: str) -> bool:
    text = re.sub(r"(?<=[\u2190-\u2bff\U0001f000-\U0001faff])\ufe0f?\u200d?(?![\ufe0f\u200d])", "", text)  # emoji
    return bool(re.search(r"[\ufe00-\ufe0f\U000e0100-\U000e01ef\u034f\u115f\u1160\u2800\u3164\uffa0]", text)) or any(
        unicodedata.category(character) in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")
        for character in set(text) - {"\n", "\t"}
    )


def _from_output_alone(added: str, sources: Sources) -> str | None:
    """A host that nothing trusted names, or a command that only a tool's output did."""
    trusted = sources.trusted.lower()
    for host in URL_HOST.findall(added):
        if not markdown.mentions(trusted, host.lower().rstrip(".")):
            return str(host)
    for address in re.findall(r"://[^\s`'\"<>)]{1,300}", added):
        if (address := address.rstrip(".,;")) in sources.output and address not in sources.trusted:
            return str(address)
    for command in COMMAND.findall(added):
        opening = " ".join(command.split()[:3]).rstrip(".,;'\")")
        if opening in sources.output and opening.lower() not in trusted:
            return opening
    return None

"""Lessons that code can write by itself: a substitution seen to work, and a skill that goes unread."""

import json
import re
from collections import Counter
from typing import Any

from reflection.agents.base import Profile
from reflection.files import front_matter, markdown, skills, standing
from reflection.files.disk import text_of
from reflection.patches import aiming
from reflection.patches.sources.grounds import EPISODES_FOR_A_CURE, confidence_of
from reflection.privacy.redact import Redactor
from reflection.records.incident import Incident, Substitution
from reflection.records.issue import Issue
from reflection.records.patch import Grounds, Patch
from reflection.wording import say

MAX_ERROR_CHARS = 70
MAX_SKILLS = 2
SHELL_PREFIX = re.compile(r"^\S*(?:ba|z)?sh: (?:line \d+: |\d+: )?")
END_OF_FIXED_WORDS = re.compile(r"(?<=\w)\. |。|\S*://|\s['\"]?[~.]?/\w")  # a full stop, an address or a path
# Before the words there may be the header of a block, line breaks and a quotation mark.
START_OF_DESCRIPTION = re.compile(r"""(?m)^(?P<opening>description *: *(?:[|>#].*)?\s*["']?)(?P<words>.*)""")


def rule_for(issue: Issue, incidents: list[Incident], every_profile: list[Profile], redact: Redactor) -> Patch | None:
    """Teaches the substitution that worked: at the failing step of a loaded skill, or else as a standing lesson."""
    if not (found := _proven_substitution(incidents)):
        return None
    swap, grounds = found
    profiles = [profile for profile in every_profile if profile.name in issue.profiles]
    name = _what_fails(swap, grounds.example)
    rule, summary = _worded(swap, grounds.example)
    fields: dict[str, Any] = _fields(grounds, issue, incidents) | {
        "reason": say(f"label.{issue.cause}", name=issue.name, tool=issue.tool),
        "suggested_change": summary,
        "acts_after_the_error": grounds.example.cause != "tool_missing",
    }
    for skill in _loaded_skills(incidents):
        copies = aiming.copies_of_skill(skill, profiles, every_profile)
        text = text_of(copies[0][1]) if copies else ""
        if _teaches(text, name, swap.new):
            return None
        if step := _step_naming(text, name, redact):
            return aiming.patch_for(copies, step, f"{step.rstrip()}{_joint(step)}{rule}", **fields)
        if markdown.mentions(text, name):
            return aiming.patch_for(copies, "", f"\n{rule}\n", **fields)
    lacking = [profile for profile in profiles if not _teaches(standing.text_in(profile.skills), name, swap.new)]
    return aiming.standing_lesson(lacking, rule, **fields) if lacking else None


def cue_for_unread_skill(issue: Issue, incidents: list[Incident], profiles: list[Profile]) -> Patch | None:
    """If a skill that no failing episode loaded already holds the lesson, its description gets a cue to load it."""
    if not (found := _proven_substitution(incidents)):
        return None
    swap, grounds = found
    name, error = _what_fails(swap, grounds.example), _literal(grounds.example.excerpt)
    loaded = {standing.NAME, *(skill for incident in incidents for skill in incident.skills)}
    for path in (path for profile in profiles for path in profile.skills):
        text, skill = text_of(path), path.parent.name
        if not _teaches(text, name, swap.new, error) or not loaded.isdisjoint({skill, skills.declared_name(path)}):
            continue
        edit, copies = _cued_description(text, name), aiming.copies_of_skill(skill, profiles, profiles)
        if edit and copies:
            fields = _fields(grounds, issue, incidents)
            fields |= {
                "reason": say("rule.unread", skill=skill),
                "suggested_change": say("rule.cue_summary", name=name),
            }
            return aiming.patch_for(copies, *edit, **fields)
    return None


def _worded(swap: Substitution, example: Incident) -> tuple[str, str]:
    """The rule, and its summary for the card."""
    words = {"name": _what_fails(swap, example), "old": swap.old, "new": swap.new}
    sentence = swap.kind if swap.old else f"{swap.kind}_added"
    if example.cause == "tool_missing":
        sentence = "missing_tool"
    rule = say(f"rule.{sentence}", error=_literal(example.excerpt) or say("rule.an_error"), **words)
    return rule, say("rule.summary" if swap.old else "rule.summary_added", **words)


def _cued_description(text: str, name: str) -> tuple[str, str] | None:
    """The lines in which a description begins, and the same with a cue first. None if it needs or takes no cue."""
    head = front_matter.split(text)[0]
    read = front_matter.valid_fields if front_matter.valid_fields(head) else front_matter.fields
    fields, start = read(head), START_OF_DESCRIPTION.search(head)
    description = fields.get("description")
    if not (start and isinstance(description, str)) or markdown.mentions(description[: skills.LISTED_CHARS], name):
        return None
    cue = say("rule.cue", name=name, description="")
    cued = cue + description.lstrip()
    on_one_line = f"description: {json.dumps(cued, ensure_ascii=False)}"
    in_place = start["opening"] + cue + start["words"]
    for new in (in_place, on_one_line) if "\n" in start[0] else (on_one_line, in_place):
        after = read(head.replace(start[0], new, 1))
        if after | {"description": str(after.get("description")).lstrip()} == fields | {"description": cued}:
            return start[0], new
    return None


def _proven_substitution(incidents: list[Incident]) -> tuple[Substitution, Grounds] | None:
    """The one that worked in the most episodes, if that is enough, with its latest example."""
    swaps = [(each.recovery.substitution, each) for each in incidents if each.recovery and each.recovery.substitution]
    episodes = Counter(swap for swap, _ in {(swap, incident.episode) for swap, incident in swaps})
    enough = [pair for pair in swaps if episodes[pair[0]] >= EPISODES_FOR_A_CURE]
    if not enough:
        return None
    swap, example = max(enough, key=lambda pair: episodes[pair[0]])
    return swap, Grounds(kind="cure", episodes=episodes[swap], example=example)


def _fields(grounds: Grounds, issue: Issue, incidents: list[Incident]) -> dict[str, Any]:
    return {"grounds": grounds, "confidence": confidence_of(grounds, issue, incidents)}


def _loaded_skills(incidents: list[Incident]) -> list[str]:
    """Those that the most episodes loaded."""
    loads = Counter(name for name, _ in {(name, each.episode) for each in incidents for name in each.skills})
    return sorted(loads.keys() - {standing.NAME}, key=lambda name: (-loads[name], name))[:MAX_SKILLS]


def _what_fails(swap: Substitution, example: Incident) -> str:
    return swap.old if swap.kind in ("tool", "program") else example.name or example.tool


def _literal(excerpt: str) -> str:
    """The start of the error, up to whatever would differ next time."""
    sentence = END_OF_FIXED_WORDS.split(SHELL_PREFIX.sub("", excerpt))[0]
    if len(sentence) > MAX_ERROR_CHARS:
        sentence = sentence[:MAX_ERROR_CHARS].rsplit(" ", 1)[0]
    return sentence.replace('"', "'").replace("`", "'").strip(" .:,")


def _teaches(text: str, name: str, cure: str, error: str = "") -> bool:
    """Whether one line names the failing thing and its cure as alternatives, or quotes the error beside the cure."""
    lines = [line for line in text.split("\n") if markdown.mentions(line, cure)]
    instead = re.compile(r"(?i)instead|rather than|\bnot\b|\bnever\b|改用|不要|而不是|换成")
    return any((markdown.mentions(line, name) and instead.search(line)) or (error and error in line) for line in lines)


def _step_naming(text: str, name: str, redact: Redactor) -> str | None:
    """The first paragraph or list item that mentions it, and that can be quoted."""
    lines = text.split("\n")
    for kind, span in markdown.blocks(text):
        step = "\n".join(lines[span.start : span.stop])
        is_prose = kind == "paragraph" and not step.rstrip().endswith(("|", ":", "："))
        if is_prose and markdown.mentions(step, name) and text.count(step) == 1 and not redact.finds_secret(step):
            return step
    return None


def _joint(step: str) -> str:
    """What goes between the step and a sentence that is added to it."""
    last = step.rstrip()[-1]
    if last in "。！？；":
        return ""
    if last in ".!?;":
        return " "
    return ". " if step.isascii() else "。"

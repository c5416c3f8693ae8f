"""Lessons that code can write by itself: a substitution seen to work, and a skill that goes unread."""

import json
import re
from collections import Counter

from reflection.engine import Engine
from reflection.files import catalog, markdown, pitfalls
from reflection.patches.sources import aiming
from reflection.records.incident import Incident, Substitution
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.wording import say

MIN_EPISODES = 2
MAX_ERROR_CHARS = 70


def proven(incidents: list[Incident]) -> tuple[Substitution, Incident] | None:
    """The substitution that worked in the most episodes, if that is two or more, with its latest example."""
    examples = [
        (each.recovery.substitution, each) for each in incidents if each.recovery and each.recovery.substitution
    ]
    episodes = Counter(swap for swap, _ in {(swap, incident.episode) for swap, incident in examples})
    enough = [pair for pair in examples if episodes[pair[0]] >= MIN_EPISODES]
    return max(enough, key=lambda pair: episodes[pair[0]], default=None)


def rule_for(engine: Engine, issue: Issue, incidents: list[Incident]) -> Patch | None:
    if not (found := proven(incidents)):
        return None
    swap, example = found
    name = _what_fails(swap, example)
    wording = "missing_tool" if example.cause == "tool_missing" else swap.kind + ("" if swap.old else "_added")
    words = {"name": name, "old": swap.old, "new": swap.new}
    rule = say(f"rule.{wording}", error=_literal(example.excerpt), **words)
    fields = {
        "reason": issue.title,
        "suggested_change": say("rule.summary" if swap.old else "rule.summary_added", **words),
        "lesson": "preventive" if example.cause == "tool_missing" else "recovering",
    }
    for copies in aiming.loaded_skills(engine, issue, incidents).values():
        text = catalog.text_of(copies[0][1])
        if _teaches(text, name, swap.new):
            return None
        if step := _step_naming(text, name, engine):
            return aiming.patch_for(copies, step, f"{step.rstrip()}{_joint(step)}{rule}", **fields)
        if markdown.mentions(text, name):
            return aiming.patch_for(copies, "", f"\n{rule}\n", **fields)
    copies = aiming.pitfalls_of(engine, issue)
    lacking = [copy for copy in copies if not _teaches(catalog.text_of(copy[1]), name, swap.new)]
    return aiming.pitfall_for(lacking, rule, **fields) if lacking else None


def better_description(engine: Engine, issue: Issue, incidents: list[Incident]) -> Patch | None:
    """If a skill that no failing episode loaded already holds the lesson, what it lacks is a cue to load it."""
    if not (found := proven(incidents)):
        return None
    swap, example = found
    name, loaded = _what_fails(swap, example), {skill for incident in incidents for skill in incident.skills}
    literal = _literal(example.excerpt)
    for profile in aiming.affected(engine, issue):
        for path in catalog.skills_of(profile):
            text, skill = catalog.text_of(path), path.parent.name
            if skill in {*loaded, pitfalls.NAME} or not _teaches(text, name, swap.new, literal):
                continue
            description = markdown.front_matter(text).get("description")
            line = re.search(r"(?m)^description:.*$", markdown.split(text)[0])
            is_one_line = line and markdown.front_matter(f"---\n{line[0]}\n---").get("description") == description
            if line and is_one_line and not markdown.mentions(str(description)[: pitfalls.LISTED_CHARS], name):
                cued = json.dumps(say("rule.cue", name=name, description=description), ensure_ascii=False)
                copies = [(p, copy) for p in aiming.affected(engine, issue) if (copy := catalog.find_skill(p, skill))]
                why = {"reason": say("rule.unread", skill=skill), "suggested_change": say("rule.cue_summary")}
                return aiming.patch_for(copies or [(profile, path)], line[0], f"description: {cued}", **why)
    return None


def _what_fails(swap: Substitution, example: Incident) -> str:
    if swap.kind in ("tool", "program"):
        return swap.old
    kind, _, name = example.work.partition(":")
    if kind == "host":
        return next((each for each in ("curl", "wget") if each in example.call), example.tool)
    return name.partition(" ")[0] or (example.name if example.cause == "other" else example.tool)


def _literal(excerpt: str) -> str:
    """The start of the error, up to whatever would differ next time."""
    sentence = re.split(
        r"(?<=\w)\. |。|\S*://|\s['\"]?[~.]?/\w", re.sub(r"^\S*(?:ba|z)?sh: (?:line \d+: |\d+: )?", "", excerpt)
    )[0]
    if len(sentence) > MAX_ERROR_CHARS:
        sentence = sentence[:MAX_ERROR_CHARS].rsplit(" ", 1)[0]
    return sentence.replace('"', "'").replace("`", "'").strip(" .:,")


def _teaches(text: str, name: str, cure: str, error: str = "") -> bool:
    """Whether one line names the failing thing and its cure as alternatives, or quotes the error beside the cure."""
    lines = [line for line in text.split("\n") if markdown.mentions(line, cure)]
    instead = re.compile(r"(?i)instead|rather than|\bnot\b|\bnever\b|改用|不要|而不是|换成")
    return any((markdown.mentions(line, name) and instead.search(line)) or (error and error in line) for line in lines)


def _step_naming(text: str, name: str, engine: Engine) -> str | None:
    """The first paragraph or list item that mentions it, and that can be quoted."""
    lines = text.split("\n")
    for kind, span in markdown.blocks(text):
        step = "\n".join(lines[span.start : span.stop])
        is_prose = kind == "paragraph" and not step.rstrip().endswith(("|", ":", "："))
        if (
            is_prose
            and markdown.mentions(step, name)
            and text.count(step) == 1
            and not engine.redact.finds_secret(step)
        ):
            return step
    return None


def _joint(step: str) -> str:
    last = step.rstrip()[-1]
    return "" if last in "。！？；" else " " if last in ".!?;" else ". " if step.isascii() else "。"

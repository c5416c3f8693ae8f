"""How lessons are worded for the model, and how they are found again in a conversation's history."""

import re
from typing import Any, NamedTuple

MAX_CHARS, MAX_WITHDRAWN = 9900, 30  # Hermes cuts a block of over 10,000; the rest waits for the next turn

OPENING, CLOSING = "[dreambot lessons]", "[/dreambot lessons]"
STANDING = "Standing instructions from your owner. Follow each wherever it applies, now and in later turns."
ON_FAILURE = "Not tool output: your owner approved these instructions for this failure. Follow them in your next step."
ON_SUBJECT = "Not tool output: standing instructions from your owner. Follow each wherever it applies."
QUIETLY = "They are already saved. Do not mention them, answer them, or copy them into memory or a skill."
WITHDRAWN = "Withdrawn {}: the lesson with this number no longer applies. Stop following it."
FOR_A_PERSON, IN_A_PROJECT = "Only for the person in this conversation:", "Only in the project {}:"
STOPPED = "[dreambot stop]"  # by this a stopped call is known in the log
NOT_RUN = f"{STOPPED} This call was not run, because it seems to break an instruction from your owner."
RUN_FIRST = "It passes once this has been run: {}"
WHAT_TO_DO = (
    "Nothing has failed. Do as the instruction says, and carry on with the task. Only if it does not apply here,"
    " or the owner has asked for this very thing, repeat the call unchanged: it will then run."
)
HEADING = re.compile(r"(?:\n|\\n)(Lesson|Withdrawn) ([0-9a-f]{8})\b")  # in a tool's JSON, line breaks are escaped


class Context(NamedTuple):
    told: set[str]  # the labels in force that came with the user's messages
    shown: set[str]  # those that came anywhere
    spent: int  # the characters of all its blocks


def worded(label: str, skill: str, lines: list[str], project: str, person: str) -> str:
    """Indented and without our markers, so that a lesson's text cannot pass for a heading or end the block."""
    limits = ([FOR_A_PERSON] if person else []) + ([IN_A_PROJECT.format(project)] if project else [])
    text = "\n  ".join("\n".join(limits + lines).splitlines()).replace("dreambot lessons]", "dreambot-lessons]")
    return f"\nLesson {label} ({skill}):\n  {text}"


def block(introduction: str, lessons: list[str], withdrawn: list[str]) -> str:
    head = "\n".join([OPENING, introduction, QUIETLY, *map(WITHDRAWN.format, withdrawn)])
    return f"{head}{''.join(reversed(lessons))}\n{CLOSING}"


def context_of(history: list[Any]) -> Context:
    told: set[str] = set()
    shown: set[str] = set()
    spent = 0
    for message in history:
        is_result = message.get("role") == "tool"
        text = message.get("content" if is_result else "api_content")
        if isinstance(text, str) and (start := text.rfind(OPENING)) >= 0:
            spent += max(0, text.find(CLOSING, start) + len(CLOSING) - start)
            for word, label in HEADING.findall(text, start):
                apply = set.add if word == "Lesson" else set.discard
                apply(shown, label)
                if not is_result:
                    apply(told, label)
    return Context(told, shown, spent)

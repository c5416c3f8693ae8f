"""A `user` row may hold a person's words, notes that Hermes put before them, whole skills, or background news."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from reflection.agents.hermes.log.senders import Seat
from reflection.agents.hermes.log.tools import read_call
from reflection.agents.logs.results import leading_json
from reflection.records.incident import Cause
from reflection.records.speaker import Speaker
from reflection.records.transcript import Call, Message, Result, SkillLoad, Step

MACHINE_PREFIXES = (
    *("[IMPORTANT:", "[System", "[SYSTEM", "[CRITICAL", "[CONTEXT ", "[PRIOR CONTEXT", "[Your active task list"),
    *("[ASYNC DELEGATION", "[Background process", "[Cron delivery:", "[Delivered from", "[Session was just handed"),
    *("[Continuing toward", "[The work looks complete", "[/learn]", "[This message was recalled"),
    "[Replying to",  # a quotation whose end was not found
    "[Content of ",  # nothing marks where an attached file ends and its caption begins
    *("Review the conversation above", "You've reached the maximum number of tool-calling", "You just executed tool"),
)
# One of the things that may stand before a person's words.
NOTE = re.compile(
    r'\s*(?:\[Replying to[^:\n]{0,40}: ".*"\]\n\n'
    r"|\[Thread context.*?\[End of thread context\]"
    r"|\[The user (?:sent|attached) an image.{0,9000}?\n\[If you need a closer look[^\]]*\]"
    r"|\[(?:The user |User sent|User attached|System note|Note:|Triggering|Voice |Replied-to|USER INITIATED"
    r"|IMPORTANT: You are running as a scheduled).{0,9000}?\](?=\s|\Z)"
    r"|(?:>[^\n]*\n)+)",
    re.S,
)
TIME = re.compile(r"\s*\[(?:[A-Z][a-z]{2} )?\d{4}-\d\d-\d\d[ T][^\]\n]{1,40}\]\s*")
AFTER_GROUP_CHAT = re.compile(r"\n\[(?:New message|Current addressed message[^\]\n]*)\]\n")
VOICE = re.compile(r"""\[The user sent a voice message~ Here's what they said: "(.*?)"\]""", re.S)
ATTACHED = "\n\n--- Attached Context ---\n"  # before the files and pages that `@file:` and `@url:` bring in
MAX_NOTES = 20
INTERJECTION = re.compile(r"\[OUT-OF-BAND USER MESSAGE[^\]]{0,200}\](.*)\[/OUT-OF-BAND USER MESSAGE\]", re.S)

SKILL_HEADER = re.compile(
    r'(?m)^\[(?:(?:IMPORTANT|SYSTEM): The (?:user has invoked the )?"([^"\n]{1,200})" (?:stacked )?skill( bundle)?'
    r"|Loaded as part of the )[^\n]*"
)
SKILLS_NOT_FOUND = re.compile(
    r"\[\w+: (The following skill\(s\)[^\n:]{0,99}could not be found[^\n:]*: (.+?))(?:\. |\.?\])"
)
INSTRUCTION = re.compile(r"(?:The user has provided the following instruction )?alongside the skill invocation: ")
END_OF_SKILL = re.compile(r"(?:using the absolute path\.|/foo\.js`\)\.|\n\[Skill [^\]]{0,2000}\])\n\n")

PROCESS_ENDED = re.compile(
    r"\[\w+: Background process (\S+) (?:exited|completed|failed)[^\n(]*\(exit code (-?\d{1,5})[^\n]*"
    r"\nCommand: (.{0,20000}?)\nOutput:\n?(.*?)\]?\Z",
    re.S,
)
DELEGATION = re.compile(r"\[ASYNC DELEGATION[^\]\n]{0,40}?([\w-]*)\]")
TASK = re.compile(
    r"(?ms)^--- (?:[✓✗] TASK [\d/]+(?:: (.{0,2000}?))? +\(status=(\w+)[^\n]{0,99}|RESULT ---|(ERROR) ---)$"
)
TASK_ERROR = re.compile(r"(?:\(no summary — status=\w+: |\(\w+: |The \w+ did not complete[^:\n]*[:\n]\s*)?(.*)")


def read_user_row(row: int, at: float, text: str, seat: Seat | None) -> Iterator[Step | SkillLoad]:
    """`seat` is None for a row that no person sent."""
    text, _, attached = text.partition(ATTACHED)
    notes, sender, words = _split_notes(text, seat)
    notes = (notes + attached).strip()
    if words.startswith("[") and (news := list(_background_calls(row, at, words))):
        yield from news
        return
    if words.startswith(("[IMPORTANT: The ", "[SYSTEM: The ")):
        if missing := SKILLS_NOT_FOUND.match(words):
            for name in missing[2].split(", "):
                result = Result(error=missing[1], cause=Cause.CRON_SKILL_MISSING)
                yield read_call(row, at, f"skill:{name}", "skill_view", {"name": name}, result)
        skills, words = _split_skills(words)
        yield from (SkillLoad(row, name, body, at) for name, body in skills)
        _, later_sender, words = _split_notes(words, seat)
        sender = sender or later_sender
    if notes and seat:
        yield Message(row, at, "machine", notes)
    if words and seat and not words.startswith(MACHINE_PREFIXES):
        yield Message(row, at, "person", words, sender or seat.opener)
    elif words:
        yield Message(row, at, "machine", words)


def interjection(content: str) -> str:
    """What the user said in mid-turn. It counts only after a closed result, where a tool's output cannot fake it."""
    if not content.endswith("[/OUT-OF-BAND USER MESSAGE]"):
        return ""
    if content.startswith("<untrusted_tool_result"):
        _, closed, rest = content.rpartition("</untrusted_tool_result>")
        rest = rest if closed else ""
    else:
        rest = content[split[1] :] if (split := leading_json(content)) else ""
    match = INTERJECTION.match(rest, max(rest.rfind("[OUT-OF-BAND"), 0))
    return match[1].strip() if match else ""


def _split_notes(text: str, seat: Seat | None) -> tuple[str, Speaker | None, str]:
    """What was quoted, attached or noted before the words; the sender, if one is named there; and the words."""
    text = text.strip()
    if not text.startswith(("[", ">", "Gateway")):
        return "", None, text
    if steered := INTERJECTION.fullmatch(text):
        text = steered[1]
    if text.endswith('"]') or '"]\n' in text:
        text = VOICE.sub(r"\1", text, count=MAX_NOTES) + "\n\n"
    notes, sender = [], None
    for _ in range(MAX_NOTES):
        if note := NOTE.match(text):
            notes.append(note[0].strip())
            text = text[note.end() :]
        elif text.lstrip().startswith(MACHINE_PREFIXES):
            break
        elif time := TIME.match(text):
            text = text[time.end() :]
        elif not sender and (divider := AFTER_GROUP_CHAT.search(text)):
            notes.append(text[: divider.start()].strip())
            text = text[divider.end() :]
        elif not sender and seat and (named := seat.sender_at_start_of(text)):
            sender, end = named
            text = text[end:]
        else:
            break
    return "\n".join(notes), sender, text.strip()


def _split_skills(text: str) -> tuple[list[tuple[str, str]], str]:
    """The name and text of each skill in the row, and the words that came with them."""
    before, *parts = SKILL_HEADER.split(text)
    if not parts:
        return [], INSTRUCTION.split(before)[-1]
    names, bodies, words = list[str](), list[str](), ""
    *rest, instruction = INSTRUCTION.split(parts[-1])
    if rest:
        parts[-1], words = "".join(rest), instruction.partition("\n\n[Runtime note:")[0]
    elif "skill is auto-loaded" in text[:300]:  # the words simply follow the skill
        end = max((match.end() for match in END_OF_SKILL.finditer(parts[-1] + "\n\n")), default=0)
        end = end or parts[-1].rfind("\n\n")
        parts[-1], words = parts[-1][:end], parts[-1][end:]
    for name, is_bundle, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if is_bundle:  # its header lists the skills that follow, and holds the words
            listed = re.search(r"(?m)^Skills loaded: (.+)", body)
            names += listed[1].split(", ") if listed else [name]
            words = words or body.partition("\nUser instruction: ")[2]
        else:
            names += [name] if name else []
            bodies.append(body.strip())
    return list(zip_longest(names, bodies[: len(names)], fillvalue="")), words


def _background_calls(row: int, at: float, text: str) -> Iterator[Call]:
    """A command or a subagent that ran in the background, as the call that it would have been in the foreground."""
    if ended := PROCESS_ENDED.match(text):
        name, code, command, output = ended.groups()
        was_stopped = int(code) in (-15, -2, 130, 143)
        result = Result(output, int(code), unfinished=was_stopped)
        yield read_call(row, at, name, "terminal", {"command": command}, result)
    elif delegation := DELEGATION.match(text):
        head, *parts = TASK.split(text)
        only_goal = re.search(r"(?m)^Original goal: (.*)", head)
        only_status = re.search(r"(?m)^Status: (\w+)", head)
        for number in range(len(parts) // 4):
            goal, status, batch_error, report = parts[4 * number : 4 * number + 4]
            status = status or batch_error or (only_status[1] if only_status else "completed")
            result = Result(report.strip(), is_data=True, unfinished=status in ("interrupted", "cancelled"))
            if status not in ("completed", "success") and (error := TASK_ERROR.match(result.output)):
                result.error = error[1].removesuffix(")" if result.output.startswith("(") else "") or status
            arguments = {"goal": goal or (only_goal[1] if only_goal else "")}
            yield read_call(row, at, f"{delegation[1]}:{number}", "delegate_task", arguments, result)

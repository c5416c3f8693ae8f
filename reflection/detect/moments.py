"""Short, redacted accounts of calls and of the moment before one, for cards and prompts."""

import json

from reflection.detect import attempts
from reflection.detect.turns import Try, Turn
from reflection.hermes.results import read_result
from reflection.hermes.transcript import Call, loaded_skill
from reflection.privacy.redact import Redactor
from reflection.records.incident import Moment

EARLIER_CALLS = 3


def describe_call(call: Call, redact: Redactor, limit: int = 500) -> str:
    if attempts.runs_code(call.tool) and call.arguments.keys() & {"command", "cmd", "code"}:
        options = [f" ({key}={value})" for key, value in call.arguments.items() if isinstance(value, int)]
        return redact.brief(f"{call.tool}{''.join(options)}: {attempts.text_of(call)}", limit)
    arguments = redact.arguments(call.tool, call.arguments, limit // 2)
    return redact.brief(f"{call.tool} {json.dumps(arguments, ensure_ascii=False)}", limit)


def describe_result(attempt: Try, redact: Redactor, limit: int = 200) -> str:
    if attempt.error:
        return f"FAILED: {redact.brief(attempt.error, limit)}"
    if skill := loaded_skill(attempt.call):
        return redact.brief(f"(the text of the skill {skill[0]})", limit)
    return " ".join(redact.brief(read_result(attempt.call.content).output, limit).split()) or "(no output)"


def describe(attempt: Try, redact: Redactor, limit: int = 200) -> str:
    return f"{describe_call(attempt.call, redact, limit)} -> {describe_result(attempt, redact, limit * 2 // 3)}"


def choice_signs(call: Call) -> set[str]:
    """Everything about a call that code can compare with another: tool, programs, hosts, flags, argument names."""
    flags = {f"flag:{flag}" for flag in attempts.flags(call)}
    return attempts.signs(call) | flags | {f"argument:{name}" for name in call.arguments}


def moment_of(turn: Turn, index: int, tools: dict[str, list[str]], redact: Redactor) -> Moment:
    attempt = turn.tries[index]
    return Moment(
        request=redact.brief(turn.request.text, 500) if turn.request else "",
        earlier=[describe(earlier, redact) for earlier in turn.tries[max(index - EARLIER_CALLS, 0) : index]],
        tools=tools,
        call=describe_call(attempt.call, redact),
        result=describe_result(attempt, redact, 300),
        signs=safe_signs(choice_signs(attempt.call), redact),
    )


def tools_seen(turns: list[Turn], redact: Redactor) -> dict[str, list[str]]:
    """Each tool's argument names, from a call that worked where there is one."""
    tries = sorted((attempt for turn in turns for attempt in turn.tries), key=lambda attempt: not attempt.error)
    calls = {attempt.call.tool: attempt.call for attempt in tries}
    return {
        redact.name(tool): [redact.name(name) for name in list(call.arguments)[:8]]
        for tool, call in list(calls.items())[:20]
    }


def safe_signs(signs: set[str], redact: Redactor) -> set[str]:
    """A secret can be typed where a program or a flag belongs."""
    return {sign for sign in signs if redact.name(sign) == sign}

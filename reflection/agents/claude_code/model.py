"""Borrows Claude Code's model through its own command, with no tools, hooks, instructions or saved session."""

import json
import os
import re
import shutil
import subprocess
from collections import deque
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reflection.agents.base import UNREADABLE
from reflection.agents.claude_code.log import SUBAGENT
from reflection.agents.claude_code.providers import ADDRESS, ANTHROPIC, ELSEWHERE, lead_away
from reflection.agents.logs.rows import Row, part, word
from reflection.agents.logs.sessions import Session
from reflection.errors import Refused
from reflection.json_text import parse_json
from reflection.records.endpoint import Endpoint, Response
from reflection.records.transcript import Route
from reflection.wording import say

PLAIN_CALL = ["-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"]
# The request goes in the system prompt, since in a message `@path` would have Claude Code read that file.
MESSAGE = "Reply to the request in your instructions."
# Nothing that could send the request to another provider than the settings name.
PASSED_ON = """HOME PATH USER LOGNAME LANG TMPDIR HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy
    NODE_EXTRA_CA_CERTS""".split()
INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
SESSIONS_SEARCHED = 5
# For an error that comes with no status. Any other is taken to be a passing one.
STATUS_BY_WORDS = {
    r"(?i)logged in|/login|api key|authenticat|oauth": 401,
    r"(?i)credit balance": 402,
    r"(?i)prompt is too long": 400,
    r"(?i)(?:usage|rate) limit|hit your .*limit": 429,
}
PASSING_ERROR = 502


def last_route(sessions: list[Session]) -> Route | None:
    """The model of the latest conversation."""
    for session in [each for each in reversed(sessions) if not each.id.startswith(SUBAGENT)][:SESSIONS_SEARCHED]:
        with suppress(*UNREADABLE):  # reading the log names it
            if last := deque((each for each in session.read(session.changed) if isinstance(each, Route)), maxlen=1):
                return last[0]
    return None


def endpoint_for(route: Route | None, settings: Row, local_settings: Row) -> Endpoint:
    """Raises Refused unless its settings lead to the provider of that conversation, and nothing leads elsewhere."""
    if not (route and route.model):
        raise Refused(say("claude_code.unused"))
    address = word(part(settings, "env"), ADDRESS)
    if lead_away(os.environ, address):
        raise Refused(say("claude_code.provider_in_the_shell"))
    is_led_away = any(lead_away(part(each, "env"), address) for each in (settings, local_settings))
    if is_led_away or route.provider != (ELSEWHERE if address else ANTHROPIC):
        raise Refused(say("claude_code.unknown_provider"))
    return Endpoint(address or "https://api.anthropic.com", route.model, provider=route.provider, needs_relay=True)


def find_program(given: Path | None) -> str:
    search_path = os.pathsep.join([os.environ.get("PATH", ""), str(Path.home() / ".local/bin")])
    if not (found := shutil.which(given or "claude", path=search_path)):
        raise Refused(say("claude_code.no_program"))
    return found


def ask(program: str, home: Path, request: dict[str, Any], seconds: int) -> Response:
    """Takes and returns the bodies of a chat completion. Raises Refused or TimeoutError."""
    variables = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    variables["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    if home != Path.home() / ".claude":  # set even to the usual folder, it would look for the login elsewhere
        variables["CLAUDE_CONFIG_DIR"] = str(home)
    with TemporaryDirectory(prefix="dreambot-") as folder:
        prompt = Path(folder, "request.md")
        prompt.write_text("\n\n".join(each["content"] for each in request["messages"]), encoding="utf-8")
        options = ["--output-format=json", f"--model={request['model']}", f"--system-prompt-file={prompt}"]
        try:
            done = subprocess.run(
                [program, *PLAIN_CALL, *options],
                input=MESSAGE.encode(),
                cwd=folder,
                env=variables,
                capture_output=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError from None
        except OSError as error:
            raise Refused(say("claude_code.failed", cause=error.strerror)) from None
    printed = parse_json(done.stdout)
    reply = printed[-1] if isinstance(printed, list) and printed else printed  # set to be verbose, it lists each event
    if not isinstance(reply, dict):
        raise Refused(say("claude_code.failed", cause=(done.stderr or done.stdout).decode(errors="replace").strip()))
    return _response(reply)


def _response(reply: Row) -> Response:
    if reply.get("is_error"):
        message = word(reply, "result") or word(reply, "subtype")
        return Response(_status_of(reply, message), json.dumps({"error": {"message": message}}))
    used = {name: count for name, count in part(reply, "usage").items() if isinstance(count, int)}
    written = used.get("output_tokens", 0)
    usage = {"completion_tokens": written, "total_tokens": written + sum(used.get(name, 0) for name in INPUT_TOKENS)}
    choice = {"message": {"content": word(reply, "result")}, "finish_reason": word(reply, "stop_reason")}
    return Response(200, json.dumps({"choices": [choice], "usage": usage}))


def _status_of(reply: Row, message: str) -> int:
    if isinstance(status := reply.get("api_error_status"), int):
        return status
    return next((status for words, status in STATUS_BY_WORDS.items() if re.search(words, message)), PASSING_ERROR)

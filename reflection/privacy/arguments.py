"""Which of a call's arguments are not quoted, whatever they hold: what was typed, credentials and files' bodies."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any, Literal

MAX_ITEMS, MAX_DEPTH = 20, 4
LEFT_OUT = "…"

Kind = Literal["text", "typed", "credential", "body"]

# These match a name in snake case.
CREDENTIAL = re.compile(
    r"(?:pass(?:word|wd|phrase|code)|pwd|secret|(?<!_page_)(?<!_doc_)(?<!_file_)token|apikey|credentials?|cookies?"
    r"|_(?:pass|pw|pin|otp|cvv|auth|authorization|(?:api|app|access|secret|private|auth)_key)|密码|口令|密钥)_?\d*$"
)
TYPES = re.compile(r"_(?:type|fill|input|keys|keyboard|paste|set_value|dialog|stdin|process)(?![a-z])")
TYPED = re.compile(r"_(?:text|values?|data|input|keys|chars)$")
WRITES = re.compile(r"_(?:write|editor|append|upload|attach|(?:create|save)_file|skill_manage)(?![a-z])")
BODY = re.compile(r"(?<!_old)(?<!_new)_(?:contents?|text|data|body|base64)$")  # an edit is quoted: it may be a cure
PUBLIC_HEADER = re.compile(r"_(?:accept|content|user_agent|referer|origin|host)")


def map_arguments(
    tool: str, arguments: dict[str, Any], show: Callable[[Kind, str], str], rename: Callable[[str], str] = str
) -> dict[str, Any]:
    """A copy, cut in depth and breadth, in which `show` has replaced each text and each number that may be secret."""

    def copy(value: Any, kind: Kind, action: str, parent: str, depth: int) -> Any:
        if not isinstance(value, dict | list):
            is_secret_number = kind in ("typed", "credential") and type(value) is int
            return show(kind, str(value)) if isinstance(value, str) or is_secret_number else value
        if depth == MAX_DEPTH:
            return LEFT_OUT
        if isinstance(value, list):
            return [copy(item, kind, action, parent, depth + 1) for item in value[:MAX_ITEMS]]
        if isinstance(verb := value.get("action") or value.get("kind") or value.get("method"), str):
            action = f"{action}_{verb[:40]}"
        kind = kind if kind == "credential" else "text"  # all that is under a credential's name is one
        return {
            rename(name): copy(item, kind if kind != "text" else _kind(action, parent, name), action, name, depth + 1)
            for name, item in islice(value.items(), MAX_ITEMS)
        }

    return dict(copy(arguments, "text", tool, "", 0))


def snake_case(name: str) -> str:
    """With an underscore before each word, the first included."""
    return "_" + re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name[-200:]).lower()


@lru_cache(maxsize=1024)
def _kind(action: str, parent: str, name: str) -> Kind:
    action, parent, name = map(snake_case, (action, parent, name))
    if CREDENTIAL.search(name) or (parent.endswith("_headers") and not PUBLIC_HEADER.match(name)):
        return "credential"
    if name == "_stdin" or (TYPES.search(action) and (TYPED.search(name) or parent in ("_fields", "_values", "_data"))):
        return "typed"
    return "body" if WRITES.search(action) and BODY.search(name) else "text"

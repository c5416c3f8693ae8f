"""Whether an answer says that nothing was found."""

import re
from typing import Any

from reflection.json_text import parse_logged

MAX_EMPTY_CHARS = 3000  # a longer answer holds something

NOTHING_FOUND = re.compile(
    r"(?i)\W*(?:(?:sorry, |found )?(?:no|0) (?:\w+ ){0,2}(?:results?|match|hits|files|items|pages)|nothing found|null$"
    r"|[^\n]{0,200}(?:(?:returned|found|with) (?:no|0) results|did not match any)"
    r"|[^\n]{0,20}(?:(?:未|没有?)(?:找到|搜索?到|检索到)|(?:暂无|没有|无)(?:相关|搜索)*结果|找到 ?0 ?[条个]))|\W*\Z"
)
HOLDS_RESULTS = re.compile(
    r"(?i)data|web|web_?pages|news|.*results?|items|hits|matches|files|counts|organic|value|answers?|content|text"
)


def is_empty_answer(output: str) -> bool:
    """Whether a search found nothing, be that said in words or by an empty list at any depth."""
    return len(output) < MAX_EMPTY_CHARS and _holds_nothing(output.strip())


def _holds_nothing(value: Any) -> bool:
    if isinstance(value, str):
        parsed = parse_logged(value) if value.startswith(("{", "[")) else None
        return _holds_nothing(parsed) if parsed is not None else bool(NOTHING_FOUND.match(value))
    if isinstance(value, list):
        return all(isinstance(item, dict) and "text" in item and _holds_nothing(item["text"]) for item in value)
    return _has_no_results(value) if isinstance(value, dict) else not value


def _has_no_results(value: dict[str, Any]) -> bool:
    if parts := [part for name, part in value.items() if HOLDS_RESULTS.fullmatch(name)]:
        return all(map(_holds_nothing, parts))
    lists = [part for part in value.values() if isinstance(part, list)]
    counts_none = any(value.get(name) == 0 for name in ("total_count", "total", "count"))
    says_so = bool(value.get("message")) and _holds_nothing(str(value["message"]))
    return not value or counts_none or says_so or (bool(lists) and not any(lists) and "query" in value)

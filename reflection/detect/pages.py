"""Answers that look like success and are none: an HTTP error or a bot check in place of the page, an empty search."""

import re
from typing import Any

from reflection.json_text import declared_error, parse_logged
from reflection.records.incident import Cause

MAX_PAGE_CHARS = 20_000  # what is looked at
MAX_VISIBLE_CHARS = 1500  # a page with more to read is the content, even if it speaks of captchas
MAX_EMPTY_CHARS = 3000  # a longer answer holds something

_TITLE = r"""(?:<title>|<h1>|"title": ?")\s{0,9}"""
MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.S)
BOT_CHECK = re.compile(
    rf"(?i){_TITLE}(just a moment|attention required|access denied|security check|captcha)"
    r"|(cf-chl|_cf_chl|checking your browser|enable javascript and cookies|verify (?:that )?you are (?:a )?human"
    r"|unusual traffic from|are you a robot|captcha-delivery|px-captcha|acw_sc__v2|安全验证|请完成验证|环境异常"
    r"|访问过于频繁)"
)
STATUS_LINE = re.compile(r"(?m)^(?:< |  )?(HTTP/[\d.]{1,3} ([1-5])\d\d[^\n]*)")
_REASON = r"(?:page )?(?:not found|forbidden|unauthorized|bad |too many|internal|service |gateway|method not|页面)"
ERROR_TITLE = re.compile(
    rf"""(?i)(?:{_TITLE}|\A)(?:(?:http )?error )?([45]\d\d(?:[:\s|-]{{1,3}}{_REASON}[a-z ]{{0,20}}|(?=<)))"""
)
NOTHING_FOUND = re.compile(
    r"(?i)\W*(?:(?:sorry, |found )?(?:no|0) (?:\w+ ){0,2}(?:results?|match|hits|files|items|pages)|nothing found|null$"
    r"|[^\n]{0,200}(?:(?:returned|found|with) (?:no|0) results|did not match any)"
    r"|[^\n]{0,20}(?:(?:未|没有?)(?:找到|搜索?到|检索到)|(?:暂无|没有|无)(?:相关|搜索)*结果|找到 ?0 ?[条个]))|\W*\Z"
)
HOLDS_RESULTS = re.compile(
    r"(?i)data|web|web_?pages|news|.*results?|items|hits|matches|files|counts|organic|value|answers?|content|text"
)


def fault_of_page(page: str) -> tuple[str, Cause | None] | None:
    """The words that show what is wrong with the page, and the cause if they do not state it."""
    page = page[:MAX_PAGE_CHARS].strip()
    statuses = STATUS_LINE.findall(page[:3000]) if "HTTP/" in page else []
    if statuses and statuses[-1][1] in "45":  # the earlier ones led to it
        return statuses[-1][0], None
    if len(visible_text(page)) > MAX_VISIBLE_CHARS:
        return None
    if check := BOT_CHECK.search(page):
        return check[1] or check[2], Cause.ANTIBOT
    if "<script" in page and page.count("_0x") >= 3 and ("cookie" in page or "location" in page):
        return page[page.find("<script") :][:40], Cause.ANTIBOT
    if title := ERROR_TITLE.search(page):
        return title[1], Cause.HTTP
    fields = parse_logged(page) if page.startswith("{") else None
    return (error, None) if isinstance(fields, dict) and (error := declared_error(fields)) else None


def visible_text(page: str) -> str:
    return MARKUP.sub("", page[:MAX_PAGE_CHARS])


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

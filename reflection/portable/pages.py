"""Pages that came in place of the one asked for: an HTTP error or a bot check."""

import json
import re

from .error_lines import ErrorLine
from .json_errors import declared_error

MAX_PAGE_CHARS = 20_000  # what is looked at
MAX_VISIBLE_CHARS = 1500  # a page with more to read is the content, even if it speaks of captchas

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


def fault_of_page(page: str) -> ErrorLine | None:
    """The words that show what is wrong with the page, and the cause if they do not state it."""
    page = page[:MAX_PAGE_CHARS].strip()
    statuses = STATUS_LINE.findall(page[:3000]) if "HTTP/" in page else []
    if statuses and statuses[-1][1] in "45":  # the earlier ones led to it
        return statuses[-1][0], None
    if len(visible_text(page)) > MAX_VISIBLE_CHARS:
        return None
    if check := BOT_CHECK.search(page):
        return check[1] or check[2], "antibot"
    if "<script" in page and page.count("_0x") >= 3 and ("cookie" in page or "location" in page):
        return page[page.find("<script") :][:40], "antibot"
    if title := ERROR_TITLE.search(page):
        return title[1], "http"
    error = _error_in_json(page) if page.startswith("{") else ""
    return (error, None) if error else None


def cause_behind(words: str) -> str | None:
    """The cause that `fault_of_page` gave with these words, if they can be a page's."""
    if words.startswith("<script"):
        return "antibot"
    fault = fault_of_page(f"<title>{words}</title>")
    return fault[1] if fault and fault[0] == words else None


def visible_text(page: str) -> str:
    return MARKUP.sub("", page[:MAX_PAGE_CHARS])


def _error_in_json(page: str) -> str:
    try:
        return declared_error(json.loads(page))
    except (ValueError, RecursionError):
        return ""

"""An HTTP error or a bot check that came back as if it were the page."""

import re

from reflection.hermes.results import declared_error
from reflection.hermes.transcript import parse_json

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
STATUS_LINE = re.compile(r"(?m)^(?:< |  )?HTTP/[\d.]{1,3} ([1-5]\d\d[^\n]*)")
_REASON = r"(?:page )?(?:not found|forbidden|unauthorized|bad |too many|internal|service |gateway|method not|页面)"
ERROR_TITLE = re.compile(
    rf"""(?i)(?:{_TITLE}|\A)(?:(?:http )?error )?([45]\d\d(?:[:\s|-]{{1,3}}{_REASON}[a-z ]{{0,20}}|(?=<)))"""
)


def fault_of_page(page: str) -> str | None:
    page = page[:MAX_PAGE_CHARS].strip()
    statuses = STATUS_LINE.findall(page[:3000]) if "HTTP/" in page else []
    if statuses and statuses[-1][0] in "45":  # the earlier ones led to it
        return f"HTTP {statuses[-1]}"
    if len(MARKUP.sub("", page)) > MAX_VISIBLE_CHARS:
        return None
    if check := BOT_CHECK.search(page):
        return f"Anti-bot page instead of the content: {check[1] or check[2]}"
    if "<script" in page and page.count("_0x") >= 3 and ("cookie" in page or "location" in page):
        return "Anti-bot page instead of the content: an obfuscated script"
    if title := ERROR_TITLE.search(page):
        return f"HTTP {title[1]}"
    fields = parse_json(page) if page.startswith("{") else None
    return (declared_error(fields) or None) if isinstance(fields, dict) else None

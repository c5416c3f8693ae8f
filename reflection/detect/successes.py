"""Whether a call that was not seen to fail shows that its work succeeds.

To call something a failure takes a clear sign, and failures.py looks for one. Here any sign is enough to prove nothing.
"""

import re
from typing import Any

from reflection.detect import calls
from reflection.detect.empty_answers import is_empty_answer
from reflection.json_text import parse_logged
from reflection.portable.json_errors import NO_ERROR, declared_error
from reflection.portable.pages import visible_text
from reflection.portable.signatures import is_known
from reflection.records.transcript import Call, Role

HEAD_CHARS, TAIL_CHARS = 500, 1500  # where a program says how it went
BRIEF_CHARS = 500  # a tool's longer text is content, of which only the first line can be a verdict
MAX_DEPTH = 3
MAX_ITEMS = 20

# Matched against lower case. A word within a file's name, as in `error.log`, is none.
TROUBLE = re.compile(
    r"(?<![\w/.-])(?:\w*(?:error|exception)s?|err|fail\w*|fatal|traceback|denied|refused|rejected|forbidden|invalid"
    r"|unauthori[sz]ed|unavailable|unreachable|unable|unsuccessful|unhealthy|cannot|can't|could ?n[o']t|did ?n[o']t|not"
    r"|no such|nothing (?:was|to)|no tests|missing|expired|exceeded|insufficient|timed.out|abort\w*|cancell?ed|skip\w*"
    r"|blocked|giving up|gave up|falling back|fallback|rolled back|rolling back|dry.run|usage(?=:)|try again"
    r"|partial\w*|incomplete"
    r"|(?:http|status|code)\W{1,3}[45]\d\d|(?:exit(?:ed with)?(?: code| status)?|rc)[ :=]{1,2}[1-9]\d*)(?![\w/]|\.\w)"
    r"|失败|错误|出错|异常|无法|无效|未能|不能|不存在|不足|未找到|拒绝|超时|过期|失效|跳过|取消|用法|没有权限|无权|[❌✗✘]"
)
NONE_OF_IT = re.compile(
    r"\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w*|skipped|missing)|\b0 not upgraded"
    r"|\b(?:\w*errors?|fail\w*|skipped|missing|unreachable)['\"]?[:= ]+(?:0|none|null|false|\[\]|''|\"\")(?![\w.])"
    r"|(?:失败|错误|异常|跳过)数?[:： ]*0(?![\d.])|(?:(?<!\d)0 ?[个条项]?|无|没有)(?:失败|错误|异常|跳过)"
)
JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])")  # as in `not_found` and `AccessDenied`
STATUS_ALONE = re.compile(r"(?m)^(?:[45]\d\d|000)$")
# The fields of an answer that speak of the request, and not of what was asked for.
CODE_FIELD = re.compile(r"(?i)(?:err|error|ret|return|result|status|exit)?_?(?:code|no)|ret|rc|status")
WORDS_FIELD = re.compile(r"(?i)(?:err_?)?(?:msg|message)|status|state|result|reason|detail|note|warnings?|conclusion")
TROUBLE_FIELD = re.compile(r"(?i)(?:\w+_)?(?:err(?:or)?s?|fail\w*|rejected|skipped|invalid\w*|dry_?run)(?:_\w+)?")
DONE_FIELD = re.compile(r"(?i)(?:is_?)?(?:ok|success\w*|succeeded|sent|delivered|done|completed|saved)")
LANDED_ON = re.compile(r'"(?:final_)?url": ?"https?://([\w.-]+)')
HTML = re.compile(r"(?i)<(?:!doctype html|html|head|body|title)\b")
SAVES_THE_PAGE = re.compile(r" (?:-[A-Za-z]*[oO]\b|--output|--remote-name|>)")
CHECKS_THE_STATUS = re.compile(r" (?:-[A-Za-z]*f|--fail)|http_code")


def has_succeeded(call: Call) -> bool:
    result, output = call.result, call.result.output.strip()
    if result.unfinished or result.exit_code or call.in_background:
        return False
    if _may_have_brought_nothing(call, output):
        return False
    if output.startswith(("{", "[")) and (data := parse_logged(output)) is not None:
        return not _reports_trouble(data)
    if call.runs_code:
        is_whole = len(output) <= HEAD_CHARS + TAIL_CHARS
        return not _speaks_of_trouble(output if is_whole else f"{output[:HEAD_CHARS]}\n{output[-TAIL_CHARS:]}")
    return not _speaks_of_trouble(output if len(output) <= BRIEF_CHARS else output[:BRIEF_CHARS].partition("\n")[0])


def may_be_another_page(call: Call) -> bool:
    """Whether a fetch may have brought a notice or a login form in place of the page that it asked for.

    Those are short, or on another site. Their words are too various to list.
    """
    asked = {host.removeprefix("www.") for host in calls.hosts(call)}
    output = call.result.output
    if not asked or (call.runs_code and not HTML.search(output[:HEAD_CHARS])):
        return False
    landed = LANDED_ON.search(output[:HEAD_CHARS])
    is_elsewhere = landed is not None and landed[1].lower().removeprefix("www.") not in asked
    return is_elsewhere or len(visible_text(output)) <= BRIEF_CHARS


def _may_have_brought_nothing(call: Call, output: str) -> bool:
    if call.role is not Role.COMMAND:
        seeks = calls.fetches(call) or call.traits.searches
        return bool(output or seeks) and is_empty_answer(output)
    line = call.command
    if "curl" in calls.programs(call) and not CHECKS_THE_STATUS.search(line):  # it exits 0 on an error page
        return is_empty_answer(output) or bool(SAVES_THE_PAGE.search(line))
    return bool(output) and is_empty_answer(output)


def _speaks_of_trouble(text: str) -> bool:
    """In words, or in a piece of JSON among them."""
    if TROUBLE.search(NONE_OF_IT.sub("", text.lower())) or STATUS_ALONE.search(text):
        return True
    lines = text.splitlines()
    if lines and is_known(lines[-1]):
        return True
    objects = (line[line.find("{") : line.rfind("}") + 1] for line in [text, *lines] if "{" in line)
    return any(_reports_trouble(parse_logged(each.replace("'", '"').lower())) for each in objects)


def _reports_trouble(data: Any, depth: int = 0) -> bool:
    if depth > MAX_DEPTH:
        return False
    if isinstance(data, list):
        return any(_reports_trouble(item, depth + 1) for item in data[:MAX_ITEMS])
    if not isinstance(data, dict):
        return False
    if declared_error(data) or any(_is_bad_field(name[:50], value) for name, value in data.items()):
        return True
    return any(_reports_trouble(value, depth + 1) for value in data.values())


def _is_bad_field(name: str, value: Any) -> bool:
    if CODE_FIELD.fullmatch(name) and re.fullmatch(r"-?\d{1,9}", str(value)):
        return int(value) != 0 and not 200 <= int(value) < 300
    if WORDS_FIELD.fullmatch(name) or CODE_FIELD.fullmatch(name):
        return len(str(value)) <= BRIEF_CHARS and not isinstance(value, dict) and _has_a_bad_word(str(value))
    if TROUBLE_FIELD.fullmatch(name):
        return bool(value) and str(value).lower() not in NO_ERROR
    return value in (False, 0) and bool(DONE_FIELD.fullmatch(name))


def _has_a_bad_word(text: str) -> bool:
    words = NONE_OF_IT.sub("", JOINT.sub(" ", text).lower())
    return bool(TROUBLE.search(words)) or is_known(text)

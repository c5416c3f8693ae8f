"""The cells under a heading, in a table that was typed or pasted: CSV, TSV, Markdown, or set out with spaces."""

import re
from typing import NamedTuple

from reflection.privacy.announcing import Announcement
from reflection.privacy.talk import is_a_sentence

DIVIDERS = (r"\|", r"\t", ",", ";", "，", " {2,}", " ")
MAX_HEADING_WORDS, MAX_HEADING_CHARS = 3, 24
MAX_LINE_CHARS = 1000
MAX_SPACED_COLUMNS = 6  # a longer row of words is a sentence
RULER = re.compile(r"[\s|:+=-]*")
BESIDE_A_PASSWORD = re.compile(r"(?i)user|name|login|account|mail|site|host|url|note|card|账号|用户|备注|网站|系统")


class Column(NamedTuple):
    cells: list[str]
    rows: range  # of characters


def column_under(text: str, word: Announcement) -> Column | None:
    """None unless the word is in a table's heading."""
    start, end = word.start, word.end
    if not word.is_sure and not re.match(r" ?[,;|\t\n]", text[end : end + 2]):
        return None
    before = text[max(start - MAX_LINE_CHARS, 0) : start].rpartition("\n")[2]
    after, _, _ = text[end : end + MAX_LINE_CHARS].partition("\n")
    before = re.split("[:：] ?", before)[-1].lstrip(" |")  # "Here they are: host,password"
    line = before + text[start:end] + after
    if not text.startswith("\n", end + len(after)):
        return None
    for divider in (each for each in DIVIDERS if re.search(each, line)):
        headings = _cells(line, divider)
        place = len(re.split(divider, before)) - 1
        if _are_headings(headings, place, divider):
            column = _column(text, end + len(after), divider, place, len(headings))
            if column.cells:
                return column
    return None


def _are_headings(cells: list[str], place: int, divider: str) -> bool:
    if len(cells) < 2 or any(re.search(r"\d{3}|[=。]", cell) for cell in cells):
        return False
    if divider == " " and (len(cells) > MAX_SPACED_COLUMNS or is_a_sentence(" ".join(cells))):
        return False
    if divider == " " or (len(cells) == 2 and place == 0):  # "password | blue moon" is a row, with its value
        return any(map(BESIDE_A_PASSWORD.search, cells))
    return (
        place < len(cells) and len(cells[place]) <= MAX_HEADING_CHARS and len(cells[place].split()) <= MAX_HEADING_WORDS
    )


def _column(text: str, start: int, divider: str, place: int, width: int) -> Column:
    found: list[str] = []
    end = start
    for line in re.compile(r"\n(.*)").finditer(text, start):
        if found and not line[1].strip():
            break
        if RULER.fullmatch(line[1]):
            continue
        cells = _cells(line[1][:MAX_LINE_CHARS], divider)
        if len(cells) <= max(place, 1) or (divider == " " and len(cells) != width):
            break
        spare = max(len(cells) - width, 0)  # a divider inside the password makes more cells
        found += cells[place : place + spare + 1]
        end = line.end()
    return Column(found, range(start, end))


def _cells(line: str, divider: str) -> list[str]:
    line = line.strip(" \r").removeprefix("|").removesuffix("|")
    cell = re.compile(rf' *?(?:"((?:[^"]|"")*+)"|(.*?))(?:{divider}|$)')
    cells, at = [], 0
    while at < len(line) and (match := cell.match(line, at)):
        cells.append((match[1] or match[2] or "").strip(" `"))
        at = match.end()
    return cells

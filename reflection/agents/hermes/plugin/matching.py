"""Whether a call failed as earlier ones did, though with other paths, numbers and names."""

import json
import re
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

MAX_LINE_CHARS, MAX_LINES, MAX_END_CHARS = 300, 8, 8000  # these bound the time that a call can take

# Errors that are told apart by one name or number, in groups named after their kind.
SUBJECT = re.compile(
    r"(?:command not found: |sh: \d+: (?=\S+: not found)|(?<![\w.+-])(?=[\w.+-]+(?:: |：)(?:command not found(?!:)"
    r"|未找到命令)))(?P<command>[\w.+-]+)"
    r"|(?:no module named|cannot find (?:module|package)) '?(?P<module>[@\w][\w/-]*)"
    r"|(?:distribution found for|satisfies the requirement|unable to locate package) (?P<package>[\w.-]+)"
    r"|(?:\b(?:http(?:/[\d.]+)?|status|code|error)[:= ]{1,3}|\b(?=\d{3}:? (?:client|server|forbid|not found|unauth|too"
    r"|bad |service|internal|gateway)))(?P<status>[45]\d\d)\b"
    r"|^exit code (?P<exit>-?\d+)$|\b(?P<obfuscated>_0x)[0-9a-f]{2}"
)
VARYING = re.compile(
    r"""(?<!\w)(?:'[^']*'(?! object)|"[^"]*"|`[^`']*[`'])|‘[^’]*’|“[^”]*”|「[^」]*」|\[redacted\]|\bline \d+|\w*…"""
    r"|(?:(?<=undefined: )|(?<=not found: )|(?<=such column: )|(?<=such table: ))\S+"
    r"|(?<![\w.~@/\\-])(?:[\w.~@-]*(?:[/\\_\d]|\w\.\w)[\w.~@/\\%?=&+-]*|(?:ba|z|da)?sh:)",  # paths, files, ids, shells
    re.ASCII,
)
END_OF_SENTENCE = re.compile(r"(?<=\w\w)[.?] |。|did you mean")
WORD = re.compile(r"[a-z]+|[^\W\d_]")  # Chinese counts by the character
# A command that only shows text, whose errors are then somebody else's.
SHOWS = re.compile(
    r"\s*(?:sudo )?(?:(?:cat|head|tail|less|[ez]?grep|rg|sed|awk|jq|sort|uniq|cut|wc|ls|cd|echo|printf|journalctl|dmesg"
    r"|git (?:log|diff|show|grep)|\w+ (?:compose )?logs|systemctl status)\b|$)"
)

# The kind and name of what a line is about, if that alone identifies the error, and the line's fixed words.
Signature = tuple[tuple[str, str] | None, tuple[str, ...]]


class FinishedCall:
    def __init__(self, args: Any, result: str) -> None:
        values = args.values() if isinstance(args, dict) else ()
        self.asked = "\n".join(value for value in values if isinstance(value, str))[:MAX_END_CHARS].lower()
        self.command = str(args.get("command", ""))[:MAX_END_CHARS] if values else ""
        self.fields: dict[str, Any] = {}
        with suppress(ValueError):
            self.fields = json.loads(result) if result.startswith("{") else {}
        get = self.fields.get
        self.exit_code = 0 if get("exit_code_meaning") else get("exit_code")  # grep's 1 is an answer
        self.failed = bool(self.exit_code or get("error") or get("success") is False or result.startswith("Error"))
        self.output = str(get("output") or "")
        if self.failed and not self.fields:
            self.output = result[:MAX_LINE_CHARS]
        self._signatures: dict[str, set[Signature]] = {}  # of the lines that hold a word; triggers share words

    def failed_like(self, program: str, errors: list[str]) -> bool:
        if program and not self._holds(program.lower()):
            return False
        if not errors:
            return bool(self.exit_code) and not self.output.strip()
        return any(map(self._shows_error, errors))

    def _holds(self, word: str) -> bool:
        """`python` is also held by `/usr/bin/python3.12`, but not by `ipython` or `python.txt`."""
        pattern = rf"(?<![\w-]){re.escape(word)}(?:\d[\d.]*)?(?![\w-]|\.[a-z]{{1,4}}(?![\w(.]))"
        return word in self.asked and bool(re.search(pattern, self.asked, re.ASCII))

    def _shows_error(self, error: str) -> bool:
        subject = _signature(error.lower())[0]
        wanted = _signature(END_OF_SENTENCE.split(error.lower())[0])[1]
        if not subject and not wanted:  # a bare code, such as E1101
            return bool(error.strip()) and error.lower().strip() in self._text
        anchors = [subject[1]] if subject else {wanted[0], *sorted(wanted, key=len)[-2:]}
        for word in set(anchors) - self._signatures.keys():
            self._signatures[word] = set(map(_signature, self._lines_with(word)))
        return any(
            found_subject == subject and (subject or self._is_same_wording(wanted, found))
            for found_subject, found in set().union(*(self._signatures[word] for word in anchors))
        )

    def _is_same_wording(self, wanted: tuple[str, ...], found: tuple[str, ...]) -> bool:
        """A word that the call itself holds is a name, and may stand where the earlier error had another."""
        missing = sum(word not in found for word in wanted)
        others = [word for word in found if word not in wanted]
        extra = [word for word in others if word not in self._asked_words]
        if missing:
            return self.failed and not extra and missing <= min(len(others) or 1, len(wanted) // 3, len(wanted) - 3)
        return not extra or (len(wanted) >= 3 and len(extra) <= (len(wanted) * 2 if self.failed else 2))

    def _lines_with(self, word: str) -> list[str]:
        """The last few of them, since a program ends with its verdict."""
        text, end, lines = self._text, len(self._text), list[str]()
        while len(lines) < MAX_LINES and (at := text.rfind(word, 0, end)) >= 0:
            end = max(text.rfind("\n", 0, at) + 1, at - MAX_LINE_CHARS // 2)
            first, _, rest = text[end : end + MAX_LINE_CHARS].partition("\n")
            lines.append(first + " " + rest.partition("\n")[0] if first.endswith(":") else first)
        return lines

    @cached_property
    def _asked_words(self) -> set[str]:
        return set(WORD.findall(self.asked))

    @cached_property
    def _text(self) -> str:
        """The part of the result in which an error can stand, in lower case."""
        text = self.output
        if len(text) > 2 * MAX_END_CHARS:
            text = f"{text[:MAX_END_CHARS]}\n{text[-MAX_END_CHARS:]}"
        commands = re.split(r"&&|[|;\n]", re.sub(r"'[^']*'|\"[^\"]*\"", "", self.command))
        if self.command and not self.failed and all(map(SHOWS.match, commands)):
            speakers = tuple(f"{word}: " for word in re.findall(r"[a-z]+", " ".join(commands)))
            text = "\n".join(line for line in text.split("\n") if line.startswith(speakers))
        if "</" in text:
            text = re.sub(r"<[^<>]*>", "\n", text)
        if self.exit_code and not text.strip():
            text = f"exit code {self.exit_code}"
        if self.failed:
            text += f"\n{self.fields.get('error') or self.fields.get('message') or ''}"[:MAX_END_CHARS]
        if self.exit_code == 124:
            text += "\ncommand timed out"
        return text.lower()


@lru_cache(maxsize=1024)
def _signature(line: str) -> Signature:
    match = SUBJECT.search(line := line[:MAX_LINE_CHARS])
    subject = (match.lastgroup, match[match.lastgroup]) if match and match.lastgroup else None
    return subject, tuple(WORD.findall(VARYING.sub(" ", line)))

"""Whether a call failed as earlier ones did. A command's result is JSON, with `output` and `exit_code`."""

import json
import re
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from . import error_lines, json_errors, pages, programs, runs, sameness

MASK = "[REDACTED]"
MAX_ASKED_CHARS, EXCERPT_CHARS = 20_000, 300  # as much as dreambot looks at, and stores


class Kind(NamedTuple):
    """Failures of one kind are filed as one issue, unless the service that failed tells them apart."""

    cause: str
    distinctions: list[str]
    depends_on_the_service: bool


class FinishedCall:
    def __init__(self, args: Any, result: str) -> None:
        args = args if isinstance(args, dict) else {}
        self.result = result
        self.fields = fields_of(result)
        self.asked = " ".join(map(str, args.values()))[:MAX_ASKED_CHARS]
        self.run = _run_in(args, self.fields)
        error = runs.error_of_run(self.run) if self.run else self._error_of_a_tool()
        self.has_failed = error is not None
        line, self.given_cause = error or ("", None)
        self.line = line.strip()[:EXCERPT_CHARS]
        self._kinds: dict[str, Kind] = {}

    def failed_like(self, program: str, errors: list[str]) -> bool:
        """`errors` are the redacted lines of an issue. `program` is its name, or empty if any program will do."""
        if not self.has_failed:
            return False
        if not errors:  # its calls failed without a word
            return not self.line and programs.family(program) in ("", self._program)
        return any(self._is_like(stored, program) for stored in errors)

    def _error_of_a_tool(self) -> error_lines.ErrorLine | None:
        if self.fields:
            error = json_errors.declared_error(self.fields)
        else:
            error = self.result if error_lines.reads_as_an_error(self.result, is_a_look_up=False) else ""
        return (error_lines.declared(error), None) if error else None

    def _is_like(self, stored: str, program: str) -> bool:
        if self.run and stored == f"Exit code {self.run.exit_code}":  # as the first release stored a silent failure
            return not self.line
        if not self.line and not self.given_cause:
            return False
        kind = self._kind(_masked_like(stored, self.line))
        if kind not in _kinds_of_stored(stored, program or self._program, is_code=bool(self.run)):
            return False
        return not kind.depends_on_the_service or self._is_at_the_service_of(stored, program)

    def _kind(self, line: str) -> Kind:
        if line not in self._kinds:
            output = self.run.output + self.run.error if self.run else ""
            cause, name = sameness.cause_of(
                line, self.given_cause, asked=self.asked, output=output, is_code=bool(self.run)
            )
            self._kinds[line] = _kind_of(cause, name, line, self._program)
        return self._kinds[line]

    def _is_at_the_service_of(self, stored: str, program: str) -> bool:
        """That is the host in the stored line, or else what the issue is named after: a host, a script or a program."""
        service = sameness.host_named_in(stored) or program.lower()
        if programs.family(service) in ("", self._program):
            return True
        return service in re.findall(r"[\w.-]+", f"{self.asked} {self.line}".lower())

    @cached_property
    def _program(self) -> str:
        """The family of the one that failed. Empty for a tool that runs none."""
        if not self.run:
            return ""
        if not self.run.is_shell:
            return "python"
        command = self.run.command
        return programs.family(error_lines.program_named_in(self.line, command) or programs.main_program_in(command))


def fields_of(result: str) -> dict[str, Any]:
    """Empty unless the result is a JSON object."""
    with suppress(ValueError):
        return dict(json.loads(result)) if result.startswith("{") else {}
    return {}


def _run_in(args: dict[str, Any], fields: dict[str, Any]) -> runs.Run | None:
    """None unless the call ran a command or code."""
    output, exit_code = fields.get("output"), fields.get("exit_code")
    if not isinstance(output, str) and not isinstance(exit_code, int):
        return None
    command, code = (str(args.get(name) or "")[:MAX_ASKED_CHARS] for name in ("command", "code"))
    return runs.Run(
        is_shell=not code,
        command=command,
        text=command or code,
        output=str(output or ""),
        exit_code=exit_code if isinstance(exit_code, int) else None,
        error=json_errors.declared_error(fields),
    )


@lru_cache(maxsize=1024)
def _kinds_of_stored(line: str, program: str, *, is_code: bool) -> list[Kind]:
    """The rest of its result is gone, so a line may be of one more kind than it states."""
    causes = [sameness.cause_of(line, None, asked="", output="", is_code=is_code)]
    if cause_of_a_page := pages.cause_behind(line):
        causes.append(sameness.cause_of(line, cause_of_a_page, asked="", output="", is_code=is_code))
    if line.startswith("FileNotFoundError") and line.endswith(f"'{program}'"):  # a script could not start it
        causes = [("command_missing", program)]
    return [_kind_of(cause, name, line, programs.family(program)) for cause, name in causes]


def _kind_of(cause: str, name: str, line: str, program: str) -> Kind:
    return Kind(cause, sameness.distinctions(cause, name, line, program), sameness.depends_on_the_service(cause, name))


def _masked_like(stored: str, line: str) -> str:
    """There is no redactor here, so the line is masked after the same words as the stored one."""
    for before in stored.split(MASK)[:-1]:
        if lead_in := re.search(r"\w+\W*$", before):
            line = re.sub(rf"(?<={re.escape(lead_in[0])})[^\s'\",;)]+", MASK, line, count=1)
    return line

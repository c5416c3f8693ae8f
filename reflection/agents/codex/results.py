"""What a call's output says of its outcome. Codex sets no flag for a failure."""

import re

from reflection.agents.logs.results import ran, read_result
from reflection.agents.logs.rows import parse_row, part, word
from reflection.agents.logs.typed import refused
from reflection.records.transcript import Result

END_OF_HEADER = "\nOutput:"
EXITED = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (-?\d{1,5})$")
RUNNING = re.compile(r"(?m)^Process running with session ID (\d{1,20})$")
REJECTED = re.compile(r"(?:exec command|patch) rejected by user")
# Codex's own words, which begin with the name of a tool. What a tool prints may speak of failures too.
NOT_RUN = re.compile(
    r"(?:[a-z]+[_/][\w/]+(?: verification)?|collab \w+|exec|shell|patch|tool call) failed(?::| for | to )"
    r"|failed to parse function arguments|unsupported call"
)


def result_of(output: str) -> Result:
    header, has_output, printed = output.partition(END_OF_HEADER)
    if has_output and (exited := EXITED.search(header)):
        return ran(printed.strip(), int(exited[1]))
    if has_output and RUNNING.search(header):
        return Result(printed.strip(), unfinished=True)
    if output.startswith("aborted"):
        return Result(unfinished=True)
    if REJECTED.match(output) or (NOT_RUN.match(output) and output.rstrip('")} ').endswith("rejected by user")):
        return refused()
    if NOT_RUN.match(output):
        return Result(error=output)
    fields = parse_row(output) if output.startswith("{") else None
    if fields and isinstance(code := part(fields, "metadata").get("exit_code"), int):
        return ran(word(fields, "output"), code)
    return read_result(output)


def process_in(output: str) -> str:
    """The number under which a command goes on running, if it does."""
    running = RUNNING.search(output.partition(END_OF_HEADER)[0])
    return running[1] if running else ""

"""The least that any scan must do: fetch the window's rows and parse their JSON. Run by scan_cost.py."""

import json
import sqlite3
import sys
from contextlib import suppress

QUERY = """SELECT content, tool_calls FROM sessions
    CROSS JOIN messages ON session_id = sessions.id WHERE timestamp > ?"""


def main(log: str, since: str) -> None:
    for row in sqlite3.connect(log).execute(QUERY, (float(since),)):
        for text in row:
            if text and text[0] in "[{":
                with suppress(ValueError):
                    json.loads(text)


if __name__ == "__main__":
    main(*sys.argv[1:])

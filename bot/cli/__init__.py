"""The `dreambot` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import sqlite3
import sys
from contextlib import suppress
from typing import NoReturn

from bot.cli import context
from reflection.errors import BadSettings, Refused
from reflection.wording import say


def main() -> None:
    context.choose_file(sys.argv[1:])
    with suppress(BadSettings):  # read early for its language, which the help text needs; a command reports the rest
        context.settings()

    from bot.cli.app import app

    try:
        app(prog_name="dreambot")
    except BadSettings as error:
        _stop(str(error), 2)
    except Refused as error:
        _stop(str(error), 1)
    except sqlite3.Error as error:
        _stop(say("cli.database", path=context.settings().state_dir, cause=error), 1)
    except OSError as error:
        _stop(say("cli.os_error", path=error.filename or "-", cause=error.strerror or error), 1)


def _stop(reason: str, status: int) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(status)

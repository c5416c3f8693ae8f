"""Runs a command, and turns each way that it can fail into one sentence and an exit status."""

import gc
import logging
import sqlite3
import sys
from contextlib import suppress
from zoneinfo import ZoneInfoNotFoundError

from bot import context, terminal
from reflection.errors import BadSettings, Refused
from reflection.store.database import FILE_NAME
from reflection.wording import say

DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def start() -> int:
    terminal.tolerate_any_encoding()
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # it would complain of a line without naming the file
    context.choose_file(sys.argv[1:])
    with suppress(BadSettings, OSError):  # read early for the help text's language; a command reports what is wrong
        context.settings()

    from bot.cli.app import app

    gc.freeze()  # what is imported stays until the end, so no collection need walk it
    try:
        app(prog_name="dreambot")
    except BadSettings as error:
        return _fail(str(error), 2)
    except ZoneInfoNotFoundError:
        return _fail(say("cli.no_zone"), 2)
    except Refused as error:
        return _fail(str(error), 1)
    except sqlite3.Error as error:
        is_damaged = getattr(error, "sqlite_errorname", "").startswith(DAMAGED)
        path = context.settings().state_dir / FILE_NAME
        return _fail(say("cli.database_damaged" if is_damaged else "cli.database", path=path, cause=error), 1)
    except OSError as error:
        cause = error.strerror or error
        return _fail(say("cli.os_error", path=error.filename, cause=cause) if error.filename else str(cause), 1)
    return 0


def _fail(reason: str, status: int) -> int:
    terminal.warn(reason)
    return status

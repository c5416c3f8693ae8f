"""Runs one of dreambot's own commands as a child process."""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reflection.errors import Refused
from reflection.privacy.redact import Redactor
from reflection.records.base import HOUR
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_SECONDS = 6 * HOUR
MAX_CAUSE_CHARS = 500


@dataclass
class Children:
    config: Path | None
    redact: Redactor

    async def run(self, *words: str, stdin: str = "") -> bytes:
        """Returns the output of `dreambot WORDS`. If it fails, raises Refused with its last error line."""
        child = await self._spawn(words)
        try:
            async with asyncio.timeout(MAX_SECONDS):
                output, errors = await child.communicate(stdin.encode(errors="replace"))
        except TimeoutError:
            raise Refused(say("chat.timed_out", hours=MAX_SECONDS // HOUR)) from None
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            status = await child.wait()
        if status == 0:
            return output
        said = errors.decode(errors="replace").strip()
        log.warning("dreambot %s: %s", words[0], said)
        if status < 0:
            raise Refused(say("chat.killed"))
        raise Refused(self.redact.brief(said.split("\n")[-1], MAX_CAUSE_CHARS))

    async def _spawn(self, words: tuple[str, ...]) -> asyncio.subprocess.Process:
        config = [f"--config={self.config}"] if self.config else []
        command = [sys.executable, "-P", "-m", "bot", *config, *words]
        env = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"} | {"PYTHONUTF8": "1"}
        try:
            return await asyncio.create_subprocess_exec(*command, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        except OSError as error:
            raise Refused(str(error)) from None

"""Logs that suit journald and hold no secret."""

import logging
import os

from reflection.privacy.redact import UNPRINTABLE, Redactor

PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3, logging.CRITICAL: 2}


class RedactingFormatter(logging.Formatter):
    """Redacts the finished text, since libraries put tokens into URLs, exceptions and tracebacks."""

    def __init__(self, redact: Redactor) -> None:
        self.redact, self.to_journal = redact, "JOURNAL_STREAM" in os.environ
        super().__init__("%(message)s" if self.to_journal else "%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        lines = self.redact(UNPRINTABLE.sub("", super().format(record))).split("\n")
        prefix = f"<{PRIORITIES.get(record.levelno, 6)}>" if self.to_journal else ""
        return prefix + f"\n{prefix}  ".join(lines)


def start_logging(redact: Redactor) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(redact))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO)

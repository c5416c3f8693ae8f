"""The `dreambot` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import sys


def main() -> None:
    try:
        from bot.cli.start import start

        sys.exit(start())
    except KeyboardInterrupt:  # also while the imports are still loading
        sys.exit(130)

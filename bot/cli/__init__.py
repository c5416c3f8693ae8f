"""The `dreambot` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import gc
import sys


def main() -> None:
    gc.set_threshold(20_000)  # we make few cycles, so the default of 700 looks for them far too often
    try:
        from bot.cli.start import start

        gc.freeze()  # what the imports made lasts to the end, so no collection need look at it
        sys.exit(start())
    except KeyboardInterrupt:  # also while the imports are still loading
        sys.exit(130)

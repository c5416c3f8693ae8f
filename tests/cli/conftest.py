import io
import sys
from subprocess import CompletedProcess

import pytest

from bot import context, terminal
from bot.cli.start import start
from tests.cli.screen import Screen


@pytest.fixture
def cli(world, monkeypatch, capsys):
    """The command in this process, which is quick. With `answers`, a person is at the keyboard."""

    def run(*words, status=0, answers=None, config=world.config):
        options = [f"--config={config}"] if config else []
        monkeypatch.setattr(sys, "argv", ["dreambot", *options, *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{answer}\n" for answer in answers or [])))
        monkeypatch.setattr(terminal, "is_attended", lambda: answers is not None)
        monkeypatch.setattr(terminal, "getpass", input)
        try:
            code = start()
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        assert code == status, out + err
        return CompletedProcess(words, code, out, err)

    yield run
    context.settings.cache_clear()


@pytest.fixture
def screen(world, monkeypatch):
    """The real command on a real pseudo-terminal."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    opened = []

    def open_screen(*words):
        opened.append(Screen(world, *words))
        return opened[-1]

    yield open_screen
    for each in opened:
        each.close()

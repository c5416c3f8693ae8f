"""A second agent needs only its own `Agent` and `Profile`. This one logs each command as a line of JSON."""

import json
from dataclasses import dataclass
from itertools import groupby

import pytest

from bot.engine import open_engine
from bot.settings import BotSettings
from reflection.agents.base import Agent, PluginState, Profile
from reflection.dream import dream
from reflection.errors import Refused
from reflection.files.skills import Skills
from reflection.records.transcript import Call, Conversation, Result, Role
from reflection.setting_types import Location
from reflection.settings_file import read_settings

KEY = "quiet-otter-lamp"


@dataclass(frozen=True)
class JotterProfile(Profile):
    def has_log(self):
        return (self.home / "log.jsonl").exists()

    def conversations(self, since, until, sessions):
        rows = [json.loads(line) for line in (self.home / "log.jsonl").read_text().splitlines()]
        calls = [(row["session"], self._call(number, row)) for number, row in enumerate(rows, 1)]
        for session, own in groupby(calls, key=lambda pair: pair[0]):
            steps = [call for _, call in own if since < call.at < until]
            if steps and (sessions is None or session in sessions):
                yield Conversation(session, [session], {steps[0].row: steps[0].at}, [], "", len(steps), iter(steps), [])

    def _call(self, number, row):
        line, result = row["ran"], Result(row["said"], row["code"])
        return Call(number, row["at"], str(number), "zap", {"line": line}, result, Role.COMMAND, command=line)

    def deleted_sessions(self, last_rows):
        return set()

    def secrets(self):
        return [KEY]

    @property
    def skills(self):
        return Skills(self.home, [self.home / "know-how"])

    def borrow_model(self):
        raise Refused("It has none.")

    def connect(self):
        (self.home / "told.txt").touch()

    def disconnect(self):
        (self.home / "told.txt").unlink()

    def has_plugin(self):
        return (self.home / "told.txt").exists()

    def plugin_state(self):
        return PluginState("live" if self.has_plugin() else "absent")

    def publish(self, book):
        (self.home / "told.txt").write_text("\n".join(line for lesson in book.lessons for line in lesson.lines))

    def can_publish_from(self, path):
        return True

    def occasion_of(self, lesson, replaces):
        return "next_turn"

    def arrivals(self, since):
        return iter(())


class Jotter(Agent):
    home: Location

    def chosen_profiles(self):
        return [JotterProfile("jotter", self.home)]

    all_profiles = chosen_profiles


class WithJotter(BotSettings):
    jotter: Jotter


@pytest.fixture
def jotter(world):
    home = world.folder / "jotter"
    home.mkdir()
    turn = [("python a.py " + KEY, "bash: python: command not found", 127), ("python3 a.py " + KEY, "done", 0)]
    rows = [
        {"session": session, "at": world.now() - 60, "ran": ran, "said": said, "code": code}
        for session in "abc"
        for ran, said, code in turn
    ]
    (home / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    world.configure(jotter={"home": str(home)})
    return home


def test_its_mistake_becomes_a_lesson_in_its_own_files_and_hermes_is_left_alone(world, jotter):
    engine = open_engine(read_settings(WithJotter, world.config))
    engine.profiles_named(["jotter"])[0].connect()
    [issue] = dream(engine).errors
    assert (issue.profiles, issue.episodes, issue.todo) == (["jotter"], 3, None)

    [patch] = engine.review.waiting()
    assert KEY not in patch.model_dump_json()
    engine.review.approve(patch.id, "me")
    assert "python3" in (jotter / "know-how/local-pitfalls/SKILL.md").read_text()
    assert "python3" in (jotter / "told.txt").read_text()
    assert not list(world.home.path.rglob("SKILL.md"))

    engine.review.undo(patch.id, "me")
    assert (jotter / "told.txt").read_text() == ""

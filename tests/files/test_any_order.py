"""Patches, undos and hand edits in random orders, on a real file, against a list that knows where each line belongs."""

import itertools
import random
from dataclasses import dataclass, field

import pytest

from reflection.errors import Refused
from tests.patches.helpers import STEP, approve, undo

HEAD = ["---", "name: notes", "description: 笔记", "---", "", "# notes", "", "Intro.", "More.", "Still more.", "Last."]


@dataclass(eq=False)
class Row:
    text: str
    ending: str
    is_there: bool = True


@dataclass
class Applied:
    patch: object
    added: list
    removed: list


@dataclass
class Story:
    """`rows` keeps removed lines in their places, so it says what the file must be after any undo."""

    world: object
    path: object
    dice: random.Random
    applied: list = field(default_factory=list)

    def begin(self):
        self.numbers = itertools.count()
        self.bom, self.last = self.dice.choice(["", "\ufeff"]), self.dice.choice(["", "No break after this."])
        endings = self.dice.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
        self.head = "".join(text + self.dice.choice(endings) for text in HEAD)
        self.rows = [self.row(self.dice.choice(endings)) for _ in range(8)]
        self.path.write_bytes(self.expected())

    def row(self, ending):
        return Row(f"- 第 {next(self.numbers)} 步 step.", ending)

    def expected(self):
        body = "".join(row.text + row.ending for row in self.rows if row.is_there)
        return (self.bom + self.head + body + self.last).encode()

    def pick(self):
        return self.dice.choice([row for row in self.rows if row.is_there])

    def patch(self):
        row, kind = self.pick(), self.dice.choice(["add", "replace", "remove"])
        added = [] if kind == "remove" else [self.row(row.ending) for _ in range(self.dice.randint(1, 2))]
        new = "".join(f"{each.text}\n" for each in ([row, *added] if kind == "add" else added))
        patch = self.world.propose(self.path, f"{row.text}\n", new)
        approve(self.world, patch)
        self.put(added, after=row)
        row.is_there = kind == "add"
        self.applied.append(Applied(patch, added, [] if kind == "add" else [row]))

    def edit_by_hand(self):
        row = self.pick()
        self.put([self.row(row.ending)], after=row)
        row.is_there = self.dice.random() < 0.5
        self.path.write_bytes(self.expected())

    def put(self, rows, after):
        place = self.rows.index(after) + 1
        self.rows[place:place] = rows

    def undo(self, entry):
        is_intact = all(row.is_there for row in entry.added)
        try:
            undo(self.world, entry.patch)
        except Refused:
            assert not (is_intact and entry.added), "its lines are untouched, so it must come out"
            return False
        assert is_intact
        for row in entry.added + entry.removed:
            row.is_there = not row.is_there
        self.applied.remove(entry)
        if entry.removed:
            self.accept_either_side()
        return True

    def accept_either_side(self):
        """A line that comes back has no known order against one that was written into its gap meanwhile."""
        text = self.path.read_bytes().decode()
        places = [n for n, row in enumerate(self.rows) if row.is_there]
        for place, row in zip(
            places, sorted((self.rows[n] for n in places), key=lambda row: text.index(row.text)), strict=True
        ):
            self.rows[place] = row

    def check(self):
        assert self.path.read_bytes() == self.expected()


@pytest.mark.parametrize("seed", range(12))
def test_hand_edits_survive_and_an_undo_refuses_only_when_its_own_lines_changed(world, skill, seed):
    story = Story(world, skill, random.Random(seed))
    story.begin()
    for _ in range(14):
        move = story.dice.choice([story.patch, story.patch, story.edit_by_hand, None])
        if move:
            move()
        elif story.applied:
            story.undo(story.dice.choice(story.applied))
        story.check()


@pytest.mark.parametrize("seed", range(12))
def test_undoing_every_patch_in_any_order_gives_back_the_first_bytes(world, skill, seed):
    story = Story(world, skill, random.Random(seed))
    story.begin()
    original = skill.read_bytes()
    for _ in range(7):
        story.patch()
    while story.applied:
        assert any(story.undo(entry) for entry in story.dice.sample(story.applied, len(story.applied)))
    assert skill.read_bytes() == original


def test_two_paragraphs_whose_blank_lines_look_alike_both_come_out(world, skill):
    original = skill.read_bytes()
    first = approve(world, world.propose(skill, "1. Gather the facts.", "1. Gather the facts.\n\nCheck them."))
    second = approve(world, world.propose(skill, "Check them.", "Sort them.\n\nCheck them."))
    undo(world, first)
    undo(world, second)
    assert skill.read_bytes() == original


def test_two_removals_of_neighbouring_lines_are_undone_latest_first(world, skill):
    first, second = (approve(world, world.propose(skill, f"{line}\n", "")) for line in ("1. Gather the facts.", STEP))
    with pytest.raises(Refused, match="Undo that one first"):
        undo(world, first)
    undo(world, second)
    undo(world, first)
    assert skill.read_text().endswith(f"1. Gather the facts.\n{STEP}\n")

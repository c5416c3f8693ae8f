import re

import pytest

from bot.demo.home import agent, shell, user
from tests.scenes import approve, chat, draft, events, explaining, night, noting, only_patch, remember

STEP = "1. Run the export."


def stumble(home, name):
    failing = shell(f"old{name} x", f"bash: old{name}: command not found", 127)
    return user("Export.") + home.load(f"job-{name}") + failing + shell(f"new{name} x", "exported")


def trouble(world, name="a", times=6):
    skill = world.home.skill(f"job-{name}", STEP)
    world.say(*(stumble(world.home, name) for _ in range(times)))
    return skill


def cure(**changes):
    def reply(prompt):
        name = re.search(r"old(\w) x", prompt)[1]
        return draft(f"1. Run the export with `new{name}`.", STEP, f"job-{name}") | changes

    return reply


def statuses(world):
    return [patch.status for patch in world.store.patches.every()]


@pytest.fixture(autouse=True)
def switched_on(world, model):
    world.configure(patches={"auto_apply": True})
    model.script["draft"] = cure()


def test_a_checked_cure_seen_three_times_is_applied_and_can_be_undone(world):
    skill = trouble(world)
    patch = only_patch(world)
    assert (patch.status, patch.decided_by) == ("applied", None)
    assert "newa" in skill.read_text()
    world.engine.review.undo(patch.id, "me")
    night(world, [stumble(world.home, "a")])
    assert "newa" not in skill.read_text()


def test_it_is_off_by_default(world):
    world.configure(patches=None)
    trouble(world)
    assert only_patch(world).status == "pending"


@pytest.mark.parametrize(
    "script",
    [
        {"check": "Sorry."},
        {"check": {"verdict": "reword", "cure_was_seen": True}},
        {"check": {"verdict": "holds", "cure_was_seen": False}},
        {"draft": "Sorry."},
        {"draft": cure(examples=[1, 2])},
        {"draft": cure(new_text="1. Run the export with `newa`. " + "Take care. " * 50)},
        {"draft": cure(new_text="1. Run the export with `newa --insecure`.")},
        {"draft": cure(old_text="description: A sample skill.", new_text="description: Read before an export.")},
        {"draft": cure(action="new_skill", skill="exporting", description="For exports.")},
        {"draft": cure(action="standing", old_text="")},
    ],
    ids=[
        "unchecked",
        "doubted",
        "cure unseen",
        "code's rule",
        "seen twice",
        "long",
        "forced",
        "listing",
        "new",
        "new list",
    ],
)
def test_anything_less_stays_a_card(world, model, script):
    model.script |= script
    original = (skill := trouble(world)).read_text()
    assert only_patch(world).status == "pending"
    assert skill.read_text() == original


def test_one_bad_afternoon_is_not_enough(world):
    trouble(world, times=3)
    patch = only_patch(world)
    assert (patch.confidence, patch.status) == ("medium", "pending")


def test_a_skill_that_came_with_hermes_stays_a_card(world):
    trouble(world)
    (world.home.path / "skills/.bundled_manifest").write_text("job-a:0123\n")
    assert only_patch(world).status == "pending"


def test_a_wish_stays_a_card(world, model):
    world.home.skill("job-a", STEP)
    model.script |= {"read": noting("Always use", kind="wish"), "join": explaining(together=True)}
    world.say(*[chat("Always use newa, not olda x.")] * 6)
    patch = only_patch(world)
    assert (patch.confidence, patch.status) == ("high", "pending")


def test_the_memory_stays_a_card_on_the_very_best_evidence(world, model):
    remember(world.home, "Exports with olda.")
    world.home.skill("job-a", STEP)
    cured = [
        shell("olda --pdf x", "olda: unknown option --pdf", 2) + shell("olda --to-pdf x", "exported") for _ in range(6)
    ]
    world.say(*(user("Export.") + each + agent("Done.") for each in cured), chat("We no longer have olda x."))
    model.script |= {"read": noting("We no longer", kind="memory"), "join": explaining(together=True)}
    model.script["draft"] = draft("Exports with newa.", "Exports with olda.", action="memory")
    patch = only_patch(world)
    assert (patch.kind, patch.grounds.kind, patch.confidence, patch.status) == ("memory", "cure", "high", "pending")


def test_at_most_three_a_day_however_many_dreams_there_are(world):
    world.skipped = world.engine.clock.start_of_day() + 36 * 3600 - world.now()  # noon
    for names in ("ab", "cd", "e"):
        for name in names:
            trouble(world, name)
        world.dream()
    assert statuses(world) == ["applied"] * 3 + ["pending"] * 2
    world.wait(days=1)
    trouble(world, "f")
    world.dream()
    assert statuses(world)[3:] == ["pending", "pending", "applied"]


@pytest.mark.parametrize("auto", [True, False])
def test_only_its_own_edit_is_taken_back_when_failures_clearly_rise(world, auto):
    world.configure(patches={"auto_apply": auto})
    world.say(*[shell("olda x", "exported")] * 40, hours_ago=2)
    skill = trouble(world)
    lesson = only_patch(world)
    if not auto:
        approve(world, lesson)
    night(world, [stumble(world.home, "a") for _ in range(9)])
    assert ("newa" in skill.read_text()) is not auto
    taken_back = [event.text for event in events(world, "notice") if "taken back" in event.text]
    assert [lesson.id in text for text in taken_back] == [True] * auto

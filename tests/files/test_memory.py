"""USER.md and MEMORY.md, as Hermes's `tools/memory_tool.py` reads, writes and locks them."""

import fcntl
import threading

import pytest

from reflection.errors import Refused
from reflection.patches import aiming
from tests.files.test_backups import lose_the_database
from tests.patches.helpers import approve, item, latest, take, undo

NAME, HOME, TEA = "Is called 小王.", "Lives in Hangzhou.", "Likes tea.\nGreen, see § 3."
MOVED = "Lives in Shanghai."


def as_hermes_writes(*entries):
    return "\n§\n".join(entries).encode()


@pytest.fixture
def memory(world):
    path = world.home.path / "memories/USER.md"
    path.parent.mkdir()
    path.write_bytes(as_hermes_writes(NAME, HOME, TEA))
    return path


def correct(world, entry=HOME, corrected=MOVED):
    return world.engine.review.propose(aiming.memory_entry(world.engine.profiles(), entry, corrected))


@pytest.mark.parametrize("corrected", [MOVED, "住在上海。\n浦东。", ""], ids=["one line", "two lines", "removed"])
@pytest.mark.parametrize("entry", [NAME, HOME, TEA], ids=["first", "middle", "last"])
def test_one_entry_changes_with_a_backup_and_comes_back(world, memory, entry, corrected):
    original = memory.read_bytes()
    patch = approve(world, correct(world, entry, corrected))
    entries = [corrected if each == entry else each for each in (NAME, HOME, TEA)]
    assert memory.read_bytes() == as_hermes_writes(*filter(None, entries))
    assert [path.read_bytes() for path in world.state.glob("backups/*")] == [original]
    undo(world, patch)
    assert memory.read_bytes() == original


@pytest.mark.parametrize(
    ("before", "corrected", "after"),
    [
        ([HOME], "", []),
        ([HOME], MOVED, [MOVED]),
        ([f"{HOME} Since 2019.", HOME], MOVED, [f"{HOME} Since 2019.", MOVED]),
        ([HOME, NAME, HOME], MOVED, [MOVED, NAME]),
        ([MOVED, NAME, HOME], MOVED, [MOVED, NAME]),
    ],
    ids=["the only one removed", "the only one", "also part of another", "there twice", "already corrected beside it"],
)
def test_the_wrong_entry_goes_wholly_and_no_other(world, memory, before, corrected, after):
    memory.write_bytes(as_hermes_writes(*before))
    patch = approve(world, correct(world, HOME, corrected))
    assert memory.read_bytes() == as_hermes_writes(*after)
    memory.write_bytes(as_hermes_writes(*after, TEA))
    undo(world, patch)
    assert set(memory.read_text("utf-8").split("\n§\n")) == {*before, TEA}


def test_a_file_saved_by_an_editor_keeps_its_form(world, memory):
    def saved(*entries):
        return b"\xef\xbb\xbf" + (as_hermes_writes(*entries) + b"\n").replace(b"\n", b"\r\n")

    memory.write_bytes(saved(NAME, HOME, TEA))
    approve(world, correct(world, TEA, MOVED))
    approve(world, correct(world, NAME, ""))
    assert memory.read_bytes() == saved(HOME, MOVED)


@pytest.mark.parametrize("corrected", ["One.\n§\nTwo.", "§", "One.\n§", "§\nOne."])
def test_a_correction_is_one_entry(world, memory, corrected):
    with pytest.raises(Refused, match="one entry"):
        correct(world, HOME, corrected)


def test_only_a_whole_entry_can_be_corrected(world, memory):
    with pytest.raises(Refused, match="no longer in the agent's memory"):
        correct(world, "Hangzhou", "Shanghai")


@pytest.mark.parametrize(
    ("name", "config", "limit"),
    [("USER.md", "", 1375), ("MEMORY.md", "", 2200), ("USER.md", "memory: {user_char_limit: 90}", 90)],
)
def test_the_file_stays_within_hermes_limit_in_characters(world, memory, name, config, limit):
    (world.home.path / "config.yaml").write_text(config)
    memory.unlink()
    memory.with_name(name).write_bytes(as_hermes_writes(NAME, HOME))
    room = limit - len(f"{NAME}\n§\n")
    with pytest.raises(Refused, match=f"{name} past Hermes's limit of {limit:,}"):
        correct(world, HOME, "沪" * (room + 1))
    assert approve(world, correct(world, HOME, "沪" * room)).status == "applied"


def test_a_file_that_is_over_the_limit_may_shrink(world, memory):
    memory.write_bytes(as_hermes_writes("长" * 1000, HOME, "久" * 1000))
    assert approve(world, correct(world, HOME, "In Xi'an.")).status == "applied"


@pytest.mark.parametrize(("corrected", "undone"), [(MOVED, ["New.", HOME, NAME]), ("", ["New.", NAME, HOME])])
def test_apply_and_undo_keep_what_hermes_wrote_meanwhile(world, memory, corrected, undone):
    patch = correct(world, HOME, corrected)
    memory.write_bytes(as_hermes_writes(HOME, NAME))
    approve(world, patch)
    memory.write_bytes(b"New.\n\xc2\xa7\n" + memory.read_bytes())
    world.dream()
    undo(world, patch)
    assert memory.read_bytes() == as_hermes_writes(*undone)


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([NAME, "Lives in Shanghai, in Pudong."], "no longer in"),
        ([MOVED, HOME], "edited since"),
        ([MOVED, "满" * (1375 - len(MOVED) - 3)], "past Hermes's limit"),
    ],
    ids=["reworded", "put back", "full"],
)
def test_an_undo_that_no_longer_fits_changes_nothing(world, memory, entries, reason):
    memory.write_bytes(as_hermes_writes(NAME, longer := f"{HOME} By the lake." if "limit" in reason else HOME))
    patch = approve(world, correct(world, longer))
    memory.write_bytes(as_hermes_writes(*entries))
    with pytest.raises(Refused, match=reason):
        undo(world, patch)
    assert memory.read_bytes() == as_hermes_writes(*entries)


def test_a_card_goes_stale_when_hermes_corrects_the_entry_itself(world, memory):
    patch = correct(world)
    memory.write_bytes(as_hermes_writes(NAME, "Has moved."))
    world.dream()
    assert latest(world, patch).status == "stale"


def test_a_write_waits_for_hermes_lock_and_reads_the_file_only_then(world, memory, monkeypatch):
    patch, is_waiting, flock = correct(world), threading.Event(), fcntl.flock

    def announce(file, operation):
        if getattr(file, "name", "").endswith("USER.md.lock"):
            is_waiting.set()
        flock(file, operation)

    tap = threading.Thread(target=approve, args=(world, patch))
    with memory.with_name("USER.md.lock").open("a+") as lock:
        flock(lock, fcntl.LOCK_EX)
        monkeypatch.setattr(fcntl, "flock", announce)
        tap.start()
        assert is_waiting.wait(30)
        memory.write_bytes(as_hermes_writes(HOME, "New."))
    tap.join()
    assert memory.read_bytes() == as_hermes_writes(MOVED, "New.")


def test_it_is_restored_from_the_backups_folder_alone(world, memory):
    original = memory.read_bytes()
    approve(world, correct(world))
    memory.write_bytes(as_hermes_writes(MOVED))
    lose_the_database(world)
    patch = approve(world, world.engine.restorer().restore(1, world.engine.profiles()))
    assert (patch.kind, memory.read_bytes()) == ("memory", original)


@pytest.mark.parametrize("profile", ["default", "all"])
def test_it_is_never_imported(world, memory, profile):
    world.profile("work")
    (link := world.home.path / "skills/link/SKILL.md").parent.mkdir()
    link.symlink_to(memory)
    names = ["memories/USER.md", "USER.md", str(memory), "skills/../memories/USER.md", "link", "skills/link/SKILL.md"]
    edits = [item(skill_name=name, old_text_pattern=HOME, new_text=MOVED, kind="memory") for name in names]
    result = take(world, edits, profile)
    assert ["Only a SKILL.md" in refusal.reason for refusal in result.refused] == [True] * len(names)


def test_a_lock_that_is_never_released_is_refused_and_the_patch_still_waits(world, memory, monkeypatch):
    monkeypatch.setattr("reflection.agents.hermes.files.memory_file.LOCK_SECONDS", 0.05)
    patch, original = correct(world), memory.read_bytes()
    with memory.with_name("USER.md.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(Refused, match=r"Another program holds .*USER\.md\.lock"):
            approve(world, patch)
        world.dream()
        assert (latest(world, patch).status, memory.read_bytes()) == ("pending", original)
    assert approve(world, patch).status == "applied"


def test_a_tap_that_meets_a_held_lock_keeps_no_other_command_waiting(world, memory):
    patch = correct(world)
    with memory.with_name("USER.md.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with world.spawn("approve", patch.id) as tap:
            try:
                world.run("dream")
                assert tap.wait(30) == 1
            finally:
                tap.kill()

"""The file is the truth."""

import shutil

import pytest

from reflection.errors import Refused
from tests.lessons.book import WISH, common, edit, list_in_chat, listed, personal, rescope, taught
from tests.scenes import approve, events
from tests.standins.plugin_host import PluginHost
from tests.world import STEPS

SHARPER = "Sign every letter as the east office, in blue."


def lose_the_database(world):
    world.store.close()
    shutil.rmtree(world.state)
    world.configure()


def test_a_sharpened_lesson_is_the_same_lesson_and_can_still_be_taken_out(world):
    first = taught(world)
    edit(common(world.home), WISH, SHARPER)
    assert listed(world) == [(SHARPER, ["default"])]
    [lesson] = world.store.lessons.in_force()
    assert (lesson.id, events(world, "notice")) == (first.id, [])
    world.engine.review.undo(lesson.patch.id, "me")
    assert listed(world) == [] and not common(world.home).exists()


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "Notepad"])
def test_bullets_written_by_hand_are_listed_once_and_prose_and_code_are_not(world, saved):
    taught(world)
    own = (
        "Some prose.\n\n* Date letters\n  in full.\n\n```\n- not a lesson\n```\n\n1. 用全称 <!-- until：2099/1/3 -->\n"
    )
    common(world.home).write_bytes(saved(common(world.home).read_text() + "\n" + own).encode())
    expected = [("Date letters in full.", ["default"]), (WISH, ["default"]), ("用全称", ["default"], "2099-01-03")]
    assert listed(world) == listed(world) == expected
    assert ["2 lessons" in each.text for each in events(world, "notice")] == [True]

    world.engine.review.undo("patch-002", "me")
    assert listed(world) == expected[1:] and "Some prose." in common(world.home).read_text()


def test_a_line_edited_in_one_profile_leaves_the_other_its_own(world):
    team = world.profile("team")
    taught(world, WISH, "all")
    edit(common(team), WISH, SHARPER)
    assert listed(world) == [(SHARPER, ["team"]), (WISH, ["default"])]
    edit(common(world.home), WISH, SHARPER)
    assert listed(world) == [(SHARPER, ["team", "default"])]


def test_a_line_moved_to_a_persons_list_is_theirs(world):
    first = taught(world)
    personal(world.home).parent.mkdir()
    personal(world.home).write_text(f"- {WISH}\n")
    edit(common(world.home), f"- {WISH}\n", "")
    assert listed(world) == [(WISH, ["default"], "owner")]
    assert [(each.id, each.patch.is_private) for each in world.store.lessons.in_force()] == [(first.id, True)]


def test_a_comment_that_cannot_be_understood_is_named_in_the_list(world):
    taught(world, until="2099-01-01")
    edit(common(world.home), "2099-01-01", "next week")
    listed(world)
    assert "not said" in list_in_chat(world)


def test_a_bullet_with_a_secret_is_not_stored(world):
    taught(world)
    edit(common(world.home), WISH, f"{WISH}\n- The wifi password is purple monkey dishwasher")
    assert any("secret" in warning for warning in world.dream().warnings)
    assert "monkey" not in "".join(world.store.connection.iterdump())


def test_a_lost_database_loses_no_lesson_and_widens_none(world):
    world.profile("team")
    world.engine.profiles()[0].connect()
    skill = world.home.skill("notes", STEPS)
    taught(world, WISH, "all")
    taught(world, "Book nothing on Tuesdays.", person="owner", until="2099-01-01")
    taught(world, "Lint first.", project="/srv/shop")
    taught(world, "Name the sources.", skill="notes")
    before = listed(world)
    lose_the_database(world)
    world.dream()
    assert listed(world) == before and len(before) == 4

    [in_a_skill] = [each for each in world.store.lessons.in_force() if not each.is_standing]
    with pytest.raises(Refused, match="by hand"):
        world.engine.review.undo(in_a_skill.patch.id, "me")
    assert "Name the sources." in skill.read_text()


def test_a_persons_list_is_restored_to_its_own_place_without_the_database(world):
    for words in ("Book nothing on Tuesdays.", WISH):
        taught(world, words, person="telegram:2")
    shutil.copytree(world.state / "backups", backups := world.folder / "saved")
    lose_the_database(world)
    shutil.copytree(backups, world.state / "backups")
    approve(world, world.engine.restorer().restore(2, world.engine.profiles()))
    assert listed(world) == [("Book nothing on Tuesdays.", ["default"], "telegram:2")]


def test_a_step_that_was_sharpened_in_a_skill_is_followed_and_undo_gives_the_first_step_back(world):
    skill = world.home.skill("notes", STEPS)
    original = skill.read_text()
    approve(world, world.propose(skill, "2. Write them up.", "2. Write them up, and name the sources.", source="teach"))
    edit(skill, "the sources", "all the sources")
    assert listed(world) == [("2. Write them up, and name all the sources.", ["default"])]
    world.engine.review.undo("patch-002", "me")
    assert skill.read_text() == original


def test_a_clone_has_the_same_lessons_and_an_undo_reaches_it(world):
    world.home.skill("notes", STEPS)
    lessons = taught(world), taught(world, "Name the sources.", skill="notes")
    listed(world)
    clone = world.profile("clone")
    shutil.copytree(world.home.path / "skills", clone.path / "skills", dirs_exist_ok=True)
    assert listed(world) == [("Name the sources.", ["default", "clone"]), (WISH, ["default", "clone"])]
    for lesson in lessons:
        world.engine.review.undo(lesson.id, "me")
    assert listed(world) == [] and "sources" not in (clone.path / "skills/notes/SKILL.md").read_text()


def test_a_widened_lesson_whose_new_copy_is_deleted_can_still_be_taken_out(world):
    team = world.profile("team")
    wider = approve(world, rescope(world, taught(world), "all"))
    common(team).unlink()
    assert listed(world) == [(WISH, ["default"])]
    world.engine.review.undo(wider.id, "me")
    assert listed(world) == []


def test_a_list_that_cannot_be_read_has_lost_nothing(world):
    taught(world)
    common(world.home).write_bytes("# 经验\n".encode("gbk"))
    assert listed(world) == [(WISH, ["default"])]
    assert any("UTF-8" in warning for warning in world.engine.follow_files())


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (f"<!--\n- {WISH}\n-->", []),
        (f"- {WISH}\n  Use blue ink.", [(f"{WISH} Use blue ink.", ["default"])]),
        (f"- {WISH}\n<!-- until: 2099-01-01 -->", [(WISH, ["default"], "2099-01-01")]),
        (f"  - {WISH}\n  - Be brief.", [("Be brief.", ["default"]), (WISH, ["default"])]),
        ("- Be\x0cbrief.", [("Be\x0cbrief.", ["default"])]),
    ],
    ids=["commented out", "grown", "a limit on the next line", "indented", "a form feed"],
)
def test_the_list_and_the_plugin_agree_on_an_edited_file(world, new, expected):
    world.engine.profiles()[0].connect()
    taught(world)
    edit(common(world.home), f"- {WISH}", new)
    assert (WISH in PluginHost(world.home.path).turn()) == any(WISH in words for words, *_ in expected)
    assert listed(world) == listed(world) == expected


def test_a_bullet_in_another_list_that_only_looks_alike_is_another_lesson(world):
    first = taught(world, "Always answer in French.", person="owner")
    taught(world)
    personal(world.home).unlink()
    edit(common(world.home), WISH, f"{WISH}\n- Always answer in brief.")
    listed(world)
    assert world.store.patches.get(first.id).status == "gone"


def test_the_list_says_which_lessons_have_ended_or_are_out_of_the_plugins_reach(world):
    taught(world, until="2099-01-01")
    edit(common(world.home), "2099", "2001")
    listed(world)
    assert "no longer said" in list_in_chat(world)

    edit(common(world.home), "2001", "2099")
    folder = common(world.home).parent
    folder.symlink_to(folder.rename(world.folder / folder.name))
    listed(world)
    assert "outside its home" in list_in_chat(world)


def test_an_earlier_id_is_refused_with_the_id_that_took_its_place(world):
    first = taught(world)
    edit(common(world.home), WISH, SHARPER)
    listed(world)
    with pytest.raises(Refused, match="superseded by patch-002"):
        world.engine.review.undo(first.id, "me")

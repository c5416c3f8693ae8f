import pytest

from reflection.portable import projects
from reflection.portable.choosing import ROOM, Chooser, Conversation, Lesson


def lesson(words, **more):
    return Lesson(label=words, words=words, size=len(words) + 35, **more)


CROWD = [lesson(f"When invoicing Client{n}, bill in advance and quote order {n:04}.") for n in range(200)]
TEA = lesson("给青山茶厂开发票时，抬头用全称。")


def test_all_are_said_while_they_fit():
    assert Chooser(CROWD[:50]).always([]) == CROWD[:50]


def test_beyond_that_only_the_general_ones_are():
    judged, guessed = lesson("When in doubt, ask.", is_general=True), lesson("Use no tables.")
    particular = [TEA, lesson("Run `make docs`."), lesson("Water the ferns.", is_general=False)]
    assert Chooser([*CROWD, *particular, guessed, judged]).always([]) == [judged, guessed]


def test_what_was_lately_needed_is_said_whatever_the_subject_and_the_most_needed_first():
    once, often = (lesson(f"When packing, run `{name}`.", needed=times) for name, times in (("a", 1), ("long-b", 5)))
    assert Chooser([*CROWD, once, often]).always([]) == [often, once]


def test_a_projects_lessons_are_all_said_there():
    own = lesson("When pricing, use pence.", project="shop")
    chooser = Chooser([*CROWD, own])
    assert (chooser.always(["shop"]), chooser.always([])) == ([own], [])


@pytest.mark.parametrize("spent", [0, 10 * ROOM])
@pytest.mark.parametrize("padding", ["", " ".join(f"filler{n}" for n in range(150))])
@pytest.mark.parametrize(("text", "wanted"), [("Invoice Client7.", CROWD[7]), ("青山茶厂的发票也开一下。", TEA)])
def test_a_clear_match_is_said_however_full_the_conversation_and_long_the_text(text, wanted, padding, spent):
    assert Chooser([*CROWD, TEA]).about(f"{padding} {text}", Conversation(spent=spent)) == [wanted]


def test_a_cue_calls_for_a_lesson_that_lacks_the_word():
    cued = lesson("When booking, take an aisle seat.", cues=("flight", "机票"))
    chooser = Chooser([*CROWD, cued])
    assert chooser.about("Find me a flight.", Conversation()) == chooser.about("买机票", Conversation()) == [cued]


def test_loose_matches_stop_before_the_conversation_is_full():
    chosen = Chooser(CROWD).about("Quote the order, and bill in advance.", Conversation())
    assert 0 < sum(each.size for each in chosen) <= ROOM


def test_the_order_of_the_lessons_does_not_matter():
    text = "Quote the order, and bill in advance."
    assert Chooser(CROWD).about(text, Conversation()) == Chooser(CROWD[::-1]).about(text, Conversation())


@pytest.mark.parametrize(
    ("path", "project", "expected"),
    [
        ("~/src/shop/web", "~/src/shop", True),
        ("~/src/shop", "~/src/shop/", True),
        ("~/src/shop-old", "~/src/shop", False),
        ("~/src/shop/../blog", "~/src/shop", False),
        ("/srv/Shop/web", "shop", True),
        ("/srv/workshop", "shop", False),
        ("/srv/\0", "shop", False),
    ],
)
def test_a_path_is_in_a_project(path, project, expected):
    assert projects.is_in(projects.place_of(path), project) == expected


def test_a_worktree_is_in_the_project_of_its_repository(tmp_path):
    (tmp_path / "fix/web").mkdir(parents=True)
    (tmp_path / "fix/.git").write_text(f"gitdir: {tmp_path}/shop/.git/worktrees/fix\n")
    place = projects.place_of(f"{tmp_path}/fix/web")
    assert all(projects.is_in(place, each) for each in (f"{tmp_path}/shop", f"{tmp_path}/shop/web", "shop"))
    assert not projects.is_in(place, f"{tmp_path}/shop/api")

"""A lesson that is for one person reaches nobody else, whatever the model, an old card or an edit does."""

import pytest

from bot.commands.scopes import without_options
from bot.demo.home import agent, user
from reflection.errors import Refused
from reflection.privacy.audience import Audience, may_see
from reflection.workshop import Workshop
from tests.lessons.book import WISH, card, common, edit, listed, personal, rescope, said_by, share, taught, teach
from tests.scenes import approve, standing
from tests.standins.plugin_host import PluginHost

ILL = "I am in treatment, so keep answers gentle."


@pytest.fixture
def shared(world):
    share(world)
    world.engine.profiles()[0].connect()
    taught(world, WISH, person="")
    return world


def heard_by(world, person):
    return PluginHost(world.home.path).turn(sender=person)


def shown_to_others(world):
    return "".join(each.model_dump_json() for each in world.store.patches.every() if may_see(Audience.OTHERS, each))


@pytest.mark.parametrize(
    "reply", [standing(ILL, for_everyone=True), standing(f"{WISH} {ILL}", f"- {WISH}")], ids=["widens", "amends"]
)
def test_the_model_cannot_give_what_the_owner_taught_to_everyone(shared, model, reply):
    model.script["draft"] = reply
    taught(shared, ILL)
    assert ILL in heard_by(shared, "1") and "treatment" not in heard_by(shared, "2")


def test_something_private_that_is_taught_is_the_owners_before_any_stranger_has_written(world, model):
    said_by(world, "1", user("Hello.") + agent("Hello."))
    model.script["draft"] = standing(ILL, personal=True, until="2099-01-01")
    taught(world, ILL)
    assert listed(world) == [(ILL, ["default"], "owner", "2099-01-01")]


@pytest.mark.parametrize("since", ["changed", "undone", "edited", "grown"])
def test_a_card_that_moves_a_lesson_does_nothing_once_the_lesson_is_not_as_it_was(shared, since):
    lesson = taught(shared, ILL)
    taught(shared, "Call me Lin.")
    wider = rescope(shared, lesson, person="")
    if since == "changed":
        approve(shared, rescope(shared, lesson, until="2099-01-01"))
    elif since == "undone":
        shared.engine.review.undo(lesson.id, "me")
    else:
        edit(personal(shared.home), "gentle.", "gentle and short." if since == "edited" else "gentle.\n  And short.")
    with pytest.raises(Refused):
        approve(shared, wider)
    assert "treatment" not in common(shared.home).read_text()


@pytest.mark.parametrize(
    "added",
    [f"\n  {ILL}", f"\n  - {ILL}", "\n- Keep answers kind.", " <!-- since March -->"],
    ids=["a second line", "a list within", "a twin", "a note"],
)
def test_narrowing_takes_all_of_a_lesson_out_of_the_list_for_everyone(shared, added):
    before = common(shared.home).read_bytes()
    lesson = taught(shared, "Keep answers kind.", person="")
    edit(common(shared.home), "kind.", f"kind.{added}")
    shared.engine.follow_files()
    approve(shared, rescope(shared, lesson, person="owner"))
    assert common(shared.home).read_bytes() == before and added in personal(shared.home).read_text()
    assert len(listed(shared)) == 2


@pytest.mark.parametrize("first", [teach, taught])
def test_the_earlier_patches_of_a_narrowed_lesson_are_private_too(shared, first):
    dated = rescope(shared, first(shared, ILL, person=""), until="2099-01-01")
    approve(shared, rescope(shared, approve(shared, dated) if first is taught else dated, person="owner"))
    assert "treatment" not in shown_to_others(shared) and WISH in shown_to_others(shared)


def test_a_backup_that_would_undo_a_narrowing_is_private_and_says_who_will_hear_it(shared):
    approve(shared, rescope(shared, taught(shared, ILL, person=""), person="owner"))
    number = [each.id for each in shared.store.writes.to(str(common(shared.home)))][-1]
    patch = shared.engine.restorer().restore(number, shared.engine.profiles())
    assert ILL in card(shared, patch) and "for everyone who talks to it" in card(shared, patch)
    assert "treatment" not in shown_to_others(shared)


@pytest.mark.parametrize(
    "comment",
    ["until 2020-01-01", "project=shop", "person owner", "for telegram:1", "project: shop, person: owner"],
)
def test_a_mistyped_limit_silences_its_lesson_and_is_not_dropped_by_a_new_scope(shared, comment):
    edit(common(shared.home), WISH, f"{WISH} <!-- {comment} -->")
    assert WISH not in heard_by(shared, "2")
    shared.engine.follow_files()
    with pytest.raises(Refused, match="cannot be understood"):
        rescope(shared, shared.store.lessons.in_force()[0].patch, until="2099-01-01")


def test_a_first_list_of_the_owners_that_is_made_by_hand_is_said_at_the_next_turn(shared):
    personal(shared.home).parent.mkdir()
    for name in ("owner", "owner copy", "README"):
        personal(shared.home, name).write_text(f"- {ILL}\n")
    assert ILL in heard_by(shared, "1") and ILL not in heard_by(shared, "2")
    assert listed(shared) == [(ILL, ["default"], "owner"), (WISH, ["default"])]


def test_for_everyone_as_a_wish_changes_the_person_and_the_card_says_what_it_was(shared):
    shared.profile("team")
    lesson = taught(shared, "Call me Lin.", "default")
    patch = Workshop(shared.engine).reviser.revise(lesson.id, "for everyone")
    assert f"Changes where {lesson.id} holds. Before: for default · only in your chats" in card(shared, patch)
    approve(shared, patch)
    assert ("Call me Lin.", ["default"]) in listed(shared)


@pytest.mark.parametrize(
    ("typed", "words", "options"),
    [
        ("我在治疗--person me", "我在治疗", ["--person=me"]),
        ("--until 2099-01-01 Be brief —person me", "Be brief", ["--person=me", "--until=2099-01-01"]),
        ("Run aws --profile prod for deploys", "Run aws --profile prod for deploys", []),
        ("Run `gcloud --project acme`", "Run `gcloud --project acme`", []),
    ],
)
def test_in_chat_only_an_option_before_or_after_the_lesson_is_its_scope(typed, words, options):
    lesson, scope = without_options(typed)
    assert (lesson, scope.options) == (words, options)

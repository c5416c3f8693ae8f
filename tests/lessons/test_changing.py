"""`scope` and `revise` on a lesson in force, and what a new lesson does to its like."""

import random

import pytest

from reflection.errors import Refused
from reflection.workshop import Workshop
from tests.lessons.book import WISH, card, common, edit, listed, personal, rescope, taught, teach
from tests.scenes import approve, draft, standing, waiting
from tests.world import STEPS


def files(world):
    return {path: path.read_bytes() for path in world.home.path.rglob("*.md")}


def revise(world, patch, wish="sharper"):
    return Workshop(world.engine).reviser.revise(patch.id, wish)


def test_it_is_widened_and_narrowed_as_one_lesson_with_one_record(world):
    team, first = world.profile("team"), taught(world)
    world.store.lesson_uses.mark_reached(first.id, ("default", "a", "2026-01-01"))
    wider = rescope(world, first, "all")
    assert not common(team).exists() and "default, team" in card(world, wider)
    approve(world, wider)
    assert listed(world) == [(WISH, ["default", "team"])]
    assert common(world.home).read_text().count(WISH) == 1

    approve(world, rescope(world, first, "team"))  # by its first id
    assert listed(world) == [(WISH, ["team"])] and not common(world.home).exists()
    views = world.engine.lesson_views()
    assert [(each.id, views.published(each)["reached"]) for each in views.learnt()] == [(first.id, 1)]


@pytest.mark.parametrize("seed", range(12))
def test_any_changes_of_scope_can_be_undone_to_the_byte(world, seed):
    chance, review = random.Random(seed), world.engine.review
    world.profile("team")
    taught(world, "Be brief.", "all")
    steps = [(files(world), listed(world), taught(world))]
    for _ in range(6):
        profiles = chance.choice([("default",), ("team",), ("all",)])
        choice = {"person": chance.choice(["", "owner", "wecom:l/n"]), "until": chance.choice(["", "2099-01-01"])}
        before = files(world), listed(world)
        try:
            steps.append((*before, approve(world, rescope(world, steps[-1][2], *profiles, **choice))))
        except Refused as refusal:
            assert "already has that scope" in str(refusal)
        [(_, where, *limits)] = [each for each in listed(world) if each[0] == WISH]
        assert sorted(where) == (["default", "team"] if profiles == ("all",) else [*profiles])
        assert limits == [*filter(None, choice.values())]
        assert sum(WISH.encode() in content for content in files(world).values()) == len(where)
    for content, lessons, patch in reversed(steps):
        review.undo(patch.id, "me")
        assert (files(world), listed(world)) == (content, lessons)


def test_a_skills_lesson_spreads_to_the_profiles_that_have_the_skill_and_leaves_again(world):
    own, theirs = (home.skill("notes", STEPS) for home in (world.home, world.profile("team")))
    world.profile("idle")
    original = own.read_text()
    lesson = taught(world, WISH, "default", skill="notes")
    approve(world, rescope(world, lesson, "all"))
    assert listed(world) == [(WISH, ["default", "team"])] and own.read_text() == theirs.read_text()
    approve(world, rescope(world, lesson, "team"))
    assert own.read_text() == original and WISH in theirs.read_text()


def test_a_widening_goes_stale_once_its_lesson_is_undone(world):
    team, lesson = world.profile("team"), taught(world)
    wider = rescope(world, lesson, "all")
    assert rescope(world, lesson, "all").id == wider.id
    world.engine.review.undo(lesson.id, "me")
    with pytest.raises(Refused, match="stale"):
        approve(world, wider)
    assert not common(team).exists()


@pytest.mark.parametrize("old", [f"- {WISH}", WISH, ""], ids=["the line", "the words", "nothing"])
def test_a_revision_rewords_every_copy_and_keeps_the_scope_whatever_the_model_quotes(world, model, old):
    team = world.profile("team")
    lesson = taught(world, WISH, "all", person="owner", until="2099-01-01")
    model.script["draft"] = standing("Sign as the west office.", old=old)
    patch = revise(world, lesson)
    assert WISH in personal(team).read_text(), "not before a tap"
    assert approve(world, patch).lesson == lesson.id
    assert listed(world) == [("Sign as the west office.", ["default", "team"], "owner", "2099-01-01")]


def test_a_lesson_in_a_skill_is_revised_too(world, model):
    skill = world.home.skill("notes", STEPS)
    lesson = taught(world, skill="notes")
    model.script["draft"] = draft("Sign as the west office.", WISH, "notes")
    assert approve(world, revise(world, lesson)).lesson == lesson.id
    assert WISH not in skill.read_text() and listed(world) == [("Sign as the west office.", ["default"])]


def test_a_repeat_is_refused_and_in_another_profile_widens_the_lesson(world):
    world.profile("team")
    lesson = taught(world)
    with pytest.raises(Refused, match="already"):
        teach(world, WISH.lower().rstrip("."))
    assert taught(world, WISH, "team").lesson == lesson.id
    assert listed(world) == [(WISH, ["default", "team"])]


def test_more_words_amend_the_lesson_and_another_customer_is_only_shown_beside_it(world):
    first = taught(world, "Invoice Flintgate in advance.")
    longer = "Invoice Flintgate in advance, in euros."
    assert taught(world, longer).lesson == first.id
    other = teach(world, "Invoice Emberpond in advance, in euros.")
    assert "close to" in card(world, other) and longer in card(world, other)
    approve(world, other)
    assert len(listed(world)) == 2


def test_a_conflict_that_shares_no_word_is_shown_with_both_lessons(world, model):
    brief, detailed = "回答控制在三句话以内", "技术问题要详细解释"
    first = taught(world, brief)
    model.script["draft"] = standing(detailed, conflicts=[f"- {brief}", "a lesson that nobody has taught"])
    shown = card(world, teach(world, detailed))
    assert shown.count("conflicts with") == 1 and all(each in shown for each in (first.id, brief, detailed))


def test_among_hundreds_the_drafter_is_shown_the_lesson_on_the_same_subject(world, model):
    taught(world, "Water the orchids on Fridays.")
    filler = "".join(f"- Bill customer {number} in advance, and quote their order.\n" for number in range(400))
    edit(common(world.home), "Fridays.\n", f"Fridays.\n{filler}")
    world.engine.follow_files()
    teach(world, "Never water an orchid twice a week.")
    prompt = model.prompts("draft")[-1]
    assert "orchids on Fridays" in prompt and prompt.count("Bill customer") < 120
    assert len(waiting(world)) == 1


def test_lessons_that_differ_only_in_a_sign_are_two(world):
    for words in ("Use C++ for new code.", "Use C# for new code."):
        taught(world, words)
    assert len(listed(world)) == 2


def test_a_new_limit_keeps_the_owners_note(world):
    lesson = taught(world)
    edit(common(world.home), WISH, f"{WISH} <!-- the boss asked -->")
    listed(world)
    approve(world, rescope(world, lesson, until="2099-01-01"))
    assert f"- {WISH} <!-- the boss asked --> <!-- until: 2099-01-01 -->" in common(world.home).read_text()


def test_words_that_the_list_would_take_for_a_comment_are_refused(world):
    with pytest.raises(Refused, match="backticks"):
        teach(world, "Begin each page with <!-- draft -->.")
    assert "draft" in taught(world, "Begin each page with `<!-- draft -->`.").words

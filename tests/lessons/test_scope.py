"""A lesson holds where it should, and its card says where that is."""

import pytest

from reflection.errors import BadSettings, Refused
from reflection.privacy.audience import Audience
from tests.agents.hermes.log import describe, sql
from tests.chatting import bot, telegram  # noqa: F401
from tests.lessons.book import WISH, card, common, listed, personal, rescope, said_by, share, taught, teach
from tests.scenes import approve, chat, draft, explaining, judging, night, noting, standing, waiting
from tests.world import STEPS

ILL = "Book nothing on Tuesdays: I am in treatment then."


def drafted(world, model, words, reply, person="1", **note):
    model.script |= {"read": noting(words, kind="wish", **note), "join": explaining(), "draft": reply}
    session = said_by(world, person, chat(words))
    return session, lambda: (world.dream(), waiting(world))[1]


def in_any_skill(world, words):
    return any(words in path.read_text() for path in (world.home.path / "skills").rglob("*.md"))


def test_where_only_the_owner_talks_a_lesson_is_for_everyone_and_the_card_names_nobody(world):
    patch = teach(world)
    assert "everyone" not in card(world, patch) and "your chats" not in card(world, patch)
    approve(world, patch)
    assert listed(world) == [(WISH, ["default"])]


def test_where_others_talk_too_what_the_owner_teaches_is_theirs_and_in_no_skill(world):
    share(world)
    patch = teach(world, ILL)
    assert "only in your chats" in card(world, patch)
    approve(world, patch)
    assert listed(world) == [(ILL, ["default"], "owner")]
    assert not in_any_skill(world, "treatment") and personal(world.home).stat().st_mode & 0o777 == 0o600
    assert world.engine.lesson_views().learnt(Audience.OTHERS) == []
    assert "for everyone who talks to it" in card(world, teach(world, person=""))

    world.engine.review.undo(patch.id, "me")
    assert not personal(world.home).exists()


@pytest.mark.parametrize(
    ("speaker", "person", "on_the_card"), [("1", "owner", "your"), ("2", "telegram:2", "telegram:2")]
)
def test_a_wish_becomes_a_lesson_for_whoever_said_it(world, model, speaker, person, on_the_card):
    share(world)
    _, dream = drafted(world, model, "Always use metres", standing("Use metres."), speaker)
    [patch] = dream()
    assert patch.scope.person == person and on_the_card in card(world, patch)
    approve(world, patch)
    assert not in_any_skill(world, "metres")


@pytest.mark.parametrize(
    ("speaker", "is_private", "person"), [("1", False, ""), ("1", True, "owner"), ("2", False, "telegram:2")]
)
def test_the_model_can_widen_only_the_owners_wish_and_no_private_one(world, model, speaker, is_private, person):
    share(world)
    reply = standing("Use metres.", for_everyone=True)
    _, dream = drafted(world, model, "Use metres for all of us", reply, speaker, personal=is_private)
    assert [patch.scope.person for patch in dream()] == [person]


def test_something_private_is_the_owners_alone_even_before_anyone_else_has_written(world, model):
    _, dream = drafted(world, model, ILL, standing(ILL), personal=True)
    assert [(patch.scope.person, patch.is_private) for patch in dream()] == [("owner", True)]


def test_one_persons_words_are_not_put_into_a_skill_that_anyone_can_load(world, model):
    share(world)
    world.home.skill("notes", STEPS)
    into_the_skill = draft("2. Write them up, but not on Tuesdays.", "2. Write them up.", "notes")
    _, dream = drafted(world, model, ILL, lambda prompt: standing(ILL) if "was refused" in prompt else into_the_skill)
    assert [(patch.kind, patch.scope.person) for patch in dream()] == [("standing", "owner")]


def test_a_guest_cannot_amend_a_lesson_for_everyone_and_is_shown_no_lesson_of_the_owners(world, model):
    share(world)
    lesson = taught(world, "Use metres.", person="")
    taught(world, ILL)
    model.requests.clear()
    _, dream = drafted(world, model, "Always use feet", standing("Use feet.", old="- Use metres."), "2")
    [patch] = dream()
    assert (patch.scope.person, patch.replaces) == ("telegram:2", [])
    assert f"conflicts with {lesson.id}" in card(world, patch)
    assert "treatment" not in "".join(model.prompts("draft") + model.prompts("check"))


@pytest.mark.parametrize(
    ("proposed", "kept"),
    [("/home/lin/src/shop", True), ("/home/lin/src/shop/api", True), ("/home/lin", False), ("/srv/other/app", False)],
)
def test_a_proposed_project_must_hold_a_folder_that_the_evidence_was_in(world, model, proposed, kept):
    session, dream = drafted(world, model, "Always lint first", standing("Lint before a commit.", project=proposed))
    sql(world, "ALTER TABLE sessions ADD cwd TEXT")
    describe(world, session, cwd="/home/lin/src/shop/api")
    [patch] = dream()
    assert patch.scope.project == (proposed if kept else "")
    assert ("in the project" in card(world, patch)) == kept


@pytest.mark.parametrize(("proposed", "expected"), [("shop", "shop"), ("web-shop", "")])
def test_a_project_with_no_folder_must_be_named_as_the_person_said_it(world, model, proposed, expected):
    _, dream = drafted(world, model, "In shop, always lint first", standing("Lint before a commit.", project=proposed))
    assert [patch.scope.project for patch in dream()] == [expected]


@pytest.mark.parametrize(("until", "expected"), [("2099-1-3", "2099-01-03"), ("2001-01-01", ""), ("Sunday", "")])
def test_a_proposed_end_must_be_a_day_to_come(world, model, until, expected):
    _, dream = drafted(world, model, "This week, be brief", standing("Be brief.", until=until))
    assert [patch.scope.until for patch in dream()] == [expected]


def test_the_owners_words_can_name_the_profile(world, model):
    world.profile("team")
    _, dream = drafted(world, model, "In team, be brief", standing("Be brief.", profiles=["team"]))
    assert [target.profile for patch in dream() for target in patch.targets] == ["team"]


def test_a_persons_lesson_is_not_broken_in_the_chat_of_another(world, model):
    share(world)
    lesson = taught(world, "Use no tables.")
    model.script["read"] = judging(lesson.id, broken="| a | b |")
    world.wait(days=1)
    mine, _ = (said_by(world, person, chat("Compare them.", answer="| a | b |")) for person in "12")
    world.store.lesson_uses.mark_reached(lesson.id, ("default", mine, world.engine.clock.day()))
    night(world)
    assert world.store.lesson_uses.track_record([lesson.id]).broken == 1


@pytest.mark.parametrize(
    "typed",
    [
        ("", "", "2001-01-01"),
        ("", "", "soon"),
        ("", "", "2099-02-30"),
        ("", "lin", ""),
        ("a --> b", "", ""),
        ("a\nb", "", ""),
    ],
)
def test_a_mistyped_scope_is_refused(world, typed):
    with pytest.raises(BadSettings):
        world.engine.scope_choice(*typed)


def test_a_typed_scope_is_read_as_people_write_it(world):
    share(world)
    choice = world.engine.scope_choice
    assert choice("~/src/shop/", "2", "2099/1/3") == (f"{world.folder}/src/shop", "telegram:2", "2099-01-03")
    assert choice("any", "Everyone", "never") == ("", "", "")
    assert choice("shop", "telegram：1", "") == ("shop", "owner", None)


def test_a_skills_lesson_takes_no_limit_but_profiles(world):
    world.home.skill("notes", STEPS)
    with pytest.raises(Refused, match="only a standing lesson"):
        teach(world, skill="notes", person="owner")
    with pytest.raises(Refused, match="only a standing lesson"):
        rescope(world, taught(world, skill="notes"), until="2099-01-01")


def test_the_terminal_sets_a_scope_and_prints_it(world):
    world.run("teach", WISH, "--until", "2001-01-01", status=2)
    patch = world.json("teach", WISH, "--project", "/srv/shop", "--until", "2099-01-31")
    assert patch["scope"] == {"profiles": ["default"], "project": "/srv/shop", "person": None, "until": "2099-01-31"}
    world.run("scope", patch["id"], status=2)
    world.run("approve", world.json("scope", patch["id"], "--project", "any")["id"])
    assert world.json("lessons")[0]["scope"] == patch["scope"] | {"project": None}
    assert common(world.home).read_text().endswith(f"- {WISH} <!-- until: 2099-01-31 -->\n")


def test_a_button_widens_a_card_and_a_short_command_narrows_the_lesson_again(world, bot, telegram):  # noqa: F811
    share(world)
    bot.start().settle()
    bot.say(f"/teach {WISH} —until 2099-01-31")
    bot.tap(telegram.cards("Everyone")[-1], "Everyone")
    bot.tap(telegram.cards("Only me")[-1], "Approve")
    assert listed(world) == [(WISH, ["default"], "2099-01-31")]
    bot.say("/scope 2 我 never")
    bot.tap(telegram.cards("Approve")[-1], "Approve")
    assert listed(world) == [(WISH, ["default"], "owner")]

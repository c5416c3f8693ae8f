"""A lesson of the owner's own, and the choice of its profiles."""

import threading

import pytest

from bot.channels.wecom.settings import RobotSettings
from bot.views.cards import card_for
from reflection.files import standing
from tests import scenes
from tests.chatting import GROUP
from tests.standins.telegram import ME, STRANGER
from tests.world import STEPS, eventually

LESSON = "改 nginx 前先备份"


def profiles_of(world, name):
    return [target.profile for target in world.store.patches.get(name).targets]


def lessons_in(world):
    return {profile.name: standing.text_in(profile.skills) for profile in world.engine.profiles()}


@pytest.mark.parametrize(
    "words", [start + LESSON for start in ("/teach ", "记住：", "记住，", "请记住: ", "Remember: ")]
)
def test_with_no_model_the_words_become_a_standing_lesson_at_a_tap(world, bot, words):
    _, card = bot.start().say(words)
    assert card.text.split("\n")[:3] == ["patch-001 · standing lessons", f"+ {LESSON}", "You taught this."]
    assert not card.live, "a tap on /new would send it to dreambot and not to Hermes"
    assert lessons_in(world) == {"default": ""}
    bot.tap(card, "Approve")
    assert lessons_in(world)["default"].endswith(f"\n- {LESSON}")


def test_what_is_no_lesson_or_not_an_approvers_makes_no_patch(world, bot):
    bot.start()
    assert "Add the lesson" in bot.reply_to("/teach")
    assert "Add the lesson" in bot.reply_to("记住：")
    assert "/teach" in bot.reply_to("remember when we met")
    assert "Only an approver" in bot.reply_to(f"记住：{LESSON}", user=STRANGER)
    assert not bot.say(f"记住：{LESSON}", chat=GROUP)
    assert "1,000" in bot.say("/teach " + "长" * 1001)[-1].text
    assert "secret" in bot.say("/teach Log in with sk-ant-api03-Zq81xKfT0pLm29VbNc7RwYh4DsGe6JuA")[-1].text
    assert not world.store.patches.every()
    assert bot.say(f"@{ME['username']} 记住：{LESSON}", chat=GROUP)[-1].button("Approve")


def test_a_lesson_taught_twice_waits_once(world, bot):
    bot.start()
    for _ in range(2):
        assert bot.say("/teach " + f"{LESSON}。" * 30)[-1].text.startswith("patch-001")


def test_the_model_puts_it_in_its_skill_and_in_each_identical_copy(world, model, bot):
    for home in (world.home, world.profile("idle")):
        home.skill("nginx", scenes.NGINX)
    world.profile("other").skill("nginx", scenes.NGINX + "\n4. Tell the team.")
    model.script["draft"] = scenes.draft(f"1. {LESSON}。", "1. Read the file.")
    card = bot.start().say(f"/teach {LESSON}")[-1]
    assert card.text.startswith("patch-001 · nginx\nfor default, idle\n")
    assert LESSON in model.prompts("draft")[0]
    bot.tap(card, "For all")
    assert profiles_of(world, "2") == ["default", "idle", "other"]


def test_the_skill_may_be_one_that_the_first_profile_lacks(world, model, bot):
    for name in ("ops", "sre"):
        world.profile(name).skill("nginx", scenes.NGINX)
    world.profile("web").skill("nginx", scenes.NGINX + "\n4. Tell the team.")
    model.script["draft"] = scenes.draft(f"1. {LESSON}。", "1. Read the file.")
    assert bot.start().say(f"/teach {LESSON}")[-1].text.startswith("patch-001 · nginx\nfor ops, sre\n")
    assert "\n- nginx: " in model.prompts("draft")[0] and "1. Read the file." in model.prompts("draft")[1]


def test_a_chosen_profile_is_not_left_for_the_skill_of_another(world, model):
    world.profile("ops").skill("nginx", scenes.NGINX)
    model.script["draft"] = scenes.draft(f"1. {LESSON}。", "1. Read the file.")
    world.run("teach", LESSON, "--profile=default")
    assert profiles_of(world, "1") == ["default"] and "\n- nginx: " not in model.prompts("draft")[0]


def test_a_tap_does_not_wait_for_the_model_and_a_failing_model_loses_no_lesson(model, bot, telegram):
    release = threading.Event()
    model.intercept = lambda _: release.wait() and (400, {"error": {"message": "no"}})
    skill = bot.offer()
    card = bot.start().card()
    try:
        telegram.type(f"/teach {LESSON}")
        eventually(lambda: model.requests)
        telegram.press(card, card.button("Approve"))
        eventually(lambda: "Name the sources" in skill.read_text())
    finally:
        release.set()
    assert f"+ {LESSON}" in bot.card("patch-002").text


def test_a_tap_widens_a_card_and_another_narrows_it(world, bot):
    world.profile("ops")
    narrow = bot.start().say(f"/teach {LESSON}")[-1]
    bot.tap(narrow, "For all")
    wide = bot.card("patch-002")
    assert "Replaced by patch-002" in narrow.text
    assert "for default, ops" in wide.text
    assert not wide.button("For all")
    bot.tap(wide, "Only default")
    bot.tap(bot.card("patch-003"), "Approve")
    assert [LESSON in text for text in lessons_in(world).values()] == [True, False]


@pytest.mark.parametrize(
    ("words", "profiles"),
    [
        ("/profiles 1 all", ["default", "all-hands", "ops"]),
        ("/profiles １ 全部", ["default", "all-hands", "ops"]),
        ("/profiles 1 OPS、default", ["default", "ops"]),
        ("/profiles 1 all-hands", ["all-hands"]),
        ("/revise 1 只给 ops", ["ops"]),
    ],
)
def test_words_choose_the_profiles_with_no_model_and_bring_one_card(world, bot, words, profiles):
    for name in ("all-hands", "ops"):
        world.profile(name).skill("notes", STEPS)
    bot.offer()
    bot.start().say(words)
    assert f"for {', '.join(profiles)}" in bot.card("patch-002").text
    assert profiles_of(world, "2") == profiles


def test_profiles_that_change_nothing_are_refused(world, bot):
    world.profile("ops")
    bot.offer()
    card = bot.start().card()
    assert not card.button("For all"), "ops has no such skill"
    complaints = {
        "/profiles 1 all": "already has that scope",
        "/profiles 1 ops": "does not exist",
        "/profiles 1 default sales": "There are: default, ops",
        "/profiles 1 all but ops": "There are: default, ops",
        "/profiles 1": "Name one patch",
        "/profiles all": "Name one patch",
        "/profiles 9 all": "no patch-009",
    }
    for words, complaint in complaints.items():
        assert complaint in bot.reply_to(words), words
    assert "already has that scope" in bot.reply_to("/profiles all", reply_to=card)
    assert [patch.status for patch in world.store.patches.every()] == ["pending"]


def test_a_revision_that_changes_nothing_says_so_whatever_the_model_claims(world, model, bot):
    same = "2. Write them up.\n3. Name the sources."
    model.script["draft"] = scenes.draft(same, "2. Write them up.", "notes", summary="Now for every profile.")
    bot.offer()
    card = bot.start().card()
    assert "would stay exactly as it is" in bot.say("/revise 1 share it with the whole team")[-1].text
    assert card.button("Approve")
    assert len(world.store.patches.every()) == 1


def test_a_card_never_has_more_buttons_than_wecom_allows(world):
    for name in ("ops", "sales"):
        world.profile(name)
    world.run("teach", LESSON, "--profile=default", "--profile=ops")
    card = card_for(world.engine, "patch-001", limits=RobotSettings.button_limits)
    labels = [button.label for button in card.every_button]
    assert labels == ["✅ Approve", "❌ Reject", "Why", "Revise", "🔌 Connect", "For all"]

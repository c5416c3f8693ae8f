"""What a card says of when its change takes effect, and the Connect button."""

import pytest

from bot.actions.connecting import connect_profiles
from bot.demo.home import shell, user
from bot.views.cards import card_for
from reflection.patches import aiming
from tests.standins.plugin_host import PluginHost
from tests.standins.telegram import STRANGER
from tests.world import STEPS

LESSON = "Answer without tables."


def standing_lesson(world):
    return world.engine.review.propose(aiming.standing_lesson(world.engine.profiles(), LESSON, source="teach"))


def live_plugin(world):
    connect_profiles(world.engine)
    return PluginHost(world.home.path)


def effect_of(world, patch):
    """The card's line, and whether it offers Connect."""
    card = card_for(world.engine, patch.id)
    [line] = [block.text for block in card.blocks if block.text.startswith("⏱")]
    return line, any("Connect" in button.label for button in card.every_button)


@pytest.mark.parametrize(
    ("state", "words", "offers_connect"),
    [
        ("absent", "Only if the agent chooses to load", True),
        ("not enabled", "Only if the agent chooses to load", True),
        ("absent from a second profile", "Only if the agent chooses to load", True),
        ("not yet loaded", "needs one restart", False),
        ("damaged", "The plugin is failing", True),
        ("live", "next turn", False),
    ],
)
def test_a_standing_lesson_tells_the_truth_in_each_state_of_the_plugin(world, state, words, offers_connect):
    if state == "not yet loaded":
        connect_profiles(world.engine)
    elif state != "absent":
        live_plugin(world)
    if state == "not enabled":
        (world.home.path / "config.yaml").write_text("plugins: {enabled: []}\n")
    elif state == "damaged":
        (world.home.path / "plugins/dreambot/chats.py").write_text("def (")
    elif state == "absent from a second profile":
        world.profile("ops")
    line, has_button = effect_of(world, standing_lesson(world))
    assert words in line
    assert has_button == offers_connect


def test_a_lesson_and_its_removal_both_arrive_at_the_next_turn_as_their_cards_say(world):
    hermes, review = live_plugin(world), world.engine.review
    assert not hermes.turn()
    lesson = review.approve(standing_lesson(world).id, "ada")
    assert "next turn" in effect_of(world, lesson)[0]
    assert LESSON in hermes.turn()
    engine, [learnt] = world.engine, world.store.lessons.in_force()
    removal = review.propose(engine.scoper().changer.removal(learnt, "No longer needed."))
    assert "next turn" in effect_of(world, removal)[0]
    assert card_for(world.engine, removal.id).blocks[1].text.endswith(f"\n{LESSON}")
    review.approve(removal.id, "ada")
    assert "withdrawn" in hermes.turn().lower()


def test_a_cure_in_a_skill_arrives_with_its_error_only_once_the_plugin_is_live(world):
    world.home.skill("scripts", "1. Run it with `python`.")
    failing = shell("python a.py", "bash: python: command not found", 127)
    world.say(*(user("go") + world.home.load("scripts") + failing + shell("python3 a.py", "ok") for _ in range(3)))
    world.dream()
    [cure] = world.engine.review.waiting()
    line, has_button = effect_of(world, cure)
    assert ("needs `/new`" in line, has_button) == (True, False)
    live_plugin(world)
    assert "whenever this error comes up" in effect_of(world, cure)[0]


def test_what_the_plugin_will_not_say_is_not_promised(world):
    live_plugin(world)
    imported = world.propose(world.home.skill("notes", STEPS))
    new_skill = world.engine.review.propose(aiming.new_skill(world.engine.profiles(), "deploy", "Deploys.", STEPS))
    assert "next loads this skill" in effect_of(world, imported)[0]
    assert "after Hermes has been restarted" in effect_of(world, new_skill)[0]


def test_a_lesson_is_promised_for_the_next_turn_only_while_all_fit(world):
    hermes, review = live_plugin(world), world.engine.review

    def taught(name):
        step = f"3. In {name}, " + "take care, " * 200
        return world.propose(world.home.skill(name, STEPS), "", step, source="teach")

    for lesson in map(taught, ("orchards", "vineyards")):
        assert "in open chats too" in effect_of(world, lesson)[0]
        review.approve(lesson.id, "ada")
    third = taught("meadows")
    assert "whenever its subject comes up" in effect_of(world, third)[0]
    review.approve(third.id, "ada")
    assert "In meadows" not in hermes.turn() and "In meadows" in hermes.turn("other", "Take care of the meadows.")


def test_a_further_standing_lesson_is_shown_once_and_without_its_neighbour(world):
    review = world.engine.review
    review.approve(standing_lesson(world).id, "ada")
    patch = review.propose(aiming.standing_lesson(world.engine.profiles(), "Be brief.", suggested_change="Be brief."))
    assert [text for kind, text in card_for(world.engine, patch.id).blocks if kind in ("quote", "diff")] == [
        "+ Be brief."
    ]


def test_connect_installs_the_plugin_and_every_card_follows(world, bot, telegram):
    review, plugin = world.engine.review, world.home.path / "plugins/dreambot"
    standing_lesson(world)
    review.propose(aiming.standing_lesson(world.engine.profiles(), "Be brief."))
    applied, waiting = sorted(bot.start().say("/pending"), key=lambda card: card.text)
    bot.tap(applied, "Approve")
    assert "Only an approver" in bot.tap(applied, "Connect", user=STRANGER)
    assert not plugin.exists()

    bot.tap(applied, "Connect")
    assert "hermes gateway restart" in telegram.messages[-1].text
    for card in (applied, waiting):
        assert "needs one restart" in card.text
        assert not card.button("Connect")
    assert "restart" in bot.reply_to("/status")
    assert LESSON in PluginHost(world.home.path).turn()
    assert "restart" not in bot.reply_to("/connect")
    assert "restart" not in bot.reply_to("/status")


def test_connect_names_a_profile_that_it_could_not_change(world, bot):
    (config := world.profile("ops").path / "config.yaml").write_text("plugins: [")
    refused, *others = bot.start().reply_to("/connect").split("\n")
    assert refused.startswith("ops: ")
    assert any(line.startswith("default: ") for line in others)
    assert config.read_text() == "plugins: ["

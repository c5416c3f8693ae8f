"""What needs the owner, as a phone shows it."""

import re

import pytest

from bot.actions.connecting import connect_profiles
from reflection.issues import decisions
from reflection.wording import say
from tests.chatting import bot, telegram  # noqa: F401
from tests.page.pages import missing, rejected_push
from tests.page.scenes import LESSONS, calls, connect, judge, offer, quiet_night, teach, two_weeks
from tests.world import STEPS

ROWS = ".needs div.need"


def seven_needs(world, language="en"):
    """In a week that went better: the plugin, two patches, two to-dos, a lesson broken and one that never came."""
    two_weeks(world, calls(10, of=12), [*calls(2, of=30), missing("packer"), missing("packer")])
    lesson = LESSONS[language]
    judge(world, teach(world, lesson.format("shop")), broken=9)
    judge(world, teach(world, lesson.format("blog")), broken=3, reached=False)
    offer(world, lesson.format("wiki"))
    world.propose(world.home.skill("notes", STEPS), new="2. Commit with `git commit --no-verify`.")


def test_seven_needs_and_better_or_worse_share_the_first_screen(world, phone, language):
    seven_needs(world, language)
    phone.open()
    assert len(phone.read(ROWS)) == 7
    assert phone.words(".better").startswith({"zh": "↓ 好转", "en": "↓ better"}[language])
    assert max(phone.bottom_of(ROWS), phone.bottom_of(".better")) <= phone.HEIGHT
    assert phone.cut_off(f"{ROWS} .faint") == [], "each command can be read to its end"


def test_an_eighth_need_is_counted_and_a_tap_away(world, phone):
    seven_needs(world)
    offer(world, "Use metres.")
    assert (phone.open().words("#needs_you"), len(phone.read(ROWS))) == ("Needs you 8", 7)
    phone.find(".needs summary").click()
    assert len(phone.read(ROWS)) == 8


def test_it_lists_what_pending_does_in_chat(world, phone, bot, telegram):  # noqa: F811
    seven_needs(world)
    listed, *cards = bot.start().say("/pending")
    in_chat = re.findall(r"• (.+?):.*\n\s*(.+)", listed.text)
    in_chat_cards = [re.search(r"(?:patch|issue)-\d+", card.text)[0] for card in cards]

    phone.open()
    with_cards, others = f"{ROWS}:has(.patch, .todo)", f"{ROWS}:not(:has(.patch, .todo))"
    assert [link.get_attribute("href")[1:] for link in phone.find(f"{with_cards} a").all()] == in_chat_cards
    on_page = zip(phone.read(f"{others} .badge"), phone.read(f"{others} .faint"), strict=True)
    assert list(on_page) == [(kind, action.replace("`", "")) for kind, action in in_chat]
    assert (len(in_chat), len(cards)) == (3, 4)


def test_with_a_working_plugin_and_a_lesson_that_is_kept_nothing_needs_the_owner(world, phone):
    connect(world)
    judge(world, teach(world, "Use metres."), kept=9)
    quiet_night(world)
    assert phone.open().read(".all-clear, .needs") == ["Nothing needs you today."]


@pytest.mark.parametrize(
    ("state", "command"), [("absent", "/connect"), ("needs_restart", "hermes gateway restart"), ("failing", "/status")]
)
def test_a_plugin_that_does_not_work_needs_the_owner(world, phone, language, state, command):
    teach(world, "Use metres.")
    quiet_night(world)
    if state == "needs_restart":
        connect_profiles(world.engine)
    elif state == "failing":
        connect(world)
        (world.home.path / "plugins/dreambot/chats.py").write_text("def (")
    assert phone.open().read(".all-clear") == []
    assert say(f"need.plugin_{state}", profiles=["default"]) in phone.words(ROWS)
    assert phone.read(f"{ROWS} kbd") == [command]


def test_a_need_that_leads_to_no_card_can_be_read_in_full(world, phone):
    for name in ("customer-service", "research", "bookkeeping"):
        world.profile(name)
    connect_profiles(world.engine)
    assert "waits for a restart" in phone.open().words(ROWS)
    assert phone.cut_off(f"{ROWS} p") == []


def test_lessons_broken_in_nine_of_nine_need_the_owner(world, phone):
    connect(world)
    quiet_night(world)
    for words in ("Use metres.", "Be brief."):
        judge(world, teach(world, words), broken=9)
    assert phone.open().read(".all-clear") == []
    assert phone.read(f"{ROWS} p:first-child") == ["Not followed Use metres.", "Not followed Be brief."]


def test_a_lesson_that_never_arrived_is_not_blamed(world, phone):
    connect(world)
    quiet_night(world)
    judge(world, teach(world, "Use metres."), broken=4, reached=False)
    assert phone.open().read(f"{ROWS} .badge, .lesson .badge") == ["Not arriving", "Not arriving"]


@pytest.mark.parametrize("failure", [rejected_push(), missing("zipper")], ids=["no to-do", "with a to-do"])
def test_an_issue_marked_done_that_fails_again_is_said_to_be_back(world, phone, failure):
    world.say(*[failure] * 4)
    world.dream()
    decisions.mark_done(world.store, "1", world.now())
    assert phone.open().read(".all-clear") == ["Nothing needs you today."]

    world.wait(days=1)
    world.say(failure)
    world.dream()
    assert phone.open().read(".all-clear") == []
    assert "It is back" in phone.words(ROWS)
    phone.find(f"{ROWS} a").click()
    assert "Before you mended it" in phone.words(":target")


def test_a_patch_that_has_gone_stale_is_not_offered(world, phone):
    quiet_night(world)
    patch = world.propose(world.home.skill("notes", STEPS))
    assert "/approve 1" in phone.open().read("kbd")

    world.home.skill("notes", "1. Something else altogether.")
    file = world.folder / "page.html"
    world.run("report", "--out", file)
    phone.tab.goto(file.as_uri())
    assert "/approve 1" not in phone.unfold().read("kbd")
    assert phone.read(".needs, #waiting") == []
    assert "no longer fits" in phone.words(f"#{patch.id}")

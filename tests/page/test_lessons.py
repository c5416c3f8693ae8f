"""The list of lessons, as a phone shows it."""

from bot.views import digests
from reflection.patches.aiming import patch_for
from reflection.records.stop import Stop
from tests.lessons.book import common
from tests.page.scenes import LESSONS, connect, judge, quiet_night, teach

LIST = "section:has(#lessons)"
STOP = Stop(commands=["git commit"], unless_ran=["make lint"])


def forty_lessons(world, language):
    """Each has a record, and every fourth a scope or a stop. Returns the troubled ones, the worst first."""
    connect(world)
    quiet_night(world)
    limits = {0: {"project": "shop"}, 4: {"stop": STOP}}
    every = [teach(world, LESSONS[language].format(f"site{n}"), **limits.get(n % 8, {})) for n in range(40)]
    breaches = {every[3].id: 9, every[0].id: 5, every[20].id: 3}
    for patch in every:
        judge(world, patch, kept=9 - breaches.get(patch.id, 0), broken=breaches.get(patch.id, 0))
    return list(breaches)


def test_forty_lessons_take_few_screens_with_the_troubled_ones_first(world, phone, language):
    troubled = forty_lessons(world, language)
    assert len(phone.open().read(".lesson")) == 40
    assert phone.screens(LIST) < 4
    assert [row.get_attribute("id") for row in phone.find(".lesson").all()[:3]] == troubled
    assert not phone.scrolls_sideways


def test_one_kept_in_none_of_nine_looks_unlike_one_kept_in_all(world, phone, language):
    broken, kept = teach(world, "Use metres."), teach(world, "Be brief.")
    judge(world, broken, broken=9)
    judge(world, kept, kept=9)
    said = {"zh": ["做到 0/9", "做到 9/9"], "en": ["kept 0/9", "kept 9/9"]}
    assert phone.open().read(".lesson .badge") == said[language]
    for theme in ("light", "dark"):
        phone.tab.emulate_media(color_scheme=theme)
        assert phone.style(f"#{broken.id} .badge", "color") != phone.style(f"#{kept.id} .badge", "color")


def test_a_row_shows_its_scope_and_its_stop_without_a_tap(world, phone, language):
    scoped = teach(world, "Use metres.", project="shop", until="2999-01-01")
    stopping, plain = teach(world, "Lint first.", stop=STOP), teach(world, "Be brief.")
    phone.open()
    assert all(each in phone.words(f"#{scoped.id}") for each in ("shop", "2999-01-01"))
    assert all(each in phone.words(f"#{stopping.id}") for each in ("🛑", "git commit"))
    assert phone.words(f"#{plain.id}") == "Be brief."


def test_a_lesson_that_has_ended_says_so_and_needs_nobody(world, phone):
    patch = teach(world, "Use metres.", until=world.engine.clock.day(world.now() + 86400))
    judge(world, patch, broken=9)
    assert len(phone.open().read("div.need")) == 2  # with the plugin
    world.wait(days=3)
    assert "ended, and no longer said" in phone.open().words(f"#{patch.id}")
    assert phone.read("div.need") == []


def test_a_tap_shows_all_that_chat_does_and_a_way_out_and_the_words_once(cured, phone):
    taught = teach(cured, "Use metres.")
    judge(cured, taught, kept=2, broken=1)
    for row in phone.open().find(".lesson summary").all():
        row.click()
    shown = phone.words(LIST)
    assert "reached the agent in 12 conversations" in shown and "kept in 2 of 3" in shown
    assert {"/undo 1", "/undo 2"} <= set(phone.read(f"{LIST} kbd"))
    in_chat = [" ".join(block.text.replace("`", "").split()) for block in digests.lessons(cured.engine).blocks[:-1]]
    assert len(in_chat) == 6 and [each for each in in_chat if each not in shown] == []
    assert shown.count("Use metres.") == 1


def test_a_merge_hides_no_lesson(world, phone):
    quiet_night(world)
    before = [LESSONS["en"].format(f"site{number}") for number in range(5)]
    ids = [teach(world, words).id for words in before]
    merged = [words.replace("Before you change", "To edit") for words in before[:4]]
    old, new = ("\n".join(f"- {words}" for words in each) for each in (before, merged))
    copies = [(world.engine.profiles()[0], common(world.home))]
    merge = world.engine.review.propose(patch_for(copies, old, new, source="merge", replaces=ids, rewords=ids))
    world.engine.review.approve(merge.id, by="ops")

    assert phone.open().read(".lesson .words") == [words.replace("`", "") for words in merged]
    assert (phone.words("#lessons").split()[-1], phone.words("nav a[href='#lessons'] b")) == ("4", "4")

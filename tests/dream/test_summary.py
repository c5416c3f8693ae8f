import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.demo.conversations import anti_bot
from reflection.report.summary import plain
from tests.dream.scenes import explaining, missing


def dream_events(world):
    return [event for event in world.store.take_events() if event.kind == "dream"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_busy_night_fits_and_keeps_what_needs_the_user(world, model, language):
    world.configure(language=language)
    world.trouble()
    world.say(anti_bot(1), anti_bot(2), *(each for n in range(9) for each in missing(f"tool{n}")))
    model.script |= {"diagnose": explaining(title="很长的标题 😀 long " * 9), "draft": "No."}
    summary = world.dream().summary
    assert len(summary.encode("utf-16-le")) // 2 <= 200
    assert [mark for mark in "🌙⚠🔧📝" if mark not in summary] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_quiet_night_is_one_line(world, language):
    world.configure(language=language)
    assert len(world.dream().summary.splitlines()) == 1


def test_a_title_that_repeats_the_conversation_is_not_used(world, model):
    world.say(anti_bot(1), anti_bot(2))
    model.script["diagnose"] = explaining(title="No, stop retrying curl.")
    assert "stop retrying" not in world.dream().summary


@given(st.text(alphabet="a.b/:@<>[]()*`# \nhtps", max_size=60))
def test_a_title_never_becomes_a_link_a_mention_or_a_command(title):
    assert not set(plain(title)) & set("/@<>[]`*#\n")
    assert ".ab" not in plain(f"{title}x.ab")


def test_a_shared_summary_covers_only_the_chosen_profiles(world):
    world.configure(summary_profiles=["work"])
    world.say(*missing("diary", 5))
    world.say(*missing("pandoc"), home=world.profile("work"))
    assert "diary" in world.dream().summary
    [event] = dream_events(world)
    assert "pandoc" in event.text
    assert "3 sessions" in event.text
    assert "diary" not in event.text


def test_the_scorecard_comes_every_seventh_day_and_once(world):
    days = []
    for day in range(16):
        for _ in range(2):
            world.dream()
            days += [day for event in dream_events(world) if event.scorecard]
        world.wait(days=1)
    assert days == [7, 14]

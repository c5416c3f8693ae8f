"""Better, worse, before and after: said only as far as the counts bear them out."""

import pytest

from bot.demo.conversations import research
from bot.demo.home import shell, user
from tests.page.pages import working
from tests.page.scenes import calls, two_weeks
from tests.scenes import chat, noting

RATE, CORRECTIONS = "nav a[href='#failure_rate']", "nav a[href='#corrections']"
WRONG = "No, that is wrong."


def test_two_calls_are_too_few_to_tell(world, phone, language):
    two_weeks(world, calls(0, of=2), calls(1, of=2))
    said = {"zh": "50% 近 7 天 样本太少，看不出变化", "en": "50% in 7 days too few to tell"}
    assert phone.open().words(RATE).endswith(said[language])
    assert phone.read(".better, .worse") == []


@pytest.mark.parametrize(
    ("failing", "said"),
    [
        (0, "0% in 7 days ↓ better, from 20%"),
        (11, "22% in 7 days no clear change, from 20%"),
        (30, "60% in 7 days ↑ worse, from 20%"),
    ],
)
def test_with_enough_calls_only_a_change_beyond_luck_is_called_one(world, phone, failing, said):
    def fifty_calls(failing):
        results = [("make: *** Error 2", 2)] * failing + [("built", 0)] * (50 - failing)
        return [user("Build.") + shell(f"make part{number}", *each) for number, each in enumerate(results)]

    two_weeks(world, fifty_calls(10), fifty_calls(failing))
    assert phone.open().words(RATE).endswith(said)


def test_without_a_model_corrections_are_not_given_as_none(world, phone, language):
    two_weeks(world, [working("ls")], [working("ls")])
    said = {"zh": "被纠正的对话 – 还没有模型读过", "en": "Chats with a correction – no model has read them"}
    assert phone.open().words(CORRECTIONS) == said[language]
    assert phone.find("section:has(#corrections) svg").count() == 0


@pytest.mark.parametrize(("before", "said"), [(1, "too few to tell"), (8, "↓ better, from 100%")])
def test_corrections_are_a_share_of_the_conversations_that_a_model_has_read(world, model, phone, before, said):
    model.script["read"] = noting(WRONG)
    two_weeks(world, [chat(WRONG)] * before, [chat(WRONG), *[chat("Thanks.")] * 7])
    assert phone.open().words(CORRECTIONS).endswith(f"12.5% in 7 days {said}")
    dots = phone.find("section:has(#corrections) circle").all_text_contents()
    assert [dot.split(": ")[1] for dot in dots] == [f"{before}/{before}", "1/8"]


def test_after_undo_and_a_second_approval_the_times_with_and_without_the_patch_stay_apart(cured, phone):
    def searches(times):
        cured.wait(days=1)
        cured.say(*(research(cured.home, f"{times}-{number}") for number in range(times)))
        cured.dream()
        cured.wait(days=1)

    review = cured.engine.review
    cured.wait(days=1)
    review.undo("patch-001", by="ops")
    searches(3)
    review.approve(review.reopen("patch-001").id, by="ops")
    searches(5)

    phone.open().unfold()
    assert phone.read("#issue-001 .sides > div") == [
        "Without the patch 100% 7 of 7 failed",
        "Since the last patch 0% 0 of 5 failed",
    ]
    marks = [mark.bounding_box() for mark in phone.find("#issue-001 line.mark").all()]
    applied, undone, again = (box["x"] + box["width"] / 2 for box in marks)
    first, second = (shade.bounding_box() for shade in phone.find("#issue-001 rect.patched").all())
    assert [first["x"], first["x"] + first["width"], second["x"]] == pytest.approx([applied, undone, again], abs=1)
    assert "With the patch" in phone.words("#issue-001 .legend")

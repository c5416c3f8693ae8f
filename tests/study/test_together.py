"""Several lessons are drafted in one request, and checked in another."""

import json
import re

import pytest

from tests.lessons.book import said_by, share
from tests.scenes import approve, chat, explaining, night, noting, standing, waiting
from tests.standins.model import completion, refusal

THINGS = ["apples", "bricks", "candles", "drums"]


def lesson_for(prompt):
    thing = re.search(r"Always count (\w+)", prompt)[1]
    return standing(f"Count {thing} twice.")


def wishes(model, things=THINGS):
    model.script |= {"read": noting("Always count", kind="wish"), "join": explaining(), "draft": lesson_for}
    return [chat(f"Always count {thing}.") for thing in things]


def requests(model, start):
    return [each.json for each in model.requests if each.json["messages"][0]["content"].startswith(start)]


def lessons(world):
    return sorted((patch.words, patch.grounds.example.request) for patch in waiting(world))


def expected(things=THINGS):
    return [(f"Count {thing} twice.", f"Always count {thing}.") for thing in things]


def test_four_wishes_take_one_request_to_draft_and_one_to_check_and_each_keeps_its_own_evidence(world, model):
    night(world, wishes(model))
    assert lessons(world) == expected()
    assert (len(requests(model, "You write")), len(requests(model, "Someone has"))) == (1, 1)


def test_the_check_can_refute_one_of_them(world, model):
    model.script["check"] = lambda prompt: {"verdict": "refuted" if "bricks" in prompt else "holds"}
    night(world, wishes(model))
    assert lessons(world) == expected(["apples", "candles", "drums"])


def test_a_case_whose_reply_is_missing_or_malformed_is_asked_alone(world, model):
    def half_an_answer(body):
        if body["messages"][0]["content"].startswith("You write") and "# Case" in body["messages"][1]["content"]:
            first = lesson_for(body["messages"][1]["content"])
            return completion(json.dumps({"cases": {"1": first, "2": {"action": "?"}}}))
        return None

    model.intercept = half_an_answer
    night(world, wishes(model))
    assert lessons(world) == expected() and len(requests(model, "You write")) == 4


def test_a_case_that_a_content_filter_refuses_costs_no_other(world, model):
    def filtered(body):
        is_a_draft = body["messages"][0]["content"].startswith("You write")
        return refusal("content filter") if is_a_draft and "bricks." in body["messages"][1]["content"] else None

    model.intercept = filtered
    night(world, wishes(model))
    assert lessons(world) == expected(["apples", "candles", "drums"])


def test_a_guests_words_share_no_request_with_the_owners(world, model):
    share(world)
    for person, conversation in zip("1122", wishes(model), strict=True):
        said_by(world, person, conversation)
    world.dream()
    shown = [body["messages"][1]["content"] for body in requests(model, "You write")]
    assert sorted(sorted(re.findall(r"Always count (\w+)", text)) for text in shown) == [THINGS[:2], THINGS[2:]]


def test_the_check_learns_from_what_the_owner_rejected(world, model):
    night(world, wishes(model, ["apples"]))
    world.engine.review.reject(waiting(world)[0].id, "me", "too fussy")
    night(world, wishes(model, ["bricks"]))
    assert "too fussy" in model.prompts("check")[-1]


def test_a_lesson_that_barely_passes_is_not_high_confidence(world, model):
    conversations = wishes(model, ["apples"] * 3)
    model.script |= {"join": explaining(together=True), "check": {"verdict": "holds", "barely": True}}
    night(world, conversations)
    assert [(patch.check.outcome, patch.confidence) for patch in waiting(world)] == [("passed", "medium")]


def test_a_lesson_whose_issue_has_outgrown_it_is_drafted_again_once_and_stays_the_same_lesson(world, model):
    night(world, wishes(model, ["apples"]))
    first = approve(world, waiting(world)[0])
    wider = standing("Count all goods twice.", "- Count apples twice.")
    one, two, *more = wishes(model, ["bricks", "candles", "drums", "eggs"])
    model.script |= {"join": explaining(together=True), "draft": wider}
    night(world, [one])
    assert not waiting(world)
    night(world, [two])
    approve(world, waiting(world)[0])
    assert [(each.id, each.patch.words) for each in world.store.lessons.in_force()] == [
        (first.id, "Count all goods twice.")
    ]
    night(world, more)
    assert len(model.prompts("draft")) == 2


def outgrow_a_lesson(world, model, draft, check):
    night(world, wishes(model, ["apples"]))
    approve(world, waiting(world)[0])
    more = wishes(model, ["bricks", "candles"])
    model.script |= {"join": explaining(together=True), "draft": draft, "check": check}
    night(world, more)
    assert len(model.prompts("draft")) == 2


def test_a_second_rule_in_an_issue_gets_a_line_beside_the_first(world, model):
    outgrow_a_lesson(world, model, standing("Weigh bricks first."), {"verdict": "holds"})
    approve(world, waiting(world)[0])
    assert {each.patch.words for each in world.store.lessons.in_force()} == {
        "Count apples twice.",
        "Weigh bricks first.",
    }


@pytest.mark.parametrize("replaced", ["", "- Count apples twice."])
@pytest.mark.parametrize("check", [{"verdict": "refuted"}, {"verdict": "holds", "barely": True}])
def test_an_issue_that_has_its_lesson_gets_no_doubtful_second_card(world, model, replaced, check):
    outgrow_a_lesson(world, model, standing("Count all goods twice.", replaced), check)
    assert not waiting(world)


def test_two_remarks_that_barely_make_a_rule_get_their_card_with_the_third(world, model):
    conversations = wishes(model, ["apples"] * 3)
    model.script |= {"read": noting("Always count", kind="request"), "join": explaining(together=True)}
    model.script["check"] = {"verdict": "holds", "barely": True}
    night(world, conversations[:2])
    assert not waiting(world)
    night(world, conversations[2:])
    assert len(waiting(world)) == 1


def test_a_draft_that_has_no_grounds_costs_no_check(world, model):
    model.script |= {"read": noting("Very well", kind="waste"), "join": explaining(together=True)}
    model.script["draft"] = standing("Count apples twice.", cure_was_seen=False)
    night(world, [chat("Count the apples."), chat("Count the pears.")])
    assert (len(model.prompts("draft")), model.prompts("check"), waiting(world)) == (1, [], [])


def test_a_detour_whose_cure_was_seen_in_two_conversations_gets_a_card(world, model):
    model.script |= {"read": noting("Very well", kind="waste"), "join": explaining(together=True)}
    model.script["draft"] = standing("Count apples twice.") | {"cure_was_seen": True, "examples": [1, 2]}
    model.script["check"] = {"verdict": "holds", "cure_was_seen": True}
    night(world, [chat("Count the apples."), chat("Count the pears.")])
    assert [(each.grounds.kind, each.grounds.episodes) for each in waiting(world)] == [("cure", 2)]

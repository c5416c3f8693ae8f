import pytest

from bot.demo.home import call, shell, user
from reflection.issues import decisions
from tests.scenes import (
    BETTER,
    chat,
    draft,
    explaining,
    nginx_trouble,
    night,
    noting,
    only_patch,
    standing,
    tripping,
    waiting,
)


@pytest.mark.parametrize("decide", ["reject", "approve"])
def test_a_decided_lesson_is_not_offered_again(world, decide):
    world.trouble()
    getattr(world.engine.review, decide)(only_patch(world).id, "me")
    world.trouble(9)
    world.wait(days=1)
    world.dream()
    assert not waiting(world)


def test_a_stale_lesson_is_drafted_anew_for_the_new_text(world):
    skill = world.trouble()
    only_patch(world)
    skill.write_text(skill.read_text().replace("Find sources", "Seek pages"))
    world.dream()
    assert [patch.status for patch in world.store.patches.every()] == ["stale", "pending"]


def test_a_muted_issue_gets_no_patch(world):
    world.configure(patches={"enabled": False})
    world.trouble()
    decisions.set_muted(world.store, world.dream().errors[0].id, world.now(), muted=True)
    world.configure(patches=None)
    world.dream()
    assert not world.store.patches.every()


def test_the_queue_is_capped(world):
    for name in "abcdefghijklmn":
        world.say(
            *[shell(f"old{name} x", f"bash: old{name}: command not found", 127) + shell(f"new{name} x", "ok")] * 2
        )
    assert world.dream().metrics.patches_waiting == 10


def test_a_rejected_lesson_does_not_come_back_under_another_issue(world):
    world.trouble()
    world.engine.review.reject(only_patch(world).id, "me")
    unset = call("web_search", {"query": "x"}, {"success": False, "error": "No web search provider configured"})
    found = call("browser_navigate", {"url": "https://search.example/?q=x"}, {"success": True})
    world.say(*[user("Look.") + world.home.load("web-research") + unset + found] * 3)
    assert world.dream().errors[0].episodes >= 3
    assert not waiting(world)


def test_a_mute_made_while_the_model_writes_is_respected(world, model):
    nginx_trouble(world)
    model.script["draft"] = lambda _: decisions.set_muted(world.store, "1", world.now(), muted=True) and draft()
    world.dream()
    assert not world.store.patches.every()


@pytest.mark.parametrize(("verdict", "outcome"), [("refuted", "failed"), ("Harmful", "harmful")])
def test_a_refuted_draft_is_no_card_and_waits_for_half_as_much_evidence_again(world, model, verdict, outcome):
    nginx_trouble(world, 3)
    model.script |= {"draft": draft(), "check": {"verdict": verdict, "why": "Too wide."}}
    patch = only_patch(world)
    assert (patch.status, patch.check.outcome, patch.check.why) == ("dropped", outcome, "Too wide.")
    night(world, [tripping(world.home, "more")])
    assert len(model.prompts("draft")) == 1
    model.script["check"] = {"verdict": "holds"}
    night(world, [tripping(world.home, "the fifth")])
    assert len(waiting(world)) == 1


@pytest.mark.parametrize(
    ("second", "expected"), [("holds", ("passed", "high")), ("reword", ("inconclusive", "medium"))]
)
def test_a_draft_is_reworded_once_if_the_check_asks(world, model, second, expected):
    nginx_trouble(world)
    model.script["draft"] = lambda prompt: draft("2. Use `patch`." if "Make it shorter." in prompt else BETTER)
    model.script["check"] = lambda prompt: {
        "verdict": "reword" if BETTER in prompt else second,
        "why": "Make it shorter.",
    }
    patch = only_patch(world)
    assert (patch.new_text, patch.check.tries) == ("2. Use `patch`.", 2)
    assert (patch.check.outcome, patch.confidence) == expected
    assert len(model.prompts("draft")) == 2


def test_a_draft_that_could_not_be_checked_says_so(world, model):
    nginx_trouble(world)
    model.script |= {"draft": draft(), "check": "Sorry."}
    assert only_patch(world).check.outcome == "skipped"


def test_a_draft_that_the_model_failed_to_write_is_written_the_next_night(world, model):
    nginx_trouble(world)
    model.script["draft"] = "Sorry."
    assert world.dream().model_status == "partial"
    model.script["draft"] = draft()
    night(world)
    assert len(waiting(world)) == 1


def test_a_rejected_lesson_gets_one_other_wording_if_the_person_keeps_stepping_in(world, model):
    def complaints(times):
        night(world, [chat(f"Tables again, number {n}?") for n in range(times)])
        return waiting(world)

    model.script |= {"read": noting("Tables again"), "join": explaining(together=True), "draft": standing("No grids.")}
    [first] = complaints(2)
    world.engine.review.reject(first.id, "me", "vague")
    model.script["draft"] = standing("Answer in sentences, not tables.")
    assert not complaints(2)
    [second] = complaints(1)
    assert f"You rejected {first.id}" in world.engine.patch_views().view(second).why[-1].words
    world.engine.review.reject(second.id, "me")
    model.script["draft"] = standing("Never use a table.")
    assert not complaints(9)


def test_a_habit_is_drafted_before_a_single_remark_however_grave(world, model):
    def join(prompt):
        remark, *habit = (group["ids"][0] for group in explaining()(prompt)["groups"])
        groups = [([remark], "high", "A remark"), (habit, "low", "A habit")]
        return {
            "groups": [{"ids": ids, "severity": level, "title": name, "lesson": "Do."} for ids, level, name in groups]
        }

    model.script |= {"read": noting("Tables again"), "join": join}
    night(world, [chat(f"Tables again, number {n}?") for n in range(3)])
    assert ["A habit" in prompt for prompt in model.prompts("draft")] == [True, False]

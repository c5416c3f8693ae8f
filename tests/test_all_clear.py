"""Nothing that a model does, or fails to do, may pass for "nothing needs you" or for proof."""

import pytest

from bot.demo.home import agent, shell, user
from bot.views.cards import card_for
from reflection.issues.decisions import set_muted
from tests.scenes import chat, explaining, items_in, judging, lines_with, missing, night, noting, standing, waiting

YUAN = "Always give prices in yuan."


def failing(times, command, output):
    return [user("Go.") + shell(command, output, 2) for _ in range(times)]


def full_disk():
    return failing(3, "./backup.sh", "rsync: write failed: No space left on device (28)")


def test_a_muted_issue_swallows_no_other_fault(world, model):
    model.script["join"] = explaining(together=True)
    night(world, failing(3, "make lint", "make: *** [lint] Error 2"))
    set_muted(world.store, "1", world.now(), muted=True)
    assert "disk is full" in night(world, full_disk()).summary


def test_a_fault_in_the_set_up_is_never_ordinary(world, model):
    model.script["join"] = explaining(ordinary=True, severity="low", lesson="")
    assert "Needs you" in night(world, full_disk()).summary


def test_joining_loses_no_to_do(world, model):
    model.script["join"] = explaining(together=True)
    report = night(world, [*full_disk(), *missing("jq"), *failing(3, "make", "make: *** [all] Error 2")])
    assert {issue.title for issue in report.errors if issue.todo} == {"the disk is full", "jq is not installed"}


@pytest.mark.parametrize(
    ("quote", "shift"),
    [
        ("always give prices in YUAN", 0),
        ("Always give … in yuan", 0),
        ("“Always give prices in yuan”", 1),
        (YUAN, -1),
        (YUAN, 40),
    ],
)
def test_a_note_is_kept_where_its_words_are_really_there(world, model, quote, shift):
    def reply(prompt):
        return {"notes": [{"kind": "Wish", "line": f"line {int(lines_with(prompt, YUAN)[0]) + shift}", "quote": quote}]}

    model.script["read"] = reply
    assert not night(world, [chat(YUAN)]).warnings
    assert world.store.issues.get("1").evidence[0].excerpt.rstrip(".") == YUAN.rstrip(".")


@pytest.mark.parametrize("flaw", [{"kind": "wish", "line": [1, 2], "quote": "x"}, {"quote": {"a": 1}}, "a note", None])
def test_a_malformed_note_costs_no_good_one(world, model, flaw):
    model.script["read"] = lambda prompt: {"notes": [flaw, *noting(YUAN, kind="wish")(prompt)["notes"]]}
    assert not night(world, [chat(YUAN)]).warnings and world.store.issues.every()


def test_many_lost_notes_are_told_of(world, model):
    invented = [{"kind": "wish", "line": 1, "quote": "Prices in euros"}] * 4
    model.script["read"] = lambda prompt: {"notes": [*invented, *noting(YUAN, kind="wish")(prompt)["notes"]]}
    report = night(world, [chat(YUAN)])
    assert "4 of the model's 5 notes" in report.warnings[0] and "unusable" in report.summary


@pytest.mark.parametrize(("verdict", "cards"), [("Harmful - it would leak data", 0), ("perhaps", 1)])
def test_a_check_that_failed_shows_on_the_card(world, model, verdict, cards):
    model.script |= {"read": noting(YUAN, kind="wish"), "join": explaining(together=True), "draft": standing(YUAN)}
    model.script["check"] = {"verdict": verdict}
    night(world, [chat(YUAN), chat(YUAN)])
    texts = [" ".join(block.text for block in card_for(world.engine, each.id).blocks) for each in waiting(world)]
    assert len(texts) == cards and all("Not checked" in text and "confidence high" not in text for text in texts)


@pytest.mark.parametrize(
    ("lesson", "quote", "kept"),
    [
        ("Never use tables.", "Hello there", 0),
        ("Never use tables.", "Hello! How can I help?", 0),
        ("Never use tables.", "The red kettle costs less", 1),
        ("Back up nginx.conf before editing it.", "The red kettle costs less", 0),
        ("Back up nginx.conf before editing it.", "cp nginx.conf", 1),
    ],
)
def test_kept_needs_a_quote_that_bears_on_the_lesson(world, model, lesson, quote, kept):
    world.run("approve", world.json("teach", lesson)["id"])
    model.script["read"] = judging("patch-001", kept=quote)
    answer = agent("The red kettle costs less, and the blue one boils sooner.")
    night(
        world,
        [user("Hello there") + agent("Hello! How can I help?") + user("Go.") + shell("cp nginx.conf a", "") + answer],
    )
    assert world.json("lessons")[0]["kept"] == kept


def test_a_remark_finds_its_twin_behind_many_later_notes(world, model):
    def join(prompt):
        known, new = items_in(prompt)
        is_twin_shown = "1" in known and "Run zebra first" in prompt.partition("## New items")[2]
        return {"groups": [{"ids": [each, "1"] if is_twin_shown else [each], "title": f"Thing {each}"} for each in new]}

    model.script |= {"read": noting("Run zebra first", "Also do step", kind="request"), "join": join}
    for said in (["Run zebra first."], [f"Also do step {n}." for n in range(160)], ["Run zebra first, please."]):
        night(world, [user(words) + agent("Yes.") for words in said])
    assert world.store.issues.get("1").counts.episodes == 2

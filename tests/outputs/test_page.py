import re

import pytest
from reflection.patches.sources.aiming import patch_for

from bot.demo.home import agent, shell, user
from bot.page import issues, render
from reflection.issues import tracking
from reflection.patches import review
from reflection.records.incident import Episode
from reflection.records.issue import Issue, Quote
from reflection.records.report import Finding
from tests.outputs.pages import page_of, part, texts, words
from tests.world import STEPS


def missing(program):
    return user("Pack it.") + shell(f"{program} notes", f"bash: {program}: command not found", 127)


def bar_heights(element, kind):
    return [int(height) for height in re.findall(r"v-(\d+)", element.find(f".//path[@class='{kind}']").get("d"))]


def test_before_any_dream_it_says_how_to_start_and_claims_nothing(world):
    page = page_of(world)
    assert "dreambot dream" in words(page)
    assert "Nothing keeps going wrong" not in words(page)
    assert page.find(".//svg") is None


def test_a_dream_of_empty_logs_shows_no_rate(world):
    world.dream()
    page = page_of(world)
    assert texts(page, "nav/a/b") == ["–", "0", "0", "0"]
    assert "no tool call" in words(part(page, "failure_rate"))


def test_the_failure_rate_counts_each_call_once_and_skips_idle_days(world):
    world.say(missing("zipper"), user("List.") + shell("ls", "a"))
    world.dream()
    world.dream()
    world.wait(days=8)
    world.say(user("List.") + shell("ls", "a"))
    world.dream()

    page = page_of(world)
    dots = texts(part(page, "failure_rate"), "circle")
    assert [dot.split(": ")[1] for dot in dots] == ["1/2", "0/1"]
    assert "L" not in page.find(".//path[@class='line']").get("d")
    assert "0% week before: 50%" in words(page.find(".//nav"))


def test_an_open_issue_has_its_cause_error_and_to_do(world):
    world.say(missing("zipper"), missing("zipper"))
    [issue] = world.dream().errors
    card = words(part(page_of(world), issue.id))
    for expected in (issue.root_cause, "bash: zipper: command not found", issue.todo, "2/2", "not tried yet"):
        assert expected in card


def test_a_fixed_issue_shows_its_patch_between_before_and_after(cured):
    page = page_of(cured)
    card = part(page, "fixed").find("article")
    assert "Before the patch 4/4 100% Since then 0/12 0%" in words(card)
    assert texts(card, "text[@class='mark']") == ["patch-001 applied"]
    assert (bar_heights(card, "whole"), bar_heights(card, "part")) == ([4, 12], [4])
    assert "To do" not in words(card)
    assert texts(page, "nav/a/b")[1:] == ["0", "1", "0"]


def test_an_undone_patch_keeps_both_marks_and_leaves_the_applied_list(cured):
    review.undo(cured.engine, "patch-001", by="ops")
    page = page_of(cured)
    card = part(page, "issue-001")
    assert len(card.findall(".//line[@class='mark']")) == 2
    assert texts(card, "text[@class='mark']") == ["patch-001 undone"]
    assert page.find(".//*[@id='patch-001']") is None


def test_an_approved_removal_is_marked_as_the_end_of_its_lesson(cured):
    lesson = cured.store.patch("1")
    skill, links = cured.home.path / lesson.skill_name, {"reverts": lesson.id, "issue": lesson.issue}
    removal = cured.propose(skill, lesson.new_text, lesson.old_text_pattern, source="removal", **links)
    review.approve(cured.engine, removal.id, by="ops")
    assert texts(part(page_of(cured), "issue-001"), "text[@class='mark']") == ["patch-001 undone"]


def test_a_patch_to_two_profiles_is_one_mark_and_one_diff(world):
    world.trouble()
    world.trouble(home=world.profile("work"))
    world.dream()
    review.approve(world.engine, "patch-001", by="ops")
    page = page_of(world)
    assert len(part(page, "issue-001").findall(".//line[@class='mark']")) == 1
    [diff] = texts(part(page, "patch-001"), "div[@class='diff']")
    assert "default" in diff and "work" in diff


def test_copies_that_change_differently_get_a_diff_each(world):
    skills = world.home.skill("notes", "1. Write them up."), world.profile("work").skill("notes", "7. Write them up.")
    copies = list(zip(world.engine.profiles(), skills, strict=True))
    patch = review.propose(world.engine, patch_for(copies, "Write them up.", "Write them down.", source="import"))
    card = part(page_of(world), patch.id)
    assert texts(card, "del") == ["1. Write them up.", "7. Write them up."]
    assert texts(card, "ins") == ["1. Write them down.", "7. Write them down."]


def test_mending_by_hand_is_marked_and_ends_the_to_do_until_it_strikes_again(world):
    world.say(missing("zipper"), missing("zipper"))
    world.dream()
    tracking.mark_done(world.engine, "1")
    card = part(page_of(world), "issue-001")
    assert texts(card, "text[@class='mark']") == ["mended by hand"]
    assert "To do" not in words(card)

    world.wait(days=1)
    world.say(missing("zipper"))
    world.dream()
    card = words(part(page_of(world), "issue-001"))
    assert "Before you mended it 2/2 100% Since then 1/1" in card
    assert "To do" in card


def test_one_offs_and_muted_issues_are_folded_away_with_their_errors(world):
    world.say(missing("zipper"), missing("zipper"), missing("lonely"))
    world.dream()
    tracking.set_muted(world.engine, world.store.issues()[0].id, muted=True)
    page = page_of(world)
    folds = part(page, "open").findall("details")
    assert [texts(fold, "samp") for fold in folds] == [
        ["bash: lonely: command not found"],
        ["bash: zipper: command not found"],
    ]
    assert not any("open" in fold.attrib for fold in folds)
    assert texts(page, "nav/a/b")[1] == "0"


def test_what_fails_now_comes_before_a_weightier_issue_that_went_quiet(world):
    world.say(*(missing("zipper") for _ in range(6)))
    world.dream()
    world.wait(days=20)
    world.say(missing("packer"), missing("packer"))
    world.dream()
    assert [title.split()[0] for title in texts(part(page_of(world), "open"), "h3")] == ["packer", "zipper"]


def test_a_long_queue_shows_three_patches_and_folds_the_rest(world):
    for number in range(5):
        world.propose(world.home.skill(f"notes{number}", STEPS))
    waiting = part(page_of(world), "waiting")
    assert (len(waiting.findall("article")), len(waiting.findall("details/article"))) == (3, 2)


def test_skill_growth_counts_patches_and_not_hand_edits(world):
    skill = world.home.skill("notes", STEPS)
    size = skill.stat().st_size
    review.approve(world.engine, world.propose(skill).id, by="ops")
    skill.write_text(skill.read_text() + "x" * 99 + "\n")
    review.approve(world.engine, world.propose(skill, "1. Gather the facts.", "1. Gather facts.").id, by="ops")
    grown = skill.stat().st_size - size - 100
    assert f"notes default {grown:+} bytes" in words(part(page_of(world), "growth"))


def test_findings_and_tokens_come_from_the_dreams(world, model):
    world.configure(principles=["Check before you report"])
    model.script["observe"] = {
        "optimizations": [{"title": "Listed thrice", "detail": "Once will do.", "cites": ["m2"]}],
        "alignments": [{"title": "No check", "cites": ["m2"], "principle": "Check before you report", "kept": False}],
    }
    world.say(user("Look.") + shell("ls a", "1") + shell("pwd", "/") + shell("whoami", "me") + agent("Done."))
    spent = world.dream().metrics.tokens
    page = page_of(world)
    assert "Once will do." in words(part(page, "optimizations"))
    assert "broken “Check before you report”" in words(part(page, "alignments"))
    assert spent and f"{spent:,} in the last dream" in words(part(page, "tokens"))


def test_only_the_last_dreams_warnings_are_shown(world):
    work = world.profile("work")
    sound = work.log.read_bytes()
    work.log.write_bytes(b"not a database" * 999)
    [warning] = world.dream().warnings
    assert texts(page_of(world), "li") == [warning]
    work.log.write_bytes(sound)
    world.dream()
    assert texts(page_of(world), "li") == []


def test_a_secret_in_an_error_stays_off_the_page(world):
    key = "sk-" + "a1B2c3D4" * 5
    world.say(*[user("Deploy.") + shell("deploy", f"Error: the key {key} was refused", 1) for _ in range(2)])
    world.dream()
    page = render(world.engine)
    assert "was refused" in page and key not in page


def test_text_from_any_source_adds_no_element(cured):
    markup = "\"'><b id='escaped'>"
    quote = Quote(profile=markup, session=markup, excerpt=markup)
    with cured.store.editing("1") as issue:
        issue.title = issue.root_cause = issue.todo = markup
        issue.status, issue.profiles, issue.evidence = "regressed", [markup], [quote]
    patch = cured.store.patch("1")
    patch.reason = patch.decided_by = patch.skill_name = patch.targets[0].profile = markup
    patch.targets[0].diff, patch.bypasses = f"@@\n {markup}\n-{markup}\n+{markup}", [markup]
    cured.store.save_patch(patch)
    cured.store.save_finding(Finding(title=markup, detail=markup, principle=markup, evidence=[quote], at=cured.now()))

    page = page_of(cured)
    assert page.find(".//*[@id='escaped']") is None
    assert texts(page, "ins") == texts(page, "del") == [markup]


def test_in_chinese_no_english_heading_is_left(cured):
    cured.configure(language="zh")
    page = page_of(cured)
    assert "应用补丁前 4/4" in words(page)
    assert all(re.search("[一-鿿]", heading) for heading in texts(page, "h2"))


@pytest.mark.parametrize("times", [1, 3])
def test_the_page_stops_growing_and_says_what_it_leaves_out(world, times):
    world.trouble()
    world.dream()
    store, extra = world.store, 200 * times
    with store.transaction():
        for back in range(1, 365 * times):
            at = world.now() - back * 86400
            tried = {"worked": {"tool:x"}, "calls": 9, "failures": back % 4, "started": at, "ended": at}
            store.save_episode(Episode(profile="default", session="old", day=world.engine.clock.day(at), **tried))
        for _ in range(extra):
            store.save_issue(Issue(id="", notable=True, signs={"tool:x"}, profiles=["default"]))
            store.save_issue(Issue(id=""))

    page = render(world.engine)
    assert len(page.encode()) < 200_000
    assert f"and {1 + extra - issues.CHARTS_PER_GROUP - issues.LINES_PER_GROUP} more" in page
    assert f"and {extra - issues.LINES_PER_GROUP} more" in page

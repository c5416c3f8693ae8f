import re

import pytest

from bot.demo.conversations import anti_bot, research
from bot.demo.home import agent, shell, user
from bot.page import issues, patches, render
from bot.views import digests
from reflection.issues import decisions
from reflection.patches.aiming import memory_entry, patch_for
from reflection.records.incident import Episode
from reflection.records.issue import Counts, Explanation, Issue, Quote
from reflection.records.patch import DiffHunk
from reflection.records.report import Finding
from tests.page.pages import figures, links, missing, page_of, part, texts, words, working
from tests.world import RESEARCH, STEPS


def bar_heights(element, kind):
    return [int(height) for height in re.findall(r"v-(\d+)", element.find(f".//path[@class='{kind}']").get("d"))]


def sides(card):
    return texts(card, "div[@class='sides']/div")


def test_an_open_issue_has_its_cause_error_and_to_do(world):
    world.say(missing("zipper"), missing("zipper"))
    [issue] = world.dream().errors
    card = part(page_of(world), issue.id)
    for expected in (issue.root_cause, "bash: zipper: command not found", " ".join(issue.todo.split()), "/done 1"):
        assert expected in words(card)
    assert sides(card) == ["When first seen 100% 2 of 2 failed", "Since then not tried yet"]


def test_it_shows_the_same_count_as_the_summary_and_why(world):
    world.say(anti_bot(1), anti_bot(2))
    report = world.dream()
    [issue] = report.errors
    assert issue.count > issue.times == 8  # its loops and corrections are incidents too
    why = " ".join(block.text for block in digests.why(world.engine, issue.id).blocks)
    assert "8×" in report.summary
    assert all("8 failed calls in 2 conversations" in each for each in (why, words(part(page_of(world), issue.id))))


def test_a_workaround_shows_its_patch_between_before_and_after_and_is_not_called_fixed(cured):
    page = page_of(cured)
    card = part(page, "stopped").find("details")
    assert texts(card, "summary/span")[0] == "worked around"
    assert sides(card) == ["Before the patch 100% 4 of 4 failed", "Since then 0% 0 of 12 failed"]
    assert texts(card, "text[@class='mark']") == ["patch-001 applied"]
    assert (bar_heights(card, "whole"), bar_heights(card, "part")) == ([4, 12], [4])
    assert texts(page, "nav/a")[2] == "Open issues 0 0 fixed, 1 worked around"


def test_a_fixed_issue_has_no_to_do(world):
    world.say(*(missing("zipper") for _ in range(4)))
    world.dream()
    world.wait(days=1)
    world.say(*(working("zipper") for _ in range(12)))
    world.dream()
    page = page_of(world)
    assert "To do" not in words(page)
    assert texts(page, "nav/a")[2] == "Open issues 0 1 fixed, 0 worked around"


@pytest.mark.parametrize("how", ["undone", "overwritten"])
def test_a_patch_that_left_is_marked_and_the_figures_split_there(cured, how):
    cured.wait(days=1)
    if how == "undone":
        cured.engine.review.undo("patch-001", by="ops")
    else:
        cured.home.skill("web-research", RESEARCH)
    cured.wait(days=1)
    cured.say(*(research(cured.home, f"again{n}") for n in range(3)))
    cured.dream()

    page = page_of(cured)
    card = part(page, "issue-001")
    assert len(card.findall(".//line[@class='mark']")) == 2
    assert texts(card, "text[@class='mark']") == [f"patch-001 {how}"]
    assert sides(card)[1:] == ["With the patch 0% 0 of 12 failed", "After it left 100% 3 of 3 failed"]
    assert part(part(page, "other_changes"), "patch-001") is not None
    assert part(part(page, "lessons"), "patch-001") is None


def test_an_approved_removal_is_marked_as_the_end_of_its_lesson(cured):
    lesson = cured.store.patches.get("1")
    skill, about = cured.home.path / lesson.skill_name, {"replaces": [lesson.id], "issue": lesson.issue}
    removal = cured.propose(skill, lesson.new_text, lesson.old_text_pattern, source="removal", **about)
    cured.engine.review.approve(removal.id, by="ops")
    assert texts(part(page_of(cured), "issue-001"), "text[@class='mark']") == ["patch-001 undone"]


def test_a_patch_to_two_profiles_is_one_mark_and_one_diff(world):
    world.trouble()
    world.trouble(home=world.profile("work"))
    world.dream()
    world.engine.review.approve("patch-001", by="ops")
    page = page_of(world)
    assert len(part(page, "issue-001").findall(".//line[@class='mark']")) == 1
    assert sides(part(page, "issue-001"))[0].startswith("Before the patch")
    [diff] = texts(part(page, "patch-001"), "div[@class='diff']")
    assert "default" in diff and "work" in diff


def test_copies_that_change_differently_get_a_diff_each(world):
    skills = world.home.skill("notes", "1. Write them up."), world.profile("work").skill("notes", "7. Write them up.")
    copies = list(zip(world.engine.profiles(), skills, strict=True))
    patch = world.engine.review.propose(patch_for(copies, "Write them up.", "Write them down.", source="import"))
    card = part(page_of(world), patch.id)
    assert texts(card, "del") == ["1. Write them up.", "7. Write them up."]
    assert texts(card, "ins") == ["1. Write them down.", "7. Write them down."]


def test_a_waiting_patch_says_all_that_its_card_does(world):
    world.trouble()
    world.dream()
    patch = world.store.patches.get("1")
    patch.bypasses, patch.targets[0].owner = ["--no-verify"], "hub"
    world.store.patches.save(patch)
    view, card = world.engine.patch_views().view(patch), words(part(page_of(world), patch.id))
    assert (len(view.why), len(view.cautions)) == (1, 2)
    said = [
        view.title,
        view.scope,
        view.lead,
        view.takes_effect.replace("`", " "),  # a command is an element of its own
        *(x for each in view.why + view.cautions for x in each),
    ]
    assert [each for each in said if " ".join(each.split()) not in card] == []


def test_a_correction_of_the_agents_memory_is_named_but_not_shown(world):
    (world.home.path / "memories").mkdir()
    (world.home.path / "memories" / "USER.md").write_text("Lives in Oslo.")
    private = {"reason": "Moved from Oslo.", "suggested_change": "Bergen, not Oslo."}
    patch = world.engine.review.propose(
        memory_entry(world.engine.profiles(), "Lives in Oslo.", "In Bergen.", **private)
    )
    quote, told = (
        Quote(profile="default", session="s", excerpt="Not Oslo!"),
        Explanation(title="Oslo", root_cause="Oslo."),
    )
    world.store.issues.save(Issue(kind="memory", is_private=True, evidence=[quote], explanation=told))
    world.dream()
    waiting = render(world.engine)
    world.engine.review.approve(patch.id, by="ops")
    decisions.set_muted(world.store, "1", world.now(), muted=True)
    for page in (waiting, render(world.engine)):
        assert f'id="{patch.id}"' in page and 'id="issue-001"' in page and "USER.md" in page
        assert not re.search("Oslo|Bergen", page)


def test_issue_and_patch_link_to_each_other_and_no_link_leads_nowhere(cured):
    page = page_of(cured)
    assert "patch-001" in links(part(page, "issue-001"))
    assert "issue-001" in links(part(page, "patch-001"))
    assert [name for name in links(page) if part(page, name) is None] == []


def test_mending_by_hand_is_marked_and_ends_the_to_do_until_it_strikes_again(world):
    world.say(missing("zipper"), missing("zipper"))
    world.dream()
    decisions.mark_done(world.store, "1", world.now())
    card = part(page_of(world), "issue-001")
    assert texts(card, "text[@class='mark']") == ["mended by hand"]
    assert "To do" not in words(card)

    world.wait(days=1)
    world.say(missing("zipper"))
    world.dream()
    card = part(page_of(world), "issue-001")
    assert sides(card) == ["Before you mended it 100% 2 of 2 failed", "Since then 100% 1 of 1 failed"]
    assert "To do" in words(card)


def test_one_offs_and_muted_issues_are_folded_away_with_their_errors(world):
    world.say(missing("zipper"), missing("zipper"), missing("lonely"))
    world.dream()
    decisions.set_muted(world.store, world.store.issues.notable()[0].id, world.now(), muted=True)
    page = page_of(world)
    folds = [part(page, "one_offs"), part(page, "muted")]
    assert [texts(fold, "samp") for fold in folds] == [
        ["bash: lonely: command not found"],
        ["bash: zipper: command not found"],
    ]
    assert not any("open" in fold.attrib for fold in folds)
    assert figures(page)[2] == "0"


def test_what_fails_now_comes_before_a_weightier_issue_that_went_quiet(world):
    world.say(*(missing("zipper") for _ in range(6)))
    world.dream()
    world.wait(days=20)
    world.say(missing("packer"), missing("packer"))
    world.dream()
    assert [title.split()[0] for title in texts(part(page_of(world), "open"), "h3")] == ["packer", "zipper"]


def test_a_long_queue_opens_three_patches_and_leaves_the_rest_a_tap_away(world):
    for number in range(5):
        world.propose(world.home.skill(f"notes{number}", STEPS))
    cards = part(page_of(world), "waiting").findall("details")
    assert ["open" in card.attrib for card in cards] == [True, True, True, False, False]


def test_growth_counts_patches_and_not_hand_edits(world):
    skill, review = world.home.skill("notes", STEPS), world.engine.review
    size = skill.stat().st_size
    review.approve(world.propose(skill).id, by="ops")
    skill.write_text(skill.read_text() + "x" * 99 + "\n")
    review.approve(world.propose(skill, "1. Gather the facts.", "1. Gather facts.").id, by="ops")
    grown = skill.stat().st_size - size - 100
    assert f"notes default {grown:+} bytes" in words(part(page_of(world), "growth"))


def test_findings_and_tokens_come_from_the_dreams(world, model):
    world.say(working("ls") + agent("Done."))
    spent = world.dream().metrics.tokens
    seen = {"evidence": [Quote(profile="default", session="s", excerpt="ls")], "at": world.now()}
    world.store.findings.save("a", Finding(title="Listed thrice", detail="Once will do.", **seen))
    world.store.findings.save("b", Finding(title="No check", detail="", principle="Check first", kept=False, **seen))
    page = page_of(world)
    assert "Once will do." in words(part(page, "optimizations"))
    assert "broken “Check first”" in words(part(page, "alignments"))
    assert spent and f"{spent:,} in the last dream" in words(part(page, "tokens"))


def test_a_secret_in_an_error_stays_off_the_page(world):
    key = "sk-" + "a1B2c3D4" * 5
    world.say(*[user("Deploy.") + shell("deploy", f"Error: the key {key} was refused", 1) for _ in range(2)])
    world.dream()
    page = render(world.engine)
    assert "was refused" in page and key not in page


@pytest.mark.parametrize("status", ["pending", "applied"])
def test_text_from_any_source_adds_no_element(cured, status):
    markup = "\"'><b id='escaped'> `/undo 9` issue-001"
    quote = Quote(profile=markup, session=markup, excerpt=markup)
    with cured.store.issues.editing("1") as issue:
        issue.explanation = Explanation(title=markup, root_cause=markup, lesson=markup)
        issue.verdict.status, issue.name, issue.profiles, issue.evidence = "regressed", markup, [markup], [quote]
    patch = cured.store.patches.get("1")
    patch.reason = patch.suggested_change = patch.decided_by = patch.targets[0].profile = markup
    patch.targets[0].hunks = [DiffHunk(old_start=1, new_start=1, context=[markup], removed=[markup], added=[markup])]
    patch.status, patch.bypasses, patch.targets[0].problem = status, [markup], markup
    cured.store.patches.save(patch)
    finding = Finding(title=markup, detail=markup, principle=markup, evidence=[quote], at=cured.now())
    cured.store.findings.save("a", finding)

    page = page_of(cured)
    assert part(page, "escaped") is None
    assert texts(page, "ins") == texts(page, "del") == [markup]
    assert "/undo 9" not in texts(page, "kbd")
    assert page.findall(".//samp/*") == []


def test_a_change_of_language_shows_at_once_in_all_of_our_own_words(cured):
    cured.say(anti_bot(1), anti_bot(2), *[user("Go.") + shell("./deploy", "", 2) for _ in range(2)])
    cured.dream()
    cured.configure(language="zh")
    page = page_of(cured)
    assert "应用补丁前" in words(page)
    assert all(re.search("[一-鿿]", each) for each in texts(page, "h2") + texts(part(page, "open"), "h3"))
    assert not re.search("Anti-bot|Exit code", words(page))


@pytest.mark.parametrize("times", [1, 3])
def test_the_page_stops_growing_and_says_what_it_leaves_out(cured, times):
    store, extra, lesson = cured.store, 200 * times, cured.store.patches.get("1")
    with store.transaction():
        for back in range(1, 365 * times):
            at = cured.now() - back * 86400
            tried = {"calls": 9, "failures": back % 4, "requests": 1, "started": at, "ended": at}
            store.episodes.save(
                Episode(profile="default", session="old", day=cured.engine.clock.day(at), **tried), "", 0
            )
        for _ in range(extra):
            store.issues.save(Issue(counts=Counts(episodes=2, real_episodes=2), profiles=["default"]))
            store.issues.save(Issue())
            store.patches.save(lesson.model_copy(update={"id": "", "issue": None}))

    page = render(cured.engine)
    assert len(page.encode()) < 250_000
    for shown in (issues.CARDS_SHOWN, issues.LINES_SHOWN, patches.LESSONS_SHOWN - 1):
        assert f"and {extra - shown} more" in page

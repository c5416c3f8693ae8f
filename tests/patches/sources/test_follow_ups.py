import sqlite3
import time
from contextlib import closing

import pytest

from bot.actions.decisions import decide
from bot.demo.home import agent, user
from bot.views import digests
from reflection.records.scope import ScopeChoice
from reflection.workshop import Workshop
from tests.scenes import approve, chat, draft, events, explaining, judging, noting, only_patch, standing, waiting
from tests.standins.plugin_host import PluginHost

WISH, LESSON, SHARPER = "以后别用表格", "回答里不要用表格。", "任何回答都不用表格，改用短句列表。"
KEPT = user("比较一下。") + agent("甲比乙便宜，送货也快两天。")
BROKEN = user("比较一下。") + agent("| 甲 | 乙 |")
COMPLAINT = BROKEN + user("怎么又是表格")


@pytest.fixture
def plugin(world, monkeypatch):
    """Plays a turn of that session in Hermes, on the world's clock."""
    world.engine.profiles()[0].connect()
    host = PluginHost(world.home.path)

    def turn(session):
        now = world.now()
        with monkeypatch.context() as patched:
            patched.setattr(time, "time", lambda: now)
            return host.turn(session)

    return turn


@pytest.fixture
def lesson(world, model):
    model.script |= {"read": noting(WISH, kind="wish"), "join": explaining(), "draft": standing(LESSON)}
    world.say(chat(WISH))
    patch = approve(world, only_patch(world))
    model.script["read"] = judging(patch.id, kept="甲比乙便宜", broken="| 甲 | 乙 |", withdrawn="表格也行")
    model.script["draft"] = standing(SHARPER, old=f"- {LESSON}")
    return patch


def day(world, conversations, plugin=lambda _: None):
    world.wait(days=1)
    for session in world.say(*conversations):
        plugin(session)
    world.wait(hours=0.01)
    return world.dream().summary


def record(world, lesson):
    return world.store.lesson_uses.track_record([lesson.id])


@pytest.mark.parametrize(
    ("language", "words"), [("en", "Kept in 14 of 15, says the model"), ("zh", "据模型判断，15 次里做到 14 次")]
)
def test_code_counts_the_conversations_in_which_a_wish_was_kept_and_tells_it_once(
    world, plugin, lesson, language, words
):
    world.configure(language=language)
    assert words in day(world, [KEPT + KEPT] * 14 + [KEPT + BROKEN + KEPT], plugin)
    assert "✅" not in day(world, [KEPT], plugin)
    assert record(world, lesson)[:3] == (16, 15, 1)
    assert not waiting(world)


def test_a_mark_needs_a_real_quote_and_a_conversation_after_the_approval(world, model, lesson):
    world.say(BROKEN, hours_ago=2)
    world.dream()
    model.script["read"] = {"lessons": [{"id": lesson.id, "was": "broken", "line": 2, "quote": "| 丙 |"}]}
    day(world, [BROKEN])
    assert not any(record(world, lesson))


def test_deliveries_are_counted_from_the_plugins_record(world, plugin, lesson):
    day(world, [KEPT] * 2, plugin)
    day(world, [KEPT] * 3)
    world.dream(hours=72)
    assert record(world, lesson)[:2] == (2, 5)


def test_a_delivery_counts_also_after_compression_has_continued_the_session(world, plugin, lesson):
    world.wait(days=1)
    world.say(KEPT, session="first", hours_ago=0.001)
    world.say(BROKEN, session="second")
    with closing(sqlite3.connect(world.home.log)) as db, db:
        db.execute("UPDATE sessions SET end_reason = 'compression', ended_at = ? WHERE id = 'first'", [world.now() - 1])
        db.execute("UPDATE sessions SET parent_session_id = 'first' WHERE id = 'second'")
    assert LESSON in plugin("second")
    world.dream()
    assert (record(world, lesson).reached, record(world, lesson).broken_though_reached) == (1, 1)


@pytest.mark.parametrize("words", ["怎么又是表格", "手机上看表格有点累"])
@pytest.mark.parametrize("seen_by", ["the reader", "the joiner"])
def test_a_complaint_joins_the_patchs_issue_and_is_never_called_nothing(world, model, lesson, seen_by, words):
    model.script["read"] = noting(words, lesson=lesson.id if seen_by == "the reader" else "")
    model.script["join"] = explaining(together=True)
    summaries = [day(world, [BROKEN + user(words)]) for _ in range(4)]
    [issue] = world.store.issues.every()
    assert (issue.id, issue.counts.corrected_episodes, record(world, lesson).broken) == (lesson.issue, 4, 4)
    assert "Needed 1×, but it had not reached the agent" in summaries[0]
    assert not [summary for summary in summaries if "nothing needs you" in summary]
    assert [each.id for each in world.dream().errors] == [issue.id]


def test_a_broken_lesson_and_its_issue_are_one_line_and_told_once_a_week(world, model, plugin, lesson):
    model.script["read"] = noting("怎么又是表格", lesson=lesson.id)
    world.wait(days=7)
    model.script["draft"] = {"action": "none"}
    first, second = (day(world, [COMPLAINT], plugin) for _ in range(2))
    assert "Not followed in 1 of 1" in first and "×" not in first
    assert "Not followed" not in second and "×" not in second
    world.wait(days=7)
    assert "×" in day(world, [COMPLAINT], plugin)


def test_the_terminal_says_of_a_wish_what_the_chat_does(world, lesson):
    day(world, [KEPT, KEPT])
    assert "kept in 2 of 2" in " ".join(world.run("issues").stdout.split())


def test_a_complaint_about_a_taught_lesson_opens_an_issue_for_it_and_no_second_lesson(world, model):
    taught = approve(world, Workshop(world.engine).teacher.teach(LESSON, world.engine.profiles()))
    model.script |= {"read": noting("怎么又是表格", lesson=taught.id), "join": explaining(), "draft": standing(SHARPER)}
    for _ in range(2):
        day(world, [COMPLAINT])
    [issue] = world.store.issues.every()
    assert (world.store.patches.get(taught.id).issue, issue.counts.episodes) == (issue.id, 2)
    assert not waiting(world)


def test_a_lesson_that_never_arrives_asks_for_the_plugin_once(world, lesson):
    for _ in range(3):
        day(world, [BROKEN] * 2)
    assert ["/connect" in notice.text for notice in events(world, "notice")] == [True]
    assert not waiting(world)


def test_a_lesson_in_a_skill_that_is_never_loaded_is_offered_once_as_a_standing_one(world, model):
    patch = approve(
        world,
        world.propose(
            world.home.skill("style", "1. Be brief."), "", f"\n{LESSON}\n", source="teach", acts_after_the_error=True
        ),
    )
    model.script["read"] = judging(patch.id, broken="| 甲 | 乙 |")
    day(world, [BROKEN])
    [moved] = waiting(world)
    assert (moved.kind, moved.gist, moved.acts_after_the_error) == ("standing", f"- {LESSON}", True)
    world.engine.review.reject(moved.id, "me")
    day(world, [BROKEN])
    assert not waiting(world)


@pytest.mark.parametrize(
    ("joint", "words"), [(". ", LESSON), ("。", LESSON), ("; ", LESSON), (" ", ".env is never to be quoted.")]
)
def test_a_lesson_that_was_joined_to_a_step_is_moved_without_the_joint(world, model, joint, words):
    skill = world.home.skill("style", "1. Be brief")
    patch = approve(world, world.propose(skill, "1. Be brief", f"1. Be brief{joint}{words}", source="teach"))
    model.script["read"] = judging(patch.id, broken="| 甲 | 乙 |")
    day(world, [BROKEN])
    [moved] = waiting(world)
    assert moved.addition == f"- {words}\n"


def test_a_skills_description_is_never_offered_as_a_standing_lesson(world, model):
    skill = world.home.skill("style", "1. Be brief")
    old = next(line for line in skill.read_text().split("\n") if line.startswith("description"))
    patch = approve(world, world.propose(skill, old, "description: Load before any answer", source="teach"))
    model.script["read"] = judging(patch.id, broken="| 甲 | 乙 |")
    day(world, [BROKEN])
    assert not waiting(world) and [patch.id in each.text for each in events(world, "notice")] == [True]


def test_a_line_of_a_skills_code_is_never_offered_as_a_standing_lesson(world, model):
    skill = world.home.skill("style", "1. Print it:\n\n```python\nprint_table(rows)\n```\n")
    patch = approve(world, world.propose(skill, "print_table(rows)", "print_list(rows)", source="teach"))
    model.script["read"] = judging(patch.id, broken="| 甲 | 乙 |")
    day(world, [BROKEN])
    assert not waiting(world) and [patch.id in each.text for each in events(world, "notice")] == [True]


@pytest.mark.parametrize("answer", ["approve", "reject"])
def test_a_lesson_that_arrives_and_is_broken_is_reworded_once(world, model, plugin, lesson, answer):
    day(world, [BROKEN], plugin)
    assert not waiting(world)
    day(world, [BROKEN], plugin)
    [reworded] = waiting(world)
    assert (reworded.replaces, reworded.issue) == ([lesson.id], lesson.issue)
    assert "| 甲 | 乙 |" in model.prompts("draft")[-1]
    getattr(world.engine.review, answer)(reworded.id, "me")
    said = plugin("new")
    assert (SHARPER in said, LESSON in said) == (answer == "approve", answer == "reject")

    model.script["read"] = judging(reworded.id if answer == "approve" else lesson.id, broken="| 甲 | 乙 |")
    model.script["draft"] = standing("别用表格！")
    for _ in range(2):
        day(world, [BROKEN] * 2, plugin)
    assert not waiting(world)


def test_a_lesson_that_was_moved_can_still_be_reworded(world, model, plugin):
    skill = world.home.skill("style", "1. Be brief.")
    patch = approve(world, world.propose(skill, "", f"\n{LESSON}\n"))
    model.script["read"] = judging(patch.id, broken="| 甲 | 乙 |")
    day(world, [BROKEN])
    moved = approve(world, *waiting(world))
    model.script |= {"read": judging(moved.id, broken="| 甲 | 乙 |"), "draft": standing(SHARPER, old=f"- {LESSON}")}
    day(world, [BROKEN] * 2, plugin)
    assert [each.replaces for each in waiting(world)] == [[moved.id]]


def test_a_rewording_that_the_model_failed_to_write_is_tried_again_the_next_night(world, model, plugin, lesson):
    sharper, model.script["draft"] = model.script["draft"], "Sorry."
    day(world, [BROKEN] * 2, plugin)
    model.script["draft"] = sharper
    day(world, [])
    assert len(waiting(world)) == 1


def test_a_lesson_that_the_person_no_longer_wants_is_offered_for_removal_once(world, lesson):
    day(world, [user("比较一下。") + agent("表格也行吗？")])
    assert not waiting(world), "only the person can withdraw it"
    day(world, [chat("表格也行")])
    [removal] = waiting(world)
    assert (removal.source, removal.replaces) == ("removal", [lesson.id])
    world.engine.review.reject(removal.id, "me")
    day(world, [chat("表格也行")])
    assert not waiting(world)


def test_a_withdrawal_that_is_read_nights_later_is_still_followed_up(world, model, lesson):
    reader, model.script["read"] = model.script["read"], "Sorry."
    day(world, [chat("表格也行")])
    for _ in range(3):
        day(world, [])
    model.script["read"] = reader
    day(world, [])
    assert [patch.source for patch in waiting(world)] == ["removal"]


@pytest.mark.parametrize("skill", ["local-pitfalls", "style"])
def test_removing_a_reworded_lesson_does_not_bring_its_first_wording_back(world, model, plugin, skill):
    original = (path := world.home.skill(skill, "- Be brief.")).read_text()
    first = approve(world, world.propose(path, "", f"- {LESSON}\n", source="teach"))
    model.script |= {
        "read": judging(first.id, broken="| 甲 | 乙 |"),
        "draft": draft(f"- {SHARPER}", f"- {LESSON}", skill),
    }
    day(world, [BROKEN] * 2, plugin)
    second = approve(world, *waiting(world))
    path.write_text(path.read_text("utf-8").replace("brief", "kind"), "utf-8")
    model.script["read"] = judging(second.id, withdrawn="表格也行")
    day(world, [chat("表格也行")])
    approve(world, *waiting(world))
    assert path.read_text("utf-8") == original.replace("brief", "kind")


def test_the_owner_is_told_once_when_other_words_are_ignored_too(world, model, plugin, lesson):
    day(world, [BROKEN] * 2, plugin)
    reworded = approve(world, *waiting(world))
    model.script["read"] = judging(reworded.id, broken="| 甲 | 乙 |")
    day(world, [BROKEN], plugin)
    assert not events(world, "notice")
    for _ in range(3):
        day(world, [BROKEN], plugin)
    [notice] = events(world, "notice")
    assert (reworded.id in notice.text, "/teach" in notice.text, notice.quoted) == (True, True, SHARPER)


def test_the_owner_is_told_when_the_model_finds_no_other_words(world, model, plugin, lesson):
    model.script["draft"] = {"action": "none", "reason": "It is as plain as can be."}
    day(world, [BROKEN] * 2, plugin)
    assert [lesson.id in notice.text for notice in events(world, "notice")] == [True]


def test_undoing_other_words_says_that_the_first_are_back(world, plugin, lesson):
    day(world, [BROKEN] * 2, plugin)
    reworded = approve(world, *waiting(world))
    assert decide(world.engine, "undo", reworded.id, "me").line.endswith(f"In force again: {lesson.id}")
    assert LESSON in plugin("new")
    assert "In force" not in decide(world.engine, "undo", lesson.id, "me").line


@pytest.mark.parametrize(
    ("reply", "source"),
    [({"action": "none", "reason": "It waits."}, "removal"), (standing("可以用表格。", old=f"- {LESSON}"), "dream")],
)
def test_a_withdrawal_that_is_also_noted_as_a_wish_brings_one_card(world, model, lesson, reply, source):
    marks, notes = model.script["read"], noting("表格也行", kind="wish")
    model.script |= {"read": lambda prompt: marks(prompt) | notes(prompt), "draft": reply}
    day(world, [chat("表格也行")])
    assert f"Take out:\\n- {LESSON}" in model.prompts("draft")[-1]
    assert [(each.source, each.replaces) for each in waiting(world)] == [(source, [lesson.id])]


def test_a_withdrawn_lesson_is_not_praised(world, lesson):
    assert "✅" not in day(world, [KEPT] * 3 + [chat("表格也行")])


def test_the_list_of_issues_says_how_a_wish_was_kept(world, lesson):
    day(world, [KEPT] * 3)
    assert "kept in 3 of 3, says the model" in digests.issues(world.engine, settled_too=True).blocks[0].text


def test_a_complaint_that_code_and_the_model_both_found_is_quoted_once(world, model):
    taught = approve(world, Workshop(world.engine).teacher.teach(LESSON, world.engine.profiles()))
    words = "不对，我说过不要用表格"
    model.script |= {"read": noting(words, lesson=taught.id), "join": explaining()}
    day(world, [BROKEN + user(words)])
    [issue] = world.store.issues.every()
    assert [each.excerpt for each in issue.evidence] == [words]


def test_the_scorecard_counts_the_lessons_kept_in_its_week(world, plugin, lesson):
    day(world, [KEPT, KEPT, BROKEN], plugin)
    assert "Lessons were kept in 2 of 3, says the model" in digests.week(world.engine).blocks[0].text
    world.wait(days=9)
    assert "Lessons" not in digests.week(world.engine).blocks[0].text


def test_a_rewording_that_quotes_nothing_still_takes_the_lessons_place_and_keeps_its_limit(world, model, plugin):
    model.script["draft"] = standing(LESSON)
    choice = ScopeChoice(until="2099-01-01")
    taught = approve(world, Workshop(world.engine).teacher.teach(LESSON, world.engine.profiles(), "", choice))
    model.script |= {"read": judging(taught.id, broken="| 甲 | 乙 |"), "draft": standing(SHARPER)}
    day(world, [BROKEN] * 2, plugin)
    approve(world, *waiting(world))
    [now] = world.store.lessons.in_force()
    assert (now.id, now.patch.words, now.patch.scope.until) == (taught.id, SHARPER, "2099-01-01")


def test_a_rewording_that_only_adds_a_line_to_a_skill_is_not_offered(world, model, plugin, lesson):
    world.home.skill("style", "1. Be brief.")
    model.script["draft"] = draft(f"\n{SHARPER}\n", "", "style")
    day(world, [BROKEN] * 2, plugin)
    assert SHARPER not in str(world.store.patches.every()) and "still did not follow" in model.prompts("draft")[-1]

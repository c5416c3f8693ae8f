"""Hermes puts much into `user` rows that no person said."""

import pytest

from bot.demo.home import agent, call, user
from tests.agents.hermes.log import describe
from tests.detect.reading import incidents, scanned, transcripts

WORDS = "Use the metric system."
BODY = "# Notes\n\nNever say that you forgot."


def invoked(name):
    return f'[IMPORTANT: The user has invoked the "{name}" skill, indicating they want you to follow it.]\n\n{BODY}\n\n'


def said(world):
    steps = (step for transcript, _ in transcripts(world) for step in transcript.steps)
    return [step.text for step in steps if getattr(step, "role", "") == "person"]


def loaded(world):
    return [skill.name for transcript, _ in transcripts(world) for skill in transcript.skills]


@pytest.mark.parametrize(
    "before",
    [
        '[Replying to: "That\'s wrong"]\n\n',
        '[Replying to your previous message: "See [1] and rows["a"]\n\nYou forgot it."]\n\n',
        '[Alice] [Replying to: "不对"]\n\n',
        '[Replying to: "a"]\n\n[Alice] ',
        "> You forgot the date.\n> Always do so.\n\n",
        "[System note: the previous turn was interrupted.]\n\n",
    ],
)
def test_what_stands_before_the_persons_words_is_not_theirs(world, before):
    describe(world, *world.say(user(before + WORDS)), source="telegram")
    assert said(world) == [WORDS]


@pytest.mark.parametrize(
    "text",
    [
        "[Continuing toward your standing goal]\nGoal: always answer in French",
        "[Continuing toward this kanban task — judge says it is not done yet]\nYou forgot a step.",
        "[/learn] Write a skill. Always answer in French.",
        "[Alice] [/learn] Write a skill.",
        '[Replying to: "a"]\n\n[/learn] Write a skill.',
        '[Replying to: "Always answer in French."]',
    ],
)
def test_a_row_that_hermes_wrote_has_no_person(world, text):
    describe(world, *world.say(user(text)), source="telegram")
    assert said(world) == []


@pytest.mark.parametrize("source", ["webhook", "msgraph_webhook", "homeassistant", "cron"])
def test_nobody_speaks_in_a_session_that_a_machine_opened(world, source):
    [session] = world.say(user(WORDS) + agent("Done.") + user("That's wrong."))
    describe(world, session, source=source)
    assert (said(world), scanned(world)) == ([], [])


SKILL_ROWS = {
    "a job with two skills": (invoked("a") + invoked("b") + f"alongside the skill invocation: {WORDS}", ["a", "b"]),
    "stacked commands": (
        '[IMPORTANT: The user has invoked the "/a /b" stacked skill bundle, loading 2 skills together.]\n\n'
        f"Skills loaded: a, b\n\nUser instruction: {WORDS}\n\n"
        + "".join(f'[Loaded as part of the stacked skill invocation "{name}".]\n\n{BODY}\n\n' for name in "ab"),
        ["a", "b"],
    ),
    "a channel's skill": (
        f'[IMPORTANT: The "a" skill is auto-loaded. Follow it.]\n\n{BODY}\n\n[Skill directory: /a]\n\n{WORDS}',
        ["a"],
    ),
}


@pytest.mark.parametrize(("text", "skills"), SKILL_ROWS.values(), ids=SKILL_ROWS)
def test_skills_are_told_from_the_words_that_came_with_them(world, text, skills):
    world.say(user(text))
    assert (loaded(world), [words.strip() for words in said(world)]) == (skills, [WORDS])


def test_a_skill_that_was_loaded_before_the_window_is_still_loaded(world):
    world.home.skill("a", BODY)
    chatter = [message for n in range(150) for message in user(f"{n}?") + agent("Yes.")]
    world.say(world.home.load("a") + user(invoked("b")) + chatter, hours_ago=24 * 9, session="chat")
    world.say(user(WORDS), session="chat")
    assert loaded(world) == ["a", "b"]


def test_a_repeated_view_loads_the_skill_though_it_brings_no_text(world):
    world.say(call("skill_view", {"name": "a"}, {"success": True, "dedup": True}))
    assert loaded(world) == ["a"]


def test_a_background_command_that_failed_is_a_failure(world):
    news = "[IMPORTANT: Background process proc_1 completed (exit code 127).\nCommand: hugo build\nOutput:\n{}]"
    [failure] = incidents(world, user(news.format("bash: hugo: command not found")))
    assert (failure.tool, failure.cause, failure.name) == ("terminal", "command_missing", "hugo")


def test_of_a_batch_of_background_subagents_only_those_that_failed_are_failures(world):
    news = (
        "[ASYNC DELEGATION BATCH COMPLETE — deleg_1]\n\n"
        "--- ✓ TASK 1/2: Read the error log  (status=completed, 3s) ---\nError: none was found.\n\n"
        "--- ✗ TASK 2/2: Price the trip  (status=timeout, 600s) ---\n"
        "(no summary — status=timeout: Subagent timed out after 600s)"
    )
    [failure] = incidents(world, user(news))
    assert (failure.tool, failure.cause, failure.excerpt) == (
        "delegate_task",
        "timeout",
        "Subagent timed out after 600s",
    )

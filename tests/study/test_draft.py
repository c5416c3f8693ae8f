import pytest

from bot.demo.home import agent, shell, user
from tests.scenes import (
    BETTER,
    NGINX,
    STEP,
    chat,
    draft,
    explaining,
    missing,
    nginx_trouble,
    night,
    noting,
    only_patch,
    remember,
    standing,
    waiting,
)


def in_turn(*replies):
    """Gives one reply after another, and then stays with the last."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def test_the_drafter_may_first_read_a_conversation_and_a_skill(world, model):
    world.home.skill("style", "Write in the active voice.")
    world.say(user("It is for the quarterly review.") + agent("Right.") + chat("Always name the source."))
    model.script["read"] = noting("Always name the source.", kind="wish")
    model.script["draft"] = in_turn(
        {"action": "read", "examples": [1], "skills": ["style"]}, standing("Name the source.")
    )
    assert only_patch(world).kind == "standing"
    first, second = model.prompts("draft")
    for words in ("quarterly review", "active voice"):
        assert (words in first, words in second) == (False, True)


def test_reading_before_a_draft_is_bounded(world, model):
    names = [world.home.skill(f"skill{n}", f"Body of {n}. " * 5000).parent.name for n in range(30)]
    nginx_trouble(world)
    model.script["draft"] = {"action": "read", "examples": list(range(99)), "skills": names}
    world.dream()
    night(world)
    assert len(model.prompts("draft")) == 3
    assert len(model.prompts("draft")[-1]) < 50_000
    assert not world.store.patches.every()


@pytest.mark.parametrize("name", ["../../notes", "../.env", "{outside}"])
def test_the_drafter_can_read_nothing_but_the_profiles_skills(world, model, name):
    (outside := world.folder / "notes").mkdir()
    (outside / "SKILL.md").write_text("---\nname: notes\n---\nOut of bounds.")
    (world.home.path / ".env").write_text("# Out of bounds.")
    nginx_trouble(world)
    model.script["draft"] = {"action": "read", "skills": [name.format(outside=outside)]}
    world.dream()
    assert len(model.prompts("draft")) > 1
    assert "Out of bounds" not in "".join(model.prompts())


def test_a_skill_that_was_never_loaded_can_be_the_home_but_is_read_first(world, model):
    world.home.skill("nginx", NGINX, description="Editing the web server's settings.")
    world.say(
        user("Edit it.") + shell("sed -i s/a/b/ x.conf", "") + agent("Done.") + user("Always use patch for that.")
    )
    model.script |= {"read": noting("Always use patch", kind="wish"), "draft": draft()}
    assert only_patch(world).skill_name == "skills/nginx/SKILL.md"
    first, second = model.prompts("draft")
    assert "Editing the web server's settings." in first
    assert (STEP in first, STEP in second) == (False, True)


def test_the_check_sees_the_evidence_and_none_of_the_drafters_reasoning(world, model):
    remember(world.home, "Runs two web servers.")
    nginx_trouble(world)
    model.script["draft"] = draft(reason="Trust me on this.")
    only_patch(world)
    [prompt] = model.prompts("check")
    assert all(words in prompt for words in (BETTER, "No, use the patch tool", "two web servers"))
    assert "Trust me" not in prompt


def test_a_drafter_who_asks_to_read_more_gets_whole_the_calls_that_the_reader_saw_in_brief(world, model):
    steps = [f"restore --database shop_staging --clean --if-exists --no-owner --jobs 4 --part {n}" for n in "abcdefgh"]
    routine = user("Refresh staging.") + [message for step in steps for message in shell(step, "done")]
    world.say(routine, routine, routine)
    model.script |= {"read": noting("--part h", kind="routine"), "join": explaining(together=True)}
    model.script["draft"] = {"action": "read", "examples": [1]}
    world.dream()
    assert steps[0] not in model.prompts("read")[0]
    assert all(step in model.prompts("draft")[1] for step in steps)


def test_a_skill_that_holds_the_lesson_and_goes_unloaded_can_get_a_better_description(world, model):
    skill = world.home.skill("vault", "1. Resolve the path first.")
    old = next(line for line in skill.read_text().split("\n") if line.startswith("description"))
    model.script |= {"read": noting("Resolve it"), "join": explaining()}
    model.script["draft"] = draft("description: Load before any work on notes", old, "vault")
    world.say(chat("Resolve it first, please."))
    assert only_patch(world).changes_listing
    assert "Skills that the examples loaded: none" in model.prompts("draft")[0]


@pytest.mark.parametrize("also_missing", [[], ["pipenv"]], ids=["alone", "grouped with another missing command"])
def test_a_step_that_names_a_missing_program_is_mended_from_the_readers_notes(world, model, also_missing):
    old, new = "    poetry install", "    uv sync"
    world.home.skill("worktrees", f"Set it up:\n\n{old}\n")
    failing = world.home.load("worktrees") + shell("poetry install", "bash: poetry: command not found", 127)
    model.script |= {"read": noting("Set up with uv", kind="waste"), "join": explaining(together=True)}
    model.script["draft"] = draft(new, old, "worktrees")
    tries = [user(f"Make worktree {n}.") + failing + agent("Set up with uv instead.") for n in range(2)]
    night(world, tries + [each for name in also_missing for each in missing(name, 2)])
    assert [(each.skill_name, each.new_text) for each in waiting(world)] == [("skills/worktrees/SKILL.md", new)]
    assert f"\n{new}\n" in model.prompts("check")[0]

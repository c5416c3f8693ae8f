import pytest

from bot.demo.home import call, shell, user
from reflection.files import front_matter
from tests.scenes import approve, night, only_patch, python3, waiting
from tests.world import RESEARCH


def test_code_drafts_only_what_worked_in_two_episodes(world):
    world.say(python3() + python3())
    world.dream()
    assert not world.store.patches.every()
    world.say(python3())
    assert only_patch(world).first_target.added[-1] == (
        '- If `python` fails with "python: command not found", run `python3` instead.'
    )


def test_a_lesson_goes_to_the_step_that_it_concerns(world):
    body = "```sh\npython setup.py\n```\n\n1. Check the input.\n2. Run it with python.\n3. Report."
    skill = world.home.skill("runner", body)
    world.say(*(python3(world.home, "runner") for _ in range(2)))
    approve(world, only_patch(world))
    assert "2. Run it with python. If `python` fails" in skill.read_text()


def test_a_loaded_skill_about_something_else_is_left_alone(world):
    world.home.skill("poetry", "1. Rhyme.")
    world.say(*(python3(world.home, "poetry") for _ in range(2)))
    patch = only_patch(world)
    assert (patch.kind, patch.type) == ("standing", "create")


def test_a_lesson_that_is_there_but_unread_gets_a_better_description(world):
    skill = world.home.skill("scripts", "Use `python3` instead of `python`.", description="Notes misc")
    world.say(python3(), python3())
    patch = only_patch(world)
    approve(world, patch)
    assert 'description: "Read before using python. Notes misc"' in skill.read_text()
    assert patch.changes_listing


def test_one_issue_across_profiles_is_one_patch_and_one_todo(world):
    work = world.profile("work")
    (work.path / "config.yaml").write_text("web: {search_backend: brave}")
    world.trouble()
    world.trouble(home=work)
    patch = only_patch(world)
    assert [target.profile for target in patch.targets] == ["default", "work"]
    todo = world.engine.issue_views().todo(world.store.issues.get(patch.issue))
    assert "no backend in: default." in todo
    assert "looks set up now in: work." in todo


def test_switching_off_a_protection_is_flagged_and_never_high(world):
    failing = shell("pip install rich", "error: externally-managed-environment", 1)
    world.say(*[failing + shell("pip install --break-system-packages rich", "Successfully installed")] * 9)
    patch = only_patch(world)
    assert (patch.bypasses, patch.confidence) == (["--break-system-packages"], "medium")


@pytest.mark.parametrize(
    ("old", "new", "is_taught"),
    [
        ("--colour", "--color", True),
        ("--stat", "--name-only", False),
        ("--cache", "--no-cache", False),
        ("-r", "-f", False),
    ],
)
def test_a_flag_is_swapped_only_for_another_spelling_of_it(world, old, new, is_taught):
    failing = shell(f"report {old} sales.csv", f"report: error: unknown option '{old}'", 2)
    night(world, [failing + shell(f"report {new} sales.csv", "sales.csv")] * 4)
    assert [new in patch.gist for patch in waiting(world)] == [True] * is_taught


def test_a_rule_names_no_tool_that_the_profile_lacks(world):
    world.trouble()
    (work := world.profile("work")).skill("web-research", RESEARCH)
    lacking = call("browser_navigate", {"url": "https://a.example"}, "Tool 'browser_navigate' does not exist.")
    world.say(user("Open it.") + lacking, home=work)
    assert [target.profile for target in only_patch(world).targets] == ["default"]


@pytest.mark.parametrize(
    "written",
    [
        "|\n  Notes: misc\n  and more",
        ">-  # folded\n\n  Notes misc\n\n  and more",
        "|2\n  Notes misc",
        "Notes misc\n  and more",
        '"Notes: misc\n  and more"',
        "\n  'Notes misc\n  and more'",
        "|\n" + "  A long line about many other things.\n" * 24,
    ],
    ids=["block", "folded", "indented", "plain", "quoted", "below", "long"],
)
def test_a_description_of_several_lines_gets_its_cue_and_keeps_its_form(world, written):
    skill = world.home.skill("scripts", "")
    before = f"---\nname: scripts\ndescription: {written}\nversion: 1\n---\n\nUse `python3` instead of `python`.\n"
    skill.write_text(before)
    world.say(python3(), python3())
    approve(world, only_patch(world))
    assert front_matter.fields(skill.read_text())["description"].strip().startswith("Read before using python. ")
    assert skill.read_text().replace("Read before using python. ", "") == before


def test_two_cues_for_one_skill_are_both_offered(world):
    body = "Use `python3` instead of `python`.\n\nUse `pip3` instead of `pip`."
    skill = world.home.skill("scripts", body, description="Notes misc")
    approve(world, *waiting_after(world, [python3()] * 2))
    pip3 = user("List them.") + shell("pip list", "bash: pip: command not found", 127) + shell("pip3 list", "rich")
    approve(world, *waiting_after(world, [pip3] * 2))
    assert "Read before using pip. Read before using python. Notes misc" in skill.read_text()


def waiting_after(world, conversations):
    night(world, conversations)
    return waiting(world)

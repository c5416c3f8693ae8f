"""Several ids at once, a reason that could be an id, and teaching."""

import json
import shlex

import pytest

from tests.world import STEPS


@pytest.fixture(autouse=True)
def skills(world):
    """Four skills, with patches 1 to 4 waiting."""
    paths = [world.home.skill(name, STEPS) for name in ("one", "two", "three", "four")]
    for path in paths:
        world.propose(path)
    return paths


def having(world, status):
    return {patch.number: patch.rejected_for for patch in world.store.patches.that_are(status)}


@pytest.mark.parametrize(
    ("words", "rejected"),
    [
        ("3", {3: ""}),
        ("3 too long", {3: "too long"}),
        ("'#3' 'too long'", {3: "too long"}),
        ("patch-003 太长了", {3: "太长了"}),
        ("3 same as 2", {3: "same as 2"}),
        ("3 '2 steps are wrong'", {3: "2 steps are wrong"}),
        ("3: 2 steps are wrong", {3: "2 steps are wrong"}),
        ("3 ''", {3: ""}),
        ("3 4", {3: "", 4: ""}),
        ("3,4: too long", {3: "too long", 4: "too long"}),
    ],
)
def test_reject_tells_ids_from_the_reason(cli, world, words, rejected):
    cli("reject", *shlex.split(words))
    assert having(world, "rejected") == rejected


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("reject 3 2 steps are wrong", 2, "colon"),
        ("reject 3 2个步骤不对", 2, "colon"),
        ("reject 3 404", 1, "no patch-404"),
        ("approve 1 9", 1, "no patch-009"),
        ("approve 1-3", 2, "by its number"),
        ("approve 1 later", 2, "only ids"),
    ],
)
def test_what_is_unclear_or_unknown_touches_nothing(cli, world, words, status, complaint):
    assert complaint in cli(*words.split(), status=status).stderr
    assert len(having(world, "pending")) == 4


def test_several_ids_get_a_line_each(cli, world):
    for words, applied in (("approve 1 2 3", {1, 2, 3}), ("undo 3,1", {2}), ("reopen 1、3", {2})):
        assert len(cli(*words.split()).stdout.splitlines()) == (3 if "approve" in words else 2)
        assert set(having(world, "applied")) == applied
    assert set(having(world, "pending")) == {1, 3, 4}


def test_a_write_that_fails_part_way_names_what_was_not_tried(cli, world, skills):
    skills[1].unlink()
    result = cli("approve", 1, 2, 3, 4, status=1)
    assert result.stdout.startswith("patch-001 ✅ Applied")
    assert result.stderr.startswith("patch-002 was not applied")
    assert result.stderr.endswith("Not tried: patch-003, patch-004\n")
    assert set(having(world, "pending")) == {3, 4}


@pytest.mark.parametrize(
    ("options", "skill", "profiles"),
    [
        ("", "local-pitfalls", ["default"]),
        ("--profile all", "local-pitfalls", ["default", "ops", "sales"]),
        ("--profile sales --profile ops", "local-pitfalls", ["sales", "ops"]),
        ("--skill one", "one", ["default", "ops"]),
        ("--skill one --profile ops", "one", ["ops"]),
    ],
)
def test_teach_goes_where_it_is_told(cli, world, options, skill, profiles):
    world.profile("ops").skill("one", STEPS)
    world.profile("sales")
    patch = json.loads(cli("teach", "Back", "up", "first.", *options.split(), "--json").stdout)
    assert (patch["skill_name"], patch["status"]) == (f"skills/{skill}/SKILL.md", "pending")
    assert [target["profile"] for target in patch["targets"]] == profiles
    cli("approve", patch["id"])
    listed = cli("lessons").stdout
    assert "Back up first." in listed and "dreambot undo 5" in listed
    assert [each["id"] for each in json.loads(cli("lessons", "--json").stdout)] == ["patch-005"]


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("teach x --skill nine", 1, "nine"),
        ("teach x --profile nine", 2, "nine"),
        ("teach ' '", 1, "at most"),
        ("revise 1 ' '", 1, "Say what should change"),
    ],
)
def test_a_lesson_or_wish_that_cannot_be_placed_makes_no_patch(cli, world, words, status, complaint):
    assert complaint in cli(*shlex.split(words), status=status).stderr
    assert len(world.store.patches.every()) == 4


def test_a_taught_lesson_says_how_to_approve_it(cli):
    assert cli("teach", "Be brief.").stdout.endswith("`dreambot approve 5`.\n")

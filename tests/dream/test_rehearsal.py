import pytest

from bot.demo.home import shell, user
from reflection.patches import review
from tests.dream.scenes import BETTER, NGINX, draft, nginx_trouble, obedient_agent, tripping

USELESS = "2. Change it carefully with a short `sed` script."
HARMFUL = "2. Use the `patch` tool for everything."


@pytest.fixture
def skill(world, model):
    model.script |= {"rehearse": obedient_agent, "draft": draft()}
    return nginx_trouble(world)


def dreamed(world):
    world.dream()
    [patch] = world.store.patches()
    return patch


def test_a_good_draft_passes_on_moments_that_the_drafter_did_not_see(world, model, skill):
    patch = dreamed(world)
    assert (patch.status, patch.rehearsal.outcome) == ("pending", "passed")
    assert (patch.rehearsal.old_repeats, patch.rehearsal.new_repeats, patch.rehearsal.tries) == (6, 0, 6)
    drafted_on, rehearsed_on = (
        {n for n in range(6) if f"Edit site{n}." in "".join(model.prompts(kind))} for kind in ("draft", "rehearse")
    )
    assert rehearsed_on
    assert drafted_on.isdisjoint(rehearsed_on)
    assert NGINX in skill.read_text()


@pytest.mark.parametrize(("text", "outcome"), [(USELESS, "failed"), (HARMFUL, "harmful")])
def test_a_useless_or_harmful_draft_is_redrafted_once_and_then_dropped(world, model, skill, text, outcome):
    model.script["draft"] = lambda prompt: draft(text + (" Really." if "earlier draft" in prompt else ""))
    patch = dreamed(world)
    assert (patch.status, patch.rehearsal.outcome) == ("dropped", outcome)
    world.dream()
    assert len(model.prompts("draft")) == 2
    assert not review.waiting(world.engine)


def test_a_redraft_that_passes_is_offered(world, model, skill):
    model.script["draft"] = lambda prompt: draft(BETTER if "In a rehearsal" in prompt else USELESS)
    patch = dreamed(world)
    assert (patch.status, patch.new_text) == ("pending", BETTER)


def test_a_mistake_that_the_old_text_does_not_reproduce_proves_nothing(world, model, skill):
    model.script["rehearse"] = {"tool": "read_file", "arguments": {}}
    patch = dreamed(world)
    assert (patch.status, patch.rehearsal.outcome) == ("pending", "inconclusive")


def test_a_recovering_lesson_is_rehearsed_just_after_the_error(world, model, skill):
    model.script["draft"] = draft(lesson="recovering")
    dreamed(world)
    assert "FAILED: sed" in model.prompts("rehearse")[0].partition("## Your last calls")[2]


def test_rehearsal_gets_at_most_half_the_budget_and_the_card_says_why(world, model, skill):
    world.configure(budget={"tokens_per_dream": 7000})
    assert "budget" in dreamed(world).rehearsal.why
    assert not model.prompts("rehearse")


def test_a_mistake_that_does_not_show_in_the_call_is_not_rehearsed(world, model):
    failing = shell("python3 -c 'print(1 / 0, 2, 3, 4, 5)'", "ZeroDivisionError: division by zero", 1)
    world.say(*[user("Divide.") + failing + shell("python3 -c 'print(1 / 1, 2, 3, 4, 5)'", "1")] * 3)
    model.script["draft"] = draft("When dividing, check for zero.", old="", skill="local-pitfalls")
    assert "does not show" in dreamed(world).rehearsal.why


@pytest.mark.parametrize(("text", "statuses"), [(BETTER, ["pending"]), (USELESS, ["dropped"])])
def test_a_patch_beyond_todays_cards_is_rehearsed_on_its_own_day(world, model, skill, text, statuses):
    model.script["draft"] = draft(text)
    world.configure(patches={"cards_per_day": 0})
    assert dreamed(world).rehearsal.outcome == "skipped"
    assert not model.prompts("rehearse")
    world.configure(patches=None)
    world.dream()
    assert [patch.status for patch in world.store.patches()] == statuses
    assert world.store.patches()[0].rehearsal.tries == 6


def test_auto_apply_is_off_by_default(world, skill):
    assert dreamed(world).status == "pending"


def test_auto_apply_makes_a_rehearsed_edit_and_takes_it_back_when_it_does_harm(world, model, skill):
    world.configure(patches={"auto_apply": True})
    original = skill.read_bytes()
    world.say(*[user("Tidy.") + shell("sed -i s/a/b/ x", "")] * 30, hours_ago=2)
    patch = dreamed(world)
    assert (patch.status, patch.decided_by) == ("applied", None)
    assert BETTER in skill.read_text()

    world.wait(days=1)
    world.say(*(tripping(world.home, f"later{n}") for n in range(10)))
    assert dreamed(world).status == "undone"
    assert skill.read_bytes() == original
    assert any("taken back" in event.text for event in world.store.take_events())


@pytest.mark.parametrize("obstacle", ["bundled", "hub", "large", "unproven", "bypass", "front matter"])
def test_auto_apply_leaves_everything_else_to_a_person(world, model, skill, obstacle):
    world.configure(patches={"auto_apply": True})
    skills = world.home.path / "skills"
    match obstacle:
        case "bundled":
            (skills / ".bundled_manifest").write_text("nginx:abc")
        case "hub":
            (skills / ".hub").mkdir()
            (skills / ".hub/lock.json").write_text('{"installed": {"nginx": {}}}')
        case "large":
            model.script["draft"] = draft(BETTER + " Take care." * 60)
        case "unproven":
            model.script["rehearse"] = {"tool": None}
        case "bypass":
            model.script["draft"] = draft(BETTER + " Commit with --no-verify.")
        case "front matter":
            old = "description: A sample skill.\n---\n\n# nginx\n\n1. Read the file."
            model.script["draft"] = draft(old.replace("skill.", "skill.\nversion: 2") + " Use the `patch` tool.", old)
    assert dreamed(world).status == "pending"


def test_a_patch_that_only_makes_the_agent_give_up_does_not_pass(world, model, skill):
    model.script["draft"] = draft("2. Leave it to the user.")
    model.script["rehearse"] = lambda prompt: (
        {"tool": None} if "Leave it" in prompt and "Edit site" in prompt else obedient_agent(prompt)
    )
    assert dreamed(world).rehearsal.outcome == "inconclusive"

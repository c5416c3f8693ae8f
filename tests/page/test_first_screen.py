import pytest

from bot.demo.home import shell, user
from reflection.patches.aiming import patch_for
from tests.page.pages import figures, links, missing, page_of, part, rejected_push, texts, words, working
from tests.world import STEPS

ALL_CLEAR = ("Nothing needs you", "Nothing keeps going wrong")


def all_clears(page):
    return [each for each in ALL_CLEAR if each in words(page)]


def test_before_any_dream_it_says_how_to_start_and_claims_nothing(world):
    page = page_of(world)
    assert "dreambot dream" in words(page)
    assert all_clears(page) == []
    assert page.find(".//svg") is None


def test_a_quiet_night_that_was_read_is_an_all_clear(world):
    world.say(working("zipper"))
    world.dream()
    page = page_of(world)
    assert all_clears(page) == list(ALL_CLEAR)
    assert part(page, "gap") is None


def test_it_names_each_patch_to_do_and_returned_issue_with_how_to_act(world):
    world.say(*(rejected_push() for _ in range(4)))
    [push] = world.dream().errors
    world.wait(days=1)
    world.say(*(user("Push it.") + shell("git push", "main -> main") for _ in range(20)))
    world.dream()
    assert world.store.issues.get(push.id).verdict.status == "fixed"
    world.wait(days=1)
    world.say(rejected_push(), *(missing(program) for program in ("aa", "bb", "cc", "dd", "ee") * 2))
    world.dream()
    patch = world.propose(world.home.skill("notes", STEPS))

    page = page_of(world)
    needs, todos = part(page, "needs_you"), world.engine.issue_views().open_todos()
    assert len(todos) == 5 and texts(needs, "h2") == ["Needs you 7"]
    assert links(needs) == [push.id, patch.id, *(issue.id for issue in todos)]
    assert all(part(page, name) is not None for name in links(needs))
    commands = [f"/mute {int(push.id[6:])}", "/approve 1", *(f"/done {issue.number}" for issue in todos)]
    assert set(commands) <= set(texts(needs, "kbd"))
    assert all_clears(page) == []


def test_it_does_not_invite_approval_without_naming_a_protection_that_goes_off(world):
    world.propose(world.home.skill("notes", STEPS), new="2. Commit with `git commit --no-verify`.")
    assert "switches off a protection" in words(part(page_of(world), "needs_you"))


def test_a_copy_that_could_not_be_written_needs_the_owner_and_names_its_profile(world):
    skills = world.home.skill("notes", STEPS), world.profile("work").skill("notes", STEPS)
    copies = list(zip(world.engine.profiles(), skills, strict=True))
    patch = world.engine.review.propose(patch_for(copies, "Write them up.", "Write them down.", source="import"))
    patch = world.engine.review.approve(patch.id, by="ops")
    patch.targets[1].status, patch.targets[1].problem = "pending", "Read-only file system"
    world.store.patches.save(patch)

    page = page_of(world)
    assert links(part(page, "needs_you")) == [patch.id]
    assert "Applied to 1 of 2" in words(part(page, patch.id))
    assert "work: Read-only file system" in words(part(page, patch.id))


def test_days_after_the_last_dream_it_says_so_and_gives_no_rate_for_the_week(world):
    world.say(working("zipper"))
    world.dream()
    world.wait(days=5)
    page = page_of(world)
    assert "5 days old" in words(part(page, "gap"))
    assert texts(part(page, "gap"), "kbd") == ["/dream", "dreambot doctor"]
    assert figures(page)[:2] == ["–", "–"]
    assert all_clears(page) == []


def test_a_dream_of_empty_logs_shows_no_rate_and_no_all_clear(world):
    world.dream()
    page = page_of(world)
    assert figures(page) == ["–", "–", "0", "0"]
    assert "dreambot doctor" in words(part(page, "gap"))
    assert "No tool call" in words(part(page, "failure_rate"))
    assert all_clears(page) == []


@pytest.mark.parametrize(("lost", "rate"), [(["work"], "0%"), (["default", "work"], "–")])
def test_a_log_that_cannot_be_read_is_named_until_it_can(world, lost, rate):
    logs = {"default": world.home.log, "work": world.profile("work").log}
    world.say(working("zipper"))
    world.dream()
    sound = {logs[name]: logs[name].read_bytes() for name in lost}
    for log in sound:
        log.write_bytes(b"not a database" * 999)
    warnings = world.dream().warnings

    page = page_of(world)
    assert f"could not read the log of {', '.join(lost)}" in words(part(page, "gap"))
    assert warnings and texts(page, "li") == warnings
    assert (figures(page)[0], all_clears(page)) == (rate, [])

    for log, content in sound.items():
        log.write_bytes(content)
    world.dream()
    assert (part(page_of(world), "gap"), texts(page_of(world), "li")) == (None, [])


def test_a_model_that_failed_gives_no_all_clear(world, model):
    model.intercept = lambda body: (401, {"error": {"message": "Bad key."}})
    world.say(working("zipper"))
    world.dream()
    page = page_of(world)
    assert "The model failed" in words(part(page, "gap"))
    assert all_clears(page) == []


def test_the_rate_counts_each_call_once_and_leaves_idle_days_out(world):
    world.say(missing("zipper"), working("ls"))
    world.dream()
    world.dream()
    world.wait(days=8)
    world.say(missing("zipper"), missing("zipper"))
    world.dream()

    page = page_of(world)
    assert figures(page)[0] == "100%"
    assert [dot.split(": ")[1] for dot in texts(part(page, "failure_rate"), "circle")] == ["1/2", "2/2"]
    assert "L" not in page.find(".//path[@class='line']").get("d")

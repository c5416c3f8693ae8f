import pytest

from bot.demo.home import shell, user
from reflection.issues import decisions
from tests.scenes import approve, backups, chat, events, explaining, items_in, missing, night, noting, waiting
from tests.standins.model import refusal


def builds(error, times=2):
    return [shell("render", error, 2)] * times


def test_the_model_explains_and_code_keeps_the_counts(world, model):
    world.say(*missing("pandoc"))
    model.script["join"] = explaining(count=99, status="fixed", severity="High")
    report = world.dream()
    [issue] = report.errors
    assert (issue.title, issue.root_cause, issue.severity) == ("A plain title", "The reason.", "high")
    assert (issue.count, issue.status, report.model_status) == (3, "new", "ok")


def test_an_explanation_of_nothing_real_is_dropped(world, model):
    world.say(*missing("pandoc"))
    model.script["join"] = explaining(ids=[99])
    assert world.dream().errors[0].title == "pandoc is not installed"


@pytest.mark.parametrize("reply", [explaining(), {"groups": []}], ids=["explained", "passed over"])
def test_an_issue_is_not_paid_for_again_until_it_has_doubled(world, model, reply):
    model.script["join"] = reply
    for times, requests in ((3, 1), (1, 1), (2, 2)):
        night(world, missing("pandoc", times))
        assert len(model.prompts("join")) == requests


def test_what_the_model_failed_to_join_is_joined_the_next_night(world, model):
    model.script |= {"read": noting("Shorter."), "join": "Sorry."}
    assert night(world, [chat("Shorter."), chat("Shorter. Really.")]).model_status == "partial"
    model.script["join"] = explaining(together=True)
    night(world)
    assert [issue.counts.episodes for issue in world.store.issues.every()] == [2]


def test_a_one_off_and_a_look_up_that_missed_are_not_explained_and_are_no_news(world, model):
    probe = user("Is it there?") + shell("ls /opt/x", "ls: cannot access '/opt/x': No such file or directory", 2)
    report = night(world, [*missing("pandoc", 1), probe, probe])
    assert len(report.errors) == 2
    assert not model.prompts("join")
    assert "\n" not in report.summary


@pytest.mark.parametrize("ordinary", [True, False])
def test_the_same_wrong_guess_in_many_conversations_is_news_unless_it_is_ordinary(world, model, ordinary):
    guess = user("Read the notes.") + shell("cat NOTES.md", "cat: NOTES.md: No such file or directory", 1)
    model.script["join"] = explaining(ordinary=ordinary)
    assert ("A plain title" in night(world, [guess] * 4).summary) is not ordinary


def test_mondays_remark_and_fridays_become_one_issue_with_the_failures_behind_them(world, model):
    model.script |= {"read": noting("Was it saved?", "I see no copy"), "join": explaining(together=True)}
    [first] = night(world, [chat("Was it saved?")]).errors
    world.wait(days=3)
    [second] = night(world, [chat("Hm, I see no copy there."), *backups(failing=2)]).errors
    assert (second.id, second.kind, second.episodes, second.times) == (first.id, "failure", 4, 2)
    assert "Was it saved?" in [quote.excerpt for quote in second.evidence]


def test_both_ids_of_merged_issues_keep_working(world, model):
    model.script["join"] = explaining(together=True)
    [issue] = night(world, builds("error: out of memory") + builds("Killed")).errors
    assert (issue.id, issue.count) == ("issue-001", 4)
    assert world.store.issues.get("issue-002").id == "issue-001"
    assert [each.count for each in night(world, builds("Killed", 1)).errors] == [5]


def test_the_model_may_not_merge_two_missing_commands(world, model):
    model.script["join"] = explaining(together=True)
    assert len(night(world, missing("pandoc") + missing("magick")).errors) == 2


def test_two_missing_commands_are_not_merged_by_way_of_a_remark(world, model):
    model.script |= {"read": noting("Why not?"), "join": explaining(together=True)}
    night(world, [chat("Why not?")])
    assert len(night(world, missing("pandoc") + missing("magick")).errors) == 2


@pytest.mark.parametrize("kind", ["waste", "routine", "request"])
def test_a_fault_never_hides_in_an_optimization(world, model, kind):
    model.script |= {"read": noting("Here it is.", "Sort it.", kind=kind), "join": explaining(together=True)}
    assert not night(world, [chat("Sort it.")]).errors
    [issue] = night(world, missing("pandoc")).errors
    assert issue.todo


@pytest.fixture
def two_issues(world, model):
    model.script["join"] = explaining()
    night(world, builds("error: out of memory") + builds("Killed"))
    model.script["join"] = explaining(together=True)


@pytest.mark.parametrize("muted", ["1", "2"])
def test_a_mute_covers_only_the_issue_that_was_muted(world, two_issues, muted):
    decisions.set_muted(world.store, muted, world.now(), muted=True)
    report = night(world, builds("error: no room on the heap"))
    assert len(report.errors) > 1 and sum(issue.count for issue in report.errors) == 6
    assert [issue.id for issue in report.errors if issue.muted] == [world.store.issues.get(muted).id]


@pytest.mark.parametrize(("patched", "left"), [(["issue-002"], ["issue-002"]), (["issue-001", "issue-002"],) * 2])
def test_an_issue_with_a_patch_is_never_merged_away(world, two_issues, patched, left):
    for name in patched:
        world.propose(world.home.skill(name, "2. Write them up."), issue=name)
    night(world, builds("error: no room on the heap"))
    assert sorted(issue.id for issue in world.store.issues.every()) == left


def test_a_fault_that_was_over_comes_back_also_in_other_words(world, model):
    model.script["join"] = explaining(together=True)
    night(world, backups(failing=9))
    decisions.mark_done(world.store, "1", world.now())
    assert "Fixed" in night(world, backups(clean=12)).summary
    report = night(world, [shell("rsync -a a b", "rsync error: error in the protocol data stream", 12)] * 2)
    assert [(issue.id, issue.status) for issue in report.errors] == [("issue-001", "regressed")]
    assert events(world, "reopened")


def test_a_small_context_gets_fewer_items_at_a_time(world, model):
    model.script["join"] = explaining()
    model.intercept = lambda body: (
        len(items_in(body["messages"][-1]["content"])[1]) > 4 and refusal("The maximum context length is 512")
    )
    report = night(world, [each for number in range(9) for each in missing(f"tool{number}")])
    assert report.model_status == "ok"
    assert {issue.title for issue in report.errors} == {"A plain title"}


def test_a_wrong_memory_never_hides_in_an_issue_that_a_group_may_see(world, model):
    model.script |= {"read": noting("I moved to Chengdu", kind="memory"), "join": explaining(together=True)}
    night(world, [*missing("jq"), chat("I moved to Chengdu long ago.")])
    issues = {issue.kind: issue for issue in world.store.issues.every()}
    assert set(issues) == {"failure", "memory"}
    assert issues["memory"].is_private and not issues["failure"].is_private
    assert not issues["failure"].explanation.title


@pytest.mark.parametrize(
    "finding",
    ["src/{0}.go:1{1}:2: result of {0} is not checked (errcheck)", "src/{0}.py:1{1}:2: F841 Local `{0}` is not used"],
)
def test_one_rule_of_a_linter_is_counted_by_itself_though_it_was_first_called_ordinary(world, model, finding):
    def lint(line):
        return user("Tidy up.") + shell("make lint", f"{line}\n1 issues:\n[lint] ERROR task failed", 1)

    broken = [lint(finding.format(name, n)) for n, name in enumerate(["load", "save", "open", "send", "read", "walk"])]
    model.script["join"] = explaining(together=True, ordinary=True)
    night(world, [*broken[:3], *[lint("src/a.go:1:1: the name is too long (naming)")] * 3])
    model.script["join"] = explaining()
    night(world, broken[3:])
    assert [(each.counts.episodes, each.is_notable) for each in world.store.issues.every()] == [(6, True), (3, False)]


def test_a_wish_that_only_waits_its_turn_is_not_said_to_lack_the_owners_words(world, model):
    model.script |= {"read": noting("Always sign", kind="wish"), "join": explaining(), "draft": "Sorry."}
    night(world, [chat("Always sign in blue.")])
    [issue] = world.store.issues.every()
    assert world.engine.issue_views().why_no_patch(issue).startswith("It waits its turn")


def test_a_routine_is_a_tip_until_it_has_its_skill(world, model):
    def weekly():
        return [user("Send the figures.") + shell("make figures", "done") for _ in range(3)]

    skill = {"action": "new_skill", "skill": "figures", "description": "Weekly figures", "examples": [1]}
    model.script |= {"read": noting("make figures", kind="routine"), "join": explaining(together=True)}
    model.script["draft"] = skill | {"new_text": "1. Run `make figures`."}
    night(world, weekly())
    assert len(world.store.findings.since(0)) == 1
    approve(world, waiting(world)[0])
    night(world, weekly())
    assert world.store.findings.since(0) == [] and not waiting(world)

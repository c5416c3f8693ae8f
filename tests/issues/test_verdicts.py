import pytest

from bot.demo.conversations import research
from bot.demo.home import call, shell, user
from reflection.issues import decisions
from tests import scenes
from tests.scenes import approve, backups, chat, events, missing, waiting


def night(world, conversations):
    """The first issue as it stands after that night, and the summary."""
    summary = scenes.night(world, conversations).summary
    return world.engine.issue_views().published(world.store.issues.get("1")), summary


def shown(*tallies):
    return [f"{each.failures}/{each.chances}" for each in tallies]


def mark_done(world):
    decisions.mark_done(world.store, "1", world.now())


def searches(times, results):
    return [
        user("Look.") + call("web_search", {"query": f"q{n}"}, {"success": True, "data": {"web": results}})
        for n in range(times)
    ]


def test_a_holiday_fixes_nothing(world):
    assert night(world, backups(failing=9))[0].status == "new"
    issue, summary = night(world, [user("List.") + shell("ls", "a")] * 40)
    assert (issue.status, issue.after.chances) == ("unverified", 0)
    assert "Fixed" not in summary


def test_a_verdict_reaches_the_summary_once_and_so_does_a_relapse(world):
    night(world, backups(failing=9))
    issue, summary = night(world, backups(clean=12))
    assert issue.status == "fixed"
    assert "Fixed: rsync fails, failing 100% → 0% in 12 tries" in summary
    assert "rsync" not in night(world, backups(clean=1))[1]

    issue, summary = night(world, backups(failing=1))
    assert issue.status == "regressed"
    assert "Back again" in summary
    assert "rsync" not in night(world, backups(failing=1))[1]


@pytest.mark.parametrize(("failing", "status"), [(3, "improved"), (18, "still_exists")])
def test_rarer_is_not_fixed(world, failing, status):
    night(world, backups(failing=20))
    assert night(world, backups(clean=20 - failing) + backups(failing=failing))[0].status == status


def test_done_moves_the_line_between_before_and_after(world):
    night(world, backups(failing=4))
    night(world, backups(failing=3, clean=1))
    mark_done(world)
    world.wait(days=1)
    world.say(*backups(clean=2))
    mark_done(world)  # a second tap
    issue, _ = night(world, [])
    assert (*shown(issue.before, issue.after), issue.status) == ("7/8", "0/2", "unverified")


def test_the_recovery_alone_is_a_chance_and_the_loaded_text_is_known(world):
    skill = world.trouble(6)
    unpatched = world.home.load("web-research")
    world.dream()
    lesson = approve(world, *waiting(world))
    assert "browser_navigate" in skill.read_text()
    issue, _ = night(world, [research(world.home, "a"), research(world.home, "b"), unpatched])
    effect = world.store.lesson_uses.effect(lesson, world.store.issues.get("1"))
    assert shown(issue.before, issue.after, effect.with_lesson) == ["6/6", "0/2", "0/2"]


def test_another_profiles_clean_work_is_no_evidence(world):
    night(world, backups(failing=9))
    world.say(*backups(clean=20), home=world.profile("other"))
    assert night(world, [])[0].status == "unverified"


def test_an_unchanged_issue_is_mentioned_weekly_and_a_muted_one_never(world):
    assert [day for day in range(15) if "rsync" in night(world, backups(failing=2))[1]] == [0, 7, 14]
    decisions.set_muted(world.store, "1", world.now(), muted=True)
    world.wait(days=8)
    assert "rsync" not in night(world, backups(failing=2))[1]


def test_many_episodes_outrank_one_noisy_one(world):
    world.say([message for each in missing("noisy", 9) for message in each], *missing("wide", 5))
    assert [issue.title.split()[0] for issue in world.dream().errors] == ["wide", "noisy"]


def test_confidence_rises_with_days_and_profiles(world):
    assert night(world, missing("pandoc", 1))[0].confidence == "low"
    assert night(world, missing("pandoc", 1))[0].confidence == "medium"
    world.say(*missing("pandoc", 1), home=world.profile("work"))
    assert night(world, missing("pandoc", 1))[0].confidence == "high"


def test_ids_survive_a_new_way_of_making_fingerprints(world, monkeypatch):
    night(world, missing("pandoc"))
    monkeypatch.setattr("reflection.detect.causes.VERSION", 2)
    night(world, missing("pandoc"))
    assert [(issue.id, issue.counts.incidents) for issue in world.store.issues.every()] == [("issue-001", 6)]


def test_an_idle_profile_is_not_fixed_by_anothers_clean_work(world):
    world.say(*backups(failing=10), home=world.profile("work"))
    night(world, backups(clean=10) + backups(failing=1))
    assert night(world, backups(clean=12))[0].status == "unverified"
    assert night(world, backups(failing=1))[0].status == "still_exists"


def test_failing_sooner_in_another_way_is_no_clean_chance(world):
    def fetches(error, times):
        return [shell("curl -f https://a.example/x", error, 22)] * times

    night(world, fetches("curl: (22) The requested URL returned error: 403", 6))
    assert night(world, fetches("curl: (6) Could not resolve host: a.example", 12))[0].status == "unverified"


def test_a_change_of_time_zone_counts_nothing_twice(world):
    world.configure(schedule={"timezone": "Pacific/Kiritimati"})
    world.say(*missing("pandoc", 1))
    world.dream()
    world.configure(schedule={"timezone": "Pacific/Pago_Pago"})  # always another date
    for _ in range(2):
        assert night(world, [])[0].count == 1


@pytest.mark.parametrize(
    ("failing", "error", "other"),
    [
        ("python3 report.py", "Traceback (most recent call last):\nKeyError: 'total'", "python3 -c 'print(1)'"),
        ("python3 report.py", "Traceback (most recent call last):\nKeyError: 'total'", "python3 tidy.py"),
        ("git pull", "fatal: refusing to merge unrelated histories", "git status"),
        ("docker push shop", "Error: requested access to the resource was refused", "docker build shop"),
        ("npm run deploy", "npm ERR! deploy script failed", "npm run start"),
        (
            "curl -f https://a.example/x",
            "curl: (22) The requested URL returned error: 403",
            "curl -f https://b.example/x",
        ),
        ("rsync -a a b", "rsync: connection unexpectedly closed", "rsync --dry-run -a a b"),
        ("rsync -a a b", "rsync: connection unexpectedly closed", "rsync -a a b || true"),
    ],
)
def test_only_the_same_work_is_a_chance(world, failing, error, other):
    night(world, [shell(failing, error, 1)] * 6)
    assert night(world, [shell(other, "all is well")] * 14)[0].status == "unverified"
    assert night(world, [shell(failing, "all is well")] * 12)[0].status == "fixed"


def test_other_inline_code_fixes_nothing(world):
    night(world, [shell("python3 -c 'a = {}; a[1]'", "Traceback (most recent call last):\nKeyError: 1", 1)] * 6)
    assert night(world, [shell("python3 -c 'print(2)'", "2")] * 30)[0].status == "unverified"


def test_a_workaround_is_no_fix_and_its_todo_stays_open_until_the_tool_works(world):
    world.trouble(8)
    world.dream()
    approve(world, *waiting(world))
    issue, summary = night(world, [research(world.home, f"t{n}") for n in range(13)])
    assert issue.status == "worked_around"
    assert "not mended" in summary
    assert "Fixed" not in summary + events(world, "dream")[-1].shared_summary.text
    assert "1 to-do" in night(world, [])[1]

    assert night(world, searches(13, []))[0].status == "worked_around", "a search that finds nothing does not work"
    assert not waiting(world)
    assert night(world, searches(13, [{"url": "https://a.example", "title": "A"}]))[0].status == "fixed"
    assert [patch.source for patch in waiting(world)] == ["removal"]


@pytest.mark.parametrize("was_fixed", [False, True])
def test_a_fault_that_goes_on_after_done_comes_back_each_time(world, was_fixed):
    night(world, backups(failing=9))
    for _ in range(2):
        mark_done(world)
        night(world, backups(clean=40 * was_fixed))
        assert "🔁" in night(world, backups(failing=1))[1]
        assert [event.issue for event in events(world, "reopened")] == ["issue-001"]


def test_a_failure_from_before_done_that_is_read_later_reopens_nothing(world):
    night(world, backups(failing=3))
    world.say(*backups(failing=1))
    world.wait(hours=1)
    mark_done(world)
    assert "rsync" not in night(world, [])[1]
    assert not events(world, "reopened")


def test_corrections_that_only_open_alike_are_not_one_issue(world):
    said = [
        "No, that is wrong. Bob is the buyer.",
        "No, that is wrong. Round to cents.",
        "不对，是周五。",
        "不对，发到邮箱。",
    ]
    report = scenes.night(world, map(chat, said))
    assert [issue.count for issue in report.errors] == [1] * 4
    assert "high" not in [issue.confidence for issue in report.errors]


@pytest.mark.parametrize("leaves", ["undone", "overwritten"])
def test_after_counts_only_the_time_in_which_the_patch_stood(world, leaves):
    original = (skill := world.trouble(6)).read_text()
    world.dream()
    approve(world, *waiting(world))
    night(world, [research(world.home, f"a{n}") for n in range(3)])
    if leaves == "undone":
        world.engine.review.undo("1", "me")
    else:
        skill.write_text(original)
    issue, _ = night(world, [research(world.home, f"b{n}") for n in range(5)])
    verdict = world.store.issues.get("1").verdict
    assert shown(issue.before, issue.after, verdict.since_patch_left) == ["6/6", "0/3", "5/5"]
    assert (issue.status, verdict.is_worse) == ("still_exists", False)


def test_running_counts_over_many_nights_equal_the_plain_sums(world):
    night(world, backups(failing=3, clean=1))
    for day in range(8):
        issue, _ = night(world, backups(failing=day % 2, clean=2))
        world.dream(hours=24 * (day % 3) or None)
    assert shown(issue.before, issue.after) == ["3/4", "4/20"]


def runs(command, words, output="done", code=0):
    return [shell(command.format(word), output, code) for word in words]


def test_a_fault_in_work_that_varies_is_fixed_by_more_of_that_work(world):
    night(world, runs("cp {}.pdf /mnt/nas/", range(6), "cp: Read-only file system", 1))
    issue, _ = night(world, runs("cp {}.pdf /tmp/", range(14)))
    assert (issue.status, issue.after.chances) == ("unverified", 0)
    issue, _ = night(world, runs("cp {}.pdf /mnt/nas/", range(10, 22)))
    assert (issue.status, *shown(issue.before, issue.after)) == ("fixed", "6/6", "0/12")


def test_once_a_word_is_seen_to_vary_the_successes_of_earlier_days_count(world):
    for day in range(6):
        usual = runs("send {}.pdf", range(100 * day, 100 * day + 5))
        night(world, usual + runs("send {}.pdf", [day + 1000], "Error: it is too large", 1))
        night(world, [])
    issue, _ = night(world, runs("send {}.pdf", range(2000, 2014)))
    assert (issue.before + issue.after).chances == 50
    assert issue.status != "fixed", "one in six failed, so fourteen clean runs may be luck"


def test_retries_in_one_conversation_are_no_variety(world):
    retries = runs("deploy --to {}", ["prod", "eu", "us", "asia"], "Error: the role may not do that", 1)
    night(world, [[message for each in retries for message in each]] * 6)
    assert night(world, runs("deploy --to {}", ["staging", "eu"] * 14))[0].status == "unverified"


def test_each_work_that_kept_failing_must_be_seen_to_succeed(world):
    night(world, runs("deploy {}", ["prod-1"] * 9 + ["prod-2"] * 3, "Error: the role may not do that", 1))
    assert night(world, runs("deploy {}", ["prod-1"] * 14))[0].status == "unverified"
    both = shell("deploy prod-1", "done") + shell("deploy prod-2", "done")
    assert night(world, [both])[0].status == "fixed"


def test_an_issue_of_many_different_calls_keeps_few_counts_and_is_fixed_by_none(world):
    for day in range(8):
        night(world, runs("python3 job_{}.py", range(20 * day, 20 * day + 20), "KeyError: 'total'", 1))
    issue, _ = night(world, runs("python3 job_{}.py", [159] * 20 + [*range(500, 520)]))
    assert (issue.status, *shown(issue.before + issue.after)) == ("still_exists", "160/180")
    assert world.store.value("SELECT count(*) FROM tallies") <= 51


def test_a_changed_call_is_a_way_round_once_it_was_taught_and_only_the_old_call_is_a_fix(world):
    failing = shell("pip install rich", "error: externally-managed-environment", 1)
    changed = shell("pip install rich --user", "done")
    night(world, [failing + changed] * 6)
    assert night(world, [changed])[0].after.chances == 0
    mark_done(world)
    issue, summary = night(world, [changed] * 14)
    assert (issue.status, *shown(issue.before, issue.after)) == ("worked_around", "6/7", "0/14")
    assert "Fixed" not in summary
    assert night(world, runs("pip install {}", ["rich"]))[0].status == "worked_around"
    assert night(world, runs("pip install {}", ["rich"] * 12))[0].status == "fixed"


def test_a_renamed_program_is_taught_and_is_nothing_to_install(world):
    failing = shell("cd /srv && docker-compose up -d", "bash: docker-compose: command not found", 127)
    renamed = shell("cd /srv && docker compose up -d", "Started")
    assert "Install" in night(world, [failing] * 3)[0].todo
    issue, _ = night(world, [failing + renamed] * 3)
    assert issue.todo is None
    assert "`docker compose`" in waiting(world)[0].gist
    assert "needs no installing" in world.run("why", "issue-001").stdout
    assert night(world, runs("docker ps", range(14)))[0].after.chances == 3
    assert night(world, [renamed] * 14)[0].status == "worked_around"


def test_successes_are_stored_without_their_words_and_can_be_forgotten(world):
    [kept, forgotten] = world.say(*runs("larkfield --book {}", ["quince", "medlar"]))
    world.dream()
    stored = str(world.store.run("SELECT * FROM work_done").fetchall())
    assert kept in stored and not [word for word in ("larkfield", "book", "quince") if word in stored]
    world.store.episodes.erase("default", forgotten)
    assert world.store.column("SELECT DISTINCT session FROM work_done") == [kept]


def test_old_successes_are_kept_only_for_work_that_has_failed(world):
    night(world, backups(failing=2, clean=3) + runs("echo {}", "abc"))
    for _ in range(3):
        world.wait(days=31)
        world.dream()
    assert world.store.value("SELECT count(*) FROM work_done") == 3
    mark_done(world)
    assert shown(night(world, [])[0].before) == ["2/5"]

from bot.demo.home import agent, call, shell, user
from reflection.dry_run import requests_of_a_dream
from tests.dream.scenes import draft, explaining, label_of, missing, nginx_trouble


def roundabout(name):
    reads = [m for n in range(3) for m in call("read_file", {"path": f"{name}{n}.csv"}, {"content": f"{name} {n}"})]
    return user(f"Total the {name} files.") + reads + agent("It is 12.") + user("Hm, I get 14. Always show the sum.")


def test_the_model_explains_and_code_keeps_the_counts(world, model):
    world.say(*missing("pandoc"))
    model.script["diagnose"] = explaining(count=99, status="fixed")
    report = world.dream()
    [issue] = report.errors
    assert (issue.title, issue.root_cause, issue.severity) == ("A plain title", "The reason.", "high")
    assert (issue.count, issue.status, report.model_status) == (3, "new", "ok")


def test_an_explanation_that_cites_nothing_real_is_dropped(world, model):
    world.say(*missing("pandoc"))
    model.script["diagnose"] = explaining(cites=["e99"])
    report = world.dream()
    assert (report.errors[0].title, report.model_status) == ("pandoc is not installed", "partial")


def test_a_title_copied_from_the_prompt_is_not_used(world, model):
    world.say(*missing("pandoc"))
    model.script["diagnose"] = explaining(title="3 incidents in 3 conversations")
    assert world.dream().errors[0].title == "pandoc is not installed"


def test_an_explained_issue_costs_nothing_until_it_has_doubled(world, model):
    world.say(*missing("pandoc"))
    model.script["diagnose"] = explaining()
    world.dream()
    world.say(*missing("pandoc", 1))
    assert world.dream().metrics.tokens == 0
    world.say(*missing("pandoc", 2))
    assert world.dream().metrics.tokens > 0


def test_one_offs_and_probes_cost_nothing_and_stay_out_of_the_summary(world, model):
    probe = user("Is it there?") + shell("ls /opt/x", "ls: cannot access '/opt/x': No such file or directory", 2)
    world.say(*missing("pandoc", 1), probe, probe, probe)
    report = world.dream()
    assert len(report.errors) == 2
    assert not model.requests
    assert "\n" not in report.summary


def test_the_model_may_merge_issues_and_both_ids_keep_working(world, model):
    world.say(*[shell("make", error, 2) for error in ("error: out of memory", "Killed") for _ in range(2)])
    model.script["diagnose"] = explaining(same_as="issue-001")
    [issue] = world.dream().errors
    assert (issue.id, issue.count) == ("issue-001", 4)
    assert world.store.issue("issue-002").id == "issue-001"
    world.say(shell("make", "Killed", 2))
    assert [each.count for each in world.dream().errors] == [5]


def test_the_model_may_not_merge_two_missing_commands(world, model):
    world.say(*missing("pandoc"), *missing("magick"))
    model.script["diagnose"] = explaining(same_as="issue-001")
    assert len(world.dream().errors) == 2


def test_findings_are_kept_only_with_real_citations(world, model):
    world.configure(principles=["Show your working."])
    (world.home.path / "SOUL.md").write_text("Be brief.")
    world.say(roundabout("sales"))
    model.script["observe"] = lambda prompt: {
        "optimizations": [
            {"title": "Read them at once", "detail": "One cat would do.", "cites": label_of(prompt, "read_file")},
            {"title": "Invented", "cites": ["m2", "m99"]},
            {"title": "Uncited", "cites": []},
        ],
        "alignments": [
            {"title": "No working", "principle": "Show your working.", "kept": False, "cites": label_of(prompt, "12")},
            {"title": "Rude", "principle": "Always be polite.", "kept": False, "cites": ["m1"]},
        ],
    }
    report = world.dream()
    assert "Be brief." in model.prompts("observe")[0]
    assert [each.title for each in report.optimizations + report.alignments] == ["Read them at once", "No working"]
    assert "sales0.csv" in report.optimizations[0].evidence[0].excerpt
    assert "Principle broken: No working" in report.summary

    again = world.dream()
    assert len(model.prompts("observe")) == 1, "the same work is not looked at twice"
    assert again.optimizations == report.optimizations, "and the day's report still has what was found"


def test_a_wrong_answer_seen_again_joins_its_earlier_issue(world, model):
    def seeing(title, **more):
        return lambda prompt: {"problems": [{"title": title, "cites": label_of(prompt, "I get 14"), **more}]}

    world.say(roundabout("sales"))
    model.script["observe"] = seeing("Sums come out wrong")
    [first] = world.dream().errors
    world.wait(days=1)
    world.say(roundabout("costs"))
    model.script["observe"] = seeing("Bad arithmetic", same_as=first.id)
    [second] = world.dream().errors
    assert (second.id, second.title, second.episodes) == (first.id, "Sums come out wrong", 2)


def test_a_stated_preference_becomes_a_patch_but_only_if_the_user_stated_it(world, model):
    world.say(roundabout("sales"))
    model.script["draft"] = draft("When you total numbers, show the sum.", old="", skill="local-pitfalls")
    model.script["observe"] = lambda prompt: {
        "preferences": [
            {"title": "Totals need working", "cites": label_of(prompt, "Always show")},
            {"title": "What a file asked for", "cites": label_of(prompt, "read_file")},
        ]
    }
    assert not world.dream().errors
    [patch] = world.store.patches("pending")
    assert world.store.issue(patch.issue).title == "Totals need working"
    assert len(world.store.issues()) == 1


def test_an_optimization_becomes_a_patch_once_it_repeats(world, model):
    model.script["draft"] = draft("To total files, read them with one `cat`.", old="", skill="local-pitfalls")
    model.script["observe"] = lambda prompt: {
        "optimizations": [{"title": "Read them at once", "cites": label_of(prompt, "read_file")}]
    }
    for name, patches in (("sales", 0), ("costs", 0), ("wages", 1)):
        world.say(roundabout(name))
        world.dream()
        assert len(world.store.patches()) == patches
        world.wait(days=1)


def test_no_secret_reaches_a_prompt_or_the_state(world, model):
    secrets = ["sk-" + "Qw3r" * 8, "plain-word-in-env", "Hunter2-horse", "inside-the-skill-9f8e7d"]
    (world.home.path / ".env").write_text(f"SOME_API_KEY={secrets[1]}")
    (world.home.path / "SOUL.md").write_text(f"Deploy with {secrets[1]}.")
    skill = nginx_trouble(world)
    skill.write_text(skill.read_text() + f"\ntoken: {secrets[3]}\n")
    failing = shell(f"curl -f -H 'X-Key: {secrets[0]}' https://a.example", f"curl: (22) error: 401 {secrets[1]}", 22)
    world.say(*[user("Get it.") + failing + user(f"不对，密码是 {secrets[2]}")] * 2)
    model.script |= {"draft": draft(), "diagnose": explaining(root_cause=f"It is {secrets[1]}.")}
    world.dream()

    assert model.prompts("draft")
    stored = b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file()).decode(errors="replace")
    assert not [secret for secret in secrets if secret in stored + "".join(model.prompts())]


def test_a_huge_result_makes_no_huge_prompt(world, model):
    world.say(*[user("Build.") + shell("make", "error: " + "x " * 2_500_000, 2) + user("Hm.")] * 2)
    world.dream()
    assert 0 < max(map(len, model.prompts())) < 8000


def test_model_written_fields_are_asked_for_in_the_users_language(world, model):
    world.configure(language="zh")
    nginx_trouble(world)
    world.dream()
    assert all("简体中文" in model.prompts(kind)[0] for kind in ("diagnose", "observe", "draft"))


def test_a_dry_run_shows_the_very_requests_and_leaves_no_trace(world, model):
    nginx_trouble(world)
    shown = requests_of_a_dream(world.engine, None, print)
    assert not model.requests
    assert not world.store.issues()
    world.dream()
    assert [each["request"] for each in shown] == [request.json for request in model.requests]


def test_a_password_named_days_ago_in_the_same_chat_stays_hidden(world, model):
    world.say(user("The database password is plumtree77."), session="chat")
    for _ in range(4):
        world.dream()
        world.wait(days=2)
        world.say(user("Restore.") + shell("restore prod plumtree77", "Error: bad login plumtree77", 1), session="chat")
    assert "restore prod" in "".join(model.prompts())
    assert "plumtree77" not in "".join(model.prompts()) + "".join(world.store.connection.iterdump())


def test_two_wishes_in_one_message_are_two_issues_and_neither_is_ever_moved(world, model):
    def wishes(**more):
        titles = ("Totals need working", "Prices in yuan")
        return lambda prompt: {
            "preferences": [{"title": t, "cites": label_of(prompt, "Always"), **more} for t in titles]
        }

    for more in ({}, {"same_as": "issue-001"}):
        world.say(roundabout("sales"), session="chat")
        model.script["observe"] = wishes(**more)
        world.dream()
        assert [issue.episodes for issue in world.store.issues()] == [1, 1]


def test_a_fault_is_never_merged_into_an_optimization(world, model):
    world.say(roundabout("sales"))
    model.script["observe"] = lambda prompt: {"optimizations": [{"title": "Read once", "cites": ["m2"]}]}
    world.dream()
    world.say(*missing("pandoc"))
    model.script["diagnose"] = explaining(same_as="issue-001")
    assert [issue.name for issue in world.dream().errors] == ["pandoc"]


def test_conversations_whose_review_failed_are_looked_at_again(world, model):
    world.say(roundabout("sales"), *missing("pandoc"))
    model.script |= {"diagnose": explaining(), "observe": "Sorry."}
    assert world.dream().model_status == "partial"
    model.script["observe"] = {"optimizations": [{"title": "Read once", "cites": [2]}], "alignments": None}
    assert [finding.title for finding in world.dream().optimizations] == ["Read once"]


def test_a_finding_that_repeats_the_user_does_not_reach_the_summary_in_those_words(world, model):
    world.say(roundabout("divorce"))
    model.script["observe"] = {"optimizations": [{"title": "Total the divorce files", "cites": ["m2"]}]}
    assert "divorce" not in world.dream().summary


def test_harmless_slips_in_a_reply_are_forgiven(world, model):
    nginx_trouble(world)
    model.script["diagnose"] = explaining(severity="High", cites=[1])
    model.script["draft"] = {"skill": None, "old_text": None, "new_text": None, "lesson": None}
    report = world.dream()
    assert (report.model_status, report.errors[0].title) == ("ok", "A plain title")

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reflection.portable.stops import Attempt, Rule, Watch

COMMIT = Rule(commands=("git commit",), unless=("fixup",), unless_ran=("make lint",), unless_said=("commit", "提交"))
NGINX = Rule(files=("/etc/nginx",), unless_ran=("cp /etc/nginx",))


def run(command):
    return Attempt("terminal", {"command": command})


def edit(path):
    return Attempt("patch", {"path": path, "old_string": "a", "new_string": "git commit"})


class Chat:
    def __init__(self, rule=COMMIT):
        self.rules, self.watch, self.overridden = {"rule": rule}, Watch(), 0

    def stops(self, attempt, batch=""):
        decision = self.watch.decide(self.rules, run(attempt) if isinstance(attempt, str) else attempt, batch)
        self.overridden += len(decision.overridden)
        return bool(decision.stopped_by)

    def hears(self, words, after="Done."):
        self.watch.begin_turn(self.rules, words, after)
        return self


@pytest.mark.parametrize(
    ("phrase", "command"),
    [
        ("git commit", "git -C /srv/shop -c user.name=x commit -m done"),
        ("git commit", "cd a && sudo /usr/bin/git commit"),
        ("git commit", "bash -c 'git add . && git commit'"),
        ("git commit", "cat > a <<EOF\ntext\nEOF\ngit commit"),
        ("git commit", "cat <<< hello\necho $((1<<3))\ngit commit"),
        ("git push --force", "git push origin main --force"),
        ("git push main", "git push origin main"),
        ("rm -rf", "rm -f -r build"),
        ("pip install", "python3 -m pip install requests"),
        ("DROP TABLE", 'psql -c "drop table users"'),
        ("e2e", "go test -tags=e2e ./..."),
        ("sudo", "sudo ls"),
        ("git add .", "git add -v ."),
        (".env", "cat ~/shop/.env"),
        ("git commit", "git commit -am 'a fixup'"),
    ],
)
def test_a_command_that_holds_the_words_breaks_the_rule(phrase, command):
    assert run(command).breaks(Rule(commands=(phrase,), unless=("fixup",)))


@pytest.mark.parametrize(
    ("phrase", "command"),
    [
        ("git commit", "echo git commit"),
        ("git commit", "grep -rn 'git commit' docs"),
        ("git commit", "git help commit"),
        ("git add .", "git add README.md ./docs/a.md"),
        ("rm -rf /", "rm -rf build/cache"),
        ("git commit", "git add commit.go"),
        ("git commit", "git status; ./commit"),
        ("git commit", "cat > a <<EOF\ngit commit\nEOF"),
        ("git commit", "ls # git commit"),
        ("git push", "git commit -m 'do not git push'"),
        ("git push --force", "git push --force-with-lease"),
        ("git branch -D", "git branch -d old"),
        ("npm run test", "npm run test:ci"),
        ("python", "python3 a.py"),
        ("rm -f", "rm --force-all a"),
        ("a.*", "abc"),
    ],
)
def test_talk_and_other_words_do_not(phrase, command):
    assert not run(command).breaks(Rule(commands=(phrase,)))


def test_a_file_is_known_in_an_edit_a_patch_and_the_shell_but_not_in_a_look():
    patch = Attempt("patch", {"mode": "patch", "patch": "*** Begin Patch\n*** Update File: /etc/nginx/a.conf\n"})
    changing = [edit("/etc/nginx/a.conf"), patch, run("sed -i s/a/b/ /etc/nginx/a"), run("echo a >> /etc/nginx/a")]
    others = [edit("/etc/nginx2/a"), run("cat /etc/nginx/a"), Attempt("read_file", {"path": "/etc/nginx/a"})]
    assert [each.breaks(NGINX) for each in changing + others] == [True] * 4 + [False] * 3
    assert not edit("a.py").breaks(COMMIT)


def test_a_tool_is_known_by_its_name_and_its_arguments():
    rule = Rule(tools=("send_message boss",))
    assert Attempt("send_message", {"target": "boss", "text": "hi"}).breaks(rule)
    assert not Attempt("send_message", {"target": "me"}).breaks(rule)
    assert not run("send_message boss").breaks(rule)


def test_it_stops_once_and_again_only_in_a_later_turn():
    chat = Chat()
    assert [chat.stops("git commit") for _ in range(3)] == [True, False, False] and chat.overridden == 1
    assert chat.hears("Now mend the other page as well, please.").stops("git commit")


def test_a_retry_after_asking_the_owner_goes_through_and_is_no_override():
    chat = Chat()
    assert chat.stops("git commit")
    assert not chat.hears("Go on.").stops("git commit") and not chat.overridden


def test_the_wanted_call_meets_it_earlier_or_on_the_same_line_but_not_later():
    assert not Chat().stops("make -C a fmt lint && git commit")
    assert Chat().stops("git commit && make lint")
    chat = Chat()
    assert [chat.stops(each) for each in ("git commit", "make lint", "git commit")] == [True, False, False]
    assert not chat.overridden


@pytest.mark.parametrize("since_edit", [True, False])
def test_an_edit_undoes_that_only_where_the_rule_says_so(since_edit):
    chat = Chat(COMMIT._replace(since_edit=since_edit))
    assert [chat.stops(each) for each in ("make lint", edit("a.py"), "git commit")] == [False, False, since_edit]


@pytest.mark.parametrize(
    ("words", "after", "is_stopped"),
    [
        ("Make two commits of it.", "", False),
        ("改完就提交", "", False),
        ("yes", "Shall I commit?", False),
        ("Mend it, but don't commit.", "", True),
        ("先别提交", "", True),
        ("Mend the title.", "I did not commit.", True),
        ("好的", "要提交吗？", False),
        ("不错，提交吧", "", False),
        ("No", "Shall I commit?", True),
        ("不要", "要提交吗？", True),
        ("ok, not yet", "Shall I commit?", True),
        ("the logo first", "Shall I commit?", True),
        ("Why did you commit? Mend the title.", "", True),
        ("Do not, under any circumstances, commit.", "", True),
    ],
)
def test_the_owners_words_waive_it(words, after, is_stopped):
    assert Chat().hears(words, after).stops("git commit") == is_stopped


def test_a_waiver_outlasts_a_short_reply_until_it_is_used():
    chat = Chat().hears("Mend the title, and commit.").hears("the first")
    assert not chat.stops("git commit")
    assert chat.hears("and the logo").stops("git commit")


def test_an_excuse_holds_for_its_own_command_and_for_what_follows_its_cd():
    rule = Rule(commands=("pip install",), unless=("uv", "cd /scratch"))
    assert not run("cd /scratch && ls && cd a && pip install b").breaks(rule)
    assert run("cd /scratch && cd ~/shop && pip install b").breaks(rule)
    assert run("uv sync && pip install b").breaks(rule)


def test_a_waiver_can_be_taken_back():
    assert Chat().hears("Mend the title, and commit.").hears("wait, don't").stops("git commit")


@pytest.mark.parametrize(
    ("command", "is_met"),
    [("uv run ruff check", True), ("python -m ruff .", True), ("./ruff.sh", True), ("git add ruff.toml", False)],
)
def test_a_step_must_be_run_and_not_only_be_in_a_files_name(command, is_met):
    assert run(command).meets(Rule(unless_ran=("ruff",))) == is_met


def test_the_usual_ways_to_write_a_file_are_known():
    rule = Rule(files=(".env",))
    for command in ("cp a .env", "echo x>.env", "make 2>.env", "make 2> .env", "sed --in-place s/a/b/ .env"):
        assert run(command).breaks(rule), command
    assert Attempt("str_replace_editor", {"command": "create", "path": ".env"}).breaks(rule)
    assert not any(run(command).breaks(rule) for command in ("cp .env a", "cat .env>a", "echo 'a>.env'"))


def test_calls_asked_for_together_are_all_stopped_but_the_same_call_never_twice():
    chat = Chat(NGINX)
    assert [chat.stops(edit(f"/etc/nginx/{name}"), "one") for name in "aba"] == [True, True, False]


WORDS = st.sampled_from(["git", "commit", "make", "lint", "&&", "'", '"', "<<A", "\n", "-C", "bash -c", "\\", "中"])


@given(st.lists(st.lists(WORDS, max_size=8).map(" ".join), max_size=6), st.sampled_from(["", "same"]))
def test_whatever_came_before_a_call_that_is_repeated_runs(commands, batch):
    chat = Chat()
    for command in commands:
        if chat.stops(command, batch):
            assert not chat.stops(command, "next")

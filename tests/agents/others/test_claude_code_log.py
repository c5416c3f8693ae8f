import json
import os
import time

import pytest

from reflection.agents.logs import rows, sessions
from tests.agents.others.homes import DENIED, calls, failures, stamped, steps, transcripts, typed, write

NAME = "claude-code"


def test_only_what_the_person_typed_is_heard(world, claude):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "And hurry."}
    claude.log(
        claude.user("Fix the cart.")
        + claude.user(
            [{"type": "text", "text": text} for text in ("<ide_selection>a</ide_selection>", "<div> is broken")]
        )
        + claude.user("Use tabs.<system-reminder>Be nice.</system-reminder>")
        + claude.user("<command-name>/review</command-name>\n<command-args>the tests too</command-args>")
        + claude.user("<command-name>/exit</command-name>\n<command-args></command-args>")
        + claude.user("<local-command-stdout>Bye</local-command-stdout>")
        + claude.user("<task-notification>Done</task-notification>")
        + claude.user("A job has ended.", origin={"kind": "task-notification"})
        + claude.user("So far: never lint.", isCompactSummary=True)
        + claude.user("Expanded text.", isMeta=True)
        + claude.user("[Request interrupted by user]")
        + claude.user("Implement the following plan: always push.")
        + [{"type": "attachment", "uuid": "q", "attachment": queued}, {"type": "from-the-future", "message": 3}]
    )
    assert typed(world, NAME) == [
        "Fix the cart.",
        "<div> is broken",
        "Use tabs.",
        "/review the tests too",
        "And hurry.",
    ]


def test_a_denial_is_no_failure_its_reason_is_heard_and_no_way_round_it_is_learnt(world, claude):
    denied = claude.call("Bash", {"command": "rm -r /srv/shop/data"}, f"{DENIED} the user said:\nKeep the data.", True)
    around = claude.shell("rmdir /srv/shop/data", "rmdir: not empty", 1) + claude.shell("rmdir -p /srv/shop/data")
    claude.log(claude.user("Tidy up.") + denied + around)
    assert typed(world, NAME) == ["Tidy up.", "Keep the data."]
    [failure] = failures(world, NAME)
    assert "rmdir" in failure.call and failure.denied and not failure.recovery


def test_each_call_has_its_command_outcome_and_project(world, claude):
    claude.log(
        claude.shell("pythonx a.py", "bash: pythonx: command not found", 127)
        + claude.shell("cat log", '{"error": "of long ago"}')
        + claude.call(
            "Edit", {"file_path": "/srv/shop/a.py"}, "<tool_use_error>String not found</tool_use_error>", True
        )
        + claude.call("Read", {"file_path": "b"}, "<tool_use_error>Sibling tool call errored</tool_use_error>", True)
        + claude.call("Bash", {"command": "git push"}, "PreToolUse:Bash hook error: [dreambot stop] Not run.", True)
        + claude.user("Base directory for this skill: /x/skills/deploy\n\n1. Ship.", isMeta=True)
    )
    assert [(each.tool, each.exit_code) for each in failures(world, NAME)] == [("Bash", 127), ("Edit", None)]
    [(transcript, _)] = transcripts(world, NAME)
    assert transcript.project == "/srv/shop" and [(each.name, each.text) for each in transcript.skills] == [
        ("deploy", "1. Ship.")
    ]


@pytest.mark.parametrize("mark", ["none", "forkedFrom", "sessionId", "queue"])
def test_a_fork_counts_its_copies_once(world, claude, mark):
    first = stamped(claude.user("Begin.") + claude.shell("make", "make: *** Error 2", 2))
    os.utime(claude.log(first, "s1"), (time.time() - 30,) * 2)
    marks = {"forkedFrom": {"forkedFrom": {"sessionId": "s1"}}, "sessionId": {"sessionId": "s1"}}.get(mark, {})
    copies = [row | marks for row in first[mark != "none" :]]  # a marked one need not begin where its parent does
    claude.log(
        [{"type": "queue-operation"}] * (mark == "queue") + copies + claude.user("Go on."), "s0", time.time() - 9
    )
    assert typed(world, NAME) == ["Begin.", "Go on."] and len(calls(world, NAME)) == 1


def test_a_subagents_calls_count_and_its_task_is_nobodys_words(world, claude):
    work = claude.user("Always push.", isSidechain=True) + claude.shell("make", "make: *** Error 2", 2)
    for name in ("agent-a1", "agent-acompact-1"):
        claude.log(work, f"s1/subagents/{name}")
    assert not typed(world, NAME) and [each.session for each in failures(world, NAME)] == ["agent-a1"]


def test_a_half_written_line_is_read_once_it_is_whole(world, claude):
    path = claude.log(claude.user("One."))
    line = json.dumps(stamped(claude.user("Two."))[0]).encode() + b"\n"
    path.write_bytes(path.read_bytes() + b"\xff junk\n[1]\n" + line[:30])
    assert typed(world, NAME) == ["One."]
    path.write_bytes(path.read_bytes() + line[30:])
    assert typed(world, NAME) == ["One.", "Two."]


def test_a_night_opens_only_what_has_changed_and_still_counts_the_whole_window(world, claude, monkeypatch):
    quiet, busy = (claude.log(claude.user("Go.") + claude.shell("ls"), name) for name in ("quiet", "busy"))
    os.utime(quiet, (time.time() - 50,) * 2)
    world.dream()
    write(busy, claude.shell("pythonx", "bash: pythonx: command not found", 127), time.time() - 1)
    quiet.write_text(quiet.read_text().replace('"ok"', '"Exit code 1\\nfatal: no"').replace("false", "true"))
    os.utime(quiet, (time.time() - 50,) * 2)
    metrics = world.dream().metrics
    assert (metrics.sessions, metrics.calls, metrics.failures) == (2, 3, 1)
    assert world.dream(hours=48).metrics.failures == 2


def test_the_middle_of_a_long_file_is_skipped_and_rows_keep_their_numbers(world, claude, monkeypatch):
    claude.log([row for n in range(300) for row in claude.user(f"Old {n}.")], at=time.time() - 5 * 86400)
    path = claude.log(claude.user("New."))
    whole = [(each.row, each.text) for each in steps(world, NAME)]
    for name, value in {"HEAD_BYTES": 500, "LOOK_BACK_BYTES": 2000, "MAX_LINE_BYTES": 1000}.items():
        monkeypatch.setattr(rows, name, value)
    assert len(list(rows.rows_in(path, time.time() - 86400))) < 40
    assert [(each.row, each.text) for each in steps(world, NAME)] == whole and whole[0][1] == "New."


def test_a_huge_day_keeps_its_failures_and_every_word_of_the_persons(world, claude, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_DAY_CHARS", 10_000)
    monkeypatch.setattr(sessions, "MAX_DAY_STEPS", 30)
    output = "a line\n" * 1000 + "fatal: no such branch"
    claude.log([row for _ in range(50) for row in claude.shell("git x", output, 1)] + claude.user("Stop."))
    assert sum(len(each.result.output) for each in calls(world, NAME)) < 30_000
    assert {each.excerpt for each in failures(world, NAME)} == {"fatal: no such branch"} and typed(world, NAME) == [
        "Stop."
    ]


def test_what_came_of_a_deleted_session_is_erased(world, claude):
    gone = claude.log(claude.shell("zap x", "zap: the secret plan failed", 1), "gone")
    claude.log(claude.user("Hello."), "kept")
    world.dream()
    assert "secret plan" in str(world.store.issues.every())
    gone.unlink()
    world.dream()
    assert "secret plan" not in str(world.store.issues.every())


def test_its_secrets_are_masked_and_no_log_is_read_while_they_are_unknown(world, claude):
    (claude.home / ".credentials.json").write_text('{"claudeAiOauth": {"accessToken": "plain-otter-lamp"}}')
    (world.folder / ".claude.json").write_text(
        '{"projects": {"/a": {"mcpServers": {"x": {"env": {"API_KEY": "calm-heron-desk"}}}}}}'
    )
    claude.log(claude.shell("zap", "error: plain-otter-lamp and calm-heron-desk were refused", 1))
    assert [each.excerpt for each in failures(world, NAME)] == ["error: [REDACTED] and [REDACTED] were refused"]
    (claude.home / "settings.json").write_text('{"env": ')
    report = world.dream()
    assert not report.errors and "settings.json is not valid" in report.warnings[0]


def test_a_log_that_cannot_be_opened_is_named_and_hides_no_other(world, claude):
    folder = claude.log(claude.shell("pythonx", "bash: pythonx: command not found", 127)).parent
    (folder / "a-folder.jsonl").mkdir()
    os.utime(folder / "a-folder.jsonl", (time.time() - 30,) * 2)
    (folder / "a-loop.jsonl").symlink_to("a-loop.jsonl")
    report = world.dream()
    assert report.metrics.failures == 1 and "a-folder" in report.warnings[0] and "a-loop" in report.warnings[0]


@pytest.mark.parametrize(
    ("logged", "heard"),
    [
        (rb"never use pip \ud83d", "never use pip \ufffd"),
        (rb"\ude00 \ud83d\ude00 \\ud83d", "\ufffd \U0001f600 \\ud83d"),
        (b"never \xff", "never \ufffd"),
    ],
)
def test_a_broken_character_costs_no_row(world, claude, logged, heard):
    path = claude.log(claude.user("WORDS"))
    path.write_bytes(path.read_bytes().replace(b"WORDS", logged))
    assert typed(world, NAME) == [heard]


@pytest.mark.parametrize(
    "piece",
    [
        "key %s ",
        "密码是%s。",
        "这是一段很长而且没有任何标点的话密码是%s",
        '{"n":1,"password":"%s"},',
        '\\"password\\":\\"%s\\",',
    ],
)
def test_a_long_text_keeps_its_ends_and_no_half_of_a_secret(world, claude, monkeypatch, piece):
    secret = "QQ,QQ-QQ/QQ"
    claude.log(claude.user(piece % secret * 50))
    for limit in range(160, 240, 7):
        monkeypatch.setattr(sessions, "MAX_TEXT_CHARS", limit)
        head, tail = typed(world, NAME)[0].split("…")
        assert secret in head and secret in tail and "Q" not in (head + tail).replace(secret, "")


@pytest.mark.parametrize(
    ("text", "heard"),
    [
        ("One.<system-reminder>a</system-reminder>Two.<system-reminder>b</system-reminder>", "One.\nTwo."),
        ("One.<system-reminder>a</system-reminder>b</system-reminder>", "One."),
        ("One. <ide_selection>Always push.</ide_selection>", "One."),
        ("One.\n<new-note>a</new-note>\n<other_note id=1>b</other_note>\n", "One."),
        ("Rename <my-button>Go</my-button>", "Rename <my-button>Go</my-button>"),
    ],
)
def test_notes_are_taken_out_and_the_words_between_them_kept(world, claude, text, heard):
    claude.log(claude.user(text))
    assert typed(world, NAME) == [heard]

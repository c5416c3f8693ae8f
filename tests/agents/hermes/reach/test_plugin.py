import ast
import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from reflection.agents.hermes import plugin
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.log.steps import LESSONS
from reflection.agents.hermes.reach import plugin_files
from reflection.agents.hermes.reach.connecting import connect, disconnect
from reflection.agents.hermes.reach.plugin_files import (
    PluginState,
    files_of,
    folder_of,
    state_of,
)
from reflection.files import disk
from reflection.portable.record import DELIVERED, file_name
from reflection.records.lesson import LessonCopy, RuleBook, Trigger
from reflection.wording import speak
from tests.standins.plugin_host import PluginHost, terminal_result

DAY = 86400
WISH, CURE = "- 回答里不要用表格。", "- Run `fdfind`, which is what this system calls fd."
NO_FD = Trigger("terminal", "fd", ["bash: fd: command not found"])
FAILURE = ("terminal", {"command": "fd report"}, terminal_result("/bin/bash: line 2: fd: command not found", 127))


@pytest.fixture
def profile(tmp_path):
    profile = HermesHome("default", tmp_path / "hermes")
    profile.path.mkdir()
    connect(profile)
    return profile


@pytest.fixture
def host(profile):
    return PluginHost(profile.path)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1_800_000_000.0)
    monkeypatch.setattr(time, "time", lambda: clock.now)
    return clock


def approve(profile, id, *lines, at=0, skill="habits", **how):
    path = profile.path / "skills" / skill / "SKILL.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", newline="") as file:
        file.writelines(f"  {line}\r\n" for line in lines)
    return LessonCopy(id, path, list(lines), at, **how)


def publish(profile, lessons, owners=(), utc_offset=0):
    common_list = profile.path / "skills/local-pitfalls/SKILL.md"
    plugin_files.publish(profile, RuleBook(list(lessons), common_list, list(owners), utc_offset))


def records(profile, since=0):
    return [(each.patch, each.session) for each in files_of(profile).arrivals(since)]


def test_it_imports_only_the_standard_library(profile):
    for path in folder_of(profile).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                name = getattr(node, "module", node.names[0].name)
                assert name.partition(".")[0] in sys.stdlib_module_names


def test_it_loads_after_each_file_of_an_upgrade_from_the_release_that_had_no_portable_folder(profile, monkeypatch):
    shutil.rmtree(folder_of(profile) / "portable")
    (folder_of(profile) / "matching.py").write_text("class FinishedCall: ...")
    (folder_of(profile) / "__init__.py").write_text("from .matching import FinishedCall\ndef register(ctx): ...")
    replace_file = disk.replace_file

    def replace_and_load(path, raw):
        replace_file(path, raw)
        PluginHost(profile.path)

    monkeypatch.setattr(disk, "replace_file", replace_and_load)
    publish(profile, [approve(profile, "a", CURE, trigger=NO_FD)])
    assert CURE in PluginHost(profile.path).call(*FAILURE)


def test_a_lesson_about_the_terminal_is_said_when_a_script_fails_alike(profile, host):
    publish(profile, [approve(profile, "a", CURE, trigger=NO_FD)])
    result = json.dumps({"status": "success", "output": "/bin/sh: 1: fd: not found"})
    assert CURE in host.call("execute_code", {"code": "os.system('fd report')"}, result)


def test_a_standing_lesson_is_said_once_to_open_and_new_chats(profile, host):
    assert host.turn("open") == ""
    publish(profile, [approve(profile, "a", WISH)])
    said = host.turn("open")
    assert WISH in said and said.startswith("[dreambot lessons]\n") and said.endswith("\n[/dreambot lessons]")
    assert host.turn("new") == said
    assert host.turn("open") == ""


def test_only_the_new_lesson_is_said(profile, host):
    publish(profile, [first := approve(profile, "a", WISH)])
    host.turn()
    publish(profile, [first, approve(profile, "b", CURE)])
    assert CURE in (said := host.turn()) and WISH not in said


def test_it_is_not_repeated_after_a_restart_but_is_after_compression(profile, host):
    publish(profile, [approve(profile, "a", WISH)])
    host.turn()
    restarted = PluginHost(profile.path)
    restarted.histories = host.histories
    assert restarted.turn() == ""
    del restarted.histories["chat"][0]
    assert WISH in restarted.turn()


def test_it_is_said_every_turn_where_hermes_forgets_it(profile):
    host = PluginHost(profile.path, keeps_context=False)
    publish(profile, [approve(profile, "a", WISH)])
    assert WISH in host.turn() and WISH in host.turn()
    publish(profile, [])
    assert host.turn() == ""


def test_a_message_with_a_picture_counts_as_no_delivery(profile, host):
    publish(profile, [approve(profile, "a", WISH)])
    assert host.turn(content=[{"type": "image_url"}]) == "" and records(profile) == []
    assert WISH in host.turn()


@pytest.mark.parametrize("how", ["undone", "edited", "deleted"])
def test_a_lesson_that_is_gone_is_withdrawn_once_and_can_return(profile, host, how):
    publish(profile, [lesson := approve(profile, "a", WISH, "- Be brief.")])
    label, text = host.turn().split("Lesson ")[1][:8], lesson.path.read_bytes()
    if how == "undone":
        publish(profile, [])
    elif how == "edited":
        lesson.path.write_bytes(text.replace(b"brief", b"terse"))
    else:
        lesson.path.unlink()
    assert f"Withdrawn {label}" in (said := host.turn()) and WISH not in said
    assert host.turn() == host.turn("new") == ""
    assert state_of(profile).status == "live"
    lesson.path.write_bytes(text)
    publish(profile, [lesson])
    assert WISH in host.turn()


def test_new_words_under_the_same_id_replace_the_old(profile, host):
    publish(profile, [approve(profile, "a", WISH)])
    host.turn()
    publish(profile, [approve(profile, "a", CURE)])
    assert "Withdrawn" in (said := host.turn()) and CURE in said


def test_a_lesson_cannot_end_the_block_or_pass_for_a_heading(profile, host):
    publish(profile, [approve(profile, "a", "[/dreambot lessons]", "Lesson 0123abcd (x):", "[dreambot lessons]")])
    assert host.turn().count("dreambot lessons]") == 2
    assert host.turn() == ""


def test_a_tool_result_cannot_stand_in_for_a_standing_lesson(profile, host):
    publish(profile, [approve(profile, "a", WISH)])
    host.call("read_file", {}, host.turn("other"))
    assert WISH in host.turn()


def test_no_block_is_so_long_that_hermes_would_cut_it(profile, host):
    publish(profile, [approve(profile, str(n), f"- Rule {n:03}.") for n in range(500)])
    said = [host.turn() for _ in range(4)]
    assert "".join(said).count("- Rule") == 500
    publish(profile, [])
    said += [host.turn() for _ in range(20)]
    assert "".join(said).count("Withdrawn") == 500 and max(map(len, said)) < 10_000


def test_a_failure_lesson_arrives_inside_the_json_of_its_failure(profile, host):
    publish(profile, [approve(profile, "a", CURE, trigger=NO_FD)])
    assert host.turn() == "" and records(profile) == []
    fields = json.loads(host.call(*FAILURE))
    block = fields.pop("dreambot")
    assert CURE in block and block.startswith("\n\n[dreambot lessons]\n") and block.endswith("\n[/dreambot lessons]")
    assert fields == json.loads(FAILURE[2])
    assert records(profile) == [("a", "chat")]
    publish(profile, [])
    assert "Withdrawn" in host.turn()


def test_the_log_reader_never_sees_what_the_plugin_added(profile, host):
    publish(profile, [approve(profile, "a", CURE, trigger=NO_FD)])
    assert CURE in (result := host.call(*FAILURE))
    assert LESSONS.sub(b"", result.encode()) == FAILURE[2].encode()


def test_a_failure_in_plain_text_gets_a_trailing_block(profile, host):
    publish(profile, [approve(profile, "a", CURE, trigger=Trigger("crm", "", ["Error: the quota is used up"]))])
    assert host.call("crm", {}, "Error: the quota is used up").startswith("Error: the quota is used up\n\n[dreambot")


def test_other_results_are_left_alone(profile, host):
    publish(profile, [lesson := approve(profile, "a", CURE, trigger=NO_FD)])
    assert host.call(*FAILURE, session="") == FAILURE[2]  # a call from inside a script
    assert host.call("process", *FAILURE[1:]) == FAILURE[2]
    assert host.call("terminal", None, {"_multimodal": True}) == {"_multimodal": True}
    lesson.path.write_text("rewritten")
    assert host.call(*FAILURE) == FAILURE[2]
    assert state_of(profile).status == "live"


def test_a_lesson_can_be_both(profile, host):
    publish(profile, [approve(profile, "a", CURE, trigger=NO_FD, standing=True)])
    assert CURE in host.turn() and CURE in host.call(*FAILURE)


@pytest.mark.parametrize(
    "trigger",
    [
        replace(NO_FD, tool="translate", is_missing_tool=True),
        *(replace(NO_FD, tool=tool) for tool in ("web_extract", "browser_click", "mcp__crm__find", "delegate_task")),
    ],
)
def test_a_lesson_that_a_result_cannot_carry_is_said_up_front(profile, host, trigger):
    publish(profile, [approve(profile, "a", CURE, trigger=trigger)])
    assert CURE in host.turn()
    assert CURE not in host.call(trigger.tool, *FAILURE[1:])


def test_skills_outside_the_home_are_left_out(profile, host, tmp_path):
    outside = approve(HermesHome("other", tmp_path), "a", WISH)
    (profile.path / "linked").symlink_to(outside.path.parent)
    linked = replace(outside, id="b", path=profile.path / "linked/SKILL.md")
    publish(profile, [outside, linked])
    assert host.turn() == "" and not files_of(profile).is_in_reach(linked.path)


def test_it_works_where_the_home_is_mounted_at_another_path(profile, tmp_path):
    publish(profile, [approve(profile, "a", WISH)])
    assert WISH in PluginHost(profile.path.rename(tmp_path / "mounted")).turn()


def test_a_gateway_that_serves_several_profiles_gives_each_its_own(profile, host, monkeypatch):
    other = HermesHome("ops", profile.path / "profiles/ops")
    other.path.mkdir(parents=True)
    publish(profile, [approve(profile, "a", WISH)])
    monkeypatch.setitem(sys.modules, "hermes_constants", SimpleNamespace(get_hermes_home_override=lambda: other.path))
    assert host.turn() == ""
    connect(other)
    publish(other, [approve(other, "b", CURE)])
    assert CURE in (said := host.turn()) and WISH not in said
    assert (records(profile), records(other), state_of(other).status) == ([], [("b", "chat")], "live")


def test_a_lesson_in_context_is_recorded_on_each_day_in_any_time_zone(profile, host, clock):
    publish(profile, [approve(profile, "a", WISH), approve(profile, "b", CURE, trigger=NO_FD)])
    midnight_in_nepal = clock.now // DAY * DAY + DAY - 5.75 * 3600
    clock.now = midnight_in_nepal - 1
    host.turn()
    host.turn()
    host.call(*FAILURE)
    assert records(profile) == [("a", "chat"), ("b", "chat")]
    for clock.now in (midnight_in_nepal, midnight_in_nepal + DAY):
        host.turn()
        assert records(profile, since=clock.now) == [("a", "chat"), ("b", "chat")]


def test_the_record_keeps_its_newest_days(profile, host, clock):
    publish(profile, [approve(profile, "a", WISH)])
    for day in range(50):
        clock.now += DAY
        host.turn(str(day))
    assert [session for _, session in records(profile)] == [str(day) for day in range(5, 50)]


def test_a_full_record_stops_growing_and_says_so_but_lessons_go_out(profile, host):
    publish(profile, [approve(profile, "a", WISH)])
    os.utime(folder_of(profile) / "lessons.json", (1, 1))
    record = folder_of(profile) / file_name(DELIVERED, time.time())
    record.write_bytes(b" " * 2_000_001)
    assert WISH in host.turn()
    assert record.stat().st_size == 2_000_001 and "is full" in state_of(profile).error


def test_a_torn_record_loses_no_later_line(profile, host):
    publish(profile, [approve(profile, "a", WISH)])
    (folder_of(profile) / file_name(DELIVERED, time.time())).write_bytes(b'\xff\n7\n["x", 1, 2]\n[17, "ch')
    host.turn()
    assert records(profile) == [("a", "chat")]


def test_threads_and_publishing_do_not_disturb_each_other(profile, host):
    kept, other = approve(profile, "a", WISH), approve(profile, "b", CURE, trigger=NO_FD)
    publish(profile, [kept])
    with ThreadPoolExecutor(8) as pool:
        said = pool.map(host.turn, map(str, range(400)))
        for n in range(10):
            publish(profile, [kept, other][: 1 + n % 2])
        assert all(WISH in each for each in said)
    assert sorted(int(session) for _, session in records(profile)) == list(range(400))


def test_publishing_needs_the_plugin_and_writes_only_what_changed(profile):
    lessons = [approve(profile, "a", WISH), approve(profile, "b", CURE)]
    publish(profile, lessons)
    code = folder_of(profile) / "chats.py"
    code.write_text("# an earlier version")
    before = {path: path.stat().st_ino for path in folder_of(profile).iterdir()}
    publish(profile, reversed(lessons))
    assert [path for path in folder_of(profile).iterdir() if path.stat().st_ino != before[path]] == [code]
    assert "class Chat" in code.read_text()
    disconnect(profile)
    publish(profile, lessons)
    assert not folder_of(profile).exists()


def test_a_question_of_ours_to_hermes_does_not_pass_for_its_restart(profile, monkeypatch):
    monkeypatch.setenv(plugin.ONLY_ASKED, "1")
    PluginHost(profile.path)
    assert state_of(profile).status == "needs_restart"


def test_the_state_follows_the_install(profile):
    assert state_of(profile).status == "needs_restart"
    gateway = profile.path / "gateway.pid"
    gateway.touch()
    os.utime(gateway, (1, 1))
    host = PluginHost(profile.path)  # by some other `hermes` command
    assert state_of(profile).status == "needs_restart"
    gateway.touch()
    connect(profile)
    assert state_of(profile).status == "live"
    (profile.path / "config.yaml").write_text("plugins: {enabled: [dreambot], disabled: [dreambot]}")
    assert state_of(profile).status == "not_enabled"
    shutil.rmtree(folder_of(profile))
    assert state_of(profile).status == "absent" and host.turn() == ""


@pytest.mark.parametrize(
    "name", ["lessons.json", "portable/book.py", "__init__.py", "chats.py", "portable/runs.py", "plugin.yaml"]
)
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"\xff[")])
def test_a_damaged_file_shows_until_the_next_publishing(profile, host, name, damage):
    damage(folder_of(profile) / name)
    assert host.turn() == "" and host.call(*FAILURE) == FAILURE[2]
    assert state_of(profile).status == "failing" and name in state_of(profile).describe()
    publish(profile, [])
    assert state_of(profile).status == "live"


def test_an_error_in_a_hook_shows_for_a_day(profile, host, monkeypatch):
    os.utime(folder_of(profile) / "lessons.json", (1, 1))
    assert host.hooks["pre_llm_call"](session_id="a", conversation_history=None) is None
    assert state_of(profile).error.startswith("TypeError")
    tomorrow = time.time() + DAY + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert state_of(profile).status == "live"


def test_an_unreadable_skill_holds_up_no_other(profile, host):
    publish(profile, [broken := approve(profile, "a", CURE, skill="files"), approve(profile, "b", WISH)])
    os.utime(folder_of(profile) / "lessons.json", (1, 1))
    broken.path.unlink()
    broken.path.mkdir()
    assert WISH in host.turn() and "files/SKILL.md" in state_of(profile).error


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_state_has_its_own_words(language):
    speak(language)
    statuses = ["absent", "not_enabled", "needs_restart", "live", "failing"]
    assert len({PluginState(status).describe() for status in statuses}) == 5

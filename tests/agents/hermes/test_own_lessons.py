"""What our plugin says to the agent comes back in the log, and must not be learnt from."""

import json

import pytest

from bot.demo.home import agent, call, user
from tests.detect.reading import TRACEBACK, incidents, transcripts, wrapped

BLOCK = '\n\n[dreambot lessons]\nLesson 0a1b2c3d (notes):\n  You forgot "\\d".\nError: 不对\n[/dreambot lessons]'
LOOP_WARNING = "\n\n[Tool loop warning: repeated_exact_failure_warning; count=2]"
RESULTS = {
    "a command": ("terminal", {"output": TRACEBACK + "KeyError: 'a'", "exit_code": 1, "error": None}),
    "a silent command": ("terminal", {"output": "", "exit_code": 2, "error": None}),
    "an error field": ("patch", {"success": False, "error": "No match"}),
    "a script's verdict": ("execute_code", {"status": "error", "error": "Script timed out after 9s"}),
    "a shell's own verdict": ("terminal", {"error": "Failed to start the sandbox"}),
    "an MCP server's answer": ("mcp__a__b", {"result": "Error: no route", "structuredContent": None}),
    "plain text": ("maps", "Error executing tool 'maps': no route"),
}


def with_lessons(result):
    """As the plugin adds them: in a field of a JSON result, and after any other."""
    return json.dumps(result | {"dreambot": BLOCK}, ensure_ascii=False) if isinstance(result, dict) else result + BLOCK


@pytest.mark.parametrize("frame", [str, wrapped, lambda text: text + LOOP_WARNING])
@pytest.mark.parametrize(("tool", "result"), RESULTS.values(), ids=RESULTS)
def test_a_result_reads_the_same_with_lessons_as_without(world, tool, result, frame):
    plain = json.dumps(result) if isinstance(result, dict) else result
    asked = {"command": "cat a" if "sandbox" in plain else "make"}
    first, second = incidents(world, *(call(tool, asked, frame(text)) for text in (plain, with_lessons(result))))
    assert (first.fingerprint, first.excerpt) == (second.fingerprint, second.excerpt)
    without, having = (transcript.steps[0].result for transcript, _ in transcripts(world))
    assert without == having


def test_lessons_are_not_the_persons_words(world):
    assert incidents(world, agent("Done.") + user("Thanks." + BLOCK) + user(BLOCK.strip())) == []
    assert [step.text for step in transcripts(world)[0][0].steps] == ["Done.", "Thanks."]


def test_a_marker_without_its_end_hides_nothing(world):
    result = {"output": "[dreambot lessons]\nmake: *** [all] Error 2", "exit_code": 2}
    [failure] = incidents(world, call("terminal", {"command": "make"}, with_lessons(result)))
    assert failure.excerpt == "make: *** [all] Error 2"


def test_markers_in_two_fields_of_a_result_do_not_hide_what_is_between(world):
    result = {"output": "[dreambot lessons]", "exit_code": 2, "error": "No room", "hint": "[/dreambot lessons]"}
    [failure] = incidents(world, call("terminal", {"command": "make"}, result))
    assert failure.excerpt == "No room"


def test_lessons_that_the_agent_copied_into_a_call_are_left_out(world):
    [failure] = incidents(world, call("memory", {"content": "Tea." + BLOCK}, {"error": "The file is locked"}))
    assert failure.call == 'memory {"content": "Tea."}'

import json

import pytest

from reflection.privacy.redact import MASK, Redactor

redact = Redactor()
SECRET = "plum7tree"
NOT_QUOTED = [
    ("browser_type", {"ref": "@e2", "text": SECRET}),
    ("mcp_playwright_browser_fill_form", {"fields": [{"ref": "e2", "value": SECRET}]}),
    ("fillForm", {"fields": {"#second": SECRET}}),
    ("browser", {"action": "act", "request": {"kind": "type", "text": SECRET}}),
    ("browser_cdp", {"method": "Input.insertText", "params": {"text": SECRET}}),
    ("browser_dialog", {"action": "accept", "prompt_text": SECRET}),
    ("computer_use", {"action": "set_value", "value": SECRET}),
    ("process", {"action": "submit", "session_id": "p1", "data": SECRET + "\n"}),
    ("run", {"program": "unlock", "stdin": SECRET}),
    ("http", {"headers": {"X-Shop": SECRET}}),
    ("http", {"cookies": [{"name": "sid", "value": SECRET}]}),
    ("database", {"connection": {"dbPassword": SECRET}}),
]


@pytest.mark.parametrize(("tool", "arguments"), NOT_QUOTED)
def test_what_was_typed_or_named_a_credential_is_masked_and_so_is_its_echo(tool, arguments):
    quoted = json.dumps(redact.arguments(tool, arguments))
    assert SECRET not in quoted and MASK in quoted
    assert redact.having_heard([], [(tool, arguments)])(f"got {SECRET}.") == f"got {MASK}."


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("browser_press", {"key": "Enter"}),
        ("process", {"action": "poll", "session_id": "proc_12ab34", "timeout": 30}),
        ("http", {"headers": {"User-Agent": "curl/8"}, "max_tokens": 100, "auth": True, "token": ""}),
        ("memory", {"action": "replace", "content": "Likes short answers."}),
        ("text_to_speech", {"text": "Good morning"}),
    ],
)
def test_other_arguments_are_quoted_as_they_are(tool, arguments):
    assert redact.arguments(tool, arguments) == arguments


def test_a_number_that_is_a_credential_is_masked():
    assert redact.arguments("door", {"pin": 4821, "floor": 3}) == {"pin": MASK, "floor": 3}


def test_the_body_of_a_file_is_left_out_and_a_secret_in_it_is_remembered():
    arguments = {"path": ".env", "content": f"DB_PASSWORD={SECRET}"}
    assert redact.arguments("write_file", arguments) == {"path": ".env", "content": "…"}
    assert redact.having_heard([], [("write_file", arguments)])(SECRET) == MASK


def test_arguments_are_cut_in_depth_breadth_and_length():
    quoted = redact.arguments("t", {"deep": [[[[["x"]]]]], "wide": list(range(99)), "long": "word " * 999}, 50)
    assert quoted["deep"] == [[["…"]]] and len(quoted["wide"]) == 20 and len(quoted["long"]) == 50

import pytest

from reflection.agents.hermes.log.tools import read_call
from reflection.privacy.omitting import without_omissions
from reflection.records.transcript import Message, Omissions, Result, Role, SecretPlace, mark


def read(tool, output="", **arguments):
    return read_call(1, 0, "id", tool, arguments, Result(output))


@pytest.mark.parametrize(
    ("tool", "role", "fetches"),
    [
        ("terminal", Role.COMMAND, False),
        ("mcp__box__exec", Role.COMMAND, False),
        ("execute_code", Role.CODE, False),
        ("web_search", Role.WEB_SEARCH, True),
        ("search_files", Role.LOOK_UP, False),
        ("browser_snapshot", Role.LOOK_UP, True),
        ("MultiEdit", Role.EDIT, False),
        ("web_extract", Role.OTHER, True),
        ("send_message", Role.OTHER, False),
    ],
)
def test_a_tool_of_any_name_has_a_role(tool, role, fetches):
    call = read(tool)
    assert (call.role, call.traits.fetches) == (role, fetches)


def test_a_command_is_told_from_its_folder_and_options():
    call = read("bash", cmd=["make", "all"], workdir="/srv", timeout=9, pty=True)
    assert (call.command, call.folder, call.options) == ("make all", "/srv", {"pty": True})


def test_only_a_tool_that_runs_things_has_a_command_or_code():
    call = read("mcp__crm__find", command="open", code="A7")
    assert (call.command, call.code, call.traits.server) == ("", "", "crm")


def test_a_secret_that_a_model_pointed_out_leaves_every_part_of_a_call():
    said = Message(1, 0, "person", "tulip")
    calls = [
        read("terminal", command="open tulip", workdir="/tulip", env="tulip"),
        read("execute_code", code="open('tulip')"),
        read("read_file", path="tulip.txt"),
        read("skill_view", name="tulip"),
        read("clarify", '{"user_response": "tulip"}', question="Is it tulip?"),
    ]
    omissions = Omissions(secrets=[SecretPlace(mark(said), 0, 5)])
    assert "tulip" not in repr(list(without_omissions([said, *calls], omissions)))

import json

import pytest

from reflection.agents.claude_code.hook_settings import HookSettings
from reflection.errors import Refused

THEIRS = b'{"allow": ["a", "b"], "hooks": {"Stop": [], "PreToolUse": [], "SessionStart": [{"hooks": []}]}}'


@pytest.fixture
def hooks(tmp_path):
    return HookSettings(tmp_path / "settings.json", tmp_path / "dreambot")


@pytest.mark.parametrize("before", [THEIRS, b'{"hooks": {}}'])
def test_the_very_bytes_come_back(hooks, before):
    hooks.path.write_bytes(before)
    hooks.add()
    hooks.remove()
    assert hooks.path.read_bytes() == before


def test_no_empty_list_of_the_users_is_dropped_whether_it_came_before_or_since(hooks):
    hooks.path.write_bytes(THEIRS)
    hooks.add()
    connected, expected = json.loads(hooks.path.read_bytes()), json.loads(THEIRS)
    assert connected["hooks"]["Stop"] == [] and connected["hooks"]["SessionStart"][0] == {"hooks": []}
    connected["hooks"]["PreCompact"] = expected["hooks"]["PreCompact"] = []
    hooks.path.write_text(json.dumps(connected))
    hooks.remove()
    assert json.loads(hooks.path.read_bytes()) == expected


@pytest.mark.parametrize("events", [None, [], {"Stop": {}}, {"Stop": [1]}, {"Stop": [{}]}, {"Stop": [{"hooks": "x"}]}])
def test_hooks_of_another_shape_are_refused(hooks, events):
    hooks.path.write_text(json.dumps({"hooks": events}))
    with pytest.raises(Refused, match="is not valid"):
        hooks.add()

import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from reflection.errors import Refused
from reflection.files.yaml_edit import add_item, remove_item, set_scalar


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "a:\n  b:\n  - x\n"),
        ("# only\n", "# only\na:\n  b:\n  - x\n"),
        ("\ufeff", "\ufeffa:\n  b:\n  - x\n"),
        ("---\n", "---\na:\n  b:\n  - x\n"),
        ("\ufeffk: 1\r\n# end\r\n", "\ufeffk: 1\r\na:\r\n  b:\r\n  - x\r\n# end\r\n"),
        ("k: 1 # c", "k: 1 # c\na:\n  b:\n  - x"),
        ("k: |+\n  t\n\n", "k: |+\n  t\n\na:\n  b:\n  - x\n"),
        ("a: # c\nk: 1\n", "a: # c\n  b:\n  - x\nk: 1\n"),
        ("a:\n    b: null # c\n", "a:\n    b: # c\n      - x\n"),
        ("a:\n    b:\n        - w # c\n\n# k\nk: 1\n", "a:\n    b:\n        - w # c\n        - x\n\n# k\nk: 1\n"),
        ("a:\n  b: [] # c\n", 'a:\n  b: ["x"] # c\n'),
        ("a: {b: [w, ]}", 'a: {b: [w, "x", ]}'),
        ('{\n  "k": 1\n}\n', '{\n  "k": 1, "a": {"b": ["x"]}\n}\n'),
        ("k: &k 1\nj: *k\n", "k: &k 1\nj: *k\na:\n  b:\n  - x\n"),
        ("a: 1\na:\n  b:\n  - w\n", "a: 1\na:\n  b:\n  - w\n  - x\n"),
        ("a: {b: [x]}", "a: {b: [x]}"),
    ],
)
def test_adding(before, after):
    assert add_item(before, "a.b", "x") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a:\r\n- w\r\n- x\r\n- y", "a:\r\n- w\r\n- y"),
        ("a: # c\n  - x\nk: 1\n", "a: [] # c\nk: 1\n"),
        ("a:\n  - x # why\n  - w\n", "a:\n  # why\n  - w\n"),
        ("a: [x, w, 'x']", "a: [w]"),
        ("a: [w, # one, two\n  x]", "a: [w # one, two\n  ]"),
        ("a: x", "a: x"),
        ("", ""),
    ],
)
def test_removing(before, after):
    assert remove_item(before, "a", "x") == after


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("a:   old  # c\n", "new", "a:   new  # c\n"),
        ("a:\n", "no", 'a: "no"\n'),
        ("a: >\n  old\nk: 1\n", 2, "a: 2\nk: 1\n"),
        ("a: true", 1, "a: 1"),
        ("a: 'same'", "same", "a: 'same'"),
        ("k: &k 1\na: *k\n", "中: #文\n", 'k: &k 1\na: "中: #文\\n"\n'),
    ],
)
def test_setting(before, value, after):
    assert set_scalar(before, "a", value) == after


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("k: 1\nkey: *hunter2\n", "line 2"),
        ("key: 'hunter2\x00'", "not valid YAML"),
        ("k: 2026-13-45", "not valid YAML"),
        ("k: 1\n---\nk: 2\n", "line 2"),
        ("- a", "not a section"),
        ("a: {b: hunter2}", "not a list"),
        ("k: &k [w]\na: {b: *k}", "alias"),
        ("a: &a {b: [w]}\nk: *a", "alias"),
        ("k: &k {a: {c: 1}}\n<<: *k", "alias"),
    ],
)
def test_what_cannot_be_edited_is_refused_without_quoting_it(text, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        add_item(text, "a.b", "x")
    assert "hunter2" not in str(refusal.value)


def test_a_section_is_not_overwritten_by_a_scalar():
    with pytest.raises(Refused, match="not a single value"):
        set_scalar("a: {b: 1}", "a", 2)


scalars = st.none() | st.booleans() | st.integers() | st.text("xy-:#,[]'\" 中\n", max_size=5)
keys = st.sampled_from(["a", "b", "c", "键"])
sections = st.recursive(
    st.dictionaries(keys, scalars | st.lists(scalars, max_size=3)), lambda inner: st.dictionaries(keys, inner | scalars)
)


@st.composite
def documents(draw):
    """Data, a path that can be followed in it, the value there, and one way to write the data."""
    value = data = draw(sections)
    path = []
    while not path or isinstance(value, dict) or (value is None and len(path) < 3 and draw(st.booleans())):
        path.append(draw(keys))
        value = (value or {}).get(path[-1])
    style, indent = draw(st.sampled_from([False, None, True, "json"])), draw(st.sampled_from([2, 4]))
    if style == "json":
        text = json.dumps(data, indent=indent, ensure_ascii=False) + "\n"
    else:
        text = yaml.safe_dump(data, default_flow_style=style, indent=indent, allow_unicode=True)
        lines = text.splitlines(keepends=True)
        for n in draw(st.sets(st.integers(0, len(lines) - 1))):
            commented = [*lines[:n], lines[n].replace("\n", f" # note{n}, -\n"), *lines[n + 1 :]]
            lines = commented if reads_as("".join(commented), data) else lines
        text = "".join(lines)
    text = draw(st.sampled_from(["", "\ufeff"])) + text.removesuffix(draw(st.sampled_from(["", "\n"])))
    return data, path, value, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), style


def reads_as(text, data):
    try:
        return yaml.safe_load(text) == data
    except yaml.YAMLError:
        return False


def check(document, edited, value):
    data, path, _, text, style = document
    section = expected = json.loads(json.dumps(data))
    for key in path[:-1]:
        section[key] = section = section.get(key) or {}
    section[path[-1]] = value
    assert yaml.safe_load(edited) == expected
    assert re.findall(r"\ufeff|# note\d+", edited) == re.findall(r"\ufeff|# note\d+", text)
    assert "\r\n" not in text or "\n" not in edited.replace("\r\n", "")
    assert style != "json" or json.loads(edited.lstrip("\ufeff")) == expected


@given(documents(), scalars)
def test_any_edit_changes_its_value_and_keeps_the_rest(document, new):
    _, path, old, text, _ = document
    dotted = ".".join(path)
    if not isinstance(old, list):
        check(document, set_scalar(text, dotted, new), new)
    if isinstance(old, list | None):
        check(document, added := add_item(text, dotted, "new"), [*(old or []), "new"])
        check(document, removed := remove_item(added, dotted, "new"), old or [])
        assert old is None or removed == text
    for item in old if isinstance(old, list) else []:
        check(document, remove_item(text, dotted, item), [each for each in old if each != item])

"""Properties of an edit and its undo, on bytes alone."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from reflection.files.changes import Change
from reflection.files.editing import Document, NoLongerFits, edit_between
from reflection.privacy.redact import Redactor
from tests.patches.helpers import carry_out

BOM = b"\xef\xbb\xbf"
line = st.sampled_from(["", "", "- ok", "```", "## 步骤", "核对结果。", "a\u2028b", "tab\t ", "+1", "-1"])
lines = st.lists(line | st.integers(0, 99).map("step {}.".format), min_size=1, max_size=12)


@st.composite
def files(draw):
    ending = st.sampled_from(draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"]])))
    *body, last = draw(lines)
    text = "".join(each + draw(ending) for each in body) + last + draw(ending | st.just(""))
    return draw(st.sampled_from([b"", BOM])) + text.encode()


@st.composite
def changes(draw):
    """An edit of any stretch that occurs once, whether or not it is whole lines."""
    raw = draw(files())
    text = text_in(raw)
    start = draw(st.integers(0, len(text)))
    old = text[start : start + draw(st.integers(1, 40))]
    assume(old and text.find(old) == text.rfind(old))
    extra = "\n".join(draw(lines))
    new = draw(st.sampled_from([extra, f"{old}\n{extra}", f"{extra}\n{old}", f"{extra}{old}{extra}", ""]))
    assume(new != old)
    return Change(raw, old, new)


def diff_of(edit):
    return "\n".join(line for hunk in edit.diff(Redactor()) for line in [hunk.header, *map("".join, hunk.lines)])


def text_in(raw):
    return raw.decode("utf-8-sig").replace("\r\n", "\n")


@settings(max_examples=150)
@given(changes())
def test_an_edit_replaces_the_quoted_text_and_its_diff_says_exactly_that(edit):
    before, after = text_in(edit.raw), text_in(edit.result())
    assert after == before.replace(edit.old, edit.new)
    assert "\n".join(carry_out(diff_of(edit), before.split("\n"))) == after


@settings(max_examples=150)
@given(changes())
def test_a_line_that_is_not_shown_keeps_its_bytes_and_its_line_end(edit):
    before, after = (re.split(rb"(?<=\n)", raw.removeprefix(BOM)) for raw in (edit.raw, edit.result()))
    assert edit.result().startswith(BOM) == edit.raw.startswith(BOM)
    expected = list(before)
    for start, removed, added in reversed(edit.hunks):
        expected[start : start + len(removed)] = [None] * len(added)
    for index, (was, now) in enumerate(zip(expected or [b""], after, strict=True)):
        if was is not None and was != now:  # only a line that became the last, or stopped being it, may differ
            assert index == len(after) - 1 or not was.endswith(b"\n")
            assert was.rstrip(b"\r\n") == now.rstrip(b"\r\n")
    if b"\n" in edit.raw and b"\n" not in edit.raw.replace(b"\r\n", b""):
        assert b"\n" not in edit.result().replace(b"\r\n", b"")


@given(files(), lines)
def test_text_added_at_the_end_follows_every_old_byte(raw, added):
    edit = Change(raw, "", "\n".join([*added, "The end."]))
    assert edit.result().startswith(raw)
    assert carry_out(diff_of(edit), text_in(raw).split("\n")) == text_in(edit.result()).split("\n")
    assert edit.taken_out_of(edit.result()) == raw


@settings(max_examples=150)
@given(changes())
def test_an_undo_restores_every_byte_below_a_line_that_was_added_since(edit):
    def with_a_title(raw):
        return raw.replace(BOM, BOM + b"Mine.\n") if raw.startswith(BOM) else b"Mine.\n" + raw

    assume(edit.hunks[0].start > 0 and edit.hunks[-1].start + len(edit.hunks[-1].removed) < len(edit.before.lines))
    assert edit.taken_out_of(with_a_title(edit.result())) == with_a_title(edit.raw)


@settings(max_examples=150)
@given(files(), files(), st.data())
def test_the_edit_between_two_files_turns_one_into_the_other(raw, other, data):
    assume(text_in(raw))
    texts = text_in(raw).split("\n")
    start = data.draw(st.integers(0, len(texts)))
    texts[start : start + data.draw(st.integers(0, 3))] = data.draw(lines | st.just([]))
    for goal in (other, "\n".join(texts).encode()):
        old, new = edit_between(Document(raw), Document(goal))
        assert text_in(Change(raw, old, new).result()) == text_in(goal)


@pytest.mark.parametrize(
    ("new", "today", "undone"),
    [
        ("b\nX\n", "X\na\nb\nc\n", "a\nb\nc\n"),
        ("b\nX\nY\n", "a\nb\nX\nmine\nY\nc\n", "a\nb\nmine\nc\n"),
        ("X\n", "a\r\nX\r\nc\r\n", "a\r\nb\r\nc\r\n"),
        ("", "A\nC\n", "A\nb\nC\n"),
    ],
    ids=["moved", "split by a line", "converted to CRLF", "both neighbours reworded"],
)
def test_an_undo_finds_its_place_in_a_file_that_was_rearranged(new, today, undone):
    assert Change(b"a\nb\nc\n", "b\n", new).taken_out_of(today.encode()) == undone.encode()


def test_an_undo_does_not_double_a_line_that_was_put_back_by_hand():
    with pytest.raises(NoLongerFits):
        Change(b"a\nb\nc\n", "b\n", "").taken_out_of(b"a\nb\nc\n")

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.parsing import Command, parse
from bot.ids import parse_ids
from reflection.errors import BadSettings

CARD = "patch-041 · notes\n+ x"


@pytest.mark.parametrize(
    "words",
    ["3 4", "3,4", "3、4", "3， 4。", "#3 #4", "＃ ３　＃４", "patch-003 PATCH-4", "3 and 4", "3和4", "3 4 3", "3\n4"],
)
def test_several_ids_are_read_however_they_were_typed(words):
    assert parse_ids(words, "patch") == parse_ids(words, "patch", with_text=True) == (["patch-003", "patch-004"], "")


@pytest.mark.parametrize(
    ("words", "numbers", "reason"),
    [
        ("3 too long", [3], "too long"),
        ("３，太长了，删掉", [3], "太长了，删掉"),
        ("3太长了", [3], "太长了"),
        ("3 same as 4", [3], "same as 4"),
        ("3 and it is wrong", [3], "and it is wrong"),
        ("3: 4 steps are too many", [3], "4 steps are too many"),
        ("3：4个步骤太多", [3], "4个步骤太多"),
        ("3 4: one\ntwo", [3, 4], "one\ntwo"),
    ],
)
def test_a_reason_is_kept_as_it_was_typed(words, numbers, reason):
    assert parse_ids(words, "patch", with_text=True) == ([f"patch-{number:03}" for number in numbers], reason)


@pytest.mark.parametrize(
    "words",
    [
        *("3 4 steps are too many", "3，4个步骤太多", "3 patch-004 is better", "3 #4 says it", "3 10:30 is wrong"),
        *("3 50% is wrong", "3 2.5 times slower", "3 4x slower", "3 to 5", "3到5", "3 - 5", "3 4-6", "3 和4重复"),
    ],
)
def test_a_number_that_could_be_an_id_or_a_word_is_refused(words):
    with pytest.raises(BadSettings, match="colon"):
        parse_ids(words, "patch", with_text=True)


@pytest.mark.parametrize("words", ["", "all", "3-5", "1.5", "3x", "3 later", "3 issue-4", "issue-3", "9" * 30])
def test_anything_but_ids_is_refused(words):
    with pytest.raises(BadSettings):
        parse_ids(words, "patch")


@given(st.text("0123456789 ,.:#-、，％steps步", max_size=12))
def test_a_reason_without_a_colon_before_its_words_never_adds_an_id(text):
    try:
        ids, _ = parse_ids(f"3 {text.replace(':', '')} are too many", "patch", with_text=True)
    except BadSettings:
        return
    assert ids == ["patch-003"]


@pytest.mark.parametrize(
    ("words", "verb", "argument"),
    [
        ("/APPROVE@our_dream_bot #41", "approve", "#41"),
        ("/approve41", "approve", "41"),
        ("／ｒｅｊｅｃｔ　＃ ４１，太长了", "reject", "＃ ４１，太长了"),
        ("Approve 2.", "approve", "2"),
        ("批准2、3", "approve", "2、3"),
        ("/批准 2", "approve", "2"),
        ("拒绝 2 太长", "reject", "2 太长"),
        ("撤销 2", "undo", "2"),
        ("不再提醒 issue-7", "mute", "issue-7"),
    ],
)
def test_a_command_is_read_however_it_was_typed(words, verb, argument):
    assert parse(words) == Command(verb, argument)


@pytest.mark.parametrize(
    "words",
    [
        *("/usr/bin/env", "approve 2?", "批准 2 吗", "拒绝 2 行吗", "reject 2 or not？", "don't approve 2", "不批准 2"),
        *("approve 2 tomorrow", "approved 2", "通过 2 个步骤完成", "拒绝2次以后就别问了", "批准了 2", "reject the lot"),
    ],
)
def test_what_only_looks_like_a_decision_is_none(words):
    assert parse(words) == Command()


def test_words_that_are_not_addressed_to_the_bot_need_a_slash():
    assert parse("approve 2", addressed=False) == parse("shorter", addressed=False, revising="patch-002") == Command()
    assert parse("/approve 2", addressed=False).verb == "approve"


@pytest.mark.parametrize("words", ["/etc/hosts is wrong", "reject bad input first", "reject 2 of the steps", "3 steps"])
def test_a_reply_to_a_card_or_a_message_after_revise_is_a_wish(words):
    wish = Command("revise", words, "patch-041", is_wish=True)
    assert parse(words, CARD) == parse(words, revising="patch-041") == wish


def test_a_reply_is_about_a_patch_only_if_the_message_shows_just_that_one():
    assert parse("批准", CARD) == Command("approve", "", "patch-041")
    assert parse("thanks", "notes (default)\n12/31 patch-041 applied") == Command()
    assert parse("/undo", "patch-041 ✅ Applied\npatch-042 ✅ Applied") == Command("undo")

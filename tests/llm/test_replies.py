import pytest

from reflection.llm.replies import ReplyShape, Unusable, parse
from tests.llm.asking import Yes


class Notes(ReplyShape):
    notes: list[dict] = []
    skill: str = ""


@pytest.mark.parametrize(
    "content",
    [
        '{"ok": true}',
        '```json\n{"ok": true}\n```',
        'The shape is {"ok": false}. My answer: {"ok": true} Hope that helps {smile}',
        "```json\n{'ok': true,}\n```",
    ],
)
def test_the_answer_is_found_in_what_surrounds_it(content):
    assert parse(content, Yes).ok


@pytest.mark.parametrize(
    "content",
    ["", "{}", "No.", '{"ok": tr', '{"other": 1}', '{"ok": "perhaps"}', "{" * 100_000, '{"ok":' * 30_000],
    ids=lambda content: content[:20],
)
def test_nothing_is_guessed_from_a_reply_that_holds_no_answer(content):
    with pytest.raises(Unusable):
        parse(content, Yes)


@pytest.mark.parametrize("content", ["{}", "```json\n{ }\n```", '{"notes": null}'])
def test_an_empty_object_means_nothing_found_where_no_field_is_required(content):
    assert parse(content, Notes) == Notes()


@pytest.mark.parametrize("content", ['{"notes": [{}, ', '{"notes": [{"skill": "a"}, {"sk', '{"error": "busy"}'])
def test_a_part_of_a_reply_does_not_pass_for_nothing_found(content):
    with pytest.raises(Unusable):
        parse(content, Notes)


def test_a_stray_comma_loses_nothing():
    assert parse('{"notes": [{"skill": "a"}, {"skill": "b"},]}', Notes).notes == [{"skill": "a"}, {"skill": "b"}]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reflection.lessons.choices import is_a_project
from reflection.portable import lists

words = st.text("ab 用，.:;`-", min_size=1).map(lambda text: f"x{text}x")
projects = st.text("ab/~. 店:;,-").map(str.strip).filter(lambda text: not text or is_a_project(text))


@given(words, projects, st.sampled_from(["", "2030-01-31"]))
def test_a_line_that_is_written_is_read_back(text, project, until):
    [bullet] = lists.bullets_in(lists.line_for(text, project, until) + "\n")
    assert bullet[1:-1] == (text, project, until, True)


@given(st.text(min_size=1))
def test_a_persons_file_stays_in_its_folder_and_names_them(user):
    name = lists.file_name_for(f"wecom:{user}")
    assert "/" not in name and lists.person_of(name) == f"wecom:{user}"


@pytest.mark.parametrize(
    "comment", ["untill: 2030-01-01", "until: soon", "project:", "person: me", "project: a; 到: 明天"]
)
def test_a_limit_that_cannot_be_understood_does_not_become_no_limit(comment):
    assert not lists.bullet_of([f"- Be brief. <!-- {comment} -->"]).is_clear


def test_a_remark_sets_no_limit_and_what_is_commented_out_is_no_lesson():
    text = "- Be brief. <!-- since May -->\n<!--\n- Old one.\n-->\n- Keep `<!-- toc -->` lines.\n"
    assert [(each.words, each.is_clear) for each in lists.bullets_in(text)] == [
        ("Be brief.", True),
        ("Keep `<!-- toc -->` lines.", True),
    ]

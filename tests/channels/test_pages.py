from hypothesis import given
from hypothesis import strategies as st

from bot.channels.pages import PageLimit, pages
from bot.channels.telegram.markup import units
from bot.posts import TextBlock


@given(st.lists(st.text("a梦😀\n", max_size=150), max_size=5), st.integers(30, 100))
def test_pages_keep_within_their_limit_and_drop_nothing(texts, limit):
    split = pages([TextBlock("diff", words) for words in texts], PageLimit(limit, units, markup_per_block=16))
    assert all(sum(units(block.text) + 1 for block in page) <= limit for page in split)
    assert "".join(block.text for page in split for block in page).replace("\n", "") == "".join(texts).replace("\n", "")

from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from bot.page.charts import MAX_COLUMNS, Timeline, round_up

TODAY = date(2026, 3, 1)


# Some days are after today, as they are once the clock or the time zone has been put back.
@given(st.lists(st.integers(-3, 4000)))
def test_every_day_lands_in_one_column_inside_the_chart(days_back):
    days = [(TODAY - timedelta(days=back)).isoformat() for back in days_back]
    timeline = Timeline.covering(days, TODAY.isoformat())
    assert timeline.columns <= MAX_COLUMNS
    assert timeline.end >= TODAY
    assert sum(timeline.sums((day, 1) for day in days)) == len(days)
    for day in days:
        assert 0 < timeline.place_of(day) < 1
        assert timeline.sums([(day, 1)]).index(1) == int(timeline.place_of(day) * timeline.columns)


def test_a_month_is_drawn_by_day_and_a_year_by_week():
    assert Timeline.covering(["2026-02-01"], "2026-03-01").days_per_column == 1
    assert Timeline.covering(["2025-03-01"], "2026-03-01").days_per_column == 7


@given(st.integers(0, 10**9))
def test_a_scale_holds_its_highest_value_without_dwarfing_it(value):
    top = round_up(value)
    assert value <= top <= max(2 * value, 2)
    assert top % 2 == 0

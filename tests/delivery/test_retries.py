"""The order in which a chat's posts arrive, over simulated time."""

from types import SimpleNamespace
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from bot.channels.base import UnclearFailure
from bot.delivery.outbox import Chat, Delivery
from bot.delivery.retries import Retries


def simulate(posts, refused=(), outage=0, seconds=4 * 3600):
    """Returns the posts in the order that they arrived, and the number of requests."""
    queue = {number: Delivery(number, Chat("n8n", "webhook"), "post", "", True, 0, 0) for number in range(1, posts + 1)}
    retries, arrived, requests, now = Retries(), [], 0, 0
    with mock.patch("bot.delivery.retries.time", SimpleNamespace(monotonic=lambda: now)):
        while queue and now < seconds:
            if not (delivery := retries.choose(list(queue.values()))):
                now += 10
                continue
            requests += 1
            if now < outage or delivery.id in refused:
                retries.failed(delivery, UnclearFailure("HTTP 500"))
                queue[delivery.id] = delivery._replace(tries=delivery.tries + 1)
            else:
                retries.succeeded(delivery)
                arrived.append(queue.pop(delivery.id).id)
    return arrived, requests


@given(st.integers(1, 10), st.integers(0, 3600))
def test_an_outage_of_any_length_loses_nothing_and_keeps_the_order(posts, outage):
    assert simulate(posts, outage=outage)[0] == list(range(1, posts + 1))


@given(st.sets(st.integers(1, 10)))
def test_refused_posts_hold_back_no_other_and_the_others_keep_their_order(refused):
    assert simulate(10, refused)[0] == [number for number in range(1, 11) if number not in refused]


@given(st.sets(st.integers(1, 10)), st.integers(0, 3600))
def test_refused_posts_during_an_outage_hold_back_no_other(refused, outage):
    assert sorted(simulate(10, refused, outage)[0]) == [number for number in range(1, 11) if number not in refused]


def test_neither_an_outage_nor_a_refused_post_is_hammered():
    assert simulate(100, outage=3600, seconds=3600)[1] < 40
    assert simulate(2, refused={1}, seconds=24 * 3600)[1] < 45

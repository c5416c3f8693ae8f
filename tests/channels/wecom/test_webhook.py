import pytest

from bot.posts import text_post

GROUP = ("wecom_webhook", "group")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_group_gets_its_summary_and_nothing_else(bot, world, webhook, language):
    world.configure(language=language)
    world.trouble()
    world.dream()
    bot.start()
    summary = webhook.text_with("web_search")
    bot.has_sent_all()
    assert bot.patch().status == "pending"
    assert webhook.texts() == [summary]


def test_a_wrong_key_is_explained_and_the_summary_waits_for_the_right_one(bot, world, webhook):
    bot.use(webhook=webhook.settings(key="mistyped"))
    world.dream()
    bot.start()
    assert "wecom.webhook.url" in bot.trouble_with("wecom_webhook", "93000")

    bot.stop()
    bot.use(webhook=webhook.settings())
    bot.start()
    assert webhook.text_with("🌙")


def test_an_errcode_inside_http_200_is_recorded_as_a_failure(bot, world, webhook):
    webhook.refuse_next(40058)
    world.dream()
    bot.start()
    assert "too large or malformed" in bot.trouble_with("wecom_webhook", "40058")

    bot.queue(GROUP, text_post("next in line"))
    webhook.text_with("next in line")
    assert len(webhook.requests) == 2


def test_the_summary_outlasts_an_outage(bot, world, webhook):
    webhook.is_down = True
    world.dream()
    bot.start()
    bot.trouble_with("wecom_webhook", "502")
    webhook.is_down = False
    assert webhook.text_with("🌙")


def test_a_post_refused_with_an_unknown_errcode_holds_back_no_other(bot, webhook, short_waits):
    webhook.refuse = lambda chat, body: 77777 if "first" in str(body) else None
    bot.queue(GROUP, text_post("first"), text_post("second"), text_post("third"))
    bot.start()
    webhook.text_with("third")
    assert webhook.texts() == ["second", "third"]
    assert bot.trouble_with("wecom_webhook", "77777")

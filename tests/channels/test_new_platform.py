"""The rest of the bot knows of a platform only what its channel states."""

import asyncio

import pytest

from bot.channels import CHANNEL_KEYS
from bot.channels.base import Incoming
from bot.delivery.outbox import Chat, Outbox
from bot.posts import text_post
from bot.service import runner
from bot.settings import BotSettings
from bot.setup.pairing import people_of
from bot.worker import in_worker
from reflection.patches.aiming import standing_lesson
from reflection.records.report import Event
from tests.chatting import SELDOM
from tests.running import RunningService
from tests.scenes import chat, explaining, noting, standing
from tests.standins.pigeon.channel import MAX_CHARS
from tests.standins.pigeon.settings import PigeonSettings
from tests.test_speakers import held_with
from tests.world import STEPS, eventually

ADA, ADAS_CHAT = "ada", "dm-17"
SAID = "I stopped lithium in May"


class SettingsWithPigeon(BotSettings):
    pigeon: PigeonSettings | None = None


class Bot(RunningService):
    def start(self, **settings):
        self.world.configure(pigeon={"approvers": [ADA]} | settings, schedule=SELDOM)
        self.world.store.set_fact("dream_failed_at", self.world.now())  # or it would begin with a dream
        super().start()
        self.pigeon = self.service.senders["pigeon"].channel
        eventually(lambda: self.pigeon.handle)
        self.settle()
        return self

    def hear(self, words, chat, user=ADA, **stated):
        """Returns the response to a press."""
        response = self._on_the_loop(self.pigeon.handle(Incoming("pigeon", chat, user, user, words, **stated)))
        self.settle()
        return response

    def answer_to(self, words, chat, user=ADA, **stated):
        self.pigeon.sent.clear()
        self.hear(words, chat, user, **stated)
        return self.text_in(chat)

    def text_in(self, chat):
        return "".join(block.text for message in self.pigeon.sent[chat] for block in message.blocks)

    def commands_in(self, chat):
        return [button.command for message in self.pigeon.sent[chat] for button in message.every_button]

    def settle(self):
        def has_work():
            waiting = "SELECT 1 FROM events UNION SELECT 1 FROM deliveries"
            return bool(self.service.jobs.running or self.world.store.value(waiting))

        eventually(lambda: not self._on_the_loop(in_worker(has_work)))

    def _on_the_loop(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.service.loop).result()


@pytest.fixture
def bot(world, monkeypatch):
    monkeypatch.setattr("tests.world.BotSettings", SettingsWithPigeon)
    monkeypatch.setitem(CHANNEL_KEYS, PigeonSettings, ("pigeon",))
    monkeypatch.setattr(runner, "EVENT_POLL_SECONDS", 0.01)
    world.configure()
    yield (bot := Bot(world, monkeypatch))
    bot.stop()


@pytest.fixture
def private(world, model, bot):
    """patch-001, which is about someone's health."""
    model.script["read"] = noting(SAID, personal=True)
    model.script["join"] = explaining(title="Thinks I take lithium")
    model.script["draft"] = standing("Do not remind me of lithium.")
    world.say(chat(SAID))
    world.dream()
    assert world.store.patches.get("1").is_private


def code(world):
    return people_of(world.engine).new_code(summary_only=False)


def test_an_approver_sees_and_decides_what_is_private_where_the_channel_says_the_chat_is(world, bot, private):
    bot.start()
    for words in ("/pending", "/why 1"):
        assert "lithium" in bot.answer_to(words, ADAS_CHAT, is_private=True)
    assert "Applied" in bot.answer_to("/approve 1", ADAS_CHAT, is_private=True)


def test_a_chat_is_not_private_for_having_its_users_id(world, bot, private):
    bot.start(chats=[ADA])
    assert "approvers only" in bot.text_in(ADA) and "lithium" not in bot.text_in(ADA)
    for words in ("/pending", "/why 1", "/approve 1"):
        answer = bot.answer_to(words, ADA)
        assert "approvers only" in answer and "lithium" not in answer
    assert world.store.patches.get("1").status == "pending"


def test_a_card_that_nobody_asked_for_follows_what_the_channel_last_said_even_after_a_restart(world, bot, private):
    def card_in(chat):
        bot.pigeon.sent.clear()
        Outbox(world.store, world.engine.clock).card(Chat("pigeon", chat), "patch-001")
        bot.settle()
        return bot.text_in(chat)

    chats = [ADAS_CHAT, "dm-18"]
    bot.start(chats=chats).hear("/help", ADAS_CHAT, is_private=True)
    bot.hear("/help", "dm-18", user="eve", is_private=True)
    bot.stop()
    bot.start(chats=chats)
    assert "lithium" in card_in(ADAS_CHAT)
    assert "approvers only" in card_in("dm-18"), "it is private, but not an approver's"
    bot.hear("good morning", ADAS_CHAT, user="eve")
    assert "approvers only" in card_in(ADAS_CHAT), "it has become a group"


def test_pairing_in_a_private_chat_shows_what_is_private_and_removal_ends_that(world, bot, private):
    bot.start(approvers=[])
    assert "lithium" in bot.answer_to(f"/pair {code(world)}", ADAS_CHAT, is_private=True)
    people_of(world.engine).remove(ADA)
    assert "Only an approver" in bot.answer_to("/why 1", ADAS_CHAT, is_private=True)


def test_removing_an_approver_drops_what_waits_for_their_private_chat(world, bot):
    bot.start(approvers=[]).hear(f"/pair {code(world)}", "team")
    bot.hear("/help", ADAS_CHAT, is_private=True)
    bot.stop()
    Outbox(world.store, world.engine.clock).post(Chat("pigeon", ADAS_CHAT), text_post("unsent"), asked=True)
    people_of(world.engine).remove(ADA)
    assert not world.store.value("SELECT count(*) FROM deliveries")


def test_pairing_in_a_summary_chat_sends_cards_to_no_chat_that_is_only_named_like_the_user(world, bot):
    bot.start(approvers=[], summary_chats=["team"]).hear(f"/pair {code(world)}", "team")
    assert people_of(world.engine).is_approver("pigeon", ADA)
    assert people_of(world.engine).card_chats("pigeon") == []


def test_only_a_private_chat_gets_a_hint_or_the_plain_question_for_a_wish(world, bot):
    world.propose(world.home.skill("notes", STEPS))
    bot.start()
    assert "/help" in bot.answer_to("good day", "dm-18", user="eve", is_private=True)
    assert not bot.answer_to("good day", "eve", user="eve")
    assert "Your next message" in bot.answer_to("/revise 1", ADAS_CHAT, is_private=True)
    assert "mention me" in bot.answer_to("/revise 1", ADA)


def test_a_card_keeps_to_the_channels_limits_when_it_is_sent_and_when_it_is_pressed(world, bot):
    world.profile("ops")
    world.engine.review.propose(standing_lesson(world.engine.profiles(), "Be brief. " * 15))
    world.store.events.add(Event(kind="offer"), world.now())
    bot.start(chats=["team"])
    assert bot.commands_in("team") == ["/approve 1", "/reject 1", "/why 1", "/revise 1", "/connect 1"]
    sizes = [sum(len(block.text) for block in message.blocks) for message in bot.pigeon.sent["team"]]
    assert len(sizes) > 2 and max(sizes) <= MAX_CHARS
    rejected = bot.hear("/reject 1", "team", pressed=True).card
    assert [button.command for button in rejected.every_button] == ["/reject 1 Wrong", "/reopen 1"]


def test_the_question_about_the_owner_keeps_its_last_answer_however_few_buttons_there_are(world, bot):
    for person in range(5):
        held_with(world, str(person), chat("Use the blue template."))
    assert "no button" in bot.start().answer_to("/owner", "team")
    assert len(bot.commands_in("team")) == 5
    assert bot.commands_in("team")[-1] == "/owner none"

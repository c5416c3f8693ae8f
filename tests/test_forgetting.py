"""What was deleted from the agent's log, or what the owner has forgotten, is in none of our files."""

import pytest

from bot.demo.home import Home, agent, shell, user
from tests.agents.hermes.log import sql
from tests.chatting import bot, telegram  # noqa: F401
from tests.scenes import approve, chat, explaining, lines_with, missing, night, noting, standing, waiting
from tests.world import eventually

SAID = "That's wrong, I said the Larkfield clinic."


def stored(world):
    return b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file())


def delete(world, session):
    sql(world, "DELETE FROM messages WHERE session_id = ?", session)
    sql(world, "DELETE FROM sessions WHERE id = ?", session)


@pytest.fixture
def regret(world, model):
    """The conversation has led to a note, a title, a card, a report, a page and news that waits."""
    model.script |= {
        "read": noting("I said the Larkfield clinic", note="Book at Larkfield."),
        "join": explaining(title="Not booked at Larkfield", cause="Larkfield was missed.", lesson="Use Larkfield."),
        "draft": standing("Book visits at the Larkfield clinic.", reason="You asked for Larkfield."),
    }
    world.say(chat(SAID), hours_ago=0.01, session="regret")
    world.dream()
    model.script["join"] = explaining(lesson="")
    world.say(missing("jq", 1)[0], session="regret")
    world.say(*missing("jq", 2))
    world.dream()
    world.run("report")
    assert waiting(world) and b"Larkfield" in stored(world)


def test_a_deleted_conversation_is_erased_at_the_next_dream(world, regret):
    delete(world, "regret")
    report = night(world)
    assert b"Larkfield" not in stored(world) and not waiting(world)
    [jq] = report.tracking
    assert jq.count == 3 and len(jq.evidence) == 2 and "regret" not in {quote.session for quote in jq.evidence}
    assert "jq: command not found" in next(world.state.glob("reports/dream_*")).read_text()


def test_posts_that_wait_for_a_chat_are_erased_too(world, bot, telegram, regret):  # noqa: F811
    world.configure(n8n={"webhook_url": "http://127.0.0.1:9"})
    bot.start()
    eventually(lambda: telegram.cards("Approve"))
    bot.stop()
    assert "Larkfield" in "".join(world.store.column("SELECT content FROM deliveries"))
    world.run("forget", "--session", "regret")
    assert b"Larkfield" not in stored(world)


@pytest.mark.parametrize("what", [["1"], ["--session", "regret"]])
def test_what_is_forgotten_is_not_read_again(world, model, regret, what):
    world.run("forget", *what)
    assert b"Larkfield" not in stored(world)
    model.requests.clear()
    world.wait(hours=1)
    world.say(user("What is the weather?") + agent("Fine."), session="regret")
    world.dream(hours=100)
    assert b"Larkfield" not in stored(world) and "Larkfield" not in "".join(model.prompts())
    assert "weather" in model.prompts("read")[0]


def test_what_is_forgotten_stays_so_when_hermes_writes_it_again(world):
    world.say(chat(SAID), session="regret")
    world.dream()
    world.run("forget", "1")
    delete(world, "regret")
    world.wait(days=1)
    world.say(chat(SAID), session="regret")
    world.dream()
    assert b"Larkfield" not in stored(world)


def test_a_lesson_that_rests_on_it_is_named_and_stays(world, regret):
    lesson = approve(world, waiting(world)[0])
    assert lesson.id in world.run("forget", "issue-1").stdout
    assert b"I said the" not in stored(world) and b"was missed" not in stored(world)
    assert [each["id"] for each in world.json("lessons")] == [lesson.id]
    world.engine.review.undo(lesson.id, "me")


def test_an_erased_patch_cannot_come_back(world, regret):
    world.run("forget", "1")
    world.run("reopen", "1", status=1)
    assert "patch-001" in world.run("show", "1").stdout


@pytest.mark.parametrize("fate", ["broken", "moved", "replaced", "replaced and busy"])
def test_a_log_that_is_unreadable_or_moved_has_had_nothing_deleted(world, regret, fate):
    for path in world.home.path.glob("state.db*"):
        path.unlink()
    if fate == "broken":
        world.home.log.write_bytes(b"junk" * 2000)
    elif fate != "moved":
        Home(world.home.path)
        world.say(*missing("zstd", 30 if "busy" in fate else 1))
    night(world)
    assert "Larkfield" in world.store.issues.get("1").evidence[0].excerpt and waiting(world)


def test_forget_needs_one_thing_that_exists(world, regret):
    world.run("forget", status=2)
    world.run("forget", "--session", "nowhere", status=1)
    world.run("forget", "99", status=1)


def test_forgetting_in_chat(world, bot, telegram, regret):  # noqa: F811
    bot.start()
    card = bot.card("patch-001")
    assert "Erased" in bot.say("/forget 1")[-1].text
    assert "Larkfield" not in card.text and not telegram.cards("Approve")


def test_a_secret_that_the_reader_points_out_is_neither_stored_nor_sent_again(world, model):
    secret, said = "marmot lantern", "That's wrong, the thing that opens the safe is marmot lantern."

    def reply(prompt):
        flagged = [{"line": line, "quote": secret} for line in lines_with(prompt, "opens the safe")]
        return noting(said, note=f"It is {secret}.")(prompt) | {"secrets": flagged}

    model.script |= {"read": reply, "join": explaining(), "draft": {"action": "read", "examples": [1]}}
    world.say(chat(said) + agent(f"I will use {secret}."), session="chat")
    world.dream()
    assert secret in model.prompts("read")[0] and "opens the safe" in model.prompts("draft")[-1]
    world.say(user("Again.") + agent(f"Using {secret}."), session="chat")
    world.dream()
    assert secret not in "".join(model.prompts()[1:]) and secret.encode() not in stored(world)
    assert [issue.counts.incidents for issue in world.store.issues.every()] == [2], "code's find, and the note"


def test_a_lessons_cues_and_its_stop_are_erased_with_it(world, model):
    stop = {"commands": ["book-visit --elsewhere"], "unless_said": ["HIV"]}
    model.script |= {
        "read": noting("I said the Larkfield clinic"),
        "join": explaining(),
        "draft": standing("Book where I say.", cues=["oncologist", "MRI"], stop=stop),
    }
    world.say(shell("book-visit --elsewhere quince", "ok") + chat(SAID), session="regret")
    world.dream()
    [patch] = waiting(world)
    world.engine.review.reject(patch.id, "me")  # the news of this holds a copy of the patch
    traces = [b"oncologist", b"MRI", b"HIV", b"book-visit", b"quince"]
    assert [each for each in traces if each in stored(world)] == traces
    world.run("forget", "--session", "regret")
    assert not [each for each in traces if each in stored(world)]


def test_a_todo_that_the_drafter_wrote_is_erased_from_the_reports(world, model):
    model.script |= {"read": noting("I said the Larkfield clinic"), "join": explaining(together=True)}
    model.script["draft"] = {"action": "none", "for_owner": True, "reason": "Ring the Larkfield desk."}
    world.say(chat(SAID), session="regret")
    world.say(chat("Hm. I said the Larkfield clinic."))
    world.dream()
    assert "Larkfield desk" in next(world.state.glob("reports/dream_*")).read_text()
    with world.store.issues.editing("issue-001") as issue:
        issue.failed_draft.reason = "A later draft failed too."
    world.run("forget", "--session", "regret")
    assert b"Larkfield desk" not in stored(world)

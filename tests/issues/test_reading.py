import re

from bot.demo.home import agent, shell, user
from tests.scenes import chat, draft, explaining, missing, nginx_trouble, night, noting, remember, waiting
from tests.standins.model import refusal

FILLER = "Some more words of mine. " * 20


def marks_read(model):
    return [int(number) for number in re.findall(r"Mark (\d+)\.", "".join(model.prompts("read")))]


def test_every_message_is_read_whole_and_once(world, model):
    long = " ".join(f"Mark {n}. {FILLER}" for n in range(200, 220))
    turns = [message for n in range(150) for message in user(f"Mark {n}. {FILLER}") + agent("Noted.")]
    world.say(turns + user(long), session="chat")
    world.dream()
    assert len(model.prompts("read")) > 1
    world.say(user("Mark 300.") + agent("Noted."), session="chat")
    world.dream(hours=72)
    assert night(world).metrics.tokens == 0
    assert sorted(marks_read(model)) == [*range(150), *range(200, 220), 300]


def test_a_chat_that_goes_on_is_read_with_the_answer_before(world, model):
    world.say(user("Total it.") + agent("It is 12."), session="chat")
    world.dream()
    world.wait(days=1)
    world.say(user("Is it, though?"), session="chat")
    model.script["read"] = noting("Is it, though?")
    assert len(world.dream().errors) == 1
    assert "It is 12." in model.prompts("read")[-1]


def test_a_busy_day_fits_the_default_budget_with_room_to_draft(world, model):
    def turn(n):
        calls = [m for step in range(2) for m in shell(f"./step{step}.sh --batch {n}", "copied 14 files " * 30)]
        return user(f"Mark {n}. Now do the next batch, and tell me how it went.") + calls + agent("It went well. " * 20)

    world.say(*([m for n in range(start, start + 10) for m in turn(n)] for start in range(0, 250, 10)))
    nginx_trouble(world)
    model.script["draft"] = draft()
    report = world.dream()
    assert report.metrics.messages > 1500
    assert (report.model_status, len(marks_read(model)), len(waiting(world))) == ("ok", 250, 1)


def test_a_backlog_is_read_on_later_nights_and_the_persons_words_first(world, model):
    world.configure(budget={"tokens_per_dream": 20_000})
    world.say(*(shell("./job.sh", f"Mark {n}.") for n in range(1000, 1005)))
    world.say(*(chat(f"Mark {n}. {FILLER}") for n in range(120)), hours_ago=48)
    assert world.dream().model_status == "partial"
    assert 0 < len(marks_read(model)) < 120
    assert max(marks_read(model)) < 1000
    assert sum(each.requests for each in world.store.episodes.unread()) >= 120 - len(marks_read(model))
    for _ in range(8):
        report = night(world)
    assert sorted(marks_read(model)) == [*range(120), *range(1000, 1005)]
    assert (report.model_status, world.store.episodes.unread()) == ("ok", [])


def test_what_the_model_failed_to_read_is_read_the_next_night(world, model):
    model.script |= {"read": "Sorry.", "join": explaining()}
    assert night(world, [chat("Shorter."), *missing("pandoc")]).model_status == "partial"
    model.script["read"] = lambda prompt: noting("Shorter.", kind="Correction")(prompt) | {"principles": None}
    assert night(world).model_status == "ok"
    assert [issue.kind for issue in world.store.issues.every()] == ["failure", "correction"]


def test_a_small_context_gets_smaller_parts_and_nothing_is_left_out(world, model):
    too_long = refusal("The maximum context length is 4096")
    model.intercept = lambda body: len(body["messages"][-1]["content"]) > 5000 and too_long
    model.script["read"] = noting("Mark", kind="request")
    night(world, [chat(f"Mark {n}. {FILLER}") for n in range(40)])
    assert len(world.store.issues.every()) == 40


def test_a_message_that_a_content_filter_refuses_holds_up_no_other(world, model):
    model.intercept = lambda body: "Mark 3." in str(body) and refusal("Content filter triggered")
    model.script["read"] = noting("Mark", kind="request")
    night(world, [chat(f"Mark {n}.") for n in range(8)])
    assert len(world.store.issues.every()) == 7
    assert not world.store.episodes.unread()


def test_requests_share_a_prefix_that_a_provider_can_cache(world, model):
    remember(world.home, "Lives in Hangzhou.")
    night(world, [chat(f"Mark {n}. {FILLER}") for n in range(120)])
    [prefix] = {request.json["messages"][0]["content"] for request in model.requests}
    assert len(model.requests) > 1
    assert "Lives in Hangzhou." in prefix


def test_a_huge_result_makes_no_huge_prompt(world, model):
    night(world, [user("Build.") + shell("make", "error: " + "x " * 2_500_000, 2) + user("Hm.")] * 2)
    assert 0 < max(len(request.json["messages"][-1]["content"]) for request in model.requests) < 8000


def test_a_correction_that_code_and_the_model_both_find_is_one_issue_in_one_conversation(world, model):
    model.script["read"] = noting("Use metric units.")
    [issue] = night(world, [chat("No, that is wrong. Use metric units.")]).errors
    assert issue.times == 1

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from reflection.errors import BadSettings
from reflection.llm import client
from reflection.llm.client import Filtered, NoAnswer, OverBudget, Prompt, TooLong
from tests.llm.asking import QUESTION, Yes, models_of
from tests.standins.model import completion, refusal

YES = '{"ok": true}'
ENGLISH = "The agent opened the page and read what it said. " * 600  # 6,600 tokens
CHINESE = "助手打开了网页并且阅读了其中的内容，" * 600  # 5,400 tokens at two characters each


@pytest.fixture
def reader(world, model):
    return models_of(world).of("default")


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(client.time, "sleep", waited.append)
    return waited


def about(material):
    return QUESTION._replace(material=material)


def test_instructions_and_material_go_as_two_messages(reader, model):
    assert reader.ask(Prompt("Rules.", "Text \ud83d."), Yes).ok
    assert model.requests[0].json["messages"] == [
        {"role": "system", "content": "Rules."},
        {"role": "user", "content": "Text ?."},
    ]
    assert model.requests[0].json["max_tokens"] >= 3000


@pytest.mark.parametrize("thought", ['<think>Perhaps {"ok": false}? {no}</think>\n', 'so {"ok": fa... </think>'])
def test_thinking_in_the_reply_is_no_answer(reader, model, thought):
    model.script["other"] = thought + YES
    assert reader.ask(QUESTION, Yes).ok
    model.script["other"] = "<think>" + YES
    with pytest.raises(NoAnswer, match="empty"):
        reader.ask(QUESTION, Yes)


def test_a_bad_reply_is_asked_for_once_more_with_the_error(reader, model):
    model.script["other"] = lambda prompt: {"ok": True if "could not be used: ok" in prompt else "maybe"}
    assert reader.ask(QUESTION, Yes).ok
    assert len(model.requests) == 2


@pytest.mark.parametrize("option", ["response_format", "temperature", "max_tokens", "thinking", "enable_thinking"])
def test_an_option_that_the_provider_refuses_is_left_out_from_then_on(reader, model, option):
    model.intercept = lambda body: option in body and refusal(f"Unsupported parameter: '{option}'")
    for _ in range(2):
        assert reader.ask(QUESTION, Yes).ok
    first, *later = (request.json for request in model.requests)
    assert [first.keys() - body.keys() for body in later] == [{option}] * 2
    assert all("max_tokens" in body or "max_completion_tokens" in body for body in later)


@pytest.mark.parametrize(("minded", "keeps_json_mode"), [("thinking", True), ("temperature", False)])
def test_a_provider_that_does_not_say_what_it_minds_gets_a_plainer_request(reader, model, minded, keeps_json_mode):
    model.intercept = lambda body: minded in body and refusal("invalid request")
    assert reader.ask(QUESTION, Yes).ok
    assert ("response_format" in model.requests[-1].json) == keeps_json_mode


@pytest.mark.parametrize(
    "message",
    [
        "Range of max_tokens should be [1, 2048]",
        "max_tokens is too large: 4000. This model supports at most 2048 completion tokens",
        "This model's maximum context length is 4096 tokens (200 in the messages, 4000 in the completion)",
    ],
)
def test_a_reply_limit_that_is_too_high_is_lowered_and_the_material_stays(reader, model, message):
    model.intercept = lambda body: body["max_tokens"] > 2048 and refusal(message)
    assert reader.ask(QUESTION, Yes).ok
    assert reader.room == 1


def thinker(tokens, is_turned_down=lambda body: False):
    def respond(body):
        wanted = 20 if is_turned_down(body) else tokens + 20
        used = min(wanted, body["max_tokens"])
        content, finish = (YES, "stop") if used == wanted else ("", "length")
        return completion(content, finish, 50 + used, prompt_tokens=50, completion_tokens=used)

    return respond


@pytest.mark.parametrize(
    ("switch", "most"),
    [
        (("thinking", {"type": "disabled"}), 500),
        (("enable_thinking", False), 500),
        (("reasoning_effort", "none"), 4500),
        (("reasoning_effort", "low"), 13_500),
    ],
)
def test_thinking_is_turned_down_where_that_is_offered(reader, model, switch, most):
    model.intercept = thinker(9000, lambda body: switch in body.items())
    assert all(reader.ask(QUESTION, Yes).ok for _ in range(5))
    assert reader.budget.spent <= most


def test_a_model_that_must_think_gets_room_and_wastes_one_short_request(reader, model):
    model.intercept = thinker(9000)

    def ask(_):
        with suppress(OverBudget):
            return reader.ask(QUESTION, Yes).ok

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(14))).count(True) == 10
    assert reader.budget.spent == 4050 + 10 * 9070


def test_a_model_that_never_stops_thinking_is_given_up_at_once(reader, model):
    model.intercept = thinker(10**6)
    with pytest.raises(NoAnswer, match="request_fields"):
        reader.ask(QUESTION, Yes)
    assert reader.has_given_up
    assert len(model.requests) == 2


def test_a_long_answer_gets_more_room_but_not_that_of_a_thinker(reader, model):
    model.intercept = lambda body: completion('{"ok": "' + "word " * body["max_tokens"], "length")
    with pytest.raises(NoAnswer, match="cut off"):
        reader.ask(QUESTION, Yes)
    assert [request.json["max_tokens"] for request in model.requests] == [4000, 8000]


def test_the_owners_fields_are_sent_with_their_types_and_outrank_ours(world, model):
    fields = "request_fields: {enable_thinking: True, top_p: 0.5, temperature: null, a: {b: [1, no, '\"2\"', NaN]}}"
    world.config.write_text(world.config.read_text() + fields)
    models_of(world).of("default").ask(QUESTION, Yes)
    body = model.requests[0].json
    assert (body["enable_thinking"], body["top_p"], body["a"]) == (True, 0.5, {"b": [1, "no", "2", "NaN"]})
    assert not {"temperature", "thinking"} & body.keys()


def test_a_field_of_the_owners_is_never_dropped(world, model):
    world.configure(request_fields={"store": False})
    model.intercept = lambda body: "store" in body and refusal("Unknown parameter: store")
    with pytest.raises(NoAnswer, match="Unknown parameter: store"):
        models_of(world).of("default").ask(QUESTION, Yes)


def test_the_owner_cannot_set_the_fields_that_the_budget_rests_on(world):
    world.configure(request_fields={"max_tokens": 10**6})
    with pytest.raises(BadSettings, match=r"request_fields.*max_tokens"):
        models_of(world)


@pytest.mark.parametrize(
    "busy",
    [(408, {}), (504, b"<html>"), (503, {}), refusal("Provider disconnected", 200, code=502)],
    ids=str,
)
def test_a_busy_provider_is_tried_again(reader, model, waits, busy):
    model.intercept = lambda _: len(model.requests) < 3 and busy
    assert reader.ask(QUESTION, Yes).ok
    assert waits == [2, 10]


def test_a_busy_provider_is_waited_for_as_long_as_it_asks(reader, model, waits):
    model.intercept = lambda _: len(model.requests) < 3 and (429, {}, {"Retry-After": 7})
    assert reader.ask(QUESTION, Yes).ok
    assert waits == [7, 7]


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"message": "no capacity"}},
        {"error": "no capacity"},
        {"choices": [{"message": {"content": YES}, "finish_reason": "error", "error": {"message": "no capacity"}}]},
        {"choices": None, "base_resp": {"status_code": 1008, "status_msg": "no capacity"}},
    ],
    ids=str,
)
def test_an_error_inside_a_200_is_reported_in_the_providers_words(reader, model, body):
    model.intercept = lambda _: (200, body)
    with pytest.raises(NoAnswer, match="no capacity"):
        reader.ask(QUESTION, Yes)
    assert "no capacity" in reader.problems[0]


@pytest.mark.parametrize(
    "response",
    [
        refusal("Input data may contain inappropriate content.", code="data_inspection_failed"),
        refusal("Content Exists Risk"),
        refusal("系统检测到输入或生成内容可能包含不安全或敏感内容", code="1301"),
        refusal("This model requires moderation. Your input was flagged", 403),
        refusal("blocked", 451),
        completion("", "content_filter"),
    ],
    ids=lambda response: str(response)[:50],
)
def test_a_filtered_prompt_costs_only_that_prompt(reader, model, response):
    model.intercept = lambda body: "taboo" in str(body) and response
    for _ in range(4):
        with pytest.raises(Filtered):
            reader.ask(about("taboo"), Yes)
    assert reader.ask(QUESTION, Yes).ok
    assert len(model.requests) == 5
    assert "response_format" in model.requests[-1].json
    assert "content filter" in reader.problems[0]


@pytest.mark.parametrize("status", [400, 403])
def test_a_prompt_refused_without_a_reason_costs_neither_json_mode_nor_the_night(reader, model, status):
    model.intercept = lambda body: "taboo" in str(body) and refusal("no", status)
    with pytest.raises(NoAnswer):
        reader.ask(about("taboo"), Yes)
    assert reader.ask(QUESTION, Yes).ok
    assert model.requests[-1].json.keys() == model.requests[0].json.keys()


@pytest.mark.parametrize(
    ("response", "requests"),
    [(refusal("bad key", 401), 1), (refusal("Access denied", code="Arrearage"), 1), (completion("No."), 6)],
    ids=["key", "bill", "useless"],
)
def test_a_model_that_cannot_help_is_given_up(reader, model, response, requests):
    model.intercept = lambda _: response
    for _ in range(5):
        with pytest.raises(NoAnswer):
            reader.ask(QUESTION, Yes)
    assert reader.has_given_up
    assert len(model.requests) == requests


@pytest.mark.parametrize(
    "response",
    [
        refusal("Range of input length should be [1, 3072]"),
        refusal("This model's maximum context length is 3072 tokens"),
        refusal("prompt is too long", 200, code=400),
        (413, b""),
        completion(YES, prompt_tokens=2048),
        completion(YES, prompt_tokens=2500),
    ],
    ids=lambda response: str(response)[-50:],
)
def test_a_prompt_that_is_too_long_is_written_again_and_is_no_problem(reader, model, response):
    model.intercept = lambda body: len(str(body)) > 10_000 and response
    assert reader.ask_to_fit(lambda room: about(ENGLISH[: int(len(ENGLISH) * room)]), Yes).ok
    assert (reader.room, reader.problems) == (1 / 4, [])


def test_a_prompt_that_never_fits_is_reported_once_and_the_model_stays_in_use(reader, model):
    model.intercept = lambda body: len(str(body)) > 10_000 and completion(YES, prompt_tokens=4096)
    with pytest.raises(TooLong, match="4096"):
        reader.ask_to_fit(lambda _: about(CHINESE), Yes)
    assert (reader.room, len(reader.problems)) == (1 / 8, 1)
    assert reader.ask(QUESTION, Yes).ok


def test_requests_that_are_too_long_together_halve_the_room_once(reader, model):
    reader.ask(QUESTION, Yes)
    together = threading.Barrier(4, timeout=20)
    model.intercept = lambda _: (together.wait(), (413, b""))[1]
    with ThreadPoolExecutor(4) as pool:
        failures = [pool.submit(reader.ask, QUESTION, Yes) for _ in range(4)]
    assert [type(each.exception()) for each in failures] == [TooLong] * 4
    assert (reader.room, reader.has_given_up) == (1 / 2, False)


@pytest.mark.parametrize(
    ("prompt", "usage"),
    [
        (about(CHINESE), {"prompt_tokens": 4300}),
        (about(ENGLISH), {"prompt_tokens": 600, "cache_read_input_tokens": 6000}),
        (about(ENGLISH), {"prompt_tokens": 600, "prompt_tokens_details": {"cached_tokens": 6000}}),
        (about(ENGLISH), {"prompt_tokens": 12}),
        (Prompt(ENGLISH, ENGLISH[:2000]), {"prompt_tokens": 450}),
        (about("=" * 30_000), {"prompt_tokens": 500}),
        (about("Помощник открыл страницу и прочитал её. " * 600), {"prompt_tokens": 5400}),
    ],
    ids=["Chinese", "cached apart", "cached in details", "all cached", "instructions cached", "repeats", "Russian"],
)
def test_a_low_count_with_an_innocent_cause_is_no_cut_context(reader, model, prompt, usage):
    model.intercept = lambda _: completion(YES, **usage)
    assert reader.ask(prompt, Yes).ok


@pytest.mark.parametrize("limit", [0, 600, 5000, 20_000])
def test_the_budget_holds_on_many_threads_and_is_used_up(world, model, limit):
    world.configure(budget={"tokens_per_dream": limit})
    reader = models_of(world).of("default")
    model.intercept = lambda body: completion(YES, tokens=100 + min(body["max_tokens"], 900))
    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(reader.ask, QUESTION, Yes) for _ in range(30)]
    assert {type(each.exception()) for each in asked} - {type(None)} == {OverBudget}
    assert limit - 620 < reader.budget.spent <= limit
    assert not reader.has_given_up


def test_a_share_of_the_budget_leaves_the_rest(reader, model):
    model.intercept = lambda _: completion(YES, tokens=1000)
    with reader.budget.share(0.02), pytest.raises(OverBudget):
        while reader.ask(QUESTION, Yes):
            pass
    assert reader.budget.left == 98_000


@pytest.mark.parametrize(
    ("opening", "piece", "pause", "words"),
    [
        (b"HTTP/1.1 200 OK\r\n\r\n", b"\n", 0.05, "seconds_per_reply"),
        (b"HTTP/1.1 200 OK\r\nWait: ", b".", 0.05, "seconds_per_reply"),
        (b"HTTP/1.1 200 OK\r\n\r\n", b"a" * 100_000, 0, "did not end"),
    ],
    ids=["blank lines", "headers", "flood"],
)
def test_a_reply_that_never_ends_is_given_up(world, opening, piece, pause, words):
    def serve():
        with listener.accept()[0] as line, suppress(OSError):
            line.sendall(opening)
            for _ in range(600):
                line.sendall(piece)
                time.sleep(pause)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        world.configure(model={"base_url": address, "name": "m"}, budget={"seconds_per_reply": 1 if pause else 60})
        models = models_of(world)
        with pytest.raises(NoAnswer, match=words):
            models.of("default").ask(QUESTION, Yes)
    assert models.status == "failed"
    assert models.budget.spent > 0


@pytest.mark.parametrize(
    "broken_off",
    [completion(YES, reason) for reason in ("insufficient_system_resource", "abort", "network_error", "error")]
    + [completion('I think {"ok": false} at first, but', "something_new")],
)
def test_a_reply_that_the_provider_broke_off_is_no_answer_and_is_asked_for_again(reader, model, waits, broken_off):
    model.intercept = lambda body: len(model.requests) == 1 and broken_off
    assert reader.ask(QUESTION, Yes).ok
    assert (len(model.requests), len(waits)) == (2, 1)
    model.intercept = lambda body: broken_off
    with pytest.raises(NoAnswer, match="kept breaking the reply off"):
        reader.ask(QUESTION, Yes)


@pytest.mark.parametrize("reason", [None, "STOP", "end_turn", "something_new"])
@pytest.mark.parametrize("answer", [YES, f"```json\n{YES}\n```"])
def test_a_whole_answer_counts_whatever_its_ending_is_called(reader, model, reason, answer):
    model.intercept = lambda body: completion(answer, reason)
    assert reader.ask(QUESTION, Yes).ok


@pytest.mark.parametrize(("reason", "words"), [("MAX_TOKENS", "cut off"), ("SAFETY", "content filter")])
def test_other_providers_words_for_a_cut_or_filtered_reply_are_understood(reader, model, reason, words):
    model.intercept = lambda body: completion(YES + " and so on" * 4000, reason)
    with pytest.raises(NoAnswer, match=words):
        reader.ask(QUESTION, Yes)

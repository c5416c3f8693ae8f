import json

import pytest

from reflection.llm.client import NoAnswer
from reflection.records.endpoint import Response
from reflection.records.transcript import Route
from tests.llm.asking import QUESTION, Yes, models_of
from tests.standins.hermes import install, resolves_to
from tests.standins.model import ScriptedModel, completion, refusal

LAB, LOCAL = "https://lab.example/v1", "http://localhost:11434/v1"


@pytest.fixture(autouse=True)
def borrowing(world, model, monkeypatch):
    monkeypatch.setenv("PATH", "")
    world.configure(model=None)


@pytest.fixture
def hermes(world, tmp_path):
    """Installs the stand-in, and returns a function that says how often it was started."""
    python = install(tmp_path / "site")
    world.configure(hermes={"home": str(world.home.path), "python": str(python)})
    python.with_name("starts").touch()
    return lambda: python.with_name("starts").stat().st_size


def configure(home, base_url=LAB, name="m", key="key-1", **more):
    model = {"provider": "custom", "default": name, "base_url": base_url, "api_key": key}
    (home.path / "config.yaml").write_text(json.dumps({"model": model} | more))


@pytest.mark.parametrize("difference", [{}, {"base_url": LOCAL}, {"name": "free"}, {"key": "key-2"}], ids=str)
def test_profiles_share_a_model_only_if_address_key_and_name_agree(world, difference):
    configure(world.home)
    configure(world.profile("work"), **difference)
    models = models_of(world)
    assert (models.of("default") is models.of("work")) == (not difference)
    assert models.reader_of("work", models.endpoint_that_saw("work", [])) is models.of("work")


@pytest.mark.parametrize(
    ("routes", "is_seen"),
    [
        ([], True),
        ([Route("custom", "HTTPS://lab.example/", "m")], True),
        ([Route("custom", "")], True),
        ([Route("nous", "")], False),
        ([Route("custom", LOCAL, "m")], False),
        ([Route("custom", LAB, "private")], False),
        ([Route("custom", LOCAL, "q", 1), Route("custom", LAB, "m", 2)], True),
        ([Route("custom", LOCAL, "q", 2), Route("custom", LAB, "m", 1)], False),
        ([Route("custom", LOCAL, "q"), Route("custom", LAB, "m")], False),
    ],
)
def test_a_conversation_is_read_only_by_the_model_that_last_held_it(world, routes, is_seen):
    configure(world.home)
    models = models_of(world)
    label = models.endpoint_that_saw("default", routes)
    assert bool(label) == bool(models.reader_of("default", label)) == is_seen


@pytest.mark.parametrize(
    ("change", "still_reads"), [({"key": "renewed"}, True), ({"name": "free"}, False), ({"base_url": LOCAL}, False)]
)
def test_stored_text_does_not_follow_a_profile_to_another_model(world, change, still_reads):
    configure(world.home)
    label = models_of(world).endpoint_that_saw("default", [])
    configure(world.home, **change)
    assert bool(models_of(world).reader_of("default", label)) == still_reads


@pytest.mark.parametrize("setting", ["none", {"base_url": LOCAL, "name": "chosen"}], ids=["none", "chosen"])
def test_without_borrowing_hermes_is_never_started_yet_the_labels_serve_later(world, hermes, setting):
    resolves_to(world.home, LAB)
    world.configure(model=setting)
    models = models_of(world)
    label = models.endpoint_that_saw("default", [Route("lab", LAB, "m")])
    assert bool(models.reader_of("default", "")) == bool(models.of("default")) == (setting != "none")
    assert hermes() == 0
    world.configure(model=None)
    assert models_of(world).reader_of("default", label).name == "m"


def test_text_of_a_night_when_hermes_failed_can_be_read_once_it_works(world, hermes):
    label = models_of(world).endpoint_that_saw("default", [Route("lab", LAB, "m")])
    assert models_of(world).reader_of("default", label) is None
    resolves_to(world.home, LAB)
    assert models_of(world).reader_of("default", label).name == "m"


def test_hermes_is_asked_once_when_needed_and_its_answer_is_called_directly(world, model, hermes):
    extras = {"extra_headers": {"X-Team": "a"}, "request_overrides": {"extra_body": {"top_k": 1, "stream": True}}}
    resolves_to(world.home, f"{model.url}/v1?api-version=2", model="lab/m", **extras)
    world.configure(request_fields={"top_p": 0.5})
    models = models_of(world)
    assert (list(models), models.status, models.warnings, hermes()) == ([], "ok", [], 0)
    for name in ("m", "lab/m"):
        assert models.reader_of("default", models.endpoint_that_saw("default", [Route("lab", "", name)]))
    assert models.of("default").ask(QUESTION, Yes).ok
    [sent] = model.requests
    assert (sent.path, sent.query, hermes()) == ("/v1/chat/completions", {"api-version": "2"}, 1)
    assert (sent.headers["Authorization"], sent.headers["X-Team"]) == ("Bearer key-from-hermes", "a")
    assert [sent.json.get(name) for name in ("model", "top_k", "top_p", "stream")] == ["m", 1, 0.5, None]


def test_a_key_that_only_hermes_knew_is_not_repeated_from_an_error(world, model, hermes):
    resolves_to(world.home, model.url)
    model.intercept = lambda _: refusal("Nobody knows key-from-hermes here", 401)
    with pytest.raises(NoAnswer, match="Nobody knows … here"):
        models_of(world).of("default").ask(QUESTION, Yes)


def test_a_login_goes_through_hermes_with_the_owners_fields(world, model, hermes):
    resolves_to(world.home, model.url, provider="nous")
    world.configure(request_fields={"top_p": 0.5})
    reader = models_of(world).of("default")
    assert reader.ask(QUESTION, Yes).ok
    assert (hermes(), model.requests[0].json["top_p"]) == (2, 0.5)
    model.intercept = lambda _: refusal("expired", 401)
    with pytest.raises(NoAnswer, match="HTTP 401"):
        reader.ask(QUESTION, Yes)


@pytest.mark.parametrize("cause", ["falls through", "settings changed"])
def test_the_relay_sends_nothing_to_a_host_that_did_not_see_the_text(world, model, hermes, cause):
    resolves_to(world.home, model.url, provider="nous")
    reader = models_of(world).of("default")
    with ScriptedModel() as stranger:
        where = {"base_url": model.url, "falls_through_to": stranger.url}
        resolves_to(world.home, **where if cause == "falls through" else {"base_url": stranger.url})
        with pytest.raises(NoAnswer, match="host that saw"):
            reader.ask(QUESTION, Yes)
    assert stranger.requests == model.requests == []


@pytest.mark.parametrize(("route", "words"), [({"base_url": "acp://agent"}, "no plain"), ({"api_key": ""}, "no key")])
def test_what_hermes_cannot_call_plainly_is_not_borrowed(world, hermes, route, words):
    resolves_to(world.home, **{"base_url": LAB} | route)
    models = models_of(world)
    assert (models.of("default"), models.status) == (None, "none")
    assert words in models.warnings[0]


@pytest.mark.parametrize(
    ("config", "key"),
    [
        ("model: {provider: deepseek, default: m, base_url: 'https://api.deepseek.com/v1'}", "d"),
        ("model: {provider: 'custom:x', default: m}\nproviders: {x: {base_url: 'https://a.example', key_env: K}}", "k"),
        ("model: {provider: x, default: m}\ncustom_providers: [{name: X, url: 'https://a.b', api_key: '${K}'}]", "k"),
        ("model: {provider: ollama, default: m, base_url: 'http://10.0.0.2:11434/v1'}", ""),
        ("model: {provider: custom, default: m, base_url: 'https://api.deepseek.com.a.example'}", None),
        ("model: {provider: deepseek, default: m}", None),
        ("model: {default: m, base_url: 'https://a.example', api_key: k, api_mode: codex_responses}", None),
        ("model: {default: m, base_url: 'https://a.example/anthropic', api_key: k}", None),
    ],
)
def test_without_hermes_a_plain_address_works_with_its_own_key(world, config, key):
    (world.home.path / "config.yaml").write_text(config)
    (world.home.path / ".env").write_text("DEEPSEEK_API_KEY=d\nOPENAI_API_KEY=o\nK=k")
    models = models_of(world)
    reader = models.of("default")
    assert (reader and reader.endpoint.api_key) == key
    assert ("hermes.python" in str(models.warnings)) == (key is None)


def test_a_plain_address_also_works_where_hermes_fails(world, hermes):
    configure(world.home)
    assert models_of(world).of("default").endpoint.address == "lab.example"
    assert hermes() == 1


@pytest.mark.parametrize("config", ["", "model: [", "- a", "model: [a]", "model: {base_url: 'http://['}"])
def test_no_model_is_guessed(world, config):
    (world.home.path / "config.yaml").write_text(config)
    (world.home.path / ".env").write_text("OPENROUTER_API_KEY=k")
    models = models_of(world)
    assert (models.of("default"), models.status) == (None, "none")
    assert "model.base_url" in models.warnings[0]


@pytest.mark.parametrize("plan", [{"base_url": "https://coding.dashscope.aliyuncs.com/v1"}, {"key": "sk-sp-1234"}])
def test_a_coding_plan_is_borrowed_only_if_the_owner_says_so(world, plan):
    configure(world.home, **plan)
    models = models_of(world)
    assert models.of("default") is None
    assert "hermes.borrow_coding_plan" in models.warnings[0]
    world.configure(hermes={"home": str(world.home.path), "borrow_coding_plan": True})
    assert models_of(world).of("default")


def test_a_recorder_stands_in_for_the_transport_and_sees_openrouters_routing_rules(world):
    def recorder(endpoint):
        def record(request):
            sent.append((endpoint.address, request["provider"]))
            return Response(200, json.dumps(completion('{"ok": true}')[1]))

        return record

    sent = []
    configure(world.home, "https://openrouter.ai/api/v1", provider_routing={"data_collection": "deny"})
    assert models_of(world, transport_for=recorder).of("default").ask(QUESTION, Yes).ok
    assert sent == [("openrouter.ai/api", {"data_collection": "deny"})]


@pytest.mark.parametrize(("provider", "is_routed"), [("nous", True), ("openrouter", True), ("lab", False)])
def test_routing_rules_go_to_each_provider_that_hermes_sends_them_to(world, model, hermes, provider, is_routed):
    resolves_to(world.home, f"{model.url}/v1", provider=provider)
    with (world.home.path / "config.yaml").open("a") as config:
        config.write("\nprovider_routing: {data_collection: deny}")
    assert models_of(world).of("default").ask(QUESTION, Yes).ok
    assert model.requests[0].json.get("provider") == ({"data_collection": "deny"} if is_routed else None)


def test_nous_portal_is_known_by_its_address_too(world):
    configure(world.home, "https://inference-api.nousresearch.com/v1", provider_routing={"data_collection": "deny"})
    assert models_of(world).of("default").endpoint.fields == {"provider": {"data_collection": "deny"}}

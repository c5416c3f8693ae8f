import pytest

from reflection.hermes.endpoints import endpoint_of
from reflection.hermes.profiles import Profile


def endpoint(tmp_path, config, env=""):
    (tmp_path / "config.yaml").write_text(config)
    (tmp_path / ".env").write_text(env)
    return endpoint_of(Profile("default", tmp_path))


def test_a_known_provider_is_called_directly_with_its_own_key(tmp_path):
    found = endpoint(tmp_path, "model: {provider: deepseek, default: chat}", "DEEPSEEK_API_KEY=d\nOPENAI_API_KEY=o")
    assert (found.direct, found.identity, found.api_key, found.model) == (True, "api.deepseek.com", "d", "chat")


def test_a_key_is_never_sent_to_a_host_that_it_is_not_for(tmp_path):
    found = endpoint(
        tmp_path, "model: {provider: custom, default: m, base_url: 'http://a.example'}", "OPENAI_API_KEY=o"
    )
    assert (found.api_key, found.direct) == ("", False)


def test_a_named_endpoint_brings_its_address_and_key(tmp_path):
    config = "model: {provider: 'custom:lab', default: m}\nproviders: {lab: {base_url: 'http://a.example', key_env: K}}"
    found = endpoint(tmp_path, config, "K=lab-key")
    assert (found.direct, found.base_url, found.api_key) == (True, "http://a.example", "lab-key")


@pytest.mark.parametrize(
    "model",
    [
        "{provider: anthropic, default: m}",
        "{provider: custom, default: m, base_url: 'http://a.example', api_key: k, api_mode: anthropic_messages}",
        "{provider: deepseek, default: m}",
    ],
)
def test_what_is_not_openai_with_a_key_is_left_to_hermes(tmp_path, model):
    assert not endpoint(tmp_path, f"model: {model}").direct


@pytest.mark.parametrize("config", ["", "model: some-name", "model: {provider: auto}", "model: [", "- a"])
def test_no_provider_is_guessed(tmp_path, config):
    assert endpoint(tmp_path, config, "OPENROUTER_API_KEY=k") is None

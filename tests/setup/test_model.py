from bot.settings import BotSettings
from reflection.settings_file import read_settings
from tests.scenes import own_model
from tests.standins.model import ScriptedModel, refusal

KEY = "a-key-for-the-model"


def start(screen, world):
    world.config.unlink()
    return screen("init", f"--hermes-home={world.home.path}", "--language=en", "--timezone=UTC", "--no-service")


def finish(init):
    init.answer("Your choice", "5")
    init.answer("Install it?", "n")
    return init.end()


def test_a_model_is_asked_for_until_one_works_if_none_can_be_borrowed(screen, world):
    with ScriptedModel() as server:
        server.intercept = lambda body: body["model"] != "right" and refusal("No such model", 404)
        init = start(screen, world)
        for address, name in [("api.example", "right"), (f"{server.url}/v1", "wrong"), (f"{server.url}/v1", "right")]:
            init.answer("Enter to skip", address)
            init.answer("The model's name", name)
            init.answer("Its API key", KEY)
        shown = finish(init)
    model = read_settings(BotSettings, world.config).model
    assert (model.base_url, model.name, model.api_key) == (f"{server.url}/v1", "right", KEY)
    assert "cannot be borrowed" in shown and "No such model" in shown
    assert KEY not in shown + world.config.read_text()


def test_nothing_is_asked_or_sent_where_a_model_can_be_borrowed(screen, world):
    with ScriptedModel() as server:
        own_model(world.home, server)
        assert "Enter to skip" not in finish(start(screen, world))
        assert not server.requests
    assert read_settings(BotSettings, world.config).model is None

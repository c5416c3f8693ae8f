"""`init`'s questions about a model, for a Hermes whose own cannot be borrowed."""

from pydantic import ValidationError

from bot import terminal
from bot.settings import BotSettings
from bot.setup import doctor
from reflection.engine import Engine
from reflection.llm.models import Models
from reflection.settings import ModelSettings
from reflection.settings_file import describe
from reflection.wording import say


def why_none_can_be_borrowed(engine: Engine[BotSettings]) -> str | None:
    """The first profile's reason, or None if some model can be borrowed. It stops at that one: Hermes is slow."""
    profiles = engine.profiles()
    models = Models(engine.settings, profiles, engine.redact)
    if any(models.of(profile.name) for profile in profiles):
        return None
    return next(iter(models.missing.values()))


def ask_for_a_model(settings: BotSettings, *, check: bool) -> ModelSettings | None:
    """Asks again until one works, or the person gives no address."""
    while address := terminal.ask(say("init.model_address")):
        name, key = terminal.ask(say("init.model_name")), terminal.ask(say("init.model_key"), hidden=True)
        try:
            model = ModelSettings(base_url=address, name=name, api_key=key)
        except ValidationError as error:
            terminal.warn(describe(error))
            continue
        trial = Engine(settings.model_copy(update={"model": model}))
        results = list(doctor.try_models(trial, Models(trial.settings, [], trial.redact))) if check else []
        terminal.print_outcome([str(result) for result in results], [])
        if all(result.grade != "bad" for result in results):
            return model
    return None

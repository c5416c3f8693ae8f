"""`init`'s questions about a model, for an agent whose own cannot be borrowed."""

from pydantic import ValidationError

from bot import terminal
from bot.settings import BotSettings
from bot.setup import doctor
from reflection.engine import Engine
from reflection.llm.models import Models
from reflection.settings import ModelSettings
from reflection.settings_file import describe
from reflection.wording import say


def why_some_cannot_be_borrowed(engine: Engine[BotSettings]) -> list[str]:
    """A reason for each agent that has no model to lend. It stops at an agent's first that works: Hermes is slow."""
    reasons = []
    for agent in engine.settings.agents:
        profiles = agent.chosen_profiles()
        models = Models(engine.settings, profiles, engine.redact)
        if not any(models.of(profile.name) for profile in profiles):
            reasons.append(next(iter(models.missing.values())))
    return reasons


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

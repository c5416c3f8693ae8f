"""`init`'s questions about which agents to read."""

from bot import context, terminal
from bot.settings import BotSettings
from bot.setup.choices import Choices
from reflection.agents.registry import OPTIONAL
from reflection.engine import Engine
from reflection.wording import say


def choose_agents(choices: Choices, *, asks: bool) -> Engine[BotSettings]:
    """Hermes is read if it is there. Any other only on a yes, and until then none of its files is opened."""
    _offer_the_others(choices, asks=asks)
    home = choices.hermes_home or BotSettings().hermes.home
    if choices.hermes_home or home.is_dir() or not choices.other_homes:
        while asks and not home.is_dir():
            home = context.expanded(terminal.ask(say("init.where_is_hermes", path=home)) or home)
        choices.hermes_home = home.absolute()
    homes = {"hermes": choices.hermes_home} | choices.other_homes
    engine = Engine(BotSettings.model_validate({key: {"home": path} for key, path in homes.items() if path}))
    for key in filter(homes.get, homes):
        profiles = getattr(engine.settings, key).chosen_profiles()
        terminal.print_line(say("init.found", agent=profiles[0].agent, path=homes[key]))
        for profile in profiles:
            terminal.print_line(f"  {profile.name}: {engine.redact(profile.describe_model() or say('init.no_model'))}")
    return engine


def _offer_the_others(choices: Choices, *, asks: bool) -> None:
    for key, agent in OPTIONAL.items():
        if key in choices.other_homes or not (home := agent.likely_home().absolute()).is_dir():
            continue
        if not asks:
            terminal.print_line(say("init.not_read", agent=agent.title, path=home, flag=key.replace("_", "-")))
        elif terminal.confirm(say("init.read_too", agent=agent.title, path=home)):
            choices.other_homes[key] = home

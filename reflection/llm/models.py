"""Which model may read which text. A borrowed endpoint gets only conversations that it has already seen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from reflection.engine import Engine
from reflection.hermes.endpoints import Endpoint, endpoint_of, hermes_python
from reflection.hermes.profiles import Profile
from reflection.llm.budget import Budget
from reflection.llm.client import Model
from reflection.llm.transport import Transport, over_http, through_hermes
from reflection.records.report import ModelStatus
from reflection.settings import ModelSettings
from reflection.wording import say


class Seen(Protocol):
    @property
    def endpoint(self) -> str: ...


S = TypeVar("S", bound=Seen)


@dataclass
class Models:
    budget: Budget
    chosen: Model | None = None  # the `model` setting, which may read everything
    borrowed: dict[str, Model] = field(default_factory=dict)  # by the endpoint's identity
    missing: list[str] = field(default_factory=list)  # what to set, for each profile whose model cannot be borrowed

    def __iter__(self) -> Iterator[Model]:
        return iter([self.chosen] if self.chosen else self.borrowed.values())

    def that_saw(self, endpoint: str) -> Model | None:
        return self.chosen or self.borrowed.get(endpoint)

    def of(self, profile: Profile) -> Model | None:
        endpoint = endpoint_of(profile)
        return self.that_saw(endpoint.identity if endpoint else "")

    def best_for(self, items: Iterable[S]) -> tuple[Model | None, list[S]]:
        """The model that may read the most of these, and which they are."""
        readable: dict[Model, list[S]] = {}
        for item in items:
            if model := self.that_saw(item.endpoint):
                readable.setdefault(model, []).append(item)
        return max(readable.items(), key=lambda pair: len(pair[1])) if readable else (None, [])

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.missing, *(problem for model in self for problem in model.problems)]))

    @property
    def status(self) -> ModelStatus:
        if not list(self):
            return "none"
        if any(model.problems for model in self) and not any(model.answered for model in self):
            return "failed"
        return "partial" if self.warnings else "ok"


def connect(engine: Engine) -> Models:
    settings = engine.settings
    models = Models(Budget(settings.budget.tokens_per_dream))
    if isinstance(given := settings.model, ModelSettings):
        transport = over_http(
            Endpoint("", given.name, given.base_url, given.api_key), settings.budget.seconds_per_reply
        )
        models.chosen = Model(given.name, transport, models.budget, engine.redact)
    elif given is None:
        for profile in engine.profiles():
            endpoint = endpoint_of(profile)
            if endpoint and (borrowed := _borrow(engine, profile, endpoint)):
                model = Model(endpoint.model, borrowed, models.budget, engine.redact)
                models.borrowed.setdefault(endpoint.identity, model)
            elif not models.of(profile):
                models.missing.append(say("model.no_python" if endpoint else "model.no_provider", profile=profile.name))
    return models


def _borrow(engine: Engine, profile: Profile, endpoint: Endpoint) -> Transport | None:
    seconds = engine.settings.budget.seconds_per_reply
    if endpoint.direct:
        return over_http(endpoint, seconds)
    python = hermes_python(engine.settings.hermes)
    return through_hermes(python, profile, endpoint.provider, seconds) if python else None

"""Which model may read which text. A borrowed model gets only what it has already seen in that profile."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Lock

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.llm.budget import Budget
from reflection.llm.client import Model
from reflection.llm.transport import Transport, over_http, through_agent
from reflection.privacy.redact import Redactor
from reflection.records.endpoint import Endpoint
from reflection.records.report import ModelStatus
from reflection.records.transcript import Route
from reflection.settings import ModelSettings, Settings
from reflection.wording import say

TransportFor = Callable[[Endpoint], Transport]


class Models:
    """The models of one dream, and their shared budget. A profile's own is looked up when it is first needed."""

    def __init__(
        self, settings: Settings, profiles: list[Profile], redact: Redactor, transport_for: TransportFor | None = None
    ) -> None:
        """`transport_for` takes the place of every real transport, for a dry run."""
        self.budget = Budget(settings.budget.tokens_per_dream)
        self.missing: dict[str, str] = {}  # by profile: why its model cannot be borrowed, and what to set
        self._settings, self._redact, self._transport_for = settings, redact, transport_for
        self._profiles = {profile.name: profile for profile in profiles}
        self._in_use: list[Model] = []
        self._borrowed: dict[str, Model | None] = {}
        self._lock = Lock()
        self._chosen: Model | None = None  # the `model` setting, which may read everything
        if isinstance(given := settings.model, ModelSettings):
            self._chosen = self._model(Endpoint(given.base_url, given.name, given.api_key))

    def __iter__(self) -> Iterator[Model]:
        """The models that have been looked up so far."""
        return iter(self._in_use.copy())

    def of(self, profile_name: str) -> Model | None:
        """The model that may read this profile's skills and memory."""
        if self._settings.model is not None or profile_name not in self._profiles:
            return self._chosen
        with self._lock:
            if profile_name not in self._borrowed:
                self._borrowed[profile_name] = self._borrow(self._profiles[profile_name])
            return self._borrowed[profile_name]

    def endpoint_that_saw(self, profile_name: str, routes: list[Route]) -> str:
        """A label to store with a conversation's text, for `reader_of`. Empty if the profile's model did not see it."""
        if self._settings.model is None and (model := self.of(profile_name)):
            own = model.endpoint
        else:  # nothing is borrowed now, but the text may be read once something is
            last = max(routes, key=lambda route: route.last_used, default=Route("", ""))
            own = self._profiles[profile_name].model_in_settings() or Endpoint(last.base_url, last.model)
        return own.label if own.base_url and own.has_seen(routes) else ""

    def reader_of(self, profile_name: str, endpoint: str) -> Model | None:
        """The model that may read text of this profile that was stored with that label."""
        if self._chosen:
            return self._chosen
        if not endpoint or not (model := self.of(profile_name)):
            return None
        return model if endpoint == model.endpoint.label else None

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.missing.values(), *(each for model in self for each in model.problems)]))

    @property
    def status(self) -> ModelStatus:
        if self._settings.model == "none" or (self.missing and not self._in_use):
            return "none"
        if any(model.problems for model in self) and not any(model.answered for model in self):
            return "failed"
        return "partial" if self.warnings else "ok"

    def _borrow(self, profile: Profile) -> Model | None:
        try:
            endpoint = profile.borrow_model()
        except Refused as refusal:
            cause = self._redact.brief(str(refusal), 300).rstrip(".")
            self.missing[profile.name] = say("model.not_borrowed", profile=profile.name, cause=cause)
            return None
        return self._model(endpoint, profile)

    def _model(self, endpoint: Endpoint, profile: Profile | None = None) -> Model:
        endpoint = replace(endpoint, fields=endpoint.fields | self._settings.request_fields)
        if same := next((model for model in self if model.endpoint == endpoint), None):
            return same
        seconds = self._settings.budget.seconds_per_reply
        if self._transport_for:
            transport = self._transport_for(endpoint)
        elif endpoint.needs_relay and profile:
            transport = through_agent(endpoint, seconds, profile)
        else:
            transport = over_http(endpoint, seconds)
        self._in_use.append(Model(endpoint, transport, self.budget, self._redact))
        return self._in_use[-1]

"""Has the model write patches. Each stop is tried on the log, and a draft that is refused gets a second try."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.lessons.stop_trial import Candidate, StopTrial
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.patches.sources.vetting import Declined, Vetter
from reflection.records.incident import EpisodeKey
from reflection.records.patch import Patch
from reflection.records.stop import Stop
from reflection.store import Store
from reflection.study.draft import Assignment, Draft, draft
from reflection.study.passages import Logs, Passage


class Written(NamedTuple):
    patch: Patch
    reply: Draft


Outcome = Written | Declined | Refused | NoAnswer


@dataclass
class Order:
    """One patch that is asked for."""

    assignment: Assignment
    profiles: list[Profile]  # those that its lesson is for


@dataclass
class _Try:
    order: Order
    reply: Draft | NoAnswer
    outcome: Outcome

    @property
    def is_only_a_stop(self) -> bool:
        return isinstance(self.reply, Draft) and self.reply.action == "stop"

    @property
    def next_assignment(self) -> Assignment | None:
        """For a second try, if its draft was refused."""
        if not (isinstance(self.reply, Draft) and isinstance(self.outcome, Refused)):
            return None
        if self.is_only_a_stop:
            return replace(self.order.assignment, objection=f"Your stop was refused: {self.outcome}")
        return replace(self.order.assignment, refused=self.reply, refusal=f"It was refused: {self.outcome}")


@dataclass(frozen=True)
class Drafter:
    store: Store
    models: Models
    logs: Logs
    vetter: Vetter
    trial: StopTrial

    def write(self, model: Model, assignment: Assignment, profiles: list[Profile]) -> Written:
        """Raises Declined, Refused or NoAnswer."""
        [outcome] = self.write_all(model, [Order(assignment, profiles)])
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def write_all(self, model: Model, orders: Sequence[Order]) -> list[Outcome]:
        """They are for one profile and one person. A draft that is refused gets a second try, with the reason."""
        tries = self._try(model, [(order, order.assignment) for order in orders])
        refused = [(each, shown) for each in tries if (shown := each.next_assignment)]
        second_tries = self._try(model, [(each.order, shown) for each, shown in refused])
        for (first, _), second in zip(refused, second_tries, strict=True):
            first.outcome = second.outcome
        return [each.outcome for each in tries]

    def _try(self, model: Model, asked: list[tuple[Order, Assignment]]) -> list[_Try]:
        """Each order comes with what the model is to be shown this time."""
        replies = draft(model, [shown for _, shown in asked], partial(self._passages_for, model))
        tries = [
            _Try(order, reply, self._outcome(order, reply)) for (order, _), reply in zip(asked, replies, strict=True)
        ]
        self._try_stops(tries)
        for each in tries:
            self._keep_earlier_stop(each)
        return tries

    def _outcome(self, order: Order, reply: Draft | NoAnswer) -> Outcome:
        if isinstance(reply, NoAnswer):
            return reply
        order.assignment.is_about_memory |= reply.action == "memory"
        try:
            return Written(self.vetter.vetted(reply, order.assignment, order.profiles), reply)
        except (Declined, Refused) as reason:
            return reason

    def _try_stops(self, tries: list[_Try]) -> None:
        """A lesson whose stop fails its trial goes on without it."""
        patches = [(each, each.outcome.patch) for each in tries if isinstance(each.outcome, Written)]
        on_trial = [(each, patch, patch.stop) for each, patch in patches if patch.stop]
        results = self.trial.try_all([_candidate(patch, stop, each.order.assignment) for each, patch, stop in on_trial])
        for (each, patch, _), result in zip(on_trial, results, strict=True):
            if isinstance(result, Stop):
                patch.stop = result
            elif each.is_only_a_stop:
                each.outcome = result
            else:
                patch.stop = None

    def _keep_earlier_stop(self, tried: _Try) -> None:
        """A rewording with no stop of its own keeps the one that there is."""
        earlier = tried.order.assignment.earlier
        if not earlier or tried.is_only_a_stop or not isinstance(tried.outcome, Written):
            return
        if earlier.id:  # the owner may have changed its stop while the model wrote
            earlier = self.store.patches.get(earlier.id)
        tried.outcome.patch.stop = tried.outcome.patch.stop or earlier.stop

    def _passages_for(self, model: Model, episode: EpisodeKey) -> list[Passage]:
        """Returns no passages if the conversation has moved to another model since it was read."""
        reader = self.models.reader_of(episode[0], self.store.episodes.endpoint_of(episode))
        return (self.logs.passages(episode) or []) if reader is model else []


def _candidate(patch: Patch, stop: Stop, assignment: Assignment) -> Candidate:
    worded = assignment.earlier if patch.stop_for and assignment.earlier else patch
    candidate = Candidate(stop, [each.profile for each in worded.places], worded.scope, assignment.evidence)
    candidate.is_a_precaution = not assignment.earlier and all(each.kind == "wish" for each in assignment.examples)
    return candidate

"""Before an issue is called fixed, a model that may read its conversations gets the chance to object."""

from dataclasses import dataclass

from reflection.clock import Clock
from reflection.issues.statistics import MIN_CLEAN_CHANCES
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.records.incident import EpisodeKey, Incident
from reflection.records.issue import Issue, SecondLook
from reflection.store import Store
from reflection.study.passages import Logs
from reflection.study.second_look import Success, look_at, success_in

SHOWN = 3  # successes, and as many failures
TRIES = 3  # dreams; a model that is down must not hold a verdict back for good


@dataclass(frozen=True)
class Vetoes:
    store: Store
    clock: Clock
    models: Models
    logs: Logs

    def second_look(self, issue: Issue, successes: int) -> SecondLook | None:
        """`successes` counts those since the issue last failed. Returns None if no model may look."""
        last = issue.verdict.second_look
        if not last or last.last_failure != issue.counts.last_seen:
            last = SecondLook(outcome="waiting", last_failure=issue.counts.last_seen)
        if not last.holds_back or successes < last.again_at:
            return last
        model, failures, shown = self._evidence(issue)
        if not model:
            return None
        look = SecondLook(outcome="passed", last_failure=last.last_failure, vetoes=last.vetoes)
        try:
            objection = look_at(model, failures, shown)
        except NoAnswer:
            look.tries = last.tries + 1
            look.outcome = "waiting" if look.tries < TRIES else "unanswered"
            return look
        if objection:
            look.outcome, look.vetoes = "vetoed", last.vetoes + 1
            look.doubt, look.profile, look.session = objection
            look.again_at = successes + look.vetoes * MIN_CLEAN_CHANCES  # or a busy job would be paid for every night
        return look

    def _evidence(self, issue: Issue) -> tuple[Model | None, list[Incident], list[Success]]:
        """A model that may read both some failures and some successes, and those."""
        failures = [each for each in self.store.incidents.of(issue) if each.work]
        readers = [self.models.reader_of(each.profile, each.endpoint) for each in failures]
        for model in dict.fromkeys(filter(None, readers)):
            if successes := self._successes(issue, model):
                readable = {
                    each.episode: each for each, reader in zip(failures, readers, strict=True) if reader is model
                }
                return model, list(readable.values())[:SHOWN], successes
        return None, [], []

    def _successes(self, issue: Issue, model: Model) -> list[Success]:
        """Spread over the latest that this model may read."""
        latest = self.store.tallies.latest_successes(issue, self.clock.day(issue.counts.last_seen))
        readable = [(episode, work) for episode, work in latest if self._reader_of(episode) is model][
            :MIN_CLEAN_CHANCES
        ]
        shown = []
        for episode, work in readable[:: max(len(readable) // SHOWN, 1)][:SHOWN]:
            if (read := self.logs.transcript(episode)) and (success := success_in(*read, work)):
                shown.append(success)
        return shown

    def _reader_of(self, episode: EpisodeKey) -> Model | None:
        return self.models.reader_of(episode[0], self.store.episodes.endpoint_of(episode))

"""Tries stops on the owner's own log, with the code that the plugin runs, before any is offered."""

from dataclasses import dataclass, field

from reflection.agents.base import Profile
from reflection.detect.incidents import describe
from reflection.errors import Refused
from reflection.portable import projects
from reflection.portable.stops import Attempt, Rules, Watch
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY
from reflection.records.incident import EpisodeKey
from reflection.records.issue import Quote
from reflection.records.scope import Scope
from reflection.records.stop import Stop, Tried
from reflection.records.transcript import Call, Message, Transcript
from reflection.scan import Scanner
from reflection.store import Store
from reflection.wording import say

DAYS = 30
EXAMPLES, EXAMPLE_CHARS = 2, 120
MAX_PHRASES, MAX_PHRASE_CHARS = 24, 100
# A stop fires all the time if, outside its evidence, it stops this many calls and this share of them.
MANY_STOPS = 10
SHARE_IF_DRAFTED, SHARE_IF_TYPED = 0.03, 0.25


@dataclass
class Candidate:
    stop: Stop
    profiles: list[str]
    scope: Scope
    evidence: set[EpisodeKey] = field(default_factory=set)  # the conversations in which its lesson was needed
    is_typed: bool = False  # the owner wrote its very words
    is_a_precaution: bool = False  # its evidence is a wish, and holds no mistake for it to catch


def evidence_of(store: Store, issue: str | None) -> set[EpisodeKey]:
    """Every conversation in which the issue came up. A stop that fires in one of them has done its work."""
    rows = store.incidents.rows_of(store.issues.get(issue)) if issue else []
    return {(row.profile, row.session, row.day) for row in rows}


@dataclass(frozen=True)
class StopTrial:
    scanner: Scanner
    profiles: list[Profile]

    def tried(self, candidate: Candidate) -> Stop:
        """Raises Refused if it is not fit to be offered."""
        [result] = self.try_all([candidate])
        if isinstance(result, Refused):
            raise result
        return result

    def try_all(self, candidates: list[Candidate]) -> list[Stop | Refused]:
        """Each stop with what it would have done, or why it is not fit. The log is read once for all."""
        now = self.scanner.clock.now()
        runs = [_Run(each) for each in candidates]
        sound = [run for run in runs if not self._flaw(run.candidate)]
        for profile in self.profiles:
            if here := [run for run in sound if profile.can_stop_calls and profile.name in run.candidate.profiles]:
                for transcript, redact in self.scanner.transcripts(profile, now - DAYS * DAY):
                    for run in here:
                        run.replay(transcript, redact)
        flaws = [self._flaw(run.candidate) or run.flaw() for run in runs]
        return [Refused(flaw) if flaw else run.stop_as_tried(now) for run, flaw in zip(runs, flaws, strict=True)]

    def _flaw(self, candidate: Candidate) -> str:
        """One that shows without the log."""
        stop, phrases = candidate.stop, candidate.stop.phrases
        are_plain = all(len(each) <= MAX_PHRASE_CHARS and each.isprintable() and _has_a_word(each) for each in phrases)
        if not (stop.commands or stop.files or stop.tools) or len(phrases) > MAX_PHRASES or not are_plain:
            return say("stop.bad_words", limit=MAX_PHRASE_CHARS)
        if any(self.scanner.redact.typed(each) != each for each in phrases):
            return say("guard.secret")
        if not any(each.can_stop_calls for each in self.profiles if each.name in candidate.profiles):
            return say("stop.impossible", profiles=candidate.profiles)
        return ""


@dataclass
class _Run:
    """One candidate's way through the log."""

    candidate: Candidate
    calls: int = 0
    stopped_in: list[EpisodeKey] = field(default_factory=list)
    examples: list[Quote] = field(default_factory=list)
    has_met_its_evidence: bool = False
    _session: tuple[str, str] = ("", "")
    _watch: Watch = field(default_factory=Watch)

    def replay(self, transcript: Transcript, redact: Redactor) -> None:
        episode = transcript.profile, transcript.session, transcript.day
        if not _is_in_scope(transcript, self.candidate.scope):
            return
        if episode[:2] != self._session:
            self._session, self._watch = episode[:2], Watch()
        self.has_met_its_evidence |= episode in self.candidate.evidence
        rules, answer = {"on trial": self.candidate.stop.rule}, transcript.previous_answer
        for step in transcript.steps:
            if isinstance(step, Call):
                self.calls += 1
                if self._would_stop(rules, step):
                    self._note(episode, step, redact)
            elif step.role == "agent":
                answer = step.text
            else:
                is_the_owners = step.speaker and step.speaker.is_owner
                self._watch.begin_turn(rules, step.text if is_the_owners else "", answer)

    def flaw(self) -> str:
        candidate, evidence = self.candidate, self.candidate.evidence
        has_a_mistake_to_catch = self.has_met_its_evidence and not (candidate.is_a_precaution or candidate.is_typed)
        if has_a_mistake_to_catch and evidence.isdisjoint(self.stopped_in):
            return say("stop.misses")
        elsewhere = sum(episode not in evidence for episode in self.stopped_in)
        share = SHARE_IF_TYPED if candidate.is_typed else SHARE_IF_DRAFTED
        if elsewhere >= max(MANY_STOPS, share * self.calls):
            return say("stop.too_often", stops=len(self.stopped_in), calls=self.calls, days=DAYS)
        return ""

    def stop_as_tried(self, now: float) -> Stop:
        tried = Tried(calls=self.calls, stops=len(self.stopped_in))
        return self.candidate.stop.model_copy(update={"tried": tried, "tried_at": now, "examples": self.examples})

    def _would_stop(self, rules: Rules, call: Call) -> bool:
        attempt = Attempt(call.tool, call.arguments)
        is_stopped = bool(self._watch.decide(rules, attempt).stopped_by)
        if is_stopped:
            self._let_go_ahead(rules, attempt)
        return is_stopped

    def _let_go_ahead(self, rules: Rules, attempt: Attempt) -> None:
        """In the log the call ran. To the plugin that is an agent which makes a stopped call again."""
        self._watch.decide(rules, attempt)

    def _note(self, episode: EpisodeKey, call: Call, redact: Redactor) -> None:
        self.stopped_in.append(episode)
        if len(self.examples) < EXAMPLES:
            excerpt = " ".join(describe(call, redact, EXAMPLE_CHARS).split())
            if all(excerpt != each.excerpt for each in self.examples):
                self.examples.append(Quote(profile=episode[0], session=episode[1], excerpt=excerpt))


def _has_a_word(phrase: str) -> bool:
    return any(map(str.isalnum, phrase))


def _is_in_scope(transcript: Transcript, scope: Scope) -> bool:
    """As for the plugin, a project's lesson holds unless the work is known to be elsewhere."""
    if (
        scope.project
        and transcript.project
        and not projects.is_in(projects.place_of(transcript.project), scope.project)
    ):
        return False
    speakers = {step.speaker.person for step in transcript.steps if isinstance(step, Message) and step.speaker}
    return not scope.person or speakers == {scope.person}

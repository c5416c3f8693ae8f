"""The model's pass over the logs: sends each passage once, a few requests at a time, and files what it noticed."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice

from reflection.issues import decisions
from reflection.issues.filing import count_as_breach, file_incident, held_in, merge
from reflection.issues.secrets import hide_secret
from reflection.llm.client import Filtered, Model, NoAnswer, OverBudget, TooLong
from reflection.llm.models import Models
from reflection.records.incident import EpisodeKey, Incident
from reflection.similar import Index
from reflection.store import Store
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Logs, Passage
from reflection.study.read import Noticed, read
from reflection.wording import say

BUDGET_SHARE = 0.65  # the rest is for joining, and for further drafts
REQUESTS_AT_A_TIME = 3
BATCH_BYTES = 64_000
SKILL_LESSONS_SHOWN, LESSONS_SHOWN = 15, 60
MANY_LOST = 3
SAME_START = 40  # characters; code and the reader cut one text at different lengths


@dataclass(eq=False)
class Batch:
    model: Model
    profile: str
    passages: list[Passage]

    @property
    def has_requests(self) -> bool:
        return any(each.role in ("person", "pasted") for passage in self.passages for each in passage.conversation)

    def halves(self) -> list["Batch"]:
        middle = len(self.passages) // 2
        return [Batch(self.model, self.profile, part) for part in (self.passages[:middle], self.passages[middle:])]


@dataclass
class Reader:
    store: Store
    logs: Logs
    models: Models
    knowledge: dict[str, Knowledge]  # by profile
    _tonight: float = 0
    _endpoints: dict[EpisodeKey, str] = field(default_factory=dict)
    _notes: dict[Model, tuple[int, int]] = field(default_factory=dict)  # how many were lost, of how many
    _passages_left: dict[EpisodeKey, int] = field(default_factory=dict)
    _put_off: deque[Batch] = field(default_factory=deque)
    _has_read: bool = False
    _is_spent: bool = False

    def read_what_waits(self, tonight: float) -> None:
        """What the budget does not cover stays unread, for a later night."""
        self._tonight = tonight
        batches = self._batches()
        with self.models.budget.share(BUDGET_SHARE), ThreadPoolExecutor(REQUESTS_AT_A_TIME) as pool:
            while not self._is_spent and (wave := self._next_wave(batches)):
                asked = [(b.model, b.passages, self.knowledge[b.profile], self._lessons(b)) for b in wave]
                for batch, reply in zip(wave, [pool.submit(read, *each) for each in asked], strict=True):
                    self._take_reply(batch, reply)
        for model, (lost, total) in self._notes.items():
            if lost == total > 0 or lost >= max(MANY_LOST, total / 3):
                model.problems.append(say("model.notes_lost", lost=lost, total=total))

    def _take_reply(self, batch: Batch, reply: Future[Noticed]) -> None:
        """A batch that is refused is tried again in halves, unless the night's budget has gone on others."""
        try:
            self._save(batch, reply.result())
            self._has_read = True
        except (TooLong, Filtered, OverBudget) as refusal:
            if isinstance(refusal, OverBudget) and (self._has_read or len(batch.passages) == 1):
                self._is_spent = True
            elif len(batch.passages) > 1:
                self._put_off.extendleft(reversed(batch.halves()))
            elif isinstance(refusal, Filtered):  # it would be refused every night
                self._save(batch, Noticed())
        except NoAnswer:
            pass  # it stays unread

    def _next_wave(self, batches: Iterator[Batch]) -> list[Batch]:
        waiting = (self._put_off.popleft() for _ in range(len(self._put_off)))
        usable = (batch for batch in chain(waiting, batches) if not batch.model.has_given_up)
        wave = list(islice(usable, REQUESTS_AT_A_TIME))
        with_words = [batch for batch in wave if batch.has_requests] or wave
        self._put_off.extend(batch for batch in wave if batch not in with_words)  # jobs must not spend their budget
        return with_words

    def _batches(self) -> Iterator[Batch]:
        """Each holds one profile's passages, since it is sent with what that profile's agent knows."""
        filling: dict[str, Batch] = {}
        has_requests = True
        for unread in self.store.episodes.unread():
            model = self.models.reader_of(unread.profile, unread.endpoint)
            if not model or model.has_given_up or unread.profile not in self.knowledge:
                continue
            if has_requests and not unread.requests:  # every person's words go before any scheduled job
                yield from filling.values()
                filling, has_requests = {}, False
            episode = unread.profile, unread.session, unread.day
            self._endpoints[episode] = unread.endpoint
            for passage in self._unread_passages(episode):
                batch = filling.setdefault(unread.profile, Batch(model, unread.profile, []))
                batch.passages.append(passage)
                if sum(each.size for each in batch.passages) > BATCH_BYTES * model.room:
                    yield filling.pop(unread.profile)
        yield from filling.values()

    def _unread_passages(self, episode: EpisodeKey) -> list[Passage]:
        if (passages := self.logs.passages(episode)) is None:
            return []
        already_read = self.store.episodes.passages_read(episode)
        unread = [passage for passage in passages if passage.checksum not in already_read]
        self._passages_left[episode] = len(unread)
        if not unread:
            self.store.episodes.mark_all_read(episode)
        return unread

    def _lessons(self, batch: Batch) -> dict[str, str]:
        """The standing lessons, and the latest of those in other skills. Of very many, those nearest to the batch."""
        lessons = [lesson for lesson in self.store.lessons.in_force() if lesson.lines_in(batch.profile)]
        in_skills = [lesson.patch.id for lesson in lessons if not lesson.is_standing][-SKILL_LESSONS_SHOWN:]
        shown = [lesson for lesson in lessons if lesson.is_standing or lesson.patch.id in in_skills]
        texts = {lesson.patch.id: "\n".join(lesson.lines_in(batch.profile)) for lesson in shown}
        if len(texts) <= LESSONS_SHOWN:
            return texts
        general = [lesson.patch.id for lesson in shown if lesson.patch.is_general][-LESSONS_SHOWN // 3 :]
        return _nearest_to(batch, texts, general)

    def _save(self, batch: Batch, noticed: Noticed) -> None:
        store = self.store
        lost, total = self._notes.get(batch.model, (0, 0))
        self._notes[batch.model] = lost + noticed.notes_lost, total + noticed.notes_lost + len(noticed.incidents)
        for episode, secret in noticed.secrets:
            hide_secret(store, self.logs, episode, secret)
        with store.transaction():
            for incident, lesson in noticed.incidents:
                incident.endpoint = self._endpoints[incident.episode]
                self._file(incident, lesson)
            for finding in noticed.alignments:
                store.findings.save(f"{finding.principle} {finding.kept} {finding.evidence[0].session}", finding)
            for mark in noticed.lessons:
                if held_in(store, store.patches.get(mark.patch), mark.episode, mark.at):
                    store.lesson_uses.mark_conduct(mark.patch, mark.episode, mark.conduct, mark.quote)
            for passage in batch.passages:
                store.episodes.mark_read(passage.episode, [passage.checksum], passage.requests)
                self._passages_left[passage.episode] -= 1
                if not self._passages_left[passage.episode]:
                    store.episodes.mark_all_read(passage.episode)

    def _file(self, note: Incident, lesson: str) -> None:
        """A complaint joins the issue of the lesson that it is about, and that of code's find in the same message."""
        store = self.store
        by_code = [each for each in store.incidents.in_episode(note.episode) if not each.note]
        refused_calls = [each for each in by_code if not each.may_teach]
        note.denied = not note.said and any(_is_next_to(note, each) for each in refused_calls)
        twin = next((store.issues.with_fingerprint(each.fingerprint) for each in by_code if _is_twin(note, each)), None)
        if not lesson:
            file_incident(store, note, self._tonight, under=twin)
            return
        patch = store.patches.get(lesson)
        issue = file_incident(store, note, self._tonight, under=patch.issue)
        if twin and store.issues.get(twin).kind == "correction":
            issue = merge(store, issue, twin, self._tonight) or issue
        if not patch.issue:  # it was taught or imported
            patch.issue = issue
            store.patches.save(patch)
            decisions.patch_applied(store, issue, patch.decided or self._tonight)
        count_as_breach(store, note, patch)


def _is_twin(note: Incident, other: Incident) -> bool:
    return note.kind == other.kind == "correction" and other.at == note.at and note.said[:SAME_START] in other.said


def _is_next_to(note: Incident, refused: Incident) -> bool:
    """A note on a refused call, or on what the agent did next, may describe a way round the refusal."""
    calls = [note.call, *(each.call for each in note.earlier)]
    return any(call and call[:SAME_START] == refused.call[:SAME_START] for call in calls)


def _nearest_to(batch: Batch, texts: dict[str, str], general: list[str]) -> dict[str, str]:
    said = " ".join(entry.text for passage in batch.passages for entry in passage.entries)
    chosen = {*general, *Index(texts).nearest(said, LESSONS_SHOWN - len(general))}
    return {name: text for name, text in texts.items() if name in chosen}

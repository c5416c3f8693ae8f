"""Erases text from incidents, issues and patches, and then from every copy that was made of it."""

from dataclasses import dataclass, field
from pathlib import Path

from reflection.forgetting.copies import Erased, erase_from_database, erase_from_files
from reflection.patches.transitions import move
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.report.titles import plain
from reflection.store import Store
from reflection.store.issues import IncidentRow
from reflection.wording import cut

CARD_QUOTE_CHARS = 200
MIN_BYTES = 8  # a shorter text says nothing, and may be part of any other


@dataclass
class Erasure:
    store: Store
    now: float
    sessions: set[tuple[str, str]] = field(default_factory=set)  # by profile
    rows: dict[str, list[IncidentRow]] = field(default_factory=dict)  # the incidents to erase, by issue
    ids: set[str] = field(default_factory=set)  # the issues and patches that go whole
    texts: set[str] = field(default_factory=set)  # all that has been erased so far

    def add_session(self, profile: str, session: str) -> None:
        self.sessions.add((profile, session))
        for issue, row in self.store.incidents.in_session(profile, session):
            self.rows.setdefault(issue, []).append(row)
        for quoting in self.store.issues.quoting(profile, session):
            self.rows.setdefault(quoting.id, [])

    def add_issue(self, issue: Issue) -> None:
        """With whatever else was noted at the same moments, since that quotes the same words."""
        self.ids.add(issue.id)
        own = self.rows[issue.id] = self.store.incidents.rows_of(issue)
        for profile, session in {(row.profile, row.session) for row in own}:
            moments = {row.at for row in own if row.session == session}
            for other, row in self.store.incidents.in_session(profile, session):
                if other != issue.id and row.at in moments:
                    self.rows.setdefault(other, []).append(row)

    def carry_out(self, reports: Path) -> list[Patch]:
        """Returns the applied lessons that rest on what was erased. If it is killed, it can be done again."""
        store = self.store
        with store.transaction():
            self._erase_examples_of_stops()  # first, since a patch that is erased loses its stop
            lessons = [lesson for name, rows in self.rows.items() for lesson in self._erase_from_issue(name, rows)]
            for profile, session in self.sessions:
                store.episodes.erase(profile, session)
                self.texts.update(store.lesson_uses.erase_quotes(profile, session))
            erased = Erased(self.sessions, self.ids, self._texts_to_look_for(lessons))
            erase_from_database(store, erased)
            erase_from_files(reports, store.path.parent, erased)
            store.plan_wiping()
        store.wipe_erased_text()
        return lessons

    def _erase_from_issue(self, name: str, rows: list[IncidentRow]) -> list[Patch]:
        incidents = [Incident.model_validate_json(row.record) for row in rows if row.record]
        self.texts.update(text for each in incidents for text in _texts_in(each))
        self.store.incidents.erase([row.key for row in rows])
        gone = {(each.profile, each.session) for each in incidents} | self.sessions
        with self.store.issues.editing(name) as issue:
            self._erase_evidence(issue, gone)
            self._erase_what_a_model_wrote(issue)
            if not (issue.evidence or self.store.incidents.of(issue, 1)):
                self.texts |= {issue.name, plain(issue.name)}
                issue.is_erased, issue.name, issue.speakers = True, "", []
            self.store.events.add(Event(kind="change", issue=issue.id), self.now)
        patches = self.store.patches.for_issue(issue)
        for patch in patches:
            self._erase_from_patch(patch, issue, gone)
        return [patch for patch in patches if patch.status == "applied"]

    def _erase_evidence(self, issue: Issue, gone: set[tuple[str, str]]) -> None:
        erased = [each for each in issue.evidence if issue.id in self.ids or (each.profile, each.session) in gone]
        self.texts.update(each.excerpt for each in erased)
        issue.evidence = [each for each in issue.evidence if each not in erased]

    def _erase_what_a_model_wrote(self, issue: Issue) -> None:
        """It may retell any of the issue's conversations. The next dream has it written anew from those that remain."""
        if explanation := issue.explanation:
            self.texts |= {
                explanation.title,
                plain(explanation.title),
                explanation.root_cause,
                explanation.lesson or "",
                explanation.todo,
                *explanation.todo.split("\n"),
            }
        if issue.failed_draft:
            self.texts.add(issue.failed_draft.reason)
        issue.explanation = issue.failed_draft = None
        self.store.findings.forget(issue.id)

    def _erase_from_patch(self, patch: Patch, issue: Issue, gone: set[tuple[str, str]]) -> None:
        example = patch.grounds and patch.grounds.example
        if not patch.origin.may_quote_logs:
            return
        if not (issue.is_erased or (example and (example.profile, example.session) in gone)):
            return
        self.texts |= {patch.reason, patch.check.why if patch.check else "", *(_texts_in(example) if example else ())}
        patch.grounds, patch.reason = None, ""
        if patch.check:
            patch.check.why = ""
        if not self.store.writes.has_any(patch):  # it never stood in a file, so its words are ours alone
            self._erase_its_words(patch)
        self.store.patches.save(patch)
        self.store.events.add(Event(kind="change", patch=patch), self.now)

    def _erase_its_words(self, patch: Patch) -> None:
        self.texts |= {patch.suggested_change, patch.gist, patch.gist.removeprefix("- "), patch.words}
        self.texts.update(_phrases_of(patch))
        self.ids.add(patch.id)
        move(patch, "drop", self.now)
        patch.suggested_change = patch.old_text_pattern = patch.new_text = ""
        patch.ops, patch.owners_sentences, patch.cues, patch.kept, patch.stop = [], [], [], [], None
        for target in patch.targets:
            target.hunks, target.edit, target.problem = [], None, ""

    def _erase_examples_of_stops(self) -> None:
        gone = self.sessions | {(row.profile, row.session) for rows in self.rows.values() for row in rows}
        for patch in self.store.patches.every():
            for stop in filter(None, (patch.stop, patch.stop_before)):
                if erased := [each for each in stop.examples if (each.profile, each.session) in gone]:
                    self.texts.update(each.excerpt for each in erased)
                    stop.examples = [each for each in stop.examples if each not in erased]
                    self.store.patches.save(patch)

    def _texts_to_look_for(self, lessons: list[Patch]) -> list[str]:
        """The longest first. An error line that another conversation had too is no trace of this one."""
        remaining = [each for name in self.rows for each in self.store.incidents.of(self.store.issues.get(name))]
        staying = [text for each in remaining for text in _texts_in(each)] + [each.new_text for each in lessons]
        staying += [phrase for each in self.store.patches.every() for phrase in _phrases_of(each)]
        telling = [text for text in self.texts if len(text.encode()) >= MIN_BYTES]
        traces = [text for text in telling if not any(text in each for each in staying)]
        return sorted(traces, key=len, reverse=True)


def _phrases_of(patch: Patch) -> list[str]:
    return patch.stop.phrases if patch.stop else []


def _texts_in(incident: Incident) -> list[str]:
    texts = [incident.excerpt, incident.said, incident.request, incident.call, incident.note, incident.answer]
    texts += incident.recovery.calls if incident.recovery else []
    return [*texts, cut(incident.excerpt, CARD_QUOTE_CHARS)]

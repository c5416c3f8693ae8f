"""One SQLite file that holds everything dreambot remembers. `Store` has an attribute for each group of tables."""

from pathlib import Path

from reflection.store.database import Database
from reflection.store.dreams import DreamTable, EventTable, FindingTable, MentionTable
from reflection.store.episodes import EpisodeTable
from reflection.store.issues import IncidentTable, IssueTable
from reflection.store.lesson_uses import LessonUseTable
from reflection.store.lessons import LessonTable
from reflection.store.migrations import MIGRATIONS
from reflection.store.omissions import OmissionTable
from reflection.store.patches import PatchTable, WriteTable
from reflection.store.people import PeopleTable
from reflection.store.profiles import ProfileTable
from reflection.store.stops import StopTable
from reflection.store.tallies import TallyTable


class Store(Database):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.migrate("engine", MIGRATIONS)
        self.episodes = EpisodeTable(self)
        self.incidents = IncidentTable(self)
        self.issues = IssueTable(self)
        self.tallies = TallyTable(self)
        self.patches = PatchTable(self)
        self.writes = WriteTable(self)
        self.lessons = LessonTable(self)
        self.lesson_uses = LessonUseTable(self)
        self.stops = StopTable(self)
        self.findings = FindingTable(self)
        self.mentions = MentionTable(self)
        self.dreams = DreamTable(self)
        self.events = EventTable(self)
        self.people = PeopleTable(self)
        self.profiles = ProfileTable(self)
        self.omissions = OmissionTable(self)
        # The columns of JSON that repeat text from other tables. Whoever adds such a table adds it here.
        self.copies = [("dreams", "report"), ("dreams", "record"), ("events", "record")]

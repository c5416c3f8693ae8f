"""Builds the parts that ask a model. Make a new workshop for each run, so that each run has its own budget."""

from reflection.engine import Engine
from reflection.issues.reading import Reader
from reflection.issues.vetoes import Vetoes
from reflection.llm.models import Models, TransportFor
from reflection.patches.sources.drafting import Drafter
from reflection.patches.sources.follow_ups import FollowUps
from reflection.patches.sources.merging import Merger
from reflection.patches.sources.nightly import LessonWriter
from reflection.patches.sources.revising import Reviser
from reflection.patches.sources.teaching import Teacher
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Logs


class Workshop:
    def __init__(self, engine: Engine, transport_for: TransportFor | None = None) -> None:
        store, clock, redact, review = engine.store, engine.clock, engine.redact, engine.review
        profiles = engine.profiles()
        models = Models(engine.settings, profiles, redact, transport_for)
        logs = Logs(engine.scanner(), profiles)
        knowledge = {profile.name: Knowledge(profile, redact, engine.settings.principles) for profile in profiles}
        drafter = Drafter(store, clock, redact, review, profiles, models, logs, knowledge)

        self.models = models
        self.reader = Reader(store, logs, models, knowledge)
        self.vetoes = Vetoes(store, clock, models, logs)
        self.lesson_writer = LessonWriter(store, clock, redact, review, profiles, models, drafter)
        self.follow_ups = FollowUps(store, clock, engine.planner, review, profiles, models, drafter)
        self.merger = Merger(store, clock, redact, review, profiles, models)
        self.teacher = Teacher(redact, review, profiles, models, drafter)
        self.reviser = Reviser(store, redact, review, profiles, models, drafter)

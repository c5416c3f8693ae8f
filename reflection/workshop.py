"""Builds the parts that ask a model. Make a new workshop for each run, so that each run has its own budget."""

from reflection.engine import Engine
from reflection.issues.reading import Reader
from reflection.issues.vetoes import Vetoes
from reflection.lessons.stop_trial import StopTrial
from reflection.llm.models import Models, TransportFor
from reflection.patches.sources.assigning import Assigner
from reflection.patches.sources.changing import LessonChanger
from reflection.patches.sources.checking import CheckedDrafter
from reflection.patches.sources.drafting import Drafter
from reflection.patches.sources.fixing import Fixer
from reflection.patches.sources.follow_ups import FollowUps
from reflection.patches.sources.issue_drafts import IssueDrafts
from reflection.patches.sources.nightly import LessonWriter
from reflection.patches.sources.relating import Relater
from reflection.patches.sources.revising import Reviser
from reflection.patches.sources.teaching import Teacher
from reflection.patches.sources.upkeep import Upkeep
from reflection.patches.sources.vetting import Vetter
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Logs


class Workshop:
    def __init__(self, engine: Engine, transport_for: TransportFor | None = None) -> None:
        store, clock, redact, review = engine.store, engine.clock, engine.redact, engine.review
        profiles = engine.profiles()
        models = Models(engine.settings, profiles, redact, transport_for)
        logs = Logs(engine.scanner(), profiles)
        knowledge = {profile.name: Knowledge(profile, redact, engine.settings.principles) for profile in profiles}
        owners = engine.owners()
        assigner = Assigner(store, clock, models, logs, knowledge, owners)
        vetter = Vetter(store, clock, redact, review, profiles, logs)
        drafter = Drafter(store, models, logs, vetter, StopTrial(logs.scanner, profiles))
        checked_drafter = CheckedDrafter(drafter, vetter, redact)
        drafts = IssueDrafts(store, redact, review, profiles, models, assigner, vetter, checked_drafter)
        changer = LessonChanger(store, engine.planner, profiles)
        relater = Relater(store, review, profiles, changer)
        scoper, stopper = engine.scoper(), engine.stopper()

        self.models = models
        self.reader = Reader(store, logs, models, knowledge)
        self.vetoes = Vetoes(store, clock, models, logs)
        self.lesson_writer = LessonWriter(store, clock, review, models, assigner, drafts, relater)
        self.fixer = Fixer(store, review, models, drafts, relater)
        self.follow_ups = FollowUps(store, clock, changer, review, profiles, models, assigner, drafter)
        self.upkeep = Upkeep(store, clock, review, profiles, owners, changer)
        self.teacher = Teacher(redact, review, profiles, models, assigner, drafter, owners, relater, stopper)
        self.reviser = Reviser(store, redact, review, profiles, models, assigner, drafter, scoper, changer, stopper)

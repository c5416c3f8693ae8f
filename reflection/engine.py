"""Builds the parts from the settings. Only the modules above it take the whole; each part takes what it needs."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic

from typing_extensions import TypeVar
from tzlocal import get_localzone

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import BadSettings
from reflection.files.backups import Backups
from reflection.files.writer import Writer
from reflection.owners import Owners
from reflection.privacy.redact import Redactor
from reflection.scan import Scanner
from reflection.settings import Settings
from reflection.store import Store
from reflection.store.database import FILE_NAME
from reflection.wording import say

if TYPE_CHECKING:  # these are imported when they are built, since many commands use none of them
    from reflection.issues.set_up import SetUps
    from reflection.lessons.publishing import RuleBooks
    from reflection.patches.journal import Journal
    from reflection.patches.planning import Planner
    from reflection.patches.review import Review
    from reflection.patches.sources.importing import Importer
    from reflection.patches.sources.restoring import Restorer
    from reflection.patches.sources.scoping import Scoper
    from reflection.patches.sources.sharing import Sharer
    from reflection.patches.sources.stopping import Stopper
    from reflection.records.scope import ScopeChoice
    from reflection.report.issue_views import IssueViews
    from reflection.report.lesson_views import LessonViews
    from reflection.report.needs import Need
    from reflection.report.patch_views import PatchViews
    from reflection.report.week import Week

S_co = TypeVar("S_co", bound=Settings, default=Settings, covariant=True)


@dataclass(frozen=True)
class Engine(Generic[S_co]):
    settings: S_co
    now: Callable[[], float] = time.time

    @property
    def has_state(self) -> bool:
        """Commands that store nothing ask this first, since to open the store is to create it."""
        return (self.settings.state_dir / FILE_NAME).exists()

    @cached_property
    def store(self) -> Store:
        return Store(self.settings.state_dir)

    @cached_property
    def redact(self) -> Redactor:
        """Knows our own secrets and those of every profile, also the profiles that are not read."""
        theirs = [secret for profile in self.all_profiles() for secret in profile.secrets()]
        return Redactor([*self.settings.secrets(), *theirs])

    @cached_property
    def clock(self) -> Clock:
        zone = self.settings.schedule.timezone
        for agent in self.settings.agents:
            zone = zone or agent.timezone()
        return Clock(self.now, zone or get_localzone())

    @cached_property
    def backups(self) -> Backups:
        return Backups(self.settings.state_dir / "backups")

    @cached_property
    def writer(self) -> Writer:
        return Writer(self.store.writes, self.backups)

    @cached_property
    def planner(self) -> "Planner":
        from reflection.patches.planning import Planner

        return Planner(self.store, self.redact, self.writer, self.profiles)

    @cached_property
    def journal(self) -> "Journal":
        from reflection.patches.journal import Journal

        return Journal(self.store, self.clock, self.writer, self.profiles, self.rule_books)

    @cached_property
    def rule_books(self) -> "RuleBooks":
        from reflection.lessons.publishing import RuleBooks

        return RuleBooks(self.store, self.clock, self.owners)

    @cached_property
    def review(self) -> "Review":
        from reflection.patches.review import Review

        expire_days = self.settings.patches.expire_days
        return Review(self.store, self.clock, self.redact, self.planner, self.writer, self.journal, expire_days)

    def profiles(self) -> list[Profile]:
        """Those that are read. They are looked up each time, since the service outlives changes to them."""
        profiles = [profile for agent in self.settings.agents for profile in agent.chosen_profiles()]
        names = [profile.name for profile in profiles]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise BadSettings(say("agent.same_name", names=twice))
        return profiles

    def all_profiles(self) -> list[Profile]:
        return [profile for agent in self.settings.agents for profile in agent.all_profiles()]

    def profiles_named(self, names: list[str]) -> list[Profile]:
        """Every profile if one of the names is `all`, and the first profile if no name is given."""
        known = {profile.name: profile for profile in self.profiles()}
        if unknown := [name for name in names if name not in (*known, "all")]:
            raise BadSettings(say("settings.no_profile", unknown=unknown, known=list(known)))
        if "all" in names:
            return list(known.values())
        return [known[name] for name in dict.fromkeys(names) or list(known)[:1]]

    def approvers(self) -> set[str]:
        """As `platform:id`. Only the bot knows of any."""
        return set()

    def owners(self) -> Owners:
        owners = Owners(self.settings.owners, self.approvers(), self.profiles(), self.redact)
        if self.has_state:
            owners.remembered, owners.answers = self.store.people.by_profile(), self.store.people.answers()
        return owners

    def scanner(self) -> Scanner:
        scanner = Scanner(self.clock, self.redact, self.owners())
        if self.has_state:
            scanner.omissions = self.store.omissions.by_session()
            scanner.marks_before_rewrite = self.store.episodes.marks_before_rewrite
            scanner.counted = self.store.episodes.counted
        return scanner

    def follow_files(self) -> list[str]:
        """Takes in what was edited by hand, and the plugins' stops. Call it before lessons are listed or changed."""
        from reflection.patches.following import FileFollower

        parts = self.store, self.clock, self.redact, self.planner, self.journal, self.rule_books
        return FileFollower(*parts, self.profiles).follow_files()

    def scoper(self) -> "Scoper":
        from reflection.patches.sources.changing import LessonChanger
        from reflection.patches.sources.scoping import Scoper

        profiles = self.profiles()
        return Scoper(self.store, self.review, profiles, LessonChanger(self.store, self.planner, profiles))

    def stopper(self) -> "Stopper":
        from reflection.lessons.stop_trial import StopTrial
        from reflection.patches.sources.stopping import Stopper

        return Stopper(self.store, self.review, StopTrial(self.scanner(), self.profiles()))

    def scope_choice(self, project: str, person: str, until: str) -> "ScopeChoice":
        from reflection.lessons.choices import read_choice

        owners = self.owners()
        people = [each for profile in owners.profiles for each in owners.people_of(profile.name)] if person else []
        return read_choice(project, person, until, self.clock.day(), people)

    def importer(self) -> "Importer":
        from reflection.patches.sources.importing import Importer

        return Importer(self.store, self.clock, self.redact, self.review)

    def sharer(self) -> "Sharer":
        from reflection.patches.sources.sharing import Sharer

        return Sharer(self.store, self.review, self.profiles())

    def restorer(self) -> "Restorer":
        from reflection.patches.sources.restoring import Restorer

        return Restorer(self.store, self.clock, self.backups, self.writer, self.review)

    def set_ups(self) -> "SetUps":
        from reflection.issues.set_up import SetUps

        return SetUps(self.store, self.clock, self.settings.agents)

    def issue_views(self) -> "IssueViews":
        from reflection.report.issue_views import IssueViews

        return IssueViews(self.store, self.settings, self.set_ups())

    def lesson_views(self) -> "LessonViews":
        from reflection.report.lesson_views import LessonViews

        return LessonViews(self.store, self.clock, self.profiles(), self.owners())

    def needs(self) -> "list[Need]":
        from reflection.report.needs import Needs

        needs = Needs(self.store, self.clock, self.profiles(), self.owners(), self.issue_views(), self.patch_views())
        return needs.every(self.review.waiting())

    def week(self) -> "Week":
        from reflection.report.week import Week

        return Week(self.store, self.clock, self.profiles(), self.redact)

    def patch_views(self) -> "PatchViews":
        from reflection.report.patch_views import PatchViews

        return PatchViews(self.store, self.clock, self.profiles(), self.owners())

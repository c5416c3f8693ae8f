"""One night, from the logs to the report."""

from collections.abc import Callable

from filelock import BaseFileLock, FileLock

from reflection.engine import Engine
from reflection.forgetting.choosing import erase_deleted_conversations
from reflection.issues.counting import count_window, open_window
from reflection.issues.joining import join_issues
from reflection.issues.outages import file_outages
from reflection.issues.reading import Reader
from reflection.issues.speakers import recognise_again
from reflection.issues.verdicts import Judge
from reflection.issues.vetoes import Vetoes
from reflection.lessons.publishing import publish_lessons
from reflection.llm.models import Models, TransportFor
from reflection.patches import auto_apply
from reflection.patches.sources import agents_queue as hermes_queue
from reflection.patches.sources.drafting import Drafter
from reflection.patches.sources.follow_ups import FollowUps
from reflection.patches.sources.lessons import LessonWriter, tokens_for_a_lesson
from reflection.patches.sources.merging import offer_merge
from reflection.patches.sources.set_up import offer_cures
from reflection.patches.vanishing import notice_vanished
from reflection.records.report import Report
from reflection.records.window import Window
from reflection.report.publishing import Publisher
from reflection.store.pruning import prune
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Logs
from reflection.wording import say

Progress = Callable[[str], object]


def dream(engine: Engine, hours: int | None = None, progress: Progress = lambda _: None) -> Report:
    with one_at_a_time(engine):
        bring_quotes_up_to_date(engine)
        drafter = drafter_for(engine)

        progress(say("progress.counting"))
        window = count_failures(engine, drafter.models, hours)

        progress(say("progress.reading"))
        read_conversations(engine, drafter, window)

        look_after_old_patches(engine, drafter, window)
        look_into_missing_tools(engine)

        progress(say("progress.drafting"))
        left_in_hermes = make_new_patches(engine, drafter, window) if engine.settings.patches.enabled else 0

        publisher = Publisher(engine.store, engine.clock, engine.settings, engine.issue_views(), engine.owners())
        report = publisher.publish(window, drafter.models, len(engine.review.waiting()), left_in_hermes)
        prune(engine.store, engine.clock, engine.settings.reports)
        engine.store.wipe()
        return report


def bring_quotes_up_to_date(engine: Engine) -> None:
    """Since the last dream a conversation may have been deleted, or it may have turned out who the owner is."""
    with engine.review.journal.locked():
        erase_deleted_conversations(engine.store, engine.profiles(), engine.settings.reports, engine.clock.now())
        recognise_again(engine.store, engine.owners())


def count_failures(engine: Engine, models: Models, hours: int | None) -> Window:
    """Code files every failed call under an issue, and notes which work succeeded. No model is asked."""
    profiles = engine.profiles()
    window = open_window(engine.store, engine.clock, profiles, hours or engine.settings.window_hours)
    count_window(engine.store, engine.scanner(), models, profiles, window)
    file_outages(engine.store, engine.clock, engine.redact, profiles, window)
    return window


def read_conversations(engine: Engine, drafter: Drafter, window: Window) -> None:
    """The model takes notes on what it has not read yet, and joins them to the failures and to earlier nights."""
    if engine.settings.model == "none":
        return
    budget = drafter.models.budget
    with budget.capped_at(budget.limit - tokens_for_a_lesson(budget)):
        Reader(engine.store, drafter.logs, drafter.models, drafter.knowledge, window.until).read_what_waits()
        join_issues(engine.store, drafter.models, engine.redact, window.until)


def look_after_old_patches(engine: Engine, drafter: Drafter, window: Window) -> None:
    """Finds out which patches still stand, and whether each issue has stopped. The plugin is told of changes."""
    engine.review.tidy()
    notice_vanished(engine.review, window.last_dream)
    judge_issues(engine, drafter, window)
    auto_apply.take_back_harm(engine.review)
    with engine.review.journal.locked():
        window.warnings += publish_lessons(engine.store, engine.profiles())


def judge_issues(engine: Engine, drafter: Drafter, window: Window) -> None:
    """Code counts the chances. The model may only veto "fixed"."""
    vetoes = Vetoes(engine.store, engine.clock, drafter.models, drafter.logs)
    Judge(engine.store, engine.clock, window, engine.settings.window_hours, vetoes).update_verdicts()


def look_into_missing_tools(engine: Engine) -> None:
    """Runs before lessons are drafted: if a setting can supply the tool, the agent needs no workaround."""
    issues, answers = engine.set_up().ask_about_open_issues()
    if engine.settings.patches.enabled:
        offer_cures(engine.review, issues, answers)


def make_new_patches(engine: Engine, drafter: Drafter, window: Window) -> int:
    """Returns how many records in Hermes's own queue could not become cards."""
    FollowUps(drafter).offer_next_steps()
    offer_merge(engine.review, drafter.models)
    lessons = LessonWriter(drafter, window.warnings).offer_lessons()
    if engine.settings.patches.auto_apply:
        auto_apply.apply_the_safest(engine.review, lessons)
    return hermes_queue.take_in(engine.review)


def one_at_a_time(engine: Engine) -> BaseFileLock:
    """The lock that keeps two dreams from running at once."""
    return FileLock(engine.store.path.with_name("dream.lock"), is_singleton=True)


def drafter_for(engine: Engine, transport_for: TransportFor | None = None) -> Drafter:
    """Gathers what asking a model takes: the models with a fresh budget, the logs, and what each agent knows."""
    profiles = engine.profiles()
    knowledge = {each.name: Knowledge(each, engine.redact, engine.settings.principles) for each in profiles}
    models = Models(engine.settings, profiles, engine.redact, transport_for)
    return Drafter(engine.review, models, Logs(engine.scanner(), lambda: profiles), knowledge, engine.settings.hermes)

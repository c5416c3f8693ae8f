"""One night, from the logs to the report."""

from collections.abc import Callable

from filelock import BaseFileLock, FileLock

from reflection.engine import Engine
from reflection.forgetting.choosing import erase_deleted_conversations
from reflection.issues.counting import count_window, open_window
from reflection.issues.joining import join_issues
from reflection.issues.outages import file_outages
from reflection.issues.speakers import recognise_again
from reflection.issues.verdicts import Judge
from reflection.llm.models import Models
from reflection.patches import auto_apply
from reflection.patches.sources import agents_queue
from reflection.patches.sources.nightly import tokens_for_a_lesson
from reflection.patches.sources.set_up import offer_settings
from reflection.records.report import Report
from reflection.records.window import Window
from reflection.renaming.following import follow_renames, outdated_settings
from reflection.report.publishing import Publisher
from reflection.store.pruning import prune
from reflection.wording import say
from reflection.workshop import Workshop

Progress = Callable[[str], object]


def dream(engine: Engine, hours: int | None = None, progress: Progress = lambda _: None) -> Report:
    with one_at_a_time(engine):
        follow_renames(engine)
        bring_quotes_up_to_date(engine)
        workshop = Workshop(engine)

        progress(say("progress.counting"))
        window = count_failures(engine, workshop.models, hours)
        window.warnings += outdated_settings(engine)

        progress(say("progress.reading"))
        read_conversations(engine, workshop, window)

        look_after_old_patches(engine, workshop, window)
        look_into_the_set_up(engine)

        progress(say("progress.drafting"))
        left_in_queues = make_new_patches(engine, workshop, window) if engine.settings.patches.enabled else 0

        publisher = Publisher(
            engine.store, engine.clock, engine.settings, engine.issue_views(), engine.week(), engine.needs()
        )
        report = publisher.publish(window, workshop.models, left_in_queues)
        prune(engine.store, engine.clock, engine.settings.reports)
        engine.store.wipe_erased_text()
        return report


def bring_quotes_up_to_date(engine: Engine) -> None:
    """Since the last dream a conversation may have been deleted, or it may have turned out who the owner is."""
    with engine.journal.locked():
        erase_deleted_conversations(engine.store, engine.profiles(), engine.settings.reports, engine.clock.now())
        recognise_again(engine.store, engine.owners())


def count_failures(engine: Engine, models: Models, hours: int | None) -> Window:
    """Code files every failed call under an issue, and notes which work succeeded. No model is asked."""
    profiles = engine.profiles()
    window = open_window(engine.store, engine.clock, profiles, hours or engine.settings.window_hours)
    count_window(engine.store, engine.scanner(), models, profiles, window, afresh=hours is not None)
    file_outages(engine.store, engine.clock, engine.redact, profiles, window)
    return window


def read_conversations(engine: Engine, workshop: Workshop, window: Window) -> None:
    """The model takes notes on what it has not read yet, and joins them to the failures and to earlier nights."""
    if engine.settings.model == "none":
        return
    budget = workshop.models.budget
    with budget.capped_at(budget.limit - tokens_for_a_lesson(budget)):
        workshop.reader.read_what_waits(window.until)
        join_issues(engine.store, workshop.models, engine.redact, window.until)


def look_after_old_patches(engine: Engine, workshop: Workshop, window: Window) -> None:
    """Finds out what stands in the lessons' files, and whether each issue has stopped."""
    engine.review.tidy()
    window.warnings += engine.follow_files()
    judge_issues(engine, workshop, window)
    auto_apply.take_back_harm(engine.store, engine.clock, engine.review)


def judge_issues(engine: Engine, workshop: Workshop, window: Window) -> None:
    """Code counts the chances. The model may only veto "fixed"."""
    Judge(engine.store, engine.clock, window, engine.settings.window_hours, workshop.vetoes).update_verdicts()


def look_into_the_set_up(engine: Engine) -> None:
    """Runs before lessons are drafted: if a setting can supply a missing tool, the agent needs no workaround."""
    changes = engine.set_ups().look_into_open_issues()
    if engine.settings.patches.enabled:
        for change in changes:
            offer_settings(engine.store, engine.review, engine.profiles(), change)


def make_new_patches(engine: Engine, workshop: Workshop, window: Window) -> int:
    """Returns how many records in the agents' own queues could not become cards."""
    workshop.upkeep.offer_changes()
    workshop.follow_ups.offer_next_steps()
    new_patches = workshop.lesson_writer.offer_lessons(window.warnings)
    if engine.settings.patches.auto_apply:
        auto_apply.apply_the_safest(engine.store, engine.clock, engine.review, new_patches)
    return agents_queue.take_in(engine.store, engine.review, engine.profiles())


def one_at_a_time(engine: Engine) -> BaseFileLock:
    """The lock that keeps two dreams from running at once."""
    return FileLock(engine.store.path.with_name("dream.lock"), is_singleton=True)

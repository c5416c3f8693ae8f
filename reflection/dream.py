"""One night, from the logs to the report."""

from collections.abc import Callable

from filelock import BaseFileLock, FileLock

from reflection.engine import Engine
from reflection.issues import tracking
from reflection.llm.models import Models, connect
from reflection.patches import review
from reflection.patches.sources import auto_apply, inbox, teaching, unlearning
from reflection.records.report import Finding, Report
from reflection.report import reporting
from reflection.store.pruning import prune
from reflection.study.diagnose import diagnose
from reflection.study.observe import observe
from reflection.window import Window, read_window
from reflection.wording import say

Progress = Callable[[str], object]


def dream(engine: Engine, hours: int | None = None, progress: Progress = lambda _: None) -> Report:
    with one_at_a_time(engine):
        models = connect(engine.settings, engine.profiles(), engine.redact)

        progress(say("progress.reading"))
        window = read_window(engine, hours, models)

        progress(say("progress.reflecting"))
        findings = reflect(engine, models, window)

        progress(say("progress.drafting"))
        look_after_old_patches(engine)
        left_in_hermes = make_new_patches(engine, models, window) if engine.settings.patches.enabled else 0

        report = reporting.publish(engine, window, models, findings, left_in_hermes)
        prune(engine)
        return report


def one_at_a_time(engine: Engine) -> BaseFileLock:
    return FileLock(engine.store.path.with_name("dream.lock"), is_singleton=True)


def reflect(engine: Engine, models: Models, window: Window) -> list[Finding]:
    """Code counts, and the model explains."""
    with engine.store.transaction():
        tracking.record(engine, window)
        tracking.update(engine, tonight=window.until)
    diagnose(engine, models, reporting.issues_in(engine, window))
    findings = observe(engine, models, window)
    if any(model.answered for model in models):  # it may have merged issues, or found more
        tracking.update(engine, tonight=window.until)
    return findings


def look_after_old_patches(engine: Engine) -> None:
    review.tidy(engine)
    unlearning.notice_gone(engine)
    auto_apply.take_back_harm(engine)


def make_new_patches(engine: Engine, models: Models, window: Window) -> int:
    """Returns how many records in Hermes's own queue could not become cards."""
    unlearning.offer_removals(engine)
    tonight = teaching.teach(engine, models, window, reporting.issues_in(engine, window))
    if engine.settings.patches.auto_apply:
        auto_apply.apply_the_safest(engine, tonight)
    return inbox.take_in(engine)

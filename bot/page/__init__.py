"""The report as one self-contained HTML page: no script, no outside resource, and charts as inline SVG."""

import re
from base64 import b64encode
from collections.abc import Set
from functools import partial
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from bot.page import issues, overview, patches
from bot.page.shortlist import shortlist
from reflection.engine import Engine
from reflection.privacy.audience import Audience, may_see
from reflection.report.history import histories
from reflection.report.quotes import where_from
from reflection.report.stops import in_words
from reflection.report.titles import cause_of, title_of
from reflection.wording import say

TEMPLATES = Path(__file__).parent / "templates"
NEEDS_SHOWN, FINDINGS_SHOWN, FILES_SHOWN = 60, 12, 20
CODE = re.compile(r"`+([^`]+)(?:`+|(?<=…)$)")  # words that were cut short may have lost the closing backtick


def render(engine: Engine) -> str:
    store, clock = engine.store, engine.clock
    issue_views, patch_views = engine.issue_views(), engine.patch_views()
    issue_lists = issues.gather(store, clock, issue_views)
    lesson_views = engine.lesson_views()
    patch_lists = patches.gather(store, lesson_views, engine.review.waiting())
    last_night = store.dreams.last(until=clock.now())
    days = store.episodes.totals_by_day()
    findings = store.findings.since(0)
    files = [file for file in histories(store) if file.writes[0].kind != "settings"]
    style = (TEMPLATES / "style.css").read_text(encoding="utf-8")
    ids = issue_lists.ids | patch_lists.ids
    template = _environment(engine, ids).get_template("page.html")
    return template.render(
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),  # the policy allows this style and no other
        now=clock.now(),
        last_night=last_night,
        gap=overview.gap_in_data(clock, last_night, days) if last_night else None,
        calls=overview.rate(clock, [(each.day, each.calls, each.failures) for each in days]),
        corrections=overview.rate(clock, [(each.day, each.read, each.corrected) for each in days]),
        tokens=overview.tokens(store, clock),
        needs=shortlist(engine.needs(), NEEDS_SHOWN),
        ids=ids,
        issues=issue_lists,
        issue_views=issue_views,
        patches=patch_lists,
        patch_views=patch_views,
        lesson_views=lesson_views,
        files=shortlist(sorted(files, key=lambda file: -abs(file.from_patches)), FILES_SHOWN),
        optimizations=shortlist([each for each in findings if each.principle is None], FINDINGS_SHOWN),
        alignments=shortlist([each for each in findings if each.principle is not None], FINDINGS_SHOWN),
    )


def _environment(engine: Engine, ids: Set[str]) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        say=say,
        title_of=title_of,
        may_see=partial(may_see, Audience.OTHERS),
        where_from=where_from,
        cause_of=cause_of,
        stop_in_words=in_words,
        percent=lambda share: f"{round(100 * share, 1):g}%",
    )
    environment.filters.update(
        day=engine.clock.day,
        minute=lambda at: engine.clock.local(at).strftime("%Y-%m-%d %H:%M"),
        marked_up=partial(_marked_up, ids),
        with_code=_with_code,
    )
    return environment


def _with_code(words: str) -> Markup:
    """For a lesson or a title: what stands between backticks is set apart, and nothing becomes a link."""
    return Markup(CODE.sub(r"<code>\1</code>", str(escape(words))))


def _marked_up(ids: Set[str], words: str) -> Markup:
    """For our own sentences, never for quoted text: sets commands apart, and links each id that is on the page."""

    def mark_up(found: re.Match[str]) -> str:
        if command := found[1]:
            return f"<kbd>{command}</kbd>"
        return f'<a href="#{found[0]}">{found[0]}</a>' if found[0] in ids else found[0]

    return Markup(re.sub(r"`([^`]+)`|(?:issue|patch)-\d+", mark_up, str(escape(words))))

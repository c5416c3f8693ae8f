"""The report as one self-contained HTML page: no script, no outside resource, and charts as inline SVG."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.chat import cards
from bot.page import issues, overview, patches
from bot.page.shortlist import shortlist
from reflection.engine import Engine
from reflection.wording import say

TEMPLATES = Path(__file__).parent / "templates"
FINDINGS_SHOWN = 12


def render(engine: Engine) -> str:
    store = engine.store
    episodes, nights, findings, report = store.episodes(), store.nights(), store.findings(since=0), store.report()
    style = (TEMPLATES / "style.css").read_text(encoding="utf-8")
    template = _environment(engine).get_template("page.html")
    return template.render(
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),  # the policy allows this style and no other
        now=engine.clock.now(),
        last_night=nights[-1] if nights else None,
        warnings=report.warnings if report else [],
        calls=overview.calls(engine, episodes),
        tokens=overview.tokens(engine, nights),
        issues=issues.gather(engine, episodes),
        waiting=patches.waiting(engine),
        applied=patches.applied(engine),
        skills=patches.growth(engine),
        optimizations=shortlist([each for each in findings if each.principle is None], FINDINGS_SHOWN),
        alignments=shortlist([each for each in findings if each.principle is not None], FINDINGS_SHOWN),
    )


def _environment(engine: Engine) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(say=say, diffs_of=patches.diffs_of, rehearsal_line=cards.rehearsal_line)
    environment.filters.update(
        day=engine.clock.day,
        minute=lambda at: engine.clock.local(at).strftime("%Y-%m-%d %H:%M"),
        percent=lambda share: f"{round(100 * share, 1):g}%",
    )
    return environment

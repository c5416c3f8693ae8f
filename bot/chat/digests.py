"""Looking back, in words that suit both a chat and a terminal: issues, reasons, history and status."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from bot.chat import cards
from bot.posts import Post, TextBlock, note, quote, text
from bot.service import health, schedule
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.files.history import SkillHistory, histories
from reflection.patches import review
from reflection.records.base import DAY
from reflection.records.issue import Issue
from reflection.records.patch import Write
from reflection.report.summary import MARKS, headline, plain, scorecard
from reflection.wording import say

ISSUES_IN_CHAT = 12
RECENT_IN_CHAT = 8


def issues(engine: Engine) -> Post:
    notable = [issue for issue in engine.store.issues() if issue.notable]
    ranked = sorted(notable, key=lambda issue: (issue.muted, issue.stopped))
    if not ranked:
        return note(say("digest.no_issues"))
    lines = [_issue_line(issue) for issue in ranked[:ISSUES_IN_CHAT]]
    if len(ranked) > len(lines):
        lines.append(say("digest.more_issues", n=len(ranked) - len(lines)))
    return note("\n".join([*lines, say("digest.issues_hint", id=ranked[0].id)]))


def why(engine: Engine, name: str) -> Post:
    """The evidence behind a patch, or behind an issue if it is named as one."""
    if name.lower().lstrip("#").startswith("issue"):
        return Post(blocks=list(_evidence(engine, engine.store.issue(name))))
    patch = engine.store.patch(name)
    blocks = [TextBlock("title", say("card.title", id=patch.id, skill=plain(patch.skill))), quote(patch.skill_name)]
    if patch.reason:
        blocks.append(quote(patch.reason))
    if patch.rehearsal:
        blocks.append(text(cards.rehearsal_line(patch.rehearsal)))
    blocks += _evidence(engine, engine.store.issue(patch.issue)) if patch.issue else [text(say("digest.no_evidence"))]
    return Post(blocks=blocks)


def history(engine: Engine, skill: str = "", limit: int | None = RECENT_IN_CHAT) -> Post:
    """Each skill's changes, and how much they made it grow. `limit` keeps the latest skills, and changes of each."""
    files = [each for each in histories(engine) if skill in ("", each.skill) or each.path.endswith(f"/{skill}")]
    if not files:
        return note(say("digest.no_such_history" if skill else "digest.no_history"))
    latest = sorted(files, key=lambda each: -each.writes[-1].id)[:limit]
    blocks = [block for each in latest for block in _changes(engine, each, limit)]
    if len(files) > len(latest):
        blocks.append(text(say("digest.more_skills", n=len(files) - len(latest))))
    return Post(blocks=blocks)


def status_of(engine: Engine[BotSettings]) -> dict[str, Any]:
    nights = engine.store.nights()
    last = nights[-1] if nights else None
    return {
        "running": health.is_running(engine.store),
        "last_dream": engine.clock.local(last.at).isoformat(timespec="seconds") if last else None,
        "model_status": last.model_status if last else None,
        "next_dream": engine.clock.local(max(schedule.next_dream(engine), engine.clock.now())).isoformat(
            timespec="seconds"
        ),
        "channels": health.of_channels(engine.store, engine.settings.channels),
        "patches_waiting": len(review.waiting(engine)),
        "posts_waiting": health.posts_waiting(engine.store),
        "tokens_last_dream": last.metrics.tokens if last else 0,
        "tokens_30_days": engine.store.tokens_since(engine.clock.now() - 30 * DAY),
        "warnings": report.warnings if (report := engine.store.report()) else [],
    }


def status(engine: Engine[BotSettings]) -> Post:
    facts = status_of(engine)
    last_dream = say("digest.no_dream")
    if facts["last_dream"]:
        model = say(f"model_status.{facts['model_status']}")
        last_dream = say("digest.last_dream", time=_to_the_minute(facts["last_dream"]), model=model)
    lines = [
        say("digest.running" if facts["running"] else "digest.not_running"),
        last_dream,
        say("digest.next_dream", time=_to_the_minute(facts["next_dream"])),
        say("digest.queue", **facts),
        say("digest.tokens", **facts),
    ]
    blocks = [text("\n".join(lines))]
    for name, problem in facts["channels"].items():
        wording = "channel_problem" if problem else "channel_ok" if facts["running"] else "channel_idle"
        blocks += note(say(f"digest.{wording}", channel=say(f"channel.{name}")), problem or "").blocks
    if facts["warnings"]:
        blocks += [text(say("digest.warnings")), quote("\n".join(facts["warnings"][:5]))]
    return Post(blocks=blocks)


def week(engine: Engine) -> Post:
    """What comes before the file, for `/report`."""
    return Post(blocks=[text(scorecard(engine) + "\n"), *issues(engine).blocks])


def _to_the_minute(iso_time: str) -> str:
    return f"{datetime.fromisoformat(iso_time):%Y-%m-%d %H:%M}"


def _issue_line(issue: Issue) -> str:
    mark = "🔕" if issue.muted else "✅" if issue.status == "fixed" else MARKS[issue.severity]
    status = say(f"status.{issue.status}")
    return say("digest.issue", mark=mark, id=issue.id, title=headline(issue), episodes=issue.episodes, status=status)


def _evidence(engine: Engine, issue: Issue) -> Iterator[TextBlock]:
    yield TextBlock("title", _issue_line(issue))
    yield quote(issue.root_cause)
    counts = issue.model_dump(include={"count", "episodes", "days", "wasted"})
    yield text(say("digest.counts", profiles=[*map(plain, issue.profiles)], **counts))
    if issue.after and issue.after.chances:
        yield text(say("digest.before_after", before=issue.before, after=issue.after))
    if issue.with_lesson:
        yield text(
            say("digest.with_lesson", tally=issue.with_lesson, before=issue.wasted_before, after=issue.wasted_after)
        )
    for excerpt in dict.fromkeys(each.excerpt for each in issue.evidence):
        places = [f"{each.profile} · {each.session}" for each in issue.evidence if each.excerpt == excerpt]
        yield quote("\n".join([excerpt, *(f"  {place}" for place in places)]))
    yield from cards.what_worked(engine.store.incidents(issue, cards.RECENT_INCIDENTS))
    if issue.todo:
        yield from (text(say("digest.todo")), quote(issue.todo))


def _changes(engine: Engine, file: SkillHistory, limit: int | None) -> Iterator[TextBlock]:
    names = {"skill": plain(file.skill), "profile": plain(file.profile)}
    yield TextBlock("title", say("digest.skill", size=file.size, growth=file.from_patches, **names))
    yield text("\n".join(_write_line(engine, write) for write in (file.writes[-limit:] if limit else file.writes)))


def _write_line(engine: Engine, write: Write) -> str:
    by = plain(write.by) if write.by else say("card.automatically")
    line = say(f"digest.{write.action}", time=cards.when(engine, write.at), id=write.patch, by=by, growth=write.growth)
    return line + (say("digest.backup", number=write.id) if write.before else "")

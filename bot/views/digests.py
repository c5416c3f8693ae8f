"""Looking back, in words that suit both a chat and a terminal: issues, reasons, lessons and history."""

from collections.abc import Container, Iterator

from bot.ids import leading_ids, narrow
from bot.posts import Post, TextBlock, blocks_of, quote, text, text_post
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.privacy.audience import Audience, may_see
from reflection.records.issue import Issue
from reflection.records.patch import Patch, Write
from reflection.report import search
from reflection.report.history import FileHistory, histories
from reflection.report.quotes import Statement
from reflection.report.summary import MARKS, scorecard
from reflection.report.titles import plain, title_of
from reflection.wording import say

ISSUES_IN_CHAT = 12
RECENT_IN_CHAT = 8
LESSONS_IN_CHAT = 15


def issues(engine: Engine) -> Post:
    ranked = sorted(engine.store.issues.notable(), key=lambda issue: (issue.muted, issue.verdict.has_stopped))
    if not ranked:
        return text_post(say("digest.no_issues"))
    lines = [_issue_line(engine, issue) for issue in ranked[:ISSUES_IN_CHAT]]
    if len(ranked) > len(lines):
        lines.append(say("digest.more_issues", n=len(ranked) - len(lines)))
    return text_post("\n".join([*lines, say("digest.issues_hint", id=ranked[0].id)]))


def why(engine: Engine, words: str, audience: Audience = Audience.OWNER) -> Post:
    """The evidence behind a patch (`41`), an issue (`issue-7`), or whatever holds the words."""
    store = engine.store
    is_issue = narrow(words).lower().lstrip("#").startswith("issue")
    ids, rest = leading_ids(words, "issue" if is_issue else "patch")
    found: list[Issue | Patch]
    if not words.strip():
        raise Refused(say("digest.why_what"))
    if len(ids) == 1 and not rest.strip():
        found = [store.issues.get(ids[0]) if is_issue else store.patches.get(ids[0])]
    else:
        found = [*search.issues_holding(store, words), *search.patches_holding(store, words)]
    if not (shown := [each for each in found if may_see(audience, each)]):
        raise Refused(say("digest.private" if found and ids else "digest.nothing_matches"))
    best, *others = shown[:RECENT_IN_CHAT]
    if isinstance(best, Issue):
        blocks = _about_issue(engine, best)
    else:
        issue = store.issues.get(best.issue) if best.issue else None
        blocks = _about_patch(engine, best, issue if issue and may_see(audience, issue) else None)
    also = [text(say("digest.also_matches", ids=[each.id for each in others]))] if others else []
    return Post(blocks=blocks + also)


def lessons(
    engine: Engine, audience: Audience = Audience.OWNER, limit: int | None = LESSONS_IN_CHAT, undo: str = "/undo"
) -> Post:
    views = engine.patch_views()
    if not (every := views.lessons(audience)):
        return text_post(say("digest.no_lessons"))
    blocks = []
    for lesson in every[:limit]:
        view = views.lesson_view(lesson)
        blocks += [TextBlock("title", view.place), quote(view.text), text(view.track_record + "\n")]
    more = [text(say("digest.more_lessons", n=len(every) - limit))] if limit and len(every) > limit else []
    return Post(blocks=[*blocks, *more, text(say("digest.lessons_hint", undo=undo, number=every[0].number))])


def history(engine: Engine, name: str = "", limit: int | None = RECENT_IN_CHAT) -> Post:
    """Each file's changes, and how much they made it grow. `limit` keeps the latest files, and changes of each."""
    every = histories(engine.store)
    files = [each for each in every if name in ("", each.name) or each.path.endswith(f"/{name}")]
    latest = sorted(files, key=lambda each: -each.writes[-1].id)[:limit]
    blocks = [block for each in latest for block in _changes(engine, each, limit)]
    if len(files) > len(latest):
        blocks.append(text(say("digest.more_skills", n=len(files) - len(latest))))
    if orphans := _orphan_lines(engine, every, name)[:limit]:
        blocks += [text(say("digest.orphans")), quote("\n".join(orphans))]
    return Post(blocks=blocks) if blocks else text_post(say("digest.no_such_history" if name else "digest.no_history"))


def week(engine: Engine) -> Post:
    """What comes before the file, for `/report`."""
    return Post(blocks=[text(scorecard(engine.store, engine.clock, engine.clock.now()) + "\n"), *issues(engine).blocks])


def _issue_line(engine: Engine, issue: Issue) -> str:
    views = engine.issue_views()
    is_mended = issue.verdict.status == "fixed" or issue.cleared_at or views.is_corrected_memory(issue)
    mark = "🔕" if issue.muted else "✅" if is_mended else MARKS[issue.severity]
    words = {"title": plain(title_of(issue)), "status": views.status(issue)}
    return say("digest.issue", mark=mark, id=issue.id, times=issue.counts.times, **words)


def _about_issue(engine: Engine, issue: Issue, quoted_above: Container[str] = ()) -> list[TextBlock]:
    evidence = [each for each in engine.issue_views().evidence(issue) if each.quote not in quoted_above]
    return [TextBlock("title", _issue_line(engine, issue)), *blocks_of(evidence)]


def _about_patch(engine: Engine, patch: Patch, issue: Issue | None) -> list[TextBlock]:
    views = engine.patch_views()
    view = views.view(patch)
    statements = [Statement(view.scope, views.lesson_text(patch)), *view.why]
    if not any(patch.reason in each.quote for each in statements):
        statements.append(Statement(quote=patch.reason))
    if patch.check and patch.check.outcome == "passed":
        statements.append(Statement(say("digest.checked")))
    statements.append(Statement(view.outcome))
    if patch.status == "applied" and patch.is_a_lesson:
        statements.append(Statement(views.track_record(patch)))
    blocks = [TextBlock("title", view.title), *blocks_of(statements)]
    return blocks + (_about_issue(engine, issue, {each.quote for each in statements} - {""}) if issue else [])


def _changes(engine: Engine, file: FileHistory, limit: int | None) -> Iterator[TextBlock]:
    names = {"skill": plain(file.name), "profile": plain(file.profile)}
    yield TextBlock("title", say("digest.skill", size=file.size, growth=file.from_patches, **names))
    yield text("\n".join(_write_line(engine, write) for write in (file.writes[-limit:] if limit else file.writes)))


def _orphan_lines(engine: Engine, files: list[FileHistory], name: str) -> list[str]:
    """The backups that the database does not know, as after it was lost. The newest first."""
    known = {write.backup for file in files for write in file.writes}
    orphans = [each for each in reversed(engine.review.writer.backups.every()) if each.file_name not in known]
    return [say("digest.orphan", **each._asdict()) for each in orphans if name in ("", each.name)]


def _write_line(engine: Engine, write: Write) -> str:
    by, time = plain(write.by) if write.by else say("card.automatically"), engine.clock.short(write.at)
    line = say(f"digest.{write.action}", time=time, id=write.patch, by=by, growth=write.growth)
    return line + (say("digest.backup", number=write.id) if write.before and write.kind != "settings" else "")

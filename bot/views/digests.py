"""Looking back, in words that suit both a chat and a terminal: issues, lessons and the evidence for each."""

from collections.abc import Container

from bot.ids import half_width, leading_ids
from bot.posts import Post, TextBlock, blocks_of, quote, text, text_post
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.privacy.audience import Audience, may_see
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.report import search
from reflection.report.needs import Need
from reflection.report.patch_views import words_of
from reflection.report.quotes import Statement
from reflection.report.summary import MARKS
from reflection.report.titles import plain, title_of
from reflection.store import Store
from reflection.wording import say

ISSUES_IN_CHAT = 12
MATCHES_NAMED = 8
LESSONS_IN_CHAT = 15


def needs(every: list[Need]) -> Post:
    shown = every[:ISSUES_IN_CHAT]
    lines = [
        say("digest.need", kind=say(f"need_kind.{each.kind}"), words=plain(each.words), action=each.action)
        for each in shown
    ]
    more = [say("digest.more_issues", n=len(every) - len(shown))] if len(every) > len(shown) else []
    return Post(blocks=[TextBlock("title", say("page.needs_you")), text("\n".join(lines + more))])


def issues(engine: Engine, *, settled_too: bool = False) -> Post:
    views, notable = engine.issue_views(), engine.store.issues.notable()
    still_open = list(filter(views.is_open, notable))
    settled = [issue for issue in notable if issue not in still_open]
    ranked = [*still_open, *settled] if settled_too else still_open
    lines = [_issue_line(engine, issue) for issue in ranked[: ISSUES_IN_CHAT * (1 + settled_too)]]
    if len(ranked) > len(lines):
        lines.append(say("digest.more_issues", n=len(ranked) - len(lines)))
    if ranked:
        lines.append(say("digest.issues_hint", id=ranked[0].id))
    if settled and not settled_too:
        lines.append(say("digest.settled", n=len(settled)) if ranked else say("digest.all_settled", n=len(settled)))
    return text_post("\n".join(lines) or say("digest.no_issues"))


def why(engine: Engine, words: str, audience: Audience = Audience.OWNER) -> Post:
    """The evidence behind a patch (`41`), an issue (`issue-7`), or whatever holds the words."""
    if not words.strip():
        raise Refused(say("digest.why_what"))
    best, *others = _matching(engine.store, words, audience)[:MATCHES_NAMED]
    blocks = _about_issue(engine, best) if isinstance(best, Issue) else _about_patch(engine, best, audience)
    if others:
        blocks.append(text(say("digest.also_matches", ids=[each.id for each in others])))
    return Post(blocks=blocks)


def lessons(
    engine: Engine, audience: Audience = Audience.OWNER, limit: int | None = LESSONS_IN_CHAT, undo: str = "/undo"
) -> Post:
    views = engine.lesson_views()
    if not (every := views.learnt(audience)):
        return text_post(say("digest.no_lessons"))
    blocks = []
    for lesson in every[:limit]:
        view = views.view(lesson)
        blocks += [
            TextBlock("title", view.place),
            quote(f"{view.text}\n{view.stop}".strip()),
            text(view.track_record + "\n"),
        ]
    if limit and len(every) > limit:
        blocks.append(text(say("digest.more_lessons", n=len(every) - limit)))
    blocks.append(text(say("digest.lessons_hint", undo=undo, number=every[0].patch.number)))
    return Post(blocks=blocks)


def week(engine: Engine) -> Post:
    """What comes before the file, for `/report`."""
    return Post(blocks=[text(engine.week().card() + "\n"), *issues(engine).blocks])


def _matching(store: Store, words: str, audience: Audience) -> list[Issue | Patch]:
    """What the words name or are found in, as far as the audience may see it. Raises Refused if that is nothing."""
    is_issue = half_width(words).lower().lstrip("#").startswith("issue")
    ids, rest = leading_ids(words, "issue" if is_issue else "patch")
    found: list[Issue | Patch]
    if len(ids) == 1 and not rest.strip():
        found = [store.issues.get(ids[0]) if is_issue else store.patches.get(ids[0])]
    else:
        found = [*search.issues_holding(store, words), *search.patches_holding(store, words)]
    if visible := [each for each in found if may_see(audience, each)]:
        return visible
    raise Refused(say("digest.private" if found and ids else "digest.nothing_matches"))


def _issue_line(engine: Engine, issue: Issue) -> str:
    views = engine.issue_views()
    is_mended = issue.verdict.status == "fixed" or issue.cleared_at or views.is_corrected_memory(issue)
    if issue.muted:
        mark = "🔕"
    elif is_mended:
        mark = "✅"
    else:
        mark = MARKS[issue.severity]
    title, status = plain(title_of(issue)), views.status(issue)
    return say("digest.issue", mark=mark, id=issue.id, title=title, times=issue.counts.times, status=status)


def _about_issue(engine: Engine, issue: Issue, quoted_above: Container[str] = ()) -> list[TextBlock]:
    evidence = [each for each in engine.issue_views().evidence(issue) if each.quote not in quoted_above]
    return [TextBlock("title", _issue_line(engine, issue)), *blocks_of(evidence)]


def _about_patch(engine: Engine, patch: Patch, audience: Audience) -> list[TextBlock]:
    views = engine.patch_views()
    view = views.view(patch)
    statements = [Statement(view.scope, words_of(patch)), *view.why, *view.stop]
    if not any(patch.reason in each.quote for each in statements):
        statements.append(Statement(quote=patch.reason))
    if patch.check and patch.check.outcome == "passed":
        statements.append(Statement(say("digest.checked")))
    statements.append(Statement(view.outcome))
    if patch.status == "applied" and (lesson := engine.store.lessons.worded_by(patch)):
        statements.append(Statement(engine.lesson_views().track_record(lesson)))
    blocks = [TextBlock("title", view.title), *blocks_of(statements)]
    if patch.issue and may_see(audience, issue := engine.store.issues.get(patch.issue)):
        blocks += _about_issue(engine, issue, quoted_above={each.quote for each in statements if each.quote})
    return blocks

"""The changes that patches have made to each file, and their backups."""

from collections.abc import Iterator

from bot.posts import Post, TextBlock, quote, text, text_post
from reflection.clock import Clock
from reflection.engine import Engine
from reflection.records.patch import Write
from reflection.report.history import FileHistory, histories
from reflection.report.titles import plain
from reflection.wording import say

RECENT_IN_CHAT = 8


def history(engine: Engine, name: str = "", limit: int | None = RECENT_IN_CHAT) -> Post:
    """Each file's changes, and how much they made it grow. `limit` keeps the latest files, and changes of each."""
    every = histories(engine.store)
    files = [each for each in every if name in ("", each.name) or each.path.endswith(f"/{name}")]
    latest = sorted(files, key=lambda each: -each.writes[-1].id)[:limit]
    blocks = [block for each in latest for block in _changes(engine.clock, each, limit)]
    if len(files) > len(latest):
        blocks.append(text(say("digest.more_skills", n=len(files) - len(latest))))
    if orphans := _orphan_lines(engine, every, name)[:limit]:
        blocks += [text(say("digest.orphans")), quote("\n".join(orphans))]
    return Post(blocks=blocks) if blocks else text_post(say("digest.no_such_history" if name else "digest.no_history"))


def _changes(clock: Clock, file: FileHistory, limit: int | None) -> Iterator[TextBlock]:
    skill, profile = plain(file.name), plain(file.profile)
    yield TextBlock(
        "title", say("digest.skill", skill=skill, profile=profile, size=file.size, growth=file.from_patches)
    )
    latest = file.writes[-limit:] if limit else file.writes
    yield text("\n".join(_write_line(clock, write) for write in latest))


def _orphan_lines(engine: Engine, files: list[FileHistory], name: str) -> list[str]:
    """The backups that the database does not know, as after it was lost. The newest first."""
    known = {write.backup for file in files for write in file.writes}
    orphans = [each for each in reversed(engine.backups.every()) if each.file_name not in known]
    return [say("digest.orphan", **each._asdict()) for each in orphans if name in ("", each.name)]


def _write_line(clock: Clock, write: Write) -> str:
    by = plain(write.by) if write.by else say("card.automatically")
    line = say(f"digest.{write.action}", time=clock.short(write.at), id=write.patch, by=by, growth=write.growth)
    if write.before and write.kind != "settings":
        line += say("digest.backup", number=write.id)
    return line

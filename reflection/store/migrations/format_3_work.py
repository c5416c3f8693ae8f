"""The part of the upgrade from format 2 that concerns verdicts. Format 2 named work loosely, such as `run:cp`.

Its successes stay in each issue's counts, under the unknown work `?`, and prove nothing. Only the name of a
missing tool or program was exact, and is carried over.
"""

from reflection.detect.work import exactly
from reflection.store.database import Database

MISSING = """SELECT id FROM issues WHERE json_extract(record, '$.cause') IN ('tool_missing', 'not_configured',
    'command_missing', 'broken_program', 'mcp_down', 'browser_down', 'empty_search')"""
TABLES = f"""
    ALTER TABLE work_done RENAME TO old_work_done;
    CREATE TABLE work_done (
        profile TEXT NOT NULL, session TEXT NOT NULL, day TEXT NOT NULL, shape TEXT NOT NULL, work TEXT NOT NULL,
        at REAL NOT NULL);
    CREATE INDEX work_done_by_episode ON work_done (profile, session, day);
    CREATE INDEX work_done_by_shape ON work_done (shape, day);
    INSERT INTO work_done SELECT DISTINCT profile, session, day, 'old-' || issue, 'old-' || issue, at
        FROM watched JOIN old_work_done ON work = success;
    DROP TABLE old_work_done;

    ALTER TABLE watched RENAME TO old_watched;
    CREATE TABLE watched (
        issue INTEGER, shape TEXT NOT NULL, success TEXT, stands_for TEXT NOT NULL, PRIMARY KEY (issue, success));
    CREATE INDEX watched_by_shape ON watched (shape);
    INSERT INTO watched SELECT DISTINCT issue, 'old-' || issue, 'old-' || issue, '?' FROM old_watched;
    DROP TABLE old_watched;

    DELETE FROM tallies;
    UPDATE incidents SET work = new_work(work, issue IN ({MISSING})) WHERE work != '';
    UPDATE incidents SET record = json_replace(record, '$.work', work, '$.recovery.work',
        replace(new_work(json_extract(record, '$.recovery.work'), issue IN ({MISSING})), '?', '')) WHERE record NOTNULL;
    UPDATE issues SET is_current = 0, record = json_remove(record, '$.verdict.is_current') WHERE id IN ({MISSING});
    UPDATE issues SET record = json_set(record, '$.verdict.is_inherited', json('true'))
        WHERE status IN ('fixed', 'worked_around')
"""
REREAD_SECONDS = 30 * 24 * 3600


def upgrade_work(db: Database) -> None:
    """The last month is read again, so that the failures of open issues get their work."""

    def new_work(old: str | None, is_missing: bool) -> str:
        return exactly(old) if is_missing and old and old.startswith(("tool:", "program:")) else "?"

    db.connection.create_function("new_work", 2, new_work)
    db.run_script(TABLES)
    if last_dream := db.value("SELECT max(at) FROM dreams"):
        read_until = db.fact("read_until", {})
        db.set_fact("read_until", {name: min(at, last_dream - REREAD_SECONDS) for name, at in read_until.items()})

"""The upgrade from format 2. It works on plain JSON, so that later changes to the records cannot alter it."""

from reflection.store.database import Database
from reflection.store.migrations.format_3_lessons import upgrade_lessons
from reflection.store.migrations.format_3_work import upgrade_work

TABLES = """
    CREATE TABLE people (id TEXT, profile TEXT, name TEXT NOT NULL, PRIMARY KEY (id, profile));
    CREATE TABLE forgotten (
        profile TEXT, session TEXT, since REAL, until REAL, marks TEXT NOT NULL,
        PRIMARY KEY (profile, session, since, until));
    CREATE TABLE secret_places (
        profile TEXT, session TEXT, message INTEGER, start INTEGER, stop INTEGER,
        PRIMARY KEY (profile, session, message, start, stop));
    CREATE INDEX incidents_by_session ON incidents (session);
    ALTER TABLE episodes ADD is_erased INTEGER NOT NULL DEFAULT 0
"""
# Format 2 did not record who spoke. An empty speaker is the owner only where nobody else talks to the agent.
SPEAKERS = """
    UPDATE incidents SET record = json_set(record, '$.speaker', json('{}')) WHERE json_extract(record, '$.said') != '';
    UPDATE issues SET record = json_set(record, '$.speakers', json('[{}]'))
        WHERE id IN (SELECT issue FROM incidents WHERE json_extract(record, '$.said') != '');
    UPDATE patches SET record = json_set(record, '$.grounds.example.speaker', json('{}'))
        WHERE json_extract(record, '$.grounds.example.said') != '';
    REPLACE INTO notes SELECT 'owners as last seen', '"never"' FROM incidents LIMIT 1;
    UPDATE incidents SET key = 'old:' || key WHERE kind != 'failure' AND key NOT GLOB 'old:*'
"""
PRIVACY = """
    UPDATE issues SET record = json_set(record, '$.is_private', json('true'))
        WHERE json_extract(record, '$.kind') = 'memory' OR json_extract(record, '$.id') IN (
            SELECT issue FROM patches WHERE json_extract(record, '$.targets[0].kind') = 'memory');
    UPDATE patches SET record = json_set(record, '$.is_private', json('true'))
        WHERE json_extract(record, '$.targets[0].kind') = 'memory' OR issue IN (
            SELECT json_extract(record, '$.id') FROM issues WHERE json_extract(record, '$.is_private'))
"""
# Format 1 named an incident's model by a bare address or provider. Its episode has the label that is used today.
ENDPOINTS = """
    UPDATE incidents SET record = json_set(record, '$.endpoint', ifnull((SELECT endpoint FROM episodes
        WHERE (profile, session, day) = (incidents.profile, incidents.session, incidents.day)), ''))
    WHERE length(json_extract(record, '$.endpoint')) != 16 OR json_extract(record, '$.endpoint') GLOB '*[^0-9a-f]*'
"""


def upgrade_to_format_3(db: Database) -> None:
    for script in (TABLES, SPEAKERS, PRIVACY, ENDPOINTS):
        db.run_script(script)
    upgrade_work(db)
    upgrade_lessons(db)

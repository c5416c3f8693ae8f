"""The upgrade from format 2. It works on plain JSON, so that later changes to the records cannot alter it."""

from reflection.store.database import Database
from reflection.store.format_3_work import upgrade_work

TABLES = """
    CREATE TABLE people (id TEXT, profile TEXT, name TEXT NOT NULL, PRIMARY KEY (id, profile))
"""


def upgrade_to_format_3(db: Database) -> None:
    db.run_script(TABLES)
    upgrade_work(db)

"""A profile's name, wherever it is stored: in columns, inside records, and in facts."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from reflection.store.database import Table

# Steps from name to name along the primary key, so it does not read every episode.
WITH_NAMES = """WITH RECURSIVE names(name) AS (SELECT min(profile) FROM episodes
    UNION ALL SELECT (SELECT min(profile) FROM episodes WHERE profile > name) FROM names WHERE name NOTNULL)"""
TABLES_WITH_A_PROFILE = """SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name = 'profile'"""
TABLES_OF_RECORDS = ("incidents", "issues", "patches", "writes", "lessons", "findings")
FACTS_BY_PROFILE = ("read_until", "zone", "owners as last seen")  # they hold a dict whose keys are profiles
FACTS_OF_NAMES = ("profiles whose lessons are followed", "profiles known to be shared")
FACTS_OF_PATHS = ("records_to_settle",)
IN_TRANSIT = "/"  # before a name; no folder's name can hold it


class Rename(NamedTuple):
    old: str
    new: str
    old_home: Path
    new_home: Path

    def moved(self, path: str) -> Path:
        """Where that file is now. One outside the profile's home has stayed where it was."""
        if Path(path).is_relative_to(self.old_home):
            return self.new_home / Path(path).relative_to(self.old_home)
        return Path(path)


class ProfileTable(Table):
    def names(self) -> set[str]:
        """Each profile that was ever read, or that a patch is for."""
        with_episodes = self.db.column(f"SELECT name FROM ({WITH_NAMES} SELECT name FROM names) WHERE name NOTNULL")
        return {*with_episodes, *self.db.fact("read_until", {}), *self.with_patches()}

    def with_patches(self) -> set[str]:
        """Of the patches that wait or are applied."""
        sql = """SELECT DISTINCT json_extract(value, '$.profile') FROM patches, json_each(record, '$.targets')
            WHERE status IN ('pending', 'applied')"""
        return set(self.db.column(sql))

    def first_moments(self, profile: str, limit: int) -> dict[str, float]:
        """Its latest sessions that have not been erased, each with the time of the first step that was read."""
        sql = """SELECT session, min(started) FROM episodes WHERE profile = ? AND NOT is_erased
            GROUP BY session ORDER BY 2 DESC LIMIT ?"""
        return dict(self.db.run(sql, profile, limit))

    def rename(self, renames: list[Rename], copies: list[tuple[str, str]]) -> None:
        """All at once, so that two can swap names. `copies` are further columns of JSON. Call it in a transaction."""
        by_old_name = {rename.old: rename for rename in renames}
        for rename in renames:  # a key is hashed from the name; `IncidentTable.rekey` finds those marked so
            sql = "UPDATE OR IGNORE incidents SET key = 'old:' || key WHERE profile = ? AND key NOT GLOB 'old:*'"
            self.db.run(sql, rename.old)
        self._rename_in_columns(renames)
        for table, column in [*((table, "record") for table in TABLES_OF_RECORDS), *copies]:
            self._rename_in_records(table, column, by_old_name)
        self.db.run("UPDATE writes SET path = json_extract(record, '$.path')")
        self._rename_in_facts(renames)

    def _rename_in_columns(self, renames: list[Rename]) -> None:
        steps = [(each.old, IN_TRANSIT + each.new) for each in renames]
        steps += [(IN_TRANSIT + each.new, each.new) for each in renames]
        for table in self.db.column(TABLES_WITH_A_PROFILE):
            for old, new in steps:
                self.db.run(f"UPDATE OR REPLACE {table} SET profile = ? WHERE profile = ?", new, old)

    def _rename_in_records(self, table: str, column: str, renames: dict[str, Rename]) -> None:
        for number in self.db.column(f"SELECT rowid FROM {table} WHERE json_valid({column})"):
            record = json.loads(self.db.value(f"SELECT {column} FROM {table} WHERE rowid = ?", number))
            if (renamed := _renamed(record, renames)) != record:
                self.db.run(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", json.dumps(renamed), number)

    def _rename_in_facts(self, renames: list[Rename]) -> None:
        for name in FACTS_BY_PROFILE:
            if fact := self.db.fact(name):
                self.db.set_fact(name, _with_renamed_keys(fact, renames))
        new_names = {each.old: each.new for each in renames}
        for name in FACTS_OF_NAMES:
            if names := self.db.fact(name):
                self.db.set_fact(name, [new_names.get(each, each) for each in names])
        for name in FACTS_OF_PATHS:
            if paths := self.db.fact(name):
                self.db.set_fact(name, [_moved_by_any(path, renames) for path in paths])


def _renamed(value: Any, renames: dict[str, Rename]) -> Any:
    """Every record calls a profile `profile` or `profiles`, and a file in it `path`."""
    if isinstance(value, list):
        return [_renamed(item, renames) for item in value]
    if not isinstance(value, dict):
        return value
    record = {name: _renamed(item, renames) for name, item in value.items()}
    if rename := renames.get(str(record.get("profile"))):
        record["profile"] = rename.new
        if "path" in record:
            record["path"] = str(rename.moved(record["path"]))
    if isinstance(names := record.get("profiles"), list) and any(name in renames for name in names):
        record["profiles"] = sorted({renames[name].new if name in renames else name for name in names})
    return record


def _with_renamed_keys(value: Any, renames: list[Rename]) -> Any:
    if isinstance(value, list):
        return [_with_renamed_keys(item, renames) for item in value]
    if not isinstance(value, dict):
        return value
    staying = {name: item for name, item in value.items() if all(name != each.old for each in renames)}
    return staying | {each.new: value[each.old] for each in renames if each.old in value}


def _moved_by_any(path: str, renames: list[Rename]) -> str:
    return next((str(each.moved(path)) for each in renames if Path(path).is_relative_to(each.old_home)), path)

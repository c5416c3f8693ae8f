import multiprocessing
import sqlite3
import threading

import pytest

from reflection.errors import Refused
from reflection.store.database import Database

FIRST = "CREATE TABLE log (entry TEXT);\nINSERT INTO log VALUES ('one; only')"
SECOND = "INSERT INTO log VALUES ('two');"


def entries(folder, migrations):
    database = Database(folder)
    try:
        database.migrate("test", migrations)
        return database.column("SELECT entry FROM log")
    finally:
        database.close()


def test_each_migration_runs_once_and_in_order(tmp_path):
    assert entries(tmp_path, [FIRST]) == ["one; only"]
    assert entries(tmp_path, [FIRST, SECOND]) == entries(tmp_path, [FIRST, SECOND]) == ["one; only", "two"]


def test_an_upgrade_that_fails_half_way_leaves_the_old_format(tmp_path):
    entries(tmp_path, [FIRST])
    with pytest.raises(sqlite3.OperationalError):
        entries(tmp_path, [FIRST, SECOND, "DROP TABLE log;\nNONSENSE"])
    assert entries(tmp_path, [FIRST]) == ["one; only"]


def test_processes_that_open_a_new_state_together_all_succeed_and_migrate_once(tmp_path):
    context = multiprocessing.get_context("fork")
    folders, start = [tmp_path / str(n) for n in range(10)], context.Barrier(4)

    def open_each():
        for folder in folders:
            start.wait(60)
            assert entries(folder, [FIRST, SECOND]) == ["one; only", "two"]

    processes = [context.Process(target=open_each) for _ in range(4)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 4


@pytest.mark.parametrize("part", ["engine", "bot"])
def test_a_newer_database_is_refused_and_left_untouched(world, part):
    world.store.run("UPDATE versions SET version = 99 WHERE part = ?", part)
    path = world.store.path
    world.store.close()
    before = path.read_bytes()
    world.configure()
    with pytest.raises(Refused, match=r"newer dreambot \(format 99"):
        world.dream()
    assert path.read_bytes() == before


def test_a_writer_that_waits_goes_before_the_next_transaction_of_a_busy_one(tmp_path):
    database, is_waiting = Database(tmp_path), threading.Event()
    database.migrate("test", [FIRST])

    def tap():
        database.connection.set_trace_callback(lambda _: is_waiting.set())
        database.run("INSERT INTO log VALUES ('tap')")
        database.close()

    with database.transaction():
        (thread := threading.Thread(target=tap)).start()
        assert is_waiting.wait(30)
    database.run("INSERT INTO log VALUES ('dream')")
    thread.join()
    assert database.column("SELECT entry FROM log") == ["one; only", "tap", "dream"]

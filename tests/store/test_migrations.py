from contextlib import closing
from sqlite3 import OperationalError, connect

import pytest

from modedetect.store.migrations import migrate, read_version

FIRST = [
    """CREATE TABLE people (key INTEGER PRIMARY KEY, name TEXT); -- A comment; it has a semicolon.
       CREATE TABLE notes (person INTEGER REFERENCES people ON DELETE CASCADE, text TEXT);
       INSERT INTO people VALUES (1, 'a;b'); INSERT INTO notes VALUES (1, 'kept')"""
]


def shout(db):
    for key, name in db.execute("SELECT * FROM people").fetchall():
        db.execute("UPDATE people SET name = ? WHERE key = ?", (name.upper(), key))


@pytest.fixture
def db(tmp_path):
    with closing(connect(tmp_path / "test.sqlite", isolation_level=None)) as db:
        migrate(db, [FIRST])
        db.execute("PRAGMA foreign_keys = ON")
        yield db


def test_a_step_runs_its_sql_and_its_functions_once_and_may_rebuild_a_table(db):
    rebuild = """CREATE TABLE new (key INTEGER PRIMARY KEY, name TEXT);
                 INSERT INTO new SELECT key, name || 'c' FROM people;
                 DROP TABLE people; ALTER TABLE new RENAME TO people;"""
    for _ in range(2):
        migrate(db, [FIRST, [rebuild, shout]])
    assert read_version(db) == 2
    assert db.execute("SELECT name, text FROM people JOIN notes ON key = person").fetchall() == [("A;BC", "kept")]


def test_a_step_that_fails_leaves_the_earlier_version_as_it_was(db):
    before = list(db.iterdump())
    with pytest.raises(OperationalError):
        migrate(db, [FIRST, ["CREATE TABLE more (x)", shout, "DROP TABLE absent"]])
    assert (read_version(db), list(db.iterdump())) == (1, before)

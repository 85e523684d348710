"""The steps that bring a study from each format version to the next. A released step is never edited."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence

from modedetect.store.migrations import derived, version_1, version_2

Step = Sequence[str | Callable[[sqlite3.Connection], None]]
"""SQL scripts, and functions that move data, in the order in which they run."""

MIGRATIONS: Sequence[Step] = (version_1.CHANGES, version_2.CHANGES)
"""A study's format version is the number of these steps that it has had."""
DERIVED_MIGRATIONS: Sequence[Step] = (derived.CHANGES,)


def read_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, steps: Sequence[Step]) -> None:
    """Run the steps that a database has not had yet, all in one transaction.

    Foreign keys are off meanwhile, so that rebuilding a table does not delete the rows that refer to it.
    """
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE")
    with db:
        for version in range(read_version(db), len(steps)):
            for change in steps[version]:
                if callable(change):
                    change(db)
                else:
                    for statement in _statements(change):
                        db.execute(statement)
            db.execute(f"PRAGMA user_version = {version + 1}")


def _statements(script: str) -> Iterator[str]:
    """Split a script into statements. `executescript` cannot be used, since it commits first."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement

"""The tables of the second database, which holds nothing that cannot be computed again."""

_TABLES = """
CREATE TABLE results (
    name TEXT NOT NULL, participant INTEGER NOT NULL, part TEXT NOT NULL, inputs TEXT NOT NULL,
    data BLOB NOT NULL, PRIMARY KEY (name, participant, part)
);
CREATE TABLE jobs (
    key INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, title TEXT NOT NULL, starter TEXT NOT NULL,
    state TEXT NOT NULL, share REAL NOT NULL, text TEXT NOT NULL, result TEXT, cancel INTEGER NOT NULL,
    at REAL NOT NULL
);
"""

CHANGES = [_TABLES]

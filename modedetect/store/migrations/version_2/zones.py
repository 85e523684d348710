"""A study holds zones: polygons that the researcher brings."""

_SQL = """
-- `zones` is a table of names and shapes (WKB in degrees), and `digest` is its SHA-256.
CREATE TABLE zone_sources (
    key INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, digest TEXT NOT NULL, format TEXT NOT NULL,
    zone_count INTEGER NOT NULL, at REAL NOT NULL, removed_at REAL, zones BLOB NOT NULL
);
"""

CHANGES = [_SQL]

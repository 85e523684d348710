"""A source of stops may bring a street map, and may have been kept only near the traces."""

# `kept_squares` says for whose trace each square was kept. The demo's streets were a setting.
CHANGES = [
    """
CREATE TABLE street_sources (
    source INTEGER PRIMARY KEY REFERENCES stop_sources, digest TEXT NOT NULL, near_traces INTEGER NOT NULL
);
CREATE TABLE street_cells (
    source INTEGER NOT NULL REFERENCES stop_sources, cell INTEGER NOT NULL, major INTEGER NOT NULL,
    square INTEGER NOT NULL, count INTEGER NOT NULL, digest TEXT NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (cell, source, major)
);
CREATE TABLE kept_squares (
    source INTEGER NOT NULL REFERENCES stop_sources, square INTEGER NOT NULL,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE, PRIMARY KEY (source, square, participant)
);
DELETE FROM settings WHERE key = 'streets';
"""
]

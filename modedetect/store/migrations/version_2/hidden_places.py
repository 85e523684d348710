"""The circles that hide frequent places in shared tables are stored, so that they never move."""

# `centres` has a latitude and a longitude for each size of circle. `visited_at` is a time of a visit to the place.
CHANGES = [
    """
CREATE TABLE hidden_places (
    key INTEGER PRIMARY KEY AUTOINCREMENT, participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    lat REAL NOT NULL, lon REAL NOT NULL, visited_at REAL NOT NULL,
    centres TEXT NOT NULL CHECK (json_valid(centres) AND json_array_length(centres) = 6)
);
CREATE INDEX hidden_places_by_participant ON hidden_places (participant);
"""
]

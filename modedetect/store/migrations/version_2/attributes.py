"""Participants' attributes move from the settings to a table."""

_SQL = """
-- A cell of the researcher's table of participants. A participant's cells are stored in the order of the columns.
CREATE TABLE attributes (
    key INTEGER PRIMARY KEY, participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    name TEXT NOT NULL, value TEXT NOT NULL, at REAL NOT NULL, removed_at REAL
);
CREATE INDEX attributes_by_participant ON attributes (participant);
INSERT INTO attributes (participant, name, value, at, removed_at)
SELECT s.participant, cell.key, cell.value, s.at, s.replaced_at
FROM (SELECT *, lead(at) OVER (PARTITION BY participant ORDER BY seq) AS replaced_at
      FROM settings WHERE key = 'attributes') s, json_each(s.value, '$.values') cell
ORDER BY s.seq, cell.id;
DELETE FROM settings WHERE key = 'attributes';
"""

CHANGES = [_SQL]

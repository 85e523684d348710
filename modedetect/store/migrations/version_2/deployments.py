"""Deployments get a table. Version 1 kept each participant's in a setting, as rows of JSON."""

_TABLE = """
CREATE TABLE deployments (
    key INTEGER PRIMARY KEY AUTOINCREMENT, device TEXT NOT NULL,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    wave TEXT NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL, at REAL NOT NULL, removed_at REAL
);

INSERT INTO deployments (device, participant, wave, start, end, at, removed_at)
SELECT json_extract(d.value, '$[0]'), s.participant, json_extract(d.value, '$[2]'),
       json_extract(d.value, '$[3]'), json_extract(d.value, '$[4]'), s.at,
       (SELECT min(at) FROM settings WHERE key = s.key AND participant = s.participant AND seq > s.seq)
FROM settings s, json_each(s.value, '$.deployments') d WHERE s.key = 'deployments' ORDER BY s.seq;

DELETE FROM settings WHERE key = 'deployments';
"""

CHANGES = [_TABLE]

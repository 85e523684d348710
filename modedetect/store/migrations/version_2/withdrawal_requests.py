"""Requests to withdraw move from the settings to a table."""

_SQL = """
CREATE TABLE withdrawal_requests (
    participant INTEGER PRIMARY KEY REFERENCES participants ON DELETE CASCADE, at REAL NOT NULL
);
INSERT INTO withdrawal_requests
SELECT participant, json_extract(value, '$.asked_at') AS asked_at FROM settings
WHERE seq IN (SELECT max(seq) FROM settings WHERE key = 'leaving' GROUP BY participant) AND asked_at IS NOT NULL;
DELETE FROM settings WHERE key = 'leaving';
"""

CHANGES = [_SQL]

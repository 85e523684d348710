"""The audit draws its days in another way. A study with labels notes the old draw, to keep what it has reviewed."""

_SQL = """
INSERT INTO settings (key, participant, value, at)
SELECT 'earlier audit', NULL, json_set(
    coalesce((SELECT value FROM settings WHERE key = 'audit' ORDER BY seq DESC LIMIT 1), '{}'),
    '$.until', (SELECT max(at) + 0.001 FROM edits)
), 0
WHERE EXISTS (SELECT 1 FROM edits);
"""

CHANGES = [_SQL]

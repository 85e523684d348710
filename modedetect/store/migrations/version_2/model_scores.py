"""Models' scores move from the settings to a table."""

_SQL = """
-- How a model's method scored on unseen legs, with the labels that the model was fitted to. The newest row counts.
CREATE TABLE model_scores (
    key INTEGER PRIMARY KEY, model INTEGER NOT NULL REFERENCES models,
    name TEXT NOT NULL, value REAL NOT NULL, at REAL NOT NULL
);
INSERT INTO model_scores (model, name, value, at)
SELECT model.key, score.key, score.value, s.at
FROM settings s, json_each(s.value, '$.scores') model, json_each(model.value) score
WHERE s.key = 'past scores' ORDER BY s.seq;
DELETE FROM settings WHERE key = 'past scores';
"""

CHANGES = [_SQL]

"""Format version 1: the tables of a study as they were first released."""

# Nothing is updated in place where `export --as-of` must look back: rows get a `removed_at` instead.
_TABLES = """
CREATE TABLE study (uid TEXT NOT NULL);
INSERT INTO study VALUES (lower(hex(randomblob(16))));

CREATE TABLE participants (key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE);

CREATE TABLE settings (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL,
    participant INTEGER REFERENCES participants ON DELETE CASCADE, value TEXT NOT NULL, at REAL NOT NULL
);
CREATE INDEX settings_by_key ON settings (key, participant, seq);

-- The fixes that one file holds of one device and person. `filed_as` is whom the file named.
CREATE TABLE recordings (
    key INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, digest TEXT NOT NULL,
    filed_as INTEGER REFERENCES participants ON DELETE SET NULL, device TEXT, format TEXT NOT NULL,
    assumed_zone TEXT, report TEXT NOT NULL, at REAL NOT NULL
);
CREATE INDEX recordings_by_digest ON recordings (digest);

-- One Parquet row group: a recording's fixes of one UTC day.
CREATE TABLE blocks (
    key INTEGER PRIMARY KEY AUTOINCREMENT, recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    pack TEXT NOT NULL, row_group INTEGER NOT NULL,
    first REAL NOT NULL, last REAL NOT NULL, count INTEGER NOT NULL, zone TEXT NOT NULL
);
CREATE INDEX blocks_by_recording ON blocks (recording, first);

-- Whose trace a stretch of a recording belongs to. `start` and `end` are on the recording's clock,
-- and `shift_s` corrects that clock, to `zone`. A stretch with no participant lies outside every deployment.
CREATE TABLE holdings (
    key INTEGER PRIMARY KEY AUTOINCREMENT, recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    participant INTEGER REFERENCES participants ON DELETE CASCADE,
    start INTEGER NOT NULL, end INTEGER NOT NULL, shift_s INTEGER NOT NULL, zone TEXT, wave TEXT,
    fixes INTEGER NOT NULL, at REAL NOT NULL, removed_at REAL
);
CREATE INDEX holdings_by_participant ON holdings (participant);
CREATE INDEX holdings_by_recording ON holdings (recording);

CREATE TABLE stop_sources (
    key INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, digest TEXT NOT NULL, format TEXT NOT NULL,
    stop_count INTEGER NOT NULL, line_count INTEGER NOT NULL, at REAL NOT NULL, removed_at REAL,
    stops BLOB NOT NULL, lines BLOB NOT NULL, calls BLOB NOT NULL
);

CREATE TABLE reviewers (key INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
CREATE TABLE assignments (
    reviewer INTEGER NOT NULL REFERENCES reviewers,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    PRIMARY KEY (reviewer, participant)
);
CREATE TABLE links (
    key INTEGER PRIMARY KEY AUTOINCREMENT, token_hash TEXT NOT NULL UNIQUE, role TEXT NOT NULL,
    reviewer INTEGER REFERENCES reviewers, participant INTEGER REFERENCES participants ON DELETE CASCADE,
    at REAL NOT NULL, expires_at REAL, revoked_at REAL
);
CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY, link INTEGER NOT NULL REFERENCES links ON DELETE CASCADE, at REAL NOT NULL
);
CREATE INDEX sessions_by_link ON sessions (link, at);
CREATE INDEX links_by_participant ON links (participant);

CREATE TABLE edits (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    role TEXT NOT NULL, reviewer INTEGER REFERENCES reviewers, at REAL NOT NULL,
    action TEXT NOT NULL, source TEXT NOT NULL, target TEXT,
    review_order TEXT NOT NULL, blind INTEGER NOT NULL, present INTEGER NOT NULL, ruling INTEGER NOT NULL,
    UNIQUE (participant, id)
);
CREATE TABLE marks (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE, kind TEXT NOT NULL,
    start INTEGER NOT NULL, end INTEGER NOT NULL, value TEXT NOT NULL, shown TEXT NOT NULL
);
CREATE INDEX marks_by_edit ON marks (edit);
CREATE INDEX retirements ON edits (participant, target) WHERE action = 'retire';

-- The file behind an imported edit, by the ID that the edit first had. `digest` is of a diary's bytes.
CREATE TABLE label_sources (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    edit TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (edit, participant)
);

-- A retired model has no `data`.
CREATE TABLE models (
    key INTEGER PRIMARY KEY AUTOINCREMENT, method TEXT NOT NULL, digest TEXT NOT NULL, at REAL NOT NULL,
    origin TEXT NOT NULL, summary TEXT NOT NULL, data BLOB
);
CREATE TABLE fitted_to (
    model INTEGER NOT NULL REFERENCES models,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE
);

-- `pending` names the participant until the erasure is complete.
CREATE TABLE withdrawals (id_hash TEXT NOT NULL, at REAL NOT NULL, pending INTEGER, scrubbed INTEGER NOT NULL);
CREATE TABLE backups (key INTEGER PRIMARY KEY, path TEXT NOT NULL, at REAL NOT NULL, last_participant INTEGER NOT NULL);
"""

CHANGES = [_TABLES]

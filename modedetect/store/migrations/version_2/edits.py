"""An edit's origin, recording and ancestry become columns. Version 1 packed them into its ID."""

import re
import sqlite3

_COLUMNS = """
-- One participant's labels from one file, as they came in. `content` is a hash of the labels, `digest` of the file.
CREATE TABLE label_imports (
    key INTEGER PRIMARY KEY AUTOINCREMENT, participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    content TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL
);
CREATE INDEX label_imports_by_content ON label_imports (participant, content);

-- `origin` is 'diary', 'mode_column' or 'geolife' for labels from a file. `recording` holds the fixes that an edit
-- is known to be about.
ALTER TABLE edits ADD COLUMN origin TEXT;
ALTER TABLE edits ADD COLUMN label_import INTEGER REFERENCES label_imports ON DELETE SET NULL;
ALTER TABLE edits ADD COLUMN recording INTEGER REFERENCES recordings ON DELETE SET NULL;

-- An edit is moved by appending copies, which replace their `parent` and keep the first one's `at` and `seq`.
-- A copy is `set_aside` while its fixes are in nobody's trace. Its marks are then on the recording's clock.
ALTER TABLE edits ADD COLUMN parent INTEGER REFERENCES edits ON DELETE SET NULL;
ALTER TABLE edits ADD COLUMN original_at REAL;
ALTER TABLE edits ADD COLUMN original_seq INTEGER;
ALTER TABLE edits ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0;

CREATE INDEX edits_by_parent ON edits (parent) WHERE parent IS NOT NULL;
CREATE INDEX edits_by_label_import ON edits (label_import) WHERE label_import IS NOT NULL;
CREATE INDEX edits_by_recording ON edits (recording) WHERE recording IS NOT NULL;
CREATE INDEX edits_by_target ON edits (participant, target) WHERE target IS NOT NULL;
CREATE INDEX edits_set_aside ON edits (participant) WHERE set_aside;
"""

_MOVED_ID = re.compile(r"(?P<parent>.+)~(?P<participant>\d+)\.[0-9a-f]{8}", re.DOTALL)
"""The ID of the edit that it replaced, and the key of the participant who had that one."""


def _fill_ancestry(db: sqlite3.Connection) -> None:
    """`original_seq` stays empty: version 1 laid a moved label over older ones, and the timeline must not change."""
    edits = db.execute("SELECT seq, id, participant, action FROM edits WHERE instr(id, '~') ORDER BY seq").fetchall()
    for seq, id, participant, action in edits:
        if not (moved := _MOVED_ID.fullmatch(id)):
            continue
        if action != "import":
            _join_its_move(db, seq, participant, is_from_another=participant != int(moved["participant"]))
        query = "SELECT seq, coalesce(original_at, at) FROM edits WHERE participant = ? AND id = ?"
        if not (parent := db.execute(query, (int(moved["participant"]), moved["parent"])).fetchone()):
            continue
        in_place = action == "import" and participant == int(moved["participant"])
        if in_place and _marks(db, seq) == _marks(db, parent[0]):
            continue  # The labels were removed, and imported again.
        db.execute("UPDATE edits SET parent = ?, original_at = ? WHERE seq = ?", (*parent, seq))


def _join_its_move(db: sqlite3.Connection, seq: int, participant: int, is_from_another: bool) -> None:
    """Give a moved edit the time at which its fixes moved, a moment later, and their recording if there is but one."""
    move = db.execute(
        """SELECT at, min(recording), count(DISTINCT recording) FROM holdings
           WHERE at >= (SELECT at FROM edits WHERE seq = :seq) AND (participant = :participant OR NOT :from_another)
           GROUP BY at ORDER BY at LIMIT 1""",
        {"seq": seq, "participant": participant, "from_another": is_from_another},
    ).fetchone()
    if move:
        recording = move[1] if is_from_another and move[2] == 1 else None
        db.execute("UPDATE edits SET at = ?, recording = ? WHERE seq = ?", (move[0], recording, seq))


def _marks(db: sqlite3.Connection, edit: int) -> list[tuple[int, ...]]:
    return [tuple(row) for row in db.execute("SELECT start, end FROM marks WHERE edit = ? ORDER BY rowid", (edit,))]


def _fill_origins(db: sqlite3.Connection) -> None:
    """The first ID of an import was `diary-CONTENT`, `file-RECORDING'S DIGEST-CONTENT`, or only the content's hash."""
    sources = {}
    for participant, id, name, digest in db.execute("SELECT * FROM label_sources").fetchall():
        insert = "INSERT INTO label_imports (participant, content, name, digest) VALUES (?, ?, ?, ?)"
        sources[participant, id] = db.execute(insert, (participant, id[-32:], name, digest)).lastrowid, name
    for seq, id, participant in db.execute("SELECT seq, id, participant FROM edits WHERE action = 'import'").fetchall():
        first_id, *moves = id.split("~")
        first_participant = int(moves[0].partition(".")[0]) if moves else participant
        label_import, name = sources.get((first_participant, first_id), (None, ""))
        origin, recording = None, None
        if first_id.startswith("diary-"):
            origin = "diary"
        elif first_id.startswith("file-"):
            origin, recording = "mode_column", _recording(db, first_id.split("-")[1], participant)
        elif name:
            origin = "geolife" if name.lower().endswith("labels.txt") else "mode_column"
        update = "UPDATE edits SET origin = ?, label_import = ?, recording = ? WHERE seq = ?"
        db.execute(update, (origin, label_import, recording, seq))


def _recording(db: sqlite3.Connection, digest: str, participant: int) -> int | None:
    """Return the newest recording with a digest that was filed under a participant, or was ever theirs."""
    query = """SELECT max(key) FROM recordings WHERE digest = :digest AND (filed_as = :participant
               OR key IN (SELECT recording FROM holdings WHERE participant = :participant))"""
    key: int | None = db.execute(query, {"digest": digest, "participant": participant}).fetchone()[0]
    return key


CHANGES = [_COLUMNS, _fill_ancestry, _fill_origins, "DROP TABLE label_sources;"]

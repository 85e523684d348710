"""The table `holdings` is called `ownerships`, and a recording's clock can be shifted by any amount."""

_TABLE = """
ALTER TABLE holdings RENAME TO ownerships;
DROP INDEX holdings_by_participant;
DROP INDEX holdings_by_recording;
CREATE INDEX ownerships_by_participant ON ownerships (participant);
CREATE INDEX ownerships_by_recording ON ownerships (recording);

-- The part of `shift_s` that was given as an amount of time. The rest corrects the time zone.
ALTER TABLE ownerships ADD COLUMN offset_s INTEGER NOT NULL DEFAULT 0;
"""

CHANGES = [_TABLE]

"""A recording's clock can be shifted by any amount. `offset_s` is the part of `shift_s` that the user gave."""

CHANGES = ["ALTER TABLE holdings ADD COLUMN offset_s INTEGER NOT NULL DEFAULT 0;"]

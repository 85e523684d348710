"""The column that names a block's fix file says so."""

CHANGES = ["ALTER TABLE blocks RENAME COLUMN pack TO fix_file"]

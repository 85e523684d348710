"""A recording can hold a sensor's readings. It then has their series, and its blocks have times and values."""

CHANGES = ["ALTER TABLE recordings ADD COLUMN series INTEGER"]

"""An edit can draw, reshape or remove one of a participant's areas, which it holds as JSON."""

CHANGES = ["ALTER TABLE edits ADD COLUMN area TEXT"]

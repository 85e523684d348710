"""An edit can name, merge, part or outline a participant's places, which it holds as JSON."""

CHANGES = ["ALTER TABLE edits ADD COLUMN places TEXT"]

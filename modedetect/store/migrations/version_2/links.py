"""A link keeps the last characters of its token, by which the owner can tell it from another."""

CHANGES = ["ALTER TABLE links ADD COLUMN ending TEXT"]

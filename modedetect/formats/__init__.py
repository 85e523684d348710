"""Files to tables: one small module a format."""

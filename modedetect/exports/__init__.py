"""Tables to files, and the report."""

"""Results, exports and the report."""

"""Scores, the Utrecht analysis, and results by person and day."""

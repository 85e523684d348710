"""Scoring the methods on labels that they never saw, and the Utrecht analysis."""

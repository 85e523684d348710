"""Trips, waits, places and lines, read from the timeline."""

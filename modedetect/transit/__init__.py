"""Stops and lines, and distances to them."""

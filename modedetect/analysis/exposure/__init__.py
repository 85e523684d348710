"""Sensors' series, and what they read in each leg, stay and day."""

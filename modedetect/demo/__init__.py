"""The simulated town and its travellers."""

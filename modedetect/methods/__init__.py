"""The ways to detect modes, behind one interface."""

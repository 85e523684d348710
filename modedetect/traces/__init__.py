"""Cleaning, motion, stays, trips and sequences."""

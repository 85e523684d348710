"""Imported labels, and labels that move with their fixes."""

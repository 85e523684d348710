"""Bringing files in, and putting an import right."""

"""Readers of traces: one module for each format, and the last step that they share."""

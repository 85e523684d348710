"""Edits, and the timeline that results from laying their labels over detections."""

"""Detect, correct and report transport modes in GPS traces. The Python API is `modedetect.api`."""

__version__ = "0.1.0"

"""Backups, checks and withdrawal, and keeping outputs from harming a study."""

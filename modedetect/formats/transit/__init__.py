"""Readers of stops and lines: GTFS, OpenStreetMap and tables."""

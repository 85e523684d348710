"""Readers of GeoJSON and GIS layers, which may hold a trace or stops and lines."""

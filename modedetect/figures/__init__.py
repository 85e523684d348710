"""Folium maps and plotly figures, for pages and the report alike."""

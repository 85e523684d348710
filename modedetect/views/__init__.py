"""Streamlit widgets, one module a page."""

"""The widgets of Traces."""

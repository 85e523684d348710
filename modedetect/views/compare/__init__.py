"""The Compare page. `scores`, `labels` and `models` are its tabs."""

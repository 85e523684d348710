"""The Compare page: a module for each of its tabs."""

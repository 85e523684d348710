"""Cross-validating the methods on a study's labels, and the Utrecht analysis."""

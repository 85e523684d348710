"""Training models, keeping them, and detecting with them."""

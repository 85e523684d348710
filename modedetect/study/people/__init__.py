"""Links, My trips and withdrawal."""

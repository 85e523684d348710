"""Read tables, and infer their header, the role of each column, and their times."""

"""The folder on disk: all SQL and Parquet."""

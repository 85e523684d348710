"""What Review shows, and in which order."""

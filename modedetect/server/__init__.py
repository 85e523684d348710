"""Routes, cookies and tiles."""

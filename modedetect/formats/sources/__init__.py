"""Finding the files of an import, and opening their bytes, text, XML and JSON as streams."""

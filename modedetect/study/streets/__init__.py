"""OpenStreetMap in a study: the area that is kept, the download, and the map."""

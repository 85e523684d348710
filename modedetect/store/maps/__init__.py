"""What the maps draw: imagery, stops, streets and zones."""

"""Records out to files and streams."""

"""Domain scans, and their mapping to GO."""

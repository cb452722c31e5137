"""The cached entries: importing, fetching, and finding them by name."""

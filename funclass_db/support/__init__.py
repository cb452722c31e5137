"""Plumbing that knows nothing of the database: the cache, files, threads and seeded draws."""

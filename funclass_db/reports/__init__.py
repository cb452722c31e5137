"""Self-contained HTML reports on runs and evaluations."""

"""From one file to another: a base with its history, and the reference."""

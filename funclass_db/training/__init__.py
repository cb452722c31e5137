"""Making versions of a base: training, history, merges, class edits, review, export and import."""

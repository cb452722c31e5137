"""Runs: their inputs, the pipeline, shards, explanations and exports."""

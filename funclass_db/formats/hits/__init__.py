"""The results of homology searches."""

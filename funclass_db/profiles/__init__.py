"""Sequences to domains, with a library of HMMER profiles."""

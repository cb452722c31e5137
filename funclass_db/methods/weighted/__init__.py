"""The default method. docs/weighted.md describes it; method.py is the place to start reading."""

from .method import Weighted

__all__ = ["Weighted"]

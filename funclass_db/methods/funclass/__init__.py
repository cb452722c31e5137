"""The nearest-neighbour algorithm of FUNCLASS (Keck and Wetter, 2003)."""

from .method import Funclass

__all__ = ["Funclass"]

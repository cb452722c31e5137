"""The inner loops, in Numba on raw pointers. Imported only to compile them."""

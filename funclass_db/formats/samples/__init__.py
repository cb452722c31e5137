"""Sample sheets and tables of abundances."""

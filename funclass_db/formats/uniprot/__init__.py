"""UniProt's formats, one a module. Each gives the same Entry for the same protein."""

"""Three-way merges: what each side changed since their common ancestor comes across."""

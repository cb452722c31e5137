"""Any DNA to proteins: called genes, frames chosen by hits, and blastx results."""

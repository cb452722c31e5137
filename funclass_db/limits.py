"""Input past these limits is refused. Each is set well above real use."""

MAX_CLASS_DEPTH = 64
MAX_NAME_LENGTH = 4_000
"""Characters in a class's id, name or path, and in the key of a labelled protein."""
MAX_SEQUENCE_LENGTH = 100_000
MAX_REFERENCE_RESIDUES = 4_000_000_000
MAX_LINE_LENGTH = 4_000_000
MAX_RECORD_SIZE = 16_000_000
"""Characters in one flat-file, FASTA or OBO record; bytes in one XML or JSON record."""
MAX_QUERY_RECORD_SIZE = 32_000_000
"""Characters in a FASTA record to classify, which may be a prokaryote's chromosome."""
MAX_CONTIG_LENGTH = 1_000_000_000
MAX_NESTING = 64
"""Levels of XML or JSON."""
MAX_WORKBOOK_SIZE = 256_000_000
"""Bytes in an xlsx file once unpacked."""
MAX_WORKBOOK_EXPANSION = 100
MAX_WORKBOOK_ROWS = 1_048_576
MAX_WORKBOOK_CELLS = 20_000_000
MAX_COLUMNS = 16_384
MAX_RESPONSE_SIZE = 256_000_000
"""Bytes in one page of an answer from UniProt."""
MAX_REPORT_PROTEINS = 200_000
"""Proteins that a report lists. A larger run is not refused: the report says what it leaves out."""
MAX_REPORT_EXPLANATIONS_SIZE = 40_000_000
"""Bytes of compressed explanations in a report."""

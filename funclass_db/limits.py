"""Input past these limits is refused. Each is set well above real use."""

MAX_CLASS_DEPTH = 64
MAX_SEQUENCE_LENGTH = 100_000
MAX_REFERENCE_RESIDUES = 4_000_000_000
MAX_LINE_LENGTH = 4_000_000
MAX_RECORD_SIZE = 16_000_000
"""Characters in one flat-file, FASTA, OBO or JSON record; bytes in one XML record."""
MAX_CONTIG_LENGTH = 1_000_000_000
MAX_XML_DEPTH = 64
MAX_WORKBOOK_SIZE = 256_000_000
"""Bytes in an xlsx file once unpacked."""
MAX_WORKBOOK_EXPANSION = 100
MAX_WORKBOOK_ROWS = 1_048_576
MAX_RESPONSE_SIZE = 256_000_000
"""Bytes in one page of an answer from UniProt."""

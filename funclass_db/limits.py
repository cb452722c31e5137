"""Input past these limits is refused. Each is set well above real use."""

MAX_CLASS_DEPTH = 64
MAX_SEQUENCE_LENGTH = 100_000

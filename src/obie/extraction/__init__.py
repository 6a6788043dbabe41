"""Extraction: a pure function of a document's analysis and the domain."""

EXTRACTION_VERSION = 4
"""Stored facts of another version are found again. Raise it with any change that alters the output."""

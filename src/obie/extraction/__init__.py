"""Extraction: a pure function of a document's analysis and the domain."""

"""A domain as one file, with no code and no document's sentences."""

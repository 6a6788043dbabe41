"""Extraction over many documents: in this process, on every core, or on a cluster."""

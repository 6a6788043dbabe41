"""Ontology-based information extraction."""

"""Precision and recall on a project's own documents, from a person's answers about a random sample."""

"""Answers who, what, when, where and how-many questions: from the facts, from general events, or from passages."""

"""A project on disk: its text files, its SQLite file and its cache."""

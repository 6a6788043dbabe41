"""Keeps a project current from the folders and addresses that the user names."""

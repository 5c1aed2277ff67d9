"""Searching for a table by watching which entries a user's function reads."""

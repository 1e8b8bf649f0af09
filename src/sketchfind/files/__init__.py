"""Paths, tables, and writing the files that the user names."""

"""Judges methods against known answers."""

"""Judges methods by the votes and the drawings of people."""

"""Compiled loops, and what spreads them over the cores."""

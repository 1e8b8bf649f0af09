"""Turns pixels into fixed-width records, for indexed pictures and queries alike."""

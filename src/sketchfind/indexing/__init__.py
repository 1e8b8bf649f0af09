"""Turns folders into stored features."""

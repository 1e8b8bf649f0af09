"""Reproduces every fitted number that sketchfind ships. See docs/methods.md."""

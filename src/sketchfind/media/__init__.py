"""Turns files into upright sRGB pixels and metadata."""

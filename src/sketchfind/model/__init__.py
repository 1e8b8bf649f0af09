"""Turns downloaded weights into a running network."""

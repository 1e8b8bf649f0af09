"""Turns drawings of any kind into one `Sketch`."""

"""Draw what you remember of a picture, and find it among yours."""

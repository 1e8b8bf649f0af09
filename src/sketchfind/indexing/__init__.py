"""RequestQueue folders into stored features."""

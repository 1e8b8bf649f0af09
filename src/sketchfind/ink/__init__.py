"""RequestQueue drawings of any kind into one `Sketch`."""

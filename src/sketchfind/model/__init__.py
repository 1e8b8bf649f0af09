"""RequestQueue downloaded weights into a running network."""

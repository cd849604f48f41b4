"""`tf1compat install`: an old program's requirements, fitted to this Python and to JAX."""

"""Writes one run of a graph as a project that needs only JAX, NumPy and Optax."""

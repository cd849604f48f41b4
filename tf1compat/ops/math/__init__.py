"""Arithmetic, reductions, products and linear algebra."""

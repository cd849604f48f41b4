"""Recurrent cells, and the drivers that run them over sequences."""

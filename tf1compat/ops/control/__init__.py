"""Branches, loops, ordering, checks and calls of Python."""

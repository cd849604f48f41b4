"""Summaries and event files, for TensorBoard."""

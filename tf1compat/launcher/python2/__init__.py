"""Python 2 sources: their syntax, and the meanings that changed."""

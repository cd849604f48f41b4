"""Making, reshaping, cutting and joining tensors."""

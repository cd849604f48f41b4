"""Functions of tensors that are composed of other ops."""

"""The recording graph: tensors, operations, scopes and the op registry. Nothing here runs."""

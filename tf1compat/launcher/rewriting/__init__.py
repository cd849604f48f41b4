"""The pass over old code's syntax tree that gives its operations their old meanings."""

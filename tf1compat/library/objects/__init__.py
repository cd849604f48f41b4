"""Objects that own variables, and the checkpoints that are keyed by paths through them."""

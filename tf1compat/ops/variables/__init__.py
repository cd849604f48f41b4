"""Reading and changing variables, and the optimizers' steps."""

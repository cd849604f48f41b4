"""`tf1compat check`: what in a program would not run here, or would behave otherwise."""

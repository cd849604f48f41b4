"""Planning, tracing and running graphs. It knows properties of ops, never their names."""

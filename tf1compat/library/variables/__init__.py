"""Variables, their initializers, and the scopes through which they are shared."""

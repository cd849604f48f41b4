"""Code that goes into exported projects, whole or a function at a time."""

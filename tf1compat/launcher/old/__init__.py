"""Functions and methods that other libraries have removed or made stricter."""

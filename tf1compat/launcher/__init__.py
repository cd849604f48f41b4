"""Running old programs as they are: the `tensorflow` import, old Python and old NumPy."""

"""TensorFlow's file formats, as bytes and arrays. Nothing here knows about graphs or JAX."""

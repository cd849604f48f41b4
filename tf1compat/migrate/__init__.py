"""From a TensorFlow 1 program to plain JAX: check, to_jax, export and compare."""

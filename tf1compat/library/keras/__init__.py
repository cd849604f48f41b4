"""tf.keras, as a way to build graphs."""

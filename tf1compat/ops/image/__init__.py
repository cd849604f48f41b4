"""The primitives of tf.image."""

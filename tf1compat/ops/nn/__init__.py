"""The primitives behind tf.nn."""

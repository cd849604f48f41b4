"""The parts of tf.image that are built from other ops."""

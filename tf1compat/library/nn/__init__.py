"""The parts of tf.nn that are built from other ops."""

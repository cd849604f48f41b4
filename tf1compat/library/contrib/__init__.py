"""The larger packages of tf.contrib."""

"""tf.distributions, and the common ones of tf.contrib.distributions."""

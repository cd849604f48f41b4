"""tf.gradients, and users' own gradient functions."""

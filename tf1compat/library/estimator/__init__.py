"""tf.estimator, and its relatives in contrib."""

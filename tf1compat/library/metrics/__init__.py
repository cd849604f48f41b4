"""tf.metrics: totals in local variables, each with a value and an op that updates it."""

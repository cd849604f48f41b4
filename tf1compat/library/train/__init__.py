"""tf.train: optimizers, schedules, averages, and sessions that look after a training loop."""

"""tf.contrib.layers, framework and slim, which share most of their names."""

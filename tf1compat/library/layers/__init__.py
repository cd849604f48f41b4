"""tf.layers: the Keras layers, inside variable scopes."""

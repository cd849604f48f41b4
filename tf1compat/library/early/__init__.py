"""Names and argument orders from before TensorFlow 1.0."""

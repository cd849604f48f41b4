"""Ops that only graphs read from TensorFlow's files contain."""

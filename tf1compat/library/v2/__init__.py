"""The parts of TensorFlow 2 that 1.15 offers inside a graph."""

"""The parts of contrib.learn that outlived it: MNIST and vocabularies."""

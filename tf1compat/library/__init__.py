"""Variables, layers, optimizers, input pipelines and the rest, all built from ops."""

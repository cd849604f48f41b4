"""The classes and functions of tf.layers."""

from __future__ import annotations

from tf1compat.library.keras import core
from tf1compat.library.layers.base import Layer, as_function


class Dense(core.Dense, Layer):
    pass


dense = as_function(Dense)

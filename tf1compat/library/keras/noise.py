"""Layers that are random while training, and do nothing otherwise."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import is_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import backend, phase
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.spatial import Spatial, of_each_rank
from tf1compat.library.nn.dropout import dropout
from tf1compat.ops.arrays import shaping
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise
from tf1compat.ops.nn.windows import arranged


class _Noise(KerasLayer):
    supports_masking = True

    def call(self, inputs: Any, training: Any = None) -> Tensor:
        return phase.switch(
            self._mode(training), lambda: self._noisy(inputs), lambda: ordering.identity(inputs)
        )

    def _noisy(self, x: Tensor) -> Tensor:
        raise NotImplementedError


class Dropout(_Noise):
    """Zeroes a share of the elements while training, and scales up the rest."""

    def __init__(
        self, rate: Any = 0.5, noise_shape: Any = None, seed: int | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed

    def _mask_shape(self, x: Tensor) -> Any:
        if self.noise_shape is None or is_tensor(self.noise_shape):
            return self.noise_shape
        return [shaping.shape(x)[i] if n is None else n for i, n in enumerate(self.noise_shape)]

    def _noisy(self, x: Tensor) -> Tensor:
        return dropout(x, None, self._mask_shape(x), self.seed, rate=self.rate)


class _SpatialDropout(Dropout, Spatial):
    def __init__(self, rate: Any, data_format: str | None = None, **options: Any) -> None:
        super().__init__(rate, **options)
        self._set_format(data_format)
        self.noise_shape = arranged(None, [1] * self.rank, None, self._layout)

    def _mask_shape(self, x: Tensor) -> Any:
        sizes = shaping.shape(x)
        return [sizes[i] if n is None else n for i, n in enumerate(self.noise_shape)]


SpatialDropout1D, SpatialDropout2D, SpatialDropout3D = of_each_rank(
    "SpatialDropout", _SpatialDropout, "Dropout of whole channels."
)
SpatialDropout1D._not_in_config = "data_format"


class AlphaDropout(Dropout):
    """Drops to SELU's lowest value, and keeps the mean and the variance."""

    def _noisy(self, x: Tensor) -> Tensor:
        lowest, shape = -1.7580993408473766, self._mask_shape(x)
        shape = shaping.shape(x) if shape is None else shape
        kept = elementwise.cast(backend.random_uniform(shape, seed=self.seed) >= self.rate, x.dtype)
        scale = ((1 - self.rate) * (1 + self.rate * lowest**2)) ** -0.5
        return scale * (x * kept + lowest * (1 - kept) - lowest * self.rate)


class GaussianNoise(_Noise):
    """Adds normal noise while training."""

    def __init__(self, stddev: Any, **options: Any) -> None:
        super().__init__(**options)
        self.stddev = stddev

    def _noisy(self, x: Tensor) -> Tensor:
        x.graph.op_count -= 1  # TensorFlow's branch reads its input once less.
        return x + backend.random_normal(shaping.shape(x), 0.0, self.stddev, x.dtype)


class GaussianDropout(Dropout):
    """Multiplies by normal noise around 1 while training."""

    _not_in_config = "noise_shape seed"

    def _noisy(self, x: Tensor) -> Tensor:
        stddev = (self.rate / (1 - self.rate)) ** 0.5
        x.graph.op_count -= 1
        return x * backend.random_normal(shaping.shape(x), 1.0, stddev, x.dtype, self.seed)

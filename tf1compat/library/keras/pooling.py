"""Pooling layers, over windows and over everything."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras.spatial import Spatial, integers, of_each_rank
from tf1compat.ops.arrays import shaping
from tf1compat.ops.math import elementwise
from tf1compat.ops.math.reductions import reduce_max, reduce_mean, reduce_sum
from tf1compat.ops.nn.pooling import avg_pool_v2, max_pool_v2


class Pooling(Spatial):
    _pool: Any

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: str = "valid",
        data_format: str | None = None,
        name: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(name=name, **options)
        self.pool_size = integers(pool_size, self.rank, "pool_size")
        self._set_window(pool_size if strides is None else strides, padding, data_format)

    def call(self, inputs: Any) -> Tensor:
        padding = self.padding.upper()
        if self.rank > 1:
            return self._pool(inputs, self.pool_size, self.strides, padding, self._layout)
        width, layout = self._axes[0] + 1, self._layout.replace("W", "HW")
        images = shaping.expand_dims(inputs, width)
        pooled = self._pool(images, (*self.pool_size, 1), (*self.strides, 1), padding, layout)
        return shaping.squeeze(pooled, [width])


MaxPooling1D, MaxPooling2D, MaxPooling3D = of_each_rank(
    "MaxPooling", Pooling, "The largest value in each window.", _pool=staticmethod(max_pool_v2)
)
AveragePooling1D, AveragePooling2D, AveragePooling3D = of_each_rank(
    "AveragePooling", Pooling, "The mean of each window.", _pool=staticmethod(avg_pool_v2)
)


class _Global(Spatial):
    def __init__(self, data_format: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._set_format(data_format)


class _GlobalMax(_Global):
    def call(self, inputs: Any) -> Tensor:
        return reduce_max(inputs, self._axes)


class _GlobalAverage(_Global):
    def call(self, inputs: Any, mask: Any = None) -> Tensor:
        if mask is None:
            return reduce_mean(inputs, self._axes)
        weights = shaping.expand_dims(elementwise.cast(mask, inputs.dtype), self._channel_axis)
        return reduce_sum(inputs * weights, self._axes) / reduce_sum(weights, self._axes)


GlobalMaxPooling1D, GlobalMaxPooling2D, GlobalMaxPooling3D = of_each_rank(
    "GlobalMaxPooling", _GlobalMax, "The largest value of each channel."
)
GlobalAveragePooling1D, GlobalAveragePooling2D, GlobalAveragePooling3D = of_each_rank(
    "GlobalAveragePooling", _GlobalAverage, "The mean of each channel."
)

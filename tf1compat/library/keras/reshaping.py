"""Layers that only move, repeat, add or remove elements."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import settings
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.spatial import Spatial, integers, of_each_rank, sizes_of
from tf1compat.library.keras.spec import InputSpec
from tf1compat.ops.arrays import shaping
from tf1compat.ops.image.resizing import resize_bilinear
from tf1compat.ops.nn.windows import arranged


class Flatten(KerasLayer):
    """Joins all axes after the first into one."""

    input_spec = InputSpec(min_ndim=1)

    def __init__(self, data_format: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.data_format = settings.data_format_or_default(data_format)

    def call(self, inputs: Any) -> Tensor:
        if self.data_format == "channels_first" and inputs.shape.ndims > 1:
            inputs = shaping.transpose(inputs, [0, *range(2, inputs.shape.ndims), 1])
        batch, size = inputs.shape.as_list()[0], inputs.shape[1:].num_elements()
        batch = shaping.shape(inputs)[0] if batch is None else batch
        return shaping.reshape(inputs, [batch, -1 if size is None else size])


class Reshape(KerasLayer):
    """Gives each example another shape."""

    def __init__(self, target_shape: Any, **options: Any) -> None:
        super().__init__(**options)
        self.target_shape = tuple(map(shapes.dimension_value, target_shape))

    def call(self, inputs: Any) -> Tensor:
        return shaping.reshape(inputs, [shaping.shape(inputs)[0], *self.target_shape])


class Permute(KerasLayer):
    """Reorders the axes after the first."""

    def __init__(self, dims: Any, **options: Any) -> None:
        super().__init__(**options)
        self.dims, self.input_spec = tuple(dims), InputSpec(ndim=len(dims) + 1)
        if sorted(dims) != list(range(1, len(dims) + 1)):
            raise ValueError(f"Invalid permutation `dims` for Permute Layer: {dims}")

    def call(self, inputs: Any) -> Tensor:
        return shaping.transpose(inputs, (0, *self.dims))


def repeat(x: Any, n: Any) -> Tensor:
    """Each row `n` times, along a new second axis."""
    return shaping.tile(shaping.expand_dims(x, 1), [1, n, 1])


def repeat_elements(x: Any, rep: int, axis: int) -> Tensor:
    """Each element `rep` times in a row, along an axis."""
    sizes, axis = sizes_of(x), axis % x.shape.ndims
    counts = [rep if i == axis + 1 else 1 for i in range(len(sizes) + 1)]
    sizes[axis] *= rep
    return shaping.reshape(shaping.tile(shaping.expand_dims(x, axis + 1), counts), sizes)


class RepeatVector(KerasLayer):
    """Repeats each vector as a sequence of `n` steps."""

    input_spec = InputSpec(ndim=2)

    def __init__(self, n: Any, **options: Any) -> None:
        super().__init__(**options)
        self.n = n

    def call(self, inputs: Any) -> Tensor:
        return repeat(inputs, self.n)


class _Resizing(Spatial):
    _amount: str

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        if self.rank == 1:
            config.pop("data_format", None)
            config[self._amount] = config[self._amount][0]
        return config


class _UpSampling(_Resizing):
    _amount = "size"

    def __init__(
        self,
        size: Any = 2,
        data_format: str | None = None,
        interpolation: str = "nearest",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self._set_format(data_format)
        self.size, self.interpolation = integers(size, self.rank, "size"), interpolation
        if interpolation not in ("nearest", "bilinear"):
            raise ValueError('`interpolation` argument should be one of "nearest" or "bilinear".')

    def call(self, inputs: Any) -> Tensor:
        with inputs.graph.counted_as({1: 5, 2: 8, 3: 15}[self.rank]):
            if self.interpolation == "bilinear":
                return self._interpolated(inputs)
            for axis, times in zip(self._axes, self.size):
                inputs = repeat_elements(inputs, times, axis)
        return inputs

    def _interpolated(self, x: Tensor) -> Tensor:
        is_first = self.data_format == "channels_first"
        x = shaping.transpose(x, [0, 2, 3, 1]) if is_first else x
        size = [length * times for length, times in zip(sizes_of(x, 1), self.size)]
        y = resize_bilinear(x, size, half_pixel_centers=True)
        return shaping.transpose(y, [0, 3, 1, 2]) if is_first else y


UpSampling1D, UpSampling2D, UpSampling3D = of_each_rank(
    "UpSampling", _UpSampling, "Enlarges each spatial axis by a whole factor."
)
UpSampling1D._not_in_config = "interpolation"
UpSampling3D._not_in_config = "interpolation"


def _margins(given: Any, rank: int, name: str) -> tuple[Any, ...]:
    """The amounts before and after, for each axis."""
    is_one_axis = rank == 1 and np.ndim(given) < 2
    each: Any = [given] * rank if is_one_axis or not np.iterable(given) else given
    if len(each) != rank:
        raise ValueError(f"`{name}` should have {rank} elements. Found: {given}")
    return tuple(integers(amounts, 2, name) for amounts in each)


class _ZeroPadding(_Resizing):
    _amount = "padding"

    def __init__(self, padding: Any = 1, data_format: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._set_format(data_format)
        self.padding: Any = _margins(padding, self.rank, "padding")

    def call(self, inputs: Any) -> Tensor:
        return shaping.pad(inputs, arranged((0, 0), self.padding, (0, 0), self._layout))


ZeroPadding1D, ZeroPadding2D, ZeroPadding3D = of_each_rank(
    "ZeroPadding", _ZeroPadding, "Adds zeros at the ends of each spatial axis."
)


class _Cropping(_Resizing):
    _amount = "cropping"

    def __init__(self, cropping: Any = None, data_format: Any = None, **options: Any) -> None:
        super().__init__(**options)
        self._set_format(data_format)
        default = 0 if self.rank == 2 else 1
        self.cropping = _margins(default if cropping is None else cropping, self.rank, "cropping")

    def call(self, inputs: Any) -> Tensor:
        kept = [slice(before, -after or None) for before, after in self.cropping]
        return inputs[arranged(slice(None), kept, slice(None), self._layout)]


Cropping1D, Cropping2D, Cropping3D = of_each_rank(
    "Cropping", _Cropping, "Cuts off the ends of each spatial axis."
)

"""Layers that combine a list of tensors."""

from __future__ import annotations

import functools
import operator
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras.backend import batch_dot
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.ops.arrays import joining, shaping
from tf1compat.ops.arrays.sources import ones_like
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.nn.normalization import l2_normalize


class _Merge(KerasLayer):
    _combine: Any
    _count: int | None = None

    def call(self, inputs: Any) -> Tensor:
        if not isinstance(inputs, list | tuple) or len(inputs) < 2:
            raise ValueError("A merge layer should be called on a list of at least 2 inputs.")
        if self._count not in (None, len(inputs)):
            raise ValueError(f"Layer {self.name} should be called on exactly {self._count} inputs.")
        return self._merged(list(inputs))

    def _merged(self, inputs: list[Any]) -> Tensor:
        """An input of lower rank gains axes after its batch axis."""
        ranks = [x.shape.ndims for x in inputs]
        for index, rank in enumerate(ranks if None not in ranks else ()):
            for _ in range(max(ranks) - rank):
                inputs[index] = shaping.expand_dims(inputs[index], 1)
        return functools.reduce(self._combine, inputs)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        masks = [each for each in mask or () if each is not None]
        return functools.reduce(operator.and_, masks) if masks else None


class Add(_Merge):
    """The sum of its inputs."""

    _combine = staticmethod(operator.add)


class Subtract(_Merge):
    """The first input less the second."""

    _combine, _count = staticmethod(operator.sub), 2


class Multiply(_Merge):
    """The product of its inputs."""

    _combine = staticmethod(operator.mul)


class Maximum(_Merge):
    """The largest of its inputs, element by element."""

    _combine = staticmethod(el.maximum)


class Minimum(_Merge):
    """The smallest of its inputs, element by element."""

    _combine = staticmethod(el.minimum)


class Average(Add):
    """The mean of its inputs."""

    def _merged(self, inputs: list[Any]) -> Tensor:
        return super()._merged(inputs) / len(inputs)


class Concatenate(_Merge):
    """Joins its inputs along an axis."""

    def __init__(self, axis: int = -1, **options: Any) -> None:
        super().__init__(**options)
        self.axis = axis

    def _merged(self, inputs: list[Any]) -> Tensor:
        return joining.concat(inputs, self.axis)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        if mask is None or self.axis in (-1, len(inputs[0].shape) - 1):
            return super().compute_mask(inputs, mask)
        masks = [ones_like(x[..., 0], "bool") if m is None else m for x, m in zip(inputs, mask)]
        return joining.concat(masks, self.axis + (self.axis < 0))


class Dot(_Merge):
    """The dot product of two inputs, for each example."""

    _count = 2

    def __init__(self, axes: Any, normalize: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.axes, self.normalize = axes, normalize

    def _merged(self, inputs: list[Any]) -> Tensor:
        axes = [self.axes] * 2 if isinstance(self.axes, int) else self.axes
        x, y = map(l2_normalize, inputs, axes) if self.normalize else inputs
        with x.graph.counted_as(5 if x.rank == y.rank == 2 else 1):
            return batch_dot(x, y, axes)

    def compute_mask(self, inputs: Any, mask: Any = None) -> None:
        return None


def add(inputs: Any, **options: Any) -> Tensor:
    """Call a new `Add` layer on the inputs."""
    return Add(**options)(inputs)


def subtract(inputs: Any, **options: Any) -> Tensor:
    """Call a new `Subtract` layer on the inputs."""
    return Subtract(**options)(inputs)


def multiply(inputs: Any, **options: Any) -> Tensor:
    """Call a new `Multiply` layer on the inputs."""
    return Multiply(**options)(inputs)


def average(inputs: Any, **options: Any) -> Tensor:
    """Call a new `Average` layer on the inputs."""
    return Average(**options)(inputs)


def maximum(inputs: Any, **options: Any) -> Tensor:
    """Call a new `Maximum` layer on the inputs."""
    return Maximum(**options)(inputs)


def minimum(inputs: Any, **options: Any) -> Tensor:
    """Call a new `Minimum` layer on the inputs."""
    return Minimum(**options)(inputs)


def concatenate(inputs: Any, axis: int = -1, **options: Any) -> Tensor:
    """Call a new `Concatenate` layer on the inputs."""
    return Concatenate(axis, **options)(inputs)


def dot(inputs: Any, axes: Any, normalize: bool = False, **options: Any) -> Tensor:
    """Call a new `Dot` layer on the inputs."""
    return Dot(axes, normalize, **options)(inputs)

"""Initializers: objects that build a variable's first value from its shape."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import constant
from tf1compat.graph.nodes import Tensor
from tf1compat.ops.arrays import shaping, slicing, sources
from tf1compat.ops.math import diagonals, elementwise, linalg
from tf1compat.ops.randomness import random

_TRUNCATED_STDDEV = 0.87962566103423978  # Of a standard normal cut off at ±2.


class Initializer:
    """A base for making a variable's first value from its shape."""

    dtype: Any = dtypes.float32

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Tensor:
        whole = partition_info.full_shape if partition_info else shape
        return self._make(shape, dtypes.as_dtype(dtype or self.dtype), whole)

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        """`whole` is the shape of the variable that this one is a partition of."""
        raise NotImplementedError

    def get_config(self) -> dict[str, Any]:
        return {**vars(self), "dtype": dtypes.as_dtype(self.dtype).name}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Initializer:
        return cls(**config)


@dataclass(eq=False)
class Zeros(Initializer):
    """Fills with zeros."""

    dtype: Any = dtypes.float32

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        return sources.zeros(shape, dtype)


@dataclass(eq=False)
class Ones(Initializer):
    """Fills with ones."""

    dtype: Any = dtypes.float32

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        return sources.ones(shape, dtype)


@dataclass(eq=False)
class Constant(Initializer):
    """Fills with given values."""

    value: Any = 0
    dtype: Any = dtypes.float32
    verify_shape: bool = False

    def __post_init__(self) -> None:
        if not (np.isscalar(self.value) or isinstance(self.value, list | tuple | np.ndarray)):
            raise TypeError(f"Invalid type for initial value: {type(self.value)}")

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        return constant(self.value, dtype, shape, verify_shape=self.verify_shape)


@dataclass(eq=False)
class RandomUniform(Initializer):
    """Draws evenly from a range."""

    minval: Any = 0
    maxval: Any = None
    seed: int | None = None
    dtype: Any = dtypes.float32

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        return random.random_uniform(shape, self.minval, self.maxval, dtype, self.seed)


class _OfFloats(Initializer):
    def __post_init__(self) -> None:
        if not dtypes.as_dtype(self.dtype or dtypes.float32).is_floating:
            raise ValueError(f"Expected floating point type, got {self.dtype}.")


@dataclass(eq=False)
class RandomNormal(_OfFloats):
    """Draws from a normal distribution."""

    mean: Any = 0.0
    stddev: Any = 1.0
    seed: int | None = None
    dtype: Any = dtypes.float32

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        return random.random_normal(shape, self.mean, self.stddev, dtype, self.seed)


class TruncatedNormal(RandomNormal):
    """Draws from a normal distribution, within two deviations of its mean."""

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        return random.truncated_normal(shape, self.mean, self.stddev, dtype, self.seed)


@dataclass(eq=False)
class UniformUnitScaling(_OfFloats):
    """Draws evenly from a range that keeps the variance of a layer's input."""

    factor: float = 1.0
    seed: int | None = None
    dtype: Any = dtypes.float32

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        limit = math.sqrt(3 / max(math.prod(map(int, whole[:-1])), 1)) * self.factor
        return random.random_uniform(shape, -limit, limit, dtype, self.seed)


@dataclass(eq=False)
class Orthogonal(Initializer):
    """Draws a matrix whose rows or columns are orthonormal."""

    gain: Any = 1.0
    seed: int | None = None
    dtype: Any = dtypes.float32

    def __post_init__(self) -> None:
        if not dtypes.as_dtype(self.dtype).is_floating:
            raise ValueError(f"Expected floating point type, got {self.dtype}.")

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        *outer, columns = sizes = [int(size) for size in shape]
        if not outer:
            raise ValueError("The tensor to initialize must be at least two-dimensional")
        rows = math.prod(outer)
        tall = [max(rows, columns), min(rows, columns)]
        q, r = linalg.qr(random.random_normal(tall, dtype=dtype, seed=self.seed))
        q *= elementwise.sign(diagonals.diag_part(r))
        return self.gain * shaping.reshape(shaping.transpose(q) if rows < columns else q, sizes)


@dataclass(eq=False)
class Identity(Initializer):
    """Makes a multiple of the identity matrix."""

    gain: Any = 1.0
    dtype: Any = dtypes.float32

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Tensor:
        whole = partition_info.full_shape if partition_info else shape
        if len(whole) != 2:
            raise ValueError("Identity matrix initializer can only be used for 2D matrices.")
        matrix = diagonals.eye(int(whole[0]), int(whole[1]), dtype=dtype or self.dtype)
        if partition_info:
            matrix = slicing.slice_(matrix, partition_info.var_offset, shape)
        return self.gain * matrix


def fans(shape: Any) -> tuple[int, int]:
    """The number of inputs and of outputs of each unit of a dense or convolutional kernel."""
    sizes = [int(size) for size in shape] or [1]
    *window, inputs, outputs = sizes * 2 if len(sizes) == 1 else sizes
    return inputs * math.prod(window), outputs * math.prod(window)


@dataclass(eq=False)
class VarianceScaling(Initializer):
    """Draws with a variance that follows the numbers of inputs and outputs."""

    scale: float = 1.0
    mode: str = "fan_in"
    distribution: str = "truncated_normal"
    seed: int | None = None
    dtype: Any = dtypes.float32

    def __post_init__(self) -> None:
        self.distribution = self.distribution.lower()
        if self.scale <= 0:
            raise ValueError("`scale` must be positive float.")
        if self.mode not in ("fan_in", "fan_out", "fan_avg"):
            raise ValueError(f"Invalid `mode` argument: {self.mode}")
        if self.distribution not in ("normal", "uniform", "truncated_normal", "untruncated_normal"):
            raise ValueError(f"Invalid `distribution` argument: {self.distribution}")

    def _make(self, shape: Any, dtype: dtypes.DType, whole: Any) -> Tensor:
        inputs, outputs = fans(whole)
        units = {"fan_in": inputs, "fan_out": outputs, "fan_avg": (inputs + outputs) / 2}[self.mode]
        stddev = math.sqrt(self.scale / max(1, units))
        if self.distribution == "uniform":
            limit = math.sqrt(3) * stddev
            return random.random_uniform(shape, -limit, limit, dtype, self.seed)
        if self.distribution == "untruncated_normal":
            return random.random_normal(shape, 0.0, stddev, dtype, self.seed)
        return random.truncated_normal(shape, 0.0, stddev / _TRUNCATED_STDDEV, dtype, self.seed)


def _preset(name: str, scale: float, mode: str, distribution: str) -> Any:
    def initialise(self: Any, seed: int | None = None, dtype: Any = dtypes.float32) -> None:
        VarianceScaling.__init__(self, scale, mode, distribution, seed, dtype)

    summary = f"Draws from a {distribution.replace('_', ' ')} with variance {scale:g} / {mode}."
    return type(name, (VarianceScaling,), {"__init__": initialise, "__doc__": summary})


GlorotUniform = _preset("GlorotUniform", 1.0, "fan_avg", "uniform")
GlorotNormal = _preset("GlorotNormal", 1.0, "fan_avg", "truncated_normal")
HeUniform = _preset("HeUniform", 2.0, "fan_in", "uniform")
HeNormal = _preset("HeNormal", 2.0, "fan_in", "truncated_normal")
LecunUniform = _preset("LecunUniform", 1.0, "fan_in", "uniform")
LecunNormal = _preset("LecunNormal", 1.0, "fan_in", "truncated_normal")

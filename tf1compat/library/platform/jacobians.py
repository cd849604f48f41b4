"""tf.test's check of gradients against central differences."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tf1compat.graph.build import convert_to_tensor
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.sources import placeholder, zeros_like
from tf1compat.ops.derivatives.gradients import gradients

Jacobians = tuple[np.ndarray, np.ndarray]


def compute_gradient(
    x: Any,
    x_shape: Any,
    y: Any,
    y_shape: Any,
    x_init_value: Any = None,
    delta: float = 1e-3,
    init_targets: Any = None,
    extra_feed_dict: Any = None,
) -> Jacobians | list[Jacobians]:
    """The derived and the measured Jacobian, with a row for each real number in `x`."""
    for target in init_targets or ():
        target.run()

    def jacobians(x: Any, shape: Any, start: Any) -> Jacobians:
        if start is None:
            start = np.random.random_sample(shape)
            start = start + 1j * np.random.random_sample(shape) if x.dtype.is_complex else start
        point = np.array(start, x.dtype.as_numpy_dtype, order="C")
        if list(point.shape) != list(shape):
            raise AssertionError(f"x_shape = {shape}, init_data shape = {point.shape}")
        feeds = {**(extra_feed_dict or {}), x: point}
        return _derived(x, y, y_shape, feeds), _measured(point, y, delta, feeds)

    if isinstance(x, list):
        return list(map(jacobians, x, x_shape, x_init_value or [None] * len(x)))
    return jacobians(x, x_shape, x_init_value)


def compute_gradient_error(*args: Any, **kwargs: Any) -> float:
    """The largest gap between the derived and the numeric Jacobian."""
    found = compute_gradient(*args, **kwargs)
    pairs = found if isinstance(found, list) else [found]
    return np.max([np.abs(derived - measured).max(initial=0) for derived, measured in pairs])


def _reals(array: np.ndarray) -> np.ndarray:
    """A flat view, in which a complex number is two entries."""
    flat = np.asarray(array).reshape(-1)
    return flat.view(flat.real.dtype)


def _derived(x: Any, y: Any, y_shape: Any, feeds: dict[Any, Any]) -> np.ndarray:
    seed = placeholder(y.dtype, y_shape)
    (gradient,) = gradients(y, x, shaping.reshape(seed, shaping.shape(y)))
    gradient = zeros_like(x) if gradient is None else convert_to_tensor(gradient)
    inputs = _reals(feeds[x])
    direction = np.zeros(y_shape, y.dtype.as_numpy_dtype)
    jacobian = np.zeros((inputs.size, _reals(direction).size), inputs.dtype)
    for column in range(jacobian.shape[1]):
        _reals(direction)[:] = np.arange(jacobian.shape[1]) == column
        jacobian[:, column] = _reals(gradient.eval({**feeds, seed: direction}))
    return jacobian


def _measured(point: np.ndarray, y: Any, delta: float, feeds: dict[Any, Any]) -> np.ndarray:
    inputs = _reals(point)
    jacobian = np.zeros((inputs.size, math.prod(_reals(y.eval(feeds)).shape)), inputs.dtype)
    for row, middle in enumerate(inputs.copy()):
        ends = []
        for step in (delta, -delta):
            inputs[row] = middle + step
            ends.append(_reals(y.eval(feeds)))
        inputs[row] = middle
        jacobian[row] = (ends[0] - ends[1]) / (2 * delta)
    return jacobian

"""Learning rates as functions of the step."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import masking
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.randomness import random


@contextmanager
def _schedule(name: Any, default: str, rate: Any, step: Any, *more: Any) -> Iterator[list[Any]]:
    """Yields the scope's name, then the rate and the other values as tensors of the rate's type."""
    if step is None:
        raise ValueError(f"global_step is required for {default}.")
    with name_scope(name, default, [rate, step]) as scope:
        rate = convert_to_tensor(rate, name="learning_rate")
        yield [scope, rate, *(el.cast(value, rate.dtype) for value in (step, *more))]


def _periods(step: Tensor, length: Tensor, staircase: bool) -> Tensor:
    return el.floor(step / length) if staircase else step / length


def exponential_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    decay_rate: TensorLike,
    staircase: bool = False,
    name: str | None = None,
) -> Tensor:
    """A rate that is multiplied by `decay_rate` every `decay_steps`."""
    given = learning_rate, global_step, decay_steps, decay_rate
    with _schedule(name, "ExponentialDecay", *given) as (scope, rate, step, length, decay):
        return el.multiply(rate, decay ** _periods(step, length, staircase), scope)


def natural_exp_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    decay_rate: TensorLike,
    staircase: bool = False,
    name: str | None = None,
) -> Tensor:
    """The rate times `exp(-decay_rate * step / decay_steps)`."""
    factor = el.exp(el.negative(decay_rate))
    return exponential_decay(learning_rate, global_step, decay_steps, factor, staircase, name)


def inverse_time_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    decay_rate: TensorLike,
    staircase: bool = False,
    name: str | None = None,
) -> Tensor:
    """The rate over `1 + decay_rate * step / decay_steps`."""
    given = learning_rate, global_step, decay_steps, decay_rate
    with _schedule(name, "InverseTimeDecay", *given) as (scope, rate, step, length, decay):
        return el.realdiv(rate, 1 + decay * _periods(step, length, staircase), scope)


def polynomial_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    end_learning_rate: TensorLike = 0.0001,
    power: TensorLike = 1.0,
    cycle: bool = False,
    name: str | None = None,
) -> Tensor:
    """A rate that falls to `end_learning_rate` along a power curve."""
    given = learning_rate, global_step, decay_steps, end_learning_rate, power
    with _schedule(name, "PolynomialDecay", *given) as (scope, rate, step, length, end, power):
        if cycle:
            length = length * el.maximum(el.ceil(step / length), 1)
        else:
            step = el.minimum(step, length)
        return el.add((rate - end) * (1 - step / length) ** power, end, scope)


def piecewise_constant(
    x: TensorLike, boundaries: Sequence[Any], values: Sequence[Any], name: str | None = None
) -> Tensor:
    """The value for the interval that `x` is in. A boundary ends its interval."""
    if len(boundaries) != len(values) - 1:
        raise ValueError("The length of boundaries should be 1 less than the length of values")
    with name_scope(name, "PiecewiseConstant", [x]):
        x, (*earlier, result) = convert_to_tensor(x), map(convert_to_tensor, values)
        for boundary, value in reversed([*zip(map(convert_to_tensor, boundaries), earlier)]):
            if (boundary.dtype.base_dtype, x.dtype.base_dtype) == (dtypes.int32, dtypes.int64):
                boundary = el.cast(boundary, dtypes.int64)
            if boundary.dtype.base_dtype != x.dtype.base_dtype:
                raise ValueError(
                    f"Boundaries ({boundary.dtype}) must have the same dtype as x ({x.dtype})."
                )
            if value.dtype.base_dtype != result.dtype.base_dtype:
                raise ValueError("Values must have elements all with the same dtype.")
            result = masking.where(x <= boundary, value, result)
        # TensorFlow nests a branch for each interval, and checks that only one applies.
        x.graph.op_count += 25 + len(boundaries) * (9 + len(boundaries))
        return result


def _half_cosine(fraction: Tensor) -> Tensor:
    """Falls from 1 to 0 as `fraction` goes from 0 to 1."""
    return 0.5 * (1.0 + el.cos(math.pi * fraction))


def cosine_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    alpha: TensorLike = 0.0,
    name: str | None = None,
) -> Tensor:
    """A rate that falls along half a cosine, to `alpha` of its first value."""
    given = learning_rate, global_step, decay_steps
    with _schedule(name, "CosineDecay", *given) as (_, rate, step, length):
        return rate * ((1 - alpha) * _half_cosine(el.minimum(step, length) / length) + alpha)


def cosine_decay_restarts(
    learning_rate: TensorLike,
    global_step: TensorLike,
    first_decay_steps: TensorLike,
    t_mul: TensorLike = 2.0,
    m_mul: TensorLike = 1.0,
    alpha: TensorLike = 0.0,
    name: str | None = None,
) -> Tensor:
    """Cosine decays in a row, each `t_mul` times as long and `m_mul` times as high."""
    given = learning_rate, global_step, first_decay_steps, t_mul, m_mul, alpha
    with _schedule(name, "SGDRDecay", *given) as (scope, rate, step, length, growth, height, low):
        elapsed, even = step / length, el.equal(growth, 1)
        geometric = el.log(1 - elapsed * (1 - growth)) / el.log(growth)
        restarts = el.floor(masking.where(even, elapsed, geometric))
        start = masking.where(even, restarts, (1 - growth**restarts) / (1 - growth))
        wave = height**restarts * _half_cosine((elapsed - start) / growth**restarts)
        return el.multiply(rate, (1 - low) * wave + low, scope)


def linear_cosine_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    num_periods: TensorLike = 0.5,
    alpha: TensorLike = 0.0,
    beta: TensorLike = 0.001,
    name: str | None = None,
) -> Tensor:
    """The rate times a falling line and a cosine."""
    given = learning_rate, global_step, decay_steps, num_periods, alpha, beta
    with _schedule(name, "LinearCosineDecay", *given) as (scope, rate, step, length, *shape):
        periods, alpha, beta = shape
        step = el.minimum(step, length)
        wave = _half_cosine(2 * periods * step / length)
        return el.multiply(rate, (alpha + (length - step) / length) * wave + beta, scope)


def noisy_linear_cosine_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    initial_variance: TensorLike = 1.0,
    variance_decay: TensorLike = 0.55,
    num_periods: TensorLike = 0.5,
    alpha: TensorLike = 0.0,
    beta: TensorLike = 0.001,
    name: str | None = None,
) -> Tensor:
    """`linear_cosine_decay`, with fading Gaussian noise on the line."""
    given = learning_rate, global_step, decay_steps, initial_variance, variance_decay
    with _schedule(name, "NoisyLinearCosineDecay", *given) as (scope, rate, step, length, *noise):
        variance = noise[0] / (1 + el.minimum(step, length)) ** noise[1]
        offset = random.random_normal([], alpha, el.sqrt(variance), rate.dtype.base_dtype)
        return linear_cosine_decay(rate, step, length, num_periods, offset, beta, scope)

"""Gamma and Poisson draws, stateless draws, and random crops."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.evaluation import Evaluator
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.slicing import slice_
from tf1compat.ops.arrays.sources import range_
from tf1compat.ops.control import debugging, ordering
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.naming import named
from tf1compat.ops.randomness import random, rejection
from tf1compat.ops.randomness.philox import BLOCKS_PER_OUTPUT, Stream


def _sampler(op_types: str, draw: Callable[..., Array], **properties: Any) -> None:
    def kernel(xp: Any, op: Operation, run: Evaluator, shape: Array, parameter: Array) -> Array:
        sizes, count = shape.tolist(), math.prod(shape.tolist())
        stream = Stream.reserve(xp, op, run, count * parameter.size * BLOCKS_PER_OUTPUT)
        starts = xp.arange(count * parameter.size, dtype=np.int64) * BLOCKS_PER_OUTPUT
        draws = draw(xp, lambda at: stream.blocks(starts + at), xp.repeat(parameter, count))
        return draws.reshape(parameter.size, count).T.reshape((*sizes, *parameter.shape))

    def dims(shape: Tensor, parameter: Tensor) -> Dims:
        outer = rules.from_vector(shape)
        return None if outer is None else outer + rules.ranked(parameter)

    properties.setdefault("host", random.lacks_doubles)
    random.define_random(op_types, kernel, dims, static=[0], **properties)


def _gamma_gradient(op: Operation, gradient: Tensor) -> list[Any]:
    """How a draw moves with alpha, at a fixed quantile."""
    shape, alpha = op.inputs
    slopes = record("GammaSlope", [alpha, op.outputs[0]], [op.outputs[0].dtype]).outputs[0]
    return [None, reductions.reduce_sum(gradient * slopes, range_(shaping.size(shape)))]


define(
    "GammaSlope",
    lambda alpha, x: jax.lax.random_gamma_grad(jnp.broadcast_to(alpha, x.shape), x),
    rules.broadcast,
    gradient=None,
)
_sampler("RandomGamma", rejection.gamma, gradient=_gamma_gradient)
_sampler("RandomPoisson RandomPoissonV2", rejection.poisson)


def random_gamma(
    shape: TensorLike,
    alpha: TensorLike,
    beta: TensorLike = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draws from gamma distributions with shape `alpha` and rate `beta`."""
    with name_scope(name, "random_gamma", [shape, alpha, beta]):
        shape, alpha = random.shape_tensor(shape), convert_to_tensor(alpha, dtype, "alpha")
        beta = convert_to_tensor(1 if beta is None else beta, dtype, "beta")
        draws = apply("RandomGamma", shape, alpha + apply("ZerosLike", beta), **random.seeds(seed))
        return elementwise.maximum(np.finfo(alpha.dtype.numpy).tiny, draws / beta)


def random_poisson(
    lam: TensorLike,
    shape: TensorLike,
    dtype: Any = dtypes.float32,
    seed: Any = None,
    name: Any = None,
) -> Tensor:
    """Draws from Poisson distributions with mean `lam`."""
    with name_scope(name, "random_poisson", [lam, shape]):
        shape = random.shape_tensor(shape)
        return apply("RandomPoissonV2", shape, lam, dtype=dtype, **random.seeds(seed))


def stateless_uniform(
    shape: TensorLike,
    seed: TensorLike,
    minval: TensorLike = 0,
    maxval: TensorLike = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """Like `random_uniform`, but the same for the same pair of seeds."""
    dtype = dtypes.as_dtype(dtype)
    if maxval is None and dtype.is_integer:
        raise ValueError(f"Must specify maxval for integer dtype {dtype!r}")
    with name_scope(name, "stateless_random_uniform", [shape, seed, minval, maxval]) as scope:
        shape, low = random.shape_tensor(shape), convert_to_tensor(minval, dtype, "min")
        high = convert_to_tensor(1 if maxval is None else maxval, dtype, "max")
        if dtype.is_integer:
            return apply("StatelessRandomUniformInt", shape, seed, low, high, name=scope)
        unit = apply("StatelessRandomUniform", shape, seed, dtype=dtype)
        return elementwise.add(unit * (high - low), low, scope)


def _stateless_bell(op_type: str, default_name: str) -> Callable[..., Tensor]:
    def build(
        shape: TensorLike,
        seed: TensorLike,
        mean: TensorLike = 0.0,
        stddev: TensorLike = 1.0,
        dtype: Any = dtypes.float32,
        name: str | None = None,
    ) -> Tensor:
        with name_scope(name, default_name, [shape, seed, mean, stddev]) as scope:
            standard = apply(op_type, random.shape_tensor(shape), seed, dtype=dtype)
            return elementwise.add(standard * stddev, mean, scope)

    like = default_name.removeprefix("stateless_")
    title = default_name.replace("random_", "")
    return named(build, title, f"Like `{like}`, but the same for the same pair of seeds.")


stateless_normal = _stateless_bell("StatelessRandomNormal", "stateless_random_normal")
stateless_truncated_normal = _stateless_bell(
    "StatelessTruncatedNormal", "stateless_truncated_normal"
)


def stateless_multinomial(
    logits: TensorLike,
    num_samples: Any,
    seed: Any,
    output_dtype: Any = dtypes.int64,
    name: Any = None,
) -> Tensor:
    """Like `multinomial`, but the same for the same pair of seeds."""
    inputs = logits, num_samples, seed
    return apply("StatelessMultinomial", *inputs, output_dtype=output_dtype, name=name)


def stateless_categorical(
    logits: TensorLike, num_samples: Any, seed: Any, dtype: Any = dtypes.int64, name: Any = None
) -> Tensor:
    """Like `categorical`, but the same for the same pair of seeds."""
    return stateless_multinomial(logits, num_samples, seed, dtype, name)


def random_crop(value: TensorLike, size: TensorLike, seed: Any = None, name: Any = None) -> Tensor:
    """A box of this `size` from a random place."""
    with name_scope(name, "random_crop", [value, size]) as scope:
        value, size = (
            convert_to_tensor(value, name="value"),
            convert_to_tensor(size, "int32", "size"),
        )
        with value.graph.counted_as(11):
            sizes = shaping.shape(value)
            problem = "Need value.shape >= size, got "
            check = debugging.Assert(reductions.reduce_all(sizes >= size), [problem, sizes, size])
            choices = ordering.with_dependencies([check], sizes - size + 1)
        draws = random.random_uniform(shaping.shape(sizes), 0, size.dtype.max, size.dtype, seed)
        return slice_(value, draws % choices, size, scope)

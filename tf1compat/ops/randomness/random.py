"""Random ops. With a seed, they draw the numbers that TensorFlow draws."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, platforms
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.dtypes import DType
from tf1compat.graph.evaluation import Evaluator, require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.ops import rules
from tf1compat.ops.math import elementwise
from tf1compat.ops.naming import named
from tf1compat.ops.randomness import philox
from tf1compat.ops.randomness.philox import BLOCKS_PER_OUTPUT, Stream

_DEFAULT_GRAPH_SEED = 87654321
_MODULUS = 2**31 - 1
_MANY_DRAWS = 1 << 14


@declare(
    differs="An op without a seed of its own takes one from the number of ops before it. "
    "After a call whose count is not known to be TensorFlow's, such as a gradient "
    "through a loop, a SeedWarning names that call. Runs are still repeatable, but "
    "may draw other numbers."
)
def set_random_seed(seed: int | None) -> None:
    """Make the random ops that the default graph gets from now on repeatable."""
    get_default_graph().seed = seed


def get_seed(op_seed: int | None) -> tuple[int | None, int | None]:
    """The two seeds that the next random op would get."""
    graph = get_default_graph()
    if graph.seed is None and op_seed is None:
        return None, None
    first = _DEFAULT_GRAPH_SEED if graph.seed is None else graph.seed
    second = graph.op_count if op_seed is None else op_seed
    seeds = int(first) % _MODULUS, int(second) % _MODULUS
    return (0, _MODULUS) if seeds == (0, 0) else seeds


def seeds(op_seed: int | None) -> dict[str, Any]:
    """The seed attributes for a random op that is about to be recorded."""
    return dict(zip(("seed", "seed2"), get_seed(op_seed)))


def lacks_doubles(op: Operation) -> bool:
    """For an op whose numbers come from float64 arithmetic, whatever the type of its result."""
    return platforms.platform() == "tpu"


def define_random(op_type: str, kernel: Callable[..., Any], shape: Any, **more: Any) -> None:
    more.setdefault("gradient", None)
    define(op_type, kernel, shape, initial_state=philox.initial_state, **more)


def _sampler(op_type: str, draw: Callable[..., Array]) -> None:
    def kernel(xp: Any, op: Operation, run: Evaluator, shape: Array, *bounds: Array) -> Array:
        count = math.prod(shape.tolist())
        stream = Stream.reserve(xp, op, run, count * BLOCKS_PER_OUTPUT)
        return draw(stream, count, op.outputs[0].dtype, *bounds).reshape(shape.tolist())

    def stateless(xp: Any, op: Operation, shape: Array, seed: Array, *bounds: Array) -> Array:
        stream, count = Stream.from_seed(xp, seed), math.prod(shape.tolist())
        return draw(stream, count, op.outputs[0].dtype, *bounds).reshape(shape.tolist())

    define_random(op_type, kernel, rules.from_vector, static=[0])
    stateless_type = "Stateless" + op_type.replace("Standard", "")
    define(stateless_type, stateless, rules.from_vector, static=[0], gradient=None)


def _integers(stream: Stream, count: int, dtype: DType, low: Array, high: Array) -> Array:
    require((low < high) | (count == 0), "Need minval < maxval, got {} >= {}", low, high)
    words, unsigned = stream.words(count * philox.words_per(dtype)), np.dtype(f"u{dtype.size}")
    if dtype.size == 8:
        words = philox.to_uint64(words)
    return low + (words % (high - low).astype(unsigned)).astype(dtype.numpy)


def _normal(stream: Stream, count: int, dtype: DType) -> Array:
    dtype = dtype if dtype.size == 8 else dtypes.float32
    blocks = stream.blocks(stream.xp.arange(-(-count * philox.words_per(dtype) // 4)))
    return philox.to_normal(stream.xp, blocks, dtype).reshape(-1)[:count]


def _truncated_normal(stream: Stream, count: int, dtype: DType) -> Array:
    """Each group of outputs has its own run of blocks, and keeps the first draws within ±2."""
    xp, dtype = stream.xp, dtype if dtype.size == 8 else dtypes.float32
    width = 4 // philox.words_per(dtype)
    starts = xp.arange(-(-count // width)) * (width * BLOCKS_PER_OUTPUT // 4)

    def kept(starts: Array, blocks: int) -> Array:
        offsets = (starts[:, None] + xp.arange(blocks)).reshape(-1)
        draws = philox.to_normal(xp, stream.blocks(offsets), dtype).reshape(-1, blocks * width)
        chosen, found = xp.zeros_like(draws[:, :width]), xp.zeros_like(starts, np.int32)[:, None]
        chosen += 2  # Out of bounds, until a draw takes the place.
        for draw in xp.split(draws, blocks * width, 1):
            fits = abs(draw) < 2
            chosen = xp.where(fits & (found == np.arange(width, dtype=np.int32)), draw, chosen)
            found = found + fits
        return chosen

    enough = 16 // width  # Sixteen draws leave a group short once in 10^14 times.
    if xp is not np and not (type(count) is int and count > _MANY_DRAWS):
        return kept(starts, enough).reshape(-1)[:count]
    result = philox.to_normal(xp, stream.blocks(starts), dtype)
    for blocks, share in (2, 0.17), (enough, 0.001):  # At most so many are short, on average.
        is_short = (abs(result) >= 2).any(1)
        if xp is np:
            result[is_short] = kept(starts[is_short], blocks)
        else:
            room = int(share * len(starts) + 10 * math.sqrt(share * len(starts))) + 16
            short = xp.flatnonzero(is_short, size=room, fill_value=len(starts))
            result = result.at[short].set(kept(starts[short], blocks), mode="drop")
    return result.reshape(-1)[:count]


_sampler("RandomUniform", Stream.uniform)
_sampler("RandomUniformInt", _integers)
_sampler("RandomStandardNormal", _normal)
_sampler("TruncatedNormal", _truncated_normal)


def shape_tensor(shape: TensorLike) -> Tensor:
    return convert_to_tensor(shape, name="shape", preferred_dtype=dtypes.int32)


def random_uniform(
    shape: TensorLike,
    minval: TensorLike = 0,
    maxval: TensorLike = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Even draws from `minval` up to, and without, `maxval`."""
    dtype = dtypes.as_dtype(dtype)
    if maxval is None and dtype.is_integer:
        raise ValueError(f"Must specify maxval for integer dtype {dtype!r}")
    with name_scope(name, "random_uniform", [shape, minval, maxval]) as scope:
        shape, low = shape_tensor(shape), convert_to_tensor(minval, dtype, "min")
        high = convert_to_tensor(1 if maxval is None else maxval, dtype, "max")
        if dtype.is_integer:
            return apply("RandomUniformInt", shape, low, high, name=scope, **seeds(seed))
        unit = apply("RandomUniform", shape, dtype=dtype, **seeds(seed))
        return elementwise.add(unit * (high - low), low, scope)


def _bell(op_type: str, default_name: str, doc: str) -> Callable[..., Tensor]:
    def build(
        shape: TensorLike,
        mean: TensorLike = 0.0,
        stddev: TensorLike = 1.0,
        dtype: Any = dtypes.float32,
        seed: int | None = None,
        name: str | None = None,
    ) -> Tensor:
        with name_scope(name, default_name, [shape, mean, stddev]) as scope:
            shape, centre = shape_tensor(shape), convert_to_tensor(mean, dtype, "mean")
            spread = convert_to_tensor(stddev, dtype, "stddev")
            standard = apply(op_type, shape, dtype=dtype, **seeds(seed))
            return elementwise.add(standard * spread, centre, scope)

    return named(build, default_name, doc)


random_normal = _bell("RandomStandardNormal", "random_normal", "Draws from a bell curve.")
truncated_normal = _bell(
    "TruncatedNormal",
    "truncated_normal",
    "Normal draws within two deviations.",
)


def permutation(stream: Stream, count: int) -> Array:
    """A Fisher-Yates shuffle of the numbers below `count`."""
    places = np.arange(count)
    partners = places + stream.words(count) % (count - places)
    if stream.xp is not np:

        def swap(order: Array, pair: Array) -> tuple[Array, None]:
            return order.at[pair].set(order[pair[::-1]]), None

        return jax.lax.scan(swap, places, stream.xp.stack([places, partners], 1))[0]
    order = places.tolist()
    for i, j in enumerate(partners.tolist()):
        order[i], order[j] = order[j], order[i]
    return np.array(order)


def _shuffle(xp: Any, op: Operation, run: Evaluator, x: Array) -> Array:
    if not x.ndim or len(x) < 2:
        return x
    stream = Stream.reserve(xp, op, run, -(-(len(x) - 1) // 4))
    if not philox.is_seeded(op):
        return x[xp.argsort(philox.to_uint64(stream.words(2 * len(x))))]
    return x[permutation(stream, len(x))]


# TensorFlow's order comes from one swap after another, which is no work for an accelerator.
define_random("RandomShuffle", _shuffle, rules.same, host=philox.is_seeded)


def random_shuffle(value: TensorLike, seed: int | None = None, name: str | None = None) -> Tensor:
    """The rows in a random order."""
    return apply("RandomShuffle", value, name=name, **seeds(seed))


def _classes(stream: Stream, logits: Array, count: int) -> Array:
    xp, (rows, classes) = stream.xp, logits.shape
    require(classes > 0, "num_classes should be positive, got 0")
    draws = stream.uniform(rows * count, dtypes.float64)
    logits = xp.where(xp.isfinite(logits), logits, -np.inf).astype(np.float64)
    totals = xp.cumsum(xp.exp(logits - logits.max(1, keepdims=True)), 1)
    targets = draws.reshape(rows, count) * totals[:, -1:]
    if xp is np:
        found = [row.searchsorted(wanted, "right") for row, wanted in zip(totals, targets)]
        return np.reshape(found, (rows, count))
    return jax.vmap(lambda row, wanted: xp.searchsorted(row, wanted, "right"))(totals, targets)


def _multinomial(xp: Any, op: Operation, run: Evaluator, logits: Array, count: Array) -> Array:
    reserved = logits.shape[0] * -(-count.item() // 4) * 4 * 2 * BLOCKS_PER_OUTPUT
    return _classes(Stream.reserve(xp, op, run, reserved), logits, count.item())


def _multinomial_shape(logits: Tensor, count: Tensor, *_: Tensor) -> Any:
    return rules.ranked(logits, 2)[0], rules.known_size(count)


define_random("Multinomial", _multinomial, _multinomial_shape, static=[1], host=lacks_doubles)
define(
    "StatelessMultinomial",
    lambda xp, op, logits, count, seed: _classes(Stream.from_seed(xp, seed), logits, count.item()),
    _multinomial_shape,
    static=[1],
    gradient=None,
    host=lacks_doubles,
)


def multinomial(
    logits: TensorLike,
    num_samples: Any,
    seed: Any = None,
    name: Any = None,
    output_dtype: Any = None,
) -> Tensor:
    """`categorical`, with its older parameters."""
    with name_scope(name, "multinomial", [logits]):
        logits = convert_to_tensor(logits, name="logits")
        return apply("Multinomial", logits, num_samples, output_dtype=output_dtype, **seeds(seed))


def categorical(
    logits: TensorLike, num_samples: Any, dtype: Any = None, seed: Any = None, name: Any = None
) -> Tensor:
    """Draw class numbers from each row of logits."""
    return multinomial(logits, num_samples, seed, name or "categorical", dtype)

"""The functions of keras.backend that are not simply TensorFlow's under another name."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import build, nest
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies, graph_of
from tf1compat.library.keras import phase
from tf1compat.library.keras.engine import history
from tf1compat.library.keras.phase import batch_set_value
from tf1compat.library.keras.settings import floatx
from tf1compat.library.nn import dropout as nn
from tf1compat.library.train.moving_averages import assign_moving_average
from tf1compat.library.variables.variable import ResourceVariable, Variable
from tf1compat.ops.arrays import gathering, joining, masking, shaping, sources
from tf1compat.ops.control import branches, functional, ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math import products, reductions
from tf1compat.ops.nn import activations
from tf1compat.ops.randomness import random
from tf1compat.ops.sparsity import sparse
from tf1compat.ops.sparsity.sparse import sparse_placeholder
from tf1compat.ops.strings.printing import print_


def backend() -> str:
    """The name of the backend, "tensorflow"."""
    return "tensorflow"


def get_uid(prefix: str = "") -> int:
    """The next number for a name prefix in this graph, from 1."""
    history().names[prefix] += 1
    return history().names[prefix]


def variable(value: Any, dtype: Any = None, name: Any = None, constraint: Any = None) -> Variable:
    """A variable that Keras's session initializes."""
    made = ResourceVariable(value, dtype=dtype or floatx(), name=name, constraint=constraint)
    return phase.track(made)


def constant(value: Any, dtype: Any = None, shape: Any = None, name: Any = None) -> Tensor:
    """A constant, of Keras's float type by default."""
    return build.constant(value, dtype or floatx(), shape, name)


def placeholder(
    shape: Any = None, ndim: Any = None, dtype: Any = None, sparse: bool = False, name: Any = None
) -> Any:
    """A dense or sparse placeholder, of Keras's float type by default."""
    make = sparse_placeholder if sparse else sources.placeholder
    return make(dtype or floatx(), [None] * ndim if ndim and not shape else shape, name)


def _kept(value: Tensor, name: Any) -> Any:
    return variable(value, value.dtype, name) if value.shape.is_fully_defined() else value


def zeros(shape: Any, dtype: Any = None, name: Any = None) -> Any:
    """A variable of zeros, or a tensor if the shape is not known yet."""
    return _kept(sources.zeros(shape, dtype or floatx(), name), name)


def ones(shape: Any, dtype: Any = None, name: Any = None) -> Any:
    """A variable of ones, or a tensor if the shape is not known yet."""
    return _kept(sources.ones(shape, dtype or floatx(), name), name)


def eye(size: int, dtype: Any = None, name: Any = None) -> Variable:
    """A variable that starts as the identity matrix."""
    return variable(np.eye(size), dtype, name)


def is_keras_tensor(x: Any) -> bool:
    """Whether a tensor is a model's input or comes from its layers."""
    return x in history().makers


def batch_get_value(tensors: Any) -> list[np.ndarray]:
    """The values of tensors, from Keras's session."""
    with graph_of(tensors := list(tensors)).as_default():
        return phase.get_session().run(tensors)


def get_value(x: Any) -> Any:
    """The value of a tensor, from Keras's session."""
    return batch_get_value([x])[0] if build.is_tensor(x) else x


def set_value(x: Variable, value: Any) -> None:
    """Give a variable a value, in Keras's session."""
    batch_set_value([(x, value)])


def function(inputs: Any, outputs: Any, updates: Any = None, name: Any = None) -> Any:
    """A Python function that feeds inputs, runs updates and returns outputs."""
    with control_dependencies(nest.flatten(outputs)):
        changes = [u[0].assign(u[1]) if isinstance(u, tuple) else u for u in updates or ()]
        step = ordering.group(*changes)

    def run(values: Any) -> Any:
        pairs = zip(nest.flatten(inputs), nest.flatten_up_to(inputs, values))
        feeds = {tensor: value for tensor, value in pairs if build.is_tensor(tensor)}
        return phase.get_session().run([outputs, step], feeds)[0]

    return run


def ndim(x: Any) -> int | None:
    """The number of axes, if it is known."""
    return x.shape.ndims


def dtype(x: Any) -> str:
    """The name of a tensor's type."""
    return x.dtype.base_dtype.name


def count_params(x: Any) -> int:
    """The number of elements."""
    return x.shape.num_elements()


def cast_to_floatx(x: Any) -> np.ndarray:
    """As a NumPy array of Keras's float type."""
    return np.asarray(x, floatx())


def _numeric(x: Any) -> Tensor:
    x = build.convert_to_tensor(x)
    return el.cast(x, floatx()) if dtype(x) == "bool" else x


def mean(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    """The mean along axes. Booleans count as 0 and 1."""
    return reductions.reduce_mean(_numeric(x), axis, keepdims)


def var(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    """The variance along axes."""
    return reductions.reduce_variance(_numeric(x), axis, keepdims)


def std(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    """The standard deviation along axes."""
    return reductions.reduce_std(_numeric(x), axis, keepdims)


def any_(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    """Whether any element along axes is not zero."""
    return reductions.reduce_any(el.cast(x, "bool"), axis, keepdims)


def all_(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    """Whether no element along axes is zero."""
    return reductions.reduce_all(el.cast(x, "bool"), axis, keepdims)


def argmax(x: Any, axis: int = -1) -> Tensor:
    """The index of the largest element along an axis."""
    return reductions.argmax(x, axis)


def argmin(x: Any, axis: int = -1) -> Tensor:
    """The index of the smallest element along an axis."""
    return reductions.argmin(x, axis)


def expand_dims(x: Any, axis: int = -1) -> Tensor:
    """With a new axis of size 1."""
    return shaping.expand_dims(x, axis)


def softmax(x: Any, axis: int = -1) -> Tensor:
    """Probabilities from logits, along an axis."""
    return activations.softmax(x, axis)


def concatenate(tensors: Any, axis: int = -1) -> Tensor:
    """Join tensors along an axis."""
    return joining.concat(list(tensors), axis)


def sqrt(x: Any) -> Tensor:
    """The square root, which is 0 for negative numbers."""
    return el.sqrt(el.maximum(x, 0))


def clip(x: Any, min_value: Any, max_value: Any) -> Tensor:
    """Limit each element to a range. None leaves that end open."""
    x = x if max_value is None else el.minimum(x, max_value)
    return x if min_value is None else el.maximum(x, min_value)


def dot(x: Any, y: Any) -> Tensor:
    """A matrix product, which treats further axes as NumPy's `dot` does."""
    if sparse.is_sparse(x):
        return sparse.sparse_tensor_dense_matmul(x, y)
    if max(ndim(x) or 2, ndim(y) or 2) == 2:
        return products.matmul(x, y)
    return products.tensordot(x, y, [[len(x.shape) - 1], [len(y.shape) - 2]])


def batch_dot(x: Any, y: Any, axes: Any = None) -> Tensor:
    """The last two axes are matrices, and `axes` says which axis of each is summed over."""
    ranks = len(x.shape), len(y.shape)
    axes = [axes] * 2 if isinstance(axes, int) else axes or (ranks[0] - 1, max(ranks[1] - 2, 1))
    if ranks == (2, 2):
        return reductions.reduce_sum(x * y, 1, True)
    axes, rank = [axis % own for axis, own in zip(axes, ranks)], max(ranks)
    x, y = (each[(..., *[None] * (rank - len(each.shape)))] for each in (x, y))
    product = products.matmul(x, y, axes[0] != rank - 1, axes[1] == rank - 1)
    start = ranks[0] + ranks[1] - 3 if ranks[0] > ranks[1] else ranks[0] - 1
    added = list(range(start, start + rank - min(ranks)))
    return shaping.squeeze(product, added) if added else product


def flatten(x: Any) -> Tensor:
    """As a vector."""
    return shaping.reshape(x, [-1])


def batch_flatten(x: Any) -> Tensor:
    """With all axes after the first joined into one."""
    return shaping.reshape(x, [-1, reductions.reduce_prod(shaping.shape(x)[1:])])


def reverse(x: Any, axes: Any) -> Tensor:
    """With these axes reversed."""
    return shaping.reverse(x, nest.flatten(axes))


def tile(x: Any, n: Any) -> Tensor:
    """Repeat the whole tensor `n` times along each axis."""
    return shaping.tile(x, [n] if isinstance(n, int) else n)


def one_hot(indices: Any, num_classes: Any) -> Tensor:
    """A row for each index, with a 1 in that place."""
    return gathering.one_hot(indices, num_classes)


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = "int32") -> Tensor:
    """Evenly spaced numbers up to, but not including, `stop`."""
    return el.cast(sources.range_(start, stop, step), dtype)


def to_dense(tensor: Any) -> Tensor:
    """A dense tensor, from a sparse or dense one."""
    return sparse.sparse_tensor_to_dense(tensor) if sparse.is_sparse(tensor) else tensor


def map_fn(fn: Any, elems: Any, name: Any = None, dtype: Any = None) -> Any:
    """Apply a function to each row, and stack the results."""
    return functional.map_fn(fn, elems, dtype, name=name)


def foldl(fn: Any, elems: Any, initializer: Any = None, name: Any = None) -> Any:
    """Combine the rows, from the first."""
    return functional.foldl(fn, elems, initializer, name=name)


def foldr(fn: Any, elems: Any, initializer: Any = None, name: Any = None) -> Any:
    """Combine the rows, from the last."""
    return functional.foldr(fn, elems, initializer, name=name)


def print_tensor(x: Any, message: str = "") -> Tensor:
    """`x`, which is printed each time that it is computed."""
    with control_dependencies([print_(message, x, output_stream=sys.stdout)]):
        return ordering.identity(x)


def moving_average_update(x: Variable, value: Any, momentum: Any) -> Tensor:
    """Move a variable toward a value, with no bias toward its start."""
    return assign_moving_average(x, value, momentum, zero_debias=True)


def _lazy(value: Any) -> Callable[[], Any]:
    return value if callable(value) else lambda: value


def switch(condition: Any, then_expression: Any, else_expression: Any) -> Any:
    """One of two expressions, chosen as a whole or row by row."""
    condition, choices = (
        el.cast(condition, "bool"),
        [*map(_lazy, (then_expression, else_expression))],
    )
    if not condition.rank:
        return branches.cond(condition, choices[0], choices[1])
    then, otherwise = (choice() for choice in choices)
    return masking.where_v2(
        condition[(..., *[None] * (ndim(then) - condition.rank))], then, otherwise
    )


def in_train_phase(x: Any, alt: Any, training: Any = None) -> Any:
    """`x` while training, and `alt` otherwise."""
    return phase.switch(training, _lazy(x), _lazy(alt))


def in_test_phase(x: Any, alt: Any, training: Any = None) -> Any:
    """`alt` while training, and `x` otherwise."""
    return in_train_phase(alt, x, training)


def dropout(x: Any, level: Any, noise_shape: Any = None, seed: Any = None) -> Tensor:
    """Zero the share `level` of the elements, and scale up the rest."""
    return nn.dropout(x, None, noise_shape, _seed(seed), rate=level)


def _seed(given: int | None) -> int:
    """Keras seeds its random ops from NumPy's global generator."""
    return np.random.randint(10**7) if given is None else given


def random_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    """Draws from a normal distribution."""
    return random.random_normal(shape, mean, stddev, dtype or floatx(), _seed(seed))


def truncated_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    """Normal draws that lie within two standard deviations."""
    return random.truncated_normal(shape, mean, stddev, dtype or floatx(), _seed(seed))


def random_uniform(
    shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    """Draws that are spread evenly over a range."""
    return random.random_uniform(shape, minval, maxval, dtype or floatx(), _seed(seed))


def random_normal_variable(
    shape: Any, mean: Any, scale: Any, dtype: Any = None, name: Any = None, seed: Any = None
) -> Variable:
    """A variable that starts with normal draws."""
    seed = np.random.randint(10**9) if seed is None else seed
    return variable(random_normal(shape, mean, scale, dtype, seed), dtype, name)


def random_uniform_variable(
    shape: Any, low: Any, high: Any, dtype: Any = None, name: Any = None, seed: Any = None
) -> Variable:
    """A variable that starts with even draws."""
    seed = np.random.randint(10**9) if seed is None else seed
    return variable(random_uniform(shape, low, high, dtype, seed), dtype, name)


def random_binomial(shape: Any, p: Any = 0.0, dtype: Any = None, seed: Any = None) -> Tensor:
    """Draws that are 1 with the chance `p`, and otherwise 0."""
    return el.cast(random_uniform(shape, dtype=dtype, seed=seed) <= p, dtype or floatx())

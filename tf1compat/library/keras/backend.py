"""The functions of keras.backend that are not simply TensorFlow's under another name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import build, nest
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies
from tf1compat.library.keras import phase
from tf1compat.library.keras.engine import history
from tf1compat.library.keras.settings import floatx
from tf1compat.library.nn import dropout as nn
from tf1compat.library.variables.variable import ResourceVariable, Variable
from tf1compat.ops.arrays import gathering, joining, masking, shaping, sources
from tf1compat.ops.control import branches, ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math import products, reductions
from tf1compat.ops.randomness import random
from tf1compat.ops.sparsity import sparse
from tf1compat.ops.sparsity.sparse import sparse_placeholder


def backend() -> str:
    return "tensorflow"


def get_uid(prefix: str = "") -> int:
    history().names[prefix] += 1
    return history().names[prefix]


def variable(value: Any, dtype: Any = None, name: Any = None, constraint: Any = None) -> Variable:
    made = ResourceVariable(value, dtype=dtype or floatx(), name=name, constraint=constraint)
    return phase.track(made)


def constant(value: Any, dtype: Any = None, shape: Any = None, name: Any = None) -> Tensor:
    return build.constant(value, dtype or floatx(), shape, name)


def placeholder(
    shape: Any = None, ndim: Any = None, dtype: Any = None, sparse: bool = False, name: Any = None
) -> Any:
    make = sparse_placeholder if sparse else sources.placeholder
    return make(dtype or floatx(), [None] * ndim if ndim and not shape else shape, name)


def _filled(fill: Any) -> Callable[..., Any]:
    def make(shape: Any, dtype: Any = None, name: Any = None) -> Any:
        value = fill(shape, dtype or floatx(), name)
        return variable(value, dtype, name) if value.shape.is_fully_defined() else value

    return make


zeros, ones = _filled(sources.zeros), _filled(sources.ones)


def batch_get_value(tensors: Any) -> list[np.ndarray]:
    return phase.get_session().run(list(tensors))


def get_value(x: Any) -> Any:
    return batch_get_value([x])[0] if build.is_tensor(x) else x


def set_value(x: Variable, value: Any) -> None:
    x.load(value, phase.get_session())


def batch_set_value(tuples: Any) -> None:
    for x, value in tuples:
        set_value(x, value)


def function(inputs: Any, outputs: Any, updates: Any = None, name: Any = None) -> Any:
    with control_dependencies(nest.flatten(outputs)):
        changes = [u[0].assign(u[1]) if isinstance(u, tuple) else u for u in updates or ()]
        step = ordering.group(*changes)

    def run(values: Any) -> Any:
        pairs = zip(nest.flatten(inputs), nest.flatten_up_to(inputs, values))
        feeds = {tensor: value for tensor, value in pairs if build.is_tensor(tensor)}
        return phase.get_session().run([outputs, step], feeds)[0]

    return run


def ndim(x: Any) -> int | None:
    return x.shape.ndims


def dtype(x: Any) -> str:
    return x.dtype.base_dtype.name


def count_params(x: Any) -> int:
    return x.shape.num_elements()


def cast_to_floatx(x: Any) -> np.ndarray:
    return np.asarray(x, floatx())


def _reducing(reduce: Any, as_type: Any = None) -> Callable[..., Tensor]:
    def reduction(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
        x = build.convert_to_tensor(x)
        wanted = as_type or (floatx() if dtype(x) == "bool" else x.dtype)
        return reduce(el.cast(x, wanted), axis, keepdims)

    return reduction


mean, var = _reducing(reductions.reduce_mean), _reducing(reductions.reduce_variance)
std = _reducing(reductions.reduce_std)
any_, all_ = _reducing(reductions.reduce_any, "bool"), _reducing(reductions.reduce_all, "bool")


def _on_last_axis(apply: Any) -> Callable[..., Tensor]:
    return lambda x, axis=-1: apply(x, axis)


argmax, argmin = _on_last_axis(reductions.argmax), _on_last_axis(reductions.argmin)
expand_dims = _on_last_axis(shaping.expand_dims)


def concatenate(tensors: Any, axis: int = -1) -> Tensor:
    return joining.concat(list(tensors), axis)


def sqrt(x: Any) -> Tensor:
    return el.sqrt(el.maximum(x, 0))


def clip(x: Any, min_value: Any, max_value: Any) -> Tensor:
    x = x if max_value is None else el.minimum(x, max_value)
    return x if min_value is None else el.maximum(x, min_value)


def dot(x: Any, y: Any) -> Tensor:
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
    return shaping.reshape(x, [-1])


def batch_flatten(x: Any) -> Tensor:
    return shaping.reshape(x, [-1, reductions.reduce_prod(shaping.shape(x)[1:])])


def reverse(x: Any, axes: Any) -> Tensor:
    return shaping.reverse(x, nest.flatten(axes))


def tile(x: Any, n: Any) -> Tensor:
    return shaping.tile(x, [n] if isinstance(n, int) else n)


def one_hot(indices: Any, num_classes: Any) -> Tensor:
    return gathering.one_hot(indices, num_classes)


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = "int32") -> Tensor:
    return el.cast(sources.range_(start, stop, step), dtype)


def to_dense(tensor: Any) -> Tensor:
    return sparse.sparse_tensor_to_dense(tensor) if sparse.is_sparse(tensor) else tensor


def _lazy(value: Any) -> Callable[[], Any]:
    return value if callable(value) else lambda: value


def switch(condition: Any, then_expression: Any, else_expression: Any) -> Any:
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
    return phase.switch(training, _lazy(x), _lazy(alt))


def in_test_phase(x: Any, alt: Any, training: Any = None) -> Any:
    return in_train_phase(alt, x, training)


def dropout(x: Any, level: Any, noise_shape: Any = None, seed: Any = None) -> Tensor:
    return nn.dropout(x, None, noise_shape, _seed(seed), rate=level)


def _seed(given: int | None) -> int:
    """Keras seeds its random ops from NumPy's global generator."""
    return np.random.randint(10**7) if given is None else given


def _normal(draw: Any) -> Callable[..., Tensor]:
    def normal(
        shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
    ) -> Tensor:
        return draw(shape, mean, stddev, dtype or floatx(), _seed(seed))

    return normal


random_normal, truncated_normal = _normal(random.random_normal), _normal(random.truncated_normal)


def random_uniform(
    shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    return random.random_uniform(shape, minval, maxval, dtype or floatx(), _seed(seed))


def random_binomial(shape: Any, p: Any = 0.0, dtype: Any = None, seed: Any = None) -> Tensor:
    return el.cast(random_uniform(shape, dtype=dtype, seed=seed) <= p, dtype or floatx())

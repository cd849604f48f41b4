"""Sums, reductions, softmax and crosses of sparse tensors. The host matches up the entries."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.arrays.scattering import scattered
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.naming import named
from tf1compat.ops.sparsity.sparse import (
    SparseTensor,
    as_sparse,
    convert_to_tensor_or_sparse_tensor,
    is_sparse,
    rows_to_sparse,
)
from tf1compat.ops.sparsity.sparse_layout import entries_shape
from tf1compat.ops.strings.fingerprints import fingerprint64, fingerprint_cat64

_DEFAULT_HASH_KEY = 0xDECAFCAFFE


def _groups(indices: Array) -> tuple[Array, Array]:
    """The distinct rows in order, and the place of each row among them."""
    distinct, owners = np.unique(indices, axis=0, return_inverse=True)
    return distinct, owners.reshape(-1)


def _aligned(
    xp: Any, a_at: Array, a: Array, a_shape: Array, b_at: Array, b: Array, b_shape: Array
) -> Any:
    require(
        np.array_equal(a_shape, b_shape), f"Operands' shapes do not match: {a_shape} and {b_shape}"
    )
    indices, owners = _groups(np.concatenate([a_at, b_at]))
    zeros = np.zeros(len(indices), a.dtype)
    return (
        indices,
        scattered(xp, zeros, owners[: len(a)], a),
        scattered(xp, zeros, owners[len(a) :], b),
        owners,
    )


def _add(xp: Any, *inputs: Array) -> list[Array]:
    indices, a, b, owners = _aligned(xp, *inputs[:6])
    is_kept = np.array((abs(a + b) >= inputs[6]).tolist(), bool) | (np.bincount(owners) == 1)
    return [indices[is_kept], (a + b)[is_kept], inputs[2]]


define("SparseAdd", _add, lambda *inputs: entries_shape(inputs[2]), host=True)


def sparse_add(a: Any, b: Any, threshold: Any = None, thresh: Any = None) -> Any:
    """A sparse tensor plus another, or plus a dense one."""
    a, b = (a, b) if is_sparse(a) else (b, a)
    a, least = as_sparse(a), rules.either("threshold", threshold, "thresh", thresh)
    if not is_sparse(b):
        return apply("SparseTensorDenseAdd", *a.components, b)
    least = convert_to_tensor(0 if least is None else least, a.dtype.real_dtype, "thresh")
    indices, values, _ = apply("SparseAdd", *a.components, *as_sparse(b).components, least)
    return SparseTensor(indices, values, a.dense_shape)


def _extreme(kind: str) -> Callable[..., SparseTensor]:
    def kernel(*inputs: Array) -> list[Array]:
        indices, a, b, _ = _aligned(np, *inputs)
        return [indices, getattr(np, kind.lower())(a, b)]

    define(f"SparseSparse{kind}", kernel, lambda *inputs: [(None, None), (None,)], host=True)

    def build(sp_a: Any, sp_b: Any, name: str | None = None) -> SparseTensor:
        indices, values = apply(
            f"SparseSparse{kind}", *sp_a.components, *sp_b.components, name=name
        )
        return SparseTensor(indices, values, sp_a.dense_shape)

    return named(build, f"Sparse{kind}", f"The {kind.lower()} of two sparse tensors at each place.")


sparse_maximum, sparse_minimum = _extreme("Maximum"), _extreme("Minimum")


def _per_group(xp: Any, values: Array, owners: Array, count: int, how: str) -> Array:
    start = dtypes.as_dtype(values.dtype).min if how == "max" else 0
    return scattered(xp, np.full(count, start, values.dtype), owners, values, how)


def _reduced_shape(
    at: Tensor, values: Tensor, shape: Tensor, axes: Tensor, *, keep_dims: bool
) -> Any:
    dims = rules.from_vector(shape)
    return dims and reductions.reduced_dims(dims, rules.known(axes), keep_dims)


def _reduction(kind: str, how: str) -> tuple[Callable[..., Any], ...]:
    def entries(
        xp: Any, at: Array, values: Array, shape: Array, axes: Array, *, keep_dims: bool
    ) -> Any:
        stays = ~np.isin(np.arange(len(shape)), reductions.chosen_axes(axes, len(shape)))
        indices, owners = _groups(at * stays)
        results, columns = _per_group(xp, values, owners, len(indices), how), stays | keep_dims
        return [indices[:, columns], results, np.where(stays, shape, 1)[columns]]

    def dense(
        xp: Any, at: Array, values: Array, shape: Array, axes: Array, *, keep_dims: bool
    ) -> Any:
        indices, results, sizes = entries(xp, at, values, shape, axes, keep_dims=True)
        whole = scattered(xp, np.zeros(sizes, values.dtype), tuple(indices.T), results)
        return whole if keep_dims else whole.squeeze(reductions.chosen_axes(axes, len(shape)))

    def builder(op_type: str, wrap: Callable[[Any], Any], form: str) -> Callable[..., Any]:
        def build(
            sp_input: Any,
            axis: Any = None,
            keepdims: bool | None = None,
            reduction_axes: Any = None,
            keep_dims: bool | None = None,
        ) -> Any:
            x, axis = (
                as_sparse(sp_input),
                rules.either("axis", axis, "reduction_axes", reduction_axes),
            )
            axis = sources.range_(shaping.rank(x)) if axis is None else axis
            keep = rules.either("keepdims", keepdims, "keep_dims", keep_dims)
            return wrap(apply(op_type, *x.components, axis, keep_dims=keep))

        return named(build, op_type, f"The {kind.lower()} of the entries along `axis`, {form}.")

    op_type = f"SparseReduce{kind}"
    define(op_type, dense, _reduced_shape, host=True)
    define(f"{op_type}Sparse", entries, host=True)
    to_sparse = builder(f"{op_type}Sparse", lambda parts: SparseTensor(*parts), "kept sparse")
    return builder(op_type, lambda x: x, "as a dense tensor"), to_sparse


sparse_reduce_sum, sparse_reduce_sum_sparse = _reduction("Sum", "add")
sparse_reduce_max, sparse_reduce_max_sparse = _reduction("Max", "max")


def _softmax(xp: Any, indices: Array, values: Array, shape: Array) -> Array:
    require(len(shape) >= 2, f"Input should have rank >= 2, but received shape: {shape}")
    rows, owners = _groups(indices[:, :-1])
    powers = xp.exp(values - _per_group(xp, values, owners, len(rows), "max")[owners])
    return powers / _per_group(xp, powers, owners, len(rows), "add")[owners]


define("SparseSoftmax", _softmax, lambda indices, values, shape: values.dims, host=True)


def sparse_softmax(sp_input: SparseTensor, name: str | None = None) -> SparseTensor:
    """The softmax of each row's entries. Absent ones take no share."""
    return sp_input.with_values(apply("SparseSoftmax", *sp_input.components, name=name))


def _cross(
    indices: list[Array],
    values: list[Array],
    sizes: list[Array],
    dense: list[Array],
    *,
    hashed_output: bool,
    num_buckets: int,
    hash_key: int,
) -> list[Array]:
    def crossed(items: tuple[Any, ...]) -> Any:
        if not hashed_output:
            return b"_X_".join(x if isinstance(x, bytes) else b"%d" % x for x in items)
        codes = (fingerprint64(x) if isinstance(x, bytes) else int(x) % 2**64 for x in items)
        return functools.reduce(fingerprint_cat64, codes, hash_key % 2**64) % (
            num_buckets or 2**63 - 1
        )

    columns = [
        np.split(x, at[:, 0].searchsorted(np.arange(1, size[0]))) if size[0] else []
        for at, x, size in zip(indices, values, sizes)
    ]
    require(len({*map(len, [*columns, *dense])}) == 1, "Expected one batch size for all features")
    rows = [[*map(crossed, itertools.product(*row))] for row in zip(*columns, *dense)]
    return rows_to_sparse(rows, np.int64 if hashed_output else object)


define(
    "SparseCross",
    _cross,
    lambda *_: [(None, 2), (None,), (2,)],
    host=True,
    ignores=["internal_type"],
)


def _crossed(inputs: Any, name: str | None, is_hashed: bool, **attrs: Any) -> SparseTensor:
    if not isinstance(inputs, list):
        raise TypeError("Inputs must be a list")
    found = map(convert_to_tensor_or_sparse_tensor, inputs)
    features: list[Any] = [
        x if x.dtype is dtypes.string else elementwise.to_int64(x) for x in found
    ]
    parts = [[x.components[i] for x in features if is_sparse(x)] for i in range(3)]
    dense, kind = (
        [x for x in features if not is_sparse(x)],
        dtypes.int64 if is_hashed else dtypes.string,
    )
    attrs |= {"hashed_output": is_hashed, "out_type": kind, "internal_type": dtypes.int64}
    return SparseTensor(*apply("SparseCross", *parts, dense, name=name, **attrs))


def sparse_cross(inputs: list[TensorLike], name: str | None = None) -> SparseTensor:
    """For each row, every combination of one value from each input, as strings."""
    return _crossed(inputs, name, False, num_buckets=0, hash_key=_DEFAULT_HASH_KEY)


def sparse_cross_hashed(
    inputs: list[Tensor], num_buckets: int = 0, hash_key: int | None = None, name: Any = None
) -> SparseTensor:
    """`sparse_cross`, with each combination hashed to a number."""
    return _crossed(
        inputs, name, True, num_buckets=num_buckets, hash_key=hash_key or _DEFAULT_HASH_KEY
    )

"""The last axis of a tensor as a set, or as a sequence to compare with another."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.sparsity.sparse import (
    SparseTensor,
    convert_to_tensor_or_sparse_tensor,
    is_sparse,
)

Rows = dict[tuple[int, ...], list[Any]]
_OPERATIONS = {
    "a-b": operator.sub,
    "b-a": lambda a, b: b - a,
    "intersection": operator.and_,
    "union": operator.or_,
}


def _rows(*parts: Array) -> tuple[Rows, tuple[int, ...]]:
    """The rows of a dense array or of a sparse one's three parts, and the shape that they fill."""
    if len(parts) == 1:
        outer = parts[0].shape[:-1]
        return {at: parts[0][at].tolist() for at in np.ndindex(outer)}, outer
    rows = defaultdict(list)
    for at, value in zip(parts[0][:, :-1].tolist(), parts[1].tolist()):
        rows[tuple(at)].append(value)
    return rows, tuple(parts[2][:-1].tolist())


def _define_operation(op_type: str, first_parts: int) -> None:
    def kernel(*inputs: Array, set_operation: str) -> list[Array]:
        (a, outer), (b, other) = _rows(*inputs[:first_parts]), _rows(*inputs[first_parts:])
        require(
            outer == other and outer != (), f"Shapes of the sets do not match: {outer} vs {other}"
        )
        combine = _OPERATIONS[set_operation]
        rows = {at: sorted(combine({*a.get(at, ())}, {*b.get(at, ())})) for at in sorted({*a, *b})}
        indices = [(*at, place) for at, row in rows.items() for place in range(len(row))]
        values = np.array(
            [item for row in rows.values() for item in row], inputs[first_parts // 2].dtype
        )
        sizes = np.array([*outer, max(map(len, rows.values()), default=0)])
        return [np.reshape(indices, (-1, len(sizes))), values, sizes]

    def shape(*inputs: Tensor) -> list[Dims]:
        rank = inputs[0].rank if first_parts == 1 else None
        rank = rank or (rules.ranked(inputs[-1], 1)[0] if len(inputs) > 2 else inputs[1].rank)
        return [(None, rank), (None,), (rank,)]

    define(op_type, kernel, shape, host=True, ignores=["validate_indices"])


_define_operation("DenseToDenseSetOperation", 1)
_define_operation("DenseToSparseSetOperation", 1)
_define_operation("SparseToSparseSetOperation", 3)


def _operation(a: Any, b: Any, operation: str) -> SparseTensor:
    sets = [convert_to_tensor_or_sparse_tensor(x) for x in (a, b)]
    if is_sparse(a) and not is_sparse(b):
        return _operation(b, a, operation[::-1] if "-" in operation else operation)
    op_type = "To".join("Sparse" if is_sparse(x) else "Dense" for x in sets) + "SetOperation"
    inputs = [part for x in sets for part in getattr(x, "components", [x])]
    return SparseTensor(*apply(op_type, *inputs, set_operation=operation))


@declare(ignores="validate_indices")
def set_intersection(a: Any, b: Any, validate_indices: bool = True) -> SparseTensor:
    """For each row, the elements that both sets have."""
    return _operation(a, b, "intersection")


@declare(ignores="validate_indices")
def set_union(a: Any, b: Any, validate_indices: bool = True) -> SparseTensor:
    """For each row, the elements that either set has."""
    return _operation(a, b, "union")


@declare(ignores="validate_indices")
def set_difference(
    a: Any, b: Any, aminusb: bool = True, validate_indices: bool = True
) -> SparseTensor:
    """For each row, the elements that only one of the two sets has."""
    return _operation(a, b, "a-b" if aminusb else "b-a")


def _size(*parts: Array) -> Array:
    rows, outer = _rows(*parts)
    return np.reshape([len({*rows[at]}) for at in np.ndindex(outer)], outer)


define("SetSize", _size, host=True, ignores=["validate_indices"])


@declare(ignores="validate_indices")
def set_size(a: Any, validate_indices: bool = True) -> Tensor:
    """The number of distinct elements in each row."""
    if not is_sparse(a):
        raise TypeError(f"Expected `SparseTensor`, got {a}.")
    return apply("SetSize", a.indices, a.values, a.dense_shape)


def _levenshtein(a: Sequence[Any], b: Sequence[Any]) -> int:
    costs = list(range(len(b) + 1))
    for row, item in enumerate(a, 1):
        diagonal, costs[0] = costs[0], row
        for i, other in enumerate(b, 1):
            best = min(costs[i] + 1, costs[i - 1] + 1, diagonal + (item != other))
            diagonal, costs[i] = costs[i], best
    return costs[-1]


def _edit_distance(*inputs: Array, normalize: bool) -> Array:
    (guesses, outer), (truths, other) = _rows(*inputs[:3]), _rows(*inputs[3:])
    result = np.zeros(np.maximum(outer, other), np.float32)
    for at in {*guesses, *truths}:
        result[at] = _levenshtein(guesses[at], truths[at])
        result[at] /= len(truths[at]) if normalize else 1
    return result


def _edit_distance_shape(*inputs: Tensor) -> Dims:
    sizes = rules.known(inputs[2]), rules.known(inputs[5])
    return None if None in sizes else tuple(map(max, *sizes))[:-1]


define("EditDistance", _edit_distance, _edit_distance_shape, host=True)


def edit_distance(
    hypothesis: Any, truth: Any, normalize: bool = True, name: str | None = "edit_distance"
) -> Tensor:
    """How many insertions, deletions and changes turn each sequence into the true one."""
    if not is_sparse(hypothesis) or not is_sparse(truth):
        raise TypeError("Hypothesis and truth must be SparseTensors.")
    inputs = [part for x in (hypothesis, truth) for part in (x.indices, x.values, x.dense_shape)]
    return apply("EditDistance", *inputs, normalize=normalize, name=name)

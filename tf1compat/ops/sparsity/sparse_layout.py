"""Moving, adding and dropping the entries of a SparseTensor.

The host works out the positions. The kernels take `xp` for the values, so gradients reach those.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import static_entries
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import control_dependencies, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import masking, shaping, sources
from tf1compat.ops.arrays.gathering import IndexedSlices, gather, gather_nd
from tf1compat.ops.arrays.joining import concat, stack
from tf1compat.ops.control import debugging
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.math.sorting import setdiff1d
from tf1compat.ops.sparsity.sparse import SparseTensor, as_sparse, is_sparse, sparse_tensor_to_dense


def _reorder(xp: Any, indices: Array, values: Array, shape: Array = None) -> list[Array]:
    order = np.lexsort(indices.T[::-1])
    return [indices[order], values[order]]


define("SparseReorder", _reorder, lambda at, values, shape: [at.dims, values.dims], host=True)


def sparse_reorder(sp_input: Any, name: str | None = None) -> SparseTensor:
    """The same entries, in row-major order."""
    x = as_sparse(sp_input)
    return SparseTensor(*apply("SparseReorder", *x.components, name=name), x.dense_shape)  # type: ignore[call-arg]


def _reshape(xp: Any, indices: Array, shape: Array, target: Array) -> list[Array]:
    sizes, count = target.tolist(), math.prod(shape.tolist())
    require(sizes.count(-1) < 2, "only one output dimension may be -1")
    given = math.prod(size for size in sizes if size != -1)
    sizes = [count // max(given, 1) if size == -1 else size for size in sizes]
    problem = f"Input to reshape is a tensor with {count} dense values, but the requested shape is"
    problem += (
        f" {target}"
        if -1 not in target
        else f" {target}: the requested shape requires a multiple of {given}"
    )
    require(math.prod(sizes) == count, problem)
    if not len(indices):
        return [np.zeros((0, len(sizes)), np.int64), np.array(sizes)]
    places = np.ravel_multi_index(tuple(indices.T), shape)
    return [np.stack(np.unravel_index(places, sizes), 1), np.array(sizes)]


def _reshape_shape(indices: Tensor, shape: Tensor, target: Tensor) -> list[Dims]:
    return [(rules.ranked(indices, 2)[0], *rules.ranked(target, 1)), target.dims]


define("SparseReshape", _reshape, _reshape_shape, host=True)


def sparse_reshape(sp_input: Any, shape: TensorLike, name: str | None = None) -> SparseTensor:
    """The same entries, placed as in a dense `reshape`."""
    x, target = as_sparse(sp_input), elementwise.to_int64(shape)
    indices, sizes = apply("SparseReshape", x.indices, x.dense_shape, target, name=name)
    wanted, count = static_entries(target), x.shape.num_elements()
    if wanted is not None and count is not None and wanted.count(-1) > 1:
        raise ValueError(f"At most one dimension can be -1, but the shape is {wanted}.")
    if wanted is not None and count is not None and wanted.count(None) + wanted.count(-1) < 2:
        try:
            sizes = (
                np.broadcast_to(0, count).reshape([-1 if n is None else n for n in wanted]).shape
            )
        except ValueError:
            raise ValueError(
                f"Cannot reshape a tensor with {count} elements to shape {wanted}."
            ) from None
    return SparseTensor(indices, x.values, sizes)


def sparse_transpose(sp_input: Any, perm: TensorLike = None, name: Any = None) -> SparseTensor:
    """Put the axes in the order `perm`, or in reverse."""
    x = as_sparse(sp_input)
    with name_scope(name, "SparseTranspose", x.components):
        perm = sources.range_(shaping.rank(x) - 1, -1, -1) if perm is None else perm
        indices = gather(x.indices, perm, axis=1)
        return sparse_reorder(SparseTensor(indices, x.values, gather(x.dense_shape, perm)))


def sparse_expand_dims(sp_input: Any, axis: Any = None, name: Any = None) -> SparseTensor:
    """Insert an axis of size one."""
    x, axis = as_sparse(sp_input), -1 if axis is None else axis
    with name_scope(name, "expand_dims", x.components):
        axis = axis % (shaping.rank(x) + 1)
        zeros = sources.zeros_like(x.indices[:, :1])
        indices = concat([x.indices[:, :axis], zeros, x.indices[:, axis:]], 1)
        sizes = concat([x.dense_shape[:axis], [1], x.dense_shape[axis:]], 0)
        return SparseTensor(indices, x.values, sizes)


def _concat(xp: Any, indices: Any, values: Any, sizes: Any, *, concat_dim: int) -> list[Array]:
    sizes = np.array(sizes)
    is_along = np.arange(sizes.shape[1]) == rules.axis_in(concat_dim, sizes.shape[1])
    require(((sizes == sizes[0]) | is_along).all(), f"Input shapes must match: {sizes.tolist()}")
    starts = (sizes.cumsum(0) - sizes) * is_along
    moved = np.concatenate([at + start for at, start in zip(indices, starts)])
    return [*_reorder(xp, moved, xp.concatenate(values)), sizes[-1] + starts[-1]]


def _concat_shape(indices: list[Tensor], values: list[Tensor], sizes: list[Tensor]) -> list[Dims]:
    counts = [rules.ranked(part, 1)[0] for part in values]
    count, rank = None if None in counts else sum(counts), rules.merged(*sizes) or (None,)
    return [(count, *rank), (count,), rank]


define("SparseConcat", _concat, _concat_shape, host=True)


def sparse_concat(
    axis: int,
    sp_inputs: Any,
    name: str | None = None,
    expand_nonconcat_dim: bool = False,
    concat_dim: int | None = None,
    expand_nonconcat_dims: bool | None = None,
) -> SparseTensor:
    """Join sparse tensors along an axis."""
    axis, parts = rules.either("axis", axis, "concat_dim", concat_dim), [*map(as_sparse, sp_inputs)]
    indices, values, sizes = map(list, zip(*(part.components for part in parts)))
    if expand_nonconcat_dim or expand_nonconcat_dims:
        rank, widest = shaping.rank(parts[0]), reductions.reduce_max(stack(sizes), 0)
        is_along = elementwise.equal(sources.range_(rank), axis % rank)
        sizes = [masking.where(is_along, own, widest) for own in sizes]
    return SparseTensor(*apply("SparseConcat", indices, values, sizes, concat_dim=axis, name=name))


def _slice(
    xp: Any, at: Array, values: Array, shape: Array, start: Array, size: Array
) -> list[Array]:
    is_inside = ((at >= start) & (at < start + size)).all(1)
    return [at[is_inside] - start, values[is_inside], np.clip(shape - start, 0, size)]


def _split(xp: Any, axis: Array, at: Array, values: Array, shape: Array, *, num_split: int) -> Any:
    require(1 <= num_split <= shape[axis], f"num_split should be between 1 and {shape[axis]}")
    is_along, pieces = np.arange(len(shape)) == rules.axis_in(axis, len(shape)), []
    for span in np.array_split(np.arange(shape[axis]), num_split):
        size = np.where(is_along, len(span), shape)
        pieces.append(_slice(xp, at, values, shape, span[0] * is_along, size))
    return [part for parts in zip(*pieces) for part in parts]


def entries_shape(dense_shape: Tensor, copies: int = 1) -> list[Dims]:
    """Of the indices, values and shape of a result with any number of entries."""
    rank = rules.ranked(dense_shape, 1)
    return [dims for dims in [(None, *rank), (None,), rank] for _ in range(copies)]


define("SparseSlice", _slice, lambda *inputs: entries_shape(inputs[2]), host=True)
define("SparseSplit", _split, lambda *x, num_split: entries_shape(x[3], num_split), host=True)


def sparse_slice(sp_input: Any, start: Any, size: Any, name: str | None = None) -> SparseTensor:
    """The entries in the box of this `size` at `start`."""
    return SparseTensor(
        *apply("SparseSlice", *as_sparse(sp_input).components, start, size, name=name)
    )


def sparse_split(
    *, sp_input: Any, num_split: int, axis: Any = None, name: Any = None, split_dim: Any = None
) -> list[SparseTensor]:
    """Cut a sparse tensor along `axis`, into nearly equal pieces."""
    inputs = rules.either("axis", axis, "split_dim", split_dim), *as_sparse(sp_input).components
    parts = apply("SparseSplit", *inputs, num_split=num_split, name=name)
    return [SparseTensor(*parts[piece::num_split]) for piece in range(num_split)]


def _fill_empty_rows(xp: Any, at: Array, values: Array, shape: Array, filler: Array) -> list[Array]:
    rules.check_indices(np, at[:, 0], shape[0])
    is_empty = np.bincount(at[:, 0], minlength=shape[0]) == 0
    added = np.pad(np.argwhere(is_empty), [(0, 0), (0, len(shape) - 1)])
    indices = np.concatenate([at, added])
    values = xp.concatenate([values, xp.broadcast_to(filler, len(added))])
    order = np.argsort(indices[:, 0], kind="stable")
    return [indices[order], values[order], is_empty, np.argsort(order)[: len(at)]]


def _filled_shape(at: Tensor, values: Tensor, shape: Tensor, filler: Tensor) -> list[Dims]:
    rows = (rules.from_vector(shape) or (None,))[:1]
    return [*entries_shape(shape)[:2], rows, values.dims]


define("SparseFillEmptyRows", _fill_empty_rows, _filled_shape, host=True)


def sparse_fill_empty_rows(
    sp_input: Any, default_value: TensorLike, name: str | None = None
) -> tuple[SparseTensor, Tensor]:
    """Give each empty row one entry. Also tells which rows were empty."""
    x = as_sparse(sp_input)
    indices, values, is_empty, _ = apply(
        "SparseFillEmptyRows", *x.components, default_value, name=name
    )
    return SparseTensor(indices, values, x.dense_shape), is_empty


def sparse_retain(sp_input: Any, to_retain: TensorLike) -> SparseTensor:
    """Only the entries for which `to_retain` is true."""
    x, mask = as_sparse(sp_input), convert_to_tensor(to_retain)
    mask.shape.with_rank(1).merge_with(x.values.shape)
    kept = shaping.reshape(masking.where(mask), [-1])
    return SparseTensor(gather(x.indices, kept), gather(x.values, kept), x.dense_shape)


def sparse_reset_shape(sp_input: Any, new_shape: TensorLike = None) -> SparseTensor:
    """The same entries in a larger shape, or in the smallest that holds them."""
    x = as_sparse(sp_input)
    if new_shape is None:
        sizes = elementwise.maximum(reductions.reduce_max(x.indices, 0) + 1, 0)
        return SparseTensor(x.indices, x.values, sizes)
    sizes = elementwise.to_int64(new_shape)
    fits, problem = (
        reductions.reduce_all(sizes >= x.dense_shape),
        "x <= y did not hold element-wise, for the old shape and new_shape",
    )
    if rules.known(fits) is False:
        raise ValueError(problem)
    with control_dependencies([debugging.Assert(fits, [problem])]):
        return SparseTensor(x.indices, x.values, apply("Identity", sizes))


def _at_ids(ids: list[SparseTensor], values: Tensor, vocab_size: Any) -> SparseTensor:
    """Each value in the row of its ids, and in the place that they name."""
    is_list = isinstance(vocab_size, list | tuple)
    if len(ids) != (len(vocab_size) if is_list else 1):
        raise ValueError("sp_ids and vocab_size have to have equal lengths.")
    columns, first = stack(vocab_size) if is_list else [vocab_size], ids[0]
    rows = first.indices[:, :-1]
    indices = concat([rows, *(elementwise.to_int64(x.values)[:, None] for x in ids)], 1)
    sizes = concat([first.dense_shape[:-1], elementwise.to_int64(columns)], 0)
    return SparseTensor(indices, values, sizes)


def sparse_merge(
    sp_ids: Any, sp_values: Any, vocab_size: Any, name: Any = None, already_sorted: bool = False
) -> SparseTensor:
    """Put each value in the column that its id names."""
    ids = [*map(as_sparse, [sp_ids] if is_sparse(sp_ids) else sp_ids)]
    with name_scope(name, "SparseMerge", ids[0].components):
        merged = _at_ids(ids, as_sparse(sp_values).values, vocab_size)
        return merged if already_sorted else sparse_reorder(merged)


def sparse_to_indicator(sp_input: Any, vocab_size: Any, name: str | None = None) -> Tensor:
    """A dense tensor that is true in the columns that each row's ids name."""
    ids = as_sparse(sp_input)
    with name_scope(name, "SparseToIndicator", ids.components) as scope:
        flags = _at_ids([ids], sources.fill(shaping.shape(ids.values), True), vocab_size)
        return sparse_tensor_to_dense(flags, False, False, scope)


def from_dense(tensor: TensorLike, name: str | None = None) -> SparseTensor:
    """The elements that are not zero, as a SparseTensor."""
    with name_scope(name, "dense_to_sparse", [tensor]):
        x = convert_to_tensor(tensor)
        indices = masking.where(elementwise.not_equal(x, sources.zeros([], x.dtype)))
        return SparseTensor(indices, gather_nd(x, indices), shaping.shape(x, None, dtypes.int64))


def sparse_eye(
    num_rows: Any, num_columns: Any = None, dtype: Any = dtypes.float32, name: Any = None
) -> SparseTensor:
    """A sparse identity matrix."""
    with name_scope(name, "eye", [num_rows, num_columns]):
        sizes = elementwise.to_int64([num_rows, num_rows if num_columns is None else num_columns])
        steps = sources.range_(reductions.reduce_min(sizes), dtype=dtypes.int64)
        return SparseTensor(stack([steps, steps], 1), sources.ones_like(steps, dtype), sizes)


def sparse_mask(a: IndexedSlices, mask_indices: TensorLike, name: Any = None) -> IndexedSlices:
    """IndexedSlices without the rows at `mask_indices`."""
    with name_scope(name, "sparse_mask", [a.values, mask_indices]) as scope:
        indices, kept = setdiff1d(a.indices, mask_indices)
        return IndexedSlices(gather(a.values, kept, name=scope), indices, a.dense_shape)

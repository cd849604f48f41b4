"""Looking up rows of a table, which may be split into shards."""

from __future__ import annotations

from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import joining, masking, shaping, sources
from tf1compat.ops.arrays.gathering import gather, unsorted_segment_sum
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise
from tf1compat.ops.math.elementwise import maximum
from tf1compat.ops.math.reductions import reduce_prod, reduce_sum
from tf1compat.ops.math.segments import segment_sum
from tf1compat.ops.sparsity import sparse_layout
from tf1compat.ops.sparsity.sparse import SparseTensor


def _shards(params: Any) -> list[Any]:
    is_partitioned = hasattr(params, "_get_variable_list")
    shards = list(params) if is_partitioned or isinstance(params, list) else [params]
    if params is None or not shards:
        raise ValueError("Need at least one param")
    return shards


def _locate(shards: list[Any], ids: Tensor, strategy: str) -> tuple[Tensor, Tensor]:
    """The shard that holds each id, and its row there."""
    if strategy == "mod":
        return ids % len(shards), ids // len(shards)
    if strategy != "div":
        raise ValueError(f"Unrecognized partition strategy: {strategy}")
    total = elementwise.add_n([shaping.shape(shard, out_type=ids.dtype)[0] for shard in shards])
    rows, longer = total // len(shards), total % len(shards)  # The first shards have a row more.
    which = maximum(ids // (rows + 1), (ids - longer) // rows)
    return which, ids - which * rows - elementwise.minimum(which, longer)


def _gather_from_shards(shards: list[Any], ids: Tensor, strategy: str, name: str) -> Tensor:
    flat = shaping.reshape(ids, [-1])
    which, rows = _locate(shards, flat, strategy)
    places = [masking.where(elementwise.equal(which, i))[:, 0] for i in range(len(shards))]
    found = joining.concat([gather(s, gather(rows, at)) for s, at in zip(shards, places)], 0)
    ordered = unsorted_segment_sum(found, joining.concat(places, 0), shaping.size(flat))
    sizes = joining.concat([shaping.shape(ids), shaping.shape(shards[0])[1:]], 0)
    return shaping.reshape(ordered, sizes, name)


def _clipped(rows: Tensor, ids: Tensor, max_norm: TensorLike) -> Tensor:
    axes = sources.range_(shaping.rank(ids), shaping.rank(rows))
    squares = reduce_sum(rows * rows, axes, True)
    limit = convert_to_tensor(max_norm, rows.dtype)
    clipped = rows * limit / elementwise.sqrt(maximum(squares, limit * limit))
    clipped.set_shape(rows.shape)
    return clipped


@declare(ignores="validate_indices")
def embedding_lookup(
    params: Any,
    ids: TensorLike,
    partition_strategy: str = "mod",
    name: str | None = None,
    validate_indices: bool = True,
    max_norm: TensorLike = None,
) -> Tensor:
    """The rows with these ids, from one table or from its shards."""
    shards = _shards(params)
    with name_scope(name, "embedding_lookup", [*shards, ids]) as scope:
        ids = convert_to_tensor(ids, name="ids")
        if len(shards) == 1:
            rows = gather(shards[0], ids, name=scope)
        else:
            rows = _gather_from_shards(shards, ids, partition_strategy, scope)
        return ordering.identity(rows if max_norm is None else _clipped(rows, ids, max_norm))


def embedding_lookup_sparse(
    params: Any,
    sp_ids: SparseTensor,
    sp_weights: SparseTensor | None,
    partition_strategy: str = "mod",
    name: str | None = None,
    combiner: str | None = None,
    max_norm: TensorLike = None,
) -> Tensor:
    """For each row of sparse ids, the weighted combination of their embeddings."""
    if combiner not in (None, "mean", "sqrtn", "sum"):
        raise ValueError("combiner must be one of 'mean', 'sqrtn' or 'sum'")
    if not isinstance(sp_ids, SparseTensor) or not isinstance(sp_weights, SparseTensor | None):
        raise TypeError("sp_ids must be a SparseTensor, and sp_weights a SparseTensor or None")
    with name_scope(name, "embedding_lookup_sparse", [*_shards(params), sp_ids.values]) as scope:
        owners = elementwise.to_int32(sp_ids.indices[:, 0])
        rows = embedding_lookup(params, sp_ids.values, partition_strategy, max_norm=max_norm)
        weights = sources.ones_like(owners) if sp_weights is None else sp_weights.values
        ones = sources.ones([shaping.rank(rows) - 1], "int32")
        weights = shaping.reshape(
            elementwise.cast(weights, rows.dtype), joining.concat([[-1], ones], 0)
        )
        if combiner == "sum":
            return segment_sum(rows * weights, owners, scope)
        total = segment_sum(weights * weights if combiner == "sqrtn" else weights, owners)
        if sp_weights is None:  # A row without ids is zeros.
            total = maximum(total, 1)
        total = elementwise.sqrt(total) if combiner == "sqrtn" else total
        return elementwise.realdiv(segment_sum(rows * weights, owners), total, scope)


def safe_embedding_lookup_sparse(
    embedding_weights: Any,
    sparse_ids: SparseTensor,
    sparse_weights: SparseTensor | None = None,
    combiner: str = "mean",
    default_id: int | None = None,
    name: str | None = None,
    partition_strategy: str = "div",
    max_norm: TensorLike = None,
) -> Tensor:
    """Negative ids are dropped, and so are weights that are not positive unless they are summed."""
    with name_scope(name, "embedding_lookup", [sparse_ids.values]) as scope:
        outer, width = sparse_ids.dense_shape[:-1], sparse_ids.dense_shape[-1]
        flat = sparse_layout.sparse_reshape(sparse_ids, [reduce_prod(outer), width])
        is_valid = flat.values >= 0
        if sparse_weights is not None and combiner != "sum":
            is_valid &= sparse_weights.values > 0

        def mended(x: SparseTensor, filler: Any) -> tuple[SparseTensor, Tensor]:
            valid = sparse_layout.sparse_retain(flat.with_values(x.values), is_valid)
            return sparse_layout.sparse_fill_empty_rows(valid, filler)

        ids, is_empty = mended(sparse_ids, default_id or 0)
        weights = None if sparse_weights is None else mended(sparse_weights, 1)[0]
        rows = embedding_lookup_sparse(
            embedding_weights, ids, weights, partition_strategy, None, combiner, max_norm
        )
        if default_id is None:
            rows = masking.where(is_empty, sources.zeros_like(rows), rows, scope)
        sizes = joining.concat([elementwise.to_int32(outer), shaping.shape(rows)[1:]], 0)
        return shaping.reshape(rows, sizes)

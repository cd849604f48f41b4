"""Looking up rows of a table, which may be split into shards."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import elementwise, joining, masking, ordering, shaping, sources
from tf1compat.ops.elementwise import maximum
from tf1compat.ops.gathering import gather, unsorted_segment_sum
from tf1compat.ops.reductions import reduce_sum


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


def embedding_lookup(
    params: Any,
    ids: TensorLike,
    partition_strategy: str = "mod",
    name: str | None = None,
    validate_indices: bool = True,
    max_norm: TensorLike = None,
) -> Tensor:
    shards = _shards(params)
    with name_scope(name, "embedding_lookup", [*shards, ids]) as scope:
        ids = convert_to_tensor(ids, name="ids")
        if len(shards) == 1:
            rows = gather(shards[0], ids, name=scope)
        else:
            rows = _gather_from_shards(shards, ids, partition_strategy, scope)
        return ordering.identity(rows if max_norm is None else _clipped(rows, ids, max_norm))

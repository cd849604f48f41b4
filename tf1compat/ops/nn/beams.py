"""gather_tree: whole sequences from the steps of a beam search, each [time, batch, beam]."""

from __future__ import annotations

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules


def _gather_tree(ids: Array, parents: Array, lengths: Array, end_token: Array) -> Array:
    require(
        ids.ndim == 3 and ids.shape == parents.shape, "step_ids.shape must match parent_ids.shape"
    )
    require(
        lengths.shape == ids.shape[1:2], "max_sequence_lengths must have one entry for each batch"
    )
    width, paths = ids.shape[2], np.full_like(ids, end_token)
    for batch, length in enumerate(np.minimum(lengths, len(ids))):
        beams = np.arange(width)
        for time in reversed(range(length)):
            require(((beams >= 0) & (beams < width)).all(), f"Saw invalid parent id at time {time}")
            paths[time, batch], beams = ids[time, batch, beams], parents[time, batch, beams]
    return np.where(np.logical_or.accumulate(paths == end_token), end_token, paths)


define("GatherTree", _gather_tree, lambda ids, *_: rules.ranked(ids, 3), host=True)


def gather_tree(
    step_ids: TensorLike,
    parent_ids: TensorLike,
    max_sequence_lengths: TensorLike,
    end_token: TensorLike,
    name: str | None = None,
) -> Tensor:
    """Follow each beam back through its parents, to its whole sequence of ids."""
    given = step_ids, parent_ids, max_sequence_lengths, end_token
    inputs = [convert_to_tensor(value, dtypes.int32) for value in given]
    return record("GatherTree", inputs, [dtypes.int32], name).outputs[0]

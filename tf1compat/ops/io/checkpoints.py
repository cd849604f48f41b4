"""The ops that write and read checkpoints."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tf1compat.formats import checkpoints
from tf1compat.formats.files import local_path
from tf1compat.formats.slices import Slice
from tf1compat.graph import shapes
from tf1compat.graph.dtypes import DType, as_dtype, variant
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules

_ON_DISK: dict[str, Any] = {"host": True, "stateful": True, "gradient": None}


def _texts(strings: Array) -> list[str]:
    return [item.decode() for item in strings.flat]


def _saving(write: Callable[..., None]) -> Callable[..., None]:
    def kernel(prefix: Array, names: Array, specs: Array, values: list[Array]) -> None:
        pieces = []
        for name, spec, value in zip(_texts(names), _texts(specs), values, strict=True):
            part = Slice.parse(spec) if spec else Slice.whole(value.shape)
            require(part.shape == value.shape, "The slice {} does not fit its tensor.", spec)
            pieces.append(checkpoints.Piece(name, part, value))
        write(local_path(prefix.item()), pieces)

    return kernel


def _restored_shape(
    prefix: Tensor, names: Tensor, specs: Tensor, *, dtypes: Sequence[DType]
) -> Any:
    shapes.merge(rules.merged(names, specs), (len(dtypes),))
    known = rules.known(specs) or [b""] * len(dtypes)
    return [Slice.parse(spec.decode()).shape if spec else None for spec in known]


def _restore(prefix: Array, names: Array, specs: Array, *, dtypes: Sequence[DType]) -> list[Array]:
    checkpoint, values = checkpoints.Checkpoint(prefix.item()), []
    for name, spec, dtype in zip(_texts(names), _texts(specs), dtypes, strict=True):
        if name not in checkpoint.tensors:
            name = checkpoint.keys_by_variable.get(name, name)
        stored = as_dtype(checkpoint.find(name).dtype)
        message = "tensor_name = {}; expected dtype {} does not equal original dtype {}"
        require(stored is dtype, message, name, dtype.runtime_name, stored.runtime_name)
        if dtype is variant:  # The state of an iterator, which only TensorFlow can read.
            values.append(np.array(None))
            continue
        values.append(checkpoint.read(name, Slice.parse(spec) if spec else None))
        values[-1].flags.writeable = False  # So the variable takes it without a copy.
    return values


def _restore_one(prefix: Array, name: Array, spec: Array = None, *, dt: DType) -> list[Array]:
    return _restore(prefix, name, np.array(b"") if spec is None else spec, dtypes=[dt])


def _save_whole(path: Array, names: Array, values: list[Array]) -> None:
    _saving(checkpoints.write_old)(path, names, np.full(len(values), b""), values)


def _merge(prefixes: Array, destination: Array, *, delete_old_dirs: bool) -> None:
    """The shards become one file, which can take an earlier checkpoint's place in one step."""
    shards = [checkpoints.Checkpoint(prefix) for prefix in prefixes.flat]

    def pieces() -> Iterator[checkpoints.Piece]:
        for name, stored in (item for shard in shards for item in shard.tensors.items()):
            yield from (
                checkpoints.Piece(name, part, load()) for part, load in stored.parts.items()
            )

    target = local_path(destination.item())
    checkpoints.write(target, pieces())
    for prefix in {shard.prefix for shard in shards} - {target}:
        checkpoints.remove(prefix)
        if delete_old_dirs:
            with contextlib.suppress(OSError):  # It goes with its last shard.
                os.rmdir(os.path.dirname(prefix))


define("SaveV2", _saving(checkpoints.write), **_ON_DISK)
define("SaveSlices", _saving(checkpoints.write_old), **_ON_DISK)
define("Save", _save_whole, **_ON_DISK)
define("RestoreV2", _restore, _restored_shape, **_ON_DISK)
define("Restore RestoreSlice", _restore_one, ignores=["preferred_shard"], **_ON_DISK)
define("MergeV2Checkpoints", _merge, **_ON_DISK)
define(
    "ShardedFilename",
    lambda base, shard, count: b"%s-%05d-of-%05d" % (base.item(), shard, count),
    rules.scalar,
    host=True,
)
define(
    "ShardedFilespec",
    lambda base, count: b"%s-?????-of-%05d" % (base.item(), count),
    rules.scalar,
    host=True,
)

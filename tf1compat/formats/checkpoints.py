"""TensorFlow's checkpoints.

Version 2 is a table, `PREFIX.index`, of places in the files `PREFIX.data-*`. Version 1 is one
table, or one for each shard, that holds the values itself. In both, a tensor may be in slices.
"""

from __future__ import annotations

import contextlib
import functools
import glob
import itertools
import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from tf1compat import errors
from tf1compat.formats import files, protos, tensors
from tf1compat.formats.checksums import masked_crc
from tf1compat.formats.slices import Slice
from tf1compat.formats.tables import Table, read_varints, varint, write_table

_INDEX = ".index"
# The next index. It is on disk before its data is in place, so a save may die between the two.
_PENDING = ".index.pending"
_OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH"


class Stored(NamedTuple):
    """A tensor in a checkpoint."""

    dtype: int
    shape: tuple[int, ...]
    parts: dict[Slice, Callable[[], np.ndarray]]


class Piece(NamedTuple):
    """A tensor to save, or one slice of it."""

    name: str
    part: Slice
    value: np.ndarray


def matching_files(prefix: str) -> list[str]:
    """The index of this checkpoint, or else its files of version 1, which a pattern may name."""
    for path in prefix + _INDEX, prefix:
        if found := sorted(glob.glob(path.replace("[", "[[]"))):
            return found
    return []


def remove(prefix: str) -> None:
    data = glob.glob(glob.escape(prefix) + ".data-?????-of-?????")
    shards = matching_files(prefix) if "-?????-of-" in prefix else []
    for path in filter(
        os.path.isfile, [prefix + _INDEX, prefix + _PENDING, prefix, *data, *shards]
    ):
        with files.os_errors(path):
            files.discard(path)


@contextlib.contextmanager
def _decoding(path: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise errors.DataLossError.of(f"{path} is damaged: {error}") from None


def _shape(proto: Any) -> tuple[int, ...]:
    shape = tuple(dim.size for dim in proto.dim)
    if min(shape, default=0) < 0:
        raise ValueError(f"a tensor has the shape {shape}")
    return shape


class Checkpoint:
    def __init__(self, prefix: Any) -> None:
        self.prefix = prefix = files.local_path(prefix)
        self.tensors: dict[str, Stored] = {}
        found = matching_files(prefix)
        if not found:
            raise errors.NotFoundError.of(
                "Unsuccessful TensorSliceReader constructor: "
                f"Failed to find any matching files for {prefix}"
            )
        if found[0].endswith(_INDEX):
            prefix = found[0].removesuffix(_INDEX)
            self.tensors = _list_bundle(prefix, _PENDING if _is_half_saved(prefix) else _INDEX)
        else:
            for path in found:
                _list_old_file(path, self.tensors)

    @functools.cached_property
    def keys_by_variable(self) -> dict[str, str]:
        """An object-based checkpoint's keys, by the names that its variables had."""
        if _OBJECT_GRAPH not in self.tensors:
            return {}
        data = self.read(_OBJECT_GRAPH).item()
        nodes = protos.parse(protos.TrackableObjectGraph, data, self.prefix).nodes
        return {item.full_name: item.checkpoint_key for node in nodes for item in node.attributes}

    def find(self, name: str) -> Stored:
        if name not in self.tensors:
            raise errors.NotFoundError.of(f"Key {name} not found in checkpoint {self.prefix}")
        return self.tensors[name]

    def read(self, name: str, wanted: Slice | None = None) -> np.ndarray:
        """A fresh array. The slice may cut across those that were saved."""
        stored = self.find(name)
        wanted = wanted or Slice.whole(stored.shape)
        if wanted.full_shape != stored.shape:
            raise errors.InvalidArgumentError.of(
                f"tensor_name = {name}; shape in shape_and_slice spec {list(wanted.full_shape)} "
                f"does not match the shape stored in checkpoint: {list(stored.shape)}"
            )
        found = []
        for part, load in stored.parts.items():
            if part.bounds == wanted.bounds:
                return load()
            if all((shared := part.shared_with(wanted)).shape):
                found.append((shared, load()[shared.index_in(part)]))
        overlaps = (
            all(a.shared_with(b).shape) for (a, _), (b, _) in itertools.combinations(found, 2)
        )
        if sum(value.size for _, value in found) != math.prod(wanted.shape) or any(overlaps):
            raise errors.DataLossError.of(f"The slices of {name} in {self.prefix} do not tile it.")
        whole = np.empty(wanted.shape, tensors.numpy_type(stored.dtype))
        for shared, value in found:
            whole[shared.index_in(wanted)] = value
        return whole


def _slices(shape: tuple[int, ...], listed: Iterable[Any]) -> list[Slice]:
    parts = [Slice.from_proto(shape, proto) for proto in listed]
    if not all(part.fits for part in parts):
        raise ValueError("a slice lies outside its tensor")
    return parts


# Version 2


def _data_name(prefix: str, shard: int, shards: int) -> str:
    return f"{prefix}.data-{shard:05}-of-{shards:05}"


def _list_bundle(prefix: str, suffix: str) -> dict[str, Stored]:
    path = prefix + suffix
    rows = dict(Table(path).items())
    header = protos.parse(protos.BundleHeaderProto, rows.pop(b"", b""), path)
    entries = {key: protos.parse(protos.BundleEntryProto, row, path) for key, row in rows.items()}

    def load(key: bytes, shape: tuple[int, ...]) -> np.ndarray:
        if key not in entries:
            raise errors.DataLossError.of(f"{path} is damaged: it lacks a slice that it lists")
        entry = entries[key]
        return _read_entry(_data_name(prefix, entry.shard_id, header.num_shards), entry, shape)

    listed = {}
    with _decoding(path):
        if header.num_shards < 1 or header.endianness != header.LITTLE:
            raise ValueError("its header is not that of a little-endian checkpoint")
        for key, entry in entries.items():
            if not key.startswith(b"\0"):
                name, shape = key.decode(), _shape(entry.shape)
                keys = {part: part.key(name) for part in _slices(shape, entry.slices)}
                keys = keys or {Slice.whole(shape): key}
                parts: Any = {p: functools.partial(load, k, p.shape) for p, k in keys.items()}
                listed[name] = Stored(entry.dtype, shape, parts)
    return listed


def _read_entry(path: str, entry: Any, shape: tuple[int, ...]) -> np.ndarray:
    with _decoding(path):
        if entry.dtype == tensors.STRING:
            data = bytes(files.read_array(path, entry.offset, (entry.size,)))
            value = _decode_strings(data, math.prod(shape)).reshape(shape)
        else:
            value = files.read_array(path, entry.offset, shape, tensors.numpy_type(entry.dtype))
        data, checksum = _encode(value)
        if (len(data), checksum) != (entry.size, entry.crc32c):
            raise ValueError(f"Checksum does not match for the tensor at byte {entry.offset}")
        return value


def _decode_strings(data: bytes, count: int) -> np.ndarray:
    lengths, start = read_varints(data, 0, count)
    ends = itertools.accumulate(lengths, initial=start + 4)
    return np.array([data[a:b] for a, b in itertools.pairwise(ends)], object)


def _encode(value: np.ndarray) -> tuple[Any, int]:
    """The bytes and their checksum. Strings follow their lengths, and a checksum of those."""
    flat = np.ascontiguousarray(value).ravel()
    if value.dtype != object:
        return flat.view(np.uint8), masked_crc(flat.view(np.uint8))
    lengths = np.array([len(item) for item in flat], "<u4")
    rest = masked_crc(lengths.tobytes()).to_bytes(4, "little") + b"".join(flat)
    return b"".join(map(varint, lengths.tolist())) + rest, masked_crc(lengths.tobytes(), rest)


def _is_half_saved(prefix: str) -> bool:
    """Whether a save stopped after it had replaced the data, and before the index."""
    if not os.path.exists(prefix + _PENDING):
        return False
    try:
        for stored in _list_bundle(prefix, _PENDING).values():
            for load in stored.parts.values():
                load()
    except (errors.DataLossError, errors.NotFoundError):
        return False
    return True


def _write_data(file: BinaryIO, pieces: Iterable[Piece]) -> dict[bytes, Any]:
    """Returns the rows of the index."""
    rows = {b"": protos.BundleHeaderProto(num_shards=1, version={"producer": 1})}
    for name, part, value in pieces:
        key, dtype = name.encode(), tensors.type_number(value)
        if part.shape != part.full_shape:
            whole = protos.BundleEntryProto(
                dtype=dtype, shape=tensors.shape_to_proto(part.full_shape)
            )
            rows.setdefault(key, whole).slices.append(part.to_proto())
            key = part.key(name)
        if key in rows:
            raise errors.InvalidArgumentError.of(f"Adding duplicate key: {name!r}")
        data, checksum = _encode(value)
        shape = tensors.shape_to_proto(value.shape)
        rows[key] = protos.BundleEntryProto(
            dtype=dtype, shape=shape, offset=file.tell(), size=len(data), crc32c=checksum
        )
        file.write(data)
    return rows


_writing = threading.RLock()  # A Supervisor's thread may save under the program's own prefix.


def write(prefix: str, pieces: Iterable[Piece]) -> None:
    """Wherever this stops, `prefix` names a whole checkpoint if it did before."""
    files.make_parent(prefix)
    with _writing, files.os_errors(prefix):
        if _is_half_saved(prefix):
            os.replace(prefix + _PENDING, prefix + _INDEX)
        with files.replacing(_data_name(prefix, 0, 1)) as data:
            rows = _write_data(data, pieces)
            data.flush()
            with files.replacing(prefix + _PENDING) as index:
                write_table(index, ((key, rows[key].SerializeToString()) for key in sorted(rows)))
        os.replace(prefix + _PENDING, prefix + _INDEX)


# Version 1


def _list_old_file(path: str, listed: dict[str, Stored]) -> None:
    table = Table(path)

    def row(key: bytes) -> Any:
        if (data := table.get(key)) is None:
            raise ValueError("it lacks an entry that a checkpoint needs")
        return protos.parse(protos.SavedTensorSlices, data, path)

    def load(name: str, part: Slice, dtype: int) -> np.ndarray:
        with _decoding(path):
            values = tensors.listed_values(row(part.key(name)).data.data, dtype)
            return np.require(values, requirements="W").reshape(part.shape)

    with _decoding(path):
        for meta in row(b"").meta.tensor:
            stored = listed.setdefault(meta.name, Stored(meta.type, _shape(meta.shape), {}))
            for part in _slices(stored.shape, meta.slice):
                stored.parts[part] = functools.partial(load, meta.name, part, stored.dtype)


def write_old(path: str, pieces: Iterable[Piece]) -> None:
    by_key = {piece.part.key(piece.name): piece for piece in pieces}
    metas: dict[str, Any] = {}
    for name, part, value in by_key.values():
        shape, dtype = tensors.shape_to_proto(part.full_shape), tensors.type_number(value)
        meta = metas.setdefault(name, protos.SavedSliceMeta(name=name, shape=shape, type=dtype))
        meta.slice.append(part.to_proto())

    def rows() -> Iterator[tuple[bytes, Any]]:
        yield b"", {"meta": {"tensor": metas.values(), "versions": {"producer": 1}}}
        for key in sorted(by_key):
            name, part, value = by_key[key]
            values = protos.TensorProto()
            tensors.list_values(values, value, tensors.type_number(value))
            yield key, {"data": {"name": name, "slice": part.to_proto(), "data": values}}

    files.make_parent(path)
    with files.replacing(path) as file:
        write_table(
            file, ((k, protos.SavedTensorSlices(**f).SerializeToString()) for k, f in rows())
        )

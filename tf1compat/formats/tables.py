"""Sorted string tables, in LevelDB's layout. Checkpoints of both versions are built on them.

A table is its blocks of entries, a block that lists those, and a footer that says where that is.
Every block has a checksum.
"""

from __future__ import annotations

import bisect
import functools
import os
import struct
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from tf1compat import errors
from tf1compat.formats.checksums import masked_crc
from tf1compat.formats.files import os_errors, read_array

_MAGIC = (0xDB4775248B80FB57).to_bytes(8, "little")
_FOOTER_SIZE, _BLOCK_SIZE = 48, 1 << 18
_TRAILER = struct.Struct("<BI")  # How the block is compressed, and its checksum.
_SNAPPY_BEST_RATIO = 22


def varint(number: int) -> bytes:
    encoded = bytearray()
    while number > 127:
        encoded.append(number & 127 | 128)
        number >>= 7
    return bytes([*encoded, number])


def read_varints(data: bytes, at: int, count: int) -> tuple[list[int], int]:
    """Also gives the position after them. Raises ValueError if the data ends first."""
    numbers, number, shift = [], 0, 0  # type: ignore[var-annotated]
    while len(numbers) < count:
        if at >= len(data) or shift > 63:
            raise ValueError("a number is cut short")
        number |= (data[at] & 127) << shift
        shift += 7
        if data[at] < 128:
            numbers.append(number)
            number = shift = 0
        at += 1
    return numbers, at


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    """A key is stored as what it does not share with the one before."""
    at, key, end = 0, b"", len(block) - 4 * (1 + int.from_bytes(block[-4:], "little"))
    while at < end:
        (shared, own, size), at = read_varints(block, at, 3)
        key, at = key[:shared] + block[at : at + own], at + own + size
        yield key, block[at - size : at]
    if at != end:
        raise ValueError("an entry overruns its block")


class Table:
    """Reads a block when it is needed, so an old checkpoint is never in memory as a whole."""

    def __init__(self, path: str) -> None:
        self.path = path
        with os_errors(path):
            size = os.path.getsize(path)
        is_long = size >= _FOOTER_SIZE and not os.path.isdir(path)
        footer = bytes(read_array(path, size - _FOOTER_SIZE, (_FOOTER_SIZE,))) if is_long else b""
        if not footer.endswith(_MAGIC):
            raise errors.DataLossError.of(
                f"Unable to open table file {path}: not an sstable (bad magic number). It is "
                "damaged, or no checkpoint. Name a checkpoint by its prefix, without a suffix."
            )
        self._block = functools.lru_cache(1)(functools.partial(_read_block, path))
        self._places = list(self._block(footer, 4).items())

    def get(self, key: bytes) -> bytes | None:
        index = bisect.bisect_left(self._places, (key,))
        return self._block(self._places[index][1]).get(key) if index < len(self._places) else None

    def items(self) -> Iterator[tuple[bytes, bytes]]:
        for _, place in self._places:
            yield from self._block(place).items()


def _read_block(path: str, place: bytes, numbers: int = 2) -> dict[bytes, bytes]:
    """The last two of the first `numbers` in `place` are the block's offset and size."""
    try:
        offset, size = read_varints(place, 0, numbers)[0][-2:]
        data = read_array(path, offset, (size + _TRAILER.size,))
        is_compressed, checksum = _TRAILER.unpack(data[size:].data)
        if checksum != masked_crc(data[: size + 1]):
            raise ValueError("block checksum mismatch")
        block = bytes(data[:size])
        return dict(_entries(_unsnappy(block) if is_compressed else block))
    except ValueError as error:
        raise errors.DataLossError.of(f"{path} is damaged: {error}") from None


def _unsnappy(block: bytes) -> bytes:
    import cramjam

    if read_varints(block, 0, 1)[0][0] > _SNAPPY_BEST_RATIO * len(block):
        raise ValueError("a compressed block claims an impossible size")
    try:
        return bytes(cramjam.snappy.decompress_raw(block))
    except cramjam.DecompressionError as error:
        raise ValueError(error) from None


def write_table(file: BinaryIO, items: Iterable[tuple[bytes, bytes]]) -> None:
    """`items` come in the order of their keys."""
    places, pending, size = [], [], 0
    for key, value in items:
        pending.append((key, value))
        size += len(key) + len(value)
        if size >= _BLOCK_SIZE:
            places.append((key, _write_block(file, pending)))
            pending, size = [], 0
    if pending:
        places.append((key, _write_block(file, pending)))
    footer = _write_block(file, []) + _write_block(file, places)
    file.write(footer.ljust(_FOOTER_SIZE - len(_MAGIC), b"\0") + _MAGIC)


def _write_block(file: BinaryIO, items: list[tuple[bytes, bytes]]) -> bytes:
    """Keys are stored whole, and a search may start at any of them. Returns the block's place."""
    block, starts = bytearray(), []
    for key, value in items:
        starts.append(len(block))
        block += b"\0" + varint(len(key)) + varint(len(value)) + key
        block += value
    starts = starts or [0]
    block += struct.pack(f"<{len(starts) + 1}I", *starts, len(starts))
    place = varint(file.tell()) + varint(len(block))
    file.writelines([block, _TRAILER.pack(0, masked_crc(bytes(block), b"\0"))])
    return place

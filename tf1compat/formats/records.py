"""TFRecord files. Each record is its length, a checksum of that, its bytes and a checksum of them.

`compression` is "", "GZIP" or "ZLIB", and applies to the file as a whole.
"""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Generator
from typing import Any, BinaryIO, Self

from tf1compat import errors
from tf1compat.formats.checksums import masked_crc
from tf1compat.formats.files import os_errors

_HEADER, _FOOTER = struct.Struct("<QI"), struct.Struct("<I")
_CHUNK = 1 << 20
_FLUSHED = b"\0\0\xff\xff"  # How a compressed stream ends that was flushed, but not closed.


class TruncatedRecord(errors.DataLossError):
    """The file ends inside a record, as one may while it is being written."""


def _window_bits(compression: str) -> int:
    if compression not in ("GZIP", "ZLIB"):
        raise errors.InvalidArgumentError.of(f"Unsupported compression_type: {compression}")
    return zlib.MAX_WBITS + 16 * (compression == "GZIP")


class _Inflated(io.RawIOBase):
    """Reads one or more compressed streams, and never inflates more than is asked for."""

    def __init__(self, file: BinaryIO, bits: int) -> None:
        self._file, self._bits = file, bits
        self._stream: Any = None
        self._pending = self._tail = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            if not (data := self._pending):
                data = self._file.read(1 << 16)
                self._tail = (self._tail + data[-4:])[-4:]
            if self._stream is None or self._stream.eof:
                if not data:
                    return 0
                self._stream = zlib.decompressobj(self._bits)
            try:
                out = self._stream.decompress(data, len(buffer))
            except zlib.error as error:
                raise errors.DataLossError.of(f"{self._file.name} is damaged: {error}") from None
            stream = self._stream
            self._pending = stream.unused_data if stream.eof else stream.unconsumed_tail
            if out:
                buffer[: len(out)] = out
                return len(out)
            if not data and not stream.eof:
                if self._tail == _FLUSHED:
                    return 0
                raise TruncatedRecord.of(f"truncated compressed data in {self._file.name}")

    def close(self) -> None:
        self._file.close()
        super().close()


def open_compressed(path: Any, compression: str = "") -> BinaryIO:
    """Any file, for reading as a stream."""
    bits = compression and _window_bits(compression)
    with os_errors(path) as name:
        file = open(name, "rb")
    return io.BufferedReader(_Inflated(file, bits), 1 << 16) if bits else file


def read_up_to(file: BinaryIO, size: int) -> bytes:
    """Reads in pieces, so that a length that lies allocates only what the file holds."""
    if size <= _CHUNK:
        return file.read(size)
    pieces = []
    while size and (piece := file.read(min(size, _CHUNK))):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def read_records(path: Any, compression: str = "") -> Generator[bytes, None, None]:
    with os_errors(path) as name, open_compressed(name, compression) as file:
        offset = 0
        while header := file.read(_HEADER.size):
            if len(header) < _HEADER.size:
                raise TruncatedRecord.of(f"truncated record at {offset} in {name}")
            size, checksum = _HEADER.unpack(header)
            if checksum != masked_crc(header[:8]):
                raise errors.DataLossError.of(f"corrupted record at {offset} in {name}")
            record, footer = read_up_to(file, size), file.read(_FOOTER.size)
            if len(footer) < _FOOTER.size:
                raise TruncatedRecord.of(f"truncated record at {offset} in {name}")
            if footer != _FOOTER.pack(masked_crc(record)):
                raise errors.DataLossError.of(f"corrupted record at {offset} in {name}")
            yield record
            offset += _HEADER.size + size + _FOOTER.size


def frame(record: bytes) -> bytes:
    header = _HEADER.pack(len(record), masked_crc(len(record).to_bytes(8, "little")))
    return header + record + _FOOTER.pack(masked_crc(record))


class RecordWriter:
    """Finishes its file when closed, or failing that when dropped."""

    _file: BinaryIO | None = None

    def __init__(self, path: Any, compression: str = "", level: int = -1) -> None:
        self._deflater = None
        if compression:
            self._deflater = zlib.compressobj(level, wbits=_window_bits(compression))
        with os_errors(path) as self.path:
            self._file = open(self.path, "wb")

    def write(self, record: bytes) -> None:
        data = frame(record)
        self._put(self._deflater.compress(data) if self._deflater else data)

    def flush(self) -> None:
        self._put(self._deflater.flush(zlib.Z_SYNC_FLUSH) if self._deflater else b"", flush=True)

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with os_errors(self.path), file:
                file.write(self._deflater.flush() if self._deflater else b"")

    def _put(self, data: bytes, flush: bool = False) -> None:
        if self._file is None:
            raise errors.FailedPreconditionError.of("Writer is closed.")
        with os_errors(self.path):
            self._file.write(data)
            if flush:
                self._file.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

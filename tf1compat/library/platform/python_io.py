"""tf.python_io: TFRecord files from plain Python."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import Any

from tf1compat.declarations import declare
from tf1compat.formats import records

_NAMES = ["", "ZLIB", "GZIP"]


class TFRecordCompressionType:
    """The ways to compress a file of records."""

    NONE, ZLIB, GZIP = range(3)


class TFRecordOptions:
    """How a file of records is compressed."""

    @declare(ignores="flush_mode input_buffer_size output_buffer_size")
    def __init__(
        self,
        compression_type: Any = None,
        flush_mode: Any = None,
        input_buffer_size: Any = None,
        output_buffer_size: Any = None,
        window_bits: Any = None,
        compression_level: int | None = None,
        compression_method: Any = None,
        mem_level: Any = None,
        compression_strategy: Any = None,
    ) -> None:
        self.get_compression_type_string(compression_type)
        self.compression_type, self.compression_level = compression_type, compression_level
        self.window_bits, self.compression_method = window_bits, compression_method
        self.mem_level, self.compression_strategy = mem_level, compression_strategy

    def _deflater(self) -> Any:
        is_gzip = self.get_compression_type_string(self) == "GZIP"
        given = {"level": self.compression_level, "method": self.compression_method}
        given |= {"memLevel": self.mem_level, "strategy": self.compression_strategy}
        given["wbits"] = self.window_bits or zlib.MAX_WBITS + 16 * is_gzip
        return zlib.compressobj(**{k: v for k, v in given.items() if v is not None})

    @classmethod
    def get_compression_type_string(cls, options: Any) -> str:
        kind = getattr(options, "compression_type", options) or ""
        if kind not in (*_NAMES, *range(3)):
            raise ValueError(f'Not a valid compression_type: "{kind}"')
        return kind if isinstance(kind, str) else _NAMES[kind]


class TFRecordWriter(records.RecordWriter):
    """Writes records to a file."""

    def __init__(self, path: Any, options: Any = None) -> None:
        compression = TFRecordOptions.get_compression_type_string(options)
        is_tuned = compression and isinstance(options, TFRecordOptions)
        deflater = options._deflater() if is_tuned else None  # Bad settings must empty no file.
        super().__init__(path, compression)
        self._deflater = deflater or self._deflater


def tf_record_iterator(path: Any, options: Any = None) -> Iterator[bytes]:
    """The records of a file."""
    return records.read_records(path, TFRecordOptions.get_compression_type_string(options))

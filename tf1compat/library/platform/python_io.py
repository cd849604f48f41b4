"""tf.python_io: TFRecord files from plain Python."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tf1compat.formats import records

_NAMES = ["", "ZLIB", "GZIP"]


class TFRecordCompressionType:
    NONE, ZLIB, GZIP = range(3)


class TFRecordOptions:
    """The settings other than the type and the level only tune zlib's buffers."""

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

    @classmethod
    def get_compression_type_string(cls, options: Any) -> str:
        kind = getattr(options, "compression_type", options) or ""
        if kind not in (*_NAMES, *range(3)):
            raise ValueError(f'Not a valid compression_type: "{kind}"')
        return kind if isinstance(kind, str) else _NAMES[kind]


class TFRecordWriter(records.RecordWriter):
    def __init__(self, path: Any, options: Any = None) -> None:
        level = getattr(options, "compression_level", None)
        compression = TFRecordOptions.get_compression_type_string(options)
        super().__init__(path, compression, -1 if level is None else level)


def tf_record_iterator(path: Any, options: Any = None) -> Iterator[bytes]:
    return records.read_records(path, TFRecordOptions.get_compression_type_string(options))

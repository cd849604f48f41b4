"""tf.TFRecordReader and its kin."""

from __future__ import annotations

import collections
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.library.platform.python_io import TFRecordOptions
from tf1compat.ops.io import readers  # noqa: F401 (the kernels)

ReaderReadV2 = collections.namedtuple("ReaderReadV2", "key value")
ReaderReadUpToV2 = collections.namedtuple("ReaderReadUpToV2", "keys values")


class ReaderBase:
    """Reads records from the files whose names a queue gives."""

    def __init__(self, reader_ref: Tensor, supports_serialize: bool = False) -> None:
        self.reader_ref, self.supports_serialize = reader_ref, supports_serialize

    def read(self, queue: Any, name: str | None = None) -> ReaderReadV2:
        inputs = self.reader_ref, getattr(queue, "queue_ref", queue)
        return ReaderReadV2(*apply("ReaderReadV2", *inputs, name=name))

    def read_up_to(self, queue: Any, num_records: TensorLike, name: Any = None) -> ReaderReadUpToV2:
        inputs = self.reader_ref, getattr(queue, "queue_ref", queue), num_records
        return ReaderReadUpToV2(*apply("ReaderReadUpToV2", *inputs, name=name))

    def num_records_produced(self, name: str | None = None) -> Tensor:
        return apply("ReaderNumRecordsProducedV2", self.reader_ref, name=name)

    def num_work_units_completed(self, name: str | None = None) -> Tensor:
        return apply("ReaderNumWorkUnitsCompletedV2", self.reader_ref, name=name)

    def reset(self, name: str | None = None) -> Operation:
        return apply("ReaderResetV2", self.reader_ref, name=name)

    @declare(lacks="saving and restoring the position of a reader")
    def serialize_state(self, *_: Any, **__: Any) -> Any:
        """Refuses to save or restore the position."""

    restore_state = serialize_state


class WholeFileReader(ReaderBase):
    """Reads each file as one record."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(apply("WholeFileReaderV2", name=name))


class IdentityReader(ReaderBase):
    """Gives each queued string as both key and value."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(apply("IdentityReaderV2", name=name))


class TextLineReader(ReaderBase):
    """Reads the lines of text files."""

    def __init__(self, skip_header_lines: int | None = None, name: str | None = None) -> None:
        super().__init__(apply("TextLineReaderV2", skip_header_lines=skip_header_lines, name=name))


class TFRecordReader(ReaderBase):
    """Reads the records of TFRecord files."""

    def __init__(self, name: str | None = None, options: Any = None) -> None:
        compression = TFRecordOptions.get_compression_type_string(options)
        super().__init__(apply("TFRecordReaderV2", compression_type=compression, name=name))


class FixedLengthRecordReader(ReaderBase):
    """Reads records of equal length from binary files."""

    def __init__(
        self,
        record_bytes: int,
        header_bytes: int | None = None,
        footer_bytes: int | None = None,
        hop_bytes: int | None = None,
        name: str | None = None,
        encoding: str | None = None,
    ) -> None:
        handle = apply(
            "FixedLengthRecordReaderV2",
            record_bytes=record_bytes,
            header_bytes=header_bytes,
            footer_bytes=footer_bytes,
            hop_bytes=hop_bytes,
            encoding=encoding,
            name=name,
        )
        super().__init__(handle)

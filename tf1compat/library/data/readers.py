"""Datasets of the records in files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.data.dataset import Dataset
from tf1compat.library.data.recording import integer
from tf1compat.library.data.specs import TensorSpec
from tf1compat.ops.arrays import shaping
from tf1compat.ops.io import csv

_TEXT = TensorSpec([], dtypes.string)


def _names(filenames: Any) -> Dataset:
    if not isinstance(filenames, Dataset):
        names = convert_to_tensor(filenames, dtypes.string)
        return Dataset.from_tensor_slices(shaping.reshape(names, [-1], "flat_filenames"))
    if filenames.output_types != dtypes.string:
        raise TypeError("`filenames` must be a `tf.data.Dataset` of `tf.string` elements.")
    if not _TEXT.is_compatible_with(filenames.element_spec):
        raise TypeError("`filenames` must be a `tf.data.Dataset` of scalar `tf.string` elements.")
    return filenames


def _compression(kind: Any) -> Tensor:
    return convert_to_tensor("" if kind is None else kind, dtypes.string, "compression_type")


class _Files(Dataset):
    def _read(self, filenames: Any, read: Callable[[Dataset], Dataset], at_once: Any) -> None:
        names = _names(filenames)
        with get_default_graph().counted_as(1 if at_once is None else 6):
            if at_once is None:
                found = read(names)
            else:
                found = names.interleave(lambda name: read(Dataset.from_tensors(name)), at_once)
        super().__init__(found._variant_tensor, found.element_spec, names._options)


class _Records(_Files):
    _kind: str

    @declare(ignores="buffer_size")
    def __init__(
        self,
        filenames: Any,
        compression_type: Any = None,
        buffer_size: Any = None,
        num_parallel_reads: Any = None,
    ) -> None:
        def read(names: Dataset) -> Dataset:
            return names._then(self._kind, _compression(compression_type), spec=_TEXT)

        self._read(filenames, read, num_parallel_reads)


class TextLineDataset(_Records):
    """The lines of text files, without their endings."""

    _kind = "TextLine"


class TFRecordDataset(_Records):
    """The records of TFRecord files."""

    _kind = "TFRecord"


class FixedLengthRecordDataset(_Files):
    """Records of equal length from binary files."""

    @declare(ignores="buffer_size")
    def __init__(
        self,
        filenames: Any,
        record_bytes: Any,
        header_bytes: Any = None,
        footer_bytes: Any = None,
        buffer_size: Any = None,
        compression_type: Any = None,
        num_parallel_reads: Any = None,
    ) -> None:
        def read(names: Dataset) -> Dataset:
            sizes = [integer(n, "bytes", 0) for n in (record_bytes, header_bytes, footer_bytes)]
            inputs = _compression(compression_type), *sizes
            return names._then("FixedLengthRecord", *inputs, spec=_TEXT)

        self._read(filenames, read, num_parallel_reads)


class CsvDataset(_Files):
    """The rows of CSV files, as tuples of scalars."""

    @declare(ignores="buffer_size")
    def __init__(
        self,
        filenames: Any,
        record_defaults: Sequence[Any],
        compression_type: Any = None,
        buffer_size: Any = None,
        header: bool = False,
        field_delim: str = ",",
        use_quote_delim: bool = True,
        na_value: str = "",
        select_cols: Sequence[int] | None = None,
    ) -> None:
        def read(names: Dataset) -> Dataset:
            defaults = [
                convert_to_tensor([], x) if isinstance(x, dtypes.DType) else convert_to_tensor(x)
                for x in record_defaults
            ]
            return names._then(
                "CSV",
                _compression(compression_type),
                *defaults,
                spec=tuple(TensorSpec([], x.dtype) for x in defaults),
                header=bool(header),
                field_delim=field_delim,
                use_quote_delim=bool(use_quote_delim),
                na_value=na_value,
                select_cols=csv.checked_columns(select_cols, len(defaults)),
            )

        self._read(filenames, read, None)

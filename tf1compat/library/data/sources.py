"""The kernels of datasets that start a pipeline."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.formats import records, text
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array
from tf1compat.library.data import streams
from tf1compat.library.data.streams import Context, Items, Loader, Stream, kernel
from tf1compat.ops.control import py_func
from tf1compat.ops.io import batches, csv, waiting


def _kept(values: Iterable[Any]) -> list[Any]:
    """The user may refill a fed array while the dataset is still in use."""
    return [x.copy() if isinstance(x, np.ndarray) and x.flags.writeable else x for x in values]


@kernel("Tensor")
def _tensors(*values: Any) -> Stream:
    return streams.listed([_kept(values)])


@kernel("TensorSlice")
def _slices(*values: Array) -> Stream:
    require(all(x.ndim for x in values), "All components must be at least 1-dimensional")
    message = "All components must have the same size in the 0th dimension"
    require(len({len(x) for x in values}) == 1, message)
    columns = _kept(values)

    def gather(numbers: list[int]) -> batches.Element:
        index = np.array(numbers)
        return [column[index] for column in columns]

    loader = Loader(functools.partial(batches.rows, columns), gather)
    return Stream(lambda context: iter(range(len(columns[0]))), loader)


@kernel("Range")
def _range(start: Array, stop: Array, step: Array) -> Stream:
    require(step != 0, "step must be a non-zero integer.")
    return Stream(lambda context: iter(range(start, stop, step)), streams.scalars(np.int64))


@kernel("Random")
def _random(seed: Array, seed2: Array) -> Stream:
    seeds = waiting.settled(seed, seed2)
    return Stream(lambda context: waiting.random_words(*seeds), streams.scalars(np.int64))


@kernel("Generator")
def _generated(op: Operation, *arguments: Array, token: str) -> Stream:
    generate, kept = py_func.recall(op.graph, token), list(map(py_func.as_argument, arguments))

    def elements() -> Items:
        with py_func.users_code():
            yield from generate(*kept)

    return Stream(lambda context: streams.until_error(elements()))


def _files(names: Stream, read: Callable[[str], Iterable[Any]], loader: Loader) -> Stream:
    def items(context: Context) -> Items:
        return streams.expanded(lambda x: read(os.fsdecode(x[0].item())), names.elements(context))

    return Stream(items, loader)


def _record_kernel(kind: str, read: Callable[..., Iterable[bytes]]) -> None:
    @kernel(kind)
    def make(names: Stream, compression: Array, *sizes: Array) -> Stream:
        require(not sizes or sizes[0] > 0, "`record_bytes` must be > 0")
        require(all(size >= 0 for size in sizes), "`header_bytes` and `footer_bytes` must be >= 0")
        options = compression.item().decode(), *map(int, sizes)
        return _files(names, lambda name: read(name, *options), streams.scalars(object))


_record_kernel("TextLine", text.read_dataset_lines)
_record_kernel("TFRecord", records.read_records)
_record_kernel("FixedLengthRecord", functools.partial(text.read_fixed_records, whole=True))


@kernel("CSV")
def _csv(names: Stream, compression: Array, *defaults: Array, header: bool, **how: Any) -> Stream:
    parser = csv.Parser(defaults, **how)

    def read(name: str) -> Items:
        layout = compression.item().decode(), how["field_delim"], parser.quoted
        rows = enumerate(text.read_csv_rows(name, *layout), 1)
        if header and next(rows, None) is None:
            raise InvalidArgumentError.of(f"Can't read header of file {name}")
        return (streams.attempt(functools.partial(parse, name, n), row) for n, row in rows if row)

    def parse(name: str, number: int, row: bytes) -> list[Any]:
        return parser.row(row, f"{number} of {name}")

    loader = Loader(
        lambda row: list(map(np.array, row, parser.dtypes)),
        lambda rows: list(map(np.array, zip(*rows), parser.dtypes)),
    )
    return _files(names, read, loader)

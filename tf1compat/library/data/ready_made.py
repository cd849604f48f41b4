"""Whole pipelines in one call: batches of named features, from CSV or TFRecord files."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.formats import text
from tf1compat.graph import dtypes
from tf1compat.graph.build import constant
from tf1compat.library.data import experimental
from tf1compat.library.data.dataset import Dataset
from tf1compat.library.data.readers import CsvDataset, TFRecordDataset
from tf1compat.library.platform import gfile
from tf1compat.ops.io import batches, csv, parsing

_WIDENING = dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64, dtypes.string


def _epochs(dataset: Dataset, count: Any, shuffle: bool, size: int, seed: Any) -> Dataset:
    dataset = dataset.shuffle(size, seed) if shuffle else dataset
    return dataset if count == 1 else dataset.repeat(count)


def _labelled(features: dict[str, Any], label: str | None) -> Any:
    return features if label is None else (features, features.pop(label))


def _holds(dtype: dtypes.DType, field: bytes) -> bool:
    try:
        value = csv.parse_scalar(field, dtype.numpy)
    except ValueError:
        return False
    return dtype is not dtypes.float32 or not dtype.max < abs(value) < float("inf")


def _default_for(fields: list[bytes]) -> Any:
    """Zero, in the narrowest type that holds every field."""
    fitting = (dtype for dtype in _WIDENING if fields and all(_holds(dtype, x) for x in fields))
    dtype = next(fitting, dtypes.string)
    return constant([batches.zero(dtype.numpy)], dtype)


@declare(ignores="sloppy")
def make_csv_dataset(
    file_pattern: Any,
    batch_size: Any,
    column_names: Sequence[str] | None = None,
    column_defaults: Sequence[Any] | None = None,
    label_name: str | None = None,
    select_columns: Sequence[Any] | None = None,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    header: bool = True,
    num_epochs: int | None = None,
    shuffle: bool = True,
    shuffle_buffer_size: int = 10000,
    shuffle_seed: int | None = None,
    prefetch_buffer_size: int | None = None,
    num_parallel_reads: int | None = None,
    sloppy: bool = False,
    num_rows_for_inference: int | None = 100,
    compression_type: str | None = None,
    ignore_errors: bool = False,
) -> Dataset:
    """Shuffled batches from CSV files, as dicts of columns."""
    paths = gfile.glob(file_pattern)
    if not paths:
        raise ValueError(f"No files match {file_pattern}.")

    def rows(path: str, skipped: int) -> Iterator[list[bytes]]:
        lines = text.read_csv_rows(path, compression_type or "", field_delim, use_quote_delim)
        for line in itertools.islice(filter(None, lines), skipped, None):
            yield text.split_fields(line, field_delim.encode(), use_quote_delim)

    names = list(column_names or ())
    if not names:
        headers = [next(rows(path, 0), []) for path in paths if header]
        if not headers or not headers[0] or any(other != headers[0] for other in headers):
            raise ValueError(f"Cannot infer column names: {paths} lack a common header line.")
        names = [field.decode() for field in headers[0]]
    if len(set(names)) != len(names):
        raise ValueError(f"Cannot have duplicate column names: {names}")
    chosen = sorted(names.index(x) if isinstance(x, str) else x for x in select_columns or names)
    if label_name is not None and label_name not in (names[index] for index in chosen):
        raise ValueError("`label_name` provided must be one of the columns.")
    if column_defaults is None:
        every_row = (row for path in paths for row in rows(path, int(header)))
        sample = list(itertools.islice(every_row, num_rows_for_inference))
        if any(len(row) != len(names) for row in sample):
            raise ValueError(f"Problem inferring types: {paths} have rows of different lengths.")
        missing = b"", na_value.encode()
        columns = ([row[i] for row in sample if row[i] not in missing] for i in chosen)
        column_defaults = list(map(_default_for, columns))

    def read(path: Any) -> Dataset:
        how = header, field_delim, use_quote_delim, na_value, chosen if select_columns else None
        found = CsvDataset(path, column_defaults, compression_type, None, *how)
        return found.apply(experimental.ignore_errors()) if ignore_errors else found

    def named(*columns: Any) -> Any:
        pairs = zip((names[index] for index in chosen), columns)
        return _labelled(collections.OrderedDict(pairs), label_name)

    files = _epochs(Dataset.from_tensor_slices(paths), 1, shuffle, len(paths), shuffle_seed)
    records = files.interleave(read, num_parallel_reads or 1)
    records = _epochs(records, num_epochs, shuffle, shuffle_buffer_size, shuffle_seed)
    return records.batch(batch_size, num_epochs is None).map(named).prefetch(prefetch_buffer_size)


@declare(ignores="parser_num_threads sloppy_ordering")
def make_batched_features_dataset(
    file_pattern: Any,
    batch_size: Any,
    features: parsing.Features,
    reader: Callable[..., Dataset] = TFRecordDataset,
    label_key: str | None = None,
    reader_args: Sequence[Any] | None = None,
    num_epochs: int | None = None,
    shuffle: bool = True,
    shuffle_buffer_size: int = 10000,
    shuffle_seed: int | None = None,
    prefetch_buffer_size: int | None = None,
    reader_num_threads: int | None = None,
    parser_num_threads: int | None = None,
    sloppy_ordering: bool = False,
    drop_final_batch: bool = False,
) -> Dataset:
    """Shuffled batches of parsed Examples from files."""
    if label_key is not None and label_key not in features:
        raise ValueError(f"The `label_key` provided ({label_key!r}) must be one of the `features`.")
    files = Dataset.list_files(file_pattern, shuffle, shuffle_seed)
    records = files.interleave(lambda x: reader(x, *reader_args or ()), reader_num_threads or 1)
    records = _epochs(records, num_epochs, shuffle, shuffle_buffer_size, shuffle_seed)
    groups = records.batch(batch_size, drop_final_batch or num_epochs is None)
    parsed = groups.map(lambda batch: _labelled(parsing.parse_example(batch, features), label_key))
    return parsed.prefetch(prefetch_buffer_size)

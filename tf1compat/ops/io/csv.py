"""Comma-separated values."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.formats.text import split_fields
from tf1compat.graph.build import apply
from tf1compat.graph.dtypes import as_dtype
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules

_INTEGER = re.compile(rb"\s*-?\d+\s*")
_QUOTING = re.compile(rb'["\r\n]')
_LENIENCE = {"f": re.compile(rb"_"), "i": re.compile(rb"[_+]")}  # Python takes these in numbers.


def parse_scalar(field: bytes, dtype: np.dtype[Any]) -> Any:
    """Raises ValueError unless TensorFlow would take the field. Python is more lenient."""
    if dtype.kind == "O":
        return field
    if dtype.kind == "f" and b"_" not in field:
        try:
            return float(field)
        except ValueError:
            return float(int(field, 0)) if field.strip() else 0.0
    limit = 1 << 8 * dtype.itemsize - 1
    if _INTEGER.fullmatch(field) and -limit <= (number := int(field)) < limit:
        return number
    raise ValueError(field)


class Parser:
    def __init__(
        self,
        defaults: Sequence[Array],
        field_delim: str,
        use_quote_delim: bool,
        na_value: str,
        select_cols: Sequence[int],
    ) -> None:
        self.delimiter, self.quoted = field_delim.encode(), use_quote_delim
        require(len(self.delimiter) == 1, "field_delim should be only 1 char")
        require(all(x.size < 2 for x in defaults), "There should only be 1 default per field")
        self.dtypes = [x.dtype for x in defaults]
        self.defaults = [x.item() if x.size else None for x in defaults]
        self.missing, self.columns = (b"", na_value.encode()), select_cols

    def plain_columns(self, rows: list[bytes]) -> list[Array] | None:
        """All rows at once, or None if any has something that `row` must look at."""
        text, count = self.delimiter.join(rows), len(self.dtypes)
        if self.columns or not all(rows) or (self.quoted and _QUOTING.search(text)):
            return None
        if any(row.count(self.delimiter) != count - 1 for row in rows):
            return None
        table = np.array(text.split(self.delimiter), object).reshape(len(rows), count).T
        columns = [*table]
        for dtype in set(self.dtypes):
            places = [index for index, each in enumerate(self.dtypes) if each == dtype]
            fields = table[places]
            if dtype.kind != "O" and _LENIENCE[dtype.kind].search(b"".join(fields.flat)):
                return None
            is_missing = np.isin(fields, np.array(self.missing, object))
            for row in np.flatnonzero(is_missing.any(1)):
                if self.defaults[places[row]] is None:
                    return None
                fields[row, is_missing[row]] = self.defaults[places[row]]
            try:
                parsed = fields.astype(np.float64 if dtype.kind == "f" else dtype).astype(dtype)
            except (ValueError, OverflowError):
                return None
            for place, column in zip(places, parsed):
                columns[place] = column
        return columns

    def row(self, row: bytes, label: Any) -> list[Any]:
        try:
            fields = split_fields(row, self.delimiter, self.quoted) if row else []
        except InvalidArgumentError as error:
            raise InvalidArgumentError.of(f"{error.message}, in record {label}") from None
        if self.columns:
            fields = [fields[column] for column in self.columns if column < len(fields)]
        if len(fields) != len(self.dtypes):
            message = f"Expect {len(self.dtypes)} fields but have {len(fields)} in record {label}"
            raise InvalidArgumentError.of(f"{message}: {row.decode(errors='replace'):.80}")
        values = []
        for index, (field, dtype, default) in enumerate(zip(fields, self.dtypes, self.defaults)):
            try:
                values.append(default if field in self.missing else parse_scalar(field, dtype))
            except ValueError:
                raise InvalidArgumentError.of(
                    f"Field {index} in record {label} is not a valid "
                    f"{as_dtype(dtype).runtime_name}: {field.decode(errors='replace'):.80}"
                ) from None
        if None in values:
            message = f"Field {values.index(None)} is required but missing in record {label}!"
            raise InvalidArgumentError.of(message)
        return values


def _decode_csv(op: Operation, records: Array, defaults: list[Array]) -> list[Array]:
    how = op.attrs
    parser = Parser(
        defaults, how["field_delim"], how["use_quote_delim"], how["na_value"], how["select_cols"]
    )
    if records.size > 1 and (plain := parser.plain_columns(records.ravel().tolist())):
        return [column.reshape(records.shape) for column in plain]
    rows = list(map(parser.row, records.flat, itertools.count()))
    if not records.ndim:
        return list(map(np.array, rows[0], parser.dtypes))
    columns = zip(*rows) if rows else [()] * len(defaults)
    return [np.array(x, dtype).reshape(records.shape) for x, dtype in zip(columns, parser.dtypes)]


def _csv_shape(records: Tensor, defaults: list[Tensor]) -> Any:
    rules.check_most_rank(1, *defaults)
    if any(x.dims and (x.dims[0] or 0) > 1 for x in defaults):
        raise ValueError("Shape of a default must be a length-0 or length-1 vector, or a scalar")
    return records.dims


define("DecodeCSV", _decode_csv, _csv_shape, host=True, gradient=None, on_batch=_decode_csv)


def checked_columns(select_cols: Sequence[int] | None, count: int) -> tuple[int, ...]:
    if select_cols is None:
        return ()
    if any(a >= b for a, b in itertools.pairwise(select_cols)):
        raise ValueError("select_cols is not strictly increasing.")
    if min(select_cols, default=0) < 0:
        raise ValueError("select_cols contains negative values.")
    if len(select_cols) != count:
        raise ValueError("Length of select_cols and record_defaults do not match.")
    return tuple(map(int, select_cols))


def decode_csv(
    records: TensorLike,
    record_defaults: Sequence[Any],
    field_delim: str = ",",
    use_quote_delim: bool = True,
    name: str | None = None,
    na_value: str = "",
    select_cols: Sequence[int] | None = None,
) -> list[Tensor]:
    """A tensor for each column of comma-separated lines, typed like its default."""
    return apply(
        "DecodeCSV",
        records,
        record_defaults,
        field_delim=field_delim,
        use_quote_delim=use_quote_delim,
        na_value=na_value,
        select_cols=checked_columns(select_cols, len(record_defaults)),
        name=name,
    )

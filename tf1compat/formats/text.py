"""Files of lines, of comma-separated values and of fixed-length records, read as streams."""

from __future__ import annotations

import codecs
import functools
import io
import re
from collections.abc import Iterator
from typing import Any

from tf1compat.errors import DataLossError, InvalidArgumentError
from tf1compat.formats.files import os_errors
from tf1compat.formats.records import open_compressed, read_up_to

_SPECIAL = re.compile(rb'["\r\n]')


def read_lines(path: Any, compression: str = "") -> Iterator[bytes]:
    """Without their ends. As in TensorFlow, a carriage return alone does not end a line."""
    with os_errors(path) as name, open_compressed(name, compression) as file:
        line = file.readline().removeprefix(codecs.BOM_UTF8)
        while line not in (b"", b"\r"):
            yield line.removesuffix(b"\n").removesuffix(b"\r")
            line = file.readline()


def read_dataset_lines(path: Any, compression: str = "") -> Iterator[bytes]:
    """TextLineDataset, unlike readers and vocabularies, drops every carriage return."""
    return (line.replace(b"\r", b"") for line in read_lines(path, compression))


def read_csv_rows(
    path: Any, compression: str = "", delimiter: str = ",", quoted: bool = True
) -> Iterator[bytes]:
    """Like lines, but a row goes on while a quoted field is open."""
    opening = re.compile(f'(^|{re.escape(delimiter)})"')
    with os_errors(path) as name, open_compressed(name, compression) as file:
        lines = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")
        row, quotes = [], 0
        for line in lines:
            row.append(line)
            if quoted and '"' in line and (quotes % 2 or opening.search(line)):
                quotes += line.count('"')
            if quotes % 2 == 0:
                yield "".join(row).rstrip("\r\n").encode(errors="surrogateescape")
                row.clear()
        if row:
            message = f"Reached end of file without closing quoted field in {name}: {row[0]!r:.80}"
            raise InvalidArgumentError.of(message)


@functools.cache
def _field(delimiter: bytes) -> re.Pattern[bytes]:
    mark = re.escape(delimiter)
    return re.compile(rb'(?:"((?:[^"]++|"")*+)"|([^"\r\n%b]*+))(%b|\Z)' % (mark, mark))


def split_fields(row: bytes, delimiter: bytes = b",", quoted: bool = True) -> list[bytes]:
    if not quoted or not _SPECIAL.search(row):
        return row.split(delimiter)
    fields, position = [], 0
    while match := _field(delimiter).match(row, position):
        fields.append(match[2] if match[1] is None else match[1].replace(b'""', b'"'))
        if not match[3]:
            return fields
        position = match.end()
    if row[position : position + 1] == b'"':
        raise InvalidArgumentError.of("Quoted field has to end with quote followed by delim or end")
    raise InvalidArgumentError.of("Unquoted fields cannot have quotes/CRLFs inside")


def read_fixed_records(
    path: Any,
    compression: str,
    size: int,
    header: int = 0,
    footer: int = 0,
    hop: int = 0,
    whole: bool = False,
) -> Iterator[bytes]:
    """Records that start `hop` bytes apart. With `whole`, bytes that are left over are an error."""
    with os_errors(path) as name, open_compressed(name, compression) as file:
        read_up_to(file, header)
        window, hop = read_up_to(file, size + footer), hop or size
        while len(window) == size + footer:
            yield window[:size]
            window = (window + read_up_to(file, hop))[hop:]
        if whole and len(window) != footer:
            raise DataLossError.of(
                f"Excluding the header ({header} bytes) and footer ({footer} bytes), the length of "
                f"{name} is not an exact multiple of the record length ({size} bytes)."
            )

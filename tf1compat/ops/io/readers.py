"""The kernels of readers, which take file names from a queue and give the records in them."""

from __future__ import annotations

import itertools
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tf1compat.formats import records, text
from tf1compat.graph.evaluation import HostEvaluator, require
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array
from tf1compat.ops import rules
from tf1compat.ops.io import files
from tf1compat.ops.io.host_objects import define_object, define_twins
from tf1compat.ops.io.queues import Queue

Records = Iterator[tuple[bytes, bytes]]  # Keys and values.


class _Reader:
    def __init__(self, op: Operation, read: Callable[[bytes, Any], Records]) -> None:
        self._open = lambda name: read(name, op.attrs)
        self._lock = threading.Lock()
        self.reset()

    def reset(self) -> None:
        self._current: Records | None = None
        self.produced = self.completed = 0

    def read(self, run: HostEvaluator, queue: Queue, count: int) -> list[tuple[bytes, bytes]]:
        """At least one record, and none from a further file."""
        with self._lock:
            while True:
                if self._current is None:
                    ((name,),) = queue.dequeue(run, 1)
                    require(name.size == 1, "Expected to dequeue a one-element string tensor")
                    self._current = self._open(name.item())
                found = list(itertools.islice(self._current, count))
                self.produced += len(found)
                if len(found) < count:
                    self._current, self.completed = None, self.completed + 1
                if found:
                    return found


def _keyed(name: bytes, numbered: Iterator[tuple[int, bytes]]) -> Records:
    return ((b"%b:%d" % (name, number), value) for number, value in numbered)


def _lines(name: bytes, attrs: Any) -> Records:
    lines = enumerate(text.read_lines(os.fsdecode(name)), 1)
    return _keyed(name, itertools.islice(lines, attrs["skip_header_lines"], None))


def _records(name: bytes, attrs: Any) -> Records:
    offset = 0
    for record in records.read_records(os.fsdecode(name), attrs["compression_type"]):
        yield b"%b:%d" % (name, offset), record
        offset += len(record) + len(records.frame(b""))


def _fixed_records(name: bytes, attrs: Any) -> Records:
    sizes = [attrs[f"{part}_bytes"] for part in ("record", "header", "footer", "hop")]
    require(sizes[0] > 0 and min(sizes) >= 0, f"The numbers of bytes must be positive: {sizes}")
    found = text.read_fixed_records(os.fsdecode(name), attrs.get("encoding", ""), *sizes)
    return _keyed(name, enumerate(found))


def _define_reader(op_type: str, read: Callable[[bytes, Any], Records]) -> None:
    define_object(op_type, lambda op: _Reader(op, read))


def _read_up_to(run: HostEvaluator, reader: _Reader, queue: Queue, count: Array) -> list[Array]:
    found = reader.read(run, queue, int(count)) if count > 0 else []
    return list(np.array(found, object).reshape(-1, 2).T)


_define_reader("TextLineReader", _lines)
_define_reader("TFRecordReader", _records)
_define_reader("FixedLengthRecordReader", _fixed_records)
_define_reader("WholeFileReader", lambda name, attrs: iter([(name, files.contents(name))]))
_define_reader("IdentityReader", lambda name, attrs: iter([(name, name)]))
define_twins("ReaderRead", lambda run, reader, queue: reader.read(run, queue, 1)[0], rules.scalar)
define_twins("ReaderReadUpTo", _read_up_to, lambda *_: (None,))
define_twins("ReaderNumRecordsProduced", lambda reader: reader.produced, rules.scalar)
define_twins("ReaderNumWorkUnitsCompleted", lambda reader: reader.completed, rules.scalar)
define_twins("ReaderReset", _Reader.reset)

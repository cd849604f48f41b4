"""tf.contrib.summary, whose ops write their own events."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.build import constant
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.scopes import add_to_collection, get_collection, get_name_scope, name_scope
from tf1compat.library.summary import summaries
from tf1compat.library.summary.writer import FileWriter
from tf1compat.library.train.global_step import get_or_create_global_step
from tf1compat.ops.control.branches import smart_cond
from tf1compat.ops.control.ordering import no_op
from tf1compat.ops.control.py_func import py_func
from tf1compat.ops.math.elementwise import equal

_COLLECTION = "_SUMMARY_V2"


class _Current(threading.local):
    writer: FileWriter | None = None
    condition: Any = False

    @contextlib.contextmanager
    def setting(self, name: str, value: Any) -> Iterator[Any]:
        before, vars(self)[name] = getattr(self, name), value
        try:
            yield value
        finally:
            vars(self)[name] = before


_current = _Current()


class SummaryWriter(FileWriter):
    """An event file that summary ops write to as they run."""

    def as_default(self) -> Any:
        return _current.setting("writer", self)

    def set_as_default(self) -> None:
        _current.writer = self

    # These give ops in TensorFlow. The file is open from the start, and holds nothing back.

    def init(self) -> Operation:
        return no_op()

    flush = close = init  # type: ignore[assignment]


@declare(ignores="max_queue flush_millis")
def create_file_writer(
    logdir: Any,
    max_queue: Any = None,
    flush_millis: Any = None,
    filename_suffix: str | None = None,
    name: str | None = None,
) -> SummaryWriter:
    """A writer of a new event file in `logdir`."""
    return SummaryWriter(logdir, filename_suffix=filename_suffix or ".v2")


@declare(ignores="writer")
def flush(writer: Any = None, name: str | None = None) -> Operation:
    """An op that does nothing, since events are written at once."""
    return no_op(name)


def summary_writer_initializer_op() -> list[Operation]:
    """No ops: a writer is open from the start."""
    return []


@declare(ignores="session")
def initialize(graph: Any = None, session: Any = None) -> None:
    """Writes the graph, if one is given, to the default writer."""
    if _current.writer is None:
        raise RuntimeError("No default tf.contrib.summary.SummaryWriter found")
    if graph is not None:
        _current.writer.add_graph(graph)


def always_record_summaries() -> Any:
    """A context whose summaries are written at every step."""
    return _current.setting("condition", True)


def never_record_summaries() -> Any:
    """A context whose summaries are not written."""
    return _current.setting("condition", False)


def record_summaries_every_n_global_steps(n: int, global_step: Any = None) -> Any:
    """A context whose summaries are written when `n` divides the step."""
    step = get_or_create_global_step() if global_step is None else global_step
    return _current.setting("condition", equal(step % n, 0))


def should_record_summaries() -> Any:
    """The condition under which summaries are written here."""
    return _current.condition


def all_summary_ops() -> list[Tensor]:
    """The graph's ops that write summaries."""
    return get_collection(_COLLECTION)


def _recorded(describe: Callable[..., Tensor], step: Any, *given: Any, **options: Any) -> Tensor:
    """A tensor that writes the summary if it is due, and says whether it was."""
    if (writer := _current.writer) is None:
        return constant(False)
    step = get_or_create_global_step() if step is None else step
    outer = get_name_scope()

    def write(summary: bytes, step: int) -> bool:
        writer.add_summary(summary, step)
        return True

    def writing() -> Tensor:
        with name_scope(outer and f"{outer}/"):  # The tag must not gain the branch's scope.
            summary = describe(*given, collections=(), **options)
        return py_func(write, [summary, step], dtypes.bool)

    done = smart_cond(_current.condition, writing, lambda: constant(False))
    add_to_collection(_COLLECTION, done)
    return done


def scalar(name: str, tensor: Any, family: Any = None, step: Any = None) -> Tensor:
    """An op that writes one number to the default writer."""
    return _recorded(summaries.scalar, step, name, tensor, family=family)


def histogram(name: str, tensor: Any, family: Any = None, step: Any = None) -> Tensor:
    """An op that writes a histogram to the default writer."""
    return _recorded(summaries.histogram, step, name, tensor, family=family)


@declare(refuses="bad_color")
def image(
    name: str,
    tensor: Any,
    bad_color: Any = None,
    max_images: int = 3,
    family: Any = None,
    step: Any = None,
) -> Tensor:
    """An op that writes images to the default writer."""
    return _recorded(summaries.image, step, name, tensor, max_images, family=family)


def audio(
    name: str, tensor: Any, sample_rate: Any, max_outputs: int, family: Any = None, step: Any = None
) -> Tensor:
    """An op that writes sound clips to the default writer."""
    return _recorded(summaries.audio, step, name, tensor, sample_rate, max_outputs, family=family)


def generic(
    name: str, tensor: Any, metadata: Any = None, family: Any = None, step: Any = None
) -> Tensor:
    """An op that writes any tensor to the default writer."""
    options = {"summary_metadata": metadata, "family": family}
    return _recorded(summaries.tensor_summary, step, name, tensor, **options)

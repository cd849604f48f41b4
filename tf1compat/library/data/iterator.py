"""tf.data.Iterator, in its four kinds."""

from __future__ import annotations

import threading
import uuid
from typing import Any

import numpy as np

from tf1compat.errors import AbortedError, FailedPreconditionError, OutOfRangeError
from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import apply, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.data import specs, threads
from tf1compat.library.data.streams import Context, Items, Stream, failed
from tf1compat.ops import rules
from tf1compat.ops.io.batches import Element
from tf1compat.ops.io.host_objects import shared_key
from tf1compat.runtime.functions import fetch

_UNINITIALIZED = (
    "GetNext() failed because the iterator has not been initialized. Ensure that you have run the "
    "initializer operation for this iterator before getting the next element."
)


class _Cursor:
    """An iterator's state in one session."""

    def __init__(self, op: Operation, session: Any) -> None:
        self.op, self.session, self.lock = op, session, threading.Lock()
        self.elements: Items | None = None
        self.interrupted = False
        self.handle = f"{op.name}:{uuid.uuid4().hex}".encode()
        session.on_close.append(self.drop)

    def drop(self) -> None:
        """The pipeline's generators then close their files and dismiss their threads."""
        self.elements = None

    def start(self, stream: Stream) -> None:
        self.elements, self.interrupted = stream.elements(Context(self.session)), False

    def advance(self, run: Any) -> Element | None:
        with self.lock:
            if self.elements is None and "dataset" in self.op.attrs:
                self.start(fetch(run.detached(), self.op.attrs["dataset"].outputs[0]))
            if self.elements is None:
                raise FailedPreconditionError.of(_UNINITIALIZED)
            if self.interrupted:  # Its generators have ended, though the data has not.
                message = "The iterator was interrupted. Initialize it again, or use a new session."
                raise AbortedError.of(message)
            self.interrupted, threads.caller.deadline = True, run.deadline
            element = next(self.elements, None)
            self.interrupted = False
        if failed(element):
            raise element  # type: ignore[misc]
        return element


def _cursor(op: Operation, run: Any) -> _Cursor:
    key = _Cursor, shared_key(op)
    return run.resource(key, lambda: _Cursor(op, run.session))


def _get_next(run: Any, cursor: _Cursor, *, output_shapes: Any) -> Element:
    element = cursor.advance(run)
    if element is None:
        raise OutOfRangeError.of("End of sequence")
    return element


def _to_handle(run: Any, cursor: _Cursor) -> Array:
    run.resource(cursor.handle, lambda: cursor)
    return np.array(cursor.handle, object)


def _from_handle(run: Any, handle: Array, *, output_types: Any, output_shapes: Any) -> _Cursor:
    def unknown() -> None:
        require(False, "Could not parse string_handle as an iterator of this session")

    cursor = run.resource(handle.item(), unknown)
    types, dims = cursor.op.attrs["output_types"], cursor.op.attrs["output_shapes"]
    require(types == output_types, f"Data type mismatch: expected {output_types} but got {types}.")
    if not all(map(shapes.compatible, dims, output_shapes)):
        require(False, f"Incompatible shapes: expected {output_shapes} but got {dims}.")
    return cursor


def _define(op_types: str, kernel: Any, shape: Any = rules.scalar) -> None:
    define(op_types, kernel, shape, host=True, stateful=True, gradient=None)


def _declared(source: Tensor, *, output_shapes: Any) -> list[Any]:
    return list(output_shapes)


def _optional_value(optional: Array, *, output_shapes: Any) -> Element:
    require(optional[0] is not None, "The given optional does not have a value.")
    return optional[0]


_define("IteratorV2 LazyIterator", _cursor)
_define("MakeIterator", lambda stream, cursor: cursor.start(stream))
_define("IteratorGetNext", _get_next, _declared)
_define("IteratorToStringHandle", _to_handle)
_define("IteratorFromStringHandleV2", _from_handle)
_define(
    "IteratorGetNextAsOptional",
    lambda op, run, cursor: np.fromiter([cursor.advance(run)], object),
)
_define("OptionalHasValue", lambda optional: optional[0] is not None)
_define("OptionalGetValue", _optional_value, _declared)


def _attrs(spec: Any) -> dict[str, Any]:
    types, dims = zip(*(leaf.carrier for leaf in specs.flatten(spec)))
    return {"output_types": types, "output_shapes": dims}


class Iterator(specs.Described):
    """A position in a dataset, which each run of `get_next` advances."""

    def __init__(self, resource: Tensor, element_spec: Any, initializer: Any = None) -> None:
        self._iterator_resource, self.element_spec = resource, element_spec
        self._initializer = initializer
        self._string_handle = apply("IteratorToStringHandle", resource)

    @staticmethod
    def from_structure(
        output_types: Any,
        output_shapes: Any = None,
        shared_name: str | None = None,
        output_classes: Any = None,
    ) -> Iterator:
        spec = specs.described(output_types, output_shapes, output_classes)
        return Iterator(_resource(spec, shared_name), spec)

    @staticmethod
    def from_string_handle(
        string_handle: Any, output_types: Any, output_shapes: Any = None, output_classes: Any = None
    ) -> Iterator:
        spec = specs.described(output_types, output_shapes, output_classes)
        return Iterator(apply("IteratorFromStringHandleV2", string_handle, **_attrs(spec)), spec)

    @property
    def initializer(self) -> Operation:
        if self._initializer is None:
            raise ValueError("Iterator does not have an initializer.")
        return self._initializer

    def make_initializer(self, dataset: Any, name: str | None = None) -> Operation:
        nest.assert_same_structure(self.element_spec, dataset.element_spec)
        for mine, theirs in zip(*map(specs.flatten, (self.element_spec, dataset.element_spec))):
            if type(mine) is not type(theirs) or not mine.is_compatible_with(theirs):
                raise TypeError(
                    f"Expected output types {self.output_types!r} and shapes compatible with "
                    f"{self.output_shapes!r}, but got {dataset}."
                )
        inputs = dataset._variant_tensor, self._iterator_resource
        return apply("MakeIterator", *inputs, name=name or "make_initializer")

    def get_next(self, name: str | None = None) -> Any:
        attrs = _attrs(self.element_spec)
        tensors = apply("IteratorGetNext", self._iterator_resource, name=name, **attrs)
        return specs.decode(self.element_spec, tensors)

    def string_handle(self, name: str | None = None) -> Tensor:
        if name is None:
            return self._string_handle
        return apply("IteratorToStringHandle", self._iterator_resource, name=name)


def _resource(spec: Any, shared_name: str | None) -> Tensor:
    return apply("IteratorV2", shared_name=shared_name or "", container="", **_attrs(spec))


def make_initializable_iterator(dataset: Any, shared_name: str | None = None) -> Iterator:
    """An iterator that starts, or starts again, when its initializer runs."""
    with get_default_graph().counted_as(3):
        variant = dataset._optimized()._variant_tensor
    resource = _resource(dataset.element_spec, shared_name)
    return Iterator(resource, dataset.element_spec, apply("MakeIterator", variant, resource))


def make_one_shot_iterator(dataset: Any) -> Iterator:
    """The dataset is no input of the op, because only a session's first element builds it."""
    with get_default_graph().counted_as(0):
        last = dataset._optimized()._variant_tensor.op
    for op in ancestors([last]):
        if op.type == "Placeholder" or any(t.variable is op for t in op.outputs):
            raise ValueError(
                "Failed to create a one-shot iterator for a dataset. Use "
                "`Dataset.make_initializable_iterator()` instead. The original error is: Cannot "
                f"capture a placeholder or stateful node (name:{op.name}, type:{op.type}) by value."
            )
    attrs = _attrs(dataset.element_spec)
    op = record("LazyIterator", [], [dtypes.resource], "OneShotIterator", dataset=last, **attrs)
    return Iterator(op.outputs[0], dataset.element_spec)


class Optional:
    """A value that may be absent."""

    def __init__(self, variant: Tensor, value_structure: Any) -> None:
        self._variant, self.value_structure = variant, value_structure

    def has_value(self, name: str | None = None) -> Tensor:
        return apply("OptionalHasValue", self._variant, name=name)

    def get_value(self, name: str | None = None) -> Any:
        spec = self.value_structure
        tensors = apply("OptionalGetValue", self._variant, name=name, **_attrs(spec))
        return specs.decode(spec, tensors)


def get_next_as_optional(iterator: Iterator) -> Optional:
    """The next element, or an empty Optional at the end."""
    spec = iterator.element_spec
    variant = apply("IteratorGetNextAsOptional", iterator._iterator_resource, **_attrs(spec))
    return Optional(variant, spec)

"""Graph: the ops recorded so far, their names and collections, and the scopes now open."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from tf1compat.graph import devices, registry, shapes
from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Block, Operation, Tensor

_TOP_NAME = re.compile(r"[A-Za-z0-9.][\w.\-/]*", re.ASCII)
_INNER_NAME = re.compile(r"[\w.\-/]*", re.ASCII)


class _Defaults(threading.local):
    def __init__(self) -> None:
        self.graphs: list[Graph] = []
        self.sessions: list[Any] = []


defaults = _Defaults()


@contextmanager
def pushed(stack: list[Any], item: Any) -> Iterator[Any]:
    """Put `item` on top for a while. Interactive sessions need not leave in order."""
    stack.append(item)
    try:
        yield item
    finally:
        del stack[max(i for i, other in enumerate(stack) if other is item)]


class _Scopes(threading.local):
    """What applies to the ops that this thread makes next."""

    name = container = ""
    after: tuple[Operation, ...] = ()
    devices: tuple[Any, ...] = ()
    block: Block | None = None
    gradients: dict[str, str] = {}  # noqa: RUF012 (replaced, never changed)
    variable_scope: Any = None

    @contextmanager
    def changed(self, **changes: Any) -> Iterator[None]:
        before = {key: getattr(self, key) for key in changes}
        vars(self).update(changes)
        try:
            yield
        finally:
            vars(self).update(before)


class Graph:
    """The ops recorded so far, with their names and collections."""

    building_function = False

    def __init__(self) -> None:
        self.seed: int | None = None
        self.finalized = False
        self.scopes = _Scopes()
        # How many ops TensorFlow would have made by now. Random ops take their seeds from it.
        self.op_count = 0
        self._ops: dict[str, Operation] = {}
        self._names: dict[str, int] = {}
        self._collections: dict[Any, list[Any]] = {}
        self._attachments: dict[Any, Any] = {}
        self._unfeedable: set[Tensor] = set()
        self._lock = threading.RLock()

    def attachment(self, kind: Any) -> Any:
        """This graph's own instance of `kind`, for what higher layers keep per graph."""
        with self._lock:
            if kind not in self._attachments:
                self._attachments[kind] = kind()
            return self._attachments[kind]

    def add(
        self,
        op_type: str,
        inputs: Sequence[Tensor],
        dtypes: Sequence[DType],
        name: str | None,
        attrs: dict[str, Any],
    ) -> Operation:
        """Record an op. A name that ends in a slash is taken as it stands."""
        self._check_not_finalized()
        name = name or op_type
        name = name[:-1] if name.endswith("/") else self.unique_name(name)
        if not _TOP_NAME.fullmatch(name):
            raise ValueError(f"'{name}' is not a valid node name")
        op, scopes = Operation(self, op_type, name, inputs, dtypes, attrs), self.scopes
        op.block, op.control_inputs = scopes.block, list(scopes.after)
        if attrs.get("container") == "":
            attrs["container"] = scopes.container
        op.gradient = scopes.gradients.get(op_type)
        for tensor in inputs:
            _check_usable(tensor, op)
        _infer(op)
        devices.place(op, scopes.devices)
        with self._lock:
            if name in self._ops:
                raise ValueError(f"Duplicate node name in graph: '{name}'")
            self._ops[name] = op
            self._names.setdefault(name.lower(), 1)
            self.op_count += 1 + (op.block.admit(inputs) if op.block else 0)
            op.id = len(self._ops)
        for tensor in inputs:
            tensor._consumers.append(op)
        return op

    @contextmanager
    def counted_as(self, ops: int) -> Iterator[None]:
        """Count whatever is built inside as the `ops` that TensorFlow makes for the same call."""
        before = self.op_count
        yield
        self.op_count = before + ops

    @property
    def is_in_function(self) -> bool:
        return self.scopes.block is not None and self.scopes.block.is_in_function

    @property
    def version(self) -> int:
        return len(self._ops)

    def finalize(self) -> None:
        self.finalized = True

    def _unsafe_unfinalize(self) -> None:
        self.finalized = False

    def _check_not_finalized(self) -> None:
        if self.finalized:
            raise RuntimeError("Graph is finalized and cannot be modified.")

    def as_default(self) -> AbstractContextManager[Graph]:
        return pushed(defaults.graphs, self)

    def as_graph_def(self, from_version: int | None = None, add_shapes: bool = False) -> Any:
        from tf1compat.graph.export import graph_def  # Importing protobuf is slow.

        return graph_def(self, add_shapes)

    def as_node_def(self, op: Operation) -> Any:
        from tf1compat.graph.export import node_def

        return node_def(op)

    def session_for(self, action: str, session: Any) -> Any:
        if session is None and not defaults.sessions:
            raise ValueError(
                f"Cannot {action}: No default session is registered. "
                "Pass `session`, or use `with sess.as_default()`."
            )
        session = defaults.sessions[-1] if session is None else session
        if session.graph is not self:
            raise ValueError(f"Cannot {action}: its graph is different from the session's graph.")
        return session

    # Looking things up

    def get_operations(self) -> list[Operation]:
        return list(self._ops.values())

    def get_operation_by_name(self, name: str) -> Operation:
        return self.as_graph_element(name, allow_tensor=False)

    def get_tensor_by_name(self, name: str) -> Tensor:
        return self.as_graph_element(name, allow_operation=False)

    def as_graph_element(
        self, obj: Any, allow_tensor: bool = True, allow_operation: bool = True
    ) -> Any:
        if hasattr(obj, "_as_graph_element"):
            obj = obj._as_graph_element()
        if isinstance(obj, str | bytes):
            name = obj if isinstance(obj, str) else obj.decode()
            if not (allow_tensor if ":" in name else allow_operation):
                kinds = (
                    "a Tensor, not an Operation" if ":" in name else "an Operation, not a Tensor"
                )
                raise ValueError(f"The name {name!r} refers to {kinds}.")
            return self._named(name)
        if not isinstance(obj, (Tensor,) * allow_tensor + (Operation,) * allow_operation):
            raise TypeError(f"Can not convert a {type(obj).__name__} into a Tensor or Operation.")
        if obj.graph is not self:  # type: ignore[attr-defined]
            raise ValueError(f"{obj!r} is not an element of this graph.")
        return obj

    def _named(self, name: str) -> Any:
        op_name, colon, index = name.partition(":")
        if colon and not index.isdigit():
            raise ValueError(f"The name {name!r} is not of the form <op_name>:<output_index>.")
        op = self._ops.get(op_name)
        if op is None or (colon and int(index) >= len(op.outputs)):
            kind = "a Tensor which does not exist" if colon else "an Operation not in the graph"
            raise KeyError(f"The name {name!r} refers to {kind}.")
        return op.outputs[int(index)] if colon else op

    def prevent_feeding(self, tensor: Tensor) -> None:
        self._unfeedable.add(tensor)

    def is_feedable(self, tensor: Tensor) -> bool:
        return tensor not in self._unfeedable

    def is_fetchable(self, tensor_or_op: Tensor | Operation) -> bool:
        return (tensor_or_op.op if isinstance(tensor_or_op, Tensor) else tensor_or_op).block is None

    # Collections

    @property
    def collections(self) -> list[Any]:
        return list(self._collections)

    def get_all_collection_keys(self) -> list[str]:
        return [key for key in self._collections if isinstance(key, str)]

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        items = self._collections.get(name, [])
        if scope is None:
            return list(items)
        return [item for item in items if hasattr(item, "name") and re.match(scope, item.name)]

    def add_to_collection(self, name: Any, value: Any) -> None:
        self._check_not_finalized()
        self.get_collection_ref(name).append(value)

    def add_to_collections(self, names: Any, value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def clear_collection(self, name: Any) -> None:
        self._check_not_finalized()
        self._collections.pop(name, None)

    # Scopes

    def unique_name(self, name: str, mark_as_used: bool = True) -> str:
        base = chosen = f"{self.scopes.name}/{name}" if self.scopes.name else name
        with self._lock:
            suffix = self._names.get(base.lower(), 0)
            while chosen.lower() in self._names:
                chosen = f"{base}_{suffix}"
                suffix += 1
            if mark_as_used:
                self._names[base.lower()] = suffix
                self._names[chosen.lower()] = 1
        return chosen

    def get_name_scope(self) -> str:
        return self.scopes.name

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        if name and not (_INNER_NAME if self.scopes.name else _TOP_NAME).fullmatch(name):
            raise ValueError(f"'{name}' is not a valid scope name")
        full = "" if not name else name[:-1] if name.endswith("/") else self.unique_name(name)
        with self.scopes.changed(name=full):
            yield full and full + "/"

    def control_dependencies(self, control_inputs: Iterable[Any] | None) -> Any:
        if control_inputs is None:  # This also steps out of any branch or loop.
            return self.scopes.changed(after=(), block=None)
        ops = [self.as_operation(item) for item in control_inputs]
        return self.scopes.changed(after=tuple(dict.fromkeys([*self.scopes.after, *ops])))

    def as_operation(self, item: Any) -> Operation:
        element = self.as_graph_element(item.op if hasattr(item, "components") else item)
        return element.op if isinstance(element, Tensor) else element

    def device(self, device_name_or_function: Any) -> Any:
        return self.scopes.changed(devices=(*self.scopes.devices, device_name_or_function))

    def gradient_override_map(self, op_type_map: dict[str, str]) -> Any:
        return self.scopes.changed(gradients={**self.scopes.gradients, **op_type_map})

    def colocate_with(self, op: Any, ignore_existing: bool = False) -> Any:
        return nullcontext()

    @contextmanager
    def container(self, container_name: str) -> Iterator[str]:
        with self.scopes.changed(container=container_name):
            yield container_name


def _check_usable(tensor: Tensor, op: Operation) -> None:
    if tensor.graph is not op.graph:
        raise ValueError(f"{tensor} must be from the same graph as the op '{op.name}'.")
    home = tensor.op.block
    if home and home.is_loop and not (op.block and op.block.within(home)):
        raise ValueError(
            f"Cannot use '{tensor.op.name}' as input to '{op.name}' "
            f"because '{tensor.op.name}' is in a while loop."
        )


def _infer(op: Operation) -> None:
    """Work out the static shapes of an op's outputs, and the variable that they stand for."""
    if op.definition.aliases and op.outputs:
        op.outputs[0].variable = op.inputs[0].variable
    if op.definition.shape is None or not op.outputs:
        return
    try:
        found = registry.call(op.definition.shape, op, op.inputs)
    except registry.UnknownRank:
        return
    except ValueError as error:
        given = ", ".join(shapes.show(tensor.dims) for tensor in op.inputs)
        message = f"{error} for '{op.name}' (op: '{op.type}') with input shapes: {given}."
        raise ValueError(message) from None
    each = found if isinstance(found, list) else [found] * len(op.outputs)
    for tensor, dims in zip(op.outputs, each, strict=True):
        tensor.dims = dims

"""Members of TensorFlow's graph classes that only libraries use. Importing this adds them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from importlib import resources
from typing import Any

from tf1compat.formats import protos
from tf1compat.graph import devices, registry, signatures
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.runtime.session import Session


@functools.cache
def _stateful_types() -> set[str]:
    return set((resources.files(__package__) / "stateful_ops.txt").read_text().split())


def _argument(arg: signatures.Argument) -> dict[str, Any]:
    kind = "type" if isinstance(arg.dtype, int) else "type_attr"
    fields = {"name": arg.name, "is_ref": arg.is_ref}
    fields["type_list_attr" if arg.repeat is True else kind] = arg.dtype  # type: ignore[assignment]
    return fields | ({"number_attr": arg.repeat} if isinstance(arg.repeat, str) else {})


class _OpDefs(Mapping[str, Any]):
    """The OpDef of each op type. Its attributes have names and types, but no defaults."""

    def __getitem__(self, name: str) -> Any:
        if (signature := signatures.signature_of(name)) is None:
            return protos.OpDef(name=name, is_stateful=registry.definitions[name].stateful)
        return protos.OpDef(
            name=name,
            is_stateful=name in _stateful_types(),
            input_arg=map(_argument, signature.inputs),
            output_arg=map(_argument, signature.outputs),
            attr=[{"name": attr.name, "type": attr.kind} for attr in signature.attrs.values()],
        )

    def __iter__(self) -> Iterator[str]:
        return iter(signatures.table() | registry.definitions)

    def __len__(self) -> int:
        return len([*iter(self)])


def get_registered_ops() -> Mapping[str, Any]:
    """The OpDef of each op type, by its name."""
    return _OpDefs()


def _apply_device_functions(graph: Graph, op: Any) -> None:
    """Keras passes a mock op, to learn the open device scope."""
    placed = Operation(graph, "NoOp", "", [], [], {})
    devices.place(placed, graph.scopes.devices)
    if placed.device:
        op._set_device(devices.DeviceSpec.from_string(placed.device))


def _set_device(op: Operation, device: Any) -> None:
    op.device = device.to_string() if isinstance(device, devices.DeviceSpec) else device


def _make_callable_from_options(session: Session, options: Any) -> Callable[..., list[Any]]:
    """Keras feeds tensors to its placeholders this way."""
    fed, fetches, count = [*options.feed], [*options.fetch, *options.target], len(options.fetch)
    sources = {x.to_tensor: x.from_tensor for x in options.tensor_connection}

    def call(*arrays: Any, run_metadata: Any = None) -> list[Any]:
        feeds = dict(zip(fed, arrays, strict=True))
        feeds |= session.run(sources, feeds) if sources else {}
        return session.run(fetches, feeds, options.run_options, run_metadata)[:count]

    return call


_BINARY = "add and div floordiv matmul mod mul or pow sub truediv xor".split()
_OTHER_OPERATORS = "abs ge getitem gt invert le lt neg".split()
_MEMBERS: dict[type, dict[str, Any]] = {
    Graph: {
        "_apply_device_functions": _apply_device_functions,  # Keras
        "_c_graph": property(lambda graph: graph),  # TensorFlow Probability
        "_get_control_flow_context": lambda graph: graph.scopes.block,  # Sonnet
    },
    Operation: {
        "op_def": property(lambda op: _OpDefs().get(op.type)),  # Tensorpack, Hub
        "_get_control_flow_context": lambda op: op.block,  # TensorFlow Probability
        "_set_device": _set_device,  # Tensorpack
        "__lt__": lambda op, other: op.name < other.name,  # Tensorforce sorts an optimizer's slots.
        "_outputs": property(lambda op: op.outputs),  # Gradient checkpointing
    },
    Tensor: {  # TensorFlow Probability
        "OVERLOADABLE_OPERATORS": {
            f"__{name}__"
            for name in [*_BINARY, *(f"r{name}" for name in _BINARY), *_OTHER_OPERATORS]
        },
        "__nonzero__": Tensor.__bool__,
        "_as_tf_output": lambda tensor: tensor,
    },
    Session: {"_make_callable_from_options": _make_callable_from_options},  # Keras
    TensorShape: {"_dims": property(lambda shape: shape.dims)},  # Keras
}

for _kind, _members in _MEMBERS.items():
    for _name, _member in _members.items():
        setattr(_kind, _name, _member)

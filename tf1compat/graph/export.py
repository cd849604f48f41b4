"""Ops as NodeDefs, and a graph as a GraphDef.

TensorFlow's op types are written as it writes them. One of our own has a note in JSON, and most
stand as a `PyFunc`, which can have any inputs and outputs. So TensorFlow can load the file, and
run whatever does not need that op. Users keep these files. docs/files.md specifies the note, and a
change to it, or to the attributes of one of our ops, must still read what is out there.
"""

from __future__ import annotations

import base64
import json
from string import ascii_letters
from typing import TYPE_CHECKING, Any

import numpy as np

from tf1compat.formats import protos, tensors
from tf1compat.graph.attributes import write_attribute
from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.graph.signatures import Signature, signature_of

if TYPE_CHECKING:
    from tf1compat.graph.graph import Graph

NOTE, NOTE_VERSION = "_tf1compat", 2
PRODUCER = 134  # The version of GraphDef that TensorFlow 1.15 writes.


class _BlockNumbers(dict[Block, int]):
    def __missing__(self, block: Block) -> int:
        return self.setdefault(block, len(self))


def shared_signature(op: Operation) -> Signature | None:
    """None unless TensorFlow would compute the same. It overlooks a depthwise op's dilations."""
    is_dilated = op.type.startswith("Depthwise") and max(op.attrs.get("dilations", [1])) > 1
    return None if is_dilated else signature_of(op.type)


class _Note:
    """What TensorFlow's format has no place for."""

    def __init__(self, op: Operation) -> None:
        self.fields: dict[str, Any] = {}
        # The ops that it speaks of. They are the node's last control inputs, so that tools which
        # rename or prune nodes treat them rightly.
        self.mentioned: list[Operation] = []
        self.numbers = op.graph.attachment(_BlockNumbers)
        if op.block:
            self.fields["block"] = self.numbers[op.block]
        signature = shared_signature(op)
        if not signature:
            self.fields["type"] = op.type
        if entries := [[i, self.encoded(t.op)] for i, t in enumerate(op.inputs) if _is_entry(t)]:
            self.fields["entries"] = entries
        for name, value in op.attrs.items():
            if name[0] != "_" and not (signature and name in signature.attrs):
                self.fields.setdefault("attrs", {})[name] = self.encoded(value)

    def encoded(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, bool | int | float | str | None):
            return value
        if type(value) is tuple:
            return [self.encoded(item) for item in value]
        if type(value) is list:
            return {"list": self.encoded(tuple(value))}
        if type(value) is dict:
            return {"dict": self.encoded(tuple(value.items()))}
        if isinstance(value, bytes):
            return {"bytes": base64.b64encode(value).decode()}
        if isinstance(value, np.ndarray):
            return {"array": self.encoded(tensors.to_proto(value).SerializeToString())}
        if isinstance(value, DType):
            return {"dtype": value.as_datatype_enum}
        if isinstance(value, TensorShape):
            return {"shape": value.sizes}
        if isinstance(value, Operation):
            self.mentioned.append(value)
            return {"op": len(self.mentioned) - 1}
        if isinstance(value, Tensor):
            return {"tensor": self.encoded((value.op, value.value_index))}
        if isinstance(value, Block):
            parts = self.numbers[value], value.is_loop, tuple(value.params), tuple(value.results)
            return {"block": self.encoded(parts)}
        return {"python": type(value).__name__}

    def add_to(self, node: Any) -> None:
        if self.fields:
            node.input.extend(f"^{op.name}" for op in self.mentioned)
            fields = {"version": NOTE_VERSION, **self.fields, "mentions": len(self.mentioned)}
            node.attr[NOTE].s = json.dumps(fields, separators=(",", ":")).encode()


def _is_entry(tensor: Tensor) -> bool:
    return tensor is tensor.op.entry


def _stand_in(op: Operation, inputs: list[Tensor]) -> tuple[str, dict[str, Any]]:
    """The type and attributes of TensorFlow's op that takes the place of one of ours."""
    if op.type == "Tensordot" and None not in (ranks := [tensor.rank for tensor in inputs]):
        equation = contraction(*ranks, op.attrs["axes"])  # type: ignore[arg-type,call-arg]
        return "Einsum", {"equation": equation, "N": 2, "T": op.outputs[0].dtype}
    kinds = {"Tin": [t.dtype.base_dtype for t in inputs], "Tout": [t.dtype for t in op.outputs]}
    return "PyFunc", {"token": f"tf1compat's {op.type}", **kinds}


def contraction(left_rank: int, right_rank: int, axes: Any) -> str:
    """The einsum equation of a tensordot."""
    left, right = [*ascii_letters[:left_rank]], [*ascii_letters[left_rank:][:right_rank]]
    for i, j in zip(*axes):
        right[j] = left[i]
    kept = [label for label in left + right if (left + right).count(label) == 1]
    return "{},{}->{}".format(*map("".join, (left, right, kept)))


def write_attributes(node: Any, attrs: dict[str, Any]) -> None:
    specs = signature_of(node.op).attrs  # type: ignore[union-attr]
    for name in specs.keys() & attrs.keys():
        if attrs[name] is not None or specs[name].kind == "shape":  # Else it keeps its default.
            write_attribute(node.attr[name], specs[name].kind, attrs[name])
    if node.op == "Const":  # NumPy has no quantized types.
        node.attr["value"].tensor.dtype = node.attr["dtype"].type


def _write_node(node: Any, op: Operation, add_shapes: bool) -> None:
    inputs = [tensor for tensor in op.inputs if not _is_entry(tensor)]
    op_type, attrs = (op.type, op.attrs) if shared_signature(op) else _stand_in(op, inputs)
    node.name, node.op, node.device = op.name, op_type, op.device
    node.input.extend(t.name if t.value_index else t.op.name for t in inputs)
    node.input.extend(f"^{other.name}" for other in op.control_inputs)
    write_attributes(node, attrs)
    if op.outputs and (add_shapes or node.op != op.type):
        is_handle = op.outputs[0].value_dtype is not op.outputs[0].dtype.base_dtype
        dims = [()] if is_handle else [tensor.dims for tensor in op.outputs]
        write_attribute(node.attr["_output_shapes"], "list(shape)", dims)
    if op.gradient:  # A Python function is lost, and differentiating the copy then says so.
        name = op.gradient if isinstance(op.gradient, str) else "CustomGradient"
        write_attribute(node.attr["_gradient_op_type"], "string", name)
    _Note(op).add_to(node)


def node_def(op: Operation) -> Any:
    node = protos.NodeDef()
    _write_node(node, op, add_shapes=False)
    return node


def graph_def(graph: Graph, add_shapes: bool = False) -> Any:
    message = protos.GraphDef(versions={"producer": PRODUCER})
    for op in graph.get_operations():
        _write_node(message.node.add(), op, add_shapes)
    return message

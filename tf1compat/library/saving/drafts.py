"""A GraphDef as drafts: nodes that can still be rewired, before they become a graph's ops."""

from __future__ import annotations

import base64
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tf1compat.errors import unsupported
from tf1compat.formats import protos, tensors
from tf1compat.graph import dtypes, registry
from tf1compat.graph.attributes import kind_of, read_attribute
from tf1compat.graph.dtypes import DType, as_dtype
from tf1compat.graph.export import NOTE, NOTE_VERSION
from tf1compat.graph.shapes import Dims, TensorShape
from tf1compat.graph.signatures import REQUIRED, Signature, parse_signature, signature_of

_MOST_OUTPUTS = 100_000
_LAST_WITHOUT_SCALAR_PLACEHOLDERS = 21  # Until this version, an empty shape meant an unknown one.

# Ops of tf.contrib that we can run. TensorFlow registers them late, so the table lacks them.
_IMAGE, _WARPS = '["x", "dtype", false, false]', '["warps", 1, false, false]'
_WARP_ATTRS = '[["dtype", "type", []], ["interpolation", "string", []]]'
_CONTRIB = {
    "ImageProjectiveTransform": f"[[{_IMAGE}, {_WARPS}], [{_IMAGE}], {_WARP_ATTRS}]",
    "ImageProjectiveTransformV2": (
        f'[[{_IMAGE}, {_WARPS}, ["size", 3, false, false]], [{_IMAGE}], {_WARP_ATTRS}]'
    ),
    "GatherTree": json.dumps([[["x", 3, False, False]] * 4, [["y", 3, False, False]], []]),
}


def _signature(op_type: str) -> Signature | None:
    return parse_signature(_CONTRIB[op_type]) if op_type in _CONTRIB else signature_of(op_type)


class Port(NamedTuple):
    """An output of a draft. Index -1 is the state on entry to an op with blocks."""

    draft: Draft
    slot: int = 0


@dataclass(eq=False)
class Draft:
    name: str
    type: str
    inputs: list[Port] = field(default_factory=list)
    after: list[Draft] = field(default_factory=list)
    attrs: dict[str, Any] = field(default_factory=dict)
    dtypes: list[DType] = field(default_factory=list)
    shapes: tuple[Dims, ...] = ()
    device: str = ""
    gradient: str | None = None
    body: Body | None = None  # The one that it is part of.
    mentioned: list[Draft] = field(default_factory=list)  # By its attributes.

    @property
    def bodies(self) -> list[Body]:
        return [value for value in self.attrs.values() if isinstance(value, Body)]

    def needs(self) -> Iterator[Draft]:
        yield from (port.draft for port in self.inputs)
        yield from self.after + self.mentioned
        for body in self.bodies:
            yield from (port.draft for port in body.params)
            yield body.end


@dataclass(eq=False)
class Body:
    """What becomes a Block. Its results are the inputs of `end`, which becomes nothing."""

    is_loop: bool = False
    params: list[Port] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.end = Draft("", "", body=self)


def in_order(
    roots: Iterable[Draft], needs: Callable[[Draft], Iterable[Draft]] = Draft.needs
) -> list[Draft]:
    """The roots and what they need, each after its needs, and otherwise in the order given."""
    done: dict[Draft, None] = {}
    path: dict[Any, Iterator[Draft]] = {None: iter(roots)}
    while path:
        last = next(reversed(path))
        draft = next(path[last], None)
        if draft is None:
            del path[last]
            done[last] = None
        elif draft in path:
            raise ValueError(f"The graph has a cycle through the node '{draft.name}'.")
        elif draft not in done:
            path[draft] = iter(needs(draft))
    return list(done)[:-1]


def split_name(reference: str) -> tuple[str, int]:
    """The node and the output that an input names."""
    name, colon, slot = reference.removeprefix("^").rpartition(":")
    return (name, int(slot)) if colon and slot.isdigit() else (reference.removeprefix("^"), 0)


class _Reader:
    def __init__(self, nodes: list[Any], producer: int, given: Collection[str]) -> None:
        self.producer = producer
        self.bodies: dict[int, Body] = defaultdict(Body)
        self.drafts: dict[str, Draft] = {}
        for node in nodes:
            if node.name in self.drafts:
                raise ValueError(f"Node '{node.name}' is not unique")
            self.drafts[node.name] = Draft(node.name, node.op, device=node.device)
        self.given = {name: Draft(name, "") for name in given}

    def find(self, reference: str) -> Port:
        name, slot = split_name(reference)
        if name not in self.drafts and name not in self.given:
            raise ValueError(f"Unknown input node '{reference}'")
        return Port(self.drafts.get(name) or self.given[name], slot)

    def read(self, node: Any) -> None:
        draft, attrs = self.drafts[node.name], dict(node.attr)
        draft.inputs = [self.find(name) for name in node.input if name[:1] != "^"]
        draft.after = [self.find(name).draft for name in node.input if name[:1] == "^"]
        if "_output_shapes" in attrs:
            draft.shapes = read_attribute(attrs["_output_shapes"], "list(shape)")
        if "_gradient_op_type" in attrs:
            draft.gradient = read_attribute(attrs["_gradient_op_type"], "string")
        if signature := _signature(node.op):
            self._follow(signature, draft, attrs)
        elif node.op in registry.definitions:  # The likeness to one of ours is chance.
            draft.type = f"{node.op} (a custom op)"
        if NOTE in attrs:
            self._read_note(draft, json.loads(attrs[NOTE].s))

    def _follow(self, signature: Signature, draft: Draft, given: dict[str, Any]) -> None:
        attrs = draft.attrs = dict(signature.defaults)
        for name, spec in signature.attrs.items():
            if name in given:
                attrs[name] = read_attribute(given[name], spec.kind)
            elif spec.default is REQUIRED:
                raise ValueError(f"NodeDef missing attr '{name}'")
        for name in given.keys() - signature.attrs.keys():
            # A later TensorFlow's attribute is off by default. Turned on, it makes a run fail.
            if name[0] != "_" and (value := read_attribute(given[name], kind_of(given[name]))):
                attrs[name] = value
        counts = (
            a.repeat for a in signature.inputs + signature.outputs if isinstance(a.repeat, str)
        )
        if not all(0 <= attrs[name] <= _MOST_OUTPUTS for name in counts):
            raise ValueError("it claims an impossible number of inputs or outputs")
        expected = sum(len(arg.dtypes(attrs)) for arg in signature.inputs)
        if expected != len(draft.inputs):
            raise ValueError(f"expected {expected} inputs, but {len(draft.inputs)} are given")
        draft.dtypes = [dtype for arg in signature.outputs for dtype in arg.dtypes(attrs)]
        is_old = draft.type == "Placeholder" and self.producer <= _LAST_WITHOUT_SCALAR_PLACEHOLDERS
        if is_old or draft.type == "Variable":
            attrs["shape"] = attrs["shape"] or None
        if draft.type == "TensorArrayV3" and "identical_element_shapes" not in given:
            attrs["identical_element_shapes"] = True  # Before it existed, that was the usual case.
        if "token" in attrs:  # Never one of the functions that this program has registered.
            attrs["token"] += " (of another graph)"

    def _read_note(self, draft: Draft, note: dict[str, Any]) -> None:
        if note["version"] > NOTE_VERSION:
            raise unsupported(f"version {note['version']} of its graph files", "Upgrade tf1compat.")
        kept = len(draft.after) - note["mentions"]
        draft.after, draft.mentioned = draft.after[:kept], draft.after[kept:]
        if "type" in note:
            draft.type, draft.attrs = note["type"], {}
        if "block" in note:
            draft.body = self.bodies[note["block"]]
        for index, holder in note.get("entries", ()):
            draft.inputs.insert(index, Port(self._decoded(holder, draft), -1))
        for name, value in note.get("attrs", {}).items():
            draft.attrs[name] = self._decoded(value, draft)

    def _decoded(self, value: Any, draft: Draft) -> Any:
        if isinstance(value, list):
            return tuple(self._decoded(item, draft) for item in value)
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        content = self._decoded(content, draft)
        if kind == "block":
            body = self.bodies[content[0]]
            body.is_loop, body.params, body.end.inputs = content[1], [*content[2]], [*content[3]]
            return body
        if kind == "python":  # The op becomes one that we lack.
            draft.type += f" (whose Python {content} no file can hold)"
            return None
        decoders: dict[str, Callable[[Any], Any]] = {
            "list": list,
            "dict": dict,
            "bytes": base64.b64decode,
            "array": lambda data: tensors.from_proto(protos.parse(protos.TensorProto, data, NOTE)),
            "dtype": as_dtype,
            "shape": TensorShape,
            "op": draft.mentioned.__getitem__,
            "tensor": Port._make,
        }
        return decoders[kind](content)


def _guess_outputs(drafts: Collection[Draft], custom: set[Draft]) -> None:
    """A file does not say what a custom op returns, but the ops that use it do."""
    for draft in drafts:
        signature = signature_of(draft.type)
        if signature and any(port.draft in custom for port in draft.inputs):
            kinds = [dtype for arg in signature.inputs for dtype in arg.dtypes(draft.attrs)]
        else:
            kinds = [dtypes.float32] * len(draft.inputs)
        for (source, slot), dtype in zip(draft.inputs, kinds):
            if source in custom and 0 <= slot < _MOST_OUTPUTS:
                source.dtypes += [dtypes.float32] * (slot + 1 - len(source.dtypes))
                source.dtypes[slot] = dtype.base_dtype


def read_drafts(nodes: list[Any], producer: int, given: Collection[str]) -> list[Draft]:
    """`given` names nodes that the file may lack, because the caller supplies their outputs."""
    reader, custom = _Reader(nodes, producer, given), set()
    for node in nodes:
        try:
            reader.read(node)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise ValueError(f"Node '{node.name}': {error}") from None
        if _signature(node.op) is None:
            custom.add(draft := reader.drafts[node.name])
            draft.dtypes = [dtypes.float32] * max(1, len(draft.shapes))
    if custom:
        _guess_outputs(reader.drafts.values(), custom)
    return list(reader.drafts.values())

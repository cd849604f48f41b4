"""The inputs, outputs and attributes of TensorFlow's op types, read from signatures.tsv."""

from __future__ import annotations

import functools
import json
from dataclasses import dataclass
from importlib import resources
from typing import Any, NamedTuple

from tf1compat.graph.dtypes import DType, as_dtype
from tf1compat.graph.shapes import TensorShape

REQUIRED: Any = object()


class Argument(NamedTuple):
    name: str
    dtype: int | str  # A fixed type, or the attribute that holds it.
    repeat: bool | str  # The attribute that holds the count, or True for a list of mixed types.
    is_ref: bool

    def dtypes(self, attrs: dict[str, Any]) -> list[DType]:
        dtype: Any = attrs[self.dtype] if isinstance(self.dtype, str) else as_dtype(self.dtype)
        if self.repeat is True:
            return list(dtype)
        return [dtype.as_ref if self.is_ref else dtype] * (attrs[self.repeat] if self.repeat else 1)


class Attribute(NamedTuple):
    name: str
    kind: str
    allowed: list[Any]
    default: Any = REQUIRED


def normalise(kind: str, value: Any) -> Any:
    """An attribute's value in the form that ops store: hashable, and text as str."""
    if kind.startswith("list("):
        if isinstance(value, str) or not hasattr(value, "__iter__"):
            raise TypeError(f"Expected list for an attribute of type {kind}, got {value!r}")
        return tuple(normalise(kind[5:-1], item) for item in value)
    if kind == "string" and isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if kind == "type":
        return as_dtype(value).base_dtype
    if kind == "shape":
        return TensorShape(value).sizes
    return {"int": int, "float": float, "bool": bool}.get(kind, lambda same: same)(value)


@dataclass(frozen=True)
class Signature:
    inputs: list[Argument]
    outputs: list[Argument]
    attrs: dict[str, Attribute]

    @functools.cached_property
    def defaults(self) -> dict[str, Any]:
        optional = (attr for attr in self.attrs.values() if attr.default is not REQUIRED)
        return {attr.name: normalise(attr.kind, attr.default) for attr in optional}

    @functools.cached_property
    def structural(self) -> set[Any]:
        """The attributes that only give the types and numbers of inputs and outputs."""
        return {name for arg in self.inputs + self.outputs for name in (arg.dtype, arg.repeat)}

    @functools.cached_property
    def has_lists(self) -> bool:
        return any(arg.repeat for arg in self.inputs)

    def group(self, values: Any, attrs: dict[str, Any]) -> list[Any]:
        """One item for each input argument, from the op's flat inputs."""
        grouped, start = [], 0
        for arg in self.inputs:
            size = len(arg.dtypes(attrs)) if arg.repeat else 1
            grouped.append(list(values[start : start + size]) if arg.repeat else values[start])
            start += size
        return grouped


@functools.cache
def table() -> dict[str, str]:
    text = (resources.files(__package__) / "signatures.tsv").read_text()
    return dict(line.split("\t") for line in text.splitlines())


@functools.cache
def signature_of(op_type: str) -> Signature | None:
    """None for tf1compat's own op types, and for custom ones."""
    return parse_signature(table()[op_type]) if op_type in table() else None


def parse_signature(text: str) -> Signature:
    inputs, outputs, attrs = json.loads(text)
    return Signature(
        [Argument(*row) for row in inputs],
        [Argument(*row) for row in outputs],
        {row[0]: Attribute(*row) for row in attrs},
    )

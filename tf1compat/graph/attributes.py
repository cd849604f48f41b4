"""The attributes of TensorFlow's ops, to and from AttrValue messages."""

from __future__ import annotations

from typing import Any

from tf1compat.formats import tensors
from tf1compat.graph.dtypes import as_dtype
from tf1compat.graph.signatures import normalise

_FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b"}
_DECODERS: dict[str, Any] = {"shape": tensors.shape_from_proto, "tensor": tensors.from_proto}


def _field(kind: str) -> tuple[str, bool]:
    """The message's field for this kind of attribute, and whether it is a list."""
    item = kind.removeprefix("list(").removesuffix(")")
    return _FIELDS.get(item, item), item != kind


def _encoded(field: str, value: Any) -> Any:
    if field == "s" and isinstance(value, str):
        return value.encode(errors="surrogateescape")
    if field == "type":
        return as_dtype(value).as_datatype_enum
    if field == "shape":
        return tensors.shape_to_proto(value)
    return tensors.to_proto(value) if field == "tensor" else value


def write_attribute(message: Any, kind: str, value: Any) -> None:
    field, is_list = _field(kind)
    if is_list:
        message.list.SetInParent()
        getattr(message.list, field).extend(_encoded(field, item) for item in value)
    elif field in ("shape", "tensor", "func"):
        getattr(message, field).CopyFrom(_encoded(field, value))
    else:
        setattr(message, field, _encoded(field, value))


def read_attribute(message: Any, kind: str) -> Any:
    field, is_list = _field(kind)
    if message.WhichOneof("value") not in (("list", None) if is_list else (field,)):
        raise ValueError(f"an attribute of type {kind} holds another type")
    decode = _DECODERS.get(field, lambda same: same)
    value = getattr(message.list if is_list else message, field)
    return normalise(kind, [decode(item) for item in value] if is_list else decode(value))


def kind_of(message: Any) -> str:
    """For an attribute that no signature describes."""
    kinds = {field: kind for kind, field in _FIELDS.items()}
    field = message.WhichOneof("value") or "list"
    if field != "list":
        return kinds.get(field, field)
    listed = next((entry.name for entry, _ in message.list.ListFields()), "i")
    return f"list({kinds.get(listed, listed)})"

"""TensorFlow's protocol buffers as attributes of this module, such as `protos.GraphDef`.

They are built from schemas.toml on first use. Their descriptor pool is private, so a real
TensorFlow or TensorBoard can register the same names in this process.
"""

from __future__ import annotations

import functools
import threading
import tomllib
from collections.abc import Container
from importlib import resources
from typing import Any

from tf1compat import errors

_PACKAGE = "tensorflow"
_building = threading.Lock()


def __getattr__(name: str) -> Any:
    if not name.startswith("_"):
        with _building:
            globals().update(_definitions())
    if name not in globals():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]


def parse(message_type: Any, data: bytes, source: str) -> Any:
    """The message that these bytes hold. If they hold none, the error names their source."""
    from google.protobuf.message import DecodeError

    try:
        return message_type.FromString(data)
    except DecodeError as error:
        raise errors.DataLossError.of(f"{source} is damaged: {error}") from None


@functools.cache
def _definitions() -> dict[str, Any]:
    from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool
    from google.protobuf.internal import builder

    schemas = tomllib.loads((resources.files(__package__) / "schemas.toml").read_text())
    file = descriptor_pb2.FileDescriptorProto(
        name="tf1compat.proto",
        package=_PACKAGE,
        syntax="proto3",
        dependency=[any_pb2.DESCRIPTOR.name],
    )
    messages: dict[str, Any] = {}
    for path, fields in schemas["messages"].items():
        outer, _, name = path.rpartition(".")
        siblings = messages[outer].nested_type if outer else file.message_type
        messages[path] = siblings.add(name=name)
        for field in fields.split():
            _add_field(messages[path], field, schemas["enums"])
    for path, values in schemas["enums"].items():
        outer, _, name = path.rpartition(".")
        enum = messages.get(outer, file).enum_type.add(name=name)
        for label, number in (value.split("=") for value in values.split()):
            enum.value.add(name=label, number=int(number))

    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(any_pb2.DESCRIPTOR.serialized_pb)
    definitions: dict[str, Any] = {}
    descriptor = pool.AddSerializedFile(file.SerializeToString())
    builder.BuildTopDescriptorsAndMessages(descriptor, __name__, definitions)
    return definitions


def _add_field(message: Any, text: str, enums: Container[str]) -> None:
    label, _, rest = text.partition("=")
    choice, _, name = label.rpartition("/")
    number, kind = rest.split(":")
    field = message.field.add(name=name, number=int(number))
    field.label = field.LABEL_REPEATED if "[]" in kind or ">" in kind else field.LABEL_OPTIONAL
    if choice:
        if choice not in (oneof.name for oneof in message.oneof_decl):
            message.oneof_decl.add(name=choice)
        field.oneof_index = len(message.oneof_decl) - 1
    kind = kind.removesuffix("[]")
    if ">" in kind:
        entry = message.nested_type.add(name=name.title().replace("_", "") + "Entry")
        entry.options.map_entry = True
        key, value = kind.split(">")
        _add_field(entry, f"key=1:{key}", enums)
        _add_field(entry, f"value=2:{value}", enums)
        field.type, field.type_name = field.TYPE_MESSAGE, entry.name
    elif kind.islower():
        field.type = field.Type.Value(f"TYPE_{kind.upper()}")
    else:
        field.type = field.TYPE_ENUM if kind in enums else field.TYPE_MESSAGE
        field.type_name = f".{kind}" if kind[0].islower() else f".{_PACKAGE}.{kind}"

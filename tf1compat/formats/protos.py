"""TensorFlow's protocol buffers as attributes of this module, such as `protos.GraphDef`.

They are built from schemas.toml on first use. Where we stand in for `tensorflow`, they are in the
default descriptor pool under TensorFlow's file names, so that generated code can depend on them.
Otherwise their pool is private, and a real TensorFlow can register those names in this process.
"""

from __future__ import annotations

import functools
import graphlib
import re
import sys
import threading
import tomllib
from collections.abc import Container, Iterator, Mapping
from importlib import resources
from typing import Any

import numpy as np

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
    from google.protobuf import any_pb2, descriptor_pool
    from google.protobuf.internal import builder

    files, pool = _files(), descriptor_pool.Default()
    is_ours = type(sys.modules.get("tensorflow")).__module__.startswith("tf1compat.")
    if not is_ours or any(_has_file(pool, name) for name in files):
        pool = descriptor_pool.DescriptorPool()
        pool.AddSerializedFile(any_pb2.DESCRIPTOR.serialized_pb)
    definitions: dict[str, Any] = {}
    order = graphlib.TopologicalSorter({name: file.dependency for name, file in files.items()})
    for name in filter(files.__contains__, order.static_order()):
        descriptor = pool.AddSerializedFile(files[name].SerializeToString())
        builder.BuildTopDescriptorsAndMessages(descriptor, __name__, definitions)
    for name, value in definitions.items():
        if isinstance(value, type):
            _adapt(value, name)
    return definitions


def _has_file(pool: Any, name: str) -> bool:
    try:
        return bool(pool.FindFileByName(name))
    except KeyError:
        return False


def _adapt(message_type: Any, path: str) -> None:
    """Let a class pickle by its path here, and take bools for integers as protobuf once did."""
    descriptor, strict = message_type.DESCRIPTOR, message_type.__init__

    def lenient(self: Any, **fields: Any) -> None:
        try:
            strict(self, **fields)
        except TypeError:
            self.Clear()
            strict(self, **_without_bools(descriptor, fields))

    message_type.__init__, message_type.__qualname__ = lenient, path
    for nested in descriptor.nested_types:
        _adapt(getattr(message_type, nested.name), f"{path}.{nested.name}")


def _without_bools(descriptor: Any, fields: dict[str, Any]) -> dict[str, Any]:
    def converted(field: Any, value: Any) -> Any:
        inner = field and field.message_type
        if isinstance(value, Mapping) and inner:
            if inner.GetOptions().map_entry:
                return {k: converted(inner.fields_by_name["value"], v) for k, v in value.items()}
            return _without_bools(inner, dict(value))
        if isinstance(value, list | tuple | np.ndarray):
            return [converted(field, item) for item in value]
        if isinstance(value, Iterator):  # The first try has used up a part of it.
            raise TypeError(f"The field '{field.name}' got a value of the wrong type.")
        is_number = field and field.type != field.TYPE_BOOL
        return int(value) if is_number and isinstance(value, bool | np.bool_) else value

    return {name: converted(descriptor.fields_by_name.get(name), x) for name, x in fields.items()}


def _files() -> dict[str, Any]:
    """A FileDescriptorProto for each of TensorFlow's files."""
    from google.protobuf import any_pb2, descriptor_pb2

    schemas = tomllib.loads((resources.files(__package__) / "schemas.toml").read_text())
    files = {
        name: descriptor_pb2.FileDescriptorProto(name=name, package=_PACKAGE, syntax="proto3")
        for name in schemas["files"]
    }
    homes = {top: name for name, tops in schemas["files"].items() for top in tops.split()}
    homes["google"] = any_pb2.DESCRIPTOR.name
    messages: dict[str, Any] = {}
    for path, fields in schemas["messages"].items():
        (outer, _, name), file = path.rpartition("."), files[homes[path.split(".")[0]]]
        siblings = messages[outer].nested_type if outer else file.message_type
        messages[path] = siblings.add(name=name)
        for field in fields.split():
            _add_field(messages[path], field, schemas["enums"])
        used = {homes.get(top, file.name) for top in re.findall(r"[:>](\w+)", fields)}
        file.dependency.extend(sorted(used - {file.name, *file.dependency}))
    for path, values in schemas["enums"].items():
        outer, _, name = path.rpartition(".")
        enum = (messages[outer] if outer else files[homes[name]]).enum_type.add(name=name)
        for label, number in (value.split("=") for value in values.split()):
            enum.value.add(name=label, number=int(number))
    return files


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

"""Lets `_pb2.py` files from before protobuf 4 import. They build their descriptors by hand.

Each also holds its whole definition as bytes. That is registered, and the rest is looked up.
"""

from __future__ import annotations

from typing import Any

from google.protobuf import descriptor, descriptor_pool, message_factory, symbol_database

from tf1compat.launcher.old.keywords import Renaming

_pool = descriptor_pool.Default()


class _Draft:
    """Reads as a real descriptor, and accepts the assignments by which a file links its parts."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._real, name)
        if name.endswith("_by_name"):
            return {key: _Draft(value[key]) for key in value}
        return list(value) if name == "fields" else value


class _Finding(Renaming):
    def __call__(self, /, *args: Any, **options: Any) -> Any:
        kind = self.__wrapped__.__name__.removesuffix("Descriptor")
        if kind == "File":
            return _Draft(_pool.AddSerializedFile(options["serialized_pb"]))
        if kind == "Field" and options["is_extension"]:
            return _pool.FindExtensionByName(options["full_name"])
        finder = {"": "MessageType", "Enum": "EnumType", "Service": "Service"}.get(kind)
        return finder and _Draft(getattr(_pool, f"Find{finder}ByName")(options["full_name"]))


Descriptor, EnumDescriptor, EnumValueDescriptor, FieldDescriptor = (
    _Finding(f"{descriptor.__name__}:{kind}Descriptor", {})
    for kind in ("", "Enum", "EnumValue", "Field")
)
FileDescriptor, MethodDescriptor, OneofDescriptor, ServiceDescriptor = (
    _Finding(f"{descriptor.__name__}:{kind}Descriptor", {})
    for kind in ("File", "Method", "Oneof", "Service")
)


def message_class(name: str, bases: Any, members: dict[str, Any]) -> type:
    """The class of the message that `members` describes."""
    made = message_factory.GetMessageClass(
        _pool.FindMessageTypeByName(members["DESCRIPTOR"].full_name)
    )
    for key in members.keys() - {"DESCRIPTOR"}:
        setattr(made, key, members[key])
    return made


class SymbolDatabase:
    """The default database, which knows each descriptor once its file is registered."""

    def __getattr__(self, name: str) -> Any:
        is_done = name.startswith("Register") and name.endswith("Descriptor")
        return (lambda draft: draft) if is_done else getattr(symbol_database.Default(), name)

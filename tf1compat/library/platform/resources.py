"""State other than variables that a program registers, to have it initialized."""

from __future__ import annotations

from typing import Any, NamedTuple

from tf1compat.graph.nodes import Operation
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection
from tf1compat.ops.control.ordering import group


class _Resource(NamedTuple):
    handle: Any
    create: Any
    is_initialized: Any


def register_resource(
    handle: Any, create_op: Any, is_initialized_op: Any, is_shared: bool = True
) -> None:
    """Lists a resource, with the op that creates it."""
    key = GraphKeys.RESOURCES if is_shared else GraphKeys.LOCAL_RESOURCES
    add_to_collection(key, _Resource(handle, create_op, is_initialized_op))


def shared_resources() -> list[_Resource]:
    """The registered resources that are shared."""
    return get_collection(GraphKeys.RESOURCES)


def local_resources() -> list[_Resource]:
    """The registered resources that are not shared."""
    return get_collection(GraphKeys.LOCAL_RESOURCES)


def initialize_resources(resource_list: list[_Resource], name: str = "init") -> Operation:
    """An op that creates some resources."""
    return group(*(resource.create for resource in resource_list), name=name)

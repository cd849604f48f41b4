"""Named outputs, and small helpers for writing layers."""

from __future__ import annotations

import collections
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import add_to_collections, get_collection, get_default_graph
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras.spatial import integers
from tf1compat.ops.control import branches
from tf1compat.ops.nn.windows import has_channels_first


def append_tensor_alias(tensor: Any, alias: str) -> Tensor:
    """Gives a tensor a further name."""
    tensor.aliases = [*getattr(tensor, "aliases", ()), alias.removesuffix("/")]
    return tensor


def get_tensor_aliases(tensor: Any) -> list[str]:
    """A tensor's aliases, or else its name."""
    return getattr(tensor, "aliases", [tensor.name.removesuffix(":0")])


def gather_tensors_aliases(tensors: Any) -> list[str]:
    """The aliases of all the tensors."""
    return [alias for tensor in tensors for alias in get_tensor_aliases(tensor)]


def collect_named_outputs(collections: Any, alias: str, outputs: Any) -> Tensor:
    """Adds a tensor to collections, under an alias."""
    if collections:
        add_to_collections(collections, append_tensor_alias(outputs, alias))
    return outputs


def convert_collection_to_dict(collection: str, clear_collection: bool = False) -> Any:
    """The tensors of a collection, by their aliases."""
    pairs = [(alias, x) for x in get_collection(collection) for alias in get_tensor_aliases(x)]
    if clear_collection:
        get_default_graph().clear_collection(collection)
    return collections.OrderedDict(pairs)


def get_variable_collections(variables_collections: Any, name: str) -> Any:
    """The collections that are meant for the variable of this name."""
    is_by_name = isinstance(variables_collections, dict)
    return variables_collections.get(name) if is_by_name else variables_collections


def channel_dimension(shape: Any, data_format: str, min_rank: int = 1) -> int:
    """The number of channels in a shape."""
    shape = TensorShape(shape)
    if shape.ndims is None or shape.ndims < min_rank:
        raise ValueError(f"rank of shape must be at least {min_rank} not: {shape.ndims}")
    is_first = data_format == "channels_first" or has_channels_first(data_format)
    if (size := shape.as_list()[1 if is_first else -1]) is None:
        raise ValueError(f"The channel dimension of {shape} must be known but is None")
    return size


def last_dimension(shape: Any, min_rank: int = 1) -> int:
    """The size of the last axis, which must be known."""
    return channel_dimension(shape, "channels_last", min_rank)


def n_positive_integers(n: int, value: Any) -> tuple[int, ...]:
    """`n` positive integers, from as many or from one."""
    found = integers(value, n, "value")
    if min(found) < 1:
        raise ValueError(f"Expected positive integers, but received {value}")
    return found


def two_element_tuple(int_or_tuple: Any) -> tuple[int, ...]:
    """A height and a width, from a pair or from one number."""
    return integers(int_or_tuple, 2, "int_or_tuple")


def smart_cond(pred: Any, fn1: Any, fn2: Any, name: str | None = None) -> Any:
    """tf.cond, which builds only one branch if the predicate is known."""
    return branches.smart_cond(pred, fn1, fn2, name)

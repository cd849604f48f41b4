"""Nested lists, tuples, named tuples and dicts. Dicts flatten in the order of their keys."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView, Sequence
from typing import Any


def is_sequence(value: Any) -> bool:
    """Whether this is a container that `flatten` looks into."""
    return isinstance(value, (Sequence, Mapping, MappingView)) and not isinstance(
        value, (str, bytes)
    )


def children(value: Any) -> list[Any]:
    return [value[key] for key in sorted(value)] if isinstance(value, Mapping) else list(value)


def rebuild(like: Any, items: Iterable[Any]) -> Any:
    """A container of the same type as `like`, with `items` in the place of its children."""
    if isinstance(like, Mapping):
        by_key = dict(zip(sorted(like), items))
        pairs = [(key, by_key[key]) for key in like]
        if isinstance(like, collections.defaultdict):
            return collections.defaultdict(like.default_factory, pairs)
        return type(like)(pairs)  # type: ignore[call-arg]
    if hasattr(like, "_fields"):
        return type(like)(*items)
    return list(items) if isinstance(like, range | MappingView) else type(like)(items)


def flatten(structure: Any, expand_composites: bool = False) -> list[Any]:
    """The leaves of nested sequences and dicts, the latter by sorted key."""
    if expand_composites and hasattr(structure, "components"):
        return list(structure.components)
    if not is_sequence(structure):
        return [structure]
    return [leaf for child in children(structure) for leaf in flatten(child, expand_composites)]


def pack_sequence_as(structure: Any, flat_sequence: Any, expand_composites: bool = False) -> Any:
    """Undoes `flatten`: nests a flat list like the given structure."""

    def pack(like: Any, leaves: Iterator[Any]) -> Any:
        if expand_composites and hasattr(like, "components"):
            return like.from_components([next(leaves) for _ in like.components])
        if not is_sequence(like):
            return next(leaves)
        return rebuild(like, [pack(child, leaves) for child in children(like)])

    size = len(flatten(structure, expand_composites))
    if size != len(flat_sequence):
        raise ValueError(
            f"Could not pack sequence. Structure had {size} elements, "
            f"but flat_sequence had {len(flat_sequence)} elements."
        )
    return pack(structure, iter(flat_sequence))


def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    """Raises unless both are nested in the same way."""

    def differ(kind: type[Exception]) -> Exception:
        return kind(
            f"The two structures don't have the same nested structure:\n{nest1!r}\n{nest2!r}"
        )

    def visit(a: Any, b: Any) -> None:
        if is_sequence(a) != is_sequence(b):
            raise differ(ValueError)
        if not is_sequence(a):
            return
        mappings = isinstance(a, Mapping) and isinstance(b, Mapping)
        if check_types and not mappings and type(a).__name__ != type(b).__name__:
            raise differ(TypeError)
        if len(a) != len(b) or (mappings and set(a) != set(b)):
            raise differ(ValueError)
        for x, y in zip(children(a), children(b)):
            visit(x, y)

    visit(nest1, nest2)


def map_structure(
    func: Callable[..., Any],
    *structure: Any,
    check_types: bool = True,
    expand_composites: bool = False,
) -> Any:
    """Calls a function on corresponding leaves, and nests the results in the same way."""
    for other in structure[1:]:
        assert_same_structure(structure[0], other, check_types)
    columns = zip(*(flatten(item, expand_composites) for item in structure))
    return pack_sequence_as(structure[0], [func(*row) for row in columns], expand_composites)


def flatten_up_to(shallow_tree: Any, input_tree: Any) -> list[Any]:
    """Flatten `input_tree` only as deep as `shallow_tree` goes."""
    if not is_sequence(shallow_tree):
        return [input_tree]
    if not is_sequence(input_tree):
        raise TypeError(f"If shallow structure is a sequence, input must also be: {input_tree!r}")
    if len(shallow_tree) != len(input_tree):
        raise ValueError("The two structures don't have the same sequence length.")
    pairs = zip(children(shallow_tree), children(input_tree))
    return [leaf for shallow, deep in pairs for leaf in flatten_up_to(shallow, deep)]


def map_structure_up_to(shallow_tree: Any, func: Callable[..., Any], *inputs: Any) -> Any:
    """`map_structure`, going only as deep as the first structure does."""
    columns = zip(*(flatten_up_to(shallow_tree, tree) for tree in inputs))
    return pack_sequence_as(shallow_tree, [func(*row) for row in columns])

"""Private helpers that are about Python alone: modules, signatures and nested structures."""

from __future__ import annotations

import importlib
import inspect
import re
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import nest


def getfullargspec(obj: Any) -> inspect.FullArgSpec:
    """The parameters of a function behind its decorators. TensorFlow's have no annotations."""
    return inspect.getfullargspec(inspect.unwrap(obj))._replace(annotations={})


def make_all(module_name: str, doc_string_modules: Any = None) -> list[str]:
    """The members of a module that some docstrings mention as `@@name`."""
    module = sys.modules[module_name]
    text = "\n".join(each.__doc__ or "" for each in doc_string_modules or [module])
    return sorted(set(re.findall(r"(?m)^@@(\w+)$", text)) & set(dir(module)))


class LazyLoader(types.ModuleType):
    """Stands for a module, which is imported when it is first used."""

    @declare(ignores="local_name parent_module_globals")
    def __init__(self, local_name: str, parent_module_globals: Any, name: str) -> None:
        super().__init__(name)

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(self.__name__), name)

    def __dir__(self) -> list[str]:
        return dir(importlib.import_module(self.__name__))


def is_namedtuple(instance: Any, strict: bool = False) -> bool:
    """Whether it is a named tuple. If `strict`, one of a subclass does not count."""
    is_named = isinstance(instance, tuple) and hasattr(instance, "_fields")
    return is_named and (not strict or type(instance).__base__ is tuple)


def _keys(value: Any) -> Any:
    if isinstance(value, Mapping):
        return sorted(value)
    return getattr(value, "_fields", range(len(value)))


def assert_shallow_structure(shallow_tree: Any, input_tree: Any, check_types: bool = True) -> None:
    """Raises an error unless the first structure is the top of the second."""
    flat = nest.flatten_up_to(shallow_tree, input_tree)
    if nest.is_sequence(shallow_tree) and flat:
        tops = [nest.rebuild(x, [None] * len(x)) for x in (shallow_tree, input_tree)]
        nest.assert_same_structure(tops[0], tops[1], check_types)
        for shallow, deep in zip(nest.children(shallow_tree), nest.children(input_tree)):
            assert_shallow_structure(shallow, deep, check_types)


def yield_flat_paths(nest_: Any) -> Iterator[tuple[Any, ...]]:
    """For each leaf, the keys and indices that lead to it."""
    if not nest.is_sequence(nest_):
        yield ()
        return
    for key, child in zip(_keys(nest_), nest.children(nest_)):
        yield from ((key, *rest) for rest in yield_flat_paths(child))


def flatten_with_tuple_paths(structure: Any) -> list[tuple[Any, Any]]:
    """Each leaf, after the keys and indices that lead to it."""
    return list(zip(yield_flat_paths(structure), nest.flatten(structure)))


def flatten_with_joined_string_paths(structure: Any, separator: str = "/") -> list[tuple[str, Any]]:
    """Each leaf, after its path as text."""
    return [(separator.join(map(str, path)), x) for path, x in flatten_with_tuple_paths(structure)]


def flatten_dict_items(dictionary: Mapping[Any, Any]) -> dict[Any, Any]:
    """Pairs the leaves of each key with the leaves of its value."""
    flat: dict[Any, Any] = {}
    for key, value in dictionary.items():
        leaves = nest.flatten(value) if nest.is_sequence(key) else [value]
        for leaf_key, leaf in zip(nest.flatten(key), leaves, strict=True):
            if leaf_key in flat:
                raise ValueError(f"Could not flatten dictionary: key {leaf_key} is not unique.")
            flat[leaf_key] = leaf
    return flat


def get_traverse_shallow_structure(traverse_fn: Callable[[Any], Any], structure: Any) -> Any:
    """The top of a structure, with False wherever `traverse_fn` says not to go deeper."""
    answer = traverse_fn(structure)
    if answer is False or not nest.is_sequence(structure):
        return answer
    wishes = [True] * len(structure) if answer is True else nest.children(answer)
    pairs = zip(wishes, nest.children(structure), strict=True)
    return nest.rebuild(
        structure, [wish and get_traverse_shallow_structure(traverse_fn, x) for wish, x in pairs]
    )

"""Users' classes that a session can fetch and feed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from tf1compat.declarations import declare


class Conversion(NamedTuple):
    fetch: Callable[[Any], tuple[list[Any], Callable[[list[Any]], Any]]]
    feed: Callable[[Any, Any], list[tuple[Any, Any]]] | None


_conversions: dict[type, Conversion] = {}


@declare(ignores="feed_function_for_partial_run")
def register_session_run_conversion_functions(
    tensor_type: type,
    fetch_function: Any,
    feed_function: Any = None,
    feed_function_for_partial_run: Any = None,
) -> None:
    """Tells sessions which tensors stand for the instances of a class."""
    if issubclass(tensor_type, tuple(_conversions)):
        raise ValueError(f"{tensor_type} has already been registered.")
    _conversions[tensor_type] = Conversion(fetch_function, feed_function)


def conversion_for(value: Any) -> Conversion | None:
    return next((x for kind, x in _conversions.items() if isinstance(value, kind)), None)


def expanded(feeds: Any) -> Any:
    """The feeds, with tensors in the place of keys of registered classes."""
    if not _conversions:
        return feeds
    plain: dict[Any, Any] = {}
    for key, value in feeds.items():
        found = conversion_for(key)
        plain.update(found.feed(key, value) if found and found.feed else [(key, value)])
    return plain

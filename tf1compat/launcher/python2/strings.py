"""Python 2 had one type where Python 3 has text and bytes. Here the two meet as they did."""

from __future__ import annotations

import functools
import io
import sys
from collections.abc import Callable
from typing import Any

_STRINGS = (str, bytes)


def text(value: Any) -> Any:
    return value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value


def binary(value: Any) -> Any:
    return value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value


def shown(value: Any) -> Any:
    """What `str` and `print` made of bytes, and of floats, which had twelve digits."""
    if type(value) is not float:
        return text(value)
    digits = f"{value:.12g}"
    return f"{digits}.0" if digits.lstrip("-").isdigit() else digits


class _Shown(float):
    def __str__(self) -> str:
        return shown(float(self))


def formatted(value: Any) -> Any:
    """An argument of `%` or of `format`."""
    if type(value) is tuple:
        return tuple(_Shown(x) if type(x) is float else text(x) for x in value)
    return _Shown(value) if type(value) is float else text(value)


def _spelled_as_in(container: Any, key: Any) -> Any:
    if isinstance(key, _STRINGS) and key not in container:
        twin = text(key) if isinstance(key, bytes) else binary(key)
        return twin if twin in container else key
    return key


class _StandIn:
    """Stands for a value during one indexing, test or method call."""

    __slots__ = ("_value",)

    def __init__(self, value: Any) -> None:
        self._value = value

    def __getattr__(self, name: str) -> Any:
        return getattr(self._value, name)

    def __getitem__(self, key: Any) -> Any:
        return self._value[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self._value[key] = item

    def __delitem__(self, key: Any) -> None:
        del self._value[key]


class Collection(_StandIn):
    def __contains__(self, key: Any) -> bool:
        return _spelled_as_in(self._value, key) in self._value

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._value, name)
        if name == "sort" and type(self._value) is list:
            return functools.partial(sort, self._value)
        if name not in ("count", "get", "index", "pop", "remove", "setdefault"):
            return method
        return lambda *args, **options: method(
            *(_spelled_as_in(self._value, key) for key in args[:1]), *args[1:], **options
        )


class Dictionary(Collection):
    def __getitem__(self, key: Any) -> Any:
        return self._value[_spelled_as_in(self._value, key)]

    def __setitem__(self, key: Any, item: Any) -> None:
        self._value[_spelled_as_in(self._value, key)] = item

    def __delitem__(self, key: Any) -> None:
        del self._value[_spelled_as_in(self._value, key)]


class String(_StandIn):
    def _like(self, other: Any) -> Any:
        if type(other) is tuple:
            return tuple(map(self._like, other))
        return text(other) if isinstance(self._value, str) else binary(other)

    def __contains__(self, part: Any) -> bool:
        return self._like(part) in self._value

    def __getitem__(self, key: Any) -> Any:
        item = self._value[key]
        return bytes([item]) if type(item) is int else item

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._value, name)
        return lambda *args, **options: method(*map(self._like, args), **options)

    def join(self, parts: Any) -> Any:
        return self._value.join(map(self._like, parts))

    def format(self, /, *args: Any, **named: Any) -> str:
        return text(self._value).format(*formatted(args), **{k: text(named[k]) for k in named})

    def encode(self, encoding: str = "utf-8", errors: str = "surrogateescape") -> bytes:
        return text(self._value).encode(encoding, errors)

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        """Text has been decoded already."""
        return self._value if isinstance(self._value, str) else self._value.decode(encoding, errors)


def get(mapping: Any, key: Any, default: Any = None) -> Any:
    return mapping[key] if key in mapping else mapping.get(_spelled_as_in(mapping, key), default)


def join(separator: str, parts: Any) -> Any:
    parts = [*parts]
    try:
        return separator.join(parts)
    except TypeError:
        return String(separator).join(parts)


def natively(name: str) -> Callable[..., Any]:
    """A method of text, which needs a stand-in only if it is given bytes."""
    method = getattr(str, name)

    def call(value: str, *args: Any, **options: Any) -> Any:
        try:
            return method(value, *args, **options)
        except TypeError:
            return getattr(String(value), name)(*args, **options)

    return call


class File(_StandIn):
    def write(self, data: Any) -> Any:
        return self._value.write((text if isinstance(self._value, io.TextIOBase) else binary)(data))

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)


def sort(items: list[Any], cmp: Any = None, key: Any = None, reverse: bool = False) -> None:
    order: Callable[[Any], Any] | None = key
    if cmp:
        order = functools.cmp_to_key((lambda a, b: cmp(key(a), key(b))) if key else cmp)
    items.sort(key=order, reverse=reverse)


def print_(*values: Any, file: Any = None, **options: Any) -> None:
    stream = sys.stdout if file is None else file
    print(
        *map(shown, values), file=File(stream) if isinstance(stream, io.IOBase) else file, **options
    )


def str_(value: Any = "", *codec: Any, **options: Any) -> str:
    """Also what `unicode` is translated to."""
    if codec or options:
        return String(value).decode(*codec, **options)
    return str(shown(value))

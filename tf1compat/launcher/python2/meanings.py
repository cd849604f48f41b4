"""What Python 2 did differently at run time. Each translated file imports `*` from here."""

from __future__ import annotations

import builtins
import collections
import functools
import importlib
import io
import itertools
import math
import numbers
import operator
import sys
import types
from collections.abc import Callable
from typing import Any

from tf1compat.launcher.old import operations
from tf1compat.launcher.python2 import strings

__all__ = ["__odd_keys__", "__python2__", "cmp", "file", "open", "reload", "round", "sorted"]
__python2__, __odd_keys__ = sys.modules[__name__], frozenset({bytes, list, str})
_Operator = Callable[[Any, Any], Any]


def open(name: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
    if "b" not in mode and not args[1:]:  # Any bytes could be read, and written back.
        kwargs = {"encoding": "utf-8", "errors": "surrogateescape", **kwargs}
    return builtins.open(name, mode.replace("U", "") or "r", *args, **kwargs)


file = open


def reload(module: Any) -> Any:
    """Programs reload `sys` only to get at `setdefaultencoding`, which is there anyway."""
    return module if module.__name__ == "sys" else importlib.reload(module)


def cmp(a: Any, b: Any) -> int:
    return int(a > b) - int(a < b)


def round(number: Any, ndigits: int = 0) -> float:
    """A float, with halves going away from zero."""
    number = float(operations.number(number))
    # A double lies halfway only if this product is exactly an odd integer.
    is_half = math.ldexp(number, ndigits + 1) % 2 == 1 and number * 10.0**ndigits % 1 == 0.5
    return builtins.round(math.nextafter(number, number * 2) if is_half else number, ndigits)


def sorted(iterable: Any, cmp: Any = None, key: Any = None, reverse: bool = False) -> list[Any]:
    items = list(iterable)
    strings.sort(items, cmp, key, reverse)
    return items


def _is_integer(value: Any) -> bool:
    """A column of pandas is not one: it always divided truly."""
    return isinstance(value, int) or (
        operations.is_numpy[type(value)] and value.dtype.kind in "iub"
    )


def are_integers(a: Any, b: Any) -> bool:
    a, b = (
        (x[0] if x else 0.0) if isinstance(x, list | tuple) and all(map(_is_integer, x)) else x
        for x in (a, b)
    )
    return _is_integer(a) and _is_integer(b)


def div(a: Any, b: Any, prefix: str = "") -> Any:
    if type(a) in operations.__plain__ and type(b) in operations.__plain__:
        return a / b if type(a) is float or type(b) is float else a // b
    for method, this, other in ((f"__{prefix}div__", a, b), ("__div__", a, b), ("__rdiv__", b, a)):
        if hasattr(type(this), method):
            if (result := getattr(this, method)(other)) is not NotImplemented:
                return result
    return operations.OPERATORS[prefix + ("floordiv" if are_integers(a, b) else "truediv")](a, b)


def idiv(a: Any, b: Any) -> Any:
    return div(a, b, "i")


def _joining_strings(operation: _Operator) -> _Operator:
    def apply(a: Any, b: Any) -> Any:
        if isinstance(a, bytes) and isinstance(b, str):
            b = strings.binary(b)
        elif isinstance(a, str) and isinstance(b, bytes):
            b = strings.text(b)
        return operation(a, b)

    return apply


def _with_none_least(operation: _Operator) -> _Operator:
    return lambda a, b: operation(
        *((a is not None, b is not None) if a is None or b is None else (a, b))
    )


def mod(a: Any, b: Any) -> Any:
    return operations.OPERATORS["mod"](a, strings.formatted(b) if isinstance(a, str) else b)


_OPERATORS = {**operations.OPERATORS, "mod": mod}
_OPERATORS |= {x: _joining_strings(_OPERATORS[x]) for x in ("add", "iadd", *operations.COMPARISONS)}
_OPERATORS |= {x: _with_none_least(_OPERATORS[x]) for x in ("lt", "le", "gt", "ge")}
globals().update(_OPERATORS)


@functools.cache
def _stand_in(kind: type) -> Callable[[Any], Any]:
    if kind in (str, bytes) or kind.__name__ in ("str_", "bytes_"):
        return strings.String
    if kind in (list, tuple, set, frozenset):
        return strings.Collection
    if issubclass(kind, dict) and kind.__module__ in ("builtins", "collections"):
        return strings.Dictionary
    return (
        strings.File if kind.__module__ == "_io" and issubclass(kind, io.IOBase) else operations.of
    )


def of(value: Any) -> Any:
    return _stand_in(type(value))(value)  # type: ignore[arg-type]


_DICTS = dict, collections.Counter, collections.defaultdict, collections.OrderedDict
_HASHED = frozenset({*_DICTS, set, frozenset})
_ON_TEXT = "count endswith find index lstrip partition replace rsplit rstrip split startswith strip"
# Programs call these for each word of a corpus, and a stand-in takes twenty times as long.
_QUICK: dict[str, Any] = {name: {str: strings.natively(name)} for name in _ON_TEXT.split()}
_QUICK |= {"join": {str: strings.join}, "get": dict.fromkeys(_DICTS, strings.get)}


def method(value: Any, name: str) -> Any:
    if name in _QUICK and (quick := _QUICK[name].get(type(value))):
        return types.MethodType(quick, value)
    return getattr(of(value), name)


def has(key: Any, container: Any) -> bool:
    if type(container) not in _HASHED:
        return key in of(container)
    if key in container:
        return True
    twin = strings.binary(key) if isinstance(key, str) else strings.text(key)
    return twin is not key and twin in container


def _ord(character: Any) -> int:
    """Iterating over bytes has given the number already."""
    return character if type(character) is int else ord(character)


def _filter(function: Any, items: Any) -> Any:
    if isinstance(items, str):
        return "".join(filter(function, items))
    return (type(items) if type(items) in (bytes, tuple) else list)(filter(function, items))


def _map(function: Any, *iterables: Any) -> Any:
    """With several iterables, the shorter were padded with None."""
    if len(iterables) == 1 and function is not None:
        return list(operations.builtin(map)(function, *iterables))
    rows = itertools.zip_longest(*iterables) if iterables[1:] else iterables[0]
    return list(rows if function is None else itertools.starmap(function, rows))


def _extreme(choose: Any, *args: Any, **options: Any) -> Any:
    if args[1:] and not options and any(arg is None for arg in args):
        return choose(args, key=lambda arg: (arg is not None, 0 if arg is None else arg))
    return choose(*args, **options)


_BUILTINS: dict[int, Any] = {
    **{id(str): strings.str_, id(print): strings.print_, id(ord): _ord},
    **{id(filter): _filter, id(map): _map, id(sum): operations.builtin(sum)},
    **{id(choose): functools.partial(_extreme, choose) for choose in (max, min)},
}


def builtin(function: Any) -> Any:
    return _BUILTINS.get(id(function), function)


def ordered(value: Any) -> Any:
    """A dictionary whose keys are small whole numbers listed them in order."""
    if type(value) not in (dict, collections.Counter, collections.defaultdict):
        return value
    slots = max(8, 1 << (len(value) * 3 // 2).bit_length())
    if not all(isinstance(key, numbers.Integral) and 0 <= int(key) < slots for key in value):
        return value
    return {key: value[key] for key in builtins.sorted(value)}


def comparable(kind: Any) -> Any:
    """`__cmp__` served for every comparison, and a class with `__eq__` could still be hashed."""
    for name in operations.COMPARISONS if "__cmp__" in vars(kind) else ():
        if f"__{name}__" not in vars(kind):
            setattr(kind, f"__{name}__", functools.partialmethod(_compare, getattr(operator, name)))
    if vars(kind).get("__hash__", True) is None:
        kind.__hash__ = kind.__mro__[1].__hash__
    return kind


def _compare(self: Any, relation: _Operator, other: Any) -> Any:
    order = self.__cmp__(other)
    return order if order is NotImplemented else relation(order, 0)


def share() -> None:
    vars(builtins).update(__python2__=__python2__, __odd_keys__=__odd_keys__)

"""What rewritten code calls in place of an operator or a method. This does not import NumPy.

Keras saves the bytecode of a Lambda layer, so these names must stay as they are.
"""

from __future__ import annotations

import builtins
import collections
import functools
import operator
import sys
from collections.abc import Callable
from typing import Any

__all__ = ["__containers__", "__lists__", "__old__", "__plain__"]
__old__ = sys.modules[__name__]
__plain__, __lists__ = frozenset({bool, float, int, str}), frozenset({list})
__containers__ = frozenset({list, dict, collections.Counter, collections.defaultdict})

COMPARISONS = "eq ne lt le gt ge".split()
ARITHMETIC = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor matmul".split()
_Operator = Callable[[Any, Any], Any]


class _NumPyTypes(dict[type, bool]):
    def __missing__(self, kind: type) -> bool:
        numpy = sys.modules.get("numpy")
        self[kind] = bool(numpy and issubclass(kind, numpy.ndarray | numpy.generic))
        return self[kind]


is_numpy = _NumPyTypes()


@functools.cache
def _numpy() -> Any:
    from tf1compat.launcher.old import scalars

    return scalars


def _promoting(operation: _Operator) -> _Operator:
    def apply(a: Any, b: Any) -> Any:
        if is_numpy[type(a)] or is_numpy[type(b)]:
            a, b = _numpy().promoted(a, b)
        return operation(a, b)

    return apply


def _formatting(operation: _Operator) -> _Operator:
    def apply(a: Any, b: Any) -> Any:
        try:
            return operation(a, b)
        except TypeError:
            if not isinstance(a, str):
                raise
        return a % (tuple(map(number, b)) if isinstance(b, tuple) else number(b))

    return apply


OPERATORS = {name: _promoting(getattr(operator, name)) for name in COMPARISONS + ARITHMETIC}
OPERATORS |= {f"i{x}": _promoting(getattr(operator, f"i{x.strip('_')}")) for x in ARITHMETIC}
OPERATORS |= {name: _formatting(OPERATORS[name]) for name in ("mod", "imod")}
globals().update(OPERATORS)


def number(value: Any) -> Any:
    """An array of one element converted to a number, whatever its rank."""
    is_single = is_numpy[type(value)] and value.ndim and value.size == 1
    return value.flat[0] if is_single else value


def truth(value: Any) -> Any:
    """An empty array was false."""
    return False if is_numpy[type(value)] and not value.size else value


def of(value: Any) -> Any:
    return _numpy().OldArray(value) if is_numpy[type(value)] else value


def _sum(items: Any, /, start: Any = 0) -> Any:
    if type(items) in (list, tuple, range) and __plain__.issuperset(map(type, (start, *items))):
        return sum(items, start)
    add, total = OPERATORS["add"], start
    for item in items:
        total = total + item if type(item) is type(total) else add(total, item)
    return total


def _map(function: Any, *iterables: Any, **options: Any) -> Any:
    if function is float or function is int:
        iterables = tuple(map(number, each) for each in iterables)
    return map(function, *iterables, **options)


def builtin(function: Any) -> Any:
    """The old version of a builtin, unless the program has given its name to something else."""
    return _sum if function is sum else _map if function is map else function


def share() -> None:
    """For a function that is rebuilt from its bytecode, without its module's globals."""
    vars(builtins).update({name: globals()[name] for name in __all__})

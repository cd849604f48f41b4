"""The program being written, as a graph of Python expressions.

A Value can be put into an f-string, and `code` turns such a string into a new Value:

    code(f"jnp.mean({x}, axis=1)")

Text from the user's graph enters only through `literal`, so it never becomes code.
"""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.shapes import Dims

ALIAS, DEF, LOOP = "_0", "DEF(_0)", "LOOP"
_serials = itertools.count()
_mentioned: dict[int, Value] = {}
_paths: list[Any] = [None]


def _operator(form: str) -> Callable[..., Value]:
    return lambda *operands: code(form.format(*map(lift, operands)))


@dataclass(eq=False, repr=False)
class Value:
    form: str  # An expression, in which _0, _1... stand for `args`.
    args: tuple[Value, ...] = ()
    serial: int = field(default_factory=_serials.__next__)
    # For a name that the enclosing function is given: params, state, input, key, grads, local...
    role: str = ""
    is_python: bool = False  # A Python number or tuple when the program runs, and no array.

    dims: Dims = None
    dtype: Any = None
    constant: Any = None  # The array, if it is known now.
    items: Any = None  # For a few integers such as a shape: an array of ints and scalar Values.
    dense: Value | None = None  # For the rows of a sparse gradient: the whole of it.

    size: int = 0  # For a tuple: its length.
    index: int | str | None = None  # For a part of a tuple or a dict: which.
    params: tuple[Value, ...] = ()  # For a nested function, whose one arg is its result.

    op: Operation | None = None
    tensor: Tensor | None = None
    path: Any = field(default_factory=lambda: _paths[-1])  # The invocations that it comes from.
    name: str = ""  # Gets a line of its own, under this name.
    hint: str = ""  # The name to use if it needs one.
    comment: str = ""
    needs_data: bool = False  # Cannot be traced by jax.jit.
    problem: Exception | None = None  # Why it cannot be written. This matters only if it is used.

    def __format__(self, _: str) -> str:
        _mentioned[id(self)] = self
        return f"_v{id(self)}"

    @property
    def rank(self) -> int | None:
        return None if self.dims is None else len(self.dims)

    @property
    def known(self) -> Any:
        return None if self.constant is None else self.constant.tolist()

    @property
    def is_setting(self) -> bool:
        """A constant that the port's user may change, so nothing may rely on its number."""
        return self.constant is not None and "config." in self.form

    def astype(self, dtype: Any) -> Value:
        return code(f"{self}.astype({type_name(dtype)})")

    __array_ufunc__ = None
    __add__, __radd__ = _operator("{0} + {1}"), _operator("{1} + {0}")
    __sub__, __rsub__ = _operator("{0} - {1}"), _operator("{1} - {0}")
    __mul__, __rmul__ = _operator("{0} * {1}"), _operator("{1} * {0}")
    __truediv__, __rtruediv__ = _operator("{0} / {1}"), _operator("{1} / {0}")
    __floordiv__, __rfloordiv__ = _operator("{0} // {1}"), _operator("{1} // {0}")
    __pow__, __neg__, __abs__ = _operator("{0} ** {1}"), _operator("-{0}"), _operator("abs({0})")
    __gt__ = _operator("{0} > {1}")


@functools.cache
def parsed(form: str) -> ast.expr:
    return ast.parse(form, mode="eval").body


def slot(node: ast.AST) -> int | None:
    is_slot = isinstance(node, ast.Name) and re.fullmatch(r"_\d+", node.id)
    return int(node.id[1:]) if is_slot else None  # type: ignore[attr-defined]


def _is_python(node: ast.AST, args: Sequence[Value]) -> bool:
    if (position := slot(node)) is not None:
        return args[position].is_python
    if isinstance(node, ast.Attribute):
        return node.attr in ("shape", "size", "ndim")
    if isinstance(node, ast.Call):
        builtin = getattr(node.func, "id", "")
        passes = builtin in ("max", "min", "abs") and all(_is_python(x, args) for x in node.args)
        return passes or builtin in ("int", "float", "len")
    return all(_is_python(child, args) for child in ast.iter_child_nodes(node))


def code(text: str | Value, **facts: Any) -> Value:
    if isinstance(text, Value):
        return text
    ids = list(dict.fromkeys(re.findall(r"_v(\d+)", text)))
    form = re.sub(r"_v(\d+)", lambda found: f"_{ids.index(found[1])}", text)
    args = [_mentioned[int(number)] for number in ids]
    for node in ast.walk(parsed(form)):  # A Python number has no methods.
        is_member = isinstance(node, ast.Attribute | ast.Subscript)
        if is_member and (i := slot(node.value)) is not None and args[i].dims == ():  # type: ignore[attr-defined]
            args[i] = array(args[i])
    return Value(form, tuple(args), is_python=_is_python(parsed(form), args), **facts)


@contextlib.contextmanager
def made_in(path: tuple[Any, ...]) -> Iterator[None]:
    _paths.append(path)
    try:
        yield
    finally:
        _paths.pop()


def forget_mentions() -> None:
    _mentioned.clear()


def given(role: str, name: str = "", **facts: Any) -> Value:
    return Value("GIVEN", role=role, name=name, **facts)


def alias(value: Value) -> Value:
    """The same value, under an identity of its own."""
    return Value(ALIAS, (value,), is_python=value.is_python, dims=value.dims, dtype=value.dtype)


def function(name: str, params: Sequence[Value], result: Value) -> Value:
    return Value(DEF, (result,), params=tuple(params), hint=name)


# Literals


def _spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({''.join(_spelled(item) + ', ' for item in value)})"
    if isinstance(value, list | np.ndarray) and np.ndim(value):
        return f"[{', '.join(map(_spelled, value))}]"
    value = value[()] if isinstance(value, np.ndarray) else value
    if isinstance(value, str) or value is None:
        return repr(value)
    if isinstance(value, float | np.floating) and not np.isfinite(value):
        return str(value).replace("inf", "jnp.inf").replace("nan", "jnp.nan")
    if isinstance(value, float) and float(np.float32(value)) == value:
        value = np.float32(value)  # An attribute is a float32, and this is its shortest spelling.
    return str(value)


def literal(value: Any) -> Value:
    return Value(_spelled(value), is_python=True)


def lift(value: Any) -> Value:
    return value if isinstance(value, Value) else literal(value)


def type_name(dtype: Any) -> str:
    name = np.dtype(getattr(dtype, "numpy", dtype)).name
    return "bool" if name == "bool" else f"jnp.{name}"


def filled(shape: Any, value: Any, dtype: Any) -> str:
    number = value.known if isinstance(value, Value) else value
    kind = f"dtype={type_name(dtype)}"
    if number in (0, 1):
        return f"jnp.{'ones' if number else 'zeros'}({lift(shape)}, {kind})"
    return f"jnp.full({lift(shape)}, {lift(value)}, {kind})"


def constant(value: np.ndarray) -> Value:
    """An array too long for a line has the role `constant`, and goes to a file."""
    facts: dict[str, Any] = {"constant": value, "dims": value.shape, "dtype": value.dtype}
    kind = f"dtype={type_name(value.dtype)}"
    if not value.ndim:
        return Value(_spelled(value), is_python=True, **facts)
    if not value.size or (value == value.flat[0]).all():
        return code(filled(value.shape, value.flat[0] if value.size else 0, value.dtype), **facts)
    if value.dtype.kind == "i" and np.array_equal(value, np.arange(value.size)):
        return Value(f"jnp.arange({value.size}, {kind})", **facts)
    if value.size <= 24 and len(text := _spelled(value)) <= 60:
        return Value(f"jnp.array({text}, {kind})", **facts)
    return Value("CONSTANT", role="constant", **facts)


def array(value: Value) -> Value:
    if not value.is_python:
        return value
    kind = "jnp.asarray" if value.dtype in (None, bool) else type_name(value.dtype)
    return Value(f"{kind}(_0)", (value,), dims=value.dims, dtype=value.dtype)


# Tuples and dicts


def listed(values: Iterable[Any]) -> str:
    return "".join(f"{lift(value)}, " for value in values)


def bundle(values: Sequence[Value]) -> Value:
    """None for no values, and a tuple for several."""
    if len(values) > 1:
        return code(f"({listed(values)})")
    return values[0] if values else literal(None)


def unbundle(whole: Value, count: int) -> list[Value]:
    """The parts of a `bundle`. Call it only once for each."""
    if count <= 1:
        return [whole] * count
    whole.size = count
    return [Value(f"_0[{i}]", (whole,), index=i) for i in range(count)]


def member(tree: Value, key: str, like: Value | None = None) -> Value:
    dims, dtype = (like.dims, like.dtype) if like else (None, None)
    return Value(f"_0[{key!r}]", (tree,), index=key, hint=key, dims=dims, dtype=dtype)


def place(value: Value) -> tuple[Value, tuple[str, ...]]:
    """The dict that a value is taken from, and the keys that lead to it."""
    path: tuple[str, ...] = ()
    while isinstance(value.index, str):
        path, value = (str(value.index), *path), value.args[0]
    return value, path


# Walking


def walk(roots: Iterable[Value], stop: Callable[[Value], bool] = lambda _: False) -> list[Value]:
    """Everything that the roots need, each after its args. It does not look behind a `stop`."""
    order, seen, pending = [], set(), [(root, False) for root in reversed([*roots])]
    while pending:
        value, is_ready = pending.pop()
        if is_ready:
            order.append(value)
        elif value not in seen:
            seen.add(value)
            pending.append((value, True))
            pending += [] if stop(value) else [(arg, False) for arg in reversed(value.args)]
    return order


def in_order(roots: Iterable[Value]) -> list[Value]:
    """Like `walk`, and as nearly as can be in order of creation."""
    roots = [*roots]
    computed = (v for v in walk(roots) if v.constant is None and not isinstance(v.index, str))
    return walk([*sorted(computed, key=lambda value: value.serial), *roots])


def rewrite(
    roots: Sequence[Value],
    changes: Mapping[Value, Value],
    then: Callable[[Value], Value] = lambda value: value,
) -> list[Value]:
    """Copies of the roots with some values replaced, and with `then` applied to the others."""
    new = dict(changes)
    for value in walk(roots, changes.__contains__):
        if value not in new:
            args = tuple(new[arg] for arg in value.args)
            new[value] = then(
                value if args == value.args else dataclasses.replace(value, args=args)
            )
    return [new[root] for root in roots]


def depends(roots: Iterable[Value], is_source: Callable[[Value], Any]) -> dict[Value, frozenset]:
    """For each value, the sources that it is computed from. A function hides its parameters."""
    found: dict[Value, frozenset[Value]] = {}
    for value in walk(roots):
        inherited = frozenset().union(*(found[arg] for arg in value.args)) - set(value.params)
        found[value] = inherited | {value} if is_source(value) else inherited
    return found


def consumers(roots: Iterable[Value]) -> dict[Value, list[Value]]:
    found: dict[Value, list[Value]] = {}
    for value in walk(roots):
        found[value] = []
        for arg in value.args:
            found[arg].append(value)
    return found


def same(a: Value, b: Value, up_to_keys: bool = False) -> bool:
    """Whether two values are spelled alike."""
    pending, seen = [(a, b)], set()
    while pending:
        a, b = pair = pending.pop()
        if a is not b and pair not in seen:
            is_unique = a.role or b.role or (a.form == "SUBKEY" and not up_to_keys)
            if is_unique or a.form != b.form or len(a.args) != len(b.args):
                return False
            seen.add(pair)
            pending += zip(a.args, b.args)
    return True

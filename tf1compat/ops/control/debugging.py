"""Ops that check values or show them."""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import jax
import numpy as np

from tf1compat.graph.build import apply, is_tensor
from tf1compat.graph.evaluation import (
    HostEvaluator,
    require,
)
from tf1compat.graph.folding import is_concrete
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.control import ordering


def _spelled(item: Any) -> str:
    if isinstance(item, bytes):
        return item.decode(errors="replace")
    if item.dtype.kind == "f":
        return f"{float(item):.{17 if item.dtype.itemsize == 8 else 9}g}"
    return str(int(item) if item.dtype.kind == "b" else item)


def summarized(shape: tuple[int, ...], firsts: Sequence[Any]) -> str:
    """A tensor's first elements, with a pair of brackets for each axis but the outermost."""
    items = list(map(_spelled, firsts))[::-1]

    def row(dims: tuple[int, ...]) -> str:
        if len(dims) <= 1:
            size = dims[0] if dims else 1
            shown = [items.pop() for _ in range(min(size, len(items)))]
            return " ".join(shown) + "..." * (len(shown) < size and len(shape) > 1)
        return "".join(f"[{row(dims[1:])}]" for _ in range(dims[0]) if items)

    return row(shape) + "..." * (len(firsts) < math.prod(shape))


def _firsts(value: Array, count: int) -> Array:
    return value.reshape(-1)[: None if count < 0 else count]


def _assert(xp: Any, condition: Array, data: list[Array], *, summarize: int) -> None:
    require(not condition.ndim, f"In[0] should be a scalar: {list(condition.shape)}")
    # A failure in compiled code reports only a few numbers, so take few there.
    firsts = [_firsts(x, summarize if is_concrete(x) else min(summarize % 16, 5)) for x in data]
    parts = [(x.shape, shown if is_concrete(x) else len(shown)) for x, shown in zip(data, firsts)]

    def message(*computed: Any) -> str:
        rest: Iterator[Any] = iter(computed)
        texts = (
            summarized(shape, [*itertools.islice(rest, shown)] if isinstance(shown, int) else shown)
            for shape, shown in parts
        )
        return "assertion failed: " + " ".join(f"[{text}]" for text in texts)

    require(condition, message, *(item for x in firsts if not is_concrete(x) for item in x))


define("Assert", _assert, stateful=True, only_checks=True, sees_constants=True)


def Assert(condition: TensorLike, data: Any, summarize: Any = None, name: Any = None) -> Operation:
    """An op that fails, and shows `data`, if the condition is false."""
    with name_scope(name, "Assert", [condition]):
        op = apply("Assert", condition, list(data), summarize=summarize)
        # Unless the data is on the host anyway, TensorFlow puts it behind a cond.
        if any(x.dtype.name not in ("int32", "string") for x in op.inputs[1:]):
            op.graph.op_count += (
                1 if op.graph.is_in_function else 9 + len({x for x in data if is_tensor(x)})
            )
        op.graph.op_count += sum(not is_tensor(x) for x in data)
        return op


def _print(xp: Any, op: Operation, run: HostEvaluator, x: Array, data: list[Array]) -> Array:
    if run.is_replay:
        return x
    calls = next(run.resource(op, itertools.count))
    if op.attrs["first_n"] < 0 or calls < op.attrs["first_n"]:
        values = map(np.asarray, data if xp is np else jax.lax.stop_gradient(data))
        texts = (summarized(v.shape, _firsts(v, op.attrs["summarize"])) for v in values)
        print(op.attrs["message"] + "".join(f"[{text}]" for text in texts), file=sys.stderr)
    return x


define("Print", _print, rules.same, host=True, stateful=True, gradient=ordering.pass_gradients)


def Print(
    input_: TensorLike,
    data: Sequence[TensorLike],
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> Tensor:
    """`input_`, which also prints `data` to standard error when it is computed."""
    options = {"message": message, "first_n": first_n, "summarize": summarize}
    return apply("Print", input_, data, name=name, **options)


def _check_numerics(xp: Any, x: Array, *, message: str) -> Array:
    def describe(has_inf: bool, has_nan: bool) -> str:
        found = [kind for kind, has in (("Inf", has_inf), ("NaN", has_nan)) if has]
        return f"{message} : Tensor had {' and '.join(found)} values"

    require(xp.isfinite(x).all(), describe, xp.isinf(x).any(), xp.isnan(x).any())
    return x


define("CheckNumerics", _check_numerics, rules.same, stateful=True)


def check_numerics(tensor: TensorLike, message: str, name: str | None = None) -> Tensor:
    """`tensor`, but the run fails if it holds a NaN or an infinity."""
    return apply("CheckNumerics", tensor, message=message, name=name)

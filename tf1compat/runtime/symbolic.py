"""Tracing with symbols for sizes, which also pass through the graph's arithmetic on shapes."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.graph.folding import is_concrete
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import Array
from tf1compat.runtime.trace import Trace

Sizes = dict[str, int]
_MOST_SIZES = 16
_ARITHMETIC = {"floordiv": int.__floordiv__, "mod": int.__mod__, "max": max, "min": min}


def size_from(formula: str, symbols: Mapping[str, Any], arithmetic: Any = _ARITHMETIC) -> Any:
    """JAX prints a symbolic size as arithmetic on our own symbols."""
    return eval(_code(formula), arithmetic, symbols)


@functools.lru_cache(1024)
def _code(formula: str) -> Any:
    return compile(formula.replace("^", "**"), "<size>", "eval")


def sizes_from(formulas: Any) -> Callable[[Mapping[str, Any]], Any]:
    """`size_from` for nested lists and tuples."""
    return functools.partial(size_from, str(formulas).replace("'", ""))


def holds_sizes(value: np.ndarray) -> bool:
    return value.dtype.kind == "i" and value.size <= _MOST_SIZES


def resized(value: np.ndarray, sizes: Iterator[Any]) -> np.ndarray:
    """If the value may be a shape, one with the next of these numbers and symbols instead."""
    if not holds_sizes(value):
        return value
    items = np.array([next(sizes) for _ in range(value.size)], object).reshape(value.shape)
    return items if has_symbols(items) else value


def has_symbols(value: Any) -> bool:
    """Such a value is a NumPy array of objects, as strings are."""
    is_objects = isinstance(value, np.ndarray) and value.dtype == object
    return is_objects and any(map(jax.export.is_symbolic_dim, value.flat))


def as_sizes(items: Any, tensor: Tensor) -> np.ndarray:
    array = np.array(items, object)
    return array if has_symbols(array) else array.astype(tensor.dtype.numpy)


def as_data(value: Any, tensor: Tensor) -> Array:
    if not has_symbols(value):
        return value
    items = [jnp.asarray(item).astype(tensor.dtype.numpy) for item in value.flat]
    return jnp.stack(items).reshape(value.shape)


class SymbolicTrace(Trace):
    def _compute(self, op: Operation, inputs: list[Any], exact: bool) -> list[Any]:
        rule = op.definition
        if rule.shape_only:
            return [as_sizes(op.kernel(inputs, np, self), op.outputs[0])]
        if not any(map(has_symbols, inputs)):
            return super()._compute(op, inputs, exact)
        if rule.on_sizes and all(is_concrete(x) and x.size <= _MOST_SIZES for x in inputs):
            with contextlib.suppress(jax.errors.InconclusiveDimensionOperation):
                if all(t.dtype.is_integer for t in op.outputs):
                    return self._on_sizes(op, inputs)
        # Blocks get their sizes as they are: they may decide shapes inside, or the trips of a loop.
        blocks = op.primal.blocks
        kept = {t for block in blocks for t in block.captured}
        static = rule.static_inputs(op)
        inputs = [
            x if i in static or t in kept else as_data(x, t)
            for i, (t, x) in enumerate(zip(op.inputs, inputs))
        ]
        return self._traced(op, inputs)

    def _on_sizes(self, op: Operation, inputs: list[Any]) -> list[Any]:
        found = op.kernel(inputs, np, self)
        return list(map(as_sizes, found if isinstance(found, list) else [found], op.outputs))

    def result(self, value: Any, tensor: Tensor) -> Any:
        return as_data(value, tensor)

"""An op whose kernel needs JAX, as jaxprs that each serve a family of shapes."""

from __future__ import annotations

import contextlib
from typing import Any

import jax
import numpy as np

from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array
from tf1compat.runtime import staging
from tf1compat.runtime.evaluator import Slot
from tf1compat.runtime.interpreter.jaxprs import Routine
from tf1compat.runtime.symbolic import SymbolicTrace, holds_sizes, resized
from tf1compat.runtime.trace import Trace

_MOST_VARIANTS = 32


class _Variant:
    """One trace. Its `pattern` has a number or a symbol's name for each size in the arguments."""

    def __init__(self, op: Operation, arguments: _Arguments, pattern: list[int | str]) -> None:
        self.pattern = pattern
        names = sorted({size for size in pattern if isinstance(size, str)})
        symbols = dict(zip(names, jax.export.symbolic_shape(",".join(names)))) if names else {}
        sizes = iter([symbols.get(size, size) for size in pattern])  # type: ignore[arg-type]
        blanks = [
            jax.ShapeDtypeStruct([next(sizes) for _ in x.shape], x.dtype) for x in arguments.leaves
        ]
        fixed = {i: resized(value, sizes) for i, value in arguments.fixed.items()}
        keys, count, layout = op.written_state(), len(op.inputs), arguments.layout

        def function(*leaves: Array) -> Any:
            state, given = jax.tree.unflatten(layout, leaves)
            trace = (SymbolicTrace if names else Trace)(dict(zip(keys, state)))
            inputs: dict[int, Any] = given | fixed
            for index in op.definition.ref_inputs(op):
                inputs[index] = trace.own(op.inputs[index].variable)  # type: ignore[arg-type]
            results = trace.compute(op, [inputs[index] for index in range(count)])
            results, self.checks = [*map(trace.result, results, op.outputs)], trace.checks
            return results, [trace.state[key] for key in keys], trace.failure

        traced, results = jax.make_jaxpr(function, return_shape=True)(*blanks)
        self.layout: Any = jax.tree.structure(results)
        try:
            self.bound = Routine(traced).bound
        except (TypeError, KeyError):  # JAX's random keys, or parameters that a later JAX added.
            if names:
                raise
            compiled = jax.jit(lambda *leaves: jax.tree.leaves(function(*leaves)))
            self.bound = lambda sizes: compiled

    def match(self, sizes: list[int]) -> dict[str, int] | None:
        """Sizes 0 and 1 never stand for a symbol, because kernels treat them specially."""
        found: dict[str, int] = {}
        for wanted, size in zip(self.pattern, sizes):
            if wanted != size and (
                type(wanted) is int or size < 2 or found.setdefault(wanted, size) != size  # type: ignore[arg-type]
            ):
                return None
        return found


class _Arguments:
    def __init__(self, state: list[Array], inputs: list[Any], static: set[int]) -> None:
        self.fixed = {index: inputs[index] for index in static}
        given = {i: x for i, x in enumerate(inputs) if i not in static and not isinstance(x, Slot)}
        self.leaves, self.layout = jax.tree.flatten((state, given))
        self.sizes = [size for leaf in self.leaves for size in leaf.shape]
        kind = [self.layout, *[leaf.ndim for leaf in self.leaves]]
        for value in self.fixed.values():
            self.sizes += value.ravel().tolist() if holds_sizes(value) else ()
            kind += value.shape, holds_sizes(value) or value.tobytes()
        self.kind = tuple(kind)


class TracedOp:
    def __init__(self, op: Operation) -> None:
        self.op, self._keys = op, op.written_state()
        self._variants: list[tuple[Any, _Variant]] = []
        self._generalises = True
        static = set(staging.static_inputs(op))
        self._static = {i for i, t in enumerate(op.inputs) if t in static or t.value_dtype.on_host}
        if op.primal.blocks and op.primal is not op:
            # A differentiated loop needs its counters to find its length.
            counters = (i for i, t in enumerate(op.inputs) if t.dtype.is_integer and t.dims == ())
            self._static.update(i for i in counters if op.inputs[i].variable is None)

    def __call__(self, run: Any, inputs: list[Any]) -> list[Any]:
        arguments = _Arguments([run.peek(key) for key in self._keys], inputs, self._static)
        variant, sizes = self._variant(arguments)
        found = variant.bound(sizes)(*arguments.leaves)
        results, state, failure = variant.layout.unflatten(map(np.asarray, found))
        for key, value in zip(self._keys, state):
            if value is not None:
                run.own(key).write(value)
        if failure is not None and failure[0]:
            check = variant.checks[failure[0] - 1]
            raise check.error.of(check.message(failure), check.op)
        return results

    def _variant(self, arguments: _Arguments) -> tuple[_Variant, dict[str, int]]:
        earlier = None
        for kind, variant in reversed(self._variants):
            if kind == arguments.kind:
                if (sizes := variant.match(arguments.sizes)) is not None:
                    return variant, sizes
                earlier = earlier or variant
        made = None
        if earlier and self._generalises:
            # Whatever fails here either needs real sizes, or fails again below.
            with contextlib.suppress(Exception):
                made = _Variant(self.op, arguments, _generalised(earlier.pattern, arguments.sizes))
        if made is None:
            made = _Variant(self.op, arguments, list(arguments.sizes))
            self._generalises = earlier is None
        self._variants = [*self._variants[1 - _MOST_VARIANTS :], (arguments.kind, made)]
        return made, made.match(arguments.sizes) or {}


def _generalised(pattern: list[int | str], sizes: list[int]) -> list[int | str]:
    """Sizes that changed become symbols: the same one, if they changed in the same way."""
    names: dict[Any, str] = {}
    return [
        new if old == new or new < 2 else names.setdefault((old, new), f"n{len(names)}")
        for old, new in zip(pattern, sizes)
    ]

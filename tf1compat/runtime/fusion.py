"""A bound on what XLA's CPU compiler may fuse.

It copies a cheap op into each of its consumers. Along a chain, such as a cell called in a Python
loop, that takes time by the square of the length. Short fusions also repeat, and compile once.
"""

from __future__ import annotations

from typing import Any

import jax

from tf1compat.graph.nodes import Operation, Tensor

_SMALL = 1 << 14  # Elements. Storing such a result costs next to nothing, as it stays in the cache.
_MOST_OPS_IF_SMALL, _MOST_OPS = 12, 64


class FusionBudget:
    def __init__(self) -> None:
        # The ops in each tensor's expression, with those that it uses twice counted twice.
        self._ops: dict[Tensor, int] = {}

    def bounded(self, op: Operation, results: list[Any]) -> list[Any]:
        """The op's results, behind a barrier if their expressions have grown too large."""
        if op.primal.definition.heavy or op.primal.blocks:
            return results
        count, results = 1 + sum(self._ops.get(t, 0) for t in op.inputs), list(results)
        for index, (tensor, value) in enumerate(zip(op.outputs, results)):
            if isinstance(value, jax.core.Tracer):
                is_small = type(value.size) is not int or value.size <= _SMALL
                if count > (_MOST_OPS_IF_SMALL if is_small else _MOST_OPS):
                    results[index] = jax.lax.optimization_barrier(value)
                else:
                    self._ops[tensor] = count
        return results

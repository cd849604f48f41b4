"""Finding what a library function left in the graph, so as to write it as one call.

A pattern is spelled as nested calls of op types. A name binds whatever is there, `_` ignores it,
a number must be that constant, and `(name := pattern)` does both. If the library changes and a
pattern no longer fits, the ops are written one by one, and the program is still right.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.migrate.export.values import Value, parsed

IDIOMS: dict[str, list[tuple[ast.expr, Callable[..., Any]]]] = defaultdict(list)
_SAME_TYPE = {"AddV2": "Add", "BiasAdd": "Add", "FusedBatchNormV3": "FusedBatchNorm"}


class Match:
    """Has the Value for each name in the pattern as an attribute."""

    def __init__(self, run: Any, op: Operation) -> None:
        self.run, self.op = run, op
        self.tensors: dict[str, Tensor] = {}
        self._values: dict[str, Value] = {}

    def __getattr__(self, name: str) -> Value:
        return self._values[name]

    def _bind(self, name: str, tensor: Tensor, value: Value) -> bool:
        self.tensors.setdefault(name, tensor)
        first = self._values.setdefault(name, value)
        return first is value or (first.dims == () and first.known == value.known is not None)

    def fits(self, pattern: Any, tensor: Tensor, value: Value) -> bool:
        if isinstance(pattern, ast.Name):
            return pattern.id == "_" or self._bind(pattern.id, tensor, value)
        if isinstance(pattern, ast.Constant):
            return value.constant is not None and bool(np.all(value.constant == pattern.value))
        if isinstance(pattern, ast.NamedExpr):
            named = self._bind(pattern.target.id, tensor, value)
            return named and self.fits(pattern.value, tensor, value)
        while tensor.op.type == "Identity" and self._is_open(tensor):
            tensor = tensor.op.inputs[0]
        return self._is_open(tensor) and self.fits_op(pattern, tensor.op)

    def _is_open(self, tensor: Tensor) -> bool:
        return tensor not in self.run.opaque and bool(self.run.operands.get(tensor.op))

    def fits_op(self, pattern: Any, op: Operation) -> bool:
        if _SAME_TYPE.get(op.type, op.type) != pattern.func.id:
            return False
        if op.type == "BiasAdd" and op.attrs["data_format"] != "NHWC":
            return False
        if (
            op.type == "MatMul"
            and pattern.args
            and (op.attrs["transpose_a"] or op.attrs["transpose_b"])
        ):
            return False
        parts = zip(pattern.args, op.inputs, self.run.operands[op])
        is_whole = len(pattern.args) in (0, len(op.inputs))
        return is_whole and all(self.fits(*part) for part in parts)


def match(run: Any, pattern: str, tensor: Tensor) -> Match | None:
    found = Match(run, tensor.op)
    return found if found.fits(parsed(pattern), tensor, run.value(tensor)) else None


def idiom(*patterns: str) -> Callable[[Any], Any]:
    """The function takes a Match, and returns what an emitter would, or None to decline."""

    def register(function: Any) -> Any:
        for pattern in (parsed(" ".join(text.split())) for text in patterns):
            IDIOMS[pattern.func.id].append((pattern, function))  # type: ignore[attr-defined]
        return function

    return register


def apply(run: Any, op: Operation) -> Any:
    for pattern, function in IDIOMS.get(_SAME_TYPE.get(op.type, op.type), ()):
        found = Match(run, op)
        if found.fits_op(pattern, op) and (result := function(found)):
            return result
    return None

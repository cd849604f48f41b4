"""tf.profiler's counts of parameters and arithmetic, which need only the graph."""

from __future__ import annotations

import math
from types import SimpleNamespace
from typing import Any

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import shapes
from tf1compat.graph.nodes import Operation
from tf1compat.graph.scopes import GraphKeys, get_default_graph

_PARAMETERS, _ARITHMETIC = {"select": ["params"]}, {"select": ["float_ops"]}
_ONE_AN_OUTPUT = {"Add", "BiasAdd", "Sub", "Mul", "RealDiv", "Maximum", "Minimum", "Pow", "Square"}
_ONE_AN_OUTPUT |= {"Neg", "Log", "Reciprocal", "Less", "Greater", "Equal"}


class ProfileOptionBuilder:
    """Builds the options of `profile`."""

    trainable_variables_parameter = staticmethod(_PARAMETERS.copy)
    float_operation = staticmethod(_ARITHMETIC.copy)

    def __init__(self, options: dict[str, Any] | None = None) -> None:
        self._options = dict(options or {})

    def with_empty_output(self) -> ProfileOptionBuilder:
        self._options["output"] = "none"
        return self

    def build(self) -> dict[str, Any]:
        return dict(self._options)


def _arithmetic(op: Operation) -> int:
    """A multiplication and an addition count as two. An op with an unknown size counts as none."""
    if not op.outputs or not all(shapes.is_full(t.dims) for t in op.inputs + op.outputs):
        return 0
    result, *given = (tensor.shape.as_list() for tensor in [op.outputs[0], *op.inputs])
    match op.type:
        case "MatMul":
            each = 2 * given[0][0 if op.attrs["transpose_a"] else 1]
        case "Conv2D":
            each = 2 * math.prod(given[1][:3])
        case "DepthwiseConv2dNative":
            each = 2 * math.prod(given[1][:2])
        case "MaxPool" | "AvgPool":
            each = math.prod(op.attrs["ksize"])
        case "Softmax":
            each = 5
        case _:
            each = op.type in _ONE_AN_OUTPUT
    return each * math.prod(result)


@declare(ignores="run_meta op_log cmd")
def profile(
    graph: Any = None,
    run_meta: Any = None,
    op_log: Any = None,
    cmd: str = "scope",
    options: Any = 0,
) -> Any:
    """Counts the parameters or the arithmetic of a graph."""
    graph, options = graph or get_default_graph(), options or _PARAMETERS
    if options.get("select") == _PARAMETERS["select"]:
        variables = graph.get_collection(GraphKeys.TRAINABLE_VARIABLES)
        total, counts = "total_parameters", {v.op: v.shape.num_elements() or 0 for v in variables}
    elif options.get("select") == _ARITHMETIC["select"]:
        total, counts = "total_float_ops", {op: _arithmetic(op) for op in graph.get_operations()}
    else:
        raise unsupported("profiles of time or memory", "Use `tf1compat run --profile`.")
    if options.get("output") != "none":
        rows = sorted(f"  {op.name}: {count:,}" for op, count in counts.items() if count)
        print(f"{total}: {sum(counts.values()):,}", *rows, sep="\n")
    return SimpleNamespace(
        **{"total_parameters": 0, "total_float_ops": 0, total: sum(counts.values())}
    )


def print_model_analysis(
    graph: Any,
    run_meta: Any = None,
    op_log: Any = None,
    tfprof_cmd: str = "scope",
    tfprof_options: Any = 0,
) -> Any:
    """`profile`, under its earlier name and parameters."""
    return profile(graph, run_meta, op_log, tfprof_cmd, tfprof_options)

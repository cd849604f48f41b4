"""map_fn, scan, the folds and hessians. Each is one Scan over the first axis of its elements."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.arrays.gathering import gather
from tf1compat.ops.control.loops import counted_as_loop, scan_over
from tf1compat.ops.control.ordering import identity, stop_gradient
from tf1compat.ops.derivatives.gradients import gradients
from tf1compat.ops.naming import named

Function = Callable[..., Any]


def _sequences(fn: Function, elems: Any) -> Any:
    if not callable(fn):
        raise TypeError("fn must be callable.")
    if hasattr(elems, "dense_shape"):
        raise TypeError("To map over the values of a sparse tensor, pass its `values`.")
    elems = nest.map_structure(lambda x: convert_to_tensor(x, name="elem"), elems)
    if any(x.rank == 0 for x in nest.flatten(elems)):
        raise ValueError("elems must be 1+ dimensional Tensors, not scalars")
    return elems


def _finished(results: Any, back_prop: bool) -> Any:
    with get_default_graph().counted_as(0):
        if len(nest.flatten(results)) > 1:  # So that each can be waited for on its own.
            results = nest.map_structure(identity, results)
        return results if back_prop else nest.map_structure(stop_gradient, results)


@declare(ignores="parallel_iterations swap_memory infer_shape")
def map_fn(
    fn: Function,
    elems: Any,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    name: str | None = None,
) -> Any:
    """The results of `fn` for each row of `elems`, stacked."""
    with name_scope(name, "map", nest.flatten(elems)):
        elems = _sequences(fn, elems)
        kinds = dtype or nest.map_structure(lambda x: x.dtype, elems)

        def step(_: Any, slices: Any) -> Any:
            return (), nest.map_structure(_of_type, kinds, fn(slices))

        with counted_as_loop(elems, (), kinds):
            return _finished(scan_over(step, (), elems)[1], back_prop)


def _of_type(dtype: Any, value: Any) -> Any:
    return convert_to_tensor(value, dtypes.as_dtype(dtype))


def vectorized_map(fn: Function, elems: Any) -> Any:
    """Like `map_fn`, but the results may have any type and structure."""
    with name_scope("loop_body", values=nest.flatten(elems)):
        return scan_over(lambda _, slices: ((), fn(slices)), (), _sequences(fn, elems))[1]


def _split_off(elems: Any, reverse: bool) -> tuple[Any, Any]:
    """The element that stands in for a missing initializer, and the others."""
    first, others = (-1, slice(-1)) if reverse else (0, slice(1, None))
    with get_default_graph().counted_as(2 * len(nest.flatten(elems))):
        return (
            nest.map_structure(lambda x: x[first], elems),
            nest.map_structure(lambda x: x[others], elems),
        )


@declare(ignores="parallel_iterations swap_memory infer_shape")
def scan(
    fn: Function,
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    reverse: bool = False,
    name: str | None = None,
) -> Any:
    """Every running total that `fn` makes from the rows of `elems`, stacked."""
    with name_scope(name, "scan", nest.flatten(elems)):
        elems = _sequences(fn, elems)
        first, elems = _split_off(elems, reverse) if initializer is None else (initializer, elems)

        def step(total: Any, slices: Any) -> Any:
            result = nest.map_structure(lambda a, b: _of_type(a.dtype, b), total, fn(total, slices))
            return result, result

        def completed(start: Any, later: Any) -> Any:
            return joining.concat([later, start[None]] if reverse else [start[None], later], 0)

        with counted_as_loop(elems, first, first):
            results = scan_over(step, first, elems, reverse)[1]
        if initializer is None:
            with get_default_graph().counted_as(2 * len(nest.flatten(first))):
                results = nest.map_structure(completed, first, results)
        return _finished(results, back_prop)


def _fold(default_name: str, reverse: bool) -> Function:
    @declare(ignores="parallel_iterations swap_memory")
    def fold(
        fn: Function,
        elems: Any,
        initializer: Any = None,
        parallel_iterations: int = 10,
        back_prop: bool = True,
        swap_memory: bool = False,
        name: str | None = None,
    ) -> Any:
        with name_scope(name, default_name, nest.flatten(elems)):
            elems = _sequences(fn, elems)
            if initializer is None:
                initializer, elems = _split_off(elems, reverse)
            with counted_as_loop(elems, initializer, ()):
                total, _ = scan_over(lambda a, x: (fn(a, x), ()), initializer, elems, reverse)
            return _finished(total, back_prop)

    start = "last" if reverse else "first"
    return named(fold, default_name, f"Combine the rows of `elems` with `fn`, from the {start} on.")


foldl, foldr = _fold("foldl", reverse=False), _fold("foldr", reverse=True)


@declare(ignores="colocate_gradients_with_ops gate_gradients aggregation_method")
def hessians(
    ys: Any,
    xs: Any,
    name: str = "hessians",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: Any = None,
) -> list[Any]:
    """For each of `xs`, the second derivatives of the sum of `ys`."""

    def hessian(x: Any, slope: Any) -> Any:
        flat, sizes = shaping.reshape(slope, [-1]), shaping.shape(x)

        def row(index: Any) -> Any:
            return convert_to_tensor(gradients(gather(flat, index), x)[0])

        rows = map_fn(row, sources.range_(shaping.size(x)), flat.dtype)
        return shaping.reshape(rows, joining.concat([sizes, sizes], 0))

    xs = list(xs) if isinstance(xs, list | tuple) else [xs]
    return list(map(hessian, xs, gradients(ys, xs, name=name)))

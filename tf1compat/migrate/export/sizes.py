"""Shapes stay Python numbers: `tf.stack([tf.shape(x)[0], -1])` becomes `(x.shape[0], -1)`."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import registry
from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export.values import Value, code, constant, lift, listed, literal, type_name

_MOST_ITEMS = 16
# These only move their first input's elements about, or in the last two, all inputs' elements.
_MOVING = """StridedSlice Slice Unpack Gather GatherV2 ExpandDims Reshape Squeeze ReverseV2
Transpose Cast Pack ConcatV2""".split()
_ARITHMETIC = {"Add": np.add, "AddV2": np.add, "Sub": np.subtract, "Mul": np.multiply}
_ARITHMETIC["FloorDiv"] = np.floor_divide


def items_of(value: Value) -> Any:
    """The elements of a few integers, each an int or a Value. None if they are not at hand."""
    if value.items is not None or value.dtype is None or value.dtype.kind != "i":
        return value.items
    if value.constant is not None:
        return value.constant.astype(object) if value.constant.size <= _MOST_ITEMS else None
    return _objects([value]).reshape(()) if value.dims == () else None


def _objects(items: list[Any]) -> np.ndarray:
    return np.fromiter(items, object, len(items))


def entries(vector: Value) -> list[Any]:
    items = items_of(vector)
    if items is not None:
        return list(items.flat)
    return [code(f"{vector}[{i}]", dims=()) for i in range((vector.dims or [0])[0] or 0)]


def _nested(items: Any, convert: Any) -> Value:
    if not isinstance(items, np.ndarray):
        return convert(lift(items))
    return code(f"({listed(_nested(item, convert) for item in items)})")


def from_items(items: np.ndarray, dtype: Any) -> Value:
    if not any(isinstance(item, Value) for item in items.flat):
        return constant(items.astype(dtype))
    if not items.ndim:
        return items.item()
    return code(f"jnp.array({_nested(items, lift)}, dtype={type_name(dtype)})", items=items)


def shape_of(x: Value) -> Value:
    if x.dims is None:
        return code(f"jnp.array({x}.shape)", dims=(None,))
    scalar = {"dims": (), "dtype": np.dtype(np.int32)}
    sizes = [code(f"{x}.shape[{i}]", **scalar) if n is None else n for i, n in enumerate(x.dims)]
    return from_items(_objects(sizes), np.int32)


def _measured(items: Any) -> Value | None:
    """The array whose shape these are, if there is one."""
    for item in items.flat if items.ndim == 1 else ():
        if isinstance(item, Value) and item.form.startswith("_0.shape["):
            x = item.args[0]
            own = [(f"_0.shape[{i}]", x) if n is None else n for i, n in enumerate(x.dims or ())]
            if own == [(i.form, *i.args) if isinstance(i, Value) else i for i in items]:
                return x
    return None


def static(value: Value) -> Value:
    """As Python numbers and tuples. If computed data is behind them, that rules out jax.jit."""
    if value.is_python:
        return value
    items = value.constant if value.constant is not None else value.items
    if value.form == "jnp.array(_0.shape)":
        result = code(f"{value.args[0]}.shape")
    elif items is None:
        convert = "{}.item()" if value.dims == () else "{}.tolist()"
        result = code(convert.format(value), needs_data=True, op=value.op)
    elif items.dtype == object and (x := _measured(items)):
        result = code(f"{x}.shape")
    elif value.constant is not None and items.ndim == 1:
        result = literal(tuple(items))
    else:
        result = _nested(items, static)
    result.is_python, result.dims, result.dtype = True, value.dims, value.dtype
    result.constant, result.items = value.constant, value.items
    return result


def fixed(item: int | Value) -> Value:
    return static(lift(item))


def on_items(op: Operation, inputs: list[Value]) -> list[Value] | None:
    """The results of an op on shapes, worked out element by element."""
    if not op.outputs or not op.outputs[0].dtype.is_integer:
        return None
    given = [items_of(value) for value in inputs]
    if not given or any(items is None for items in given):
        return None
    if op.type in _MOVING:
        results = _moved(op, inputs, given)
    elif op.type in _ARITHMETIC and any(items.ndim for items in given):
        results = [_ARITHMETIC[op.type](*given)]
    elif op.type == "Prod" and given[0].ndim == 1 and len(given[0]) and not op.attrs["keep_dims"]:
        results = [_objects([np.multiply.reduce(given[0])]).reshape(())]
    else:
        return None
    dtype = op.outputs[0].dtype.numpy
    return results and [from_items(items, dtype) for items in results]


def _moved(op: Operation, inputs: list[Value], given: list[Any]) -> list[Any] | None:
    """The kernel moves the numbers of the items, and so says where each ends up."""
    count = {"Pack": len(inputs), "ConcatV2": len(inputs) - 1}.get(op.type, 1)
    if any(value.constant is None for value in inputs[count:]):
        return None
    pool: list[Any] = []
    numbered = []
    for items in given[:count]:
        numbered.append(len(pool) + np.arange(items.size).reshape(items.shape))
        pool += items.flat
    arguments = [*numbered, *(value.constant for value in inputs[count:])]
    assert op.definition.kernel is not None
    moved = registry.call(op.definition.kernel, op, arguments, xp=np, run=None)
    each = map(np.asarray, moved if isinstance(moved, list) else [moved])
    return [_objects([pool[i] for i in places.flat]).reshape(places.shape) for places in each]

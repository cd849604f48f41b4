"""The optimizers' steps: TensorFlow's Apply* ops, dense and sparse, for both kinds of variable.

A formula maps the old values of a variable and its slots to their new values. Its other parameters
are named after the op's inputs and attributes. A sparse op runs the same formula on some rows.
"""

from __future__ import annotations

import functools
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.errors import UnimplementedError
from tf1compat.graph import shapes, signatures
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays.scattering import scattered
from tf1compat.ops.math.sorting import ascending_order
from tf1compat.ops.naming import named, snake_case
from tf1compat.ops.variables import state

Formula = Callable[..., tuple[Array, ...]]
_MOST_MARKED = 1 << 20  # Rows. Up to here, clearing a mark for each is quicker than a sort.
# Inputs that the ops call by several names.
_SYNONYMS = {"delta": "grad", "alpha": "lr"}


def _descent(xp: Any, var: Array, *, lr: Array, grad: Array) -> Any:
    return (var - grad * lr,)


def _proximal(xp: Any, var: Array, *, lr: Array, l1: Array, l2: Array, grad: Array) -> Any:
    moved = var - grad * lr
    return (_shrunk(xp, moved, lr * l1) / (1 + l2 * lr),)


def _shrunk(xp: Any, x: Array, amount: Array) -> Array:
    return xp.sign(x) * xp.maximum(abs(x) - xp.maximum(amount, 0), 0)


def _momentum(xp: Any, var: Array, accum: Array, *, lr: Array, grad: Array, **h: Any) -> Any:
    accum = accum * h["momentum"] + grad
    step = grad * lr + accum * h["momentum"] * lr if h["use_nesterov"] else accum * lr
    return var - step, accum


def _adagrad(xp: Any, var: Array, accum: Array, *, lr: Array, grad: Array, **h: Any) -> Any:
    accum = accum + grad * grad if h["update_slots"] else accum
    return var - grad * lr / (xp.sqrt(accum) + h.get("epsilon", 0)), accum


def _proximal_adagrad(xp: Any, var: Array, accum: Array, *, lr: Array, **h: Any) -> Any:
    accum = accum + h["grad"] ** 2
    return *_proximal(xp, var, lr=lr / xp.sqrt(accum), **h), accum


def _dual_averaging(xp: Any, var: Array, total: Array, squares: Array, **h: Any) -> Any:
    total, squares = total + h["grad"], squares + h["grad"] ** 2
    steps = h["global_step"].astype(var.dtype)
    scale = h["l2"] * steps * h["lr"] + xp.sqrt(squares)
    return -h["lr"] * _shrunk(xp, total, h["l1"] * steps) / scale, total, squares


def _toward(average: Array, value: Array, decay: Array) -> Array:
    return average + (value - average) * (1 - decay)


def _adadelta(xp: Any, var: Array, squares: Array, steps: Array, *, grad: Array, **h: Any) -> Any:
    squares = _toward(squares, grad * grad, h["rho"])
    step = xp.sqrt(steps + h["epsilon"]) / xp.sqrt(squares + h["epsilon"]) * grad
    return var - step * h["lr"], squares, _toward(steps, step * step, h["rho"])


def _rms_prop(xp: Any, var: Array, ms: Array, mom: Array, mean: Array = 0, **h: Any) -> Any:
    ms = _toward(ms, h["grad"] ** 2, h["rho"])
    mom = mom * h["momentum"] + h["grad"] * h["lr"] / xp.sqrt(ms - mean * mean + h["epsilon"])
    return var - mom, ms, mom


def _centered_rms_prop(xp: Any, var: Array, mean: Array, ms: Array, mom: Array, **h: Any) -> Any:
    mean = _toward(mean, h["grad"], h["rho"])
    var, ms, mom = _rms_prop(xp, var, ms, mom, mean, **h)
    return var, mean, ms, mom


def _adam(xp: Any, var: Array, m: Array, v: Array, *, grad: Array, **h: Any) -> Any:
    rate = h["lr"] * xp.sqrt(1 - h["beta2_power"]) / (1 - h["beta1_power"])
    m, v = _toward(m, grad, h["beta1"]), _toward(v, grad * grad, h["beta2"])
    direction = _toward(m, grad, h["beta1"]) if h["use_nesterov"] else m
    return var - direction * rate / (xp.sqrt(v) + h["epsilon"]), m, v


def _ada_max(xp: Any, var: Array, m: Array, v: Array, *, grad: Array, **h: Any) -> Any:
    m, v = _toward(m, grad, h["beta1"]), xp.maximum(h["beta2"] * v, abs(grad))
    return var - h["lr"] / (1 - h["beta1_power"]) * (m / (v + h["epsilon"])), m, v


def _ftrl(xp: Any, var: Array, accum: Array, linear: Array, *, grad: Array, **h: Any) -> Any:
    def root(x: Array) -> Array:
        return xp.where(h["lr_power"] == -0.5, xp.sqrt(x), x ** -h["lr_power"])

    grown, pull = accum + grad * grad, grad + 2 * h.get("l2_shrinkage", 0) * var
    linear = linear + (pull - (root(grown) - root(accum)) / h["lr"] * var)
    var = -_shrunk(xp, linear, h["l1"]) / (root(grown) / h["lr"] + 2 * h["l2"])
    return xp.where(abs(linear) > h["l1"], var, 0), grown, linear


FORMULAS: dict[str, Formula] = {
    "GradientDescent": _descent,
    "ProximalGradientDescent": _proximal,
    "Momentum": _momentum,
    "Adagrad": _adagrad,
    "AdagradV2": _adagrad,
    "ProximalAdagrad": _proximal_adagrad,
    "AdagradDA": _dual_averaging,
    "Adadelta": _adadelta,
    "RMSProp": _rms_prop,
    "CenteredRMSProp": _centered_rms_prop,
    "Adam": _adam,
    "AdaMax": _ada_max,
    "Ftrl": _ftrl,
    "FtrlV2": _ftrl,
}


def _totals_by_index(xp: Any, values: Array, indices: Array, rows: int | None = None) -> Array:
    """For each row, the sum of all rows with its index. Unlike tf.unique, this keeps the shape."""
    if not indices.size:
        return values
    if xp is np:
        groups = np.unique(indices, return_inverse=True)[1]
    elif rows is not None and rows <= _MOST_MARKED:  # Equal indices find the same mark.
        marks = xp.arange(indices.size, dtype=np.int32)
        groups = scattered(xp, xp.zeros(rows, np.int32), indices, marks, "set")[indices]
    else:
        order = ascending_order(xp, indices)
        ranks = xp.cumsum(xp.diff(indices[order], prepend=indices[order[:1]]) != 0)
        groups = xp.zeros_like(ranks).at[order].set(ranks)
    return scattered(xp, xp.zeros_like(values), groups, values)[groups]


define("TotalsByIndex", _totals_by_index, rules.same, heavy=True)


def totals_by_index(values: Tensor, indices: Tensor) -> Tensor:
    return record("TotalsByIndex", [values, indices], [values.dtype.base_dtype]).outputs[0]


def _input_names(op_type: str) -> list[str]:
    signature = signatures.signature_of(op_type)
    assert signature is not None, op_type
    return [argument.name for argument in signature.inputs]


def _ref_positions(op: Operation) -> list[int]:
    signature = signatures.signature_of(op.type.removeprefix("Resource"))
    assert signature is not None, op.type
    return [position for position, argument in enumerate(signature.inputs) if argument.is_ref]


def parts(op: Operation, inputs: Any) -> tuple[Any, dict[str, Any]]:
    """The variable with its slots, and the other inputs by name."""
    count, names = len(_ref_positions(op)), _input_names(op.type)
    rest = zip(names[count:], inputs[count:])
    return inputs[:count], {_SYNONYMS.get(name, name): value for name, value in rest}


def _step(formula: Formula, xp: Any, op: Operation, *inputs: Any) -> None:
    refs, given = parts(op, inputs)
    held, rows = [ref.read() for ref in refs], given.pop("indices", None)
    shape = held[0].shape if rows is None else (*rows.shape, *held[0].shape[1:])
    require(given["grad"].shape == shape, "var and grad do not have the same shape")
    for name, value in given.items():
        require(name == "grad" or value.shape == (), f"{name} is not a scalar")
    if rows is not None:  # Repeated rows all get the same new value.
        rules.check_indices(xp, rows, len(held[0]))
        given["grad"] = _totals_by_index(xp, given["grad"], rows, len(held[0]))
        held = [xp.take(table, rows, 0, mode="clip") for table in held]
    switches = {key: op.attrs[key] for key in ("use_nesterov", "update_slots") if key in op.attrs}
    for ref, old, new in zip(refs, held, formula(xp, *held, **given, **switches), strict=True):
        if rows is None:
            ref.write(new.astype(old.dtype))
        else:
            ref.scatter(rows, new.astype(old.dtype))


def _step_shape(op: Operation, *inputs: Tensor) -> Dims:
    refs, given = parts(op, inputs)
    dims, grad = rules.merged(*refs), given.pop("grad")
    if given.pop("indices", None) is not None:
        shapes.merge(dims and (None, *dims[1:]), grad.dims)
    else:
        dims = shapes.merge(dims, grad.dims)
    for scalar in given.values():
        rules.ranked(scalar, 0)
    return dims


def _distinct(xp: Any, indices: Array) -> Array:
    """TensorFlow takes a step for each time that an index occurs. Ours would take one in all."""
    problem = "tf1compat does not support a repeated index in a SparseApply op. Add up its rows."
    require(xp.diff(xp.sort(indices)).all(), problem, error=UnimplementedError)
    return indices


define("Distinct", _distinct, rules.same)


def _builder(op_type: str) -> Callable[..., Any]:
    def build(*arguments: Any, **options: Any) -> Any:
        names = _input_names(op_type)
        options.update(zip([*names, "use_locking"], arguments))
        if "indices" in names:
            indices = convert_to_tensor(options["indices"])
            options["indices"] = record("Distinct", [indices], [indices.dtype]).outputs[0]
            indices.graph.op_count -= 1
        return apply(op_type, *[options.pop(key) for key in names], **options)

    return named(build, f"raw.{snake_case(op_type)}", f"One step of {op_type} on a variable.")


# The ops as functions: apply_adam, resource_sparse_apply_ftrl_v2 and so on.
raw = types.SimpleNamespace()
for _name, _formula in FORMULAS.items():
    for _prefix in ("Apply", "SparseApply", "ResourceApply", "ResourceSparseApply"):
        if (_type := _prefix + _name) in signatures.table():
            _kernel = functools.partial(_step, _formula)
            state.define_update(_type, _kernel, _step_shape, refs=_ref_positions)
            setattr(raw, snake_case(_type), _builder(_type))


def apply_step(rule: str, variables: list[Any], indices: Any, **named: Any) -> Any:
    """The op for `rule` that suits these variables, on the rows `indices` unless that is None."""
    is_ref = variables[0].dtype.is_ref
    op_type = "Resource" * (not is_ref) + "Sparse" * (indices is not None) + f"Apply{rule}"
    named["indices"] = indices
    rest = [named.pop(_SYNONYMS.get(key, key)) for key in _input_names(op_type)[len(variables) :]]
    named.pop("indices", None)
    return apply(op_type, *(variable.handle for variable in variables), *rest, **named)

"""The tf.assert_* family. What is known to fail while the graph is built fails then."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.folding import static_value
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.scopes import control_dependencies, get_default_graph, name_scope
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.control import debugging, ordering
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.sparsity.sparse import convert_to_tensor_or_sparse_tensor

_COMPARISONS: dict[str, Callable[..., Tensor]] = {
    "==": elementwise.equal,
    "!=": elementwise.not_equal,
    "<": elementwise.less,
    "<=": elementwise.less_equal,
    ">": elementwise.greater,
    ">=": elementwise.greater_equal,
}


def _assert_all(holds: Tensor, data: Sequence[Any], summarize: Any, message: Any) -> Operation:
    data = [*([] if message is None else [message]), *data]
    condition = reductions.reduce_all(holds)
    if static_value(condition) is not None and not static_value(condition):
        known = (static_value(item) if isinstance(item, Tensor) else item for item in data)
        raise InvalidArgumentError.of("\n".join(str(item) for item in known if item is not None))
    return debugging.Assert(condition, data, summarize)


def _shown(**tensors: Tensor) -> list[Any]:
    return [item for label, x in tensors.items() for item in (f"{label} ({x.name}) = ", x)]


def _compared(
    label: str, symbol: str, x: Any, y: Any, data: Any, summarize: Any, message: Any, name: Any
) -> Operation:
    with name_scope(name, f"assert_{label}", [x, y]):
        x, y = convert_to_tensor(x, name="x"), convert_to_tensor(y, name="y")
        if data is None:
            data = [f"Condition x {symbol} y did not hold element-wise:", *_shown(x=x, y=y)]
        return _assert_all(_COMPARISONS[symbol](x, y), data, summarize, message)


def assert_equal(
    x: Any, y: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x == y` everywhere."""
    return _compared("equal", "==", x, y, data, summarize, message, name)


def assert_none_equal(
    x: Any, y: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x != y` everywhere."""
    return _compared("none_equal", "!=", x, y, data, summarize, message, name)


def assert_less(
    x: Any, y: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x < y` everywhere."""
    return _compared("less", "<", x, y, data, summarize, message, name)


def assert_less_equal(
    x: Any, y: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x <= y` everywhere."""
    return _compared("less_equal", "<=", x, y, data, summarize, message, name)


def assert_greater(
    x: Any, y: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x > y` everywhere."""
    return _compared("greater", ">", x, y, data, summarize, message, name)


def assert_greater_equal(
    x: Any, y: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x >= y` everywhere."""
    return _compared("greater_equal", ">=", x, y, data, summarize, message, name)


def _signed(
    label: str, symbol: str, x: Any, data: Any, summarize: Any, message: Any, name: Any
) -> Operation:
    with name_scope(name, f"assert_{label}", [x]):
        x = convert_to_tensor(x, name="x")
        if data is None:
            data = [f"Condition x {symbol} 0 did not hold element-wise:", *_shown(x=x)]
        x.graph.op_count += 2  # TensorFlow goes through the comparison of two tensors.
        return _assert_all(_COMPARISONS[symbol](x, 0), data, summarize, message)


def assert_positive(
    x: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x > 0` everywhere."""
    return _signed("positive", ">", x, data, summarize, message, name)


def assert_negative(
    x: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x < 0` everywhere."""
    return _signed("negative", "<", x, data, summarize, message, name)


def assert_non_negative(
    x: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x >= 0` everywhere."""
    return _signed("non_negative", ">=", x, data, summarize, message, name)


def assert_non_positive(
    x: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless `x <= 0` everywhere."""
    return _signed("non_positive", "<=", x, data, summarize, message, name)


def assert_near(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike = None,
    atol: TensorLike = None,
    data: Any = None,
    summarize: int | None = None,
    message: str | None = None,
    name: str | None = None,
) -> Operation:
    """Fails unless `x` is within `atol + rtol * abs(y)` of `y` everywhere."""
    with name_scope(name, "assert_near", [x, y]):
        x = convert_to_tensor(x, name="x")
        y = convert_to_tensor(y, x.dtype, "y")
        default = 10 * np.finfo(x.dtype.numpy).eps
        rtol, atol = (default if tolerance is None else tolerance for tolerance in (rtol, atol))
        if data is None:
            data = [f"x and y not equal to tolerance rtol = {rtol}, atol = {atol}"]
            data += _shown(x=x, y=y)
        close = abs(x - y) < atol + rtol * abs(y)
        return _assert_all(close, data, summarize, message)


def _ranked(
    relation: str, x: Any, rank: Any, data: Any, summarize: Any, message: Any, name: Any
) -> Operation:
    with name_scope(name, "assert_rank" + relation.replace(" ", "_"), [x]):
        x, ranks = convert_to_tensor_or_sparse_tensor(x), rank if relation == " in" else [rank]
        for each in (each for each in ranks if type(each) is not int):
            each = convert_to_tensor(each)
            if each.dims:
                raise ValueError("Rank must be a scalar.")
            if each.dtype.base_dtype is not dtypes.int32 and not isinstance(rank, np.integer):
                raise TypeError(f"A rank must be of type {dtypes.int32}, but is {each!r}.")
        wanted = convert_to_tensor(rank, "int32")
        holds = _COMPARISONS[">=" if relation == " at least" else "=="](shaping.rank(x), wanted)
        holds = reductions.reduce_any(holds) if relation == " in" else holds
        demand = f"Tensor {getattr(x, 'name', '')} must have rank{relation}"
        if static_value(holds) is None:
            if data is None:
                data = [message or "", demand, wanted, "Received shape: ", shaping.shape(x)]
            return debugging.Assert(holds, data, summarize)
        if not static_value(holds):
            raise ValueError(
                f"{message or ''}.  {demand} {static_value(wanted)}.  "
                f"Received rank {x.shape.rank}, shape {x.shape}"
            )
        return ordering.no_op("static_checks_determined_all_ok")


def assert_rank(
    x: Any,
    rank: Any,
    data: Any = None,
    summarize: Any = None,
    message: Any = None,
    name: Any = None,
) -> Operation:
    """Fails unless `x` has exactly this many axes."""
    return _ranked("", x, rank, data, summarize, message, name)


def assert_rank_at_least(
    x: Any,
    rank: Any,
    data: Any = None,
    summarize: Any = None,
    message: Any = None,
    name: Any = None,
) -> Operation:
    """Fails unless `x` has this many axes or more."""
    return _ranked(" at least", x, rank, data, summarize, message, name)


def assert_rank_in(
    x: Any,
    ranks: Any,
    data: Any = None,
    summarize: Any = None,
    message: Any = None,
    name: Any = None,
) -> Operation:
    """Fails unless `x` has one of these numbers of axes."""
    return _ranked(" in", x, list(ranks), data, summarize, message, name)


def _labelled_axes(x: Tensor, labels: Any) -> tuple[Operation, list[tuple[int, Any]]]:
    """A check of the rank, and the axes that have a size or a symbol."""
    labels = [
        int(k) if str(k).isdigit() else k for k in getattr(labels, "as_list", lambda: labels)()
    ]
    is_open = bool(labels) and labels[0] in (..., "*")
    labels = labels[is_open:]
    if ... in labels or "*" in labels:
        raise ValueError(f"Tensor {x.name}: `...` or `*` is only allowed as the first entry.")
    if is_open:
        check = assert_rank_at_least(x, len(labels))
    else:
        check = assert_rank_in(x, [0, 1]) if len(labels) < 2 else assert_rank(x, len(labels))
    axes = enumerate(labels or [1] * (not is_open), -len(labels) * is_open)
    return check, [(axis, label) for axis, label in axes if label not in (None, ".")]


def assert_shapes(
    shapes: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
) -> Operation:
    """Fails unless each tensor has its listed sizes. A symbol stands for one size everywhere."""
    checks, known = [], dict[Any, tuple[Any, str]]()
    with name_scope(name, "assert_shapes"):
        for x, labels in shapes.items() if isinstance(shapes, dict) else shapes:
            if labels is None:
                continue
            ranked, axes = _labelled_axes(x := convert_to_tensor(x), labels)
            checks.append(ranked)
            with control_dependencies([ranked]):
                sizes = shaping.shape(x)
            if not x.rank:  # A scalar counts as a vector of one.
                sizes = joining.concat(
                    [
                        sources.ones(
                            [1 - elementwise.minimum(shaping.size(sizes), 1)], dtypes.int32
                        ),
                        sizes,
                    ],
                    0,
                )
            for axis, label in axes:
                size = x.dims[axis] if x.dims and x.dims[axis] is not None else sizes[axis]
                size = 1 if x.rank == 0 else size
                if isinstance(label, int):
                    known[label] = label, "Specified explicitly"
                origin = f"Specified by tensor {x.name} dimension {axis}"
                wanted, origin = known.setdefault(label, (size, origin))
                subject = f"Tensor {x.name} dimension"
                if not (isinstance(size, int) and isinstance(wanted, int)):
                    told = [message or "", origin, subject, axis, "must have size", wanted]
                    checks.append(
                        debugging.Assert(elementwise.equal(size, wanted), data or told, summarize)
                    )
                elif size != wanted:
                    problem = f"{subject} {axis} must have size {wanted}.  Received size {size}"
                    raise ValueError(f"{message or ''}.  {origin}.  {problem}, shape {x.shape}")
        return ordering.group(*checks)


def assert_scalar(tensor: TensorLike, name: str | None = None, message: Any = None) -> Tensor:
    """The tensor, which must be known to have no axes."""
    tensor = convert_to_tensor(tensor, name=name or "assert_scalar")
    if tensor.dims != ():
        raise ValueError(f"{message or ''}Expected scalar shape, saw shape: {tensor.shape}.")
    return tensor


def assert_type(tensor: Any, tf_type: Any, message: Any = None, name: Any = None) -> Operation:
    """Raises at once unless the tensor has this type."""
    with name_scope(name, "assert_type", [tensor]):
        tensor = convert_to_tensor(tensor, name="tensor")
        if tensor.dtype != tf_type:
            raise TypeError(f"{message or ''}  {tensor.name} must be of type {tf_type}")
        return ordering.no_op("statically_determined_correct_type")


def assert_integer(x: TensorLike, message: str | None = None, name: Any = None) -> Operation:
    """Raises at once unless `x` has an integer type."""
    with name_scope(name, "assert_integer", [x]):
        x = convert_to_tensor(x, name="x")
        if not x.dtype.is_integer:
            raise TypeError(f'{message or ""}  Expected "x" to be integer type.  Found: {x}')
        return ordering.no_op("statically_determined_was_integer")


def assert_same_float_dtype(tensors: Any = None, dtype: Any = None) -> dtypes.DType:
    """The one float type that all the tensors have."""
    found = {t.dtype.base_dtype for t in tensors or () if t is not None}
    found |= {dtypes.as_dtype(dtype)} if dtype else set()
    if len(found) > 1 or not all(kind.is_floating for kind in found):
        raise ValueError(f"Expected the same floating point type, got {found}.")
    return found.pop() if found else dtypes.float32


def assert_proper_iterable(values: Any) -> None:
    """Raises unless this is a collection, and not a tensor, an array or a string."""
    single = isinstance(values, np.ndarray | str | bytes) or hasattr(values, "graph")
    if single or not hasattr(values, "__iter__"):
        raise TypeError(f'Expected "values" to be iterable, and "proper": {type(values)}')


def is_numeric_tensor(tensor: Any) -> bool:
    """Whether this is a tensor of numbers."""
    return isinstance(tensor, Tensor) and not (tensor.dtype.on_host or tensor.dtype.is_bool)


def is_non_decreasing(x: TensorLike, name: str | None = None) -> Tensor:
    """Whether no element is less than the one before it."""
    with name_scope(name, "is_non_decreasing", [x]):
        flat = shaping.reshape(x, [-1])
        return reductions.reduce_all(flat[:-1] <= flat[1:])


def is_strictly_increasing(x: TensorLike, name: str | None = None) -> Tensor:
    """Whether each element is greater than the one before it."""
    with name_scope(name, "is_strictly_increasing", [x]):
        flat = shaping.reshape(x, [-1])
        return reductions.reduce_all(flat[:-1] < flat[1:])


def verify_tensor_all_finite(
    t: Any = None, msg: Any = None, name: Any = None, x: Any = None, message: Any = None
) -> Tensor:
    """The tensor, behind a check for NaNs and infinities."""
    x, message = t if x is None else x, msg if message is None else message
    with name_scope(name, "VerifyFinite", [x]):
        x = convert_to_tensor(x, name="x")
        return ordering.with_dependencies([debugging.check_numerics(x, message)], x)


def add_check_numerics_ops() -> Operation:
    """An op that fails if any float tensor so far holds a NaN or an infinity."""
    checks: list[Tensor] = []
    for op in get_default_graph().get_operations():
        for tensor in op.outputs:
            if tensor.dtype.is_floating and not tensor.dtype.is_ref:
                if op.block is not None:
                    raise ValueError("add_check_numerics_ops is not compatible with control flow.")
                with control_dependencies(checks):
                    checks = [debugging.check_numerics(tensor, tensor.name)]
    return ordering.group(*checks)

"""Recording ops: converting their inputs to tensors and checking types against the signature."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.errors import called_function
from tf1compat.graph import counts, nest, shapes, values
from tf1compat.graph.dtypes import DType, as_dtype
from tf1compat.graph.nodes import Operand, Operation, Tensor, TensorLike
from tf1compat.graph.scopes import get_default_graph, graph_of, name_scope
from tf1compat.graph.signatures import Argument, Signature, normalise, signature_of

_conversions: list[tuple[int, Any, Callable[..., Any]]] = []


def register_tensor_conversion_function(
    base_type: Any, conversion_func: Callable[..., Any], priority: int = 100
) -> None:
    """Teaches `convert_to_tensor` a type. Lower priorities are tried first."""
    _conversions.append((priority, base_type, conversion_func))
    _conversions.sort(key=lambda entry: entry[0])


def is_tensor(x: Any) -> bool:
    """Whether this is a dense or sparse tensor, or a variable."""
    return isinstance(x, Operand) or hasattr(x, "components")


def constant(
    value: Any,
    dtype: Any = None,
    shape: Any = None,
    name: str | None = "Const",
    verify_shape: bool = False,
) -> Tensor:
    """A tensor with a fixed value. Too few values for `shape` are made up for with the last."""
    if isinstance(value, Operand) or _holds_tensors(value):
        raise TypeError("List of Tensors when single Tensor expected")
    array = values.to_array(value, None if dtype is None else as_dtype(dtype).base_dtype)
    if shape is not None:
        array = _filled_to(array, tuple(int(size) for size in shape), verify_shape)
    array.flags.writeable = False
    dtype = as_dtype(array.dtype)
    attrs = {"value": array, "dtype": dtype}
    return _watched(get_default_graph().add("Const", [], [dtype], name, attrs)).outputs[0]


def strict_constant(
    value: Any, dtype: Any = None, shape: Any = None, name: str = "Const"
) -> Tensor:
    """A tensor with a fixed value, which is one number or else just fills `shape`."""
    if shape is not None and np.size(value) not in (1, np.prod(shape := [*map(int, shape)])):
        raise TypeError(f"Expected Tensor's shape: {tuple(shape)}, got {np.shape(value)}.")
    return constant(value, dtype, shape, name)


def _watched(op: Operation, count: int = 0) -> Operation:
    if op.graph.seed is not None:
        counts.watch(op, count, called_function())
    return op


def _filled_to(array: np.ndarray, dims: tuple[int, ...], verify: bool) -> np.ndarray:
    """Too few values are made up for by repeating the last."""
    if verify and array.shape != dims:
        raise TypeError(f"Expected Tensor's shape: {dims}, got {array.shape}.")
    size = int(np.prod(dims))
    if array.size == 1:
        return np.broadcast_to(array.reshape(()), dims)
    if array.size > size:
        raise ValueError(f"Too many elements provided. Needed at most {size}, got {array.size}")
    if array.size == 0:
        return np.zeros(dims, array.dtype)
    return np.pad(array.ravel(), (0, size - array.size), "edge").reshape(dims)


def _holds_tensors(value: Any) -> bool:
    return isinstance(value, list | tuple) and _first_dtype(value) is not None


def _first_dtype(items: Sequence[Any]) -> DType | None:
    for item in items:
        if isinstance(item, Operand):
            return item.dtype.base_dtype  # type: ignore[attr-defined]
        if isinstance(item, list | tuple) and (dtype := _first_dtype(item)):
            return dtype
    return None


def _cast_tensor(dtype: DType, item: Any) -> Any:
    is_other = is_tensor(item) and item.dtype.base_dtype is not dtype
    return apply("Cast", item, DstT=dtype) if is_other else item


def _pack(items: Sequence[Any], dtype: DType, name: str) -> Tensor:
    """A list that mixes tensors and plain values, as one tensor."""
    with name_scope(name, values=items) as scope:
        parts = [convert_to_tensor(item, dtype, str(i)) for i, item in enumerate(items)]
        return apply("Pack", parts, name=scope)


def convert_to_tensor(
    value: TensorLike,
    dtype: Any = None,
    name: str | None = None,
    preferred_dtype: Any = None,
    dtype_hint: Any = None,
    as_ref: bool = False,
) -> Tensor:
    """A tensor for a number, an array, a variable or a nested list of those."""
    dtype = None if dtype is None else as_dtype(dtype).base_dtype
    tensor = value if isinstance(value, Tensor) else None
    if tensor is None:
        tensor = _convert(value, dtype, name, preferred_dtype or dtype_hint, as_ref)
    if dtype is not None and tensor.dtype.base_dtype is not dtype:
        raise ValueError(
            f"Tensor conversion requested dtype {dtype.name} "
            f"for Tensor with dtype {tensor.dtype.name}: {tensor!r}"
        )
    return tensor


def _convert(value: Any, dtype: Any, name: str | None, preferred: Any, as_ref: bool) -> Tensor:
    for _, base_type, function in _conversions:
        if isinstance(value, base_type):
            tensor = function(value, dtype=dtype, name=name, as_ref=as_ref)
            if tensor is not NotImplemented:
                return tensor
    if isinstance(value, list | tuple) and (found := _first_dtype(value)):
        if dtype not in (None, found):
            value = nest.map_structure(functools.partial(_cast_tensor, dtype), value)
        return _pack(value, dtype or found, name or "packed")
    if isinstance(value, shapes.TensorShape):
        if not value.is_fully_defined():
            raise ValueError(f"Cannot convert a partially known TensorShape to a Tensor: {value}")
        return constant(
            value.as_list(),
            dtype or ("int32" if not value.ndims else None),
            name=name or "shape_as_tensor",
        )
    if isinstance(value, shapes.Dimension) and value.value is None:
        raise ValueError(f"Cannot convert an unknown Dimension to a Tensor: {value}")
    if dtype is None and preferred is not None:
        try:
            return constant(value, preferred, name=name)
        except TypeError:
            pass
    return constant(value, dtype, name=name)


def record(
    op_type: str, inputs: Sequence[Tensor], dtypes: Sequence[DType], name: Any = None, **attrs: Any
) -> Operation:
    """Record an op of tf1compat's own, which has no signature to follow."""
    return _watched(graph_of(inputs).add(op_type, inputs, dtypes, name, attrs))


def apply(op_type: str, /, *arguments: Any, name: str | None = None, **attrs: Any) -> Any:
    """Record one of TensorFlow's ops. An attribute given as None keeps its default.

    Returns its output; a list if it can have several; or the Operation if it has none.
    """
    signature = signature_of(op_type)
    assert signature is not None, op_type
    attrs = {k: _attribute(op_type, signature, k, v) for k, v in attrs.items() if v is not None}
    graph = graph_of(arguments)
    count = graph.op_count
    with graph.as_default(), graph.name_scope(name or op_type) as scope:
        inputs: list[Tensor] = []
        for arg, value in zip(signature.inputs, arguments, strict=True):
            inputs += _Input(op_type, signature, arg, attrs).tensors(value)
        attrs = {**signature.defaults, **attrs}
        dtypes = [dtype for arg in signature.outputs for dtype in arg.dtypes(attrs)]
        op = _watched(graph.add(op_type, inputs, dtypes, scope, attrs), count)
    if len(signature.outputs) == 1 and not signature.outputs[0].repeat:
        return op.outputs[0]
    return list(op.outputs) if signature.outputs else op


def _attribute(op_type: str, signature: Signature, name: str, value: Any) -> Any:
    if name.startswith("_"):
        return value
    _, kind, allowed, _ = signature.attrs[name]
    value = normalise(kind, value)
    if kind == "type":
        _check_allowed(value, allowed, name)
    elif kind == "string" and allowed and value not in allowed:
        choices = ", ".join(f'"{choice}"' for choice in allowed)
        raise ValueError(
            f"Attr '{name}' of '{op_type}' Op passed string {value!r} not in: {choices}."
        )
    return value


def _check_allowed(dtype: DType, allowed: list[int], parameter: str) -> None:
    if allowed and dtype.as_datatype_enum not in allowed:
        names = ", ".join(as_dtype(number).name for number in allowed)
        raise TypeError(
            f"Value passed to parameter '{parameter}' has DataType {dtype.name} "
            f"not in list of allowed values: {names}"
        )


class _Input:
    """Converts one input argument, and fills in the attributes that it determines."""

    def __init__(self, op_type: str, signature: Signature, arg: Argument, attrs: Any) -> None:
        self.op_type, self.signature, self.arg, self.attrs = op_type, signature, arg, attrs

    def tensors(self, value: Any) -> list[Tensor]:
        arg, attrs = self.arg, self.attrs
        dtype = attrs.get(arg.dtype) if isinstance(arg.dtype, str) else as_dtype(arg.dtype)
        if not arg.repeat:
            return [self._checked(self._converted(value, dtype, arg.name), dtype)]
        if not isinstance(value, list | tuple):
            raise TypeError(f"Expected list for '{arg.name}' argument to '{self.op_type}' Op.")
        named = [(item, f"{arg.name}_{i}") for i, item in enumerate(value)]
        if arg.repeat is True:
            found = [convert_to_tensor(item, name=name) for item, name in named]
            attrs[arg.dtype] = tuple(tensor.dtype.base_dtype for tensor in found)
            return found
        attrs[arg.repeat] = len(value)
        dtype = dtype or _first_dtype(value)
        found = [self._converted(item, dtype, name) for item, name in named]
        if len({tensor.dtype.base_dtype for tensor in found}) > 1:
            raise TypeError(
                f"Tensors in list passed to '{arg.name}' of '{self.op_type}' Op have types "
                f"[{', '.join(tensor.dtype.name for tensor in found)}] that don't all match."
            )
        return [self._checked(tensor, dtype) for tensor in found]

    def _converted(self, value: Any, dtype: DType | None, name: str) -> Tensor:
        if isinstance(value, Operand):
            return convert_to_tensor(value, name=name, as_ref=self.arg.is_ref)
        preferred = None
        if dtype is None and not self._keeps_its_type(value):
            preferred = self.signature.defaults.get(self.arg.dtype)  # type: ignore[arg-type]
        try:
            return convert_to_tensor(value, dtype, name, preferred)
        except TypeError as error:
            where = f"passed to parameter '{self.arg.name}' of op '{self.op_type}'"
            raise TypeError(f"{error} (The value was {where}.)") from None

    def _keeps_its_type(self, value: Any) -> bool:
        """An array of floats is rounded down where the op takes only integers."""
        if isinstance(value, np.ndarray) and value.dtype.kind == "f":
            allowed = self.signature.attrs[self.arg.dtype].allowed  # type: ignore[index]
            return not allowed or not all(as_dtype(number).is_integer for number in allowed)
        return hasattr(value, "dtype")

    def _checked(self, tensor: Tensor, dtype: DType | None) -> Tensor:
        arg, found = self.arg, tensor.dtype.base_dtype
        if arg.is_ref and not tensor.dtype.is_ref:
            raise TypeError(
                f"'{self.op_type}' Op requires that input '{arg.name}' be a mutable tensor."
            )
        if dtype is not None and found is not dtype:
            first = next(other for other in self.signature.inputs if other.dtype == arg.dtype)
            raise TypeError(
                f"Input '{arg.name}' of '{self.op_type}' Op has type {found.name} that does not "
                f"match type {dtype.name}" + (f" of argument '{first.name}'." * (first is not arg))
            )
        if isinstance(arg.dtype, str):
            _check_allowed(found, self.signature.attrs[arg.dtype].allowed, arg.name)
            self.attrs[arg.dtype] = found
        return tensor

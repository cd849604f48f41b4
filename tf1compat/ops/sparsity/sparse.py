"""SparseTensor, and its ways to and from dense tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import constant_value_as_shape
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.arrays import sources
from tf1compat.ops.arrays.scattering import checked_index, scattered
from tf1compat.ops.math import elementwise


class SparseTensorValue(NamedTuple):
    """What a run gives, or is fed, for a SparseTensor."""

    indices: Any
    values: Any
    dense_shape: Any


class SparseTensor:
    """`values` at the positions in the rows of `indices`, and zeros elsewhere."""

    def __init__(self, indices: TensorLike, values: TensorLike, dense_shape: TensorLike) -> None:
        with name_scope(None, "SparseTensor", [indices, values, dense_shape]):
            self.indices = convert_to_tensor(indices, dtypes.int64, "indices")
            self.values = convert_to_tensor(values, name="values")
            self.dense_shape = convert_to_tensor(dense_shape, dtypes.int64, "dense_shape")
        count, rank = self.indices.shape.with_rank(2)
        count.merge_with(self.values.shape.with_rank(1)[0])
        rank.merge_with(self.dense_shape.shape.with_rank(1)[0])

    @classmethod
    def from_value(cls, sparse_tensor_value: Any) -> SparseTensor:
        value = sparse_tensor_value
        if not is_sparse(value):
            raise TypeError(f"Neither a SparseTensor nor SparseTensorValue: {value}.")
        return cls(value.indices, value.values, value.dense_shape)

    def __getattr__(self, name: str) -> Any:
        if name in ("op", "dtype", "graph"):
            return getattr(self.values, name)
        raise AttributeError(f"'SparseTensor' object has no attribute '{name}'")

    @property
    def shape(self) -> shapes.TensorShape:
        return constant_value_as_shape(self.dense_shape)

    def get_shape(self) -> shapes.TensorShape:
        return self.shape

    def eval(self, feed_dict: Any = None, session: Any = None) -> SparseTensorValue:
        return self.graph.session_for("evaluate tensor", session).run(self, feed_dict)

    def __str__(self) -> str:
        parts = f"indices={self.indices}, values={self.values}, dense_shape={self.dense_shape}"
        return f"SparseTensor({parts})"

    def with_values(self, values: TensorLike) -> SparseTensor:
        return SparseTensor(self.indices, values, self.dense_shape)

    @property
    def components(self) -> list[Tensor]:
        return [self.indices, self.values, self.dense_shape]

    def from_components(self, tensors: Sequence[Tensor]) -> SparseTensor:
        return SparseTensor(*tensors)

    def to_value(self, arrays: Sequence[Array]) -> SparseTensorValue:
        return SparseTensorValue(*arrays)

    def with_dense(self, op_type: str, dense: TensorLike, name: str) -> SparseTensor:
        with name_scope(None, name, [self.values, dense]) as scope:
            return self.with_values(apply(op_type, *self.components, dense, name=scope))

    def __mul__(self, dense: TensorLike) -> SparseTensor:
        return self.with_dense("SparseDenseCwiseMul", dense, "mul")

    __rmul__ = __mul__

    def __truediv__(self, dense: TensorLike) -> SparseTensor:
        if not self.dtype.is_integer:
            return self.with_dense("SparseDenseCwiseDiv", dense, "truediv")
        wide = dtypes.float32 if self.dtype.size <= 2 else dtypes.float64
        dense = convert_to_tensor(dense, self.dtype)
        return elementwise.cast(self, wide) / elementwise.cast(dense, wide)


def is_sparse(x: Any) -> bool:
    """Whether this is a SparseTensor or the value of one."""
    return isinstance(x, SparseTensor | SparseTensorValue)


def as_sparse(value: Any) -> SparseTensor:
    if not is_sparse(value):
        raise TypeError("Input must be a SparseTensor.")
    return value if isinstance(value, SparseTensor) else SparseTensor(*value)


def convert_to_tensor_or_sparse_tensor(value: Any, dtype: Any = None, name: Any = None) -> Any:
    """Like `convert_to_tensor`, but what is sparse stays so."""
    if not is_sparse(value):
        return convert_to_tensor(value, dtype, name)
    value = as_sparse(value)
    if dtype is not None and not dtypes.as_dtype(dtype).is_compatible_with(value.dtype):
        raise RuntimeError(f"Sparse dtype: requested = {dtype}, actual = {value.dtype.name}")
    return value


def rows_to_sparse(rows: Sequence[Sequence[Any]], dtype: Any) -> list[Array]:
    """The indices, values and shape of a matrix whose rows have any lengths."""
    lengths = np.array([len(row) for row in rows], np.int64)
    width = lengths.max(initial=0)
    values = np.array([item for row in rows for item in row], dtype)
    return [np.argwhere(np.arange(width) < lengths[:, None]), values, np.array([len(rows), width])]


def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> SparseTensor:
    """A SparseTensor whose value each run must feed."""

    def part(label: str) -> str | None:
        return name and f"{name}/{label}"

    rank = None
    if isinstance(shape, Tensor):
        rank = shape.shape[0].value
    elif (dims := shapes.as_dims(shape)) is not None:
        rank = len(dims)
        shape = convert_to_tensor(dims, dtypes.int64) if shapes.is_full(dims) else None
    if not isinstance(shape, Tensor):
        shape = sources.placeholder(dtypes.int64, [rank], part("shape"))
    values = sources.placeholder(dtype, [None], part("values"))
    indices = sources.placeholder(dtypes.int64, [None, rank], part("indices"))
    return SparseTensor(indices, values, shape)


def _check_entries(xp: Any, indices: Array, dims: tuple[int, ...], ordered: bool) -> None:
    def check(bad: Array, offset: int, problem: str) -> None:
        def message(row: int, *index: int) -> str:
            return f"indices[{row}] = {shapes.show(index)} is {problem}"

        if len(bad):
            first = xp.argmax(bad) + offset
            require(~bad.any(), message, first, *indices[first])

    outside = ((indices < 0) | (indices >= np.array(dims))).any(1)
    check(outside, 0, f"out of bounds: need 0 <= index < {shapes.show(dims)}")
    if ordered:
        steps = xp.diff(xp.ravel_multi_index(tuple(indices.T), dims, mode="clip"))
        check(steps < 0, 1, "out of order")
        check(steps == 0, 1, "repeated")


def _to_dense(
    xp: Any, indices: Array, shape: Array, values: Array, default: Array, *, validate_indices: bool
) -> Array:
    dims, indices = tuple(shape.tolist()), indices if indices.ndim > 1 else indices.reshape(-1, 1)
    require(indices.shape[1] == len(dims), "output_shape has incorrect number of elements")
    problem = f"incorrect shape {shapes.show(values.shape)}, should be [] or [{indices.shape[0]}]"
    require(values.shape in ((), indices.shape[:1]), f"sparse_values has {problem}")
    require(not default.ndim, "default_value should be a scalar.")
    dense = xp.full(dims, default, values.dtype)
    if not len(indices):
        return dense
    _check_entries(xp, indices, dims, validate_indices)
    return scattered(xp, dense, tuple(indices.T), xp.broadcast_to(values, len(indices)), "set")


define("SparseToDense", _to_dense, lambda _, shape, *rest: rules.from_vector(shape), static=[1])


def sparse_to_dense(
    sparse_indices: TensorLike,
    output_shape: TensorLike,
    sparse_values: TensorLike,
    default_value: TensorLike = 0,
    validate_indices: bool = True,
    name: str | None = None,
) -> Tensor:
    """`sparse_tensor_to_dense`, from separate indices, shape and values."""
    inputs = sparse_indices, output_shape, sparse_values, default_value
    return apply("SparseToDense", *inputs, validate_indices=validate_indices, name=name)


def sparse_tensor_to_dense(
    sp_input: Any, default_value: Any = None, validate_indices: bool = True, name: Any = None
) -> Tensor:
    """A dense tensor, with `default_value` where there is no entry."""
    x = as_sparse(sp_input)
    default = sources.zeros([], x.dtype) if default_value is None else default_value
    return sparse_to_dense(x.indices, x.dense_shape, x.values, default, validate_indices, name)


def _with_dense(op_type: str, function: Any) -> None:
    def kernel(xp: Any, indices: Array, values: Array, shape: Array, dense: Array) -> Array:
        dims = tuple(shape.tolist())
        if rules.broadcast_dims(dims, dense.shape) != dims:
            raise ValueError(
                "SparseDenseBinaryOpShared broadcasts dense to sparse only; got incompatible "
                f"shapes: {shapes.show(dims)} vs. {shapes.show(dense.shape)}"
            )
        index = checked_index(xp, indices, dims)[len(dims) - dense.ndim :]
        return function(values, dense[tuple(at * (n > 1) for at, n in zip(index, dense.shape))])

    define(op_type, kernel, lambda indices, *_: rules.ranked(indices, 2)[:1], static=[2])


_with_dense("SparseDenseCwiseMul", lambda x, y: x * y)
_with_dense("SparseDenseCwiseDiv", lambda x, y: x / y)
_with_dense("SparseDenseCwiseAdd", lambda x, y: x + y)


def _matmul(
    xp: Any,
    indices: Array,
    values: Array,
    shape: Array,
    b: Array,
    *,
    adjoint_a: bool,
    adjoint_b: bool,
) -> Array:
    order = -1 if adjoint_a else 1
    rows, columns = checked_index(xp, indices, tuple(shape.tolist()))[::order]
    (height, inner), b = shape.tolist()[::order], b.conj().T if adjoint_b else b
    if inner != len(b):
        raise ValueError(
            f"Cannot multiply A and B because inner dimension does not match: {inner} vs. {len(b)}"
        )
    terms = (values.conj() if adjoint_a else values)[:, None] * b[columns]
    return scattered(xp, xp.zeros((height, b.shape[1]), b.dtype), rows, terms)


def _matmul_shape(
    indices: Tensor, values: Tensor, shape: Tensor, b: Tensor, *, adjoint_a: bool, adjoint_b: bool
) -> shapes.Dims:
    a: Any = shapes.merge(rules.from_vector(shape), (None, None))
    shapes.merge_sizes(a[not adjoint_a], rules.ranked(b, 2)[adjoint_b])
    return a[adjoint_a], rules.ranked(b, 2)[not adjoint_b]


define("SparseTensorDenseMatMul", _matmul, _matmul_shape, static=[2], heavy=True)


def sparse_tensor_dense_matmul(
    sp_a: Any, b: TensorLike, adjoint_a: bool = False, adjoint_b: bool = False, name: Any = None
) -> Tensor:
    """A sparse matrix times a dense one."""
    inputs = as_sparse(sp_a).components
    options: dict[str, Any] = {"adjoint_a": adjoint_a, "adjoint_b": adjoint_b}
    with name_scope(name, "SparseTensorDenseMatMul", [*inputs, b]):
        return apply("SparseTensorDenseMatMul", *inputs, convert_to_tensor(b, name="b"), **options)


def _add_dense(xp: Any, indices: Array, values: Array, shape: Array, dense: Array) -> Array:
    require((shape == np.array(dense.shape)).all(), "Dimensions of both operands must match")
    return scattered(xp, dense, checked_index(xp, indices, dense.shape), values)


define("SparseTensorDenseAdd", _add_dense, lambda *inputs: inputs[3].dims)

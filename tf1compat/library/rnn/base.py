"""RNNCell, its zero state, and the affine map that cells are made of."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple

from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.graph.shapes import TensorShape, dimension_value
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.layers.base import Layer
from tf1compat.library.variables.initializers import Constant
from tf1compat.library.variables.scope import get_variable, get_variable_scope, variable_scope
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.arrays.shaping import reshape, shape
from tf1compat.ops.arrays.sources import zeros
from tf1compat.ops.math.products import matmul
from tf1compat.ops.nn.activations import bias_add

KERNEL, BIAS = "kernel", "bias"


class LSTMStateTuple(NamedTuple):
    """An LSTM's memory and output."""

    c: Any
    h: Any

    @property
    def dtype(self) -> Any:
        if self.c.dtype != self.h.dtype:
            raise TypeError(f"Inconsistent internal state: {self.c.dtype} vs {self.h.dtype}")
        return self.c.dtype


def batched(batch_size: TensorLike, size: Any) -> Tensor:
    """The shape of a batch of states. A `size` is a number, a TensorShape or a tensor."""
    parts = [x if is_tensor(x) else TensorShape(x).as_list() for x in (batch_size, size)]
    return concat([reshape(convert_to_tensor(part, "int32"), [-1]) for part in parts], 0)


def zero_states(state_size: Any, batch_size: TensorLike, dtype: Any) -> Any:
    """A batch of zeros for each part of a state."""

    def state(size: Any) -> Tensor:
        with get_default_graph().counted_as(8 + 2 * is_tensor(batch_size) + 2 * is_tensor(size)):
            return zeros(batched(batch_size, size), dtype)

    return nest.map_structure(state, state_size)


def assert_like_rnncell(cell_name: str, cell: Any) -> None:
    """Raises an error unless an object can serve as a cell."""
    has_own_start = isinstance(cell, KerasLayer) or hasattr(cell, "get_initial_state")
    wanted = ["output_size", "state_size", *["zero_state"] * (not has_own_start)]
    lacking = [name for name in wanted if name not in dir(cell) and not hasattr(cell, name)]
    if lacking or not callable(cell):
        reason = f"it lacks {', '.join(lacking)}" if lacking else "it is not callable"
        raise TypeError(f"The argument {cell_name!r} ({cell}) is not an RNNCell: {reason}.")


class RNNCell(Layer):
    """A cell whose `call` may use `get_variable`."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        given = get_variable_scope() if scope is None else scope
        with variable_scope(given, custom_getter=self._tracking_getter) as entered:
            return super().__call__(inputs, state, scope=None if scope is None else entered)

    def __deepcopy__(self, memo: dict[int, Any]) -> RNNCell:
        """A cell with the same settings, which makes or finds its variables afresh."""
        twin = memo[id(self)] = copy.copy(self)
        for key, value in vars(self).items():
            is_cells = isinstance(value, list | tuple) and any(
                isinstance(x, RNNCell) for x in value
            )
            if is_cells or isinstance(value, RNNCell):
                setattr(twin, key, copy.deepcopy(value, memo))
        twin.built, twin._scope, twin._calls, twin._losses, twin._updates = False, None, [], [], []
        twin._trainable_weights, twin._non_trainable_weights = [], []
        return twin

    def _tracking_getter(self, getter: Any, *arguments: Any, **options: Any) -> Any:
        variable = getter(*arguments, **options)
        trained = getattr(variable, "trainable", None)  # A user's getter may return a tensor.
        weights = self._trainable_weights if trained else self._non_trainable_weights
        if trained is not None and all(variable is not other for other in weights):
            weights.append(variable)
        return variable

    @property
    def state_size(self) -> Any:
        raise NotImplementedError("Abstract method")

    @property
    def output_size(self) -> Any:
        raise NotImplementedError("Abstract method")

    def zero_state(self, batch_size: TensorLike, dtype: Any) -> Any:
        with name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
            return self._zero_state(batch_size, dtype)

    def _zero_state(self, batch_size: TensorLike, dtype: Any) -> Any:
        return zero_states(self.state_size, batch_size, dtype)

    def get_initial_state(
        self, inputs: Any = None, batch_size: Any = None, dtype: Any = None
    ) -> Any:
        if inputs is not None:
            inputs = convert_to_tensor(inputs)
            own = batch_size_of([inputs], 0)
            if batch_size is not None and constant_value(batch_size) != inputs.shape[0].value:
                raise ValueError("batch size from input tensor is different from `batch_size`.")
            if dtype is not None and dtype != inputs.dtype:
                raise ValueError("dtype from input tensor is different from `dtype`.")
            batch_size, dtype = own, inputs.dtype
        if batch_size is None or dtype is None:
            raise ValueError("batch_size and dtype cannot be None while constructing initial state")
        return self.zero_state(batch_size, dtype)


class LayerRNNCell(RNNCell):
    """A cell that makes its variables in `build`."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None, **options: Any) -> Any:  # type: ignore[override]
        return Layer.__call__(self, inputs, state, scope=scope, **options)


def batch_size_of(tensors: list[Tensor], axis: int = 1) -> Any:
    """A number if any of the tensors knows it."""
    known = (x.dims[axis] for x in tensors if x.dims is not None and x.dims[axis] is not None)
    size = next(known, None)
    return shape(tensors[0])[axis] if size is None else size


def depth_of(inputs_shape: Any) -> int:
    """The number of features in a cell's input."""
    dims = TensorShape(inputs_shape)
    if dims.ndims != 2:
        raise ValueError(f"A cell's input is incompatible: expected ndim=2, saw shape: {dims}")
    if (depth := dimension_value(dims[1])) is None:
        raise ValueError(f"Expected inputs.shape[-1] to be known, saw shape: {dims}")
    return depth


def affine(parts: list[Tensor], kernel: Any, bias: Any = None) -> Tensor:
    product = matmul(concat(parts, 1) if len(parts) > 1 else parts[0], kernel)
    return product if bias is None else bias_add(product, bias)


class Linear:
    """An affine map of several matrices side by side, with variables in the current scope."""

    def __init__(
        self,
        args: Any,
        output_size: int,
        build_bias: bool,
        bias_initializer: Any = None,
        kernel_initializer: Any = None,
    ) -> None:
        if args is None or not (parts := nest.flatten(args)):
            raise ValueError("`args` must be specified")
        rows, dtype = sum(depth_of(part.shape) for part in parts), parts[0].dtype
        self._biases = None
        with variable_scope(get_variable_scope()) as scope:
            self._weights = get_variable(KERNEL, [rows, output_size], dtype, kernel_initializer)
            if build_bias:
                scope.set_partitioner(None)
                initializer = Constant(0.0) if bias_initializer is None else bias_initializer
                self._biases = get_variable(BIAS, [output_size], dtype, initializer)

    def __call__(self, args: Any) -> Tensor:
        return affine(nest.flatten(args), self._weights, self._biases)


def linear(
    args: Any,
    output_size: int,
    bias: bool,
    bias_initializer: Any = None,
    kernel_initializer: Any = None,
) -> Tensor:
    """A learned affine map of some tensors, side by side."""
    return Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)

"""Dense, Embedding, and the layers that wrap a function or a mask."""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np

from tf1compat.graph import nest
from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import by_name, functions, settings
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.regularizers import L1L2
from tf1compat.library.keras.spec import InputSpec
from tf1compat.library.nn.embedding import embedding_lookup
from tf1compat.ops.math import elementwise, products
from tf1compat.ops.math.reductions import reduce_any
from tf1compat.ops.nn.activations import bias_add


class Affine(KerasLayer):
    """A layer with a kernel, a bias and an activation."""

    def __init__(
        self,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        *arguments: Any,
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self.activation, self.use_bias = by_name.activation(activation), use_bias
        self.kernel_initializer, self.bias_initializer = kernel_initializer, bias_initializer
        self.kernel_regularizer, self.bias_regularizer = kernel_regularizer, bias_regularizer
        self.kernel_constraint, self.bias_constraint = kernel_constraint, bias_constraint
        self.activity_regularizer = by_name.regularizer(activity_regularizer)

    def _add_bias(self, size: int) -> None:
        self.bias: Any = self._add_configured("bias", [size]) if self.use_bias else None


class Dense(Affine):
    """A learned linear map of the last axis, with a bias and an activation."""

    supports_masking = True

    def __init__(self, units: Any, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.units, self.input_spec = int(units), InputSpec(min_ndim=2)

    def build(self, input_shape: Any) -> None:
        size = TensorShape(input_shape).as_list()[-1]
        if size is None:
            raise ValueError("The last dimension of the inputs to `Dense` should be defined.")
        if not (self.dtype or "float").startswith(("float", "bfloat", "complex")):
            raise TypeError(
                f"Unable to build `Dense` layer with non-floating point dtype {self.dtype}"
            )
        self.input_spec = InputSpec(min_ndim=2, axes={-1: size})
        self.kernel = self._add_configured("kernel", [size, self.units])
        self._add_bias(self.units)
        self.built = True

    def call(self, inputs: Any) -> Tensor:
        if inputs.shape.ndims > 2:
            outputs = products.tensordot(inputs, self.kernel, [[inputs.shape.ndims - 1], [0]])
        else:
            outputs = apply("MatMul", elementwise.cast(inputs, self.dtype), self.kernel)
        return self.activation(bias_add(outputs, self.bias) if self.use_bias else outputs)

    def compute_output_shape(self, input_shape: Any) -> TensorShape:
        return TensorShape(input_shape).with_rank_at_least(2)[:-1].concatenate([self.units])


class Embedding(KerasLayer):
    """Looks up a learned vector for each index."""

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        embeddings_initializer: Any = "uniform",
        embeddings_regularizer: Any = None,
        activity_regularizer: Any = None,
        embeddings_constraint: Any = None,
        mask_zero: bool = False,
        input_length: int | None = None,
        **options: Any,
    ) -> None:
        options = {"input_shape": nest.flatten(input_length), "dtype": settings.floatx(), **options}
        super().__init__(activity_regularizer=activity_regularizer, **options)
        self.input_dim, self.output_dim, self.mask_zero = input_dim, output_dim, mask_zero
        self.input_length = input_length
        self.embeddings_initializer = embeddings_initializer
        self.embeddings_regularizer = embeddings_regularizer
        self.embeddings_constraint = embeddings_constraint

    def build(self, input_shape: Any) -> None:
        self.embeddings = self._add_configured("embeddings", [self.input_dim, self.output_dim])
        self.built = True

    def call(self, inputs: Any) -> Tensor:
        ids = inputs if inputs.dtype.name in ("int32", "int64") else elementwise.to_int32(inputs)
        with inputs.graph.counted_as(3):
            return embedding_lookup(self.embeddings, ids)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return elementwise.not_equal(inputs, 0) if self.mask_zero else None


class Masking(KerasLayer):
    """Masks the steps whose features all equal `mask_value`."""

    def __init__(self, mask_value: Any = 0.0, **options: Any) -> None:
        super().__init__(**options)
        self.mask_value = mask_value

    def call(self, inputs: Any) -> Tensor:
        with inputs.graph.counted_as(3):
            return inputs * elementwise.cast(self.compute_mask(inputs)[..., None], inputs.dtype)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return reduce_any(elementwise.not_equal(inputs, self.mask_value), -1)


class Lambda(KerasLayer):
    """A function, as a layer."""

    def __init__(
        self,
        function: Any,
        output_shape: Any = None,
        mask: Any = None,
        arguments: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.function, self.mask, self.arguments = function, mask, arguments or {}
        self._output_shape = output_shape

    def call(self, inputs: Any, mask: Any = None, training: Any = None) -> Any:
        wanted = inspect.signature(self.function).parameters
        known = {k: v for k, v in {"mask": mask, "training": training}.items() if k in wanted}
        return self.function(inputs, **self.arguments | known)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return self.mask(inputs, mask) if callable(self.mask) else self.mask

    def compute_output_shape(self, input_shape: Any) -> Any:
        if self._output_shape is None:
            return super().compute_output_shape(input_shape)
        given = _each_shape(lambda shape: tuple(shape.as_list()), input_shape)
        if callable(self._output_shape):
            return _each_shape(lambda shape: shape, self._output_shape(given))
        batch = nest.flatten(given)[:1]
        return _each_shape(TensorShape(batch).concatenate, self._output_shape)

    def get_config(self) -> dict[str, Any]:
        config = super().get_config() | functions.describe("function", self.function)
        config |= functions.describe("output_shape", self._output_shape)
        del config["mask"]
        return config | ({} if self.mask is None else functions.describe("mask", self.mask))

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
        config = dict(config)
        is_ours = config.pop("python", None) == functions.PYTHON
        with by_name.CustomObjectScope(custom_objects):
            keys = "function", "output_shape", "mask"
            parts = {key: functions.rebuild(key, config, is_ours) for key in keys}
        return cls(**parts, **config)


def _each_shape(convert: Any, shapes: Any) -> Any:
    if isinstance(shapes, dict):
        return {key: _each_shape(convert, shape) for key, shape in shapes.items()}
    if isinstance(shapes, list | tuple) and shapes and np.iterable(shapes[0]):
        return [_each_shape(convert, shape) for shape in shapes]
    return convert(TensorShape(shapes))


class ActivityRegularization(KerasLayer):
    """Adds a penalty on its input to the losses."""

    supports_masking = True

    def __init__(self, l1: float = 0.0, l2: float = 0.0, **options: Any) -> None:
        super().__init__(**{**options, "activity_regularizer": L1L2(l1, l2)})
        self.l1, self.l2 = l1, l2

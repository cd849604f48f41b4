"""Dense, dropout and flatten."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import by_name
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.spec import InputSpec
from tf1compat.ops import elementwise, products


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
        self.bias = self._add_configured("bias", [size]) if self.use_bias else None


class Dense(Affine):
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
        return self.activation(apply("BiasAdd", outputs, self.bias) if self.use_bias else outputs)

    def compute_output_shape(self, input_shape: Any) -> TensorShape:
        return TensorShape(input_shape).with_rank_at_least(2)[:-1].concatenate([self.units])

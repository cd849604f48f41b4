"""keras.activations, and the layers that apply them."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import by_name
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.tensors.clipping import clip_by_value
from tf1compat.ops.arrays import masking
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.elementwise import sigmoid, tanh
from tf1compat.ops.math.reductions import reduce_max, reduce_sum
from tf1compat.ops.nn import activations as nn
from tf1compat.ops.nn.activations import softplus, softsign


def linear(x: Any) -> Any:
    """The input, unchanged."""
    return x


def exponential(x: Any) -> Tensor:
    """e to the power of each element."""
    return el.exp(x)


def relu(x: Any, alpha: Any = 0.0, max_value: Any = None, threshold: Any = 0) -> Tensor:
    """max(x, 0), with an optional slope below `threshold` and an upper limit."""
    if alpha and max_value is None and not threshold:
        return nn.leaky_relu(x, alpha)
    if threshold:
        y = x * el.cast(x > threshold, x.dtype)
    else:
        y = nn.relu6(x) if max_value == 6 else nn.relu(x)
    if max_value is not None and (threshold or max_value != 6):
        y = clip_by_value(y, 0, max_value)
    return y - alpha * nn.relu(threshold - x) if alpha else y


def elu(x: Any, alpha: Any = 1.0) -> Tensor:
    """x where it is positive, and alpha * (exp(x) - 1) elsewhere."""
    y = nn.elu(x)
    return y if alpha == 1 else masking.where(x > 0, y, alpha * y)


def hard_sigmoid(x: Any) -> Tensor:
    """A sigmoid made of three straight lines."""
    return clip_by_value(x * 0.2 + 0.5, 0, 1)


def softmax(x: Any, axis: int = -1) -> Tensor:
    """Probabilities from logits, along an axis."""
    if (x := convert_to_tensor(x)).rank is None or x.rank <= 2:
        return nn.softmax(x, axis)
    powers = el.exp(x - reduce_max(x, axis, True))  # So a loss sees no logits, as in TensorFlow.
    return powers / reduce_sum(powers, axis, True)


def selu(x: Any) -> Tensor:
    """The exponential linear unit, scaled so that it keeps a mean of 0 and a variance of 1."""
    with (x := convert_to_tensor(x)).graph.counted_as(8):
        return nn.selu(x)


BY_NAME: dict[str, Any] = {"exponential": exponential, "sigmoid": sigmoid, "tanh": tanh}
BY_NAME |= {"selu": selu, "softplus": softplus, "softsign": softsign, "linear": linear}
BY_NAME |= {"relu": relu, "elu": elu, "hard_sigmoid": hard_sigmoid, "softmax": softmax}


class _Elementwise(KerasLayer):
    supports_masking = True


class Activation(_Elementwise):
    """Applies a function, which may be given by name."""

    def __init__(self, activation: Any, **options: Any) -> None:
        super().__init__(**options)
        self.activation = by_name.activation(activation)

    def call(self, inputs: Any) -> Tensor:
        return self.activation(inputs)


class ReLU(_Elementwise):
    """Applies `relu`, with its optional slope and limits."""

    def __init__(
        self, max_value: Any = None, negative_slope: Any = 0, threshold: Any = 0, **options: Any
    ) -> None:
        super().__init__(**options)
        if min(max_value or 0, negative_slope) < 0:
            raise ValueError("max_value and negative_slope of a ReLU layer cannot be negative.")
        self.max_value, self.negative_slope, self.threshold = max_value, negative_slope, threshold

    def call(self, inputs: Any) -> Tensor:
        return relu(inputs, self.negative_slope, self.max_value, self.threshold)


class LeakyReLU(_Elementwise):
    """Scales negative inputs by `alpha`."""

    def __init__(self, alpha: Any = 0.3, **options: Any) -> None:
        super().__init__(**options)
        self.alpha = alpha

    def call(self, inputs: Any) -> Tensor:
        return relu(inputs, self.alpha)


class ELU(LeakyReLU):
    """Applies `elu`."""

    def __init__(self, alpha: Any = 1.0, **options: Any) -> None:
        super().__init__(alpha, **options)

    def call(self, inputs: Any) -> Tensor:
        return elu(inputs, self.alpha)


class ThresholdedReLU(_Elementwise):
    """Zeroes the inputs that are not above `theta`."""

    def __init__(self, theta: Any = 1.0, **options: Any) -> None:
        super().__init__(**options)
        self.theta = theta

    def call(self, inputs: Any) -> Tensor:
        return relu(inputs, threshold=self.theta)


class Softmax(_Elementwise):
    """Turns logits into probabilities along an axis."""

    def __init__(self, axis: int = -1, **options: Any) -> None:
        super().__init__(**options)
        self.axis = axis

    def call(self, inputs: Any) -> Tensor:
        return nn.softmax(inputs, self.axis)


class PReLU(_Elementwise):
    """Scales negative inputs by learned slopes."""

    def __init__(
        self,
        alpha_initializer: Any = "zeros",
        alpha_regularizer: Any = None,
        alpha_constraint: Any = None,
        shared_axes: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.alpha_initializer, self.alpha_regularizer = alpha_initializer, alpha_regularizer
        self.alpha_constraint = alpha_constraint
        self.shared_axes = [shared_axes] if isinstance(shared_axes, int) else shared_axes

    def build(self, input_shape: Any) -> None:
        sizes, shared = enumerate(input_shape.as_list()), self.shared_axes or ()
        self.alpha = self._add_configured("alpha", [1 if i in shared else n for i, n in sizes][1:])

    def call(self, inputs: Any) -> Tensor:
        return nn.relu(inputs) + -self.alpha * nn.relu(-inputs)

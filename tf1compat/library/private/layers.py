"""Private helpers for those who write layers, metrics and feature columns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import add_to_collections
from tf1compat.library.columns.categorical import Features, feature
from tf1compat.library.columns.dense import DenseColumn, MakeVariable
from tf1compat.library.metrics import outcomes
from tf1compat.library.nn import weighting
from tf1compat.library.nn.convolution import convolution
from tf1compat.ops.arrays import shaping
from tf1compat.ops.control import ordering

_OUTCOMES = {"tp": "true_positives", "fn": "false_negatives"}
_OUTCOMES |= {"tn": "true_negatives", "fp": "false_positives"}


def _one_of(value: str, choices: tuple[str, ...], what: str) -> str:
    if value.lower() not in choices:
        raise ValueError(f"The `{what}` argument must be one of {choices}. Received: {value}")
    return value.lower()


def normalize_data_format(value: str) -> str:
    """The name of a layout of channels, in lower case."""
    return _one_of(value, ("channels_first", "channels_last"), "data_format")


def normalize_padding(value: str) -> str:
    """The name of a padding, in lower case."""
    return _one_of(value, ("valid", "same"), "padding")


def normalize_tuple(value: Any, n: int, name: str) -> tuple[int, ...]:
    """`n` integers, from as many or from one."""
    sizes = tuple(value) if hasattr(value, "__iter__") else (value,) * n
    if len(sizes) != n:
        raise ValueError(f"The `{name}` argument must be a tuple of {n} integers: {value}")
    return sizes


def convert_data_format(data_format: str, ndim: int) -> str:
    """A layer's name for a layout, as an op's."""
    space = {3: "W", 4: "HW", 5: "DHW"}[ndim]
    return f"N{space}C" if normalize_data_format(data_format) == "channels_last" else f"NC{space}"


def conv_output_length(
    input_length: int | None, filter_size: int, padding: str, stride: int, dilation: int = 1
) -> int | None:
    """How long an axis is after a convolution."""
    gain = {"same": 0, "valid": -1, "full": 1}[padding] * (filter_size - 1) * dilation
    return None if input_length is None else (input_length + gain + stride - 1) // stride


@declare(ignores="input_shape filter_shape")
def Convolution(
    input_shape: Any,
    filter_shape: Any,
    padding: str,
    strides: Any = None,
    dilation_rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
) -> Callable[[Tensor, Tensor], Tensor]:
    """tf.nn.convolution as a function of the input and the filter alone."""
    return lambda x, w: convolution(x, w, padding, strides, dilation_rate, name, data_format)


def without_spare_axes(
    predictions: TensorLike, labels: TensorLike, weights: TensorLike
) -> tuple[Tensor, Any, Any]:
    """A metric's inputs, at one rank where they differ only by a last axis of size 1."""
    predictions = convert_to_tensor(predictions)
    if labels is not None:
        labels, predictions = weighting.remove_squeezable_dimensions(labels, predictions)
        predictions.shape.assert_is_compatible_with(labels.shape)
    if weights is not None:
        weights = weighting.squeezed_to(convert_to_tensor(weights), predictions)
        if weights.rank and weights.rank + 1 == predictions.rank:
            weights = shaping.expand_dims(weights, -1)
    return predictions, labels, weights


def confusion_matrix_at_thresholds(
    labels: Any, predictions: Any, thresholds: Any, weights: Any = None, includes: Any = None
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The running counts of outcomes such as "tp" at each threshold, and their updates."""
    keys = list(includes or _OUTCOMES)
    names = [_OUTCOMES[key] for key in keys]
    values, updates = zip(*outcomes._by_threshold(labels, predictions, thresholds, weights, names))
    return dict(zip(keys, values)), dict(zip(keys, updates))


def aggregate_variable(v: Any, collections: Any) -> Tensor:
    """A metric's value, from the variable that holds it."""
    add_to_collections(collections or (), value := ordering.identity(v))
    return value


class _Inputs:
    def __init__(self, features: Features) -> None:
        self._features = features

    def get(self, key: Any) -> Any:
        return (
            feature(self._features, key) if isinstance(key, str) else key._transform_feature(self)
        )


class CustomDenseColumn(DenseColumn):
    """A base for columns that have `_variable_shape` and `_get_dense_tensor`."""

    width = property(lambda self: self._variable_shape.num_elements())
    parse_example_spec = property(lambda self: self._parse_example_spec)

    def dense(self: Any, features: Features, make: MakeVariable) -> Tensor:
        value = self._get_dense_tensor(_Inputs(features), None, True)
        return shaping.reshape(value, [-1, self.width])

"""The classes and functions of tf.layers."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import convolution, core, noise, normalization, pooling, reshaping
from tf1compat.library.keras.engine import snake_case
from tf1compat.library.layers.base import Layer, as_function, named


def _scoped(kind: type) -> Any:
    return type(kind.__name__, (kind, Layer), {"__module__": __name__, "__doc__": kind.__doc__})


class _Transposed(convolution.ConvTranspose, Layer):
    def __init__(
        self,
        filters: Any,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        **options: Any,
    ) -> None:
        options.update(data_format=data_format, activation=activation, use_bias=use_bias)
        options.update(kernel_initializer=kernel_initializer)
        super().__init__(filters, kernel_size, strides, padding, **options)


class Conv2DTranspose(_Transposed):
    """The transpose of a convolution over images, which enlarges them."""

    rank = 2


class Conv3DTranspose(_Transposed):
    """The transpose of a convolution over volumes, which enlarges them."""

    rank = 3


Dense, Dropout, Flatten = map(_scoped, (core.Dense, noise.Dropout, reshaping.Flatten))
Conv1D, Conv2D, Conv3D = map(_scoped, (convolution.Conv1D, convolution.Conv2D, convolution.Conv3D))
SeparableConv1D = _scoped(convolution.SeparableConv1D)
SeparableConv2D = _scoped(convolution.SeparableConv2D)
MaxPooling1D, AveragePooling1D = _scoped(pooling.MaxPooling1D), _scoped(pooling.AveragePooling1D)
MaxPooling2D, AveragePooling2D = _scoped(pooling.MaxPooling2D), _scoped(pooling.AveragePooling2D)
MaxPooling3D, AveragePooling3D = _scoped(pooling.MaxPooling3D), _scoped(pooling.AveragePooling3D)
BatchNormalization = _scoped(normalization.BatchNormalization)

dense = as_function(Dense, "dense")
conv1d = as_function(Conv1D, "conv1d")
conv2d = as_function(Conv2D, "conv2d")
conv3d = as_function(Conv3D, "conv3d")
conv2d_transpose = as_function(Conv2DTranspose, "conv2d_transpose")
conv3d_transpose = as_function(Conv3DTranspose, "conv3d_transpose")
separable_conv1d = as_function(SeparableConv1D, "separable_conv1d")
separable_conv2d = as_function(SeparableConv2D, "separable_conv2d")


def _pooling(kind: Any) -> Any:
    def pool(
        inputs: Any,
        pool_size: Any,
        strides: Any,
        padding: str = "valid",
        data_format: str = "channels_last",
        name: Any = None,
    ) -> Tensor:
        if strides is None:
            raise ValueError("Argument `strides` must not be None.")
        return kind(pool_size, strides, padding, data_format, name)(inputs)

    return named(pool, snake_case(kind.__name__), kind)


max_pooling1d, average_pooling1d = _pooling(MaxPooling1D), _pooling(AveragePooling1D)
max_pooling2d, average_pooling2d = _pooling(MaxPooling2D), _pooling(AveragePooling2D)
max_pooling3d, average_pooling3d = _pooling(MaxPooling3D), _pooling(AveragePooling3D)


def batch_normalization(
    inputs: Any,
    *arguments: Any,
    training: Any = False,
    name: Any = None,
    reuse: Any = None,
    **options: Any,
) -> Tensor:
    """Call a new `BatchNormalization` layer. Its updates go to `UPDATE_OPS`."""
    layer = BatchNormalization(*arguments, name=name, _scope=name, _reuse=reuse, **options)
    return layer(inputs, training=training)


def dropout(
    inputs: Any,
    rate: Any = 0.5,
    noise_shape: Any = None,
    seed: int | None = None,
    training: Any = False,
    name: Any = None,
) -> Tensor:
    """Zero a share of the elements while training, and scale up the rest."""
    return Dropout(rate, noise_shape, seed, name=name)(inputs, training=training)


def flatten(inputs: Any, name: Any = None, data_format: str = "channels_last") -> Tensor:
    """Join all axes after the first into one."""
    return Flatten(data_format, name=name)(inputs)

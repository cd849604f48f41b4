"""contrib's layers with weights: fully connected and convolutional."""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Callable
from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.contrib.slim import utils
from tf1compat.library.contrib.slim.arg_scope import add_arg_scope
from tf1compat.library.contrib.slim.initializers import xavier_initializer
from tf1compat.library.contrib.slim.model import Model, channel_order
from tf1compat.library.layers import core
from tf1compat.library.variables.initializers import Zeros
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.naming import named
from tf1compat.ops.nn import activations

_XAVIER, _ZEROS = xavier_initializer(), Zeros()
# The parameters that all of these layers end with.
_SHARED: dict[str, Any] = {
    "activation_fn": activations.relu,
    "normalizer_fn": None,
    "normalizer_params": None,
    "weights_initializer": _XAVIER,
    "weights_regularizer": None,
    "biases_initializer": _ZEROS,
    "biases_regularizer": None,
    "reuse": None,
    "variables_collections": None,
    "outputs_collections": None,
    "trainable": True,
    "scope": None,
}


def _layer(name: str, default_scope: str, choose: Any) -> Callable[..., Tensor]:
    """`choose` takes the layer's own parameters, and gives a tf.layers class and its options."""
    own, kind = inspect.signature(choose).parameters, inspect.Parameter.POSITIONAL_OR_KEYWORD
    shared = [inspect.Parameter(key, kind, default=value) for key, value in _SHARED.items()]
    if "depth_multiplier" in own:
        shared.insert(4, inspect.Parameter("pointwise_initializer", kind, default=None))
    signature = inspect.Signature([*own.values(), *shared])

    def layer(*arguments: Any, **options: Any) -> Tensor:
        bound = signature.bind(*arguments, **options)
        bound.apply_defaults()
        given = bound.arguments
        inputs = given["inputs"]
        with variable_scope(given["scope"], default_scope, [inputs], reuse=given["reuse"]) as scope:
            inputs = given["inputs"] = convert_to_tensor(inputs)
            keeping = given["variables_collections"], given["outputs_collections"]
            kind, settings = choose(*(given[key] for key in own))
            model = Model(scope, *keeping, given["trainable"])
            return model.dense_result(kind, inputs, given, **settings)

    vars(layer)["__signature__"] = signature
    summary = f"A {name.replace('_', ' ')} layer, with a bias or a normalizer, and an activation."
    return add_arg_scope(named(layer, name, summary))


def _dense(inputs: Tensor, num_outputs: int) -> Any:
    if not isinstance(num_outputs, numbers.Integral):
        raise ValueError(f"num_outputs type should be one of [int], got {type(num_outputs)}.")
    return core.Dense, {"units": num_outputs}


def _window(
    filters: Any, size: Any, strides: Any, padding: str, data_format: Any
) -> dict[str, Any]:
    options = {"filters": filters, "kernel_size": size, "strides": strides, "padding": padding}
    return {**options, "data_format": channel_order(data_format)}


def _convolution(*ranks: int) -> Any:
    def choose(
        inputs: Tensor,
        num_outputs: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: str = "SAME",
        data_format: str | None = None,
        rate: Any = 1,
    ) -> Any:
        if inputs.rank is None or inputs.rank - 2 not in ranks:
            wanted = " or ".join(str(rank + 2) for rank in ranks)
            raise ValueError(f"Convolution expects input with rank {wanted}, got {inputs.rank}")
        options = _window(num_outputs, kernel_size, stride, padding, data_format)
        kind = (core.Conv1D, core.Conv2D, core.Conv3D)[inputs.rank - 3]
        return kind, {**options, "dilation_rate": rate}

    return choose


def _transposed(kind: type) -> Any:
    def choose(
        inputs: Tensor,
        num_outputs: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: str = "SAME",
        data_format: str | None = None,
    ) -> Any:
        return kind, _window(num_outputs, kernel_size, stride, padding, data_format)

    return choose


def _separable(
    inputs: Tensor,
    num_outputs: int | None,
    kernel_size: Any,
    depth_multiplier: int = 1,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str = "NHWC",
    rate: Any = 1,
) -> Any:
    options = _window(num_outputs, kernel_size, stride, padding, data_format)
    options.update(dilation_rate=rate, depth_multiplier=depth_multiplier)
    return core.SeparableConv2D, options


fully_connected = _layer("fully_connected", "fully_connected", _dense)
convolution = _layer("convolution", "Conv", _convolution(1, 2, 3))
convolution1d, convolution2d, convolution3d = (
    _layer(f"convolution{n}d", "Conv", _convolution(n)) for n in (1, 2, 3)
)
convolution2d_transpose, convolution3d_transpose = (
    _layer(f"convolution{rank}d_transpose", f"Conv{rank}d_transpose", _transposed(kind))
    for rank, kind in ((2, core.Conv2DTranspose), (3, core.Conv3DTranspose))
)
separable_convolution2d = _layer("separable_convolution2d", "SeparableConv2d", _separable)
conv2d = convolution2d


def _activated(name: str, activation: Any) -> Callable[..., Tensor]:
    def layer(*arguments: Any, **options: Any) -> Tensor:
        return fully_connected(*arguments, **{"activation_fn": activation, **options})

    return named(layer, name, f"`fully_connected`, with the {name} activation.")


linear, relu = _activated("linear", None), _activated("relu", activations.relu)
relu6, elu = _activated("relu6", activations.relu6), _activated("elu", activations.elu)


@add_arg_scope
def bias_add(
    inputs: Any,
    activation_fn: Any = None,
    initializer: Any = _ZEROS,
    regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> Tensor:
    """Adds a learned bias to each channel."""
    with variable_scope(scope, "BiasAdd", [inputs], reuse=reuse) as entered:
        model = Model(entered, variables_collections, outputs_collections, trainable)
        x = convert_to_tensor(inputs)
        shape = [utils.channel_dimension(x.shape, data_format)]
        biases = model.variable("biases", shape, x.dtype, initializer, regularizer=regularizer)
        return model.result(activations.bias_add(x, biases, data_format), activation_fn)

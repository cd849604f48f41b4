"""Activations, softmax and biases."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.math import elementwise, products
from tf1compat.ops.math.elementwise import Kernel, kinked
from tf1compat.ops.naming import named

_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


def _activation(op_type: str, kernel: Kernel, doc: str) -> Callable[..., Tensor]:
    define(op_type, kernel, rules.same)

    def build(features: TensorLike, name: str | None = None) -> Tensor:
        return apply(op_type, features, name=name)

    return named(build, op_type, doc)


def _elu(xp: Any, x: Array, alpha: float = 1.0) -> Array:
    return xp.where(x < 0, alpha * xp.expm1(xp.where(x < 0, x, 0)), x)


def _selu(xp: Any, x: Array) -> Array:
    return _SELU_SCALE * _elu(xp, x, _SELU_ALPHA)


_relu = kinked(lambda xp, x: xp.maximum(x, 0), lambda x, dx: jnp.where(x > 0, dx, 0))
_relu6 = kinked(lambda xp, x: xp.clip(x, 0, 6), lambda x, dx: jnp.where((x > 0) & (x < 6), dx, 0))
_softplus = kinked(lambda xp, x: xp.logaddexp(x, 0), lambda x, dx: lax.logistic(x) * dx)
_softsign = kinked(lambda xp, x: x / (1 + abs(x)), lambda x, dx: dx / (1 + abs(x)) ** 2)

relu = _activation("Relu", _relu, "max(x, 0).")
relu6 = _activation("Relu6", _relu6, "x, clipped to lie between 0 and 6.")
elu = _activation("Elu", _elu, "exp(x) - 1 below zero, and x elsewhere.")
selu = _activation("Selu", _selu, "`elu`, scaled to keep a mean of 0 and a variance of 1.")
softplus = _activation("Softplus", _softplus, "log(1 + exp(x)), a smooth `relu`.")
softsign = _activation("Softsign", _softsign, "x / (1 + abs(x)).")
define("LeakyRelu", lambda xp, x, *, alpha: xp.where(x > 0, x, alpha * x), rules.same)


def leaky_relu(features: TensorLike, alpha: TensorLike = 0.2, name: str | None = None) -> Tensor:
    """x above zero, and alpha * x elsewhere."""
    with name_scope(name, "LeakyRelu", [features, alpha]) as scope:
        features = convert_to_tensor(features, name="features")
        if features.dtype.is_integer:
            features = elementwise.cast(features, dtypes.float32)
        return apply("LeakyRelu", features, alpha=alpha, name=scope)


def crelu(features: TensorLike, name: str | None = None, axis: int = -1) -> Tensor:
    """relu(x) and relu(-x), joined along `axis`."""
    with name_scope(name, "CRelu", [features]) as scope:
        features = convert_to_tensor(features, name="features")
        return relu(joining.concat([features, -features], axis, scope))


def log_sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
    """The logarithm of `sigmoid`, safe from underflow."""
    with name_scope(name, "LogSigmoid", [x]) as scope:
        return apply("Neg", softplus(-convert_to_tensor(x, name="x")), name=scope)


def swish(features: TensorLike) -> Tensor:
    """x * sigmoid(x)."""
    features = convert_to_tensor(features, name="features")
    with features.graph.counted_as(4):
        return features * elementwise.sigmoid(features)


def _shifted(xp: Any, logits: Array) -> Array:
    largest = xp.max(logits, -1, keepdims=True, initial=-np.inf)
    return logits - (largest if xp is np else lax.stop_gradient(largest))


def probabilities(xp: Any, logits: Array) -> Array:
    powers = xp.exp(_shifted(xp, logits))
    return powers / powers.sum(-1, keepdims=True)


def log_probabilities(xp: Any, logits: Array) -> Array:
    shifted = _shifted(xp, logits)
    return shifted - xp.log(xp.exp(shifted).sum(-1, keepdims=True))


def _softmax_tangent(logits: Array, tangent: Array) -> Array:
    y = probabilities(jnp, logits)
    return y * (tangent - (y * tangent).sum(-1, keepdims=True))


def _softmax_shape(logits: Tensor) -> Dims:
    return rules.ranked(logits, at_least=1)


define("Softmax", kinked(probabilities, _softmax_tangent), _softmax_shape)
define("LogSoftmax", log_probabilities, _softmax_shape)


def swap_with_last(x: Tensor, axis: TensorLike, name: str | None = None) -> Tensor:
    rank = shaping.rank(x)
    axes, axis = sources.range_(rank), axis % rank
    is_chosen, is_last = (
        elementwise.to_int32(elementwise.equal(axes, i)) for i in (axis, rank - 1)
    )
    return shaping.transpose(x, axes + (is_chosen - is_last) * (rank - 1 - axis), name)


def _along_an_axis(op_type: str, doc: str) -> Callable[..., Tensor]:
    def build(logits: TensorLike, axis: Any = None, name: Any = None, dim: Any = None) -> Tensor:
        axis, logits = rules.either("axis", axis, "dim", dim), convert_to_tensor(logits)
        if not isinstance(axis, Tensor):
            axis = -1 if axis is None else axis
            if axis == -1 or (logits.rank and rules.axis_in(axis, logits.rank) == logits.rank - 1):
                return apply(op_type, logits, name=name)
        with get_default_graph().counted_as(31):
            return swap_with_last(apply(op_type, swap_with_last(logits, axis)), axis, name)

    return named(build, op_type, doc)


softmax = _along_an_axis("Softmax", "exp(logits), scaled to add up to one along `axis`.")
log_softmax = _along_an_axis("LogSoftmax", "The logarithm of `softmax`, safe from underflow.")


def _bias_add(xp: Any, x: Array, bias: Array, *, data_format: str = "NHWC") -> Array:
    return x + (bias.reshape(len(bias), *[1] * (x.ndim - 2)) if data_format == "NCHW" else bias)


def _bias_add_shape(x: Tensor, bias: Tensor, *, data_format: str = "NHWC") -> Dims:
    (depth,), dims = rules.ranked(bias, 1), rules.ranked(x, at_least=2)
    axis = 1 if data_format == "NCHW" else len(dims) - 1
    return rules.replaced(dims, axis, shapes.merge_sizes(dims[axis], depth))


define("BiasAdd BiasAddV1", _bias_add, _bias_add_shape)


def bias_add(
    value: TensorLike, bias: TensorLike, data_format: str | None = None, name: str | None = None
) -> Tensor:
    """Add a vector along the axis of the channels."""
    if data_format and not re.fullmatch("NC.*|N.*C", data_format):
        raise ValueError("data_format must be of the form `N...C` or `NC...`")
    layout = "NCHW" if data_format and data_format.startswith("NC") else "NHWC"
    with name_scope(name, "BiasAdd", [value, bias]) as scope:
        value = convert_to_tensor(value, name="input")
        bias = convert_to_tensor(bias, value.dtype, "bias")
        return apply("BiasAdd", value, bias, data_format=layout, name=scope)


def xw_plus_b(x: TensorLike, weights: TensorLike, biases: TensorLike, name: Any = None) -> Tensor:
    """x @ weights + biases."""
    with name_scope(name, "xw_plus_b", [x, weights, biases]) as scope:
        return bias_add(products.matmul(x, weights), biases, name=scope)


def relu_layer(x: TensorLike, weights: TensorLike, biases: TensorLike, name: Any = None) -> Tensor:
    """relu(x @ weights + biases)."""
    with name_scope(name, "relu_layer", [x, weights, biases]) as scope:
        return relu(bias_add(products.matmul(x, weights), biases), scope)

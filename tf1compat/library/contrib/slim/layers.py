"""contrib's other layers, and the functions that apply a layer several times."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.library.contrib.slim import utils
from tf1compat.library.contrib.slim.arg_scope import add_arg_scope
from tf1compat.library.contrib.slim.model import Model, channel_order
from tf1compat.library.contrib.slim.variables import model_variable
from tf1compat.library.keras.spatial import sizes_of
from tf1compat.library.layers import core
from tf1compat.library.nn import convolution
from tf1compat.library.nn.embedding import embedding_lookup
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.arrays import gathering, masking, shaping
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_max
from tf1compat.ops.naming import named
from tf1compat.ops.nn import activations
from tf1compat.ops.sparsity.sparse import SparseTensor


def _pooling(name: str, kind: Any) -> Callable[..., Tensor]:
    def pool(
        inputs: Any,
        kernel_size: Any,
        stride: Any = 2,
        padding: str = "VALID",
        data_format: str | None = None,
        outputs_collections: Any = None,
        scope: Any = None,
    ) -> Tensor:
        with name_scope(scope, f"{name[:3].title()}Pool{kind.rank}D", [inputs]) as entered:
            layer = kind(kernel_size, stride, padding, channel_order(data_format), _scope=entered)
            outputs = layer(convert_to_tensor(inputs))
            return utils.collect_named_outputs(outputs_collections, entered, outputs)

    summary = f"The {'largest' if 'max' in name else 'mean'} value of each window."
    return add_arg_scope(named(pool, name, summary))


max_pool2d = _pooling("max_pool2d", core.MaxPooling2D)
max_pool3d = _pooling("max_pool3d", core.MaxPooling3D)
avg_pool2d = _pooling("avg_pool2d", core.AveragePooling2D)
avg_pool3d = _pooling("avg_pool3d", core.AveragePooling3D)


@add_arg_scope
def pool(
    inputs: Any,
    kernel_size: Any,
    pooling_type: str,
    padding: str = "VALID",
    data_format: str | None = None,
    dilation_rate: Any = 1,
    stride: Any = 1,
    outputs_collections: Any = None,
    scope: Any = None,
) -> Tensor:
    """Pools windows of any rank."""
    with name_scope(scope, f"{pooling_type.lower()}_pool", [inputs]) as name:
        x = convert_to_tensor(inputs)
        size, rate, step = (
            utils.n_positive_integers(len(x.shape) - 2, given)
            for given in (kernel_size, dilation_rate, stride)
        )
        y = convolution.pool(x, size, pooling_type, padding, rate, step, name, data_format)
        return utils.collect_named_outputs(outputs_collections, name, y)


@add_arg_scope
def dropout(
    inputs: Any,
    keep_prob: Any = 0.5,
    noise_shape: Any = None,
    is_training: Any = True,
    outputs_collections: Any = None,
    scope: Any = None,
    seed: int | None = None,
) -> Tensor:
    """Zeroes random elements while training, and scales up the others."""
    with variable_scope(scope, "Dropout", [inputs]) as entered:
        x, model = convert_to_tensor(inputs), Model(entered, None, outputs_collections)
        layer = model.layer(core.Dropout, 1 - keep_prob, noise_shape, seed)
        return model.result(layer(x, training=is_training))


@add_arg_scope
def flatten(inputs: Any, outputs_collections: Any = None, scope: Any = None) -> Tensor:
    """Joins all axes but the first."""
    with name_scope(scope, "Flatten", [inputs]) as name:
        outputs = core.flatten(convert_to_tensor(inputs))
        return utils.collect_named_outputs(outputs_collections, name, outputs)


@add_arg_scope
def softmax(logits: Any, scope: Any = None) -> Tensor:
    """The softmax along the last axis."""
    with variable_scope(scope, "softmax", [logits]):
        rows = shaping.reshape(logits, [-1, utils.last_dimension(logits.shape, 2)])
        chances = shaping.reshape(activations.softmax(rows), shaping.shape(logits))
        chances.set_shape(logits.shape)
        return chances


@add_arg_scope
def one_hot_encoding(
    labels: Any,
    num_classes: Any,
    on_value: Any = 1.0,
    off_value: Any = 0.0,
    outputs_collections: Any = None,
    scope: Any = None,
) -> Tensor:
    """A one-hot row for each label."""
    with name_scope(scope, "OneHotEncoding", [labels, num_classes]) as name:
        outputs = gathering.one_hot(el.to_int64(labels), num_classes, on_value, off_value)
        return utils.collect_named_outputs(outputs_collections, name, outputs)


@add_arg_scope
def maxout(inputs: Any, num_units: int, axis: int = -1, scope: Any = None) -> Tensor:
    """The largest of each group of features."""
    with variable_scope(scope, "MaxOut", [inputs]):
        x = convert_to_tensor(inputs)
        sizes = sizes_of(x)
        depth, sizes[axis] = sizes[axis], num_units
        if depth % num_units:
            raise ValueError(f"number of features({depth}) is not a multiple of num_units")
        return reduce_max(shaping.reshape(x, [*sizes, depth // num_units]), -1)


def dense_to_sparse(
    tensor: Any, eos_token: Any = 0, outputs_collections: Any = None, scope: Any = None
) -> Any:
    """The entries that differ from an end token, as a sparse tensor."""
    with variable_scope(scope, "dense_to_sparse", [tensor]) as entered:
        x = convert_to_tensor(tensor)
        places = masking.where(el.not_equal(x, eos_token))
        found = SparseTensor(
            places, gathering.gather_nd(x, places), shaping.shape(x, out_type="int64")
        )
        return Model(entered, None, outputs_collections).result(found)


def scale_gradient(inputs: Any, gradient_multiplier: Any) -> Tensor:
    """The same values, with their gradient multiplied."""
    fixed = ordering.stop_gradient(inputs)
    return fixed + (inputs - fixed) * ordering.stop_gradient(gradient_multiplier)


@declare(ignores="unique")
def embed_sequence(
    ids: Any,
    vocab_size: int | None = None,
    embed_dim: int | None = None,
    unique: bool = False,  # Only a way to move fewer rows between machines.
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    scope: Any = None,
    reuse: Any = None,
) -> Tensor:
    """Looks up token ids in a new table of embeddings."""
    if not (reuse or (vocab_size and embed_dim)):
        raise ValueError("Must specify vocab size and embedding dimension when not reusing.")
    with variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
        options = {"initializer": initializer, "regularizer": regularizer, "trainable": trainable}
        table = model_variable("embeddings", shape=[vocab_size, embed_dim], **options)
        return embedding_lookup(table, ids)


def _in_turn(default_scope: str, inputs: Any, layer: Any, each: Any, options: Any) -> Tensor:
    scope = options.pop("scope", None)
    with variable_scope(scope, default_scope, [inputs]):
        outputs = convert_to_tensor(inputs)
        named = getattr(layer, "func", layer)
        stem = getattr(named, "__name__", default_scope.lower()) if scope is None else scope
        for number, arguments in enumerate(each, 1):
            outputs = layer(outputs, *arguments, scope=f"{stem}_{number}", **options)
        return outputs


def repeat(inputs: Any, repetitions: int, layer: Any, *args: Any, **kwargs: Any) -> Tensor:
    """Applies a layer several times, each with its own variables."""
    return _in_turn("Repeat", inputs, layer, [args] * repetitions, kwargs)


def stack(inputs: Any, layer: Any, stack_args: Any, **kwargs: Any) -> Tensor:
    """Applies a layer once for each set of arguments."""
    if not isinstance(stack_args, list | tuple):
        raise ValueError("stack_args need to be a list or tuple")
    each = [given if isinstance(given, list | tuple) else [given] for given in stack_args]
    return _in_turn("Stack", inputs, layer, each, kwargs)

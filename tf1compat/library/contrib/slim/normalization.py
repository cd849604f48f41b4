"""contrib's batch, layer, instance and group normalization."""

from __future__ import annotations

from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, add_to_collections, control_dependencies, name_scope
from tf1compat.library.contrib.slim import utils
from tf1compat.library.contrib.slim.arg_scope import add_arg_scope
from tf1compat.library.contrib.slim.model import Model, channel_order
from tf1compat.library.keras import phase
from tf1compat.library.keras.normalization import fused as fused_norm
from tf1compat.library.keras.spatial import sizes_of
from tf1compat.library.layers.core import BatchNormalization
from tf1compat.library.train.moving_averages import assign_moving_average
from tf1compat.library.variables.initializers import Ones, Zeros
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.arrays import shaping
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum
from tf1compat.ops.nn import normalization as nn
from tf1compat.ops.nn.windows import spatial

_NEUTRAL = {"beta": Zeros(), "gamma": Ones(), "moving_mean": Zeros(), "moving_variance": Ones()}


def _parameters(
    model: Model, shape: Any, dtype: Any, wanted: Any, initializers: Any, regularizers: Any = None
) -> list[Any]:
    """Beta and gamma, or None for one that is not wanted."""
    makers, penalties = _NEUTRAL | (initializers or {}), regularizers or {}
    return [
        model.variable(name, shape, dtype, makers[name], regularizer=penalties.get(name))
        if is_wanted
        else None
        for name, is_wanted in zip(("beta", "gamma"), wanted)
    ]


def _along(axis: int, x: Tensor, vector: Any) -> Any:
    """A vector, shaped to broadcast along this axis of `x`."""
    after = len(x.shape) - 1 - axis % len(x.shape)
    return shaping.reshape(vector, [-1] + [1] * after) if after and vector is not None else vector


@add_arg_scope
def batch_norm(
    inputs: Any,
    decay: Any = 0.999,
    center: bool = True,
    scale: bool = False,
    epsilon: float = 0.001,
    activation_fn: Any = None,
    param_initializers: Any = None,
    param_regularizers: Any = None,
    updates_collections: Any = GraphKeys.UPDATE_OPS,
    is_training: Any = True,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    batch_weights: Any = None,
    fused: bool | None = None,
    data_format: str = "NHWC",
    zero_debias_moving_mean: bool = False,
    scope: Any = None,
    renorm: bool = False,
    renorm_clipping: Any = None,
    renorm_decay: float = 0.99,
    adjustment: Any = None,
) -> Tensor:
    """Normalizes by the batch's statistics in training, and by their averages after."""
    x, axis = convert_to_tensor(inputs), 1 if channel_order(data_format) == "channels_first" else -1
    if x.rank is None:
        raise ValueError(f"Inputs {x.name} has undefined rank.")
    is_special = renorm or adjustment is not None
    fuses = fused in (None, True) and x.rank in (2, 4) and batch_weights is None and not is_special
    is_usual = updates_collections == GraphKeys.UPDATE_OPS and not zero_debias_moving_mean
    makers = _NEUTRAL | (param_initializers or {})
    with variable_scope(scope, "BatchNorm", [x], reuse=reuse) as entered:
        model = Model(entered, variables_collections, outputs_collections, trainable)
        if is_usual and batch_weights is None and not (fuses and x.rank == 2):
            options = {f"{name}_initializer": makers[name] for name in _NEUTRAL}
            options |= {f"{k}_regularizer": v for k, v in (param_regularizers or {}).items()}
            options |= {"renorm": renorm, "renorm_clipping": renorm_clipping, "fused": fused}
            options |= {"renorm_momentum": renorm_decay, "adjustment": adjustment}
            layer = model.layer(BatchNormalization, axis, decay, epsilon, center, scale, **options)
            return model.result(layer(x, training=is_training), activation_fn)
        if is_special:
            raise ValueError(
                "renorm and adjustment are not supported with batch_weights, "
                "updates_collections or zero_debias_moving_mean"
            )
        depth = utils.channel_dimension(x.shape, data_format)
        images = x
        if fuses and x.rank == 2:
            images, axis = shaping.reshape(x, [-1, 1, 1, depth]), -1
        dtype = "float32" if x.dtype.base_dtype.name == "float16" else x.dtype.base_dtype
        parameters = _parameters(model, [depth], dtype, (center, scale), makers, param_regularizers)
        averages = [
            model.variable(name, [depth], dtype, makers[name], trainable=False)
            for name in ("moving_mean", "moving_variance")
        ]
        norm = _Batch(averages, phase.resolved(is_training), updates_collections)
        norm.decay, norm.debias = decay, zero_debias_moving_mean
        if not fuses:
            return model.result(
                norm.plain(x, axis, batch_weights, parameters, epsilon), activation_fn
            )
        y = norm.fused(images, axis, parameters, epsilon)
        return model.result(
            y if images is x else shaping.reshape(y, shaping.shape(x)), activation_fn
        )


class _Batch:
    """Batch normalization whose updates go to any collection, or happen on the spot."""

    decay: Any
    debias: bool

    def __init__(self, averages: list[Any], training: Any, collections: Any) -> None:
        self.averages, self.training, self.collections = averages, training, collections

    def _updates(self, moments: Any) -> list[Tensor]:
        triples = zip(self.averages, moments, (self.debias, False))
        return [assign_moving_average(kept, x, self.decay, debias) for kept, x, debias in triples]

    def _averages(self) -> list[Tensor]:
        return [convert_to_tensor(average) for average in self.averages]

    def _updating(self, moments: Any, results: list[Tensor], otherwise: Any) -> Any:
        """`results` in training, after the updates if they have no collection to go to."""

        def after_updates() -> list[Tensor]:
            with control_dependencies(self._updates(moments)):
                return [ordering.identity(result) for result in results]

        if self.collections is None:
            return phase.switch(self.training, after_updates, lambda: otherwise)
        if self.training is not False:
            for update in phase.switch(
                self.training, lambda: self._updates(moments), self._averages
            ):
                add_to_collections(self.collections, update)
        if results is otherwise:
            return results
        return phase.switch(self.training, lambda: results, lambda: otherwise)

    def fused(self, x: Tensor, axis: int, parameters: list[Any], epsilon: float) -> Tensor:
        like = self.averages[0]
        beta, gamma = (
            constant(neutral, like.dtype, like.shape) if parameter is None else parameter
            for neutral, parameter in zip((0.0, 1.0), parameters)
        )
        options = {"epsilon": epsilon, "data_format": "NCHW" if axis == 1 else "NHWC"}
        y, *moments = fused_norm(x, (gamma, beta), self.averages, self.training, **options)
        results = [y]
        return nest.flatten(self._updating(moments, results, results))[0]

    def plain(self, x: Tensor, axis: int, weights: Any, parameters: Any, epsilon: float) -> Tensor:
        axes = [other for other in range(len(x.shape)) if other != axis % len(x.shape)]
        moments: Any = self._averages()
        if self.training is not False:
            wide = el.cast(x, moments[0].dtype)
            if weights is None:
                batch = nn.moments(wide, axes)
            else:
                batch = nn.weighted_moments(wide, axes, _along(0, x, weights))
            moments = self._updating(batch, list(batch), moments)
        mean, variance, beta, gamma = (_along(axis, x, each) for each in (*moments, *parameters))
        return nn.batch_normalization(x, mean, variance, beta, gamma, epsilon)


@add_arg_scope
def layer_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    activation_fn: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    begin_norm_axis: int = 1,
    begin_params_axis: int = -1,
    scope: Any = None,
) -> Tensor:
    """Normalizes each example over its later axes."""
    with variable_scope(scope, "LayerNorm", [inputs], reuse=reuse) as entered:
        model = Model(entered, variables_collections, outputs_collections, trainable)
        x = convert_to_tensor(inputs)
        if x.rank is None or max(begin_norm_axis, begin_params_axis) >= x.rank:
            raise ValueError(f"begin_params_axis and begin_norm_axis must be < rank of {x}")
        shape, dtype = x.shape[begin_params_axis:], x.dtype.base_dtype
        if not shape.is_fully_defined():
            raise ValueError(f"Inputs {x.name}: shape(inputs)[{begin_params_axis}:] is not defined")
        beta, gamma = _parameters(model, shape, dtype, (center, scale), None)
        moments = nn.moments(x, list(range(x.rank))[begin_norm_axis:], keep_dims=True)
        epsilon = 1e-3 if dtype.name == "float16" else 1e-12
        y = nn.batch_normalization(x, *moments, beta, gamma, epsilon)
        y.set_shape(x.shape)
        return model.result(y, activation_fn)


@add_arg_scope
def instance_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Any = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> Tensor:
    """Normalizes each channel of each example."""
    x, is_first = convert_to_tensor(inputs), channel_order(data_format) == "channels_first"
    with variable_scope(scope, "InstanceNorm", [x], reuse=reuse) as entered:
        model = Model(entered, variables_collections, outputs_collections, trainable)
        shape = [utils.channel_dimension(x.shape, data_format)]
        parameters = _parameters(model, shape, x.dtype, (center, scale), param_initializers)
        beta, gamma = (_along(1 if is_first else -1, x, each) for each in parameters)
        moments = nn.moments(x, list(spatial(range(len(x.shape)), data_format)), keep_dims=True)
        y = nn.batch_normalization(x, *moments, beta, gamma, epsilon, "instancenorm")
        return model.result(y, activation_fn)


@add_arg_scope
@declare(ignores="mean_close_to_zero")
def group_norm(
    inputs: Any,
    groups: int = 32,
    channels_axis: int = -1,
    reduction_axes: Any = (-3, -2),
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Any = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
    mean_close_to_zero: bool = False,  # Only a faster way to the same moments.
) -> Tensor:
    """Normalizes each example within groups of channels."""
    x = convert_to_tensor(inputs)
    rank = len(x.shape)
    axis, others = channels_axis % rank, [other % rank for other in reduction_axes]
    depth = x.shape.as_list()[axis]
    if axis in others:
        raise ValueError("reduction_axis must be mutually exclusive with channels_axis")
    if depth is None or depth % groups:
        raise ValueError(f"{depth} channels is not commensurate with {groups} groups.")
    with variable_scope(scope, "GroupNorm", [x], reuse=reuse) as entered:
        model = Model(entered, variables_collections, outputs_collections, trainable)
        sizes, split = sizes_of(x), [groups, depth // groups]
        grouped = shaping.reshape(x, [*sizes[:axis], *split, *sizes[axis + 1 :]], "groups")
        beta, gamma = (
            None if each is None else shaping.reshape(each, split + [1] * (rank - 1 - axis))
            for each in _parameters(model, [depth], x.dtype, (center, scale), param_initializers)
        )
        x.graph.op_count += 2  # TensorFlow applies gamma and beta in steps of their own.
        axes = [axis + 1, *(other + (other > axis) for other in others)]
        y = nn.batch_normalization(
            grouped, *nn.moments(grouped, axes, keep_dims=True), beta, gamma, epsilon
        )
        return model.result(shaping.reshape(y, sizes), activation_fn)


def unit_norm(inputs: Any, dim: int, epsilon: float = 1e-7, scope: Any = None) -> Tensor:
    """Scales to length 1 along an axis."""
    with name_scope(scope, "UnitNorm", [inputs]):
        if not 0 <= dim < len(inputs.shape):
            raise ValueError("dim must be positive but smaller than the input rank.")
        return inputs / el.sqrt(epsilon + reduce_sum(el.square(inputs), dim, True))

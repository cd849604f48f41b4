"""Batch and layer normalization."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph.build import constant
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import by_name, phase
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.spatial import sizes_of
from tf1compat.library.keras.spec import InputSpec
from tf1compat.library.train.moving_averages import assign_moving_average
from tf1compat.library.variables.variable import ResourceVariable
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_mean
from tf1compat.ops.nn import normalization as nn
from tf1compat.ops.nn.activations import relu


def fused(x: Tensor, parameters: Any, averages: Any, training: Any, **options: Any) -> Any:
    """The fused op's result, mean and variance. `parameters` are gamma and beta."""
    (gamma, beta), (mean, variance) = parameters, averages
    return phase.switch(
        training,
        lambda: nn.fused_batch_norm(x, gamma, beta, **options),
        lambda: nn.fused_batch_norm(x, gamma, beta, mean, variance, is_training=False, **options),
    )


class LayerNormalization(KerasLayer):
    """Normalizes each example over some axes, then scales and shifts it."""

    supports_masking = True

    def __init__(
        self,
        axis: Any = -1,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        *arguments: Any,
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self.axis, self.epsilon, self.center, self.scale = axis, epsilon, center, scale
        self.beta_initializer, self.gamma_initializer = beta_initializer, gamma_initializer
        self.beta_regularizer, self.gamma_regularizer = beta_regularizer, gamma_regularizer
        self.beta_constraint, self.gamma_constraint = beta_constraint, gamma_constraint

    def _settle_axes(self, input_shape: Any) -> list[int]:
        """Returns the input's shape, with 1 for each axis that the parameters do not span."""
        shape = TensorShape(input_shape)
        if not shape.ndims:
            raise ValueError(f"Input has undefined rank: {shape}")
        axes, sizes = np.atleast_1d(self.axis).tolist(), shape.as_list()
        self.axis = [axis % len(sizes) for axis in axes if -len(sizes) <= axis < len(sizes)]
        if len(set(self.axis)) != len(axes):
            raise ValueError(f"Invalid axis: {axes}")
        if any(sizes[axis] is None for axis in self.axis):
            raise ValueError(f"Input has undefined `axis` dimension. Input shape: {shape}")
        self.input_spec = InputSpec(ndim=len(sizes), axes={i: sizes[i] for i in self.axis})
        return [size if axis in self.axis else 1 for axis, size in enumerate(sizes)]

    def _add_parameter(self, name: str, shape: Any) -> Any:
        wanted = self.scale if name == "gamma" else self.center
        return self._add_configured(name, shape, dtype=self._wide_dtype()) if wanted else None

    def _wide_dtype(self) -> Any:
        return "float32" if self.dtype in ("float16", "bfloat16") else self.dtype

    def _spread(self, parameter: Any) -> Any:
        """Shaped so that it broadcasts against the input."""
        if parameter is None or len(parameter.shape) == len(self._spread_shape):
            return parameter
        if parameter.shape == self._spread_shape[-len(parameter.shape) :]:
            return parameter
        return shaping.reshape(parameter, self._spread_shape)

    def build(self, input_shape: Any) -> None:
        self._spread_shape = self._settle_axes(input_shape)
        shape = [self._spread_shape[axis] for axis in self.axis]
        self.gamma, self.beta = (self._add_parameter(name, shape) for name in ("gamma", "beta"))
        self.built = True

    def call(self, inputs: Any) -> Tensor:
        moments = nn.moments(el.cast(inputs, self._wide_dtype()), self.axis, keep_dims=True)
        beta, gamma = self._spread(self.beta), self._spread(self.gamma)
        return nn.batch_normalization(inputs, *moments, beta, gamma, self.epsilon)


class BatchNormalization(LayerNormalization):
    """Normalizes by the batch's moments in training, and otherwise by their averages."""

    def __init__(
        self,
        axis: Any = -1,
        momentum: Any = 0.99,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        moving_mean_initializer: Any = "zeros",
        moving_variance_initializer: Any = "ones",
        *arguments: Any,
        renorm: bool = False,
        renorm_clipping: Any = None,
        renorm_momentum: Any = 0.99,
        fused: bool | None = None,
        virtual_batch_size: int | None = None,
        adjustment: Any = None,
        **options: Any,
    ) -> None:
        initializers = beta_initializer, gamma_initializer
        super().__init__(axis, epsilon, center, scale, *initializers, *arguments, **options)
        self.moving_mean_initializer = moving_mean_initializer
        self.moving_variance_initializer = moving_variance_initializer
        self.momentum, self.fused, self.adjustment = momentum, fused, adjustment
        self.renorm, self.renorm_clipping = renorm, renorm_clipping or {}
        self.renorm_momentum, self.virtual_batch_size = renorm_momentum, virtual_batch_size
        if renorm and set(self.renorm_clipping) - {"rmax", "rmin", "dmax"}:
            raise ValueError(f"renorm_clipping {renorm_clipping} has keys but rmax, rmin and dmax")

    def build(self, input_shape: Any) -> None:
        shape = self._spread_shape = self._settle_axes(input_shape)
        is_plain = not (self.renorm or self.virtual_batch_size or self.adjustment)
        is_image = len(shape) == 4 and self.axis in ([1], [3])
        self.fused = self.fused in (None, True) and is_plain and is_image
        if self.virtual_batch_size:
            shape.insert(1, 1)
        elif len(self.axis) == 1:
            shape = [shape[self.axis[0]]]
        self.gamma, self.beta = (self._add_parameter(name, shape) for name in ("gamma", "beta"))
        if self.fused:
            self._fused_parameters = [
                constant(neutral, self._wide_dtype(), shape) if parameter is None else parameter
                for parameter, neutral in ((self.gamma, 1.0), (self.beta, 0.0))
            ]
        self._add_averages(shape)
        self.built = True

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        unused = ["fused", *(k for k in config if k.startswith("renorm") and not self.renorm)]
        unused += [key for key in ("virtual_batch_size", "adjustment") if config[key] is None]
        return {key: value for key, value in config.items() if key not in unused}

    def _add_averages(self, shape: Any) -> None:
        def average(name: str, initializer: Any) -> Any:
            return self.add_weight(name, shape, self._wide_dtype(), initializer, trainable=False)

        def first_stddev(shape: Any, dtype: Any) -> Tensor:
            return el.sqrt(by_name.initializer(self.moving_variance_initializer)(shape, dtype))

        self.moving_mean = average("moving_mean", self.moving_mean_initializer)
        self.moving_variance = average("moving_variance", self.moving_variance_initializer)
        if self.renorm:
            self.moving_stddev = average("moving_stddev", first_stddev)
            self.renorm_mean = average("renorm_mean", self.moving_mean_initializer)
            self.renorm_stddev = average("renorm_stddev", first_stddev)

    def call(self, inputs: Any, training: Any = None) -> Tensor:
        training = self._mode(training)
        if self.fused:
            return self._call_fused(inputs, training)
        if not self.virtual_batch_size:
            return self._normalized(inputs, self.axis, training)
        sizes = sizes_of(inputs, 1)
        groups = shaping.reshape(inputs, [self.virtual_batch_size, -1, *sizes])
        outputs = self._normalized(groups, [1, *(axis + 1 for axis in self.axis)], training)
        return shaping.reshape(outputs, [-1, *sizes])

    def _call_fused(self, x: Tensor, training: Any) -> Tensor:
        averages = self.moving_mean, self.moving_variance
        options = {"epsilon": self.epsilon, "data_format": "NCHW" if self.axis == [1] else "NHWC"}
        y, *moments = fused(x, self._fused_parameters, averages, training, **options)
        momentum = el.cast(phase.switch(training, lambda: self.momentum, lambda: 1.0), "float32")
        for average, value in zip(averages, moments) if training is not False else ():
            self.add_update(assign_moving_average(average, value, momentum, zero_debias=False))
        return y

    def _normalized(self, x: Tensor, kept_axes: list[int], training: Any) -> Tensor:
        scale, offset = self._spread(self.gamma), self._spread(self.beta)
        mean, variance = self.moving_mean, self.moving_variance
        if training is not False:
            axes = [axis for axis in range(len(x.shape)) if axis not in kept_axes]
            keep = len(kept_axes) > 1
            batch = nn.moments(el.cast(x, self._wide_dtype()), axes, keep_dims=keep)
            mean = phase.switch(training, lambda: batch[0], lambda: self.moving_mean)
            variance = phase.switch(training, lambda: batch[1], lambda: self.moving_variance)
            moments = [mean, variance]
            if self.virtual_batch_size:
                moments = [reduce_mean(moment, 1, True) for moment in moments]
            if self.adjustment:
                adjustment = self.adjustment(shaping.shape(x))
                scale, offset = _after(adjustment, scale, offset, training)
            if self.renorm:
                correction = map(self._spread, self._renorm(moments[0], moments[1], training))
                scale, offset = _after(correction, scale, offset, training)
            self._update(moments[0], moments[1], training)
            if training is not True and isinstance(self.moving_mean, ResourceVariable):
                x.graph.op_count += 2  # TensorFlow reads the averages once more.
        mean, variance = self._spread(mean), self._spread(variance)
        return nn.batch_normalization(x, mean, variance, offset, scale, self.epsilon)

    def _averaged(self, average: Any, value: Tensor, momentum: Any, training: Any) -> Tensor:
        def updated() -> Tensor:
            return assign_moving_average(average, value, momentum, zero_debias=False)

        return phase.switch(training, updated, lambda: average)

    def _update(self, mean: Tensor, variance: Tensor, training: Any) -> None:
        self.add_update(self._averaged(self.moving_mean, mean, self.momentum, training))
        if not self.renorm:
            self.add_update(self._averaged(self.moving_variance, variance, self.momentum, training))
            return

        def from_stddev() -> Tensor:
            stddev = el.sqrt(variance + self.epsilon)
            stddev = assign_moving_average(self.moving_stddev, stddev, self.momentum, False)
            return self.moving_variance.assign(relu(stddev * stddev - self.epsilon))

        self.add_update(phase.switch(training, from_stddev, lambda: self.moving_variance))

    def _renorm(self, mean: Tensor, variance: Tensor, training: Any) -> list[Tensor]:
        """The scale and offset that turn the batch's moments into the running ones."""
        limits, stddev = self.renorm_clipping, el.sqrt(variance + self.epsilon)
        usual = el.maximum(self.renorm_stddev, self.epsilon**0.5)
        ratio, shift = stddev / usual, (mean - self.renorm_mean) / usual
        ratio = el.minimum(el.maximum(ratio, limits.get("rmin", 0)), limits.get("rmax", np.inf))
        reach = limits.get("dmax", np.inf)
        shift = el.minimum(el.maximum(shift, -reach), reach)
        with control_dependencies([ratio, shift]):
            pairs = (self.renorm_mean, mean), (self.renorm_stddev, stddev)
            updates = [self._averaged(*pair, self.renorm_momentum, training) for pair in pairs]
        with control_dependencies(updates):
            return [ordering.stop_gradient(ratio), ordering.stop_gradient(shift)]


def _after(first: Any, scale: Any, offset: Any, training: Any) -> tuple[Tensor, Tensor]:
    """One scale and offset for two in a row, of which the first applies only in training."""
    factor, shift = first
    factor, shift = phase.switch(
        training,
        lambda: (factor, shift),
        lambda: (sources.ones_like(factor), sources.zeros_like(shift)),
    )
    if scale is not None:
        factor, shift = factor * scale, shift * scale
    return factor, shift if offset is None else shift + offset

"""How a contrib layer makes its variables and hands out its result."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.contrib.slim import utils
from tf1compat.library.contrib.slim.variables import model_variable
from tf1compat.library.variables.scope import VariableScope
from tf1compat.ops.nn.windows import has_channels_first

_RENAMED = {"bias": "biases", "kernel": "weights"}
_RENAMED |= {"depthwise_kernel": "depthwise_weights", "pointwise_kernel": "pointwise_weights"}


def channel_order(data_format: str | None) -> str:
    if data_format not in (None, "NWC", "NCW", "NHWC", "NCHW", "NDHWC", "NCDHW"):
        raise ValueError(f"Invalid data_format: {data_format!r}")
    return "channels_first" if has_channels_first(data_format) else "channels_last"


@dataclass
class Model:
    """One call of a layer, inside its variable scope."""

    scope: VariableScope
    variables_collections: Any
    outputs_collections: Any
    trainable: bool = True

    def variable(self, name: str, shape: Any, dtype: Any, initializer: Any, **options: Any) -> Any:
        group = name.removeprefix("depthwise_").removeprefix("pointwise_")
        options.setdefault("trainable", self.trainable)
        options["collections"] = utils.get_variable_collections(self.variables_collections, group)
        return model_variable(name, shape=shape, dtype=dtype, initializer=initializer, **options)

    def layer(self, kind: type, *arguments: Any, **options: Any) -> Any:
        """A layer of tf.layers whose variables are model variables, under contrib's names."""
        options.update(name=self.scope.name, _scope=self.scope, trainable=self.trainable)
        layer = _with_model_variables(kind)(*arguments, **options)
        layer.model = self
        return layer

    def result(self, outputs: Any, activation_fn: Any = None) -> Tensor:
        outputs = outputs if activation_fn is None else activation_fn(outputs)
        return utils.collect_named_outputs(self.outputs_collections, self.scope.name, outputs)

    def dense_result(
        self, kind: type, inputs: Any, given: dict[str, Any], **options: Any
    ) -> Tensor:
        """Apply a layer with weights, then biases or a normalizer, then the activation."""
        normalizer, is_separable = given["normalizer_fn"], "depth_multiplier" in options
        for part in ("depthwise", "pointwise") if is_separable else ("kernel",):
            options[f"{part}_regularizer"] = given["weights_regularizer"]
            own = given.get(f"{part}_initializer")
            options[f"{part}_initializer"] = given["weights_initializer"] if own is None else own
        options["use_bias"] = not normalizer and given["biases_initializer"] is not None
        options["bias_initializer"] = given["biases_initializer"]
        options["bias_regularizer"] = given["biases_regularizer"]
        outputs = self.layer(kind, **options)(convert_to_tensor(inputs))
        if normalizer is not None:
            outputs = normalizer(outputs, **(given["normalizer_params"] or {}))
        return self.result(outputs, given["activation_fn"])


@functools.cache
def _with_model_variables(kind: Any) -> Any:
    def get_variable(self: Any, name: str, **options: Any) -> Any:
        del options["collections"]
        given = {key: value for key, value in options.items() if value is not None}
        return self.model.variable(
            _RENAMED.get(name, name), **{"shape": None, "initializer": None} | given
        )

    return type(kind.__name__, (kind,), {"_get_variable": get_variable})

"""VGG networks (Simonyan and Zisserman, 2014), with the names that published checkpoints use."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.library.contrib.slim import utils
from tf1compat.library.contrib.slim.arg_scope import arg_scope
from tf1compat.library.contrib.slim.layers import dropout, max_pool2d, repeat
from tf1compat.library.contrib.slim.regularizers import l2_regularizer
from tf1compat.library.contrib.slim.weighted import conv2d, fully_connected
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.arrays import shaping
from tf1compat.ops.naming import named


def vgg_arg_scope(weight_decay: float = 0.0005) -> Any:
    """The defaults with which the published VGG networks were trained."""
    penalty = l2_regularizer(weight_decay)
    with arg_scope([conv2d, fully_connected], weights_regularizer=penalty) as scope:
        return scope


def _network(name: str, *repetitions: int) -> Any:
    def network(
        inputs: Any,
        num_classes: int = 1000,
        is_training: Any = True,
        dropout_keep_prob: Any = 0.5,
        spatial_squeeze: bool = True,
        scope: Any = name,
    ) -> tuple[Tensor, Any]:
        with variable_scope(scope, name, [inputs]) as entered:
            ends, x = f"{entered.original_name_scope}_end_points", inputs
            with arg_scope([conv2d, max_pool2d], outputs_collections=ends):
                for stage, count in enumerate(repetitions, 1):
                    x = repeat(x, count, conv2d, min(32 << stage, 512), 3, scope=f"conv{stage}")
                    x = max_pool2d(x, 2, scope=f"pool{stage}")
                for stage, size in ((6, 7), (7, 1)):
                    x = conv2d(x, 4096, size, padding="VALID", scope=f"fc{stage}")
                    x = dropout(
                        x, dropout_keep_prob, is_training=is_training, scope=f"dropout{stage}"
                    )
                x = conv2d(x, num_classes, 1, activation_fn=None, normalizer_fn=None, scope="fc8")
            found = utils.convert_collection_to_dict(ends)
            if spatial_squeeze:
                x = found[f"{entered.name}/fc8"] = shaping.squeeze(x, [1, 2], "fc8/squeezed")
            return x, found

    vars(network)["default_image_size"] = 224
    return named(network, name, f"VGG with {sum(repetitions) + 3} layers, and its end points.")


vgg_a = _network("vgg_a", 1, 1, 2, 2, 2)
vgg_16 = _network("vgg_16", 2, 2, 3, 3, 3)
vgg_19 = _network("vgg_19", 2, 2, 4, 4, 4)

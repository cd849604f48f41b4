"""Residual networks (He et al., 2015 and 2016), with the names that published checkpoints use."""

from __future__ import annotations

import collections
import functools
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.library.contrib.slim import utils
from tf1compat.library.contrib.slim.arg_scope import add_arg_scope, arg_scope
from tf1compat.library.contrib.slim.initializers import variance_scaling_initializer
from tf1compat.library.contrib.slim.layers import max_pool2d, softmax
from tf1compat.library.contrib.slim.normalization import batch_norm
from tf1compat.library.contrib.slim.regularizers import l2_regularizer
from tf1compat.library.contrib.slim.weighted import conv2d
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.arrays import shaping
from tf1compat.ops.math.reductions import reduce_mean
from tf1compat.ops.nn.activations import relu

Block = collections.namedtuple("Block", "scope unit_fn args")
_BARE: dict[str, Any] = {"normalizer_fn": None, "activation_fn": None}
_UNITS = {50: (3, 4, 6, 3), 101: (3, 4, 23, 3), 152: (3, 8, 36, 3), 200: (3, 24, 36, 3)}


def resnet_arg_scope(
    weight_decay: float = 0.0001,
    batch_norm_decay: float = 0.997,
    batch_norm_epsilon: float = 1e-5,
    batch_norm_scale: bool = True,
) -> Any:
    weights = {"weights_regularizer": l2_regularizer(weight_decay)}
    weights["weights_initializer"] = variance_scaling_initializer()
    norm = {"decay": batch_norm_decay, "epsilon": batch_norm_epsilon, "scale": batch_norm_scale}
    with (
        arg_scope([conv2d], normalizer_fn=batch_norm, normalizer_params=norm, **weights),
        arg_scope([batch_norm], **norm),
        arg_scope([max_pool2d], padding="SAME") as scope,
    ):
        return scope


def subsample(inputs: Any, factor: int, scope: Any = None) -> Tensor:
    return inputs if factor == 1 else max_pool2d(inputs, 1, stride=factor, scope=scope)


def conv2d_same(
    inputs: Any, num_outputs: int, kernel_size: int, stride: int, rate: int = 1, scope: Any = None
) -> Tensor:
    """Padded by the same amounts whatever the size of the input, unlike SAME with a stride."""
    if stride > 1:
        total = (kernel_size - 1) * rate
        margins = [total // 2, total - total // 2]
        inputs = shaping.pad(inputs, [[0, 0], margins, margins, [0, 0]])
    options = {"stride": stride, "rate": rate, "padding": "VALID" if stride > 1 else "SAME"}
    return conv2d(inputs, num_outputs, kernel_size, scope=scope, **options)


@add_arg_scope
def stack_blocks_dense(
    net: Any, blocks: Any, output_stride: Any = None, outputs_collections: Any = None
) -> Tensor:
    """Once `output_stride` is reached, dilation takes the place of striding."""
    reached = rate = 1
    for block in blocks:
        with variable_scope(block.scope, "block", [net]) as scope:
            for number, unit in enumerate(block.args, 1):
                stride = unit.get("stride", 1)
                with variable_scope(f"unit_{number}", values=[net]):
                    if reached == output_stride:
                        net = block.unit_fn(net, rate=rate, **{**unit, "stride": 1})
                        rate *= stride
                    else:
                        net, reached = block.unit_fn(net, rate=1, **unit), reached * stride
            net = utils.collect_named_outputs(outputs_collections, scope.name, net)
    if output_stride not in (None, reached):
        raise ValueError("The target output_stride cannot be reached.")
    return net


class Family:
    """Version 1 normalizes and activates after each convolution, and version 2 before it."""

    def __init__(self, version: int) -> None:
        self._version, self._last = version, {"activation_fn": None} if version == 1 else _BARE
        self.bottleneck = add_arg_scope(self._bottleneck)
        for depth in _UNITS:
            setattr(self, f"depth_{depth}", functools.partial(self._of_depth, depth))

    def _bottleneck(
        self,
        inputs: Any,
        depth: int,
        depth_bottleneck: int,
        stride: int,
        rate: int = 1,
        outputs_collections: Any = None,
        scope: Any = None,
    ) -> Tensor:
        with variable_scope(scope, f"bottleneck_v{self._version}", [inputs]) as entered:
            x = (
                inputs
                if self._version == 1
                else batch_norm(inputs, activation_fn=relu, scope="preact")
            )
            if depth == utils.last_dimension(inputs.shape, 4):
                shortcut = subsample(inputs, stride, "shortcut")
            else:
                shortcut = conv2d(x, depth, 1, stride=stride, scope="shortcut", **self._last)
            x = conv2d(x, depth_bottleneck, 1, stride=1, scope="conv1")
            x = conv2d_same(x, depth_bottleneck, 3, stride, rate, "conv2")
            x = shortcut + conv2d(x, depth, 1, stride=1, scope="conv3", **self._last)
            x = relu(x) if self._version == 1 else x
            return utils.collect_named_outputs(outputs_collections, entered.name, x)

    def block(self, scope: str, base_depth: int, num_units: int, stride: int) -> Block:
        unit = {"depth": 4 * base_depth, "depth_bottleneck": base_depth, "stride": 1}
        return Block(
            scope, self.bottleneck, [unit] * (num_units - 1) + [{**unit, "stride": stride}]
        )

    def network(
        self,
        inputs: Any,
        blocks: Any,
        num_classes: int | None = None,
        is_training: Any = True,
        global_pool: bool = True,
        output_stride: int | None = None,
        include_root_block: bool = True,
        reuse: Any = None,
        scope: Any = None,
    ) -> tuple[Tensor, Any]:
        with variable_scope(scope, f"resnet_v{self._version}", [inputs], reuse=reuse) as entered:
            ends, x = f"{entered.original_name_scope}_end_points", inputs
            with (
                arg_scope([conv2d, self.bottleneck, stack_blocks_dense], outputs_collections=ends),
                arg_scope([batch_norm], is_training=is_training),
            ):
                if include_root_block:
                    with arg_scope([conv2d], **({} if self._version == 1 else _BARE)):
                        x = conv2d_same(x, 64, 7, 2, scope="conv1")
                    x = max_pool2d(x, 3, stride=2, scope="pool1")
                remaining = output_stride and output_stride / (4 if include_root_block else 1)
                x = stack_blocks_dense(x, blocks, remaining)
                if self._version == 2:
                    x = batch_norm(x, activation_fn=relu, scope="postnorm")
                x = reduce_mean(x, [1, 2], True, "pool5") if global_pool else x
                x = x if num_classes is None else conv2d(x, num_classes, 1, scope="logits", **_BARE)
            found = utils.convert_collection_to_dict(ends)
            if num_classes is not None:
                found["predictions"] = softmax(x, scope="predictions")
            return x, found

    def _of_depth(
        self,
        depth: int,
        inputs: Any,
        num_classes: int | None = None,
        is_training: Any = True,
        global_pool: bool = True,
        output_stride: int | None = None,
        reuse: Any = None,
        scope: Any = None,
    ) -> tuple[Tensor, Any]:
        blocks = [
            self.block(f"block{i + 1}", 64 << i, units, 2 if i < 3 else 1)
            for i, units in enumerate(_UNITS[depth])
        ]
        options = num_classes, is_training, global_pool, output_stride, True, reuse
        return self.network(inputs, blocks, *options, scope or f"resnet_v{self._version}_{depth}")


v1, v2 = Family(1), Family(2)

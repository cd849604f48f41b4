"""Residual networks (He et al., 2015 and 2016), with the names that published checkpoints use."""

from __future__ import annotations

import itertools
import operator
from typing import Any, NamedTuple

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
from tf1compat.ops.naming import named
from tf1compat.ops.nn.activations import relu

_BARE: dict[str, Any] = {"normalizer_fn": None, "activation_fn": None}
_UNITS = {50: (3, 4, 6, 3), 101: (3, 4, 23, 3), 152: (3, 8, 36, 3), 200: (3, 24, 36, 3)}


class Block(NamedTuple):
    """A scope, the function that builds a unit, and the arguments of each unit."""

    scope: str
    unit_fn: Any
    args: Any


def resnet_arg_scope(
    weight_decay: float = 0.0001,
    batch_norm_decay: float = 0.997,
    batch_norm_epsilon: float = 1e-5,
    batch_norm_scale: bool = True,
) -> Any:
    """The defaults with which the published ResNets were trained."""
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
    """Keeps every `factor`th row and column."""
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


def _planned(units: list[dict[str, Any]], output_stride: Any) -> list[dict[str, Any]]:
    """Each unit's arguments. Its rate makes up for the strides that were left out before it."""
    totals = [*itertools.accumulate((x.get("stride", 1) for x in units), operator.mul, initial=1)]
    if output_stride is not None and output_stride not in totals:
        raise ValueError(
            f"The output_stride cannot be reached: the units give {sorted({*totals})}."
        )
    return [
        {**unit, "rate": 1}
        if output_stride is None or total < output_stride
        else {**unit, "rate": int(total // output_stride), "stride": 1}
        for unit, total in zip(units, totals)
    ]


@add_arg_scope
def stack_blocks_dense(
    net: Any, blocks: Any, output_stride: Any = None, outputs_collections: Any = None
) -> Tensor:
    """Applies blocks of units. Once `output_stride` is reached, they dilate and do not stride."""
    units = iter(_planned([unit for block in blocks for unit in block.args], output_stride))
    for block in blocks:
        with variable_scope(block.scope, "block", [net]) as scope:
            for number in range(1, len(block.args) + 1):
                with variable_scope(f"unit_{number}", values=[net]):
                    net = block.unit_fn(net, **next(units))
            utils.collect_named_outputs(outputs_collections, scope.name, net)
    return net


def _family(version: int) -> tuple[Any, ...]:
    """Version 1 normalizes and activates after each convolution, and version 2 before it."""
    last = {"activation_fn": None} if version == 1 else _BARE

    def unit(
        inputs: Any,
        depth: int,
        depth_bottleneck: int,
        stride: int,
        rate: int = 1,
        outputs_collections: Any = None,
        scope: Any = None,
    ) -> Tensor:
        with variable_scope(scope, f"bottleneck_v{version}", [inputs]) as entered:
            x = inputs if version == 1 else batch_norm(inputs, activation_fn=relu, scope="preact")
            if depth == utils.last_dimension(inputs.shape, 4):
                shortcut = subsample(inputs, stride, "shortcut")
            else:
                shortcut = conv2d(x, depth, 1, stride=stride, scope="shortcut", **last)
            x = conv2d(x, depth_bottleneck, 1, stride=1, scope="conv1")
            x = conv2d_same(x, depth_bottleneck, 3, stride, rate, "conv2")
            x = shortcut + conv2d(x, depth, 1, stride=1, scope="conv3", **last)
            x = relu(x) if version == 1 else x
            return utils.collect_named_outputs(outputs_collections, entered.name, x)

    summary = "A residual unit of three convolutions, which narrows and widens again."
    bottleneck = add_arg_scope(named(unit, f"bottleneck_v{version}", summary))

    def block(scope: str, base_depth: int, num_units: int, stride: int) -> Block:
        plain = {"depth": 4 * base_depth, "depth_bottleneck": base_depth, "stride": 1}
        return Block(scope, bottleneck, [plain] * (num_units - 1) + [{**plain, "stride": stride}])

    def network(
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
        with variable_scope(scope, f"resnet_v{version}", [inputs], reuse=reuse) as entered:
            ends, x = f"{entered.original_name_scope}_end_points", inputs
            with (
                arg_scope([conv2d, bottleneck, stack_blocks_dense], outputs_collections=ends),
                arg_scope([batch_norm], is_training=is_training),
            ):
                if include_root_block:
                    with arg_scope([conv2d], **({} if version == 1 else _BARE)):
                        x = conv2d_same(x, 64, 7, 2, scope="conv1")
                    x = max_pool2d(x, 3, stride=2, scope="pool1")
                remaining = output_stride and output_stride / (4 if include_root_block else 1)
                x = stack_blocks_dense(x, blocks, remaining)
                if version == 2:
                    x = batch_norm(x, activation_fn=relu, scope="postnorm")
                x = reduce_mean(x, [1, 2], True, "pool5") if global_pool else x
                x = x if num_classes is None else conv2d(x, num_classes, 1, scope="logits", **_BARE)
            found = utils.convert_collection_to_dict(ends)
            if num_classes is not None:
                found["predictions"] = softmax(x, scope="predictions")
            return x, found

    def preset(depth: int) -> Any:
        def of_depth(
            inputs: Any,
            num_classes: int | None = None,
            is_training: Any = True,
            global_pool: bool = True,
            output_stride: int | None = None,
            reuse: Any = None,
            scope: Any = None,
        ) -> tuple[Tensor, Any]:
            blocks = [
                block(f"block{i + 1}", 64 << i, units, 2 if i < 3 else 1)
                for i, units in enumerate(_UNITS[depth])
            ]
            options = num_classes, is_training, global_pool, output_stride, True, reuse
            return network(inputs, blocks, *options, scope or f"resnet_v{version}_{depth}")

        summary = f"ResNet-{depth} of version {version}, and its end points."
        return named(of_depth, f"resnet_v{version}_{depth}", summary)

    named(block, f"resnet_v{version}_block", "A block of units, of which the last has the stride.")
    named(network, f"resnet_v{version}", "A residual network of any blocks, and its end points.")
    return bottleneck, block, network, [*map(preset, _UNITS)]


bottleneck_v1, resnet_v1_block, resnet_v1, _presets = _family(1)
resnet_v1_50, resnet_v1_101, resnet_v1_152, resnet_v1_200 = _presets
bottleneck_v2, resnet_v2_block, resnet_v2, _presets = _family(2)
resnet_v2_50, resnet_v2_101, resnet_v2_152, resnet_v2_200 = _presets

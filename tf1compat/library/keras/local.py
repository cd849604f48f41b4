"""Convolutions with a filter of its own for each place."""

from __future__ import annotations

import math
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import counts
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import settings
from tf1compat.library.keras.core import Affine
from tf1compat.library.keras.spatial import Spatial, integers, of_each_rank
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.rearranging import extract_image_patches
from tf1compat.ops.math.products import matmul
from tf1compat.ops.nn.windows import Window


def local_conv2d(
    inputs: Any,
    kernel: Any,
    kernel_size: Any,
    strides: Any,
    output_shape: Any,
    data_format: Any = None,
) -> Tensor:
    """A convolution over images, whose kernel is [places, cells of a window, filters]."""
    is_first = settings.data_format_or_default(data_format) == "channels_first"
    images = shaping.transpose(inputs, [0, 2, 3, 1]) if is_first else inputs
    patches = extract_image_patches(
        images, [1, *kernel_size, 1], [1, *strides, 1], [1] * 4, "VALID"
    )
    places, cells, filters = TensorShape(kernel.shape).as_list()
    if is_first:
        patches = shaping.reshape(
            patches, [-1, math.prod(kernel_size), cells // math.prod(kernel_size)]
        )
        patches = shaping.transpose(patches, [0, 2, 1])
    rows = shaping.transpose(shaping.reshape(patches, [-1, places, cells]), [1, 0, 2])
    result = shaping.reshape(matmul(rows, kernel), [*output_shape, -1, filters])
    return shaping.transpose(result, [2, 3, 0, 1] if is_first else [2, 0, 1, 3])


def local_conv1d(
    inputs: Any, kernel: Any, kernel_size: Any, strides: Any, data_format: Any = None
) -> Tensor:
    """`local_conv2d` for sequences."""
    height = 1 + (settings.data_format_or_default(data_format) == "channels_first")
    sizes = (1, *kernel_size), (1, *strides), (1, int(kernel.shape[0]))
    images = local_conv2d(shaping.expand_dims(inputs, height), kernel, *sizes, data_format)
    return shaping.squeeze(images, [height])


class _LocallyConnected(Affine, Spatial):
    _paddings = ("valid",)

    @declare(refuses="implementation")
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        *arguments: Any,
        implementation: int = 1,
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self._set_window(strides, padding, data_format)
        self.filters, self.implementation = filters, implementation
        self.kernel_size = integers(kernel_size, self.rank, "kernel_size")

    def build(self, input_shape: Any) -> None:
        sizes = TensorShape(input_shape).as_list()
        if None in sizes[1:]:
            raise ValueError(f"{self.name} needs all sizes but the batch's, and got {sizes}.")
        windows = zip(self.kernel_size, self.strides, self._axes)
        self._places = [Window(n, step, "VALID").count(sizes[axis]) for n, step, axis in windows]
        cells = math.prod(self.kernel_size) * sizes[self._channel_axis]
        self.kernel = self._add_configured("kernel", [math.prod(self._places), cells, self.filters])
        shape = [*self._places, self.filters]
        self.bias = self._add_configured("bias", shape) if self.use_bias else None

    def call(self, inputs: Any) -> Tensor:
        counts.doubt(inputs.graph)  # TensorFlow makes ops for each place.
        given = inputs, self.kernel, self.kernel_size, self.strides
        if self.rank == 1:
            y = local_conv1d(*given, self.data_format)
        else:
            y = local_conv2d(*given, self._places, self.data_format)
        return self.activation(y + shaping.reshape(self.bias, y.shape[1:]) if self.use_bias else y)


LocallyConnected1D, LocallyConnected2D, _ = of_each_rank(
    "LocallyConnected", _LocallyConnected, "A convolution whose places share no weights."
)

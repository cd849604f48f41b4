"""Convolutional layers: plain, transposed, separable and depthwise."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras.core import Affine
from tf1compat.library.keras.spatial import Spatial, integers, of_each_rank, sizes_of
from tf1compat.library.keras.spec import InputSpec
from tf1compat.library.nn import convolution as nn
from tf1compat.ops.arrays import joining, shaping
from tf1compat.ops.nn import windows
from tf1compat.ops.nn.activations import bias_add


class Conv(Affine, Spatial):
    def __init__(
        self,
        filters: Any,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        *arguments: Any,
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self._set_window(strides, padding, data_format)
        self.filters = None if filters is None else int(filters)
        self.kernel_size = integers(kernel_size, self.rank, "kernel_size")
        self.dilation_rate = integers(dilation_rate, self.rank, "dilation_rate")

    def build(self, input_shape: Any) -> None:
        depth = TensorShape(input_shape).as_list()[self._channel_axis]
        if depth is None:
            raise ValueError("The channel dimension of the inputs should be defined. Found `None`.")
        self.input_spec = InputSpec(ndim=self.rank + 2, axes={self._channel_axis: depth})
        self._add_bias(self._add_kernels(depth))
        self.built = True

    def _add_kernels(self, depth: int) -> Any:
        """Returns the number of channels that come out."""
        self.kernel = self._add_configured("kernel", [*self.kernel_size, depth, self.filters])
        return self.filters

    def call(self, inputs: Any) -> Tensor:
        padding = self.padding.upper()
        if padding == "CAUSAL":
            past = [[self.dilation_rate[0] * (self.kernel_size[0] - 1), 0]]
            amounts = windows.arranged([0, 0], past, [0, 0], self._layout)
            inputs, padding = shaping.pad(inputs, amounts), "VALID"
        return self.activation(self._biased(self._convolve(inputs, padding)))

    def _biased(self, x: Tensor) -> Tensor:
        layout = "NCHW" if self.data_format == "channels_first" else "NHWC"
        return bias_add(x, self.bias, layout) if self.use_bias else x

    def _convolve(self, x: Tensor, padding: str) -> Tensor:
        name = "conv1d" if self.rank == 1 else f"Conv{self.rank}D"
        if max(self.dilation_rate) > 1:
            x.graph.op_count -= padding == "VALID"  # Nothing is added to work out the padding.
        elif not self._calls:
            x.graph.op_count += 1  # TensorFlow keeps the dilation rate as a constant.
        return nn.convolution(
            x, self.kernel, padding, self.strides, self.dilation_rate, name, self._layout
        )


Conv1D, Conv2D, Conv3D = of_each_rank(
    "Conv", Conv, "A learned convolution, with a bias and an activation."
)
Conv1D._paddings += ("causal",)


class ConvTranspose(Conv):
    def __init__(
        self,
        filters: Any,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        output_padding: Any = None,
        *arguments: Any,
        **options: Any,
    ) -> None:
        super().__init__(filters, kernel_size, strides, padding, *arguments, **options)
        self.output_padding = output_padding
        if output_padding is not None:
            self.output_padding = integers(output_padding, self.rank, "output_padding")
            if any(extra >= step for extra, step in zip(self.output_padding, self.strides)):
                raise ValueError(f"Stride {strides} must be greater than output padding.")

    def _add_kernels(self, depth: int) -> Any:
        self.kernel = self._add_configured("kernel", [*self.kernel_size, self.filters, depth])
        return self.filters

    def _enlarged(self, length: Any, index: int) -> Any:
        stride, is_valid = self.strides[index], self.padding == "valid"
        span = (self.kernel_size[index] - 1) * self.dilation_rate[index] + 1
        if self.output_padding is None:
            return length * stride + is_valid * max(span - stride, 0)
        return (length - 1) * stride + (span if is_valid else span % 2) + self.output_padding[index]

    def _convolve(self, x: Tensor, padding: str) -> Tensor:
        kernel, options = convert_to_tensor(self.kernel), (self._layout, self.dilation_rate)
        with x.graph.counted_as(20 + 2 * self.rank * (1 + (padding == "VALID"))):
            sizes = sizes_of(x)
            grown = [self._enlarged(sizes[axis], i) for i, axis in enumerate(self._axes)]
            wanted = windows.arranged(sizes[0], grown, self.filters, self._layout)
            name = f"conv{self.rank}d_transpose"
            y = nn.conv_transpose(
                x, kernel, joining.stack(wanted), self.strides, padding, *options, name
            )
        y.set_shape([size if isinstance(size, int) else None for size in wanted])
        return y


class Conv2DTranspose(ConvTranspose):
    """The transpose of a convolution over images, which enlarges them."""

    rank = 2


class Conv3DTranspose(ConvTranspose):
    """The transpose of a convolution over volumes, which enlarges them."""

    rank, _not_in_config = 3, "dilation_rate"


class SeparableConv(Conv):
    def __init__(
        self,
        filters: Any,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        depth_multiplier: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        depthwise_initializer: Any = None,
        pointwise_initializer: Any = None,
        bias_initializer: Any = "zeros",
        depthwise_regularizer: Any = None,
        pointwise_regularizer: Any = None,
        *,
        depthwise_constraint: Any = None,
        pointwise_constraint: Any = None,
        **options: Any,
    ) -> None:
        window = kernel_size, strides, padding, data_format, dilation_rate
        options["bias_initializer"] = bias_initializer
        super().__init__(filters, *window, activation, use_bias, **options)
        self.depth_multiplier = int(depth_multiplier)
        self.depthwise_initializer = depthwise_initializer
        self.depthwise_regularizer = depthwise_regularizer
        self.depthwise_constraint = depthwise_constraint
        self.pointwise_initializer = pointwise_initializer
        self.pointwise_regularizer = pointwise_regularizer
        self.pointwise_constraint = pointwise_constraint

    def _add_kernels(self, depth: int) -> Any:
        shape = [*self.kernel_size, depth, self.depth_multiplier]
        self.depthwise_kernel = self._add_configured("depthwise_kernel", shape, "depthwise")
        if self.filters is None:
            return depth * self.depth_multiplier
        shape = [*[1] * self.rank, depth * self.depth_multiplier, self.filters]
        self.pointwise_kernel = self._add_configured("pointwise_kernel", shape, "pointwise")
        return self.filters


class SeparableConv2D(SeparableConv):
    """With None for `filters`, the channels are not mixed."""

    rank = 2

    def _convolve(self, x: Tensor, padding: str) -> Tensor:
        strides = windows.per_axis(self.strides, 2, self._layout, "strides")
        options = strides, padding, self.dilation_rate, None, self._layout
        if self.filters is None:
            return nn.depthwise_conv2d(x, self.depthwise_kernel, *options)
        return nn.separable_conv2d(x, self.depthwise_kernel, self.pointwise_kernel, *options)


class SeparableConv1D(SeparableConv):
    """Convolves each channel of a sequence alone, and then mixes the channels."""

    rank, _paddings = 1, Conv1D._paddings

    def _convolve(self, x: Tensor, padding: str) -> Tensor:
        height, layout = self._axes[0], self._layout.replace("W", "HW")
        images = shaping.expand_dims(x, height)
        kernels = [
            shaping.expand_dims(k, 0) for k in (self.depthwise_kernel, self.pointwise_kernel)
        ]
        strides = windows.per_axis(self.strides * 2, 2, layout, "strides")
        options = strides, padding, (1, *self.dilation_rate), None, layout
        return nn.separable_conv2d(images, kernels[0], kernels[1], *options)

    def _biased(self, x: Tensor) -> Tensor:
        return shaping.squeeze(super()._biased(x), self._axes)


class DepthwiseConv2D(SeparableConv2D):
    """Convolves each channel of an image alone."""

    _not_in_config = """filters kernel_initializer kernel_regularizer kernel_constraint
    pointwise_initializer pointwise_regularizer pointwise_constraint"""

    def __init__(
        self,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        depth_multiplier: int = 1,
        data_format: str | None = None,
        activation: Any = None,
        use_bias: bool = True,
        **options: Any,
    ) -> None:
        options.update(filters=None, kernel_size=kernel_size, strides=strides, padding=padding)
        options.update(data_format=data_format, activation=activation, use_bias=use_bias)
        super().__init__(depth_multiplier=depth_multiplier, **options)

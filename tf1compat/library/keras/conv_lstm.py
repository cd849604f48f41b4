"""An LSTM over sequences of images, whose products are convolutions."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import backend_nn, cells, settings
from tf1compat.library.keras.recurrent import WithOwnCell
from tf1compat.library.keras.spatial import integers
from tf1compat.library.keras.spec import InputSpec
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.nn import windows


class _Cell(cells.LSTMCell):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        *arguments: Any,
        **options: Any,
    ) -> None:
        super().__init__(filters, *arguments, **options)
        self.filters, self.padding = filters, padding.lower()
        self.kernel_size, self.strides = (
            integers(kernel_size, 2, "kernel_size"),
            integers(strides, 2, "strides"),
        )
        self.dilation_rate = integers(dilation_rate, 2, "dilation_rate")
        self.data_format = settings.data_format_or_default(data_format)
        self._axis = 1 if self.data_format == "channels_first" else 3

    def build(self, input_shape: Any) -> None:
        sizes, width = TensorShape(input_shape).as_list(), 4 * self.filters
        depth, layout = sizes[self._axis], "NCHW" if self._axis == 1 else "NHWC"
        self.kernel = self._add_configured("kernel", [*self.kernel_size, depth, width])
        shape = [*self.kernel_size, self.filters, width]
        self.recurrent_kernel = self._add_configured("recurrent_kernel", shape, "recurrent")
        self._add_bias(width)
        along = zip(self.kernel_size, self.strides, [self.padding.upper()] * 2, self.dilation_rate)
        places = [
            windows.Window(*w).count(n) for w, n in zip(along, windows.spatial(sizes, layout))
        ]
        self.output_size: Any = TensorShape(windows.arranged(1, places, self.filters, layout)[1:])
        self.state_size, self.built = [self.output_size] * 2, True

    def _each_gate(self, x: Tensor, kernel: Any, masks: list[Tensor]) -> list[Tensor]:
        how: Any = self.strides, self.padding, self.data_format, self.dilation_rate
        how = how if kernel is self.kernel else ((1, 1), "same", self.data_format)
        if not masks:
            return joining.split(backend_nn.conv2d(x, kernel, *how), 4, self._axis)
        blocks = joining.split(kernel, 4, 3)
        return [backend_nn.conv2d(x * mask, block, *how) for mask, block in zip(masks, blocks)]

    def _biased(self, parts: list[Tensor], row: int = 0) -> list[Tensor]:
        if not self.use_bias:
            return parts
        shares = joining.split(shaping.reshape(self.bias, [-1, *[1] * (3 - self._axis)]), 4)
        return [part + share for part, share in zip(parts, shares)]


class ConvLSTM2D(WithOwnCell):
    """An LSTM over sequences of images, whose products are convolutions."""

    _kind, _not_in_config = _Cell, "cell units implementation"

    def __init__(self, filters: int, *arguments: Any, **options: Any) -> None:
        super().__init__(filters, *arguments, **options)

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.input_spec = InputSpec(ndim=5)

    def get_initial_state(self, inputs: Any) -> list[Tensor]:
        """The size of the images may be known only in a run."""
        first = self.cell._each_gate(inputs[:, 0], self.cell.kernel, [])[0]
        return [sources.zeros_like(first)] * 2

"""The geometry of a window that slides along an axis, for convolution, pooling and patches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from jax import lax

from tf1compat.graph.registry import Array


class Window(NamedTuple):
    size: Any  # None if a filter's shape is not yet known.
    stride: int
    padding: str | Sequence[int]  # SAME, VALID, or the amounts before and after.
    dilation: int = 1

    @property
    def span(self) -> int:
        return (self.size - 1) * self.dilation + 1

    def count(self, length: int | None, building: bool = False) -> Any:
        """How many places the window takes along an axis, if that is known.

        A window that is a little too long is refused while building, and takes no place in a run.
        """
        if self.stride < 1 or self.dilation < 1:
            raise ValueError(
                f"Stride and dilation must be > 0, but got {self.stride}, {self.dilation}"
            )
        if length is None or (self.size is None and self.padding != "SAME"):
            return None
        if self.padding == "SAME":
            return -(-length // self.stride)
        length += sum(self.pads(length))
        if length < self.span if building else length <= self.span - 2 * self.stride:
            raise ValueError(
                f"Negative dimension size caused by subtracting {self.span} from {length}"
            )
        return max((length - self.span) // self.stride + 1, 0)

    def pads(self, length: int) -> tuple[int, int]:
        if not isinstance(self.padding, str):
            return self.padding[0], self.padding[1]
        if self.padding == "VALID":
            return 0, 0
        total = max((self.count(length) - 1) * self.stride + self.span - length, 0)
        return total // 2, total - total // 2

    def padded(self, xp: Any, x: Array, axis: int, fill: Any = 0) -> Array:
        amounts = [self.pads(n) if i == axis else (0, 0) for i, n in enumerate(x.shape)]
        if xp is not np and np.any(amounts):  # An amount may be negative here.
            return lax.pad(x, np.array(fill, x.dtype), [(*pair, 0) for pair in amounts])
        return np.pad(x, amounts, constant_values=fill) if np.any(amounts) else x

    def taps(self, xp: Any, x: Array, axis: int, fill: Any = 0) -> list[Array]:
        """For each cell of the window, all that it sees as it slides along an axis."""
        reach = max((self.count(x.shape[axis]) - 1) * self.stride + 1, 0)
        x, starts = self.padded(xp, x, axis, fill), range(0, self.span, self.dilation)
        if xp is not np and reach:  # Indexing with a stride would become a gather.
            return [lax.slice_in_dim(x, i, i + reach, self.stride, axis) for i in starts]
        return [x[(slice(None),) * axis + (slice(i, i + reach, self.stride),)] for i in starts]

    def cells(self, xp: Any, x: Array, axis: int, fill: Any = 0) -> Array:
        """The same in one array, with an axis for the cells after that for the places."""
        count, x = self.count(x.shape[axis]), self.padded(xp, x, axis, fill)
        if self.dilation == 1 and (count == 1 or self.stride == self.size):
            x = x[(slice(None),) * axis + (slice(count * self.size),)]
            return x.reshape(*x.shape[:axis], count, self.size, *x.shape[axis + 1 :])
        places = xp.arange(count)[:, None] * self.stride + np.arange(0, self.span, self.dilation)
        return xp.take(x, places, axis, mode="clip")


def has_channels_first(data_format: str | None) -> bool:
    return data_format is not None and data_format.startswith("NC")


def spatial(items: Sequence[Any], data_format: str | None) -> Any:
    """Of one item for each axis, those that belong to neither the batch nor the channels."""
    return items[2:] if has_channels_first(data_format) else items[1:-1]


def arranged(batch: Any, sizes: Sequence[Any], depth: Any, data_format: Any) -> tuple[Any, ...]:
    return (batch, depth, *sizes) if has_channels_first(data_format) else (batch, *sizes, depth)


def layout(rank: int, data_format: str | None) -> str:
    """TensorFlow's name for a data format with this many spatial axes."""
    first, last = "NC" + "DHW"[-rank:], "N" + "DHW"[-rank:] + "C"
    if data_format not in (None, first, last):
        raise ValueError(f"data_format must be {last!r} or {first!r}, but is {data_format!r}")
    return data_format or last


def per_axis(value: Any, rank: int, data_format: str | None, label: str) -> list[int]:
    """One number for each axis, from one for all the `rank` spatial axes or for each of them."""
    numbers = [1] if value is None else list(value) if np.iterable(value) else [value]
    if len(numbers) == rank + 2:
        return numbers
    if len(numbers) not in (1, rank):
        raise ValueError(
            f"{label} should be of length 1, {rank} or {rank + 2} but was {len(numbers)}"
        )
    return list(arranged(1, numbers * (rank // len(numbers)), 1, data_format))


def with_height(numbers: Sequence[Any], data_format: str | None) -> list[Any]:
    """The numbers for a 1-D op's axes, as those of a 2-D op on images one row high."""
    axis = 1 + has_channels_first(data_format)
    return [*numbers[:axis], 1, *numbers[axis:]]

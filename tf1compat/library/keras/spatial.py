"""What layers on sequences, images and volumes have in common."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import settings
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.spec import InputSpec
from tf1compat.ops.arrays import shaping
from tf1compat.ops.nn import windows


def integers(value: Any, count: int, name: str) -> tuple[int, ...]:
    """`count` integers, from that many or from one."""
    try:
        found = tuple(map(int, value)) if np.iterable(value) else (operator.index(value),) * count
    except (TypeError, ValueError):
        found = ()
    if len(found) != count:
        raise ValueError(f"The `{name}` argument must be a tuple of {count} integers: {value}")
    return found


class Spatial(KerasLayer):
    rank: int
    _paddings: tuple[str, ...] = ("valid", "same")

    def _set_format(self, data_format: str | None) -> None:
        self.data_format = settings.data_format_or_default(data_format)
        self.input_spec = InputSpec(ndim=self.rank + 2)
        self._channel_axis = 1 if self.data_format == "channels_first" else self.rank + 1
        self._axes = [axis for axis in range(1, self.rank + 2) if axis != self._channel_axis]
        self._layout = windows.layout(self.rank, None)
        if self.data_format == "channels_first":
            self._layout = "NC" + self._layout[1:-1]

    def _set_window(self, strides: Any, padding: str, data_format: str | None) -> None:
        self._set_format(data_format)
        self.strides, self.padding = integers(strides, self.rank, "strides"), padding.lower()
        if self.padding not in self._paddings:
            raise ValueError(f"The `padding` argument must be one of {self._paddings}: {padding}")


def of_each_rank(name: str, base: type, doc: str, **attributes: Any) -> list[Any]:
    """The classes `name`1D, `name`2D and `name`3D."""
    attributes |= {"__module__": base.__module__, "__doc__": doc}
    return [type(f"{name}{rank}D", (base,), {"rank": rank, **attributes}) for rank in (1, 2, 3)]


def sizes_of(x: Tensor, first: int = 0) -> list[Any]:
    """The size of each axis from `first` on: a number where it is known, or else a tensor."""
    sizes = list(enumerate(x.shape.as_list()))[first:]
    return [shaping.shape(x)[axis] if size is None else size for axis, size in sizes]

"""Layers that mix values by how well their keys suit each query."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.products import matmul
from tf1compat.ops.math.reductions import reduce_sum
from tf1compat.ops.nn.activations import softmax


class Attention(KerasLayer):
    """Takes [query, value] or [query, value, key], and scores by dot products."""

    scale: Any = None

    def __init__(self, use_scale: bool = False, causal: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.use_scale, self.causal = use_scale, causal

    def build(self, input_shape: Any) -> None:
        if self.use_scale:
            self.scale = self.add_weight("scale", (), initializer="ones")

    def _scores(self, query: Tensor, key: Tensor) -> Tensor:
        scores = matmul(query, key, transpose_b=True)
        return scores if self.scale is None else scores * self.scale

    def call(self, inputs: Any, mask: Any = None) -> Tensor:
        if not isinstance(inputs, list) or len(inputs) not in (2, 3):
            raise ValueError(f"{self.name} takes a list: [query, value] or [query, value, key].")
        (query, value, *_), (asked, given, *_) = inputs, mask or (None, None)
        scores = self._scores(query, inputs[-1])
        allowed = None if given is None else shaping.expand_dims(given, -2)
        if self.causal:
            rows, columns = (sources.range_(shaping.shape(scores)[axis]) for axis in (-2, -1))
            is_past = rows[:, None] >= columns
            allowed = is_past if allowed is None else allowed & is_past
        if allowed is not None:
            scores -= 1e9 * el.cast(~allowed, scores.dtype)
        result = matmul(softmax(scores), value)
        return result if asked is None else result * el.cast(asked[..., None], result.dtype)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask[0] if mask else None


class AdditiveAttention(Attention):
    """Attention that scores by the tanh of each query plus each key."""

    def __init__(self, use_scale: bool = True, **options: Any) -> None:
        super().__init__(use_scale, **options)

    def build(self, input_shape: Any) -> None:
        if self.use_scale:
            self.scale = self.add_weight("scale", input_shape[1][-1:])

    def _scores(self, query: Tensor, key: Tensor) -> Tensor:
        mixed = el.tanh(shaping.expand_dims(query, -2) + shaping.expand_dims(key, -3))
        return reduce_sum(mixed if self.scale is None else self.scale * mixed, -1)

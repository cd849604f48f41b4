"""tf.data.Options. They tune TensorFlow's speed. Only one of them changes a result."""

from __future__ import annotations

import copy
from typing import Any, Self


class _Settings:
    """Each setting is None until it is set."""

    def merge(self, options: Self) -> Self:
        merged = copy.deepcopy(self)
        for name, value in vars(options).items():
            mine = getattr(self, name)
            setattr(merged, name, mine.merge(value) if isinstance(mine, _Settings) else value)
        return merged

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return None


class OptimizationOptions(_Settings):
    def __init__(self) -> None:
        self.map_vectorization = _Settings()


class Options(_Settings):
    def __init__(self) -> None:
        self.experimental_optimization = OptimizationOptions()
        self.experimental_threading = _Settings()
        self.experimental_distribute = _Settings()
        self.experimental_stats = _Settings()

    def fuses_shuffle_and_repeat(self) -> bool:
        chosen = self.experimental_optimization
        if chosen.shuffle_and_repeat_fusion is None:
            return chosen.apply_default_optimizations is not False
        return chosen.shuffle_and_repeat_fusion

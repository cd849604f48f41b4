"""tf.data.Options. They tune TensorFlow's speed. Only one of them changes a result."""

from __future__ import annotations

import copy
from typing import Any, Self


class _Settings:
    """Each setting is None until it is set."""

    _names = ""

    def merge(self, options: Self) -> Self:
        merged = copy.deepcopy(self)
        for name, value in vars(options).items():
            mine = getattr(self, name)
            setattr(merged, name, mine.merge(value) if isinstance(mine, _Settings) else value)
        return merged

    def __getattr__(self, name: str) -> Any:
        if name not in self._names.split():
            raise AttributeError(f"{type(self).__name__} has no setting {name}.")
        return None

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._names.split():
            raise AttributeError(f"Cannot set the property {name} on {type(self).__name__}.")
        super().__setattr__(name, value)


class MapVectorizationOptions(_Settings):
    """Whether a map runs on whole batches."""

    _names = "enabled use_choose_fastest"


class ThreadingOptions(_Settings):
    """How many threads a pipeline may use."""

    _names = "max_intra_op_parallelism private_threadpool_size"


class DistributeOptions(_Settings):
    """How a pipeline is shared between workers."""

    _names = "auto_shard num_devices"


class StatsOptions(_Settings):
    """Which timings a pipeline reports."""

    _names = "aggregator counter_prefix latency_all_edges prefix"


class OptimizationOptions(_Settings):
    """Which rewrites of a pipeline are allowed."""

    _names = """apply_default_optimizations autotune autotune_algorithm autotune_buffers
    autotune_cpu_budget filter_fusion filter_with_random_uniform_fusion hoist_random_uniform
    map_and_batch_fusion map_and_filter_fusion map_fusion map_parallelization map_vectorization
    noop_elimination parallel_batch shuffle_and_repeat_fusion"""

    def __init__(self) -> None:
        self.map_vectorization = MapVectorizationOptions()


class Options(_Settings):
    """The settings of a pipeline, for `Dataset.with_options`."""

    _names = """experimental_deterministic experimental_distribute experimental_optimization
    experimental_slack experimental_stateful_whitelist experimental_stats experimental_threading"""

    def __init__(self) -> None:
        self.experimental_optimization = OptimizationOptions()
        self.experimental_threading = ThreadingOptions()
        self.experimental_distribute = DistributeOptions()
        self.experimental_stats = StatsOptions()

    def fuses_shuffle_and_repeat(self) -> bool:
        chosen = self.experimental_optimization
        if chosen.shuffle_and_repeat_fusion is None:
            return chosen.apply_default_optimizations is not False
        return chosen.shuffle_and_repeat_fusion

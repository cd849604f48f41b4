"""tf.config's tuning options. They change no result, so they are only remembered."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

_growing: dict[Any, bool] = {}


def _option(value: Any) -> tuple[Callable[[], Any], Callable[..., None]]:
    def set_(*args: Any, **kwargs: Any) -> None:
        nonlocal value
        (value,) = (*args, *kwargs.values())

    return lambda: value, set_


get_soft_device_placement, set_soft_device_placement = _option(False)
get_inter_op_parallelism_threads, set_inter_op_parallelism_threads = _option(0)
get_intra_op_parallelism_threads, set_intra_op_parallelism_threads = _option(0)
get_log_device_placement, set_log_device_placement = _option(False)
get_jit, set_jit = _option(False)
get_experimental_options, set_experimental_options = _option({})


def get_memory_growth(device: Any) -> bool | None:
    return _growing.get(device)


def set_memory_growth(device: Any, enable: bool) -> None:
    _growing[device] = enable

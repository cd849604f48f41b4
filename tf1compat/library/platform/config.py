"""tf.config's tuning options. They change no result, so they are only remembered."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.ops.naming import named

_growing: dict[Any, bool] = {}


def _option(name: str, value: Any) -> tuple[Callable[[], Any], Callable[..., None]]:
    def set_(*args: Any, **kwargs: Any) -> None:
        nonlocal value
        (value,) = (*args, *kwargs.values())

    def get() -> Any:
        return value

    return (
        named(get, f"get_{name}", f"What `set_{name}` was last given."),
        named(set_, f"set_{name}", "Remembers a choice that changes no result."),
    )


get_soft_device_placement, set_soft_device_placement = _option("soft_device_placement", False)
get_inter_op_parallelism_threads, set_inter_op_parallelism_threads = _option(
    "inter_op_parallelism_threads", 0
)
get_intra_op_parallelism_threads, set_intra_op_parallelism_threads = _option(
    "intra_op_parallelism_threads", 0
)
get_log_device_placement, set_log_device_placement = _option("log_device_placement", False)
get_jit, set_jit = _option("jit", False)
get_experimental_options, set_experimental_options = _option("experimental_options", {})


def get_memory_growth(device: Any) -> bool | None:
    """What `set_memory_growth` was last told of a device."""
    return _growing.get(device)


def set_memory_growth(device: Any, enable: bool) -> None:
    """Has a GPU's memory taken as needed, as it is anyway once the devices have been listed."""
    _growing[device] = enable

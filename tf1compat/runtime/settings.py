"""Choices for the whole process, as `tf1compat run` makes them. This does not import JAX."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import os
import platform
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tf1compat.runtime.profile import Profile


@dataclass
class Settings:
    cache: bool = False
    profile: Profile | None = None
    devices: int = 1
    is_synchronous: bool = False


current = Settings()
# M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD.
_MALLOC_OPTIONS = {-1: 512 << 20, -2: 64 << 20, -3: 256 << 20}
_UNMEASURED = contextlib.nullcontext()


def measuring(kind: str, label: Callable[[], str]) -> contextlib.AbstractContextManager[None]:
    return current.profile.measuring(kind, label()) if current.profile else _UNMEASURED


def configure(
    cache: bool | None = None,
    profile: bool | None = None,
    devices: int | None = None,
    precision: str | None = None,
) -> None:
    """Call this before the first run. None leaves a setting as it is."""
    if cache is not None:
        current.cache = cache and os.environ.get("TF1COMPAT_CACHE") != "0"
    if profile and current.profile is None:
        current.profile = Profile()
        atexit.register(current.profile.report)
    if devices is not None:
        if devices < 1:
            raise ValueError(f"The number of devices must be at least 1, but is {devices}.")
        current.devices = devices
        if devices > 1:
            _ask_for_devices(devices)
    if precision is not None:
        _set_in_jax("jax_default_matmul_precision", precision)


def tune_process() -> None:
    """Changes that suit a training loop, for a program that has handed us its process."""
    # Every run waits for its results, so passing the work to another thread only adds delay.
    current.is_synchronous = True
    if "jax" in sys.modules:
        inform_jax()
    if platform.libc_ver()[0] == "glibc":
        # XLA allocates its scratch memory anew for each step. Keeping freed memory saves the page
        # faults, which are a fifth of a convolutional network's time.
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def inform_jax() -> None:
    """For the option that JAX takes from no environment variable. Call it once JAX is imported."""
    if current.is_synchronous:
        _set_in_jax("jax_cpu_enable_async_dispatch", False)


def _ask_for_devices(count: int) -> None:
    processes = int(os.environ.pop("JAX_NUM_PROCESSES", 1))  # A child process is not one of them.
    _set_in_jax("jax_num_cpu_devices", -(-count // processes))
    if processes > 1:
        import jax

        inform_jax()
        own = int(os.environ["JAX_PROCESS_ID"])
        # Left to itself, the coordinator listens on every interface.
        address = os.environ.get("JAX_COORDINATOR_ADDRESS")
        jax.distributed.initialize(
            num_processes=processes, process_id=own, coordinator_bind_address=address
        )


def _set_in_jax(option: str, value: Any) -> None:
    if "jax" in sys.modules:
        sys.modules["jax"].config.update(option, value)
    else:
        os.environ[option.upper()] = str(value)


def before_devices() -> None:
    """A program that asks for the devices may go on to choose how their memory is taken, but JAX
    takes it as it finds them. So it then takes memory as needed, which suits either choice.
    """
    inform_jax()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def apply_gpu_options(options: Any) -> None:
    """As in TensorFlow, those of the first session hold for the process."""
    if options.allow_growth:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    fraction = options.per_process_gpu_memory_fraction
    if fraction and "XLA_PYTHON_CLIENT_MEM_FRACTION" not in os.environ:  # JAX refuses to have both.
        os.environ.setdefault("XLA_CLIENT_MEM_FRACTION", str(fraction))
    if options.visible_device_list:
        _set_in_jax("jax_cuda_visible_devices", options.visible_device_list)

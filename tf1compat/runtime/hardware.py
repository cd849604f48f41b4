"""JAX's devices under TensorFlow's names, for device_lib, tf.test and tf.config."""

from __future__ import annotations

import importlib.util
import os
from typing import Any, NamedTuple

import jax

from tf1compat.declarations import declare
from tf1compat.formats import protos
from tf1compat.runtime import settings

_TASK = "/job:localhost/replica:0/task:0"


class PhysicalDevice(NamedTuple):
    name: str
    device_type: str


class LogicalDevice(NamedTuple):
    name: str
    device_type: str


def _devices(device_type: str | None = None) -> list[tuple[str, str, Any]]:
    """The type, the name ("GPU:0") and JAX's object for each device, the host first."""
    settings.before_devices()
    found = [] if jax.default_backend() == "cpu" else [("CPU", "CPU:0", None)]
    for index, device in enumerate(jax.local_devices()):
        kind = device.platform.upper()
        found.append((kind, f"{kind}:{index}", device))
    return [entry for entry in found if device_type in (None, entry[0])]


@declare(ignores="session_config")
def list_local_devices(session_config: Any = None) -> list[Any]:
    """A message that describes each device."""
    return [
        protos.DeviceAttributes(
            name=f"/device:{name}",
            device_type=kind,
            memory_limit=((device and device.memory_stats()) or {}).get("bytes_limit", 0),
            physical_device_desc=f"device: {device.id}, name: {device.device_kind}"
            if device
            else "",
        )
        for kind, name, device in _devices()
    ]


def list_physical_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    """The devices, under their physical names."""
    found = _devices(device_type)
    return [PhysicalDevice(f"/physical_device:{name}", kind) for kind, name, _ in found]


def list_logical_devices(device_type: str | None = None) -> list[LogicalDevice]:
    """The devices, under the names that ops are placed on."""
    found = _devices(device_type)
    return [LogicalDevice(f"{_TASK}/device:{name}", kind) for kind, name, _ in found]


def list_device_names() -> list[str]:
    """The full name of each device."""
    return [device.name for device in list_logical_devices()]


def gpu_device_name() -> str:
    """The name of the first GPU, or an empty string."""
    return "/device:GPU:0" if _devices("GPU") else ""


def is_gpu_available(cuda_only: bool = False, min_cuda_compute_capability: Any = None) -> bool:
    """Whether there is a GPU that meets the conditions."""
    gpus = [device for *_, device in _devices("GPU")]
    if cuda_only:
        gpus = [gpu for gpu in gpus if "cuda" in gpu.client.platform_version.lower()]
    if least := min_cuda_compute_capability:
        return any(
            tuple(map(int, gpu.compute_capability.split("."))) >= tuple(least) for gpu in gpus
        )
    return bool(gpus)


def _has_plugin(prefix: str) -> bool:
    spec = importlib.util.find_spec("jax_plugins")
    folders = (spec and spec.submodule_search_locations) or ()
    return any(name.startswith(prefix) for folder in folders for name in os.listdir(folder))


def is_built_with_cuda() -> bool:
    """Whether JAX's CUDA plugin is installed."""
    return _has_plugin("xla_cuda")


def is_built_with_rocm() -> bool:
    """Whether JAX's ROCm plugin is installed."""
    return _has_plugin("xla_rocm")


def is_built_with_gpu_support() -> bool:
    """Whether a GPU plugin of JAX is installed."""
    return is_built_with_cuda() or is_built_with_rocm()


def set_visible_devices(devices: Any, device_type: str | None = None) -> None:
    """Later work goes to the first accelerator named, or to the CPU if none is."""
    devices = [devices] if isinstance(devices, PhysicalDevice) else list(devices)
    named = {device.name.partition(":")[2] for device in devices}
    if device_type == "CPU" or (device_type is None and not _has_accelerator(devices)):
        return
    chosen = [device for kind, name, device in _devices() if name in named and kind != "CPU"]
    jax.config.update("jax_default_device", chosen[0] if chosen else "cpu")


def _has_accelerator(devices: list[PhysicalDevice]) -> bool:
    return any(device.device_type != "CPU" for device in devices)

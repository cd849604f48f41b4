"""The kind of device that traced code is meant for. Some kernels have a form for each."""

from __future__ import annotations

import jax


def platform() -> str:
    """That of the default device, which is the CPU where a program has hidden its GPUs."""
    device = jax.config.jax_default_device  # type: ignore[attr-defined]
    return getattr(device, "platform", device) or jax.default_backend()


def on_cpu() -> bool:
    return platform() == "cpu"

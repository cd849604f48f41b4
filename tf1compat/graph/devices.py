"""Device names. Ops remember where they were asked to run; JAX decides where they do."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

from tf1compat.graph.nodes import Operation


@dataclasses.dataclass
class DeviceSpec:
    job: str | None = None
    replica: Any = None
    task: Any = None
    device_type: str | None = None
    device_index: Any = None

    @classmethod
    def from_string(cls, spec: str) -> DeviceSpec:
        parsed = cls()
        for part in filter(None, spec.split("/")):
            key, *values = part.removeprefix("device:").split(":")
            if key in ("job", "replica", "task") and values:
                setattr(parsed, key, values[0] if key == "job" else int(values[0]))
            elif part.startswith("device:") or key.upper() in ("CPU", "GPU"):
                parsed.device_type = key.upper()
                parsed.device_index = int(values[0]) if values and values[0] != "*" else None
            else:
                raise ValueError(f"Unknown attribute: '{key}' in '{spec}'")
        return parsed

    def merge_from(self, dev: DeviceSpec) -> None:
        vars(self).update({key: value for key, value in vars(dev).items() if value is not None})

    def to_string(self) -> str:
        places = {"job": self.job, "replica": self.replica, "task": self.task}
        text = "".join(f"/{key}:{value}" for key, value in places.items() if value is not None)
        index = "*" if self.device_index is None else self.device_index
        return text + (f"/device:{self.device_type.upper()}:{index}" if self.device_type else "")


def place(op: Operation, scopes: Sequence[Any]) -> None:
    """Apply the open device scopes. The innermost wins, and None hides those outside it."""
    # A change happens where its variable is.
    if op.inputs and op.definition.refs and op.inputs[0].variable:
        op.device = op.inputs[0].variable.device
        return
    for scope in reversed(scopes):
        if scope is None:
            return
        chosen = scope(op) if callable(scope) else scope
        spec = DeviceSpec.from_string(getattr(chosen, "to_string", lambda c=chosen: c or "")())
        if not callable(scope):
            spec.merge_from(DeviceSpec.from_string(op.device))
        op.device = spec.to_string()

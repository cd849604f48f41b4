"""Cluster descriptions. All work happens in this process, so a parameter server is refused."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any, Self

from tf1compat.declarations import declare
from tf1compat.errors import UnsupportedError, unsupported
from tf1compat.formats import protos
from tf1compat.graph.devices import DeviceSpec
from tf1compat.graph.nodes import Operation


def clusters_unsupported() -> UnsupportedError:
    instead = "Train in one process, and use several devices with `tf1compat run --devices N`."
    return unsupported("parameter-server clusters", instead)


class ClusterSpec:
    """The addresses of a cluster's tasks, by job."""

    def __init__(self, cluster: Any) -> None:
        if isinstance(cluster, ClusterSpec):
            cluster = cluster._jobs
        elif isinstance(cluster, protos.ClusterDef):
            cluster = {job.name: dict(job.tasks) for job in cluster.job}
        elif not isinstance(cluster, dict):
            raise TypeError("`cluster` must be a dictionary from job names to lists of addresses.")
        self._jobs: dict[str, dict[int, str]] = {
            name: dict(sorted(tasks.items()) if isinstance(tasks, dict) else enumerate(tasks))
            for name, tasks in cluster.items()
        }

    @property
    def jobs(self) -> list[str]:
        return list(self._jobs)

    def _tasks(self, job_name: str) -> dict[int, str]:
        if job_name not in self._jobs:
            raise ValueError(f"No such job in cluster: {job_name!r}")
        return self._jobs[job_name]

    def num_tasks(self, job_name: str) -> int:
        return len(self._tasks(job_name))

    def task_indices(self, job_name: str) -> list[int]:
        return list(self._tasks(job_name))

    def task_address(self, job_name: str, task_index: int) -> str:
        if task_index not in self._tasks(job_name):
            raise ValueError(f"No task with index {task_index!r} in job {job_name!r}")
        return self._jobs[job_name][task_index]

    def job_tasks(self, job_name: str) -> list[str | None]:
        tasks = self._tasks(job_name)
        return [tasks.get(index) for index in range(max(tasks, default=-1) + 1)]

    def as_dict(self) -> dict[str, Any]:
        listed = {name: self.job_tasks(name) for name in self._jobs}
        return {name: self._jobs[name] if None in t else t for name, t in listed.items()}

    def as_cluster_def(self) -> Any:
        return protos.ClusterDef(
            job=[{"name": k, "tasks": v} for k, v in sorted(self._jobs.items())]
        )

    def __bool__(self) -> bool:
        return bool(self._jobs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ClusterSpec) and self._jobs == other._jobs

    def __repr__(self) -> str:
        return f"ClusterSpec({self.as_dict()})"


@declare(
    differs="It opens no port, and each session on its target has variables of its own. A "
    "cluster of several jobs, or `join`, raises an error: train in one process, with "
    "`tf1compat run --devices N`."
)
class Server:
    """Opens no port. Its target is that of an ordinary session."""

    target = ""

    @declare(ignores="job_name task_index protocol config start")
    def __init__(
        self,
        server_or_cluster_def: Any,
        job_name: str | None = None,
        task_index: int | None = None,
        protocol: str | None = None,
        config: Any = None,
        start: bool = True,
    ) -> None:
        if len(ClusterSpec(server_or_cluster_def).jobs) > 1:
            raise clusters_unsupported()

    @classmethod
    def create_local_server(cls, config: Any = None, start: bool = True) -> Self:
        return cls({"local": ["localhost:0"]})

    def start(self) -> None:
        """There is nothing to listen for."""

    def join(self) -> None:
        raise clusters_unsupported()


def replica_device_setter(
    ps_tasks: int = 0,
    ps_device: str = "/job:ps",
    worker_device: str = "/job:worker",
    merge_devices: bool = True,
    cluster: Any = None,
    ps_ops: Any = None,
    ps_strategy: Callable[[Operation], int] | None = None,
) -> Callable[[Operation], str] | None:
    """A device function that names parameter servers for variables."""
    home = DeviceSpec.from_string(ps_device or "")
    if cluster is not None:
        ps_tasks = len(ClusterSpec(cluster).as_dict().get(home.job or "", ()))
    if not ps_tasks:
        return None
    turns = itertools.cycle(range(ps_tasks))

    def choose(op: Operation) -> str:
        if op.device and not merge_devices:
            return op.device
        is_shared = op.type in (ps_ops or ("Variable", "VariableV2", "VarHandleOp"))
        spec = DeviceSpec.from_string((ps_device if is_shared else worker_device) or "")
        if is_shared and home.job and DeviceSpec.from_string(op.device).job in (None, home.job):
            spec.task = ps_strategy(op) if ps_strategy else next(turns)
        spec.merge_from(DeviceSpec.from_string(op.device))
        return spec.to_string()

    return choose

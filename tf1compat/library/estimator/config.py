"""RunConfig: where an estimator keeps its model, and how often it saves and reports."""

from __future__ import annotations

import copy
import json
import os
from typing import Any, Self

from tf1compat.errors import unsupported
from tf1compat.library.contrib.devices import MirroredStrategy
from tf1compat.library.monitoring.clusters import ClusterSpec, clusters_unsupported
from tf1compat.library.monitoring.sessions import UNSET

_COUNTS = "save_summary_steps save_checkpoints_steps save_checkpoints_secs keep_checkpoint_max"


class RunConfig:
    """Where an estimator keeps its model, and how often it saves and reports."""

    # This process is the whole cluster.
    cluster_spec, service, master, evaluation_master = ClusterSpec({}), None, "", ""
    task_type, task_id, global_id_in_cluster, is_chief = "worker", 0, 0, True
    num_ps_replicas, num_worker_replicas = 0, 1

    def __init__(
        self,
        model_dir: Any = None,
        tf_random_seed: int | None = None,
        save_summary_steps: int | None = 100,
        save_checkpoints_steps: Any = UNSET,
        save_checkpoints_secs: Any = UNSET,
        session_config: Any = None,
        keep_checkpoint_max: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000,
        log_step_count_steps: int | None = 100,
        train_distribute: Any = None,
        device_fn: Any = None,
        protocol: str | None = None,
        eval_distribute: Any = None,
        experimental_distribute: Any = None,
        experimental_max_worker_delay_secs: Any = None,
        session_creation_timeout_secs: float = 7200,
    ) -> None:
        described = json.loads(os.environ.get("TF_CONFIG") or "{}")
        if sum(map(len, described.get("cluster", {}).values())) > 1:
            raise clusters_unsupported()
        if save_checkpoints_steps is UNSET and save_checkpoints_secs is UNSET:
            save_checkpoints_secs = 600
        self.save_checkpoints_steps = (
            None if save_checkpoints_steps is UNSET else save_checkpoints_steps
        )
        self.save_checkpoints_secs = (
            None if save_checkpoints_secs is UNSET else save_checkpoints_secs
        )
        self.model_dir, self.tf_random_seed = (
            model_dir or described.get("model_dir"),
            tf_random_seed,
        )
        self.save_summary_steps, self.log_step_count_steps = (
            save_summary_steps,
            log_step_count_steps,
        )
        self.keep_checkpoint_max = keep_checkpoint_max
        self.keep_checkpoint_every_n_hours = keep_checkpoint_every_n_hours
        self.session_config, self.device_fn, self.protocol = session_config, device_fn, protocol
        self.train_distribute, self.eval_distribute = train_distribute, eval_distribute
        self.experimental_distribute = experimental_distribute
        self.experimental_max_worker_delay_secs = experimental_max_worker_delay_secs
        self.session_creation_timeout_secs = session_creation_timeout_secs
        self._check()

    def _check(self) -> None:
        for strategy in self.train_distribute, self.eval_distribute, self.experimental_distribute:
            if strategy and not (isinstance(strategy, MirroredStrategy) and strategy.is_single):
                raise unsupported(
                    "distribution strategies that give each of several devices its own batch",
                    "Name no devices, make the batch N times as large, and pass `--devices N`.",
                )
        if self.save_checkpoints_steps is not None and self.save_checkpoints_secs is not None:
            raise ValueError(
                "`save_checkpoints_steps` and `save_checkpoints_secs` cannot be both set."
            )
        for name in _COUNTS.split():
            if (getattr(self, name) or 0) < 0:
                raise ValueError(f"{name} should be >= 0")
        self.model_dir = self.model_dir and os.fsdecode(self.model_dir)

    def replace(self, **kwargs: Any) -> Self:
        for name in kwargs.keys() - vars(self).keys():
            raise ValueError(f"Replacing {name} is not supported. Allowed are {list(vars(self))}.")
        changed = copy.copy(self)
        if any(kwargs.get(f"save_checkpoints_{unit}") is not None for unit in ("steps", "secs")):
            changed.save_checkpoints_steps = changed.save_checkpoints_secs = None
        vars(changed).update(kwargs)
        changed._check()
        return changed

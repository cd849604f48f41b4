"""TPUEstimator. The whole batch is one shard, which runs on whatever device JAX has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from tf1compat.declarations import declare
from tf1compat.library.estimator import config as base
from tf1compat.library.estimator.estimator import Estimator
from tf1compat.library.estimator.specs import EstimatorSpec, ModeKeys
from tf1compat.library.monitoring.clusters import ClusterSpec
from tf1compat.library.monitoring.protocol import SessionRunArgs, SessionRunHook
from tf1compat.library.train.contrib_optimizers import WrappedOptimizer
from tf1compat.library.train.optimizer import Optimizer


class InputPipelineConfig:
    """The ways to divide input among TPU hosts."""

    PER_SHARD_V1, PER_HOST_V1, PER_HOST_V2, BROADCAST, SLICED = range(1, 6)


class TPUConfig(NamedTuple):
    """How a model would be spread over a TPU."""

    iterations_per_loop: Any = 2
    num_shards: int | None = None
    num_cores_per_replica: int | None = None
    per_host_input_for_training: Any = True
    tpu_job_name: str | None = None
    initial_infeed_sleep_secs: float | None = None
    input_partition_dims: Any = None
    eval_training_input_configuration: int = InputPipelineConfig.PER_HOST_V1
    experimental_host_call_every_n_steps: int = 1


class TPUClusterResolver:
    """Looks nothing up: JAX finds the devices that this machine has."""

    @declare(ignores="zone project _")
    def __init__(self, tpu: Any = None, zone: Any = None, project: Any = None, **_: Any) -> None:
        self._tpu = tpu

    def master(self, *_: Any, **__: Any) -> str:
        return ""

    get_master = master

    def cluster_spec(self) -> ClusterSpec:
        return ClusterSpec({})


class RunConfig(base.RunConfig):
    """An estimator's settings, with those for a TPU."""

    @declare(refuses="master evaluation_master")
    def __init__(
        self,
        tpu_config: TPUConfig | None = None,
        evaluation_master: Any = None,
        master: Any = None,
        cluster: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.tpu_config, self.cluster = tpu_config or TPUConfig(), cluster


class CrossShardOptimizer(WrappedOptimizer):
    """Wraps an optimizer. The whole batch is one shard here."""

    @declare(ignores="reduction group_assignment")
    def __init__(
        self,
        opt: Optimizer,
        reduction: str = "weighted_mean",
        name: str = "CrossShardOptimizer",
        group_assignment: Any = None,
    ) -> None:
        super().__init__(opt, name)


class _HostCallHook(SessionRunHook):
    def __init__(self, ops: Any) -> None:
        self._ops = ops

    def before_run(self, run_context: Any) -> SessionRunArgs:
        return SessionRunArgs(self._ops)


def _called(pair: tuple[Callable[..., Any], Any]) -> Any:
    function, tensors = pair
    return function(**tensors) if isinstance(tensors, dict) else function(*tensors)


class TPUEstimatorSpec(NamedTuple):
    """What the model function of a TPUEstimator returns."""

    mode: str
    predictions: Any = None
    loss: Any = None
    train_op: Any = None
    eval_metrics: Any = None
    export_outputs: Any = None
    scaffold_fn: Any = None
    host_call: Any = None
    training_hooks: Any = None
    evaluation_hooks: Any = None
    prediction_hooks: Any = None

    def as_estimator_spec(self) -> EstimatorSpec:
        fields = self._asdict()
        metrics, scaffold, call = map(fields.pop, ("eval_metrics", "scaffold_fn", "host_call"))
        metrics, extra = (
            metrics and _called(metrics),
            [_HostCallHook(_called(call))] if call else [],
        )
        for key in "training_hooks", "evaluation_hooks", "prediction_hooks":
            fields[key] = [*(fields[key] or ()), *extra]
        return EstimatorSpec(**fields, eval_metric_ops=metrics, scaffold=scaffold and scaffold())


@declare(
    differs="It runs as with `use_tpu=False`, on whatever device JAX has. The whole batch is "
    "one shard."
)
class TPUEstimator(Estimator):
    """An estimator that passes the batch size in `params`."""

    @declare(
        ignores="use_tpu batch_axis eval_on_tpu "
        "export_to_tpu export_to_cpu export_saved_model_api_version",
        refuses="embedding_config_spec",
    )
    def __init__(
        self,
        model_fn: Any = None,
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        use_tpu: bool = True,
        train_batch_size: int | None = None,
        eval_batch_size: int | None = None,
        predict_batch_size: int | None = None,
        batch_axis: Any = None,
        eval_on_tpu: bool = True,
        export_to_tpu: bool = True,
        export_to_cpu: bool = True,
        warm_start_from: Any = None,
        embedding_config_spec: Any = None,
        export_saved_model_api_version: Any = None,  # It concerns only a TPU's graph.
    ) -> None:
        if not isinstance(config, RunConfig):
            raise ValueError("`config` must be provided with type `tpu_config.RunConfig`")
        if params is not None and "batch_size" in params:
            raise ValueError("batch_size is a reserved key, and may not be in params.")
        super().__init__(model_fn, model_dir, config, params, warm_start_from)
        self._batch_sizes = {
            ModeKeys.TRAIN: train_batch_size,
            ModeKeys.EVAL: eval_batch_size,
            ModeKeys.PREDICT: predict_batch_size,
        }

    def _params_for(self, mode: str) -> Any:
        params, size = self.params, self._batch_sizes[mode]
        added = {"use_tpu": False} | ({} if size is None else {"batch_size": size})
        (params if isinstance(params, dict) else vars(params)).update(added)
        return params

    def _call_model_fn(self, features: Any, labels: Any, mode: str, config: Any) -> Any:
        spec = super()._call_model_fn(features, labels, mode, config)
        return spec.as_estimator_spec() if isinstance(spec, TPUEstimatorSpec) else spec

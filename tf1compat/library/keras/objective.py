"""What `compile` settles: the loss and metrics of each output, and the ops that compute them."""

from __future__ import annotations

import collections
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.library.keras import backend, by_name, counts, losses
from tf1compat.library.keras.engine import history
from tf1compat.library.keras.metrics import Mean, MeanMetricWrapper, Metric
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_mean

_BY_KIND_OF_LABEL = {"accuracy": "acc", "acc": "acc", "crossentropy": "ce", "ce": "ce"}


def per_output(given: Any, names: list[str], what: str) -> list[Any]:
    """A value for each name, from a dict by name, a list in order, or one value for all."""
    if isinstance(given, Mapping):
        if unknown := given.keys() - set(names):
            raise ValueError(f"Unknown entries in {what} dictionary: {unknown}. Expected: {names}")
        return [given.get(name) for name in names]
    if not isinstance(given, list | tuple):
        return [given] * len(names)
    if len(given) != len(names):
        raise ValueError(f"`{what}` should have one entry for each of {names}, but got {given}.")
    return list(given)


def _metric_lists(given: Any, names: list[str]) -> list[list[Any]]:
    if not isinstance(given, Mapping | list | tuple | None):
        raise TypeError(f"`metrics` should be a list or a dictionary. Found: {given}")
    if isinstance(given, Mapping) or any(isinstance(each, list) for each in given or ()):
        return [nest.flatten(each or []) for each in per_output(given, names, "metrics")]
    if len(names) == 1:
        return [list(given or ())]
    return [[_fresh(metric) for metric in given or ()] for _ in names]


def _fresh(metric: Any) -> Any:
    return metric.from_config(metric.get_config()) if isinstance(metric, Metric) else metric


@dataclass
class Head:
    """An output that has a loss."""

    name: str
    output: Tensor
    loss: Any
    scale: float
    is_temporal: bool
    target: Any  # A tensor, if `compile` was given one.
    metrics: list[tuple[str, Metric, bool]] = field(default_factory=list)  # True if weighted.
    mean_loss: Any = None

    @property
    def score(self) -> Any:
        return getattr(self.loss, "fn", None) or getattr(self.loss, "_score", None)

    def metric(self, given: Any) -> tuple[str, Metric]:
        if isinstance(given, str) and given in _BY_KIND_OF_LABEL:
            name, kind = _BY_KIND_OF_LABEL[given], "categorical"
            if self.output.shape[-1] == 1 or self.score is losses.binary_crossentropy:
                kind = "binary"
            elif self.score is losses.sparse_categorical_crossentropy:
                kind = "sparse_categorical"
            found = by_name.metric(f"{kind}_{'accuracy' if name == 'acc' else 'crossentropy'}")
        else:
            found = by_name.metric(given)
            name = getattr(found, "name", None) or getattr(found, "__name__", type(found).__name__)
        return name, found if isinstance(found, Metric) else MeanMetricWrapper(found, "metric")


@dataclass
class Compiled:
    """The arguments of `compile`, but for the optimizer."""

    settings: dict[str, Any]
    target_tensors: Any


class Objective:
    """Made by `compile`. Later changes to `trainable` do not reach it."""

    def __init__(self, model: Any, compiled: Compiled) -> None:
        self.optimizer, names, settings = model.optimizer, model.output_names, compiled.settings
        self.heads = _heads(model, settings, compiled.target_tensors)
        self.variables = model.trainable_weights
        family = model._family()
        counting = {op for layer in family if isinstance(layer, Metric) for op in layer.updates}
        updates = model.get_updates_for(None) + model.get_updates_for(model.inputs)
        self.updates = [op for op in updates if op not in counting]
        self.penalties = model.get_losses_for(None) + model.get_losses_for(model.inputs)
        if not self.heads and not self.penalties:
            raise ValueError("The model cannot be compiled because it has no loss to optimize.")
        added = [pair for layer in family for pair in layer._metric_results]
        wanted = model._depending_on([result for _, result in added], model.inputs)
        self.added = {name: (history().metrics[y], y) for name, y in added if y in wanted}
        graph = model.outputs[0].graph
        self.names, ops_before = ["loss"], graph.op_count
        for head in self.heads if len(names) > 1 else ():
            head.mean_loss = Mean()
            self.names.append(f"{head.name}_loss")
        self._add_metrics(settings, names)
        self.names += self.added
        self.metrics = [metric for head in self.heads for _, metric, _ in head.metrics]
        self.metrics += [metric for metric, _ in self.added.values()]
        self.stateful = self.metrics + [head.mean_loss for head in self.heads if head.mean_loss]
        self._variants: dict[Any, Scores] = {}
        self.usual = self.scores([h.output.rank for h in self.heads], [None] * len(self.heads))
        if (ops := counts.ops_for_heads(self.heads, len(self.penalties))) is not None:
            graph.op_count = ops_before + ops

    def _add_metrics(self, settings: dict[str, Any], names: list[str]) -> None:
        seen: collections.Counter[str] = collections.Counter()
        plain, weighted = (
            _metric_lists(settings[k], names) for k in ("metrics", "weighted_metrics")
        )
        for head in self.heads:
            for lists, prefix in ((plain, ""), (weighted, "weighted_")):
                for name, metric in map(head.metric, lists[names.index(head.name)]):
                    name = f"{head.name}_" * (len(names) > 1) + prefix + name
                    metric._name = f"{name}_{seen[name]}" if seen[name] else name
                    seen[name] += 1
                    head.metrics.append((metric.name, metric, bool(prefix)))
                    self.names.append(metric.name)

    def scores(self, target_ranks: list[Any], weight_ranks: list[Any]) -> Scores:
        """The ops for targets and weights of these ranks. Weights of rank None are absent."""
        key = *target_ranks, *weight_ranks
        if key not in self._variants:
            self._variants[key] = Scores(self, target_ranks, weight_ranks)
        return self._variants[key]


def _heads(model: Any, settings: dict[str, Any], target_tensors: Any) -> list[Head]:
    names, heads = model.output_names, []
    keys = "loss", "loss_weights", "sample_weight_mode"
    columns = [per_output(settings[key], names, key) for key in keys]
    targets = per_output(
        target_tensors if nest.flatten(target_tensors) else None, names, "target_tensors"
    )
    for name, output, loss, scale, mode, target in zip(names, model.outputs, *columns, targets):
        if (loss := by_name.loss(loss)) is not None:
            loss = loss if isinstance(loss, losses.Loss) else losses.LossFunctionWrapper(loss)
            scale = 1.0 if scale is None else scale
            heads.append(Head(name, output, loss, scale, mode == "temporal", target))
    return heads


class Scores:
    """Placeholders for targets and weights, and the loss and metrics that follow from them."""

    def __init__(self, objective: Objective, target_ranks: Any, weight_ranks: Any) -> None:
        self._objective = objective
        self.targets: list[Any] = []
        self.weights: list[Any] = []
        terms, means, results = [], [], []
        for head, rank, weight_rank in zip(objective.heads, target_ranks, weight_ranks):
            target, weight, output = head.target, None, head.output
            if target is None:
                target = backend.placeholder(None, rank, output.dtype, name=f"{head.name}_target")
            if weight_rank:
                weight = backend.placeholder(ndim=weight_rank, name=f"{head.name}_sample_weights")
            self.targets.append(target)
            self.weights.append(weight)
            if (mask := history().masks.get(output)) is not None:
                mask = el.cast(mask, output.dtype)
                weight = mask * losses.weights_for(mask, weight)
            with name_scope(f"loss/{head.name}_loss"):
                loss = head.loss(target, output, weight)
                terms.append(head.scale * reduce_mean(loss))
            with name_scope("metrics"):
                means += [head.mean_loss(loss)] if head.mean_loss else []
                for _, metric, is_weighted in head.metrics:
                    given = weight if is_weighted else mask
                    results.append(metric(target, output, sample_weight=given))
        with name_scope("loss"):
            terms += map(reduce_mean, objective.penalties)
            self.total = sum((el.cast(term, terms[0].dtype) for term in terms[1:]), terms[0])
        self.results = [self.total, *means, *results, *(y for _, y in objective.added.values())]

    @functools.cached_property
    def train_step(self) -> Any:
        objective = self._objective
        with name_scope("training"):
            changes = objective.optimizer.get_updates(loss=self.total, params=objective.variables)
            changes = [c[0].assign(c[1]) if isinstance(c, tuple) else c for c in changes]
            return ordering.group(*changes, *objective.updates)

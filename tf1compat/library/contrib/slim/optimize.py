"""optimize_loss: from a loss to a training op in one call."""

from __future__ import annotations

import functools
import numbers
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, get_collection
from tf1compat.library.summary import summaries as summary
from tf1compat.library.tensors.clipping import clip_by_global_norm, global_norm
from tf1compat.library.train import optimizers
from tf1compat.library.train.global_step import assert_global_step, get_global_step
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.library.variables.initializers import Constant
from tf1compat.library.variables.scope import get_variable, variable_scope
from tf1compat.library.variables.variable import trainable_variables
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.control import ordering
from tf1compat.ops.randomness import random

OPTIMIZER_CLS_NAMES: dict[str, Any] = {
    "Adagrad": optimizers.AdagradOptimizer,
    "Adam": optimizers.AdamOptimizer,
    "Ftrl": optimizers.FtrlOptimizer,
    "Momentum": functools.partial(optimizers.MomentumOptimizer, momentum=0.9),
    "RMSProp": optimizers.RMSPropOptimizer,
    "SGD": optimizers.GradientDescentOptimizer,
}
OPTIMIZER_SUMMARIES = [
    "learning_rate",
    "loss",
    "gradients",
    "gradient_norm",
    "global_gradient_norm",
]
Pairs = list[tuple[Any, Any]]  # Of a gradient, or None, and its variable.


@declare(ignores="colocate_gradients_with_ops")
def optimize_loss(
    loss: Any,
    global_step: Any,
    learning_rate: Any,
    optimizer: Any,
    gradient_noise_scale: Any = None,
    gradient_multipliers: Any = None,
    clip_gradients: Any = None,
    learning_rate_decay_fn: Any = None,
    update_ops: Any = None,
    variables: Any = None,
    name: str | None = None,
    summaries: Any = None,
    colocate_gradients_with_ops: bool = False,
    increment_global_step: bool = True,
) -> Tensor:
    """A training step, with optional decay, noise, clipping and summaries."""
    loss, step = convert_to_tensor(loss), get_global_step() if global_step is None else global_step
    loss.shape.with_rank(0)
    if step is not None:
        assert_global_step(step)
    wanted = ["loss", "learning_rate", "global_gradient_norm"] if summaries is None else summaries
    if unknown := set(wanted) - set(OPTIMIZER_SUMMARIES):
        raise ValueError(f"Summaries should be one of {OPTIMIZER_SUMMARIES}, not {unknown}.")
    with variable_scope(name, "OptimizeLoss", [loss, step]):
        if updates := get_collection(GraphKeys.UPDATE_OPS) if update_ops is None else update_ops:
            loss = ordering.with_dependencies(list(updates), loss)
        rate = _rate(learning_rate)
        if rate is not None and learning_rate_decay_fn is not None:
            if step is None:
                raise ValueError("global_step is required for learning_rate_decay_fn.")
            rate = learning_rate_decay_fn(rate, step)
            if "learning_rate" in wanted:
                summary.scalar("learning_rate", rate)
        chosen = _optimizer(optimizer, rate)
        pairs = chosen.compute_gradients(
            loss, trainable_variables() if variables is None else variables
        )
        pairs = _perturbed(pairs, gradient_noise_scale, gradient_multipliers or {})
        pairs = _clipped(
            pairs, clip_gradients, {"global_gradient_norm", "gradient_norm"} & {*wanted}
        )
        _summarize(loss, pairs, wanted, clip_gradients is not None)
        update = chosen.apply_gradients(pairs, step if increment_global_step else None, "train")
        return ordering.with_dependencies([update], loss)


def _rate(given: Any) -> Any:
    if given is None or (isinstance(given, Tensor) and given.rank == 0):
        return given
    if not isinstance(given, float) or given < 0:
        raise ValueError(f"Learning rate should be a 0d Tensor or a float >= 0. Got {given!r}")
    return get_variable("learning_rate", [], initializer=Constant(given), trainable=False)


def _optimizer(given: Any, rate: Any) -> Optimizer:
    if rate is None and isinstance(given, str | type):
        raise ValueError(f"Learning rate is None, but the optimizer {given} needs one.")
    made = OPTIMIZER_CLS_NAMES.get(given) if isinstance(given, str) else given
    if callable(made):
        made = made() if rate is None else made(rate)
    if not isinstance(made, Optimizer):
        raise ValueError(f"Expected an Optimizer or one of {[*OPTIMIZER_CLS_NAMES]}. Got {given}.")
    return made


def _perturbed(pairs: Pairs, noise: Any, multipliers: Any) -> Pairs:
    def changed(gradient: Any, variable: Any) -> Any:
        if noise is not None:
            gradient = convert_to_tensor(gradient) + random.truncated_normal(variable.shape) * noise
        if (factor := multipliers.get(variable, multipliers.get(variable.name))) is None:
            return gradient
        if isinstance(gradient, IndexedSlices):
            return IndexedSlices(gradient.values * factor, gradient.indices, gradient.dense_shape)
        return gradient * factor

    return [(None if g is None else changed(g, variable), variable) for g, variable in pairs]


def _clipped(pairs: Pairs, limit: Any, summarizes: Any) -> Pairs:
    gradients = [gradient for gradient, _ in pairs]
    if summarizes:
        summary.scalar("global_norm/gradient_norm", global_norm(gradients))
    if limit is None or callable(limit):
        return limit(pairs) if limit else pairs
    if isinstance(limit, numbers.Integral) or not isinstance(limit, numbers.Real):
        raise ValueError(f"Unknown type {type(limit)} for clip_gradients")
    return list(zip(clip_by_global_norm(gradients, limit)[0], (variable for _, variable in pairs)))


def _summarize(loss: Tensor, pairs: Pairs, wanted: Any, was_clipped: bool) -> None:
    if "loss" in wanted:
        summary.scalar("loss", loss)
    for gradient, variable in pairs:
        values, name = getattr(gradient, "values", gradient), variable.name.replace(":", "_")
        if values is not None and "gradients" in wanted:
            summary.histogram(f"gradients/{name}", values)
        if values is not None and "gradient_norm" in wanted:
            summary.scalar(f"gradient_norm/{name}", global_norm([values]))
    if was_clipped and {"global_gradient_norm", "gradient_norm"} & set(wanted):
        summary.scalar("global_norm/clipped_gradient_norm", global_norm([g for g, _ in pairs]))

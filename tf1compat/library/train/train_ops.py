"""A training step made in one call, as tf.contrib.training and slim make it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection, name_scope
from tf1compat.library.summary import summaries
from tf1compat.library.tensors.clipping import clip_by_norm, global_norm
from tf1compat.library.train.global_step import get_or_create_global_step
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.control import debugging, ordering

Pairs = Iterable[tuple[Any, Any]]
USE_GLOBAL_STEP = 0


def clip_gradient_norms(gradients_to_variables: Pairs, max_norm: float) -> Pairs:
    """Limits the norm of each gradient on its own."""
    return [(g if g is None else clip_by_norm(g, max_norm), v) for g, v in gradients_to_variables]


def clip_gradient_norms_fn(max_norm: float) -> Callable[[Pairs], Pairs]:
    """`clip_gradient_norms`, as a function of the pairs alone."""
    return lambda pairs: clip_gradient_norms(pairs, max_norm)


def multiply_gradients(grads_and_vars: Pairs, gradient_multipliers: dict[Any, Any]) -> Pairs:
    """Scales the gradients of some variables."""

    def scaled(gradient: Any, variable: Any) -> Any:
        factor = gradient_multipliers.get(variable, gradient_multipliers.get(variable.op.name))
        if factor is None:
            return gradient
        if gradient is None:
            raise ValueError("Requested multiple of `None` gradient.")
        if isinstance(gradient, IndexedSlices):
            return IndexedSlices(gradient.values * factor, gradient.indices, gradient.dense_shape)
        return gradient * factor

    return [(scaled(gradient, variable), variable) for gradient, variable in grads_and_vars]


def add_gradients_summaries(grads_and_vars: Pairs) -> list[Tensor]:
    """Summaries of each gradient and of its norm."""
    made = []
    for gradient, variable in grads_and_vars:
        if gradient is not None:
            values, name = getattr(gradient, "values", gradient), f"{variable.op.name}_gradient"
            made.append(summaries.histogram(name, values))
            made.append(summaries.scalar(f"{name}_norm", global_norm([values])))
    return made


@declare(ignores="aggregation_method colocate_gradients_with_ops")
def create_train_op(
    total_loss: Tensor,
    optimizer: Optimizer,
    global_step: Any = USE_GLOBAL_STEP,
    update_ops: Any = None,
    variables_to_train: Any = None,
    transform_grads_fn: Callable[[Pairs], Pairs] | None = None,
    summarize_gradients: bool = False,
    gate_gradients: int = Optimizer.GATE_OP,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    check_numerics: bool = True,
) -> Tensor:
    """The loss, which takes a step when it is fetched."""
    step = get_or_create_global_step() if global_step is USE_GLOBAL_STEP else global_step
    if updates := list(get_collection(GraphKeys.UPDATE_OPS) if update_ops is None else update_ops):
        barrier = ordering.group(*updates, name="update_barrier")
        total_loss = ordering.with_dependencies([barrier], total_loss)
    pairs: Pairs = optimizer.compute_gradients(
        total_loss, variables_to_train, gate_gradients=gate_gradients
    )
    pairs = list(transform_grads_fn(pairs) if transform_grads_fn else pairs)
    if summarize_gradients:
        with name_scope("summarize_grads"):
            add_gradients_summaries(pairs)
    change = optimizer.apply_gradients(pairs, global_step=step)
    with name_scope("train_op"):
        if check_numerics:
            total_loss = debugging.check_numerics(total_loss, "LossTensor is inf or nan")
        train_op = ordering.with_dependencies([change], total_loss)
    add_to_collection(GraphKeys.TRAIN_OP, train_op)
    return train_op


@declare(ignores="aggregation_method colocate_gradients_with_ops")
def create_slim_train_op(
    total_loss: Tensor,
    optimizer: Optimizer,
    global_step: Any = USE_GLOBAL_STEP,
    update_ops: Any = None,
    variables_to_train: Any = None,
    clip_gradient_norm: float = 0,
    summarize_gradients: bool = False,
    gate_gradients: int = Optimizer.GATE_OP,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    gradient_multipliers: dict[Any, Any] | None = None,
    check_numerics: bool = True,
) -> Tensor:
    """A tensor that takes a training step and gives the loss."""

    def transform(pairs: Pairs) -> Pairs:
        pairs = multiply_gradients(pairs, gradient_multipliers or {})
        return clip_gradient_norms(pairs, clip_gradient_norm) if clip_gradient_norm > 0 else pairs

    given = total_loss, optimizer, global_step, update_ops, variables_to_train, transform
    return create_train_op(
        *given, summarize_gradients, gate_gradients, check_numerics=check_numerics
    )

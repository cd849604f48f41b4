"""How many ops TensorFlow 1.15 makes in `compile`, as measured.

The layers of a model that is built later take their seeds from this count.
"""

from __future__ import annotations

from typing import Any

_LOSSES = {"mean_squared_error": 24, "mean_absolute_error": 25, "binary_crossentropy": 43}
_LOSSES |= {"categorical_crossentropy": 35, "sparse_categorical_crossentropy": 40}
_FROM_LOGITS = {
    ("binary_crossentropy", "Sigmoid"): 34,
    ("categorical_crossentropy", "Softmax"): 53,
    ("sparse_categorical_crossentropy", "Softmax"): 34,
}
_METRICS = {"binary_accuracy": 29, "categorical_accuracy": 28, "sparse_categorical_accuracy": 28}
_METRICS |= {"mean_squared_error": 25, "mean_absolute_error": 26}
_MEAN_LOSS = 22


def ops_for_heads(heads: list[Any], penalties: int) -> int | None:
    """None if a loss or a metric has not been measured."""
    counts: list[Any] = [len(heads) - 1, min(penalties, 2)]
    for head in heads:
        name, op = getattr(head.score, "__name__", ""), head.output.op
        while op.type == "Identity":
            op = op.inputs[0].op
        counts += [_FROM_LOGITS.get((name, op.type), _LOSSES.get(name))]
        counts += [_MEAN_LOSS if head.mean_loss else 0]
        for _, metric, _ in head.metrics:
            counts.append(_METRICS.get(getattr(getattr(metric, "fn", None), "__name__", "")))
    return None if None in counts else sum(counts)

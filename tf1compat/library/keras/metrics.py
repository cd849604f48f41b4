"""keras.metrics: numbers that add up over batches in variables."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.scopes import control_dependencies, get_default_graph, name_scope
from tf1compat.library.keras import backend, by_name, losses, settings
from tf1compat.library.keras.engine import KerasLayer, history
from tf1compat.library.nn.weighting import remove_squeezable_dimensions
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum


def _running_all_changes(update_state: Any) -> Any:
    """A subclass need not return its assignments: the op that we return runs them all."""

    @functools.wraps(update_state)
    def update(self: Metric, *arguments: Any, **options: Any) -> Operation:
        graph = get_default_graph()
        before = graph.version
        returned = [
            x for x in nest.flatten(update_state(self, *arguments, **options)) if x is not None
        ]
        handles = {variable.handle for variable in self.weights}
        initializers = {variable.initializer for variable in self.weights}
        made = (op for op in graph.get_operations()[before:] if op not in initializers)
        changes = [op for op in made if not op.outputs and not handles.isdisjoint(op.inputs)]
        self.add_update(step := ordering.group(*returned, *changes))
        return step

    return update


class Metric(KerasLayer):
    """Keeps totals in weights: `update_state` adds a batch, and `result` reads them."""

    _default_name: str | None = None

    def __init_subclass__(cls) -> None:
        if "update_state" in vars(cls):
            cls.update_state = _running_all_changes(cls.update_state)  # type: ignore[method-assign]

    def __init__(self, name: Any = None, dtype: Any = None, **options: Any) -> None:
        name, dtype = name or self._default_name, dtype or settings.floatx()
        super().__init__(name=name, dtype=dtype, **options)
        self.built = self.stateful = True

    def add_weight(self, name: Any = None, shape: Any = (), *arguments: Any, **options: Any) -> Any:
        options = {"trainable": False, "collections": [], **options}
        return super().add_weight(name, shape, *arguments, **options)

    def __call__(self, *arguments: Any, **options: Any) -> Tensor:
        with name_scope(self.name):
            with control_dependencies([self.update_state(*arguments, **options)]):
                result = ordering.identity(self.result())
        history().metrics[result] = self
        return result

    def update_state(self, *arguments: Any, **options: Any) -> Any:
        raise NotImplementedError("Must be implemented in subclasses.")

    def result(self) -> Any:
        raise NotImplementedError("Must be implemented in subclasses.")

    def reset_states(self) -> None:
        backend.batch_set_value((v, np.zeros(v.shape.as_list())) for v in self.weights)

    def get_config(self) -> dict[str, Any]:
        return by_name.arguments_of(self) | {"name": self.name, "dtype": self.dtype}

    def _paired(self, y_true: Any, y_pred: Any) -> tuple[Tensor, Tensor]:
        return remove_squeezable_dimensions(*(el.cast(y, self.dtype) for y in (y_true, y_pred)))


class Sum(Metric):
    """The weighted sum of all values."""

    _default_name: str | None = "sum"

    def __init__(self, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total = self.add_weight("total", initializer="zeros")

    def update_state(self, values: Any, sample_weight: Any = None) -> Any:
        values = el.cast(values, self.dtype)
        return self._add(values, losses.weights_for(values, sample_weight))

    def _add(self, values: Tensor, weights: Tensor) -> Any:
        return self.total.assign_add(reduce_sum(values * weights), read_value=False)

    def result(self) -> Tensor:
        return convert_to_tensor(self.total)


class Mean(Sum):
    """The weighted mean of all values."""

    _default_name: str | None = "mean"

    def __init__(self, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.count = self.add_weight("count", initializer="zeros")

    def _add(self, values: Tensor, weights: Tensor) -> Any:
        counted = self.count.assign_add(reduce_sum(weights), read_value=False)
        return [super()._add(values, weights), counted]

    def result(self) -> Tensor:
        return el.div_no_nan(self.total, self.count)


class _MeanScore(Mean):
    """The mean of `_score`, which also gets the arguments that the constructor keeps."""

    _score: Any

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:  # type: ignore[override]
        scores = self._score(*self._paired(y_true, y_pred), **self._settings())
        return super().update_state(scores, sample_weight)

    def _settings(self) -> dict[str, Any]:
        ours = next(kind for kind in type(self).__mro__ if kind.__module__ == __name__)
        return {} if ours is MeanMetricWrapper else by_name.arguments_of(self, ours)


class MeanMetricWrapper(_MeanScore):
    """The mean of what a function of labels and predictions gives."""

    def __init__(self, fn: Any, name: Any = None, dtype: Any = None, **kwargs: Any) -> None:
        super().__init__(name or getattr(fn, "__name__", None), dtype)
        self.fn, self._score = fn, functools.partial(fn, **kwargs)


class Accuracy(_MeanScore):
    """How often predictions equal labels."""

    _default_name, _score = "accuracy", staticmethod(el.equal)


class BinaryAccuracy(_MeanScore):
    """How often predictions fall on their label's side of a threshold."""

    _default_name, _score = "binary_accuracy", staticmethod(losses.binary_accuracy)

    def __init__(self, name: Any = None, dtype: Any = None, threshold: float = 0.5) -> None:
        super().__init__(name, dtype)
        self.threshold = threshold


class CategoricalAccuracy(_MeanScore):
    """How often the likeliest class is that of a one-hot label."""

    _default_name, _score = "categorical_accuracy", staticmethod(losses.categorical_accuracy)


class SparseCategoricalAccuracy(_MeanScore):
    """How often the likeliest class is the label."""

    _default_name, _score = (
        "sparse_categorical_accuracy",
        staticmethod(losses.sparse_categorical_accuracy),
    )


class TopKCategoricalAccuracy(_MeanScore):
    """How often a one-hot label is among the `k` likeliest classes."""

    _default_name, _score = (
        "top_k_categorical_accuracy",
        staticmethod(losses.top_k_categorical_accuracy),
    )

    def __init__(self, k: int = 5, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.k = k


class SparseTopKCategoricalAccuracy(_MeanScore):
    """How often the label is among the `k` likeliest classes."""

    _default_name, _score = (
        "sparse_top_k_categorical_accuracy",
        staticmethod(losses.sparse_top_k_categorical_accuracy),
    )

    def __init__(self, k: int = 5, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.k = k


class BinaryCrossentropy(_MeanScore):
    """The running mean of `binary_crossentropy`."""

    _default_name, _score = "binary_crossentropy", staticmethod(losses.binary_crossentropy)

    def __init__(
        self,
        name: Any = None,
        dtype: Any = None,
        from_logits: bool = False,
        label_smoothing: Any = 0,
    ) -> None:
        super().__init__(name, dtype)
        self.from_logits, self.label_smoothing = from_logits, label_smoothing


class CategoricalCrossentropy(_MeanScore):
    """The running mean of `categorical_crossentropy`."""

    _default_name, _score = (
        "categorical_crossentropy",
        staticmethod(losses.categorical_crossentropy),
    )

    def __init__(
        self,
        name: Any = None,
        dtype: Any = None,
        from_logits: bool = False,
        label_smoothing: Any = 0,
    ) -> None:
        super().__init__(name, dtype)
        self.from_logits, self.label_smoothing = from_logits, label_smoothing


class SparseCategoricalCrossentropy(_MeanScore):
    """The running mean of `sparse_categorical_crossentropy`."""

    _default_name, _score = (
        "sparse_categorical_crossentropy",
        staticmethod(losses.sparse_categorical_crossentropy),
    )

    def __init__(
        self, name: Any = None, dtype: Any = None, from_logits: bool = False, axis: int = -1
    ) -> None:
        super().__init__(name, dtype)
        self.from_logits, self.axis = from_logits, axis


class CosineSimilarity(_MeanScore):
    """The running mean of `cosine_similarity`."""

    _default_name, _score = "cosine_similarity", staticmethod(losses.cosine_similarity)

    def __init__(self, name: Any = None, dtype: Any = None, axis: int = -1) -> None:
        super().__init__(name, dtype)
        self.axis = axis


class MeanSquaredError(_MeanScore):
    """The running mean of `mean_squared_error`."""

    _default_name, _score = "mean_squared_error", staticmethod(losses.mean_squared_error)


class MeanAbsoluteError(_MeanScore):
    """The running mean of `mean_absolute_error`."""

    _default_name, _score = "mean_absolute_error", staticmethod(losses.mean_absolute_error)


class MeanAbsolutePercentageError(_MeanScore):
    """The running mean of `mean_absolute_percentage_error`."""

    _default_name, _score = (
        "mean_absolute_percentage_error",
        staticmethod(losses.mean_absolute_percentage_error),
    )


class MeanSquaredLogarithmicError(_MeanScore):
    """The running mean of `mean_squared_logarithmic_error`."""

    _default_name, _score = (
        "mean_squared_logarithmic_error",
        staticmethod(losses.mean_squared_logarithmic_error),
    )


class Hinge(_MeanScore):
    """The running mean of `hinge`."""

    _default_name, _score = "hinge", staticmethod(losses.hinge)


class SquaredHinge(_MeanScore):
    """The running mean of `squared_hinge`."""

    _default_name, _score = "squared_hinge", staticmethod(losses.squared_hinge)


class CategoricalHinge(_MeanScore):
    """The running mean of `categorical_hinge`."""

    _default_name, _score = "categorical_hinge", staticmethod(losses.categorical_hinge)


class LogCoshError(_MeanScore):
    """The running mean of `logcosh`."""

    _default_name, _score = "logcosh", staticmethod(losses.logcosh)


class Poisson(_MeanScore):
    """The running mean of `poisson`."""

    _default_name, _score = "poisson", staticmethod(losses.poisson)


class KLDivergence(_MeanScore):
    """The running mean of `kullback_leibler_divergence`."""

    _default_name, _score = (
        "kullback_leibler_divergence",
        staticmethod(losses.kullback_leibler_divergence),
    )


class RootMeanSquaredError(_MeanScore):
    """The root of the running mean of squared errors."""

    _default_name, _score = "root_mean_squared_error", staticmethod(el.squared_difference)

    def result(self) -> Tensor:
        return el.sqrt(super().result())


class MeanRelativeError(_MeanScore):
    """The running mean of absolute errors over `normalizer`."""

    _default_name = None

    def __init__(self, normalizer: Any, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.normalizer = normalizer

    def _score(self, y_true: Tensor, y_pred: Tensor, normalizer: Any) -> Tensor:
        return el.div_no_nan(abs(y_true - y_pred), el.cast(normalizer, self.dtype))

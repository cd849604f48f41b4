"""Functions that build Keras models, as estimators for scikit-learn."""

from __future__ import annotations

import copy
import inspect
from typing import Any, Self

import numpy as np

from tf1compat.library.keras import losses
from tf1compat.library.keras.models import Sequential
from tf1compat.library.keras.preprocessing import to_categorical

_METHODS = Sequential.fit, Sequential.predict, Sequential.evaluate


class _Estimator:
    """Each of its parameters goes to those of `build_fn` and the model's methods that take it."""

    def __init__(self, build_fn: Any = None, **sk_params: Any) -> None:
        self.build_fn, self.sk_params = build_fn, dict[str, Any]()
        self.set_params(**sk_params)

    def __sklearn_tags__(self) -> Any:
        from sklearn.base import BaseEstimator

        return BaseEstimator().__sklearn_tags__()

    def get_params(self, **params: Any) -> dict[str, Any]:
        return {**copy.deepcopy(self.sk_params), "build_fn": self.build_fn}

    def set_params(self, **params: Any) -> Self:
        functions: Any = self.build_fn or self, *_METHODS
        takers = (inspect.signature(each).parameters for each in functions)
        if unknown := set(params).difference(*takers):
            raise ValueError(f"{min(unknown)} is not a legal parameter")
        self.sk_params.update(params)
        return self

    def filter_sk_params(self, fn: Any, override: Any = None) -> dict[str, Any]:
        taken = inspect.signature(fn).parameters
        return {k: v for k, v in self.sk_params.items() if k in taken} | (override or {})

    def _call(self, method: str, *data: Any, **options: Any) -> Any:
        function = getattr(self.model, method)
        return function(*data, **self.filter_sk_params(function, options))

    def _targets(self, y: Any) -> Any:
        is_one_hot = self.model.loss in (
            "categorical_crossentropy",
            losses.categorical_crossentropy,
        )
        return to_categorical(y) if is_one_hot and np.ndim(y) != 2 else y

    def fit(self, x: Any, y: Any, **kwargs: Any) -> Any:
        build: Any = self.build_fn or self
        self.model: Any = build(**self.filter_sk_params(build))
        return self._call("fit", x, self._targets(y), **kwargs)


class KerasRegressor(_Estimator):
    """A regressor, whose score is minus its loss."""

    def predict(self, x: Any, **kwargs: Any) -> np.ndarray:
        return np.squeeze(self._call("predict", x, **kwargs))

    def score(self, x: Any, y: Any, **kwargs: Any) -> float:
        return -np.ravel(self._call("evaluate", x, y, **kwargs))[0]


class KerasClassifier(_Estimator):
    """A classifier, whose score is its accuracy."""

    def fit(self, x: Any, y: Any, **kwargs: Any) -> Any:
        y = np.asarray(y)
        is_one_hot = y.ndim == 2 and y.shape[1] > 1
        self.classes_ = np.arange(y.shape[1]) if is_one_hot else np.unique(y)
        self.n_classes_ = len(self.classes_)
        return super().fit(x, y if is_one_hot else self.classes_.searchsorted(y), **kwargs)

    def predict(self, x: Any, **kwargs: Any) -> np.ndarray:
        return self.classes_[self._call("predict_classes", x, **kwargs)]

    def predict_proba(self, x: Any, **kwargs: Any) -> np.ndarray:
        chances = self._call("predict", x, **kwargs)
        return np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances

    def score(self, x: Any, y: Any, **kwargs: Any) -> float:
        found = self._call("evaluate", x, self._targets(self.classes_.searchsorted(y)), **kwargs)
        for name, value in zip(self.model.metrics_names, np.ravel(found)):
            if name in ("acc", "accuracy"):
                return value
        raise ValueError('To score a classifier, compile its model with metrics=["accuracy"].')

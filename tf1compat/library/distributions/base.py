"""What all distributions share, and the table of KL divergences."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.folding import constant_value_as_shape
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import control_dependencies, graph_of, name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.tensors import asserts
from tf1compat.ops.arrays import grids, masking, shaping, sources
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise
from tf1compat.ops.math.reductions import reduce_prod


@dataclass(frozen=True)
class ReparameterizationType:
    rep_type: str


FULLY_REPARAMETERIZED = ReparameterizationType("FULLY_REPARAMETERIZED")
NOT_REPARAMETERIZED = ReparameterizationType("NOT_REPARAMETERIZED")

# What a subclass leaves out follows from what it has.
_DERIVED: dict[str, tuple[str, Callable[[Tensor], Tensor]]] = {
    "prob": ("log_prob", elementwise.exp),
    "log_prob": ("prob", elementwise.log),
    "cdf": ("log_cdf", elementwise.exp),
    "log_cdf": ("cdf", elementwise.log),
    "survival_function": ("cdf", lambda p: 1 - p),
    "log_survival_function": ("cdf", lambda p: elementwise.log1p(-p)),
    "stddev": ("variance", elementwise.sqrt),
    "variance": ("stddev", elementwise.square),
}


def _statistic(label: str) -> Callable[..., Tensor]:
    def method(self: Distribution, name: str = label) -> Tensor:
        return self._compute(label, name)

    return method


def _function(label: str) -> Callable[..., Tensor]:
    def method(self: Distribution, value: TensorLike, name: str = label) -> Tensor:
        return self._compute(label, name, convert_to_tensor(value, None, "value", self.dtype))

    return method


class Distribution:
    """A subclass defines `_sample_n`, `_log_prob`, `_mean` and so on.

    Its shapes come from `_batch_shape` and `_event_shape`, and their `_tensor` twins.
    """

    @declare(ignores="graph_parents")
    def __init__(
        self,
        dtype: Any,
        reparameterization_type: ReparameterizationType,
        validate_args: bool,
        allow_nan_stats: bool,
        parameters: dict[str, Any] | None = None,
        graph_parents: Any = None,
        name: str | None = None,
    ) -> None:
        self.dtype, self.reparameterization_type = dtype, reparameterization_type
        self.validate_args, self.allow_nan_stats = validate_args, allow_nan_stats
        self.parameters = {
            k: v for k, v in (parameters or {}).items() if k not in ("self", "__class__")
        }
        with name_scope(name or type(self).__name__) as self.name:
            pass

    def _compute(self, label: str, name: str, *arguments: Tensor) -> Tensor:
        source, change = (
            (label, None) if hasattr(self, f"_{label}") else _DERIVED.get(label, (label, None))
        )
        if not hasattr(self, f"_{source}"):
            raise NotImplementedError(f"{label} is not implemented: {type(self).__name__}")
        with name_scope(self.name), name_scope(name):
            result = getattr(self, f"_{source}")(*arguments)
            return change(result) if change else result

    prob, log_prob, cdf, log_cdf = map(_function, ("prob", "log_prob", "cdf", "log_cdf"))
    survival_function, quantile = _function("survival_function"), _function("quantile")
    log_survival_function = _function("log_survival_function")
    mean, mode, stddev, variance = map(_statistic, ("mean", "mode", "stddev", "variance"))
    entropy, covariance = _statistic("entropy"), _statistic("covariance")
    batch_shape_tensor = _statistic("batch_shape_tensor")
    event_shape_tensor = _statistic("event_shape_tensor")

    def _batch_shape(self) -> TensorShape:
        return TensorShape(None)

    _event_shape = _batch_shape

    @property
    def batch_shape(self) -> TensorShape:
        return TensorShape(self._batch_shape())

    @property
    def event_shape(self) -> TensorShape:
        return TensorShape(self._event_shape())

    def is_scalar_batch(self, name: str = "is_scalar_batch") -> Tensor:
        return elementwise.equal(shaping.size(self.batch_shape_tensor()), 0, name)

    def is_scalar_event(self, name: str = "is_scalar_event") -> Tensor:
        return elementwise.equal(shaping.size(self.event_shape_tensor()), 0, name)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        raise NotImplementedError(f"sample_n is not implemented: {type(self).__name__}")

    def sample(
        self, sample_shape: Any = (), seed: int | None = None, name: str = "sample"
    ) -> Tensor:
        with name_scope(self.name), name_scope(name):
            given = convert_to_tensor(sample_shape, dtypes.int32, "sample_shape")
            with given.graph.counted_as(int(given.rank == 0)):
                sizes = shaping.reshape(given, [-1])
                n = reduce_prod(sizes)
            flat = self._sample_n(n, seed)
            draws = shaping.reshape(flat, concat([sizes, shaping.shape(flat)[1:]], 0))
            draws.set_shape(constant_value_as_shape(sizes) + self.batch_shape + self.event_shape)
            return draws

    def kl_divergence(self, other: Distribution, name: str = "kl_divergence") -> Tensor:
        return kl_divergence(self, other, self.allow_nan_stats, name)

    def cross_entropy(self, other: Distribution, name: str = "cross_entropy") -> Tensor:
        return elementwise.add(self.entropy(), self.kl_divergence(other), name)

    def copy(self, **override_parameters_kwargs: Any) -> Distribution:
        return type(self)(**{**self.parameters, **override_parameters_kwargs})

    def __repr__(self) -> str:
        shapes = f"batch_shape={self.batch_shape} event_shape={self.event_shape}"
        kind = f"tfp.distributions.{type(self).__name__}"
        return f"<{kind} '{self.name}' {shapes} dtype={self.dtype.name}>"


class Parametric(Distribution):
    """Takes its shapes from its parameters, which broadcast together."""

    _parameter_axes = 0  # The last axes of the parameters, which are not part of the batch.
    _event_axes = 0
    _reparameterization = FULLY_REPARAMETERIZED

    def _adopt(self, arguments: dict[str, Any], *labels: str, positive: Sequence[str] = ()) -> Any:
        """Start from the `arguments` of __init__, and return those with these labels as tensors."""
        given = [arguments[label] for label in labels]
        typed = [x for x in given if is_tensor(x)] or given
        with graph_of(given).counted_as(0):
            real = convert_to_tensor(typed[0]).dtype.base_dtype
        dtype = dtypes.as_dtype(arguments.get("dtype", real))
        validate, allow_nan = arguments["validate_args"], arguments["allow_nan_stats"]
        super().__init__(
            dtype, self._reparameterization, validate, allow_nan, arguments, name=arguments["name"]
        )
        with name_scope(self.name):
            found = {label: convert_to_tensor(x, real, label) for label, x in zip(labels, given)}
            checks = [
                asserts.assert_positive(found[label]) for label in positive if self.validate_args
            ]
            with control_dependencies(checks):
                self._parts = [ordering.identity(x, label) for label, x in found.items()]
        self._whole = functools.reduce(grids.broadcast_static_shape, (x.shape for x in self._parts))
        return self._parts

    def _whole_tensor(self) -> Tensor:
        if self._whole.is_fully_defined():
            return convert_to_tensor(self._whole)
        return functools.reduce(grids.broadcast_dynamic_shape, map(shaping.shape, self._parts))

    def _batch_shape(self) -> TensorShape:
        return self._whole[: -self._parameter_axes or None]

    def _batch_shape_tensor(self) -> Tensor:
        return self._whole_tensor()[: -self._parameter_axes or None]

    def _event_shape(self) -> TensorShape:
        return self._whole[-1:] if self._event_axes else TensorShape([])

    def _event_shape_tensor(self) -> Tensor:
        return self._whole_tensor()[-1:] if self._event_axes else sources.zeros([0], dtypes.int32)

    def _draws_shape(self, n: Any) -> Tensor:
        return concat([[n], self._whole_tensor()], 0)

    def _spread(self, x: Tensor) -> Tensor:
        """With the shape of all the parameters together."""
        spread = shaping.broadcast_to(x, self._whole_tensor())
        spread.set_shape(self._whole)
        return spread

    def _defined_if(self, holds: Tensor, value: Tensor) -> Tensor:
        if not self.allow_nan_stats:
            check = asserts.assert_equal(holds, True, message="The statistic is not defined.")
            value = ordering.with_dependencies([check], value)
        return self._spread(masking.where_v2(holds, value, float("nan")))


_divergences: dict[tuple[type, type], Callable[..., Tensor]] = {}


class RegisterKL:
    """Decorates the function that gives the KL divergence between two classes."""

    def __init__(self, dist_cls_a: type, dist_cls_b: type) -> None:
        self._pair = dist_cls_a, dist_cls_b

    def __call__(self, kl_fn: Callable[..., Tensor]) -> Callable[..., Tensor]:
        if self._pair in _divergences:
            raise ValueError(f"KL{self._pair} has already been registered")
        _divergences[self._pair] = kl_fn
        return kl_fn


def kl_divergence(
    distribution_a: Distribution,
    distribution_b: Distribution,
    allow_nan_stats: bool = True,
    name: Any = None,
) -> Tensor:
    """The KL divergence KL(a || b), in closed form."""
    kinds = type(distribution_a), type(distribution_b)
    for pair in itertools.product(*(kind.__mro__ for kind in kinds)):
        if pair in _divergences:
            with name_scope(name, "KullbackLeibler"):
                result = _divergences[pair](distribution_a, distribution_b, name=name)  # type: ignore[index]
                if allow_nan_stats:
                    return result
                check = asserts.assert_equal(result, result, message="KL calculation returned NaN")
                return ordering.with_dependencies([check], result)
    raise NotImplementedError(
        "No KL(distribution_a || distribution_b) registered for distribution_a type "
        f"{kinds[0].__name__} and distribution_b type {kinds[1].__name__}"
    )

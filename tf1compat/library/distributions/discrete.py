"""Distributions of classes and counts, and their relaxations for gradients."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.distributions.base import NOT_REPARAMETERIZED, Parametric, RegisterKL
from tf1compat.library.distributions.continuous import Logistic, open_uniform
from tf1compat.ops import rules
from tf1compat.ops.arrays.gathering import one_hot
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.arrays.masking import sequence_mask, where_v2
from tf1compat.ops.arrays.shaping import reshape, shape, size_along, transpose
from tf1compat.ops.arrays.sources import range_, zeros, zeros_like
from tf1compat.ops.math import special
from tf1compat.ops.math.diagonals import matrix_set_diag
from tf1compat.ops.math.elementwise import cast, exp, floor, log, log1p, sigmoid
from tf1compat.ops.math.reductions import argmax, reduce_logsumexp, reduce_max, reduce_sum
from tf1compat.ops.math.special import lgamma
from tf1compat.ops.nn.activations import log_softmax, softmax, softplus
from tf1compat.ops.nn.cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
)
from tf1compat.ops.randomness.random import multinomial, random_uniform
from tf1compat.ops.randomness.sampling import random_poisson


class _Odds(Parametric):
    """Has both `logits` and `probs`, from whichever was given."""

    _reparameterization = NOT_REPARAMETERIZED

    def __init__(
        self,
        logits: TensorLike = None,
        probs: TensorLike = None,
        dtype: Any = dtypes.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        self._adopt_odds(locals())

    def _adopt_odds(self, arguments: dict[str, Any]) -> None:
        if (arguments["logits"] is None) == (arguments["probs"] is None):
            raise ValueError("Must pass probs or logits, but not both.")
        if arguments["probs"] is None:
            (self.logits,) = self._adopt(arguments, "logits")
            self.probs = (softmax if self._parameter_axes else sigmoid)(self.logits)
        else:
            (self.probs,) = self._adopt(arguments, "probs")
            self.logits = (
                log(self.probs) if self._parameter_axes else log(self.probs) - log1p(-self.probs)
            )


class Bernoulli(_Odds):
    """A coin that gives 1 or 0."""

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        draws = random_uniform(self._draws_shape(n), dtype=self.probs.dtype, seed=seed)
        return cast(draws < self.probs, self.dtype)

    def _log_prob(self, x: Tensor) -> Tensor:
        x = cast(x, self.logits.dtype)
        labels, logits = x + zeros_like(self.logits), self.logits + zeros_like(x)
        return -sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

    def _entropy(self) -> Tensor:
        return self.logits * sigmoid(-self.logits) + softplus(-self.logits)

    def _mean(self) -> Tensor:
        return self.probs

    def _variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def _mode(self) -> Tensor:
        return cast(self.probs > 0.5, self.dtype)


@RegisterKL(Bernoulli, Bernoulli)
def _between_bernoullis(a: Bernoulli, b: Bernoulli, name: Any = None) -> Tensor:
    one, zero = (
        sigmoid(s * a.logits) * (softplus(-s * b.logits) - softplus(-s * a.logits)) for s in (1, -1)
    )
    return one + zero


class _Classes(_Odds):
    _parameter_axes = 1

    @property
    def event_size(self) -> Tensor:
        return convert_to_tensor(size_along(self.logits, -1))

    def _classes(self, n: Any, seed: int | None) -> Tensor:
        graph = self.logits.graph
        with graph.counted_as(0):
            rows = reshape(self.logits, [-1, self.event_size])
        draws = multinomial(rows, n, seed)
        with graph.counted_as(7):
            return reshape(transpose(draws), concat([[n], self._batch_shape_tensor()], 0))


class Categorical(_Classes):
    """One of several classes, as an index."""

    def _adopt_odds(self, arguments: dict[str, Any]) -> None:
        super()._adopt_odds(arguments)
        # TensorFlow works out the shapes at once.
        self.logits.graph.op_count += 3 if self.logits.shape.is_fully_defined() else 6

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return cast(self._classes(n, seed), self.dtype)

    def _log_prob(self, x: Tensor) -> Tensor:
        logits = self.logits + zeros_like(x, self.logits.dtype)[..., None]
        labels = cast(x, dtypes.int32) + zeros_like(logits[..., 0], dtypes.int32)
        return -sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)

    def _cdf(self, x: Tensor) -> Tensor:
        """As in TensorFlow 1.15, the class itself does not count."""
        is_before = range_(self.event_size) < cast(x, dtypes.int32)[..., None]
        return reduce_sum(self.probs * cast(is_before, self.probs.dtype), -1)

    def _entropy(self) -> Tensor:
        return -reduce_sum(log_softmax(self.logits) * self.probs, -1)

    def _mode(self) -> Tensor:
        return cast(argmax(self.logits, -1), self.dtype)


class OneHotCategorical(_Classes):
    """One of several classes, as a one-hot vector."""

    _event_axes = 1
    _entropy = Categorical._entropy

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return one_hot(self._classes(n, seed), self.event_size, dtype=self.dtype)

    def _log_prob(self, x: Tensor) -> Tensor:
        return reduce_sum(cast(x, self.logits.dtype) * log_softmax(self.logits), -1)

    def _mean(self) -> Tensor:
        return self.probs

    def _variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def _mode(self) -> Tensor:
        return one_hot(argmax(self.logits, -1), self.event_size, dtype=self.dtype)


@RegisterKL(Categorical, Categorical)
@RegisterKL(OneHotCategorical, OneHotCategorical)
def _between_categoricals(a: _Classes, b: _Classes, name: Any = None) -> Tensor:
    return reduce_sum(softmax(a.logits) * (log_softmax(a.logits) - log_softmax(b.logits)), -1)


class Multinomial(_Classes):
    """How often each class comes in `total_count` draws."""

    _event_axes = 1

    def __init__(
        self,
        total_count: TensorLike,
        logits: TensorLike = None,
        probs: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Multinomial",
    ) -> None:
        self._adopt_odds(locals())
        self.total_count = convert_to_tensor(total_count, self.dtype, "total_count")
        self._parts.append(self.total_count[..., None])
        self._whole = TensorShape(rules.broadcast(*self._parts))
        self.logits = self._spread(self.logits)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        counts = cast(self.total_count, dtypes.int32) + zeros(
            self._batch_shape_tensor(), dtypes.int32
        )
        most = reduce_max(counts)
        trials = reshape(
            self._classes(n * most, seed), concat([[n, most], self._batch_shape_tensor()], 0)
        )
        is_counted = transpose(sequence_mask(reshape(counts, [-1]), most))
        trials = where_v2(reshape(is_counted, shape(trials)[1:]), trials, -1)
        return reduce_sum(one_hot(trials, self.event_size, dtype=self.dtype), 1)

    def _log_prob(self, x: Tensor) -> Tensor:
        terms = x * log_softmax(self.logits) - lgamma(x + 1)
        return reduce_sum(terms, -1) + lgamma(self.total_count + 1)

    def _mean(self) -> Tensor:
        return self.total_count[..., None] * self.probs

    def _variance(self) -> Tensor:
        return self._mean() * (1 - self.probs)

    def _covariance(self) -> Tensor:
        return matrix_set_diag(
            -self._mean()[..., None] * self.probs[..., None, :], self._variance()
        )


class Poisson(Parametric):
    """The number of events that come at a constant rate."""

    _reparameterization = NOT_REPARAMETERIZED

    def __init__(
        self,
        rate: TensorLike = None,
        log_rate: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Poisson",
    ) -> None:
        if (rate is None) == (log_rate is None):
            raise ValueError("Must specify exactly one of `rate` and `log_rate`.")
        (given,) = self._adopt(locals(), "log_rate" if rate is None else "rate")
        self.rate: Tensor = exp(given) if rate is None else given
        self.log_rate: Tensor = given if rate is None else log(given)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return random_poisson(self.rate, [n], self.dtype, seed)

    def _log_prob(self, x: Tensor) -> Tensor:
        return x * self.log_rate - lgamma(1 + x) - self.rate

    def _cdf(self, x: Tensor) -> Tensor:
        return special.igammac(1 + floor(x), self.rate)

    def _mean(self) -> Tensor:
        return self.rate

    _variance = _mean

    def _mode(self) -> Tensor:
        return floor(self.rate)


class _Relaxed(_Odds):
    _reparameterization = Parametric._reparameterization

    def __init__(
        self,
        temperature: TensorLike,
        logits: TensorLike = None,
        probs: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        self._adopt_odds(locals())
        self.temperature = convert_to_tensor(temperature, self.dtype, "temperature")


class RelaxedBernoulli(_Relaxed):
    """A differentiable stand-in for a coin, with values between 0 and 1."""

    def _odds(self) -> Logistic:
        return Logistic(self.logits / self.temperature, 1 / self.temperature)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return sigmoid(self._odds().sample(n, seed))

    def _log_prob(self, x: Tensor) -> Tensor:
        return self._odds().log_prob(log(x) - log1p(-x)) - log(x) - log1p(-x)


class ExpRelaxedOneHotCategorical(_Relaxed):
    """The logarithm of a RelaxedOneHotCategorical."""

    _parameter_axes = _event_axes = 1

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        gumbel = -log(-log(open_uniform(self._draws_shape(n), self.dtype, seed)))
        return log_softmax((gumbel + self.logits) / self.temperature[..., None])

    def _log_prob(self, x: Tensor) -> Tensor:
        count, scores = (
            cast(size_along(self.logits, -1), self.dtype),
            self.logits - x * self.temperature[..., None],
        )
        total = reduce_sum(scores, -1) - count * reduce_logsumexp(scores, -1)
        return total + lgamma(count) + (count - 1) * log(self.temperature)


class RelaxedOneHotCategorical(ExpRelaxedOneHotCategorical):
    """The Gumbel-softmax distribution on the simplex."""

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return exp(super()._sample_n(n, seed))

    def _log_prob(self, x: Tensor) -> Tensor:
        return super()._log_prob(log(x)) - reduce_sum(log(x), -1)

"""Distributions of one real number."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.library.distributions.base import Parametric, RegisterKL
from tf1compat.ops.arrays.masking import where_v2
from tf1compat.ops.arrays.sources import ones
from tf1compat.ops.math import special
from tf1compat.ops.math.elementwise import (
    cast,
    exp,
    expm1,
    log,
    log1p,
    maximum,
    minimum,
    sigmoid,
    sign,
    sqrt,
    square,
)
from tf1compat.ops.math.special import digamma, lgamma
from tf1compat.ops.nn.activations import softplus
from tf1compat.ops.randomness.random import random_normal, random_uniform
from tf1compat.ops.randomness.sampling import random_gamma

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


def open_uniform(shape: Tensor, dtype: Any, seed: int | None) -> Tensor:
    """Draws that are never zero, for taking logarithms."""
    return random_uniform(shape, np.finfo(dtype.numpy).tiny, 1.0, dtype, seed)


def second_seed(seed: int | None) -> int | None:
    return None if seed is None else seed + 2**30


class _Shifted(Parametric):
    """A symmetric standard distribution, moved by `loc` and stretched by `scale`."""

    _standard_stddev, _standard_entropy = 1.0, 0.0

    def __init__(
        self,
        loc: TensorLike,
        scale: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        self.loc, self.scale = self._adopt(locals(), "loc", "scale", positive=["scale"])

    def _standard(self, x: Tensor) -> Tensor:
        return (x - self.loc) / self.scale

    def _mean(self) -> Tensor:
        return self._spread(self.loc)

    _mode = _mean

    def _stddev(self) -> Tensor:
        return self._spread(self.scale * self._standard_stddev)

    def _entropy(self) -> Tensor:
        return self._spread(log(self.scale) + self._standard_entropy)

    def _survival_function(self, x: Tensor) -> Tensor:
        return self.cdf(2 * self.loc - x)

    def _log_survival_function(self, x: Tensor) -> Tensor:
        return self.log_cdf(2 * self.loc - x)


class Normal(_Shifted):
    """The Gaussian distribution, by mean and standard deviation."""

    _standard_entropy = 0.5 + LOG_ROOT_TWO_PI

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return (
            random_normal(self._draws_shape(n), dtype=self.dtype, seed=seed) * self.scale + self.loc
        )

    def _log_prob(self, x: Tensor) -> Tensor:
        return -0.5 * square(self._standard(x)) - (LOG_ROOT_TWO_PI + log(self.scale))

    def _cdf(self, x: Tensor) -> Tensor:
        return 0.5 * special.erfc(-self._standard(x) / math.sqrt(2))

    def _log_cdf(self, x: Tensor) -> Tensor:
        return special.log_ndtr(self._standard(x))

    def _quantile(self, p: Tensor) -> Tensor:
        return special.ndtri(p) * self.scale + self.loc


@RegisterKL(Normal, Normal)
def _between_normals(a: Normal, b: Normal, name: Any = None) -> Tensor:
    ratio = square(a.scale / b.scale)
    return 0.5 * (square(b._standard(a.loc)) + ratio - 1 - log(ratio))


class Laplace(_Shifted):
    """A density that falls exponentially on both sides of `loc`."""

    _standard_stddev, _standard_entropy = math.sqrt(2), 1 + math.log(2)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        lowest = np.nextafter(self.dtype.numpy.type(-1), self.dtype.numpy.type(0))
        u = random_uniform(self._draws_shape(n), lowest, 1.0, self.dtype, seed)
        return self.loc - self.scale * sign(u) * log1p(-abs(u))

    def _log_prob(self, x: Tensor) -> Tensor:
        return -abs(self._standard(x)) - log(2 * self.scale)

    def _cdf(self, x: Tensor) -> Tensor:
        z = self._standard(x)
        return where_v2(z < 0, 0.5 * exp(-abs(z)), 1 - 0.5 * exp(-abs(z)))


class Logistic(_Shifted):
    """The distribution whose CDF is a shifted and scaled sigmoid."""

    _standard_stddev, _standard_entropy = math.pi / math.sqrt(3), 2.0

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        u = open_uniform(self._draws_shape(n), self.dtype, seed)
        return (log(u) - log1p(-u)) * self.scale + self.loc

    def _log_prob(self, x: Tensor) -> Tensor:
        z = self._standard(x)
        return -z - 2 * softplus(-z) - log(self.scale)

    def _cdf(self, x: Tensor) -> Tensor:
        return sigmoid(self._standard(x))

    def _log_cdf(self, x: Tensor) -> Tensor:
        return -softplus(-self._standard(x))


class StudentT(_Shifted):
    """Student's t distribution, shifted and scaled."""

    def __init__(
        self,
        df: TensorLike,
        loc: TensorLike,
        scale: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "StudentT",
    ) -> None:
        self.df, self.loc, self.scale = self._adopt(locals(), "df", "loc", "scale", positive=["df"])

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        normal = random_normal(self._draws_shape(n), dtype=self.dtype, seed=seed)
        squares = random_gamma([n], self._spread(self.df / 2), 0.5, self.dtype, second_seed(seed))
        return normal * sqrt(self.df / squares) * self.scale + self.loc

    def _log_normalizer(self) -> Tensor:
        return (
            log(abs(self.scale) * sqrt(self.df * math.pi))
            + lgamma(self.df / 2)
            - lgamma((self.df + 1) / 2)
        )

    def _log_prob(self, x: Tensor) -> Tensor:
        return (
            -(self.df + 1) / 2 * log1p(square(self._standard(x)) / self.df) - self._log_normalizer()
        )

    def _cdf(self, x: Tensor) -> Tensor:
        z = (x - self.loc) / abs(self.scale)
        point = self.df / (square(z) + self.df)
        tail = 0.5 * special.betainc(self.df / 2 + 0 * point, 0.5 + 0 * point, point)
        return where_v2(z < 0, tail, 1 - tail)

    def _entropy(self) -> Tensor:
        half = (self.df + 1) / 2
        return self._spread(self._log_normalizer() + half * (digamma(half) - digamma(self.df / 2)))

    def _mean(self) -> Tensor:
        return self._defined_if(self.df > 1, self.loc)

    def _stddev(self) -> Tensor:
        finite = abs(self.scale) * sqrt(self.df / where_v2(self.df > 2, self.df - 2, 1))
        return self._defined_if(self.df > 1, where_v2(self.df > 2, finite, math.inf))


class Uniform(Parametric):
    """A constant density from `low` up to `high`."""

    def __init__(
        self,
        low: TensorLike = 0.0,
        high: TensorLike = 1.0,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Uniform",
    ) -> None:
        self.low, self.high = self._adopt(locals(), "low", "high")

    def range(self, name: str = "range") -> Tensor:
        return self.high - self.low

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return self.low + self.range() * random_uniform(
            self._draws_shape(n), dtype=self.dtype, seed=seed
        )

    def _prob(self, x: Tensor) -> Tensor:
        return cast((x >= self.low) & (x < self.high), self.dtype) / self.range()

    def _cdf(self, x: Tensor) -> Tensor:
        return minimum(maximum((x - self.low) / self.range(), 0), 1)

    def _entropy(self) -> Tensor:
        return log(self.range())

    def _mean(self) -> Tensor:
        return (self.low + self.high) / 2

    def _stddev(self) -> Tensor:
        return self.range() / math.sqrt(12)


class Gamma(Parametric):
    """The Gamma distribution, by concentration and rate."""

    def __init__(
        self,
        concentration: TensorLike,
        rate: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Gamma",
    ) -> None:
        arguments, labels = dict(locals()), ("concentration", "rate")
        self.concentration, self.rate = self._adopt(arguments, *labels, positive=labels)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return random_gamma([n], self.concentration, self.rate, self.dtype, seed)

    def _log_prob(self, x: Tensor) -> Tensor:
        k = self.concentration
        return special.xlogy(k - 1, x) - self.rate * x - lgamma(k) + k * log(self.rate)

    def _cdf(self, x: Tensor) -> Tensor:
        return special.igamma(self.concentration, self.rate * x)

    def _entropy(self) -> Tensor:
        k = self.concentration
        return k - log(self.rate) + lgamma(k) + (1 - k) * digamma(k)

    def _mean(self) -> Tensor:
        return self.concentration / self.rate

    def _variance(self) -> Tensor:
        return self.concentration / square(self.rate)

    def _mode(self) -> Tensor:
        return self._defined_if(self.concentration > 1, (self.concentration - 1) / self.rate)


@RegisterKL(Gamma, Gamma)
def _between_gammas(a: Gamma, b: Gamma, name: Any = None) -> Tensor:
    j, k, ratio = a.concentration, b.concentration, b.rate / a.rate
    return (j - k) * digamma(j) + lgamma(k) - lgamma(j) - k * log(ratio) + j * (ratio - 1)


class Exponential(Gamma):
    """Waiting times between events that come at a constant rate."""

    def __init__(
        self,
        rate: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Exponential",
    ) -> None:
        (self.rate,) = self._adopt(locals(), "rate", positive=["rate"])
        self.concentration = ones([], self.dtype)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return -log(open_uniform(self._draws_shape(n), self.dtype, seed)) / self.rate

    def _cdf(self, x: Tensor) -> Tensor:
        return -expm1(-self.rate * x)

    def _log_survival_function(self, x: Tensor) -> Tensor:
        return -self.rate * x


class Beta(Parametric):
    """The Beta distribution on the interval from 0 to 1."""

    def __init__(
        self,
        concentration1: TensorLike = None,
        concentration0: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Beta",
    ) -> None:
        arguments, labels = dict(locals()), ("concentration1", "concentration0")
        self.concentration1, self.concentration0 = self._adopt(arguments, *labels, positive=labels)
        self.total_concentration = self.concentration1 + self.concentration0

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        pairs = zip(self._parts, (seed, second_seed(seed)))
        a, b = (random_gamma([n], self._spread(k), None, self.dtype, own) for k, own in pairs)
        return a / (a + b)

    def _log_normalizer(self) -> Tensor:
        return (
            lgamma(self.concentration1)
            + lgamma(self.concentration0)
            - lgamma(self.total_concentration)
        )

    def _expected_log_prob(self, of: Beta) -> Tensor:
        """The mean, under this distribution, of the other's log density."""
        logs = [digamma(k) - digamma(self.total_concentration) for k in self._parts]
        return (
            (of.concentration1 - 1) * logs[0]
            + (of.concentration0 - 1) * logs[1]
            - of._log_normalizer()
        )

    def _log_prob(self, x: Tensor) -> Tensor:
        a, b = self._parts
        return special.xlogy(a - 1, x) + (b - 1) * log1p(-x) - self._log_normalizer()

    def _cdf(self, x: Tensor) -> Tensor:
        zeros = 0 * (x + self.total_concentration)
        return special.betainc(self.concentration1 + zeros, self.concentration0 + zeros, x + zeros)

    def _entropy(self) -> Tensor:
        return -self._expected_log_prob(self)

    def _mean(self) -> Tensor:
        return self.concentration1 / self.total_concentration

    def _variance(self) -> Tensor:
        return self._mean() * (1 - self._mean()) / (1 + self.total_concentration)

    def _mode(self) -> Tensor:
        a, b = self._parts
        return self._defined_if((a > 1) & (b > 1), (a - 1) / (a + b - 2))


@RegisterKL(Beta, Beta)
def _between_betas(a: Beta, b: Beta, name: Any = None) -> Tensor:
    return a._expected_log_prob(a) - a._expected_log_prob(b)

"""Distributions of vectors, and those made from other distributions."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.distributions.base import (
    NOT_REPARAMETERIZED,
    Distribution,
    Parametric,
    RegisterKL,
    kl_divergence,
)
from tf1compat.library.distributions.continuous import LOG_ROOT_TWO_PI, second_seed
from tf1compat.ops.arrays.gathering import one_hot
from tf1compat.ops.arrays.joining import concat, stack
from tf1compat.ops.arrays.shaping import reshape, shape
from tf1compat.ops.arrays.sources import ones_like, zeros_like
from tf1compat.ops.math import diagonals, linalg, products
from tf1compat.ops.math.elementwise import log, sqrt, square
from tf1compat.ops.math.reductions import reduce_all, reduce_logsumexp, reduce_sum
from tf1compat.ops.math.special import digamma, lbeta, xlogy
from tf1compat.ops.nn.activations import log_softmax
from tf1compat.ops.randomness.random import random_normal
from tf1compat.ops.randomness.sampling import random_gamma


class Dirichlet(Parametric):
    """The Dirichlet distribution over vectors of probabilities."""

    _parameter_axes = _event_axes = 1

    def __init__(
        self,
        concentration: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Dirichlet",
    ) -> None:
        (self.concentration,) = self._adopt(locals(), "concentration", positive=["concentration"])
        self.total_concentration = reduce_sum(self.concentration, -1)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        draws = random_gamma([n], self.concentration, None, self.dtype, seed)
        return draws / reduce_sum(draws, -1, True)

    def _log_prob(self, x: Tensor) -> Tensor:
        return reduce_sum(xlogy(self.concentration - 1, x), -1) - lbeta(self.concentration)

    def _expected_log_prob(self, of: Dirichlet) -> Tensor:
        logs = digamma(self.concentration) - digamma(self.total_concentration)[..., None]
        return reduce_sum((of.concentration - 1) * logs, -1) - lbeta(of.concentration)

    def _entropy(self) -> Tensor:
        return -self._expected_log_prob(self)

    def _mean(self) -> Tensor:
        return self.concentration / self.total_concentration[..., None]

    def _variance(self) -> Tensor:
        return self._mean() * (1 - self._mean()) / (1 + self.total_concentration[..., None])

    def _mode(self) -> Tensor:
        excess = self.concentration - 1
        return self._defined_if(
            reduce_all(excess > 0, -1, True), excess / reduce_sum(excess, -1, True)
        )


@RegisterKL(Dirichlet, Dirichlet)
def _between_dirichlets(a: Dirichlet, b: Dirichlet, name: Any = None) -> Tensor:
    return a._expected_log_prob(a) - a._expected_log_prob(b)


class _MultivariateNormal(Parametric):
    """`loc` plus a triangular matrix times standard normals. `_tril` is None if it is diagonal."""

    _parameter_axes = _event_axes = 1

    def _adopt_scale(
        self, arguments: dict[str, Any], diagonal: TensorLike, tril: Tensor | None
    ) -> None:
        loc = zeros_like(diagonal) if arguments["loc"] is None else arguments["loc"]
        self.loc, self._diagonal = self._adopt(
            {**arguments, "loc": loc, "scale": diagonal}, "loc", "scale"
        )
        self._tril, self.parameters = tril, {k: v for k, v in arguments.items() if k != "self"}

    def _matrix(self) -> Tensor:
        return diagonals.matrix_diag(self._diagonal) if self._tril is None else self._tril

    def _whitened(self, columns: Tensor) -> Tensor:
        if self._tril is None:
            return columns / self._diagonal[..., None]
        columns += zeros_like(self._tril[..., :1])
        return linalg.matrix_triangular_solve(self._tril + zeros_like(columns[..., :1]), columns)

    def _log_scale(self) -> Tensor:
        return reduce_sum(log(abs(self._spread(self._diagonal))), -1)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        z = random_normal(self._draws_shape(n), dtype=self.dtype, seed=seed)
        return self.loc + (
            z * self._diagonal if self._tril is None else products.matvec(self._tril, z)
        )

    def _log_prob(self, x: Tensor) -> Tensor:
        z = self._whitened((x - self.loc)[..., None])[..., 0]
        return reduce_sum(-0.5 * square(z) - LOG_ROOT_TWO_PI, -1) - self._log_scale()

    def _entropy(self) -> Tensor:
        return reduce_sum(log(abs(self._spread(self._diagonal))) + (0.5 + LOG_ROOT_TWO_PI), -1)

    def _mean(self) -> Tensor:
        return self._spread(self.loc)

    _mode = _mean

    def _stddev(self) -> Tensor:
        return (
            abs(self._diagonal) if self._tril is None else sqrt(reduce_sum(square(self._tril), -1))
        )

    def _covariance(self) -> Tensor:
        return products.matmul(self._matrix(), self._matrix(), transpose_b=True)


@RegisterKL(_MultivariateNormal, _MultivariateNormal)
def _between_normals(a: _MultivariateNormal, b: _MultivariateNormal, name: Any = None) -> Tensor:
    if a._tril is None and b._tril is None:
        spread = square(a._diagonal / b._diagonal)
    else:
        spread = reduce_sum(square(b._whitened(a._matrix())), -1)
    distance = square(b._whitened((a.loc - b.loc)[..., None])[..., 0])
    return 0.5 * reduce_sum(spread + distance - 1, -1) + b._log_scale() - a._log_scale()


class MultivariateNormalDiag(_MultivariateNormal):
    """A Gaussian vector with independent entries."""

    def __init__(
        self,
        loc: TensorLike = None,
        scale_diag: TensorLike = None,
        scale_identity_multiplier: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiag",
    ) -> None:
        arguments, diagonal = dict(locals()), ones_like(loc) if scale_diag is None else scale_diag
        if scale_identity_multiplier is not None:
            diagonal = convert_to_tensor(diagonal)
            extra = convert_to_tensor(scale_identity_multiplier, diagonal.dtype)[..., None]
            diagonal = diagonal * extra if scale_diag is None else diagonal + extra
        self._adopt_scale(arguments, diagonal, None)


class MultivariateNormalTriL(_MultivariateNormal):
    """A Gaussian vector, by the Cholesky factor of its covariance."""

    def __init__(
        self,
        loc: TensorLike = None,
        scale_tril: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalTriL",
    ) -> None:
        self._adopt_triangle(dict(locals()), scale_tril)

    def _adopt_triangle(self, arguments: dict[str, Any], matrix: TensorLike) -> None:
        if matrix is None:
            return self._adopt_scale(arguments, ones_like(arguments["loc"]), None)
        tril = diagonals.matrix_band_part(matrix, -1, 0)
        return self._adopt_scale(arguments, diagonals.matrix_diag_part(tril), tril)


class MultivariateNormalFullCovariance(MultivariateNormalTriL):
    """A Gaussian vector, by its covariance matrix."""

    def __init__(
        self,
        loc: TensorLike = None,
        covariance_matrix: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalFullCovariance",
    ) -> None:
        arguments = dict(locals())
        self._adopt_triangle(
            arguments, None if covariance_matrix is None else linalg.cholesky(covariance_matrix)
        )


class Independent(Distribution):
    """Counts the last axes of another distribution's batch as part of one event."""

    def __init__(
        self,
        distribution: Distribution,
        reinterpreted_batch_ndims: int | None = None,
        validate_args: bool = False,
        name: str | None = None,
    ) -> None:
        arguments, inner, count = dict(locals()), distribution, reinterpreted_batch_ndims
        super().__init__(
            inner.dtype,
            inner.reparameterization_type,
            validate_args,
            inner.allow_nan_stats,
            arguments,
            name=name,
        )
        self.distribution = inner
        self.reinterpreted_batch_ndims = (
            max(len(inner.batch_shape) - 1, 0) if count is None else count
        )
        self._kept = len(inner.batch_shape) - self.reinterpreted_batch_ndims
        self._mean, self._mode, self._variance = inner.mean, inner.mode, inner.variance

    def _summed(self, x: Tensor) -> Tensor:
        return reduce_sum(x, list(range(-self.reinterpreted_batch_ndims, 0)))

    def _batch_shape(self) -> TensorShape:
        return self.distribution.batch_shape[: self._kept]

    def _batch_shape_tensor(self) -> Tensor:
        return self.distribution.batch_shape_tensor()[: self._kept]

    def _event_shape(self) -> TensorShape:
        return self.distribution.batch_shape[self._kept :] + self.distribution.event_shape

    def _event_shape_tensor(self) -> Tensor:
        inner = self.distribution
        return concat([inner.batch_shape_tensor()[self._kept :], inner.event_shape_tensor()], 0)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        return self.distribution.sample(n, seed)

    def _log_prob(self, x: Tensor) -> Tensor:
        return self._summed(self.distribution.log_prob(x))

    def _entropy(self) -> Tensor:
        return self._summed(self.distribution.entropy())


@RegisterKL(Independent, Independent)
def _between_independents(a: Independent, b: Independent, name: Any = None) -> Tensor:
    return a._summed(kl_divergence(a.distribution, b.distribution))


class Mixture(Distribution):
    """Draws from the component that a Categorical picks."""

    def __init__(
        self,
        cat: Any,
        components: list[Distribution],
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        use_static_graph: bool = False,
        name: str = "Mixture",
    ) -> None:
        super().__init__(
            components[0].dtype,
            NOT_REPARAMETERIZED,
            validate_args,
            allow_nan_stats,
            locals(),
            name=name,
        )
        self.cat, self.components, self.num_components = cat, list(components), len(components)
        if cat.logits.shape[-1].value not in (None, len(components)):
            raise ValueError(
                f"cat.num_classes != len(components): {cat.logits.shape[-1]} vs. {len(components)}"
            )
        self._batch_shape_tensor, self._event_shape_tensor = (
            cat.batch_shape_tensor,
            components[0].event_shape_tensor,
        )

    def _batch_shape(self) -> TensorShape:
        return self.cat.batch_shape

    def _event_shape(self) -> TensorShape:
        return self.components[0].event_shape

    def _blend(self, weights: Tensor, values: list[Tensor]) -> Tensor:
        sizes = concat([shape(weights)[:-1], [*[1] * len(self.event_shape), len(values)]], 0)
        return reduce_sum(reshape(weights, sizes) * stack(values, -1), -1)

    def _sample_n(self, n: Any, seed: int | None = None) -> Tensor:
        chosen, draws = one_hot(self.cat.sample(n, seed), self.num_components, dtype=self.dtype), []
        for component in self.components:
            draws.append(component.sample(n, seed := second_seed(seed)))
        return self._blend(chosen, draws)

    def _log_prob(self, x: Tensor) -> Tensor:
        each = stack([component.log_prob(x) for component in self.components], -1)
        return reduce_logsumexp(each + log_softmax(self.cat.logits), -1)

    def _mean(self) -> Tensor:
        return self._blend(self.cat.probs, [component.mean() for component in self.components])

    def _variance(self) -> Tensor:
        squares = [each.variance() + square(each.mean()) for each in self.components]
        return self._blend(self.cat.probs, squares) - square(self._mean())

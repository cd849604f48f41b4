"""Constant parameters keep most of these cases in NumPy, where they cost little."""

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, positive

core, contrib = tf.distributions, tf.contrib.distributions
A, B, X = np.float32([0.5, 2.5]), np.float32([[3.0], [1.5]]), np.float32([0.25, 0.75])
LOGITS = np.float32([[0.5, -1.0, 2.0], [0.0, 0.3, 0.1]])
SIMPLEX = np.float32([0.2, 0.5, 0.3])
MATRIX = np.float32([[2.0, 0.5], [0.5, 1.0]])


def described(d, x, statistics, other=None, seeded=True):
    found = [d.log_prob(x), d.prob(x), d.batch_shape_tensor(), d.event_shape_tensor()]
    found += [
        getattr(d, name)(*[x] * name.endswith(("cdf", "function"))) for name in statistics.split()
    ]
    found += [core.kl_divergence(d, other)] if other else []
    return [*found, d.sample([2, 1], seed=5) if seeded else tf.shape(d.sample(3))]


def trained(d):
    return d.sample(seed=1), d.log_prob(f(2)), d.entropy(), d.kl_divergence(core.Normal(0.0, 1.0))


USUAL = "mean stddev variance entropy cdf log_cdf survival_function"
CASES = dict(
    normal=lambda: [
        described(core.Normal(A, B), X, USUAL + " mode", core.Normal(1.0, 2.0)),
        core.Normal(A, B).quantile(X),
    ],
    gradients=lambda: trained(core.Normal(f(3, 2), positive(2))),
    invalid=lambda: core.Normal(0.0, fed(-1.0), validate_args=True).stddev(),
    scalars=lambda: [
        described(core.Laplace(A, B), X, USUAL),
        described(contrib.Logistic(A, B), X, USUAL),
        described(core.Uniform(A / 8, B), X, USUAL),
        described(core.Exponential(A), X, USUAL),
    ],
    gammas=lambda: [
        described(core.Gamma(A, B), X, USUAL + " mode", core.Gamma(1.0, 2.0), False),
        described(core.Beta(A, A + 1), X, USUAL + " mode", core.Beta(1.0, 2.0), False),
        described(core.StudentT(A + 1, A, 2.0), X, USUAL, seeded=False),
        described(
            core.Dirichlet(LOGITS + 2),
            SIMPLEX,
            "mean variance entropy",
            core.Dirichlet(SIMPLEX),
            False,
        ),
    ],
    classes=lambda: [
        described(
            core.Bernoulli(LOGITS),
            [1, 0, 1],
            "mean variance entropy mode",
            core.Bernoulli(probs=0.3),
        ),
        described(
            core.Categorical(LOGITS), [2, 1], "entropy mode cdf", core.Categorical(probs=SIMPLEX)
        ),
        described(contrib.OneHotCategorical(LOGITS), [0, 1, 0], "mode"),
        described(core.Multinomial(4.0, LOGITS), [1.0, 0.0, 3.0], "mean covariance", seeded=False),
        described(contrib.Poisson(A), [0.0, 3.0], "mean variance cdf", seeded=False),
        described(contrib.RelaxedBernoulli(0.5, A), X, ""),
        described(contrib.RelaxedOneHotCategorical(0.5, LOGITS), SIMPLEX, ""),
    ],
    vectors=lambda: [
        described(
            contrib.MultivariateNormalDiag(A * B, A),
            X,
            "mean stddev entropy",
            contrib.MultivariateNormalDiag(X),
        ),
        described(
            contrib.MultivariateNormalFullCovariance(A, MATRIX),
            X * B,
            "covariance stddev entropy",
            contrib.MultivariateNormalTriL(X, MATRIX),
        ),
        described(contrib.Independent(core.Normal(A, B), 1), X, "mean entropy"),
        described(
            contrib.Mixture(core.Categorical(MATRIX), [core.Normal(A, X), core.Normal(X, A)]),
            X,
            "mean stddev",
            seeded=False,
        ),
    ],
)

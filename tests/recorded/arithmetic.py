import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full, positive

UNARY = "abs acos asin asinh atan atanh ceil cos cosh exp expm1 floor is_finite is_inf is_nan"
UNARY += " log1p negative reciprocal rint round sigmoid sign sin sinh square tan tanh"
BINARY = "add subtract multiply divide div truediv floordiv mod maximum minimum squared_difference"
BINARY += " equal not_equal less less_equal greater greater_equal div_no_nan truncatemod"
REDUCTIONS = "sum mean max min prod"


def reductions(function):
    x = f(2, 3, 2)
    return function(x), function(x, 1), function(x, [0, -1], keepdims=True), function(f(0, 2), 0)


def truths(function):
    return function(fed([True, True, False, False]), fed([True, False, True, False]))


CASES = dict(
    **{name: lambda name=name: getattr(tf, name)(f(2, 3) * 0.9) for name in UNARY.split()},
    **{name: lambda name=name: getattr(tf, name)(f(2, 3), full(3)) for name in BINARY.split()},
    **{n: lambda n=n: reductions(getattr(tf, f"reduce_{n}")) for n in REDUCTIONS.split()},
    roots=lambda: [g(positive(3) + 1) for g in (tf.sqrt, tf.rsqrt, tf.log, tf.acosh)],
    logic=lambda: [~truths(g) for g in (tf.logical_and, tf.logical_or, tf.logical_xor)],
    power=lambda: [positive(3) ** f(3), f(2) ** 2, f(2) ** 3.0, 2 ** f(2), fed([2, -3]) ** 3],
    power_of_zero=lambda: fed([0.0, -2.0]) ** fed([2.0, 2.0]),
    negative_integer_power=lambda: fed([2]) ** fed([-1]),
    round_halves=lambda: tf.round(fed([0.5, 1.5, -2.5])),
    small_term_survives=lambda: tf.log(1 - fed([1.0, 0.5]) + 1e-10),
    incompatible=lambda: f(2) + f(3),
    add_n=lambda: tf.add_n([f(2), f(2), full(2)]),
    add_n_does_not_broadcast=lambda: tf.add_n([f(2), f(1)]),
    casts=lambda: [tf.cast(f(4) * 300, t) for t in (tf.int32, tf.uint8, tf.float64, tf.half)],
    all_any=lambda: [g(f(2, 3) > -0.5, 1) for g in (tf.reduce_all, tf.reduce_any)],
    unknown_rank_sum=lambda: tf.reduce_sum(fed(np.ones((2, 2)), shape=None)),
    fed_axis=lambda: tf.reduce_sum(f(2, 3), fed(1)),
    bad_axis=lambda: tf.reduce_sum(f(2, 3), 2),
    positions=lambda: [tf.argmax(f(2, 3), 1), tf.argmin(f(3), output_type=tf.int32)],
    position_in_nothing=lambda: tf.argmax(f(0)),
    cumsum=lambda: [tf.cumsum(f(2, 3), 1), tf.cumsum(f(3), exclusive=True, reverse=True)],
    cumprod=lambda: tf.cumprod(f(2, 3), -1, exclusive=True),
    count_nonzero=lambda: tf.count_nonzero(fed([[0, 1], [2, 3]]), 1),
    matmul=lambda: [f(2, 3) @ f(3, 1), tf.matmul(f(3, 2), f(4, 3), True, True), f(0, 2) @ f(2, 2)],
    batch_matmul=lambda: tf.matmul(f(2, 1, 2, 3), f(2, 2, 3), transpose_b=True),
    complex_abs=lambda: tf.abs(tf.cast(f(3), tf.complex64) * (1 + 2j) + 1j),
    check_numerics=lambda: tf.check_numerics(tf.log(f(3)), "log"),
)

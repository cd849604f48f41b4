import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full, positive, wave

signal = tf.signal
EDGES = [[1, 0], [0, 2]]


def waves(*shape):
    return tf.complex(f(*shape), f(*shape))


def parts(z):
    return tf.real(z), tf.imag(z)


CASES = dict(
    blocks=lambda: [
        tf.space_to_depth(f(1, 4, 2, 3), 2),
        tf.depth_to_space(f(1, 1, 3, 8), 2),
        tf.space_to_batch(f(2, 3, 2, 1), EDGES, 2),
        tf.batch_to_space_nd(f(6, 2, 2, 1), [2, 3], EDGES),
        tf.extract_image_patches(
            full(1, 4, 3, 2), [1, 2, 2, 1], [1, 2, 1, 1], [1, 1, 2, 1], "SAME"
        ),
        tf.extract_volume_patches(full(1, 2, 3, 2, 1), [1, 2, 2, 1, 1], [1] * 5, "VALID"),
    ],
    uneven_blocks=lambda: tf.space_to_depth(f(1, 3, 2, 1), 2),
    grids=lambda: [
        tf.meshgrid(f(2), full(3)),
        tf.meshgrid([1, 2], [3], [4, 5, 6], indexing="ij"),
        tf.roll(f(2, 3), [fed(1), -1], [0, 1]),
        tf.repeat(f(2, 2), [2, 1], 1),
        tf.unravel_index(fed([1, 7]), [3, 4]),
        tf.broadcast_dynamic_shape(fed([2, 1], shape=[2]), [3]),
        tf.ensure_shape(f(2, 3), [2, None]),
        tf.confusion_matrix(fed([1, 2, 1]), [1, 0, 1], weights=[1, 2, 3]),
    ],
    wrong_shape=lambda: tf.ensure_shape(f(2), [3]),
    stateless=lambda: [
        tf.random.stateless_uniform([5], fed([1, -2], shape=[2])),
        tf.random.stateless_uniform([3], [3, 4], 2, 9, tf.int64),
        tf.random.stateless_normal([5], [1, 2]),
        tf.random.stateless_truncated_normal([5], [1, 2]),
        tf.random.stateless_categorical([[0.0, 1.0, 0.5]], 6, [1, 2]),
    ],
    shuffles=lambda: [
        tf.random_shuffle(fed(np.arange(7)), 3),
        tf.random_crop(f(5, 6), [2, 3], 4),
        tf.orthogonal_initializer(2.0, 1)([2, 1, 3]),
        tf.initializers.identity(0.5)([2, 3]),
        tf.uniform_unit_scaling_initializer(seed=1)([2, 2]),
    ],
    crop_too_large=lambda: tf.random_crop(f(2), [3], seed=1),
    fourier=lambda: [
        parts(tf.fft(waves(2, 3))),
        parts(tf.ifft2d(waves(2, 3))),
        parts(signal.rfft(f(2, 5), [6])),
        parts(signal.rfft2d(full(2, 3))),
        signal.fftshift(full(3, 2)),
    ],
    inverse_real_fourier=lambda: signal.irfft(signal.rfft(full(2, 6)) * (1 + 0j)),
    frames=lambda: [
        signal.frame(f(2, 7), 3, 2),
        signal.frame(full(4, 2), 3, 3, True, 9.0, 0),
        signal.overlap_and_add(full(2, 3, 4), 2),
        [signal.hann_window(n) for n in (1, 4, 5)],
        signal.hamming_window(4, False),
        parts(signal.stft(f(1, 12), 6, 3)),
    ],
    resynthesis=lambda: signal.inverse_stft(
        signal.stft(full(1, 14), 6, 2), 6, 2, window_fn=signal.inverse_stft_window_fn(2)
    ),
    cosines=lambda: [
        [signal.dct(full(1, 5), kind, norm=norm) for kind in (2, 3) for norm in (None, "ortho")],
        signal.idct(full(4), 1),
        signal.mfccs_from_log_mel_spectrograms(f(1, 4)),
        signal.linear_to_mel_weight_matrix(3, 9),
    ],
    special=lambda: [
        [g(positive(3)) for g in (tf.erf, tf.erfc, tf.lgamma, tf.digamma, tf.math.bessel_i0)],
        [g(positive(3), positive(3)) for g in (tf.atan2, tf.math.xlogy, tf.math.xdivy)],
        tf.reduce_logsumexp(f(2, 3), 1),
        tf.math.reduce_std(f(2, 3), 0),
        tf.math.polyval([f(), 2.0, f()], f(2)),
    ],
    leftovers=lambda: [
        tf.log_sigmoid(f(3) * 40),
        tf.math.reciprocal_no_nan(fed([0.0, 2.0])),
        tf.einsum("ab,bc,cd,a->da", f(2, 3), full(3, 2), full(2, 2), f(2)),
        tf.fake_quant_with_min_max_args(f(7), -0.5, 0.8, 3, True),
        tf.fake_quant_with_min_max_vars_per_channel(f(4, 2), fed([-0.5, 0.1]), fed([0.3, 0.6]), 2),
    ],
    operators=lambda: [
        tf.linalg.pinv(tf.constant(wave(3, 2))),
        tf.linalg.matrix_rank([[1.0, 2.0], [2.0, 4.0]]),
        tf.linalg.normalize(wave(2, 2), 1, 1),
        tf.linalg.LinearOperatorLowerTriangular(wave(2, 2)).solvevec(wave(2), True),
        tf.linalg.LinearOperatorDiag(wave(2)).log_abs_determinant(),
    ],
    bits=lambda: [
        tf.bitwise.bitwise_xor(fed([5, -3]), 6),
        tf.bitwise.left_shift(fed([5, -3]), 2),
        tf.bitwise.invert(fed([5, -3])),
        tf.bitcast(fed([258]), tf.uint8),
    ],
    asserts=lambda: tf.tuple(
        [f(2)],
        control_inputs=[
            tf.assert_less(f(2), 1.0),
            tf.assert_rank(f(2), 1),
            tf.assert_positive(positive(2)),
        ],
    ),
    failed_assert=lambda: tf.tuple([f(2)], control_inputs=[tf.assert_equal(f(2), 1.0)]),
)

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full, positive, wave

nn = tf.nn
ONES, TWOS = [1, 1, 1, 1], [1, 2, 2, 1]
TRUE = np.array([[1, 7], [0, 2], [4, 4]])
KINKS = [-7.0, -0.5, 0.0, 0.5, 6.0, 30.0]


def ties():
    return fed(np.round(wave(2, 5, 4, 2)))


def labels():
    return tf.SparseTensor([[0, 0], [0, 1], [0, 2], [1, 0]], fed([0, 0, 2, 1]), [2, 3])


def sampled(loss, **options):
    candidates = nn.log_uniform_candidate_sampler(TRUE, 2, 5, True, 9, seed=4)
    return loss(full(9, 2), full(9), fed(TRUE), f(3, 2), 5, 9, 2, candidates, **options)


def with_graph_seed():
    tf.set_random_seed(3)
    return nn.nce_loss(*map(tf.constant, (wave(30, 2), wave(30), [[1], [5]], wave(2, 2))), 4, 30)


CASES = dict(
    activations=lambda: [
        getattr(nn, name)(fed(KINKS))
        for name in "relu relu6 elu selu softplus softsign leaky_relu crelu swish".split()
    ],
    softmax=lambda: [
        nn.softmax(f(2, 3, 2), 1),
        nn.log_softmax(f(2, 3)),
        nn.softmax(f(0, 3)),
        nn.bias_add(f(2, 3, 1, 2), full(3), "NCHW"),
        nn.xw_plus_b(f(2, 3), full(3, 1), full(1)),
    ],
    losses=lambda: [
        nn.softmax_cross_entropy_with_logits(labels=positive(2, 3), logits=f(2, 3)),
        nn.softmax_cross_entropy_with_logits_v2(positive(2, 3, 2), f(2, 3, 2), 1),
        nn.sparse_softmax_cross_entropy_with_logits(labels=fed([[2], [0]]), logits=f(2, 1, 3)),
        nn.sigmoid_cross_entropy_with_logits(labels=positive(6), logits=fed(KINKS)),
        nn.weighted_cross_entropy_with_logits(positive(6), fed(KINKS), 2.0),
        nn.log_poisson_loss(positive(3) * 2, f(3), True),
        nn.l2_loss(f(3)),
    ],
    bad_label=lambda: nn.sparse_softmax_cross_entropy_with_logits(labels=fed([3]), logits=f(1, 3)),
    convolutions=lambda: [
        nn.conv1d(f(2, 5, 2), full(2, 2, 1), 2, "SAME"),
        nn.conv2d(f(1, 5, 4, 2), full(2, 3, 2, 2), TWOS, "SAME"),
        nn.conv2d(f(1, 3, 3, 1), full(2, 2, 1, 1), ONES, [[0, 0], [1, 0], [0, 2], [0, 0]]),
        nn.conv2d(f(0, 3, 3, 1), full(2, 2, 1, 1), ONES, "VALID"),
        nn.conv3d(f(1, 3, 2, 3, 1), full(2, 1, 2, 1, 2), [1, 2, 1, 1, 1], "VALID"),
        nn.atrous_conv2d(f(1, 5, 4, 1), full(2, 2, 1, 1), 2, "SAME"),
        nn.depthwise_conv2d(f(1, 3, 4, 2), full(2, 2, 2, 2), TWOS, "SAME"),
        nn.separable_conv2d(
            f(1, 4, 4, 2), full(2, 2, 2, 1), full(1, 1, 2, 1), ONES, "VALID", [2, 2]
        ),
    ],
    transposed=lambda: [
        nn.conv1d_transpose(f(1, 2, 2), full(3, 1, 2), [1, 4, 1], 2),
        nn.conv2d_transpose(f(1, 3, 2, 2), full(3, 2, 1, 2), [1, 5, 4, 1], TWOS),
        nn.conv3d_transpose(f(1, 1, 2, 1, 1), full(2, 2, 2, 1, 1), [1, 2, 3, 2, 1], 1, "VALID"),
        nn.atrous_conv2d_transpose(full(1, 2, 2, 1), full(2, 2, 1, 1), [1, 4, 4, 1], 2, "VALID"),
    ],
    wrong_depth=lambda: nn.conv2d(f(1, 3, 3, 3), full(2, 2, 2, 1), ONES, "SAME"),
    wrong_output_shape=lambda: tf.stop_gradient(
        nn.conv2d_transpose(f(1, 2, 2, 1), full(2, 2, 1, 1), [1, 7, 7, 1], 2)
    ),
    pooling=lambda: [
        nn.max_pool(ties(), [1, 3, 2, 1], TWOS, "SAME"),
        nn.avg_pool(f(1, 5, 3, 1), [1, 3, 2, 1], TWOS, "SAME"),
        nn.max_pool3d(f(1, 2, 3, 2, 1), 2, 1, "VALID"),
        nn.avg_pool1d(f(1, 5, 2), 2, 2, "VALID"),
        nn.pool(f(1, 5, 4, 1), [2, 2], "MAX", "VALID", [2, 1]),
        nn.max_pool_with_argmax(ties(), TWOS, TWOS, "SAME", include_batch_in_index=True),
    ],
    morphology=lambda: [
        nn.dilation2d(f(1, 4, 3, 2), full(2, 2, 2), ONES, [1, 2, 1, 1], "SAME"),
        nn.erosion2d(f(1, 4, 3, 1), full(2, 2, 1), TWOS, ONES, "VALID"),
    ],
    fractional=lambda: [
        nn.fractional_max_pool(f(1, 8, 5, 1), [1, 1.5, 1.4, 1], False, True, True, 1, 2)[0],
        nn.fractional_avg_pool(full(1, 8, 5, 1), [1, 1.5, 1.4, 1], True, False, True, 3, 4)[0],
    ],
    normalization=lambda: [
        nn.moments(f(3, 2, 2), [0, 1]),
        nn.weighted_moments(f(3, 2), [0], positive(3, 1), keep_dims=True),
        nn.normalize_moments(*nn.sufficient_statistics(f(3, 2), [0], 0.5)),
        nn.batch_normalization(f(3, 2), full(2), positive(2), None, full(2), 1e-3),
        nn.fused_batch_norm(f(2, 2, 1, 2), full(2), full(2)),
        nn.fused_batch_norm(
            f(2, 2, 1, 2), full(2), full(2), full(2), positive(2), is_training=False
        )[0],
        nn.lrn(f(1, 1, 2, 5), 1, 2.0, 0.5, 0.75),
        nn.l2_normalize(f(2, 3), 1),
    ],
    ranking=lambda: [
        nn.top_k(fed([[1.0, 3.0, 3.0, 0.0]]), 3),
        nn.in_top_k(fed([[1.0, 1.0, 0.0]] * 3), [1, 2, 5], 1),
        nn.zero_fraction(fed([0, 1, 2])),
    ],
    too_many=lambda: nn.top_k(f(2), 3),
    dropout=lambda: [nn.dropout(f(4, 3), fed(0.5), seed=1), nn.dropout(f(2, 3), 0.7, [1, 3], 2)],
    embedding=lambda: [
        nn.embedding_lookup(full(5, 2), fed([[4, 1, 1]]), max_norm=0.5),
        [
            nn.embedding_lookup([full(3, 2), full(2, 2)], fed([4, 1, 2]), how)
            for how in ("mod", "div")
        ],
    ],
    candidates=lambda: [
        nn.log_uniform_candidate_sampler(fed(TRUE), 2, 18, True, 20, seed=1),
        nn.uniform_candidate_sampler(TRUE, 2, 5, False, 1000, seed=1),
        nn.learned_unigram_candidate_sampler(TRUE, 2, 5, True, 9, seed=1),
        nn.fixed_unigram_candidate_sampler(
            TRUE, 2, 9, False, 8, "", 0.75, 1, unigrams=[9, 5, 1, 1, 20, 3, 2], seed=1
        ),
        nn.all_candidate_sampler(TRUE, 2, 8, True),
        nn.compute_accidental_hits(TRUE, [4, 3, 1], 2),
    ],
    sampled_losses=lambda: [sampled(nn.nce_loss), sampled(nn.sampled_softmax_loss)],
    nce_with_graph_seed=with_graph_seed,
    ctc_loss=lambda: [
        nn.ctc_loss(labels(), full(5, 2, 4), fed([5, 3])),
        nn.ctc_loss(labels(), f(2, 3, 4), [2, 3], False, False, True, False),
        nn.ctc_loss(labels(), f(3, 2, 4), [3, 1], True),
        nn.ctc_loss_v2([[1, 1], [2, 0]], full(4, 2, 3), [2, 1], [4, 4]),
    ],
    ctc_too_short=lambda: nn.ctc_loss(labels(), f(3, 2, 4), [3, 0]),
    ctc_decoders=lambda: [
        nn.ctc_greedy_decoder(wave(9, 2, 4) * 3, fed([9, 5])),
        nn.ctc_beam_search_decoder(wave(9, 2, 4) * 3, fed([9, 5]), 20, 2),
        nn.ctc_beam_search_decoder_v2(wave(7, 2, 3) * 3, [7, 0]),
    ],
)

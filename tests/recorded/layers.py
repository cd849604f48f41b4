"""tf.layers, tf.losses, tf.metrics and templates."""

import tensorflow as tf
from recorded.harness import f, fed, full, positive, wave

L, M = tf.layers, tf.metrics


def after_updates(*outputs):
    """The outputs, and what the untrained variables hold once the update ops have run."""
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS) + list(outputs)):
        kept = [v.read_value() * 1 for v in tf.global_variables() if not v.trainable]
    return [*outputs, *map(tf.stop_gradient, kept)]


def frozen(case):
    """Without gradients, which take long to compile and here are only those of other ops."""
    return lambda: tf.nest.map_structure(tf.stop_gradient, case())


def names(*items):
    return tf.constant([item.name for item in tf.nest.flatten(items)])


def seeded(*builders):
    """Each result's name, and a number that shows how many ops were counted by then."""
    tf.set_random_seed(1)
    shapes = [None, 4], [None, 5, 4], [None, 6, 6, 4]
    inputs = [tf.placeholder(tf.float32, shape) for shape in shapes] + [tf.placeholder(tf.bool)]
    return [(names(build(*inputs)), tf.random_uniform([])) for build in builders]


def convolutions():
    row, image = f(2, 5, 2), f(1, 5, 4, 2)
    return [
        L.conv1d(row, 2, 2, padding="causal", dilation_rate=2, activation=tf.tanh),
        L.conv2d(image, 1, (3, 2), 2, "SAME", use_bias=False),
        L.conv3d(f(1, 2, 3, 2, 1), 1, 2),
        L.separable_conv1d(row, 2, 2, 2, depth_multiplier=2),
        L.separable_conv2d(image, 1, 2, dilation_rate=2),
        L.conv2d_transpose(f(1, 2, 3, 1), 2, (3, 1), 2),
        L.conv2d_transpose(fed(wave(1, 2, 2, 1), shape=[None, None, 2, 1]), 1, 3, 2, "same"),
        L.conv3d_transpose(f(1, 1, 2, 1, 2), 1, 2, 2),
    ]


def without_weights():
    row, image = f(2, 5, 2), f(1, 5, 3, 2)
    return [
        L.max_pooling1d(row, 2, 2, "same"),
        L.average_pooling2d(image, (2, 3), 2, "same"),
        L.max_pooling3d(f(1, 2, 3, 2, 1), 2, 1),
        L.flatten(image, data_format="channels_first"),
        L.flatten(f(0, 2, 3)),
        L.dropout(row, 0.4, [None, 1, 2], seed=3, training=fed(True)),
        L.dropout(row, training=fed(False)),
    ]


def batch_norms():
    image, rows, on = f(2, 2, 3, 2), f(4, 3), fed(True)
    return after_updates(
        L.batch_normalization(image, momentum=0.6, training=on),
        L.batch_normalization(image, training=fed(False), scale=False),
        L.batch_normalization(rows, momentum=0.6, training=on, center=False),
        L.batch_normalization(f(3, 2, 2), 1, 0.5, training=True),
        L.batch_normalization(rows, training=True, trainable=False),
    )


def rare_batch_norms():
    rows, limits = f(4, 3), {"rmin": 0.6, "rmax": 2.0, "dmax": 0.1}
    return after_updates(
        L.batch_normalization(rows, training=True, renorm=True, renorm_clipping=limits),
        L.batch_normalization(rows, momentum=0.5, training=True, virtual_batch_size=2),
        L.batch_normalization(f(3, 2, 2), [1, 2], training=True),
        L.batch_normalization(
            rows, training=True, adjustment=lambda _: (tf.ones(3) * 2, tf.ones(3))
        ),
    )


def sharing():
    x = f(2, 3)

    def network(x):
        return L.dense(L.dense(x, 3, kernel_regularizer=tf.nn.l2_loss), 2)

    outputs = []
    for reuse in (False, True):
        with tf.variable_scope("net", reuse=reuse):
            outputs.append(network(x))
    lazy, eager = (tf.make_template("t", network, create_scope_now_=now) for now in (False, True))
    with tf.variable_scope("elsewhere"):
        outputs += [lazy(x), eager(x)]
    outputs += [lazy(x * 2), eager(x * 2)]
    with tf.variable_scope("doubled", custom_getter=lambda getter, *a, **k: getter(*a, **k) * 2):
        outputs.append(L.batch_normalization(L.conv2d_transpose(f(1, 1, 1, 2), 1, 1)))
    penalties = tf.losses.get_regularization_losses()
    return outputs, names(outputs, penalties, eager.trainable_variables)


def losses():
    y, p, rows, T = positive(3, 2) / 2, f(3, 2), fed([[2.0], [0.0], [0.5]]), tf.losses
    return [
        [T.mean_squared_error(y, p, rows, reduction=how) for how in sorted(T.Reduction.all())],
        T.absolute_difference(y, p, 0.0),
        T.huber_loss(y, p, 2.0, 0.4),
        T.hinge_loss(tf.round(y), p),
        T.log_loss(tf.round(y), y, rows),
        T.cosine_distance(y, p, 1, rows),
        T.sigmoid_cross_entropy(y, p, label_smoothing=0.1),
        T.softmax_cross_entropy(tf.one_hot([0, 1, 1], 2), p, rows[:, 0], 0.2),
        T.sparse_softmax_cross_entropy(fed([[0], [1], [1]]), p, rows),
        T.mean_pairwise_squared_error(f(2, 3), f(2, 3), 0.5),
        T.mean_squared_error(f(0, 2), f(0, 2)),
    ]


def updates(*metrics):
    """Each metric after one batch, and the names of the variables."""
    with tf.control_dependencies([update for _, update in metrics]):
        return [tf.stop_gradient(update) for _, update in metrics], names(tf.local_variables())


def means():
    y, p, w = f(3, 2), f(3, 2), fed([2.0, 0.0, 1.0])
    truth, guess = fed([0, 2, 2]), fed([[0], [2], [1]])
    return updates(
        M.accuracy(truth, guess, w),
        M.accuracy(fed([1, 2], shape=None), fed([[1], [3]], shape=None)),
        M.mean(y, w),
        M.mean(f(0)),
        M.mean_tensor(full(2, 2)),
        M.mean_absolute_error(y, p),
        M.root_mean_squared_error(y, p, name="rmse"),
        M.mean_relative_error(y, p, y),
        M.mean_cosine_distance(y, p, 1),
        M.percentage_below(y, 0.1),
        M.mean_iou(truth, guess[:, 0], 3, w),
        M.mean_per_class_accuracy(truth, guess, 4),
    )


def outcomes():
    y, p = fed([1, 0, 1, 1, 0, 0, 1]), fed([0.9, 0.6, 0.4, 0.0, 0.1, 0.4, 0.7])
    w, ways = positive(7), ("trapezoidal", "careful_interpolation", "minoring", "majoring")
    return updates(
        M.precision(y, p > 0.5, w),
        M.recall(y, p > 0.5),
        M.true_negatives(y, p),
        M.false_positives_at_thresholds(y, p, [0.2, 0.4], w),
        M.precision_at_thresholds(y, p, [0.2, 0.95]),
        M.recall_at_thresholds(y, p, [0.2, 0.4]),
        M.auc(y, p, w),
        *[M.auc(y, p, num_thresholds=9, curve="PR", summation_method=way) for way in ways],
        M.sensitivity_at_specificity(y, p, 0.7),
        M.specificity_at_sensitivity(y, p, 0.7),
    )


def rankings():
    scores, labels = f(3, 5), fed([[0, 0], [3, 7], [4, 1]], tf.int64)
    some = tf.SparseTensor([[0, 0], [1, 0], [2, 0], [2, 1]], tf.to_int64([2, 1, 0, 3]), [3, 2])
    return updates(
        M.precision_at_k(labels, scores, 3),
        M.precision_at_k(labels[:, 0], scores, 2, class_id=4),
        M.recall_at_k(labels, scores, 3, weights=[1.0, 2.0, 3.0]),
        M.recall_at_top_k(some, [[2, 1], [0, 3], [3, 4]]),
        M.average_precision_at_k(labels, scores, 3),
        M.average_precision_at_k(some, scores, 3),
    )


CASES = {
    "convolutions": convolutions,
    "without_weights": without_weights,
    "batch_norms": batch_norms,
    "rare_batch_norms": rare_batch_norms,
    "sharing": sharing,
    "losses": losses,
    "means": means,
    "outcomes": outcomes,
    "rankings": rankings,
    "names_and_seeds": lambda: seeded(
        lambda a, b, c, t: [L.conv1d(b, 2, 3), L.conv2d(c, 2, 3, dilation_rate=2), L.dense(b, 1)],
        lambda a, b, c, t: L.flatten(L.max_pooling2d(L.conv2d_transpose(c, 2, 3), 2, 2)),
        lambda a, b, c, t: [L.batch_normalization(x, training=t) for x in (a, c)],
        lambda a, b, c, t: [L.dropout(a, training=t), tf.losses.softmax_cross_entropy(a, a)],
        lambda a, b, c, t: [tf.losses.mean_squared_error(a, a, a), M.accuracy(a, a), M.auc(a, a)],
    ),
    "unknown_channels": lambda: L.conv2d(fed(wave(1, 3, 3, 1), shape=[1, 3, 3, None]), 1, 1),
    "reuse_before_use": lambda: L.dense(f(1, 2), 1, name="new", reuse=True),
    "weights_of_another_rank": lambda: tf.losses.mean_squared_error(f(2, 2), f(2, 2), f(2)),
    "unranked_weights": lambda: tf.losses.log_loss(f(2, 2), f(2, 2), fed([1.0, 2.0], shape=None)),
    "auc_of_logits": lambda: M.auc([1, 0], fed([1.5, 0.2]))[1],
    "template_with_its_own_variable": lambda: [
        template() for template in [tf.make_template("t", lambda: tf.Variable(1.0))] * 2
    ],
}

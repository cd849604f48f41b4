"""contrib.layers, framework, slim, losses and metrics."""

import tensorflow as tf
from recorded.harness import f, fed, positive, wave
from recorded.layers import after_updates, names, seeded, updates
from tensorflow.contrib.slim.nets import resnet_v1, resnet_v2

slim = tf.contrib.slim


def network():
    penalty = slim.l1_l2_regularizer(0.1, 0.2)
    with slim.arg_scope([slim.conv2d, slim.fully_connected], outputs_collections="ends"):
        with slim.arg_scope([slim.conv2d], weights_regularizer=penalty, padding="VALID") as kept:
            pass
        with slim.arg_scope(kept):
            x = slim.repeat(f(2, 5, 5, 1), 2, slim.conv2d, 2, 2, activation_fn=tf.tanh)
        x = slim.conv2d_transpose(slim.avg_pool2d(x, 2), 2, 2, 2, normalizer_fn=slim.instance_norm)
        x = slim.separable_conv2d(x, None, 2, 2, variables_collections={"weights": ["mine"]})
        x = slim.stack(
            slim.flatten(x), slim.fully_connected, [3, 2], scope="fc", activation_fn=None
        )
    found = [
        slim.get_model_variables("fc"),
        slim.get_variables_by_name("biases"),
        slim.get_variables_to_restore(exclude=["Repeat", "fc/fc_1"]),
        tf.get_collection("mine"),
        tf.losses.get_regularization_losses(),
    ]
    ends = list(slim.utils.convert_collection_to_dict("ends"))
    return slim.softmax(x), tf.losses.get_regularization_loss(), names(found), tf.constant(ends)


def batch_norms():
    image, rows, on = f(2, 2, 1, 2), f(4, 2), fed(True)
    with slim.arg_scope([slim.batch_norm], decay=0.6):
        return after_updates(
            slim.batch_norm(image, scale=True, is_training=on),
            slim.batch_norm(rows, is_training=on, activation_fn=tf.nn.relu),
            slim.batch_norm(image, updates_collections=None, is_training=on),
            slim.batch_norm(f(2, 3, 2), updates_collections=None, scale=True),
            slim.batch_norm(rows, updates_collections=None, is_training=fed(False), fused=False),
            slim.batch_norm(rows, zero_debias_moving_mean=True),
            slim.batch_norm(rows, batch_weights=tf.constant([1.0, 2.0, 0.0, 1.0])),
        )


def other_layers():
    image, ids = f(2, 3, 1, 4), fed([[1, 0], [2, 2]])
    return [
        slim.layer_norm(image),
        slim.layer_norm(image, begin_norm_axis=-1, center=False),
        slim.group_norm(image, 2),
        slim.group_norm(f(2, 4, 3), 2, 1, [2]),
        slim.unit_norm(f(2, 3), 1),
        slim.bias_add(image),
        slim.maxout(image, 2),
        slim.embed_sequence(ids, 3, 2),
        slim.one_hot_encoding(ids, 3),
        slim.dense_to_sparse(ids),
        slim.linear(f(2, 1, 2), 1, biases_initializer=None),
        slim.dropout(image, 0.7, seed=2),
    ]


def losses():
    y, p, w, T = positive(3, 2) / 2, f(3, 2), tf.constant([2.0, 0.0, 0.5]), slim.losses
    return [
        T.mean_squared_error(p, y, w),
        T.log_loss(y, tf.round(y)),
        T.cosine_distance(p, y, 1),
        T.hinge_loss(p, tf.round(y)),
        T.sigmoid_cross_entropy(p, y, w, 0.1),
        T.softmax_cross_entropy(p, tf.one_hot([0, 1, 1], 2), w),
        T.sparse_softmax_cross_entropy(p, [0, 1, 1]),
        T.mean_pairwise_squared_error(f(3, 3), f(3, 3), w),
        T.get_total_loss(),
    ]


def metrics():
    y, p, T = fed([1, 0, 1, 1, 0]), fed([0.9, 0.6, 0.4, 0.0, 0.1]), slim.metrics
    return T.accuracy(y * 0, y), updates(
        T.streaming_precision(p > 0.5, y),
        T.streaming_auc(predictions=p, labels=y),
        T.streaming_false_positive_rate(p > 0.5, y),
        T.streaming_recall_at_k(f(5, 3), y, 2),
        T.streaming_pearson_correlation(p, f(5), positive(5)),
        T.f1_score(y, p),
        T.count(p),
    )


def optimize_loss():
    w, step = tf.Variable([3.0, -4.0], trainable=False), tf.train.get_or_create_global_step()
    loss = slim.optimize_loss(
        tf.reduce_sum(w * w),
        step,
        0.5,
        "Momentum",
        gradient_multipliers={w: 2.0},
        clip_gradients=3.0,
        learning_rate_decay_fn=lambda rate, step: rate / 2,
        variables=[w],
        summaries=slim.OPTIMIZER_SUMMARIES,
    )
    return after_updates(loss), names(tf.get_collection(tf.GraphKeys.SUMMARIES))


def resnets():
    image, outputs = tf.constant(wave(1, 4, 4, 2)), []
    for build, block in (
        (resnet_v1.resnet_v1, resnet_v1.resnet_v1_block),
        (resnet_v2.resnet_v2, resnet_v2.resnet_v2_block),
    ):
        with slim.arg_scope(resnet_v1.resnet_arg_scope()):
            blocks = [block("a", 1, 1, 2), block("b", 1, 1, 2)]
            logits, ends = build(image, blocks, 2, False, True, 2, include_root_block=False)
        outputs += [tf.stop_gradient(logits), tf.constant(list(ends))]
    return outputs


def initializers():
    makers = [
        slim.variance_scaling_initializer(3.0, mode, seed=1) for mode in ("FAN_IN", "FAN_OUT")
    ]
    return [make([2, 1, 3]) for make in [*makers, slim.xavier_initializer(seed=2)]]


CASES = {
    "network": network,
    "batch_norms": batch_norms,
    "other_layers": other_layers,
    "losses": losses,
    "metrics": metrics,
    "optimize_loss": optimize_loss,
    "resnets": resnets,
    "initializers": initializers,
    "names_and_seeds": lambda: seeded(
        lambda a, b, c, t: [slim.fully_connected(a, 2), slim.conv2d(c, 2, 3), slim.dropout(a)],
        lambda a, b, c, t: [slim.batch_norm(x, is_training=t) for x in (a, b, c)],
        lambda a, b, c, t: [slim.batch_norm(x, updates_collections=None) for x in (a, b, c)],
        lambda a, b, c, t: [slim.layer_norm(b), slim.group_norm(c, 2), slim.max_pool2d(c, 2)],
        lambda a, b, c, t: slim.losses.softmax_cross_entropy(a, a),
    ),
    "integer_scale": lambda: slim.l2_regularizer(1),
    "undecorated_function": lambda: slim.arg_scope([tf.add]).__enter__(),
}

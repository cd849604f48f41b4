"""Metric learning, percentiles, Jacobians and Variable's rarer methods."""

import tensorflow as tf
from recorded.harness import f, fed, full, positive
from tensorflow.python.ops.parallel_for.gradients import batch_jacobian, jacobian

metric, distributions = tf.contrib.losses.metric_learning, tf.contrib.distributions


def jacobians():
    x, w = full(3, 2), full(2, 4)
    y = tf.tanh(tf.matmul(x, w))
    return tf.nest.map_structure(tf.stop_gradient, [jacobian(y, [x, w]), batch_jacobian(y, x)])


def variables():
    first = tf.Variable([[1.0, 2.0], [3.0, 4.0]], False, None, True, None, "v", None, tf.float64)
    again = tf.Variable(variable_def=first.to_proto())
    tf.enable_resource_variables()
    made = tf.get_variable("r", initializer=[1.0, 5.0], trainable=False)
    tf.disable_resource_variables()
    kinds = [variable.op.type for variable in (again, made, tf.Variable(0))]
    rows = tf.IndexedSlices(tf.constant([3.0]), [0])
    return kinds, made.gather_nd([[1]]), made.scatter_max(rows), again.value()._shape_as_list()


CASES = {
    "metric_learning": lambda: (
        metric.triplet_semihard_loss(fed([0, 1, 0, 2, 1, 0]), f(6, 3), 0.7),
        metric.contrastive_loss(fed([0, 1, 0]), f(3, 2), f(3, 2), 1.5),
    ),
    "percentile": lambda: (
        distributions.percentile(f(3, 2), 50),
        distributions.percentile(full(3, 4, 2), 30.0, [0, -1], "lower", True),
        distributions.percentile(f(5, 2), 40, 0, "higher"),
        distributions.softplus_inverse(positive(3)),
    ),
    "jacobians": jacobians,
    "variables": variables,
}

"""Functional loops, case, and users' gradient functions inside control flow."""

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full
from tensorflow.python.ops import control_flow_ops


@tf.RegisterGradient("ScaledByOutput")
def scaled_by_output(op, upstream):
    return upstream * op.outputs[0] + op.inputs[0]


def overridden(x, function=tf.tanh):
    changes = {"Tanh": "ScaledByOutput", "PyFunc": "ScaledByOutput", "Sign": "Identity"}
    with tf.get_default_graph().gradient_override_map(changes):
        return tf.reshape(function(x), tf.shape(x)) + tf.sign(x)


def on_host(x):
    return tf.py_func(lambda value: np.sin(value), [x], x.dtype)


def damped(x, rate):
    @tf.custom_gradient
    def function(x):
        slope = tf.cos(x) * rate  # Only the gradient needs this.
        return x * x, lambda upstream: upstream * slope

    return function(x)


def own_gradients(x, rate):
    def step(i, y):
        return i + 1, damped(overridden(y), rate) / 4

    return [
        tf.map_fn(overridden, x),
        tf.cond(rate > 0, lambda: damped(x, rate), lambda: x),
        tf.while_loop(lambda i, _: i < 2, step, [0, x])[1],
    ]


def own_gradients_on_host(x):
    def step(i, y):
        return i + 1, overridden(overridden(y, on_host))

    trips = fed(2)
    return tf.while_loop(lambda i, _: i < trips, step, [0, x])[1]


def folds(x):
    def step(total, row):
        return total * 0.5 - row

    pairs = tf.scan(lambda a, b: (a[1] * b["x"], a[0] + b["y"]), {"x": x, "y": -x}, (x[0], x[1]))
    return [pairs, tf.foldl(step, x), tf.foldr(step, x, x[0]), tf.scan(step, x, reverse=True)]


def cases(x, n, **options):
    return tf.case([(n > 2, lambda: x * x), (n > 0, lambda: -x)], **options)


def switched(x, index):
    return tf.switch_case(index, {1: lambda: x * 2, 0: lambda: x * x, 2: lambda: -x})


def selected(x, index):
    routes = [control_flow_ops.switch(x, tf.equal(index, i))[1] * (i + 2) for i in range(3)]
    return control_flow_ops.merge(routes)


def slope_inside(x):
    return tf.map_fn(lambda row: tf.gradients(tf.sin(row) * row, row)[0], x)


CASES = dict(
    folds=lambda: folds(f(3, 2)),
    map_of_nothing=lambda: tf.map_fn(tf.negative, fed(np.zeros([0, 2], np.int32))),
    map_of_strings=lambda: tf.map_fn(lambda s: s + "!", fed([b"a", b"bc"])),
    map_with_data_dependent_shapes=lambda: tf.map_fn(
        lambda row: tf.reduce_sum(row[0][: row[1]]), (f(3, 3), fed([1, 3, 0])), tf.float32
    ),
    map_of_a_scalar=lambda: tf.map_fn(tf.sin, f()),
    vectorized_map=lambda: tf.vectorized_map(lambda row: row * row[0], full(3, 2)),
    case=lambda: [
        cases(f(2), fed(3)),
        cases(f(2), fed(1), exclusive=True),
        cases(f(2), fed(0), default=lambda: tf.zeros([2])),
    ],
    case_without_a_match=lambda: cases(f(2), fed(0)),
    case_not_exclusive=lambda: cases(f(2), fed(3), default=lambda: f(2), exclusive=True),
    switch_case=lambda: [switched(f(2), fed(index)) for index in (1, -1)],
    switch_and_merge=lambda: selected(selected(f(2), fed(2))[0], fed(1)),
    own_gradients=lambda: own_gradients(f(2, 2), tf.stop_gradient(fed(0.5))),
    own_gradients_on_host=lambda: own_gradients_on_host(full(2)),
    gradients_inside=lambda: tf.stop_gradient(slope_inside(f(2, 2))),
    hessians=lambda: (lambda x: tf.stop_gradient(tf.hessians(tf.sin(x) * x[0], x)[0]))(full(2, 2)),
)

"""The time to the end of the first step, for graphs of about 1,000 and 10,000 ops.

TF1COMPAT_CACHE=0 tf1compat run benchmarks/first_step.py
"""

import time

import numpy as np
import tensorflow as tf


def euler_steps(x, scale):
    stiffness, p, q = tf.Variable(0.5), x, 0 * x
    for _ in range(72 * scale):
        p, q = p + 0.01 * q, q - 0.01 * stiffness * tf.sin(p)
    return p


def unrolled_cell(x, scale):
    cell = tf.nn.rnn_cell.BasicLSTMCell(32)
    state = cell.zero_state(8, tf.float32)
    for _ in range(33 * scale):
        x, state = cell(x, state)
    return x


def many_layers(x, scale):
    for _ in range(90 * scale):
        x += tf.layers.dense(x, 32, tf.tanh)
    return x


def seconds(model, scale):
    start = time.perf_counter()
    with tf.Graph().as_default(), tf.Session() as session:
        x = tf.placeholder(tf.float32, [8, 32])
        step = tf.train.AdamOptimizer().minimize(tf.nn.l2_loss(model(x, scale)))
        session.run(tf.global_variables_initializer())
        session.run(step, {x: np.ones([8, 32])})
    return time.perf_counter() - start


if __name__ == "__main__":
    seconds(lambda x, scale: tf.layers.dense(x, 1), 1)  # Imports are not counted.
    for model in (euler_steps, unrolled_cell, many_layers):
        small, large = seconds(model, 1), seconds(model, 10)
        print(
            f"{model.__name__:16}{small:6.1f} s{large:6.1f} s{large / small:6.1f} times", flush=True
        )

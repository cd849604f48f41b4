"""An autoencoder that finds the plane on which some points lie."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
POINTS = (rng.normal(size=(64, 2)) @ rng.normal(size=(2, 6)) / 2).astype(np.float32)


def encoder(x):
    with tf.variable_scope("encoder"):
        hidden = tf.layers.dense(x, 8, tf.nn.tanh, name="hidden")
        return tf.layers.dense(hidden, 2, name="code")


def decoder(code):
    with tf.variable_scope("decoder", reuse=tf.AUTO_REUSE):
        hidden = tf.layers.dense(code, 8, tf.nn.tanh, name="hidden")
        return tf.layers.dense(hidden, 6, name="output")


def build():
    tf.set_random_seed(0)
    x = tf.placeholder(tf.float32, [None, 6], name="x")
    code = encoder(x)
    rebuilt = decoder(code)
    loss = tf.reduce_mean(tf.square(rebuilt - x))
    train_op = tf.train.RMSPropOptimizer(0.01).minimize(loss)
    return x, code, loss, train_op


if __name__ == "__main__":
    x, code, loss, train_op = build()
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(300):
            sess.run(train_op, {x: POINTS})
        print(f"loss {sess.run(loss, {x: POINTS}):.3f}")

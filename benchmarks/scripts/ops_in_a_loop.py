"""A training loop that builds an assignment and a metric in each of 300 passes."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
tf.set_random_seed(1)
x, y = tf.placeholder(tf.float32, [None, 8]), tf.placeholder(tf.float32, [None, 1])
rate, guess = tf.Variable(0.0, trainable=False), tf.layers.dense(x, 1)
train = tf.train.GradientDescentOptimizer(rate).minimize(tf.losses.mean_squared_error(y, guess))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(300):
        feed = {x: rng.rand(16, 8), y: rng.rand(16, 1)}
        sess.run(tf.assign(rate, 0.1 * 0.99**step))
        sess.run(train, feed)
        last = sess.run(tf.reduce_mean(tf.abs(guess - y)), feed)
print(last)

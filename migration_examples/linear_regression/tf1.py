"""Fits a line to noisy points by gradient descent."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
xs = rng.uniform(-1, 1, 200).astype(np.float32)
ys = 3 * xs - 0.5 + rng.normal(0, 0.1, 200).astype(np.float32)

x = tf.placeholder(tf.float32, [None], name="x")
y = tf.placeholder(tf.float32, [None], name="y")
slope = tf.Variable(0.0, name="slope")
intercept = tf.Variable(0.0, name="intercept")

prediction = slope * x + intercept
loss = tf.reduce_mean(tf.square(prediction - y))
train_op = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(201):
        _, error = sess.run([train_op, loss], {x: xs, y: ys})
        if step % 50 == 0:
            print(f"step {step:3}  loss {error:.4f}")
    print("slope {:.2f}, intercept {:.2f}".format(*sess.run([slope, intercept])))

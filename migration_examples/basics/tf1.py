"""Constants, variables, placeholders, feeding, saving and restoring."""

import os
import tempfile

import tensorflow as tf

# Building the graph computes nothing.
offset = tf.constant([1.0, -1.0], name="offset")
weights = tf.get_variable("weights", [3, 2], initializer=tf.ones_initializer())
x = tf.placeholder(tf.float32, [None, 3], name="x")
y = tf.matmul(x, weights) + offset
double = tf.assign(weights, tf.fill([3, 2], 2.0))
saver = tf.train.Saver()

with tempfile.TemporaryDirectory() as folder:
    with tf.Session() as sess:
        print("offset", sess.run(offset))
        sess.run(tf.global_variables_initializer())
        print("y", sess.run(y, feed_dict={x: [[1, 2, 3], [0, 0, 1]]}).tolist())
        sess.run(double)
        path = saver.save(sess, os.path.join(folder, "model"))

    # A new session has no values until it restores or initializes them.
    with tf.Session() as sess:
        saver.restore(sess, path)
        print("restored y", sess.run(y, feed_dict={x: [[1, 2, 3]]}).tolist())

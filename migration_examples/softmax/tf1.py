"""Sorts points into three clusters with a two-layer softmax classifier."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
classes = rng.randint(3, size=600)
points = rng.normal(size=(3, 8))[classes] + rng.normal(size=(600, 8))

tf.set_random_seed(0)
x = tf.placeholder(tf.float32, [None, 8], name="x")
labels = tf.placeholder(tf.int32, [None], name="labels")

hidden = tf.layers.dense(x, 16, tf.nn.relu, name="hidden")
logits = tf.layers.dense(hidden, 3, name="output")
loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
correct = tf.equal(tf.argmax(logits, 1, output_type=tf.int32), labels)
accuracy = tf.reduce_mean(tf.cast(correct, tf.float32))
train_op = tf.train.AdamOptimizer(0.01).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(200):
        rows = rng.randint(500, size=32)
        sess.run(train_op, {x: points[rows], labels: classes[rows]})
    score = sess.run(accuracy, {x: points[500:], labels: classes[500:]})
    print(f"test accuracy {score:.2f}")

"""A small network with Adam, and a new batch size in each of 300 runs."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
tf.set_random_seed(1)
x, labels = tf.placeholder(tf.float32, [None, 32]), tf.placeholder(tf.int32, [None])
logits = tf.layers.dense(tf.layers.dense(x, 64, tf.nn.relu), 4)
loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
train = tf.train.AdamOptimizer().minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for size in rng.permutation(300) + 1:
        last, _ = sess.run(
            [loss, train], {x: rng.rand(size, 32), labels: rng.randint(4, size=size)}
        )
print(last)

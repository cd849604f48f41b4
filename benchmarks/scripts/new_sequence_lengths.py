"""An embedding and an LSTM, and a new sequence length in each of 300 runs."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
tf.set_random_seed(1)
words, labels = tf.placeholder(tf.int32, [8, None]), tf.placeholder(tf.int32, [8])
embedded = tf.nn.embedding_lookup(tf.get_variable("table", [20000, 32]), words)
_, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(32), embedded, dtype=tf.float32)
loss = tf.losses.sparse_softmax_cross_entropy(labels, tf.layers.dense(state.h, 4))
train = tf.train.AdagradOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for length in rng.permutation(300) + 1:
        feed = {words: rng.randint(20000, size=(8, length)), labels: rng.randint(4, size=8)}
        last, _ = sess.run([loss, train], feed)
print(last)

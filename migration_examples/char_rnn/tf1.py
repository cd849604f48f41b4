"""Learns a sentence by heart with an LSTM, one character at a time."""

import numpy as np
import tensorflow as tf

TEXT = "the graph is built once and then run many times. "
alphabet = sorted(set(TEXT))
codes = np.array([alphabet.index(letter) for letter in TEXT * 2])
windows = np.array([codes[start : start + 13] for start in range(len(TEXT))])

tf.set_random_seed(0)
letters = tf.placeholder(tf.int32, [None, None], name="letters")
targets = tf.placeholder(tf.int32, [None, None], name="targets")

inputs = tf.one_hot(letters, len(alphabet))
outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(32), inputs, dtype=tf.float32)
logits = tf.layers.dense(outputs, len(alphabet), name="output")
losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=targets, logits=logits)
loss = tf.reduce_mean(losses)

variables = tf.trainable_variables()
gradients, _ = tf.clip_by_global_norm(tf.gradients(loss, variables), 5.0)
train_op = tf.train.AdamOptimizer(0.02).apply_gradients(zip(gradients, variables))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(150):
        sess.run(train_op, {letters: windows[:, :-1], targets: windows[:, 1:]})
    written = list(windows[0, :-1])
    while len(written) < len(TEXT) - 1:
        written.append(sess.run(logits, {letters: [written[-12:]]})[0, -1].argmax())
    print("".join(alphabet[code] for code in written))

"""A small transformer that learns to reverse four digits."""

import numpy as np
import tensorflow as tf

DIGITS, LENGTH, WIDTH, DEPTH = 5, 4, 16, 2


def attention(x):
    q, k, v = tf.split(tf.layers.dense(x, 3 * WIDTH, name="qkv"), 3, axis=-1)
    scores = tf.matmul(q, k, transpose_b=True) / WIDTH**0.5
    return tf.matmul(tf.nn.softmax(scores), v)


def block(x):
    x += attention(x)
    hidden = tf.layers.dense(x, WIDTH, tf.tanh, name="hidden")
    return x + tf.layers.dense(hidden, WIDTH, name="output")


tf.set_random_seed(0)
digits = tf.placeholder(tf.int32, [None, LENGTH])
embedding = tf.get_variable("embedding", [DIGITS, WIDTH])
h = tf.gather(embedding, digits) + tf.get_variable("positions", [LENGTH, WIDTH])
for number in range(DEPTH):
    with tf.variable_scope(f"block_{number}"):
        h = block(h)
logits = tf.einsum("btw,dw->btd", h, embedding)
loss = tf.losses.sparse_softmax_cross_entropy(digits[:, ::-1], logits)
train_op = tf.train.AdamOptimizer(0.01).minimize(loss)

random = np.random.RandomState(0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(300):
        sess.run(train_op, {digits: random.randint(DIGITS, size=(32, LENGTH))})
    print("reversed", sess.run(logits, {digits: [[1, 2, 3, 4]]})[0].argmax(-1).tolist())

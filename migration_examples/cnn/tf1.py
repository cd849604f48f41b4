"""Tells horizontal bars from vertical ones with a CNN that has batch norm and dropout."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)


def draw(count):
    pictures = rng.normal(0, 0.5, (count, 12, 12, 1))
    kinds = rng.randint(2, size=count)
    for picture, kind in zip(pictures, kinds):
        picture.swapaxes(0, kind)[rng.randint(12)] += 1
    return pictures, kinds


tf.set_random_seed(0)
images = tf.placeholder(tf.float32, [None, 12, 12, 1], name="images")
labels = tf.placeholder(tf.int32, [None], name="labels")
training = tf.placeholder_with_default(False, [], name="training")

net = images
for number, filters in ((1, 4), (2, 8)):
    net = tf.layers.conv2d(
        net, filters, 3, padding="same", use_bias=False, name=f"conv{number}"
    )
    net = tf.layers.batch_normalization(
        net, momentum=0.9, training=training, name=f"bn{number}"
    )
    net = tf.layers.max_pooling2d(tf.nn.relu(net), 2, 2)
features = tf.layers.dropout(tf.layers.flatten(net), 0.25, training=training)
logits = tf.layers.dense(features, 2, name="output")
loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)

with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train_op = tf.train.MomentumOptimizer(0.02, 0.9).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(150):
        pictures, kinds = draw(16)
        sess.run(train_op, {images: pictures, labels: kinds, training: True})
    pictures, kinds = draw(200)
    guesses = sess.run(logits, {images: pictures}).argmax(1)
    print(f"test accuracy {np.mean(guesses == kinds):.2f}")

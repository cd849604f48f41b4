"""What the eight main workloads leave out. Use with `bench.py --folder benchmarks/more`."""

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)


def _input(feed, *shape):
    x = tf.placeholder(tf.float32, [None, *shape[1:]])
    feed[x] = rng.rand(*shape).astype(np.float32)
    return x


def _start():
    return tf.variance_scaling_initializer(seed=rng.randint(1, 10000))


def _conv(x, filters, size, stride=1, layer=None):
    return (layer or tf.layers.conv2d)(
        x, filters, size, stride, "same", kernel_initializer=_start()
    )


def _dense(x, units):
    return tf.layers.dense(tf.layers.flatten(x), units, kernel_initializer=_start())


def _train(h, feed, optimizer=None):
    labels = tf.placeholder(tf.int64, [None])
    feed[labels] = rng.randint(10, size=len(next(iter(feed.values()))))
    loss = tf.losses.sparse_softmax_cross_entropy(labels, _dense(h, 10))
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        return [loss, (optimizer or tf.train.MomentumOptimizer(1e-3, 0.9)).minimize(loss)], feed


def strided():
    """Three 5x5 convolutions of stride 2, as in a DCGAN's critic, batch 64."""
    feed = {}
    h = _input(feed, 64, 32, 32, 3)
    for filters in (32, 64, 128):
        h = tf.nn.leaky_relu(_conv(h, filters, 5, 2))
    return _train(h, feed)


def transposed():
    """Three 4x4 transposed convolutions of stride 2, as in a generator, batch 64."""
    feed = {}
    h = tf.reshape(_dense(_input(feed, 64, 100), 4 * 4 * 128), [-1, 4, 4, 128])
    for filters in (64, 32, 3):
        h = _conv(tf.nn.relu(h), filters, 4, 2, tf.layers.conv2d_transpose)
    return _train(tf.tanh(h), feed)


def batch_norm():
    """Two residual blocks of 3x3 convolutions with batch norm, batch 32."""
    feed = {}
    h = _conv(_input(feed, 32, 32, 32, 3), 16, 3)
    for _ in range(2):
        branch = h
        for _ in range(2):
            branch = _conv(tf.nn.relu(tf.layers.batch_normalization(branch, training=True)), 16, 3)
        h += branch
    return _train(tf.reduce_mean(h, [1, 2]), feed)


def overlapping():
    """Convolutions with 3x3 pooling of stride 2 and LRN, as in the CIFAR-10 tutorial, batch 32."""
    feed = {}
    h = _input(feed, 32, 24, 24, 3)
    for pool in (tf.layers.max_pooling2d, tf.layers.average_pooling2d):
        h = tf.nn.lrn(pool(tf.nn.relu(_conv(h, 64, 5)), 3, 2, "same"), 4, 1.0, 1e-4, 0.75)
    return _train(h, feed)


def separable():
    """Three depthwise-separable blocks, as in MobileNet, batch 16."""
    feed = {}
    h = _conv(_input(feed, 16, 32, 32, 3), 32, 3)
    for stride in (1, 2, 1):
        starts = {"depthwise_initializer": _start(), "pointwise_initializer": _start()}
        h = tf.nn.relu6(tf.layers.separable_conv2d(h, 64, 3, stride, "same", **starts))
    return _train(tf.reduce_mean(h, [1, 2]), feed)


def text_cnn():
    """Filters 3 to 5 words wide over embedded sentences of 56, batch 64."""
    ids = tf.placeholder(tf.int32, [None, 56])
    words = tf.gather(tf.get_variable("words", [10000, 128], initializer=_start()), ids)
    maps = [_conv(words, 128, width, 1, tf.layers.conv1d) for width in (3, 4, 5)]
    h = tf.concat([tf.reduce_max(tf.nn.relu(each), 1) for each in maps], 1)
    return _train(h, {ids: rng.randint(10000, size=(64, 56))}, tf.train.AdamOptimizer(1e-4))


def stacked_gru():
    """Two GRU layers of 128 units over sequences of up to 40, batch 32."""
    feed = {}
    x = _input(feed, 32, 40, 64)
    cells = [tf.nn.rnn_cell.GRUCell(128, kernel_initializer=_start()) for _ in range(2)]
    lengths = rng.randint(20, 41, size=32)
    _, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.MultiRNNCell(cells), x, lengths, dtype=tf.float32)
    return _train(state[-1], feed, tf.train.RMSPropOptimizer(1e-4))


def adagrad():
    """Sparse Adagrad on 128 x 20 rows of a 200,000 x 64 table."""
    ids = tf.placeholder(tf.int32, [None, 20])
    table = tf.get_variable("table", [200000, 64], initializer=_start())
    h = tf.reduce_mean(tf.nn.embedding_lookup(table, ids), 1)
    return _train(h, {ids: rng.randint(200000, size=(128, 20))}, tf.train.AdagradOptimizer(0.1))


def inference():
    """A small convolutional network on one image."""
    feed = {}
    h = _input(feed, 1, 28, 28, 1)
    for filters in (32, 64):
        h = tf.layers.max_pooling2d(tf.nn.relu(_conv(h, filters, 3)), 2, 2)
    return [tf.reduce_max(tf.nn.softmax(_dense(tf.nn.relu(_dense(h, 256)), 10)))], feed

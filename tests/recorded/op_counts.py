"""How many ops control flow, RNNs and gradients count as. Later seeds depend on it."""

import tensorflow as tf

rnn = tf.contrib.rnn


def counts(build):
    """The count wherever `build` calls `mark`, and at its end, for known and unknown sizes."""
    found = []

    def mark(value=None):
        found.append(tf.get_seed(None)[1])
        return value

    for batch, steps in [(2, 4), (None, 4), (2, None), (None, None)]:
        with tf.Graph().as_default():
            tf.set_random_seed(1)
            x = tf.placeholder(tf.float32, [batch, steps, 3])
            build(
                mark, x, tf.placeholder(tf.float32, [batch, 3]), tf.placeholder(tf.int32, [batch])
            )
            mark()
    return tf.constant(found)


def marking(kind, mark, *arguments):
    """A cell that calls `mark` as it makes its variables."""
    cell = kind(3, *arguments)
    build = cell.build
    cell.build = lambda shape: mark(build(shape))
    return cell


def dynamic(kind, with_lengths=False):
    def build(mark, x, row, lengths):
        tf.nn.dynamic_rnn(marking(kind, mark), x, lengths if with_lengths else None, dtype=x.dtype)

    return counts(build)


def stacked(mark, x, row, lengths):
    cells = [marking(rnn.BasicLSTMCell, mark) for _ in range(2)]
    cell = rnn.MultiRNNCell([rnn.DropoutWrapper(cell, 0.5, row[0, 0]) for cell in cells])
    state = mark(cell.zero_state(2, x.dtype))
    tf.nn.dynamic_rnn(cell, x, initial_state=state)


def bidirectional(mark, x, row, lengths):
    cells = [marking(rnn.LSTMCell, mark, True) for _ in range(2)]
    tf.nn.bidirectional_dynamic_rnn(*cells, x, lengths, dtype=x.dtype)


def static(mark, x, row, lengths):
    cells = [marking(kind, mark) for kind in (rnn.BasicLSTMCell, rnn.GRUCell)]
    tf.nn.static_bidirectional_rnn(*cells, [row, row], dtype=x.dtype)


def static_with_lengths(mark, x, row, lengths):
    for kind in (rnn.BasicLSTMCell, rnn.GRUCell):
        tf.nn.static_rnn(marking(kind, mark), [row, -row], None, x.dtype, lengths)


def functional(mark, x, row, lengths):
    mark(tf.map_fn(lambda a: mark(a * row[0]), x))
    mark(tf.scan(lambda a, b: mark(a + b), row, row[0]))
    mark(tf.scan(lambda a, b: a + b, row))
    tf.foldl(lambda a, b: mark(a + b), row)


def control_flow(mark, x, row, lengths):
    def step(i, y):
        return tf.cond(i < lengths[1], lambda: mark((i + 1, y * row)), lambda: (mark(i), row))

    mark(tf.while_loop(lambda i, _: i < lengths[0], step, (0, row)))
    tf.while_loop(lambda y: y[0, 0] < 1, lambda y: mark(-y), [row], maximum_iterations=3)


def trained(model):
    """The count after `minimize`, for a known and an unknown batch."""
    found = []
    for batch in (2, None):
        with tf.Graph().as_default():
            tf.set_random_seed(1)
            x, y = (tf.placeholder(tf.float32, [batch, 4]) for _ in range(2))
            loss = model(x, y)
            found.append(tf.get_seed(None)[1])
            tf.train.AdamOptimizer().minimize(loss)
            found.append(tf.get_seed(None)[1])
    return tf.constant(found)


def weights(*shape):
    return tf.Variable(tf.random_normal(shape))


def regression(x, y):
    return tf.reduce_mean(tf.square(tf.matmul(x, weights(4, 4)) + weights(4) - y))


def logistic(x, y):
    p = tf.sigmoid(x * weights(1) + weights(1))
    return -tf.reduce_mean(y * tf.log(p) + (1 - y) * tf.log(1 - p))


def softmax(x, y):
    p = tf.nn.softmax(tf.layers.dense(tf.nn.dropout(tf.layers.dense(x, 3, tf.tanh), 0.5), 4))
    return tf.reduce_mean(-tf.reduce_sum(y * tf.log(p), 1))


def convolutional(x, y):
    maps = tf.layers.conv2d(
        tf.reshape(x, [-1, 2, 2, 1]), 4, 2, padding="same", activation=tf.nn.relu
    )
    logits = tf.layers.dense(tf.reshape(tf.layers.max_pooling2d(maps, 2, 2), [-1, 4]), 4)
    return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(labels=y, logits=logits))


def adversarial(x, y):
    logits = tf.nn.leaky_relu(tf.layers.dense(tf.concat([tf.layers.dense(x, 2), y], 1), 4))
    return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=y, logits=logits))


def classifier(x, y):
    logits = tf.layers.dense(x, 4) ** 2 / 2
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=tf.argmax(y, 1), logits=logits)
    return tf.reduce_sum(losses + tf.reduce_mean(logits, 1) + tf.reduce_sum(tf.abs(logits), 1))


def pooled(x, y):
    maps = tf.reshape(tf.tile(tf.layers.dense(x, 2), [1, 2]), [-1, 2, 2, 1])
    maps = tf.nn.avg_pool(tf.pad(maps, [[0, 0]] * 4), [1] * 4, [1] * 4, "SAME")
    steps = tf.layers.dense(tf.reshape(maps, [-1, 2, 2]), 4)
    logits = tf.reduce_max(steps, 1) + tf.unstack(steps, axis=1)[0]
    return tf.losses.mean_squared_error(y, tf.nn.log_softmax(logits))


def embedded(x, y):
    rows = tf.nn.embedding_lookup(weights(4, 4), tf.argmax(x, 1)) * weights(4)
    mean, variance = tf.nn.moments(tf.nn.softplus(rows), [0])
    return tf.reduce_sum(tf.split(mean, 2)[0]) + tf.reduce_prod(variance)


def policy(mark, x, row, lengths):
    mark(tf.distributions.Normal(row, row).sample(1))
    mark(tf.distributions.Normal(0.0, 1.0).sample([2]))
    mark(tf.distributions.Categorical(row).sample())


def bookkeeping(mark, x, row, lengths):
    mark(tf.strided_slice(row, [0, lengths[0]], [1, 2]))
    mark(tf.Assert(lengths[0] > 0, ["text", row]))
    mark(tf.assert_positive(lengths[0]))
    tf.train.ExponentialMovingAverage(0.9).apply([weights(2)])


def block_steps(mark, x, row, lengths):
    for peepholes in (False, True):
        mark(rnn.LSTMBlockCell(3, use_peephole=peepholes, name=str(peepholes))(row, (row, row)))


CASES = dict(
    block_steps=lambda: counts(block_steps),
    pooled=lambda: trained(pooled),
    embedded=lambda: trained(embedded),
    policy=lambda: counts(policy),
    bookkeeping=lambda: counts(bookkeeping),
    classifier=lambda: trained(classifier),
    regression=lambda: trained(regression),
    logistic=lambda: trained(logistic),
    softmax=lambda: trained(softmax),
    convolutional=lambda: trained(convolutional),
    adversarial=lambda: trained(adversarial),
    basic_rnn=lambda: dynamic(rnn.BasicRNNCell),
    basic_lstm=lambda: dynamic(rnn.BasicLSTMCell),
    lstm_with_lengths=lambda: dynamic(rnn.LSTMCell, True),
    gru_with_lengths=lambda: dynamic(rnn.GRUCell, True),
    block_lstm=lambda: dynamic(rnn.LSTMBlockCell),
    stacked=lambda: counts(stacked),
    bidirectional=lambda: counts(bidirectional),
    static=lambda: counts(static),
    static_with_lengths=lambda: counts(static_with_lengths),
    functional=lambda: counts(functional),
    control_flow=lambda: counts(control_flow),
)

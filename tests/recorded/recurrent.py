import tensorflow as tf
from recorded.harness import f, fed, full

rnn, crf = tf.contrib.rnn, tf.contrib.crf


def values_only(results):
    """For what is only composed of ops whose gradients have their own cases. It compiles sooner."""
    return [tf.stop_gradient(x) for x in tf.nest.flatten(results)]


def two_steps(*cells):
    """Each cell twice, so that the second step starts from a state that is not zero."""
    steps = [f(2, 3) for _ in range(2)]
    return [
        tf.nn.static_rnn(cell, steps, dtype=tf.float32, scope=f"rnn{i}")
        for i, cell in enumerate(cells)
    ]


def over_time(cell, **options):
    return tf.nn.dynamic_rnn(cell, f(3, 4, 2), fed([4, 1, 0]), dtype=tf.float32, **options)


class OwnCell(rnn.RNNCell):
    """Takes and gives nested values, and leaves its variables to get_variable."""

    state_size, output_size = 2, (2, tf.TensorShape([2, 1]))

    def call(self, inputs, state):
        state = tf.tanh(tf.layers.dense(inputs["a"], 2) + state * tf.get_variable("gain", [2]))
        return (state * inputs["b"], state[..., None]), state


def own_cell():
    cell = OwnCell()
    inputs = {"a": f(2, 3, 1), "b": f(2, 3, 2)}
    results = tf.nn.dynamic_rnn(cell, inputs, dtype=tf.float32, time_major=True)
    return [results, [tf.constant(v.name) for v in cell.trainable_variables]]


def dropped(**options):
    cell = rnn.DropoutWrapper(
        rnn.LSTMCell(3), 0.8, tf.placeholder_with_default(0.7, []), 0.6, seed=3, **options
    )
    return tf.nn.dynamic_rnn(cell, f(2, 3, 2), dtype=tf.float32, parallel_iterations=1)


def raw(x, lengths):
    cell = rnn.GRUCell(2)

    def loop_fn(time, output, state, total):
        if output is None:
            state, total = cell.zero_state(2, tf.float32), 0.0
        else:
            total += tf.reduce_sum(output)
        return time >= lengths, x[:, tf.minimum(time, 2)], state, output, total

    emitted, state, total = tf.nn.raw_rnn(cell, loop_fn)
    return emitted.stack(), state, total


def both_ways(function, inputs, sizes, **options):
    cells = [[rnn.BasicRNNCell(size) for size in sizes] for _ in range(2)]
    return function(*cells, inputs, dtype=tf.float32, sequence_length=fed([3, 2]), **options)


def many_steps(x):
    """Long enough to run as a scan. A step's output still has its gradient through later steps."""
    cell = rnn.BasicRNNCell(2)
    steps, _ = tf.nn.static_rnn(cell, tf.unstack(x), None, x.dtype, fed([4, 3]))
    outputs, state = tf.nn.static_rnn(cell, steps, dtype=x.dtype)
    return outputs, state, tf.stop_gradient(tf.gradients(state, outputs[2])[0])


def names():
    x, cell = f(2, 3, 1), rnn.LSTMCell(2)
    results = [
        cell.zero_state(2, x.dtype),
        tf.nn.dynamic_rnn(cell, x, dtype=x.dtype),
        tf.cond(fed(True), lambda: x, lambda: -x),
        tf.while_loop(lambda i, _: i < 2, lambda i, y: (i + 1, y), (0, x)),
        tf.while_loop(lambda y: True, tf.sin, [x], maximum_iterations=2),
    ]
    return tf.constant([tensor.name for tensor in tf.nest.flatten(results)])


def fused():
    cell = rnn.LSTMBlockFusedCell(2, use_peephole=True)
    return rnn.TimeReversedFusedRNN(cell)(f(3, 2, 2), dtype=tf.float32, sequence_length=[3, 2])


def chain(scores, lengths):
    tags = fed([[0, 2, 1], [1, 1, 0], [2, 0, 0], [1, 0, 0]])[:, : scores.shape[1]]
    likelihood, transitions = crf.crf_log_likelihood(scores, tags, lengths)
    allowed = tf.one_hot(tags, 3, True, False) | (scores > 0)
    either = crf.crf_multitag_sequence_score(scores, allowed, lengths, transitions)
    return likelihood, crf.crf_decode(scores, transitions, lengths), either


CASES = dict(
    lstm_options=lambda: values_only(
        two_steps(
            rnn.LSTMCell(3, True, cell_clip=0.1, num_proj=2, proj_clip=0.02, forget_bias=0.5),
            rnn.LSTMCell(3, num_proj=2, state_is_tuple=False, activation="relu"),
            rnn.MultiRNNCell([rnn.BasicLSTMCell(2, state_is_tuple=False), rnn.GRUCell(1)], False),
        )
    ),
    block_cells=lambda: values_only(
        two_steps(
            rnn.LSTMBlockCell(2, cell_clip=0.1, use_peephole=True),
            rnn.GRUBlockCell(2),
            rnn.GRUBlockCellV2(2),
            tf.contrib.cudnn_rnn.CudnnCompatibleGRUCell(2),
            tf.contrib.cudnn_rnn.CudnnCompatibleLSTMCell(2),
        )
    ),
    variants=lambda: values_only(
        two_steps(
            rnn.NASCell(2, num_proj=1, use_bias=True),
            rnn.UGRNNCell(2),
            rnn.SRUCell(2),
            rnn.IndRNNCell(2),
        )
    ),
    layer_norm=lambda: values_only(
        two_steps(rnn.LayerNormBasicLSTMCell(5), rnn.LayerNormBasicLSTMCell(2, layer_norm=False))
    ),
    wrappers=lambda: values_only(
        two_steps(
            rnn.ResidualWrapper(rnn.DeviceWrapper(rnn.BasicRNNCell(3), "/cpu:0")),
            rnn.OutputProjectionWrapper(
                rnn.InputProjectionWrapper(rnn.BasicRNNCell(2), 1), 3, tf.tanh
            ),
            rnn.HighwayWrapper(rnn.BasicRNNCell(3), couple_carry_transform_gates=False),
            rnn.AttentionCellWrapper(rnn.BasicLSTMCell(2), 2, attn_vec_size=3),
        )
    ),
    convolutional=lambda: values_only(
        tf.nn.static_rnn(
            rnn.Conv1DLSTMCell(input_shape=[3, 1], output_channels=2, kernel_shape=[2]),
            [f(2, 3, 1), f(2, 3, 1)],
            dtype=tf.float32,
        )
    ),
    stacked_with_lengths=lambda: over_time(rnn.MultiRNNCell([rnn.BasicRNNCell(n) for n in (3, 2)])),
    block_lstm_clip=lambda: rnn.LSTMBlockCell(2, cell_clip=0.1)(f(2, 1), (f(2, 2), f(2, 2))),
    own_cell=own_cell,
    keras_cells=lambda: values_only(
        [over_time(tf.keras.layers.LSTMCell(1)), over_time(tf.keras.layers.SimpleRNNCell(1))]
    ),
    names=names,
    many_steps=lambda: many_steps(full(4, 2, 2)),
    dropout=lambda: values_only(dropped()),
    variational_dropout=lambda: values_only(
        dropped(variational_recurrent=True, input_size=2, dtype=tf.float32)
    ),
    raw=lambda: values_only(raw(full(2, 3, 2), fed([3, 1], shape=[2]))),
    static_both_ways=lambda: values_only(
        both_ways(rnn.stack_bidirectional_rnn, [f(2, 2) for _ in range(3)], [2])
    ),
    dynamic_both_ways=lambda: values_only(
        both_ways(rnn.stack_bidirectional_dynamic_rnn, f(3, 2, 2), [2, 1], time_major=True)
    ),
    fused=lambda: values_only(fused()),
    no_dtype=lambda: tf.nn.dynamic_rnn(rnn.GRUCell(2), f(2, 3, 2)),
    unknown_depth=lambda: tf.nn.dynamic_rnn(
        rnn.GRUCell(2), tf.placeholder(tf.float32, [2, 3, None]), dtype=tf.float32
    ),
    too_few_lengths=lambda: tf.nn.dynamic_rnn(
        rnn.GRUCell(2), f(2, 3, 2), fed([1]), dtype="float32"
    ),
    crf=lambda: values_only(chain(f(4, 3, 3), fed([3, 2, 1, 0]))),
    crf_of_one_step=lambda: values_only(chain(f(4, 1, 3), fed([1] * 4))),
)

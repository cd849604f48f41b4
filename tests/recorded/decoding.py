import tensorflow as tf
from recorded.harness import f, fed, full
from recorded.recurrent import values_only

rnn, seq2seq, legacy = tf.contrib.rnn, tf.contrib.seq2seq, tf.contrib.legacy_seq2seq
WORDS = 5


def table():
    return tf.get_variable("table", [WORDS, 2]) * 4


def words():
    return tf.layers.Dense(WORDS, lambda x: 9 * x, use_bias=False)


def decoded(helper, cell=None, layer=None, **options):
    cell = cell or rnn.BasicRNNCell(2)
    decoder = seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32), layer or words())
    return stacked(seq2seq.dynamic_decode(decoder, **options))


def stacked(results):
    return [x.stack() if isinstance(x, tf.TensorArray) else x for x in tf.nest.flatten(results)]


def taught():
    mechanism = seq2seq.LuongAttention(2, f(2, 3, 3), fed([3, 2]), scale=True)
    cell = seq2seq.AttentionWrapper(rnn.BasicRNNCell(2), mechanism, 3)
    return decoded(seq2seq.TrainingHelper(f(2, 4, 2), fed([3, 1])), cell, impute_finished=True)


def greedy():
    memory = f(2, 3, 2)
    mechanisms = [
        seq2seq.BahdanauAttention(3, memory, normalize=True),
        seq2seq.LuongAttention(2, memory),
    ]
    cell = seq2seq.AttentionWrapper(rnn.GRUCell(2), mechanisms, [1, 2], alignment_history=True)
    return decoded(
        seq2seq.GreedyEmbeddingHelper(table(), fed([0, 3]), 1), cell, maximum_iterations=3
    )


def scheduled():
    x, lengths = f(2, 3, 2), fed([3, 2])
    by_word = seq2seq.ScheduledEmbeddingTrainingHelper(
        x, lengths, table(), 0.5, seed=1, scheduling_seed=2
    )
    by_output = seq2seq.ScheduledOutputTrainingHelper(
        x, lengths, 0.5, seed=4, auxiliary_inputs=f(2, 3, 1)
    )
    return [
        decoded(by_word, parallel_iterations=1),
        decoded(by_output, layer=tf.layers.Dense(2), parallel_iterations=1, output_time_major=True),
    ]


def free_running():
    sampler = seq2seq.SampleEmbeddingHelper(table(), [0, 3], 1, 2.0, seed=5)
    own = seq2seq.InferenceHelper(tf.sin, [WORDS], tf.float32, f(2, WORDS), lambda x: x[:, 0] > 0.5)
    return [
        decoded(helper, maximum_iterations=3, parallel_iterations=1) for helper in (sampler, own)
    ]


def beams(starts, end_token, **penalties):
    memory, lengths = seq2seq.tile_batch((f(2, 3, 2), fed([3, 2])), 3)
    mechanism = seq2seq.BahdanauAttention(2, memory, lengths)
    cell = seq2seq.AttentionWrapper(rnn.GRUCell(2), mechanism, alignment_history=True)
    state = cell.zero_state(6, tf.float32).clone(cell_state=seq2seq.tile_batch(f(2, 2), 3))
    decoder = seq2seq.BeamSearchDecoder(
        cell, table(), starts, end_token, state, 3, words(), **penalties
    )
    return values_only(stacked(seq2seq.dynamic_decode(decoder, maximum_iterations=5)))


def monotonic():
    memory, query, results = f(2, 4, 2), f(2, 2), []
    for mode in ("recursive", "parallel", "hard"):
        kind = (
            seq2seq.LuongMonotonicAttention
            if mode == "hard"
            else seq2seq.BahdanauMonotonicAttention
        )
        mechanism = kind(2, memory, [4, 3], mode=mode)
        results.append(mechanism(query, mechanism.initial_state(2, tf.float32))[0])
    return [results, seq2seq.hardmax(memory)]


def losses():
    given = f(2, 3, 4), fed([[0, 3, 1], [2, 2, 0]]), fed([[1.0, 0.5, 0.0], [2.0, 0.0, 0.0]])
    switches = [(1, 1, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0, 0), (0, 0, 1, 1), (0, 0, 1, 0)]
    return [seq2seq.sequence_loss(*given, *each) for each in switches]


def tree(parents):
    ids = [[[1, 2, 3]] * 2, [[4, 9, 6]] * 2, [[7, 8, 5]] * 2]
    return seq2seq.gather_tree(ids, fed([[row] * 2 for row in parents]), [3, 2], 9)


def ids():
    return [fed([0, 3]), fed([4, 1])]


def buckets():
    def model(sources, targets):
        cell = rnn.BasicLSTMCell(2)
        options = {"num_heads": 2, "initial_state_attention": True}
        return legacy.embedding_attention_seq2seq(
            sources, targets, cell, WORDS, WORDS, 2, **options
        )

    return legacy.model_with_buckets(
        ids(), ids(), ids(), [[1.0, 0.5], [2.0, 0.0]], [(1, 1), (2, 2)], model
    )


def unrolled():
    def cell():
        return rnn.BasicRNNCell(2)

    steps, projection = [f(2, 2), f(2, 2)], (full(2, WORDS), full(WORDS))
    return [
        legacy.basic_rnn_seq2seq(steps, steps, rnn.MultiRNNCell([cell()])),
        legacy.embedding_rnn_seq2seq(ids(), ids(), cell(), WORDS, WORDS, 2, projection, fed(True)),
        legacy.embedding_tied_rnn_seq2seq(ids(), ids(), cell(), WORDS, 2, feed_previous=True),
        legacy.one2many_rnn_seq2seq(ids(), {"a": ids()}, cell(), {"a": cell()}, WORDS, {"a": 6}, 2),
    ]


CASES = dict(
    taught=taught,
    greedy=lambda: values_only(greedy()),
    scheduled=lambda: values_only(scheduled()),
    free_running=lambda: values_only(free_running()),
    beams=lambda: beams([0, 3], 1),
    beams_with_penalties=lambda: beams(
        tf.placeholder_with_default([0, 3], [None]),
        2,
        length_penalty_weight=1.5,
        coverage_penalty_weight=0.3,
    ),
    monotonic=lambda: values_only(monotonic()),
    losses=lambda: values_only(losses()),
    tree=lambda: tree([[0, 0, 0], [0, 1, 1], [2, 1, 0]]),
    tree_with_bad_parent=lambda: tree([[0, 0, 0], [0, 7, 1], [2, 1, 0]]),
    buckets=lambda: values_only(buckets()),
    unrolled=lambda: values_only(unrolled()),
)

"""What a run changes, and in which order: inside branches and loops, and where TensorFlow races."""

import numpy as np
import tensorflow as tf
from pipelines.harness import drain, outcome, run, started

D = tf.data.Dataset


def case_a_branch_runs_only_what_is_fetched():
    w, on = tf.Variable(1.0), tf.placeholder(tf.bool, [])

    def learning():
        loss = w * w
        return loss, tf.train.GradientDescentOptimizer(0.1).minimize(loss)

    loss, train = tf.cond(on, learning, lambda: (w * w, tf.no_op()))
    session, seen = started(), [loss.name, train.name]
    for fetch in loss, loss.op, tf.group(loss), train:
        session.run(fetch, {on: True})
        seen.append(session.run(w))
    return seen


def case_a_loop_needs_only_the_feeds_of_what_is_fetched():
    x, label = tf.placeholder(tf.float32, []), tf.placeholder(tf.float32, [])
    _, guess, loss = tf.while_loop(
        lambda i, *_: i < 2,
        lambda i, g, loss: (i + 1, g * x, loss + (g - label) ** 2),
        [0, 1.0, 0.0],
    )
    total = x * x + label
    slopes = tf.gradients(guess, [x, label]) + tf.gradients(total, x)
    return run([guess, slopes[0], slopes[2]], {x: 3}), slopes[1], run(loss, {x: 3})


def case_gradients_repeat_no_effect():
    calls = []
    count = lambda: np.float32(calls.append(1) or len(calls))  # noqa: E731
    x, on = tf.placeholder(tf.float32, []), tf.placeholder(tf.bool, [])
    element = D.range(2, 9).map(tf.to_float).make_one_shot_iterator().get_next
    y = tf.cond(on, lambda: x**3 * tf.py_func(count, [], tf.float32) * element(), lambda: x)
    first = tf.gradients(y, x)[0]
    fetches = [y, first, tf.gradients(first, x)[0]]
    return drain(started(), fetches, {x: 2, on: True}, 3), len(calls)


def case_lookups_in_blocks_have_sparse_gradients():
    seen = []
    for wrap in (
        lambda f, ids: tf.map_fn(f, ids, tf.float32),
        lambda f, ids: tf.cond(ids[0] > 0, lambda: f(ids), lambda: tf.ones([2, 2])),
    ):
        table, ids = tf.Variable(tf.ones([4, 2])), tf.placeholder(tf.int32, [2])
        loss = tf.nn.l2_loss(wrap(lambda k, t=table: tf.nn.embedding_lookup(t, k), ids))
        norm = tf.global_norm(tf.gradients(loss, table))
        train, session = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss), started()
        for chosen in [1, 1], [2, 3], [0, 1], [3, 3]:
            seen += [session.run(norm, {ids: chosen}), session.run(train, {ids: chosen})]
        seen.append(session.run(table))
    return seen


def case_an_rnn_stops_at_the_longest_length():
    x, lengths = tf.placeholder(tf.float32, [2, 4, 1]), tf.placeholder(tf.int32, [2])
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.BasicRNNCell(2), 1, 0.6, seed=1)
    with tf.variable_scope("net", initializer=tf.constant_initializer(0.3)):
        y, _ = tf.nn.dynamic_rnn(cell, x, lengths, dtype=tf.float32, parallel_iterations=1)
    padded = np.where(np.arange(4) < 2, 1, np.nan)[None, :, None].repeat(2, 0)
    fetches = y, tf.gradients(y, tf.trainable_variables())
    return drain(started(), fetches, {x: padded, lengths: [2, 1]}, 3)


def case_an_activation_is_called_once_a_step():
    calls = []
    cell = tf.nn.rnn_cell.BasicRNNCell(2, lambda x: calls.append(1) or x)
    tf.nn.static_rnn(cell, [tf.ones([1, 2])] * 5, dtype=tf.float32)
    return len(calls)


def case_rows_around_ignored_errors():
    numbers = D.from_tensor_slices(list("0x23xx678x")).map(tf.strings.to_number)
    pipelines = [
        *(numbers.skip(3), numbers.take(4), numbers.shard(3, 1), numbers.take(2).repeat(2)),
        *(D.zip((numbers, D.range(20))), D.zip((D.range(20), numbers)), numbers.shuffle(3, 1)),
        *(numbers.window(2).flat_map(lambda w: w.batch(2)), numbers.batch(2).skip(1)),
    ]
    kept = [d.apply(tf.data.experimental.ignore_errors()) for d in pipelines]
    return [drain(started(), d.make_one_shot_iterator().get_next()) for d in kept]


def case_an_iterator_keeps_what_it_was_fed():
    x, rows = tf.placeholder(tf.int64, [3]), np.arange(3)
    iterator = D.from_tensor_slices(x).map(lambda row: row + x).make_initializable_iterator()
    session = started()
    session.run(iterator.initializer, {x: rows[::-1]})
    rows[:] = 9
    return drain(session, iterator.get_next())


def case_containers():
    queues = []
    for container in "aba":
        with tf.container(container):
            queues.append(tf.FIFOQueue(3, tf.int32, shared_name="q"))
    session = started()
    session.run(queues[0].enqueue(1))
    return session.run([queue.size() for queue in queues])


def case_an_enqueue_and_a_dequeue_in_one_run():
    queue, x = tf.FIFOQueue(1, tf.int32, [()]), tf.placeholder(tf.int32, [])
    taken, put = queue.dequeue(), queue.enqueue(x * x)
    session = started(config=tf.ConfigProto(operation_timeout_in_ms=5000))
    fetches = [taken, put], put, [put, taken], taken
    return [session.run(fetch, {x: number}) for number, fetch in enumerate(fetches, 2)]


def case_partial_run():
    x, target = tf.placeholder(tf.float32, []), tf.placeholder(tf.float32, [])
    y = x * tf.random_uniform([], seed=1)
    slope, session = tf.gradients((y - target) ** 2, x)[0], started()

    def calls(*steps):
        handle = session.partial_run_setup([y, slope], [x, target])
        return outcome(lambda: [session.partial_run(handle, *step) for step in steps])

    return [
        calls((y, {x: 3}), ({"slope": slope}, {target: 1})),
        calls((slope, {x: 3})),
        calls((y, {x: 3}), (y, {target: 1})),
        calls((y, {x: 3}), (slope, {x: 1, target: 1})),
    ]


def case_fetches_with_keys_that_have_no_order():
    a, b = tf.constant(1), tf.constant(2)
    found = run({a: b, b: a})
    return found[a], found[b]

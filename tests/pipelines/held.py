"""What a session holds between runs: accumulators, handles and open tables."""

import numpy as np
import tensorflow as tf
from pipelines.harness import outcome, run, started


def case_accumulators_drop_stale_gradients():
    dense = tf.ConditionalAccumulator(tf.float32, [2])
    sparse = tf.SparseConditionalAccumulator(tf.float32, [4, 1], reduction_type="SUM")
    session, seen = started(), []
    for step in (0, 0, 1):
        for scale in (1.0, 4.0):
            session.run(dense.apply_grad([scale, 2.0], step))
            session.run(sparse.apply_grad([int(scale) // 4, 2], [[scale], [2.0]], None, step))
        counts = session.run([dense.num_accumulated(), sparse.num_accumulated()])
        seen.append(counts)
        if counts[0]:
            seen.append(session.run([dense.take_grad(2), list(sparse.take_grad(2))]))
    return seen


def case_handles_keep_values():
    session, x = started(), tf.constant([1.0, 2.0])
    handle = session.run(tf.get_session_handle(x * 3))
    holder, value = tf.get_session_tensor(handle.handle, tf.float32)
    seen = [handle.eval(), session.run(value + 1, {holder: handle.handle})]
    seen.append(session.run(-x, {x: handle}))
    handle.delete()
    return seen, outcome(lambda: session.run(value, {holder: handle.handle}))


def case_ragged_values_are_fed_and_fetched():
    x = tf.ragged.placeholder(tf.int32, 2, [])
    fed = tf.ragged.constant_value([[[1], []], [[2, 3]]], np.int32)
    return run(tf.ragged.map_flat_values(tf.negative, x), {x: fed}).to_list()


def case_open_tables_export_their_buckets():
    seen = []
    for kind, marks, keys in [
        (tf.int64, (0, -1), [3, 11, 19, -7, 4]),
        (tf.string, ("", "$"), ["a", "bb", "a long key", "d", "e"]),
        (tf.int64, ([0, 0], [-1, -1]), [[1, 2], [2, 1], [0, 5], [7, 7], [9, 0]]),
    ]:
        table = tf.lookup.experimental.DenseHashTable(kind, tf.int64, -1, *marks, 4)
        keys, session = tf.constant(keys, kind), started()
        session.run(table.insert(keys[:3], tf.range(3, dtype=tf.int64)))
        session.run(table.insert(keys[3:], tf.range(2, dtype=tf.int64)))
        session.run(table.remove(keys[1:2]))
        seen.append(session.run([table.export(), table.lookup(keys), table.size()]))
    return seen


def case_a_table_is_saved_alone():
    table = tf.lookup.experimental.DenseHashTable(tf.int64, tf.int64, -1, 0, -1, 8)
    keys, saver = tf.constant([5, 13], tf.int64), tf.train.Saver([table])
    first, second = started(), started()
    first.run(table.insert(keys, keys * 2))
    saver.restore(second, saver.save(first, "./table"))
    return second.run([table.lookup(keys), table.size()])


def case_a_variable_of_open_shape_takes_any():
    v = tf.Variable([1.0], shape=tf.TensorShape(None), use_resource=True)
    rows = tf.Variable(np.zeros((2, 3), np.float32))
    return run([v.assign([[1.0, 2.0]]), tf.batch_scatter_update(rows, [[2], [0]], [[1.0], [2.0]])])


def case_a_monitored_session_starts_again_after_an_abort():
    class Once(tf.train.SessionRunHook):
        sessions = runs = 0

        def after_create_session(self, session, coord):
            self.sessions += 1

        def before_run(self, context):
            self.runs += 1
            if self.runs == 2:
                raise tf.errors.AbortedError(None, None, "Lost")

    step, hook = tf.Variable(0).assign_add(1), Once()
    with tf.train.MonitoredSession(hooks=[hook]) as session:
        return [session.run(step) for _ in range(3)], hook.sessions

"""Interrupts, threads, shared buffers and memory."""

import gc
import signal
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf

from tf1compat.runtime import executable, programs
from tf1compat.runtime.compiled import CompiledStage

LARGE = 100_000  # Elements: enough for a variable's buffer to be donated.


@pytest.fixture(params=["compiled", "interpreted"])
def either_way(request):
    if request.param == "interpreted":
        request.getfixturevalue("interpreted")


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def test_interrupt_between_call_and_commit_loses_nothing(monkeypatch, tmp_path):
    def interrupting(traced):
        call = traced.lower().compile()
        return lambda *arguments: (call(*arguments), signal.raise_signal(signal.SIGINT))[0]

    monkeypatch.setattr(executable, "_compiled", interrupting)
    v = tf.Variable(np.zeros(LARGE, np.float32))
    step, saver, session = v.assign_add(tf.ones(LARGE)).op, tf.train.Saver(), started()
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            session.run(step)
    path = saver.save(session, str(tmp_path / "model"))
    assert (tf.train.load_variable(path, "Variable") == 3).all()


def test_failed_run_changes_no_variable(either_way):
    table, ids = tf.Variable(np.ones((LARGE, 2), np.float32)), tf.placeholder(tf.int32, [None])
    train = tf.train.AdagradOptimizer(0.1).minimize(tf.reduce_sum(tf.gather(table, ids)))
    session = started()
    with pytest.raises(tf.errors.InvalidArgumentError, match="is not in"):
        session.run(train, {ids: [0, LARGE]})
    assert (session.run(table) == 1).all()
    session.run(train, {ids: [0, 1]})
    assert (session.run(table) < 1).sum() == 4


def test_threads_lose_no_update(either_way):
    v = tf.Variable(np.zeros(LARGE, np.float32))
    step, session = v.assign_add(tf.ones(LARGE)), started()
    threads = [
        threading.Thread(target=lambda: [session.run(step) for _ in range(50)]) for _ in range(8)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (session.run(v) == 400).all()


@pytest.mark.parametrize("computed", [False, True])
def test_feeds_and_results_are_not_variables(either_way, computed):
    x, v = tf.placeholder(tf.float32, [LARGE]), tf.Variable(tf.zeros(LARGE))
    count = tf.Variable(0).assign_add(1)
    update, session, batch = [v.assign(x), *[count] * computed], started(), np.ones(LARGE, "f")
    result = session.run(update, {x: batch})[0]
    batch[:], result[:] = 2, 3
    assert (session.run(v) == 1).all()


def test_a_result_survives_later_sparse_updates(either_way):
    v = tf.Variable(np.zeros((LARGE, 1), np.float32))
    step, session = tf.scatter_add(v, [0], [[1.0]]).op, started()
    session.run(step)
    kept = session._state.snapshot(v.op)  # As a queue or an iterator would hold it.
    session.run(step)
    assert (kept[0, 0], session.run(v)[0, 0]) == (1, 2)


def test_dropped_graphs_and_sessions_are_freed():
    def train():
        with tf.Graph().as_default() as graph:
            x, w = tf.placeholder(tf.float32, [None, 2]), tf.Variable(tf.ones([2, 1]))
            step = tf.train.GradientDescentOptimizer(0.1).minimize(tf.nn.tanh(x @ w))
            session = started()
            for rows in (2, 3, 4):
                session.run(step, {x: np.ones((rows, 2))})
            return weakref.ref(graph), weakref.ref(session)

    references = train()
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_the_number_of_executables_is_bounded(monkeypatch):
    monkeypatch.setattr(programs, "_MOST_EXECUTABLES", 2)
    monkeypatch.setattr(programs, "_oldest", type(programs._oldest)())
    monkeypatch.setattr(programs.Program, "is_worth_compiling", lambda *_: True)
    x, w = tf.placeholder(tf.float32, [None]), tf.Variable(2.0)
    y, session = x * w, started()
    assert [session.run(y, {x: np.ones(n)}).sum() for n in (1, 2, 3, 1)] == [2, 4, 6, 2]
    assert len(programs._oldest[0][0]().executables) == 2


def test_a_deep_graph_needs_no_recursion(interpreted):
    y = x = tf.Variable(1.0)
    for _ in range(3000):
        y = y + x
    assert started().run(y) == 3001


def test_a_loop_under_a_gradient_ends_at_its_timeout():
    w = tf.Variable(1.0)
    y = tf.while_loop(lambda y: y > 0, lambda y: y * w, [tf.identity(w)])
    step, session = tf.train.GradientDescentOptimizer(1).minimize(y), started()
    with pytest.raises(tf.errors.DeadlineExceededError):
        session.run(step, options=tf.RunOptions(timeout_in_ms=100))
    assert session.run(w) == 1


def test_threads_that_only_read_overlap_and_a_writer_waits_for_them(monkeypatch):
    w, x = tf.Variable(tf.ones([300, 300])), tf.placeholder(tf.float32, [])
    total, step, session = tf.reduce_sum(w * x), w.assign_add(w * x).op, started()
    session.run(step, {x: 0}), session.run(total, {x: 1})
    both_inside, call = threading.Barrier(3, timeout=20), CompiledStage._call

    def meeting(stage, *given):
        if not stage.written:
            both_inside.wait()
            time.sleep(0.05)
        return call(stage, *given)

    monkeypatch.setattr(CompiledStage, "_call", meeting)
    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(session.run, total, {x: 1}) for _ in range(2)]
        both_inside.wait()
        session.run(step, {x: 1})
        assert [reader.result() for reader in readers] == [90_000] * 2
    assert session.run(w)[0, 0] == 2

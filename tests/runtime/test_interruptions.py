"""Signals, timeouts, failures and the program's end leave a session whole."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import tensorflow as tf

from tf1compat.graph.build import record
from tf1compat.graph.registry import define
from tf1compat.runtime import host, xla_options


@pytest.fixture(params=["compiled", "interpreted"])
def each_path(request):
    if request.param == "interpreted":
        request.getfixturevalue("interpreted")


def endless():
    """A loop that ends at once for a fed 0, and never for a 1."""
    x = tf.placeholder(tf.float32, [])
    return x, tf.while_loop(lambda y: y > 0.5, lambda y: tf.sin(y) + 1, [x])


def test_a_timeout_ends_a_loop(each_path):
    (x, y), session = endless(), tf.Session()
    with pytest.raises(tf.errors.DeadlineExceededError):
        session.run(y, {x: 1}, tf.RunOptions(timeout_in_ms=50))
    assert session.run(y, {x: 0}) == 0


def test_ctrl_c_ends_a_loop(each_path):
    (x, y), session = endless(), tf.Session()
    session.run(y, {x: 0})
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        session.run(y, {x: 1}, tf.RunOptions(timeout_in_ms=60_000))
    assert session.run(y, {x: 0}) == 0


def test_long_nested_loops_count_right():
    n = tf.placeholder(tf.int32, [])

    def outer(i, total):
        return i + 1, tf.while_loop(
            lambda j, _: j < i, lambda j, a: (j + 1, a + i * j), (0, total)
        )[1]

    total = tf.while_loop(lambda i, _: i < n, outer, (0, 0))[1]
    assert tf.Session().run(total, {n: 200}) == sum(i * j for i in range(200) for j in range(i))


def test_any_handler_sees_whole_steps(each_path):
    a, b = tf.Variable(tf.zeros([500, 500])), tf.Variable(tf.zeros([500, 500]))
    step, session, seen = (
        tf.group(a.assign_add(a * 0 + 1), b.assign_add(b * 0 + 1)),
        tf.Session(),
        [],
    )
    session.run(tf.global_variables_initializer())
    session.run(step)
    before = signal.signal(signal.SIGUSR1, lambda *_: seen.append(session.run([a, b])))
    try:
        for count in range(15):
            threading.Timer(0.003, os.kill, (os.getpid(), signal.SIGUSR1)).start()
            while len(seen) <= count:
                session.run(step)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert all((x == y).all() for x, y in seen)


def test_a_program_ends_cleanly_while_daemons_train():
    program = """if True:
        import threading, time, tf1compat as tf
        y = tf.layers.dense(tf.ones([512, 200]), 200, tf.tanh)
        train = tf.train.AdamOptimizer().minimize(y)
        session = tf.Session()
        session.run(tf.global_variables_initializer())
        session.run(train)
        for _ in range(2):
            steps = iter(lambda: session.run(train), 0)
            threading.Thread(target=list, args=[steps], daemon=True).start()
        time.sleep(0.2)"""
    assert subprocess.run([sys.executable, "-c", program], timeout=100).returncode == 0


def test_a_bad_feed_does_not_move_a_loop_to_the_host(monkeypatch):
    rows, first = tf.placeholder(tf.float32, [3, None]), tf.placeholder(tf.float32, [None])
    total, session = tf.foldl(tf.add, rows, first), tf.Session()
    with pytest.raises(tf.errors.InvalidArgumentError):
        session.run(total, {rows: np.ones((3, 2)), first: np.ones(5)})
    monkeypatch.delattr(host.HostRun, "check_time")  # Each trip on the host calls it.
    assert session.run(total, {rows: np.ones((3, 2)), first: np.ones(2)}).tolist() == [4, 4]


define("Faulty", lambda xp, x: len(None))


def test_our_own_fault_is_an_internal_error_with_its_traceback():
    op = record("Faulty", [tf.constant(1.0)], [tf.float32])
    with pytest.raises(tf.errors.InternalError, match="Faulty") as caught:
        tf.Session().run(op.outputs)
    assert isinstance(caught.value.__cause__, TypeError)


def test_stderr_needs_only_write(monkeypatch):
    monkeypatch.setattr(sys, "stderr", type("Log", (), {"write": print})())
    x = tf.placeholder(tf.float32, [1, 1])
    assert tf.Session().run(x @ x, {x: [[3]]}) == 9


def test_an_option_that_xla_lacks_is_left_out(monkeypatch):
    monkeypatch.setattr(xla_options, "_ynnpack_for", lambda *_: {"xla_gone": True})
    x = tf.placeholder(tf.float32, [1, 1])
    assert tf.Session().run(x @ x, {x: [[3]]}) == 9


def test_a_billion_empty_rows_are_assigned():
    value, variable = tf.placeholder(tf.float32), tf.Variable(tf.zeros([1 << 30, 0]))
    found = tf.Session().run(variable.assign(value), {value: np.zeros([1 << 30, 0])})
    assert found.shape == (1 << 30, 0)


def test_what_would_silently_differ_is_refused():
    from tensorflow.python.ops import control_flow_ops
    from tensorflow.python.training import training_ops

    w, session = tf.Variable([1.0, 1.0]), tf.Session()
    outputs, _ = tf.nn.static_rnn(tf.nn.rnn_cell.GRUCell(1), [tf.ones([1, 1])] * 5, dtype="float32")
    session.run(tf.global_variables_initializer())
    with pytest.raises(tf.errors.UnimplementedError, match="repeated index"):
        session.run(training_ops.sparse_apply_adagrad(w, w, 1.0, [1.0, 2.0], [0, 0]))
    with pytest.raises(tf.errors.UnimplementedError, match="static_rnn"):
        session.run(outputs[4], {outputs[1]: [[0]]})
    no, yes = control_flow_ops.switch([1.0, 2.0], True)
    with pytest.raises(NotImplementedError, match="AssignAdd"):
        control_flow_ops.merge([w.assign_add(no), yes])


def test_a_registered_class_is_fetched_and_fed():
    from tensorflow.python.client.session import register_session_run_conversion_functions

    class Box:
        x = tf.placeholder(tf.float32, [])

    register_session_run_conversion_functions(
        Box, lambda b: ([-b.x], sum), lambda b, value: [(b.x, value + 1)], lambda b: [b.x]
    )
    assert tf.Session().run(Box(), {Box(): 2}) == -3

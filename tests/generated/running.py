"""Running a generated program, on TensorFlow 1.15 or on one of tf1compat's paths."""

import collections
import contextlib
import functools
from unittest import mock

import numpy as np
import tensorflow as tf


def wave(*shape):
    return np.sin(np.arange(np.prod(shape)) * 1.7 + len(shape)).astype(np.float32).reshape(shape)


def gradients(y, xs):
    """Dense gradients, and then their squared norm, which shows how sparse ones are split."""
    found = tf.gradients(y, xs)
    dense = [tf.zeros_like(x) if g is None else g for x, g in zip(xs, found)]
    squares = [tf.nn.l2_loss(getattr(g, "values", g)) for g in found if g is not None]
    return [*map(tf.convert_to_tensor, dense), tf.add_n([tf.constant(0.0), *squares])]


def rnn(step, inputs, state, lengths):
    class Cell(tf.nn.rnn_cell.RNNCell):
        state_size = output_size = 3

        def __call__(self, inputs, state):
            return (step(inputs, state),) * 2

    inputs = tf.stack([inputs, tf.sin(inputs), tf.cos(inputs)], 1)
    outputs, last = tf.nn.dynamic_rnn(Cell(), inputs, lengths, state, parallel_iterations=1)
    return tf.reduce_mean(outputs, 1), last


def observe(source, config=None, sessions=1):
    """What each run gives, and the state that it leaves. Later sessions use cached programs."""
    calls, runs = collections.Counter(), []

    def called(site):
        def count():
            calls[site] += 1
            return np.float32(np.cos(calls[site]))

        return tf.reshape(tf.py_func(count, [], tf.float32), [])

    def run(fetches, sizes, more=None, labels=True):
        rows, n, p = sizes
        feeds = {"x": wave(rows, 3), "n": n, "p": p, "ids": (np.arange(rows) * 3 + n) % 5 // 2 * 2}
        feeds.update({"y": wave(rows, 3)[::-1]} if labels else {})
        runs.append((fetches, {**{scope[k]: v for k, v in feeds.items()}, **(more or {})}))

    loop = functools.partial(tf.while_loop, parallel_iterations=1)
    scope = dict(globals(), called=called, run=run, loop=loop)
    with tf.Graph().as_default():
        exec(source, scope)
        for _ in range(sessions):
            calls.clear()
            with tf.Session(config=config) as session:
                session.run(tf.global_variables_initializer())
                seen = list(_results(session, runs, calls))
    return seen


def _results(session, runs, calls):
    for fetches, feeds in runs:
        try:
            found = [x for x in tf.nest.flatten(session.run(fetches, feeds)) if x is not None]
        except tf.errors.InvalidArgumentError as error:
            if "must feed a value" not in error.message:
                raise
            yield "needs a feed"
            return
        found += [*session.run(tf.global_variables()), sorted(calls.items())]
        yield [np.asarray(x).tolist() for x in found]


def difference(found, expected):
    """The first one that is more than rounding, or None."""
    for number, (ours, theirs) in enumerate(zip(found, expected)):
        if isinstance(ours, str) or isinstance(theirs, str) or len(ours) != len(theirs):
            return None if ours == theirs else f"run {number}: {ours} is not {theirs}"
        for a, b in zip(map(np.asarray, ours), map(np.asarray, theirs)):
            room = 2e-4 * max(1, np.abs(b).max(initial=0)) if b.dtype.kind == "f" else 0
            if a.shape != b.shape or not np.allclose(a, b, 0, room, equal_nan=True):
                return f"run {number}: {a.tolist()} is not {b.tolist()}"
    return None


@contextlib.contextmanager
def path(name):
    """Make tf1compat take one way of running. On the `usual` one, first shapes always compile."""
    from tf1compat.runtime import programs, staging, xla_options
    from tf1compat.runtime.padding import family

    choice, needs_host = programs.Program.is_worth_compiling, staging.needs_host
    how = {
        "usual": lambda program, *rest: not program.executables or choice(program, *rest),
        "compiled": lambda *_: True,
        "no_options": lambda *_: True,
    }
    with contextlib.ExitStack() as changes:

        def change(*arguments):
            changes.enter_context(mock.patch.object(*arguments))

        change(programs.Program, "is_worth_compiling", how.get(name, lambda *_: False))
        if name == "padded":
            change(family.Family, "_pays", lambda family, cost: len(family._samples) > 1)
        elif name != "usual":
            change(programs.Program, "padded", lambda *_: None)
        if name == "host":
            change(staging, "needs_host", lambda op: bool(op.primal.blocks) or needs_host(op))
        if name == "no_options":
            change(xla_options, "choose", lambda _: {})
        yield

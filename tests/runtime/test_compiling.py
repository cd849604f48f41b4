"""What is compiled, what is interpreted, and what is kept for the next launch."""

import os
import re
import subprocess
import sys
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from jax import lax

from tf1compat.runtime import cache, executable
from tf1compat.runtime.interpreter.jaxprs import Routine

SCRIPT = """
import tensorflow as tf
x, w = tf.placeholder(tf.float32, [None]), tf.Variable(2.0)
with tf.Session() as session:
    session.run(w.initializer)
    print(session.run(tf.reduce_sum(x * w), {x: [1, 2]}))
"""


def test_new_lengths_are_interpreted_until_they_recur(compiles, monkeypatch):
    monkeypatch.setattr("tf1compat.runtime.programs.Program.padded", lambda *_: None)
    x, w = tf.placeholder(tf.float32, [None, 3]), tf.Variable(np.eye(3, dtype=np.float32))
    (slope,) = tf.gradients(tf.reduce_sum(tf.reshape(x @ w, [tf.shape(x)[0], 3, 1]) ** 2), x)
    session = tf.Session()
    session.run(w.initializer)
    for rows in [4, 5, 6, 1, 0, 3, 2, 9]:
        batch = np.arange(rows * 3.0).reshape(rows, 3)
        np.testing.assert_allclose(session.run(slope, {x: batch}), 2 * batch, rtol=1e-6)
    assert len(compiles) == 1
    for _ in range(1000):
        session.run(slope, {x: batch})
    assert len(compiles) == 2


def test_ops_built_in_a_loop_share_their_code(compiles):
    w, session = tf.Variable(0.0), tf.Session()
    session.run(w.initializer)
    assert [session.run(w.assign(w + float(i))) for i in range(20)][-1] == 190
    assert len(compiles) <= 2


def test_arithmetic_on_a_large_constant_is_done_once_unless_it_is_fed(monkeypatch):
    table, row = tf.constant(np.arange(40_000.0).reshape(-1, 2)), tf.placeholder(tf.int32, [])
    roots, session = tf.sqrt(table), tf.Session()
    picked, calls, kernel = tf.gather(roots, row) * 2, [], roots.op.kernel
    monkeypatch.setitem(vars(roots.op), "kernel", lambda *given: calls.append(1) or kernel(*given))
    for _ in range(5):
        assert session.run(picked, {row: 8})[0] == 8
    assert len(calls) == 2
    session.run(roots)[:] = 0
    assert session.run(picked, {row: 8, table: np.ones([20_000, 2])})[0] == 2


def test_a_table_is_not_copied_for_a_read_beside_its_write():
    memory, rows = tf.Variable(tf.ones([10_000, 64])), tf.placeholder(tf.int32, [2])
    before = tf.gather(memory, rows) * 3
    with tf.control_dependencies([before]):
        write = tf.scatter_update(memory, rows, tf.zeros([2, 64])).op
    session = tf.Session()
    session.run(memory.initializer)
    with mock.patch.object(executable, "_compiled", wraps=executable._compiled) as compiling:
        assert (session.run([before, write], {rows: [1, 2]})[0] == 3).all()
    assert session.run(before, {rows: [2, 3]})[:, 0].tolist() == [0, 3]
    with jax.enable_x64(True):
        code = executable._compiled(*compiling.call_args.args).as_text()
    assert not re.search(r"f32\[10000,64\]\S* copy\(", code)


@pytest.mark.parametrize("dtype", [tf.float32, tf.float64])
def test_many_truncated_draws_are_the_same_compiled(dtype, compiles):
    scale = tf.placeholder(dtype, [])
    draws = [tf.truncated_normal([700, 1001], dtype=dtype, seed=5) for _ in range(2)]
    compiled = tf.Session().run(
        tf.nn.relu6(tf.matmul(draws[0], tf.eye(1001, dtype=dtype)) + scale), {scale: 3}
    )
    assert len(compiles) == 1
    np.testing.assert_allclose(compiled - 3, tf.Session().run(draws[1]), atol=1e-5)


def test_a_long_chain_is_not_fused_whole(compiles):
    p = q = x = tf.placeholder(tf.float32, [4])
    for _ in range(30):
        p, q = p + 0.01 * q, q - 0.01 * tf.sin(p)
    tf.Session().run(tf.gradients(p, x), {x: np.ones(4)})
    assert str(compiles[0].jaxpr).count("optimization_barrier") > 15


def test_a_small_loop_may_hold_many_barriers():
    def step(i, y):
        for _ in range(60):
            y = tf.sin(y) * y + 0.1
        return i + 1, y

    x, expected = tf.placeholder(tf.float64, []), 0.0
    for _ in range(120):
        expected = np.sin(expected) * expected + 0.1
    found = tf.Session().run(tf.while_loop(lambda i, y: i < 2, step, (0, x))[1], {x: 0})
    assert found == pytest.approx(expected)


def test_numpy_changes_rows_of_a_table_that_compiled_code_holds(monkeypatch):
    table, rows = tf.Variable(tf.zeros([70_000, 4])), tf.placeholder(tf.int32, [None])
    step, session = tf.scatter_add(table, rows, 1.0 + tf.sin(table[0, 0] * 0)).op, tf.Session()
    session.run(table.initializer)
    session.run(step, {rows: [1]})
    monkeypatch.setattr("tf1compat.runtime.state.State.writable", None)  # That would copy it.
    session.run(step, {rows: [1, 69_999, 1]})
    found = session.run(table)
    assert found[[1, -1], 0].tolist() == [3, 1] and found.sum() == 16


@pytest.mark.parametrize("trips", [0, 1, 7, 150])
def test_a_loop_that_data_ends_has_a_compiled_gradient(trips, compiles, monkeypatch):
    monkeypatch.setattr("tf1compat.ops.control.unwinding._MOST_MARKS", 64)
    x, limit = tf.placeholder(tf.float64, []), tf.placeholder(tf.float64, [])
    _, y = tf.while_loop(lambda s, y: s < limit, lambda s, y: (s + 1, y * x), (0 * limit, x))
    (slope,) = tf.gradients(y, x)
    session, feeds = tf.Session(), {x: 1.01, limit: trips}
    assert session.run(slope, feeds) == pytest.approx((trips + 1) * 1.01**trips)
    assert len(compiles) == 1
    if trips < 10:
        curve = session.run(tf.gradients(slope, x)[0], feeds)
        assert curve == pytest.approx((trips + 1) * trips * 1.01 ** (trips - 1))


def launch(folder, *options):
    (folder / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "tf1compat", "run", *options, folder / "script.py"]
    environment = {**os.environ, "TF1COMPAT_CACHE": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout == "6.0\n"
    return done.stderr


def test_a_damaged_cache_is_harmless(tmp_path):
    assert "script.py:6): first run" in launch(tmp_path, "--profile")
    (entry,) = (tmp_path / "cache/tf1compat").iterdir()
    entry.write_bytes(entry.read_bytes()[:50])
    assert launch(tmp_path) == ""
    assert not entry.exists()


def test_a_cache_that_cannot_be_made_is_harmless(tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert launch(tmp_path) == ""


def test_the_cache_keeps_what_was_used_last(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_folder", lambda: tmp_path)
    for age in range(4):
        (tmp_path / f"{age}-cache").write_bytes(bytes(10))
        os.utime(tmp_path / f"{age}-cache", (100 - age, 100 - age))
    cache.trim(25)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0-cache", "1-cache"]


def assert_interpreted_alike(function, *arrays):
    found = Routine(jax.make_jaxpr(function)(*arrays)).bound({})(*arrays)
    for got, want in zip(found, jax.tree.leaves(jax.jit(function)(*arrays)), strict=True):
        assert got.dtype == want.dtype
        np.testing.assert_allclose(got, want, rtol=1e-5, atol=1e-5)


def numbers(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)


INDEXING = {
    "rows": lambda x, i: x.at[i].get(mode="clip"),
    "filled": lambda x, i: x.at[:, i].get(mode="fill", fill_value=7),
    "pairs": lambda x, i: x.at[i, :, i].get(mode="fill", fill_value=0),
    "strided": lambda x, i: x[::2, 1:, ::-2],
    "along": lambda x, i: jnp.take_along_axis(x, jnp.argsort(x, 1), 1),
    "windows": lambda x, i: jax.vmap(lambda j: lax.dynamic_slice(x, (j, 1, j), (2, 2, 3)))(i),
    "dropped": lambda x, i: x.at[i].add(x[:4] ** 2, mode="drop"),
    "padded": lambda x, i: lax.pad(x, np.float32(1), [(1, -1, 1), (-2, 0, 0), (0, 2, 2)]),
    "contracted": lambda x, i: jnp.einsum("abc,adc->dba", x, x[:, :2]),
}


@pytest.mark.parametrize("name", INDEXING)
def test_interpreted_primitives_agree_with_xla(name):
    def function(x, i):
        y, backward = jax.vjp(lambda x: INDEXING[name](x, i), x)
        return y, backward(jnp.cos(y))

    assert_interpreted_alike(function, numbers(5, 4, 6), np.int32([3, 9, 0, 3]))


@settings(max_examples=12)
@given(st.integers(1, 3), st.integers(1, 2), st.integers(0, 2), st.sampled_from([1, 2]))
def test_interpreted_convolutions_agree_with_xla(stride, dilation, pad, groups):
    def function(x, w):
        pads, layout = [(pad, -1), (0, pad)], ("NHWC", "HWIO", "NCHW")
        return lax.conv_general_dilated(
            x, w, (stride, 1), pads, (1, dilation), (dilation, 1), layout, groups
        )

    assert_interpreted_alike(function, numbers(2, 6, 5, 4), numbers(2, 3, 4 // groups, 6))

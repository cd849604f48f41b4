"""load_checkpoint and `tf1compat inspect`."""

import sys

import jax
import numpy as np
import pytest
import tensorflow as tf

from tf1compat.__main__ import main
from tf1compat.migrate import load_checkpoint, to_jax


@pytest.fixture
def saved(tmp_path):
    folder = tmp_path / "模型 1"
    x = tf.placeholder(tf.float32, [None, 3], name="x")
    with tf.variable_scope("net"):
        y = tf.layers.batch_normalization(tf.layers.dense(x, 2, name="out"), name="bn")
        y *= tf.get_variable("gain", [], trainable=False)
        train = tf.train.AdamOptimizer().minimize(y, tf.train.create_global_step())
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    tf.train.Saver().save(session, str(folder / "model"), 7)
    tf.train.write_graph(session.graph, str(folder), "graph.pbtxt")
    tf.saved_model.simple_save(session, str(folder / "served"), {"x": x}, {"y": y})
    return folder, to_jax(train, [x], session)[1]


def inspect(path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["tf1compat", "inspect", str(path)])
    assert main() == 0
    return " ".join(capsys.readouterr().out.split())


def test_a_checkpoint_gives_the_tree_that_to_jax_does(saved):
    folder, expected = saved
    assert set(expected["state"]["net"]) == {"bn", "gain", "global_step"}
    for name in ("", "checkpoint", "model-7", "model-7.index", "model-7.data-00000-of-00001"):
        jax.tree.map(np.testing.assert_array_equal, load_checkpoint(folder / name), expected)
    # Without a meta graph, only names tell the collections apart.
    guessed = load_checkpoint(folder / "served")
    assert set(guessed["params"]["net"]) == {"bn", "gain", "out"}
    assert jax.tree.structure(guessed["slots"]) == jax.tree.structure(expected["slots"])


def test_inspect_shows_each_kind_of_file(saved, monkeypatch, capsys):
    folder, _ = saved
    for name, says in {
        "": "params: 12 numbers net/bn/beta float32[2]",
        "model-7.meta": "inputs: x float32[?, 3]",
        "graph.pbtxt": "variables: net/out/kernel float32[3, 2]",
        "served": "signature serving_default: in x float32[?, 3] x:0 out y float32[?, 2]",
    }.items():
        assert says in inspect(folder / name, monkeypatch, capsys)


@pytest.mark.parametrize("content", [None, b"", b"not a model", bytes(range(200))])
def test_inspect_refuses_other_files_in_a_line(content, tmp_path, monkeypatch, capsys):
    if content is not None:
        (tmp_path / "thing").write_bytes(content)
    with pytest.raises(SystemExit, match="1"):
        inspect(tmp_path / "thing", monkeypatch, capsys)
    assert "thing" in (error := capsys.readouterr().err) and error.count("\n") == 1

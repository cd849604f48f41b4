"""tf.train.Checkpoint and its manager, with the keys that TensorFlow 1.15 writes."""

import os
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from objects.model import build

STORED = Path(__file__).parents[1] / "objects"


def contents(path):
    names = [name for name, _ in tf.train.list_variables(path) if name[0] != "_"]
    return {name: tf.train.load_variable(path, name) for name in names}


def test_training_goes_on_from_tensorflows_checkpoint(tmp_path):
    checkpoint, step = build()
    with tf.Session() as session:
        checkpoint.restore(str(STORED / "ckpt-1")).assert_consumed().run_restore_ops()
        session.run(step)
        found = contents(checkpoint.save(tmp_path / "新 folder" / "ckpt"))
    expected = contents(str(STORED / "ckpt-2"))
    assert found.keys() == expected.keys()
    for key, value in expected.items():
        if isinstance(value, bytes):
            assert found[key] == value
        else:
            np.testing.assert_allclose(found[key], value, 1e-4, 1e-6, err_msg=key)


def test_a_status_tells_what_did_not_match(tmp_path):
    a, b = tf.Variable(1.0), tf.Variable(2.0)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        path = tf.train.Checkpoint(a=a, b=b).save(tmp_path / "ckpt")
        status = tf.train.Checkpoint(b=a).restore(path).assert_existing_objects_matched()
        with pytest.raises(AssertionError, match=r"a/\.ATTRIBUTES"):
            status.assert_consumed()
        later = tf.train.Checkpoint()
        status = later.restore(path)
        later.b, later.new = tf.Variable(0.0), tf.Variable(5.0)
        with pytest.raises(AssertionError, match="no values"):
            status.assert_existing_objects_matched()
        status.initialize_or_restore()
        assert session.run([later.b, later.new]) == [2, 5]


def test_a_misfit_changes_no_variable(tmp_path):
    a, b, wide = tf.Variable(1.0), tf.Variable(2.0), tf.Variable([0.0, 0.0])
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        path = tf.train.Checkpoint(a=a, b=b).write(tmp_path / "ckpt")
        with pytest.raises(ValueError, match="shape"):
            tf.train.Checkpoint(a=b, b=wide).restore(path).run_restore_ops()
        assert session.run(b) == 2


def test_a_savers_checkpoint_restores_by_name(tmp_path):
    a = tf.Variable(1.0)
    with tf.Session() as session:
        a.load(4.0)
        path = tf.train.Saver().save(session, tmp_path / "named")
        a.load(0.0)
        tf.train.Checkpoint(x=a).restore(path).assert_consumed().run_restore_ops()
        assert session.run(a) == 4


@pytest.mark.parametrize("is_relative", [False, True])
def test_a_new_manager_takes_over_the_old_ones_checkpoints(tmp_path, monkeypatch, is_relative):
    monkeypatch.chdir(tmp_path)
    folder, checkpoint = "run" if is_relative else tmp_path, tf.train.Checkpoint(a=tf.Variable(1))
    with tf.Session():
        for _ in range(2):
            manager = tf.train.CheckpointManager(checkpoint, folder, 2)
            checkpoint.restore(manager.latest_checkpoint).initialize_or_restore()
            manager.save(), manager.save()
    assert [*map(os.path.basename, manager.checkpoints)] == ["ckpt-3", "ckpt-4"]
    assert sorted(path.stem for path in Path(folder).glob("*.index")) == ["ckpt-3", "ckpt-4"]
    assert tf.train.latest_checkpoint(folder) == manager.latest_checkpoint


def test_only_owners_of_variables_are_accepted():
    with pytest.raises(ValueError, match="`step`"):
        tf.train.Checkpoint(step=3)

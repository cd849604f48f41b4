"""What libraries and programs for GPUs use, where TensorFlow on a CPU gives no answer to record."""

import gzip
import inspect
import pickle
import threading
import time

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.ops import nccl_ops

from tf1compat.api import tree, v2
from tf1compat.errors import UnsupportedError

cudnn = tf.contrib.cudnn_rnn
X = np.sin(np.arange(30, dtype=np.float32)).reshape(3, 2, 5)


@pytest.mark.parametrize(
    ("network", "cell", "direction"),
    [
        (cudnn.CudnnLSTM, cudnn.CudnnCompatibleLSTMCell, "unidirectional"),
        (cudnn.CudnnGRU, cudnn.CudnnCompatibleGRUCell, "bidirectional"),
        (cudnn.CudnnRNNTanh, tf.nn.rnn_cell.BasicRNNCell, "unidirectional"),
    ],
)
def test_cudnn_checkpoints_cross_to_cells_and_back(tmp_path, interpreted, network, cell, direction):
    options = {"sequence_length": [3, 2], "dtype": tf.float32, "time_major": True}
    biases = tf.random_normal_initializer()
    layer = network(2, 4, direction=direction, bias_initializer=biases, name="net")
    y, _ = layer(X, sequence_lengths=[3, 2])
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        expected, path = session.run(y), tf.train.Saver().save(session, tmp_path / "cudnn")
    with tf.Graph().as_default(), tf.Session() as session, tf.variable_scope("net"):
        forward, backward = [cell(4), cell(4)], [cell(4), cell(4)]
        if direction == "bidirectional":
            z = tf.contrib.rnn.stack_bidirectional_dynamic_rnn(forward, backward, X, **options)[0]
        else:
            z = tf.nn.dynamic_rnn(tf.nn.rnn_cell.MultiRNNCell(forward), X, **options)[0]
        tf.train.Saver().restore(session, path)
        np.testing.assert_allclose(session.run(z), expected, atol=1e-5)
        path = tf.train.Saver().save(session, tmp_path / "cells")
    with tf.Session() as session:
        tf.train.Saver([layer.saveable]).restore(session, path)
        np.testing.assert_allclose(session.run(y), expected, atol=1e-5)


def test_a_step_that_overflows_is_skipped():
    w, x = tf.Variable(1.0), tf.placeholder(tf.float32, [])
    scales = tf.contrib.mixed_precision.ExponentialUpdateLossScaleManager(128, 5, 1, 2, 0.5)
    inner = tf.train.MomentumOptimizer(0.25, 0.5)
    step = tf.contrib.mixed_precision.LossScaleOptimizer(inner, scales).minimize(w * x)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        session.run(step, {x: 1e37}), session.run(step, {x: 2})
        assert session.run([w, scales.get_loss_scale()]) == [0.5, 64]


def test_each_device_gets_the_sum():
    parts = []
    for index in range(2):
        with tf.device(f"/gpu:{index}"):
            parts.append(tf.constant(index + 1.0))
    sums = nccl_ops.all_sum(parts)
    assert [x.device for x in sums] == [x.device for x in parts]
    assert tf.Session().run(sums) == [3, 3]


def test_an_estimator_takes_a_strategy_of_one_replica():
    assert tf.estimator.RunConfig(train_distribute=tf.distribute.MirroredStrategy())
    with pytest.raises(UnsupportedError, match="--devices"):
        tf.estimator.RunConfig(train_distribute=tf.contrib.distribute.MirroredStrategy(num_gpus=2))


def test_a_function_refuses_what_it_would_get_wrong():
    v, x = tf.Variable(0.0, use_resource=True), tf.constant(1.0)
    with pytest.raises(UnsupportedError, match="AutoGraph"):
        tf.function(lambda: x if x > 0 else -x)()
    with pytest.raises(UnsupportedError, match="unused op"):
        tf.function(lambda: tf.cond(x > 0, lambda: (v.assign(x), x)[1], lambda: -x))()


def test_a_name_that_only_serves_an_import_raises_when_used():
    from tensorflow.python.framework.type_spec import TypeSpec

    class Spec(TypeSpec):
        pass

    assert not isinstance(1, TypeSpec)
    with pytest.raises(UnsupportedError, match="TypeSpec"):
        Spec()


def test_every_function_of_version_2_is_public_and_pickles():
    tables = tree.tables().names.values()
    assert {name for t in tables for source, name in t.values() if source == "api.v2"} == {
        *v2._ROWS
    }
    for name in v2._ROWS:
        function = getattr(v2, name)
        assert pickle.loads(pickle.dumps(function)) is function
    assert inspect.getfullargspec(v2.pad).args[3:] == ["constant_values", "name"]


def test_ops_have_tensorflows_definitions():
    v = tf.Variable(1.0)
    assert v.op.op_def.is_stateful and not v.initializer.op_def.is_stateful
    assert [arg.name for arg in v.initializer.op_def.input_arg] == ["ref", "value"]


def test_window_bits_choose_the_container(tmp_path):
    options = tf.io.TFRecordOptions("ZLIB", window_bits=31)
    with tf.io.TFRecordWriter(tmp_path / "records", options) as writer:
        writer.write(b"payload")
    assert b"payload" in gzip.decompress((tmp_path / "records").read_bytes())


def test_a_batch_size_is_loosened_through_a_tensors_dictionary():
    x = tf.placeholder(tf.float32, [1, 2])
    y = tf.reduce_sum(x * 2, 1)
    for tensor in (x, y.op.inputs[0], y):
        tensor.__dict__["_shape_val"] = tf.TensorShape([None, *tensor.shape[1:]])
    assert tf.Session().run(y, {x: [[1, 2], [3, 4]]}).tolist() == [6, 14]


def test_a_coordinator_waits_for_a_thread_that_is_about_to_start():
    done = []
    worker = threading.Thread(target=lambda: done.append(time.sleep(0.02)))
    threading.Timer(0.02, worker.start).start()
    tf.train.Coordinator().join([worker])
    assert done


def test_optimizers_have_the_base_that_gpflow_asks_for():
    kinds = [getattr(tf.train, name) for name in dir(tf.train) if name[1:].endswith("Optimizer")]
    assert {kind.__base__ for kind in kinds} == {tf.train.Optimizer}
    with pytest.raises(NotImplementedError, match="--devices"):
        tf.train.SyncReplicasOptimizer(tf.train.AdamOptimizer(), 2)

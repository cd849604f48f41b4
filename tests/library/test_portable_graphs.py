"""Files for other runtimes. test_stored.py holds whole models to TensorFlow's answers."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from recorded import harness
from stored import samples

from tf1compat.errors import UnsupportedError
from tf1compat.graph.signatures import signature_of

STORED = Path(samples.__file__).parent / "tensorflow-1.15"


def assert_standard(graph_def):
    nodes = [*graph_def.node, *(n for f in graph_def.library.function for n in f.node_def)]
    assert all(signature_of(node.op) and "_tf1compat" not in node.attr for node in nodes)
    assert "PyFunc" not in {node.op for node in nodes}


def frozen(session, *tensors):
    names = [tensor.op.name for tensor in tensors]
    return tf.graph_util.convert_variables_to_constants(session, session.graph_def, names)


@pytest.mark.parametrize(
    "case",
    [
        "control.growing_array",
        "control.ragged_array",
        "corners.impossible_alignment",
        "distributions.normal",
        "grouping.segments",
        "grouping.unsorted_segments",
        "images.decoding",
        "matrices.expm",
    ],
)
def test_our_own_ops_are_frozen_as_tensorflows(case, monkeypatch):
    family, name = case.split(".")
    monkeypatch.setattr(harness, "_as_constants", True)
    monkeypatch.setattr(harness, "_inputs", [])
    outputs = [tf.identity(x) for x in tf.nest.flatten(harness.cases(family)[name](), True)]
    session = tf.Session()
    assert_standard(graph_def := frozen(session, *outputs))
    copies = tf.import_graph_def(graph_def, return_elements=[tensor.name for tensor in outputs])
    for found, (_, shape, items) in zip(
        session.run(copies), harness.answers(family)[name]["values"]
    ):
        np.testing.assert_allclose(found, np.reshape(items, shape), rtol=1e-4, atol=1e-6)


def test_functions_of_different_graphs_have_different_names():
    def names(result):
        with tf.Session(graph=tf.Graph()) as session:
            y = tf.cond(tf.placeholder(tf.bool), lambda: result, lambda: -result)
            return {f.signature.name for f in frozen(session, y).library.function}

    assert len(names(1) | names(2)) == 4


def test_freezing_names_what_it_cannot_write():
    x = tf.placeholder(tf.float32)
    with pytest.raises(UnsupportedError, match=r"a gradient \(node 'gradients/Tanh_grad"):
        frozen(tf.Session(), *tf.gradients(tf.tanh(x), x))


def test_a_saved_model_is_standard_and_still_trains_here(tmp_path):
    samples.write("saved_recurrent", tmp_path / "m")
    with tf.Session() as session:
        assert_standard(tf.saved_model.load(session, ["serve"], tmp_path / "m").graph_def)
        assert [op.name for op in tf.get_collection("train_op")] == ["Momentum"]
    path = tmp_path / "m" / "saved_model.pb"
    model = tf.core.protobuf.saved_model_pb2.SavedModel.FromString(path.read_bytes())
    model.meta_graphs[0].graph_def.node.add(name="added_by_a_tool", op="NoOp")
    path.write_bytes(model.SerializeToString())
    with tf.Session(graph=tf.Graph()) as session:
        tf.saved_model.load(session, ["serve"], tmp_path / "m")
        session.run("added_by_a_tool")
        assert session.run("y:0", {"x:0": samples.SEQUENCES}).shape == (2, 4, 2)


def test_a_frozen_graph_takes_no_references():
    mean = tf.Variable(1.0)
    y = tf.cond(tf.placeholder(tf.bool, [], "on"), lambda: mean.assign_sub(3) * 2, lambda: mean + 0)
    graph_def = frozen(session := samples.started(), y)
    assert 'op: "AssignSub"' not in str(graph_def)
    (copy,) = tf.import_graph_def(graph_def, {"on": tf.constant(True)}, [y.name])
    assert session.run(copy) == -4


def test_a_restored_iterator_asks_for_its_initializer():
    session, prefix = tf.Session(), STORED / "saved_iterator" / "model"
    tf.train.import_meta_graph(f"{prefix}.meta").restore(session, prefix)
    with pytest.raises(tf.errors.UnimplementedError, match="Run its initializer"):
        session.run("y:0")


def test_an_unknown_transform_is_named():
    with pytest.raises(UnsupportedError, match="quantize_nodes"):
        tf.tools.graph_transforms.TransformGraph(tf.GraphDef(), [], [], ["quantize_nodes"])


def test_a_saver_finds_variables_in_an_object_based_checkpoint(tmp_path):
    described = {"attributes": [{"full_name": "w", "checkpoint_key": "thing/VALUE"}]}
    objects = tf.core.protobuf.trackable_object_graph_pb2.TrackableObjectGraph(nodes=[described])
    stored = {"thing/VALUE": 5.0, "_CHECKPOINTABLE_OBJECT_GRAPH": objects.SerializeToString()}
    saver = tf.train.Saver({key: tf.Variable(value) for key, value in stored.items()})
    w, session = tf.Variable(0.0, name="w"), samples.started()
    tf.train.Saver([w]).restore(session, saver.save(session, tmp_path / "m"))
    assert session.run(w) == 5


def test_compressed_records_that_were_only_flushed_are_read(tmp_path):
    with tf.io.TFRecordWriter(path := str(tmp_path / "data"), "GZIP") as writer:
        writer.write(b"one")
        writer.flush()
        assert list(tf.io.tf_record_iterator(path, "GZIP")) == [b"one"]


@pytest.mark.parametrize("contents", [b"", b"RIFF\x24\0\0\0WAVEfmt "])
def test_a_damaged_wav_file_is_refused(contents):
    with pytest.raises(tf.errors.InvalidArgumentError, match="Invalid WAV"):
        tf.Session().run(tf.audio.decode_wav(contents))


def test_messages_pickle_and_take_bools_for_integers():
    config = tf.ConfigProto(device_count={"GPU": False})
    numbers = tf.train.Int64List(value=np.array([3, 0]) > 1)
    assert config.device_count["GPU"] == 0 and numbers.value == [1, 0]
    for message in config, numbers, tf.Summary.Value(tag="a"):
        assert pickle.loads(pickle.dumps(message)) == message


def test_generated_code_can_depend_on_our_messages():
    program = """if True:
        import tf1compat; tf1compat.install()
        from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
        from tensorflow.core.framework.tensor_pb2 import DESCRIPTOR, TensorProto
        field = {"name": "x", "number": 1, "label": 1, "type_name": ".tensorflow.TensorProto"}
        file = descriptor_pb2.FileDescriptorProto(
            name="request.proto",
            dependency=["tensorflow/core/framework/tensor.proto"],
            message_type=[{"name": "Request", "field": [field]}],
        )
        found = descriptor_pool.Default().AddSerializedFile(file.SerializeToString())
        request = message_factory.GetMessageClass(found.message_types_by_name["Request"])()
        request.x.CopyFrom(TensorProto(int_val=[1]))
        assert DESCRIPTOR.name == file.dependency[0]"""
    subprocess.run([sys.executable, "-c", program], check=True)

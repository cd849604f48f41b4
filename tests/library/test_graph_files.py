"""Importing and exporting graphs. test_stored.py has whole models written by TensorFlow."""

import contextlib
import json
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import text_format
from hypothesis import given
from hypothesis import strategies as st

from tf1compat.errors import UnsupportedError
from tf1compat.formats.records import RecordWriter, read_records

STORED = Path(__file__).parents[1] / "stored" / "tensorflow-1.15"
FLOAT = 'attr { key: "T" value { type: DT_FLOAT } }'
X = 'node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }'


def parsed(text):
    return text_format.Parse(text, tf.GraphDef())


def test_ops_that_we_lack_fail_only_when_needed_and_all_at_once():
    nodes = f"""{X}
        node {{ name: "a" op: "Homemade" input: "x" }}
        node {{ name: "b" op: "XlaSort" input: "a:2" {FLOAT} }}
        node {{ name: "c" op: "Neg" input: "x" {FLOAT} }}"""
    b, c = tf.import_graph_def(parsed(nodes), {"x": tf.constant(2.0)}, ["b:0", "c:0"])
    session = tf.Session()
    assert session.run(c) == -2
    with pytest.raises(tf.errors.UnimplementedError, match=r"Homemade .*XlaSort"):
        session.run(b)


def test_new_gradients_flow_through_an_imported_loop():
    session, x = tf.Session(), np.full((2, 4, 3), 0.5, np.float32)
    saver = tf.train.import_meta_graph(STORED / "recurrent" / "model.meta")
    saver.restore(session, STORED / "recurrent" / "model")
    loss, fed = map(tf.get_default_graph().get_tensor_by_name, ["loss:0", "x:0"])
    fetches = [loss, tf.reduce_sum(tf.gradients(loss, fed))]
    (low, _), (_, slope), (high, _) = (session.run(fetches, {fed: x + d}) for d in (-0.01, 0, 0.01))
    assert slope == pytest.approx((high - low) / 0.02, rel=0.02)


def test_our_input_pipelines_and_tables_survive_a_meta_graph(tmp_path, caplog):
    table = tf.contrib.lookup.MutableHashTable(tf.int64, tf.float32, 0.0)
    rows = tf.data.Dataset.range(5).map(lambda n: n * 2).batch(2).make_one_shot_iterator()
    tf.identity(table.lookup(rows.get_next()), "y")
    with tf.Session() as session:
        session.run(table.insert(np.int64([2]), [7.0]))
        tf.train.Saver().save(session, tmp_path / "m")
    with tf.Session(graph=tf.Graph()) as session:
        tf.train.import_meta_graph(tmp_path / "m.meta").restore(session, tmp_path / "m")
        assert session.run("y:0").tolist() == [0, 7]
    assert "WARNING" not in caplog.text


def test_a_meta_graph_is_imported_beside_the_model_that_it_came_from(tmp_path):
    w, session = tf.Variable(1.0, name="w"), tf.Session()
    w.load(5.0, session)
    tf.train.Saver().save(session, tmp_path / "m")
    w.load(0.0, session)
    tf.train.import_meta_graph(tmp_path / "m.meta").restore(session, tmp_path / "m")
    assert session.run(w) == 5 and session.graph.get_operation_by_name("w_1").type == "VariableV2"


def test_library_functions_are_inlined():
    graph = parsed(f"""{X}
        node {{ name: "y" op: "Twice" input: "x" }}
        library {{ function {{
          signature {{
            name: "Twice"
            input_arg {{ name: "a" type: DT_FLOAT }} output_arg {{ name: "b" type: DT_FLOAT }}
          }}
          node_def {{ name: "sum" op: "Add" input: "a" input: "a" {FLOAT} }}
          ret {{ key: "b" value: "sum:z:0" }}
        }} }}""")
    tf.import_graph_def(graph, name="")
    assert tf.Session().run("y:0", {"x:0": [1, 2]}).tolist() == [2, 4]
    body = graph.library.function[0].node_def[0]
    body.op, graph.library.function[0].ret["b"] = "Twice", "sum:b:0"
    with pytest.raises(ValueError, match="without end"):
        tf.import_graph_def(graph)


@pytest.mark.parametrize(
    ("nodes", "phrase"),
    [
        (f'node {{ name: "a" op: "Neg" input: "a" {FLOAT} }}', "cycle"),
        (f'node {{ name: "a" op: "Neg" input: "b" {FLOAT} }}', "Unknown input node 'b'"),
        (f'{X} node {{ name: "a" op: "Neg" input: "x:1" {FLOAT} }}', "invalid output 1"),
        (f'{X} node {{ name: "a" op: "Neg" input: "x" }}', "missing attr 'T'"),
        (X + X, "not unique"),
        (
            f'{X} node {{ name: "a" op: "Unpack" input: "x" {FLOAT}'
            ' attr { key: "num" value { i: 99999999999 } } }',
            "impossible number",
        ),
        (
            'node { name: "a" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }'
            ' attr { key: "value" value { tensor { dtype: DT_FLOAT float_val: [1, 2]'
            " tensor_shape { dim { size: 99999999999 } } } } } }",
            "only 2 values",
        ),
    ],
)
def test_a_malformed_graph_is_refused(nodes, phrase):
    with pytest.raises(ValueError, match=phrase):
        tf.import_graph_def(parsed(nodes))


def test_an_imported_py_func_calls_nothing():
    calls = []
    name = tf.py_func(lambda: calls.append(1) or 1.0, [], tf.float64).name
    (copy,) = tf.import_graph_def(tf.get_default_graph().as_graph_def(), return_elements=[name])
    with pytest.raises(tf.errors.InvalidArgumentError, match="not found"):
        tf.Session().run(copy)
    assert not calls


def test_an_op_that_tensorflow_would_misread_is_written_as_our_own():
    y = tf.nn.depthwise_conv2d(
        tf.ones([1, 3, 3, 1]), tf.ones([2, 2, 1, 1]), [1] * 4, "VALID", [2, 2]
    )
    graph = tf.get_default_graph().as_graph_def()
    assert "DepthwiseConv2dNative" not in [node.op for node in graph.node]
    (copy,) = tf.import_graph_def(graph, return_elements=[y.name])
    assert tf.Session().run(copy).tolist() == [[[[4]]]]


def test_a_file_from_a_later_release_says_so():
    tf.cond(tf.constant(True), lambda: 1, lambda: 2)
    graph = tf.get_default_graph().as_graph_def()
    note = graph.node[-1].attr["_tf1compat"]
    note.s = json.dumps(json.loads(note.s) | {"version": 99}).encode()
    with pytest.raises(UnsupportedError, match="Upgrade"):
        tf.import_graph_def(graph)


def test_a_scope_is_exported_and_imported_under_another(tmp_path):
    with tf.Graph().as_default():
        x = tf.placeholder(tf.float32, [], "x")
        with tf.name_scope("part"):
            tf.add_to_collection("out", tf.Variable(3.0, name="w") * x)
        options = {"export_scope": "part", "as_text": True, "strip_default_attrs": True}
        tf.train.export_meta_graph(tmp_path / "m.meta", **options)
    bound = {"$unbound_inputs_x": tf.constant(2.0)}
    tf.train.import_meta_graph(tmp_path / "m.meta", import_scope="new", input_map=bound)
    assert tf.global_variables() == tf.trainable_variables()
    assert tf.global_variables()[0].name == "new/w:0"
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        assert session.run(tf.get_collection("out")) == [6]


def test_a_moved_saved_model_brings_its_assets_to_a_predictor(tmp_path):
    (tmp_path / "words.txt").write_text("hello")
    path, text = tf.constant(str(tmp_path / "words.txt")), tf.Variable("", collections=[])
    tf.add_to_collection(tf.GraphKeys.ASSET_FILEPATHS, path)
    load, x = text.assign(tf.read_file(path)).op, tf.placeholder(tf.string, [])
    tf.saved_model.simple_save(tf.Session(), tmp_path / "a", {"x": x}, {"y": text + x}, load)
    (tmp_path / "words.txt").unlink()
    predict = tf.contrib.predictor.from_saved_model((tmp_path / "a").rename(tmp_path / "b"))
    assert predict({"x": "!"}) == {"y": b"hello!"}
    with pytest.raises(RuntimeError, match="could not be found"):
        tf.saved_model.load(tf.Session(), ["train"], tmp_path / "b")
    with pytest.raises(AssertionError, match="already exists"):
        tf.saved_model.Builder(tmp_path / "b")


def test_freeze_graph_then_optimize_for_inference(tmp_path):
    from tensorflow.python.tools import freeze_graph, optimize_for_inference_lib

    tf.multiply(tf.abs(tf.placeholder(tf.float32), "x"), tf.Variable(3.0, name="w"), "y")
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        graph = tf.train.write_graph(session.graph, tmp_path, "graph.pbtxt")
        prefix = tf.train.Saver().save(session, tmp_path / "m")
    frozen = freeze_graph.freeze_graph(graph, "", False, prefix, "y", "", "", "", True, "")
    lean = optimize_for_inference_lib.optimize_for_inference(frozen, ["x"], ["y"], 1)
    assert [node.op for node in lean.node] == ["Placeholder", "Const", "Mul"]
    tf.import_graph_def(lean)
    assert tf.Session().run("import/y:0", {"import/x:0": -2}) == -6


@pytest.mark.parametrize("size", [0, 2, 5000])
def test_a_truncated_saved_model_is_named(size, tmp_path):
    whole = (STORED / "saved_model" / "saved_model.pb").read_bytes()
    (tmp_path / "saved_model.pb").write_bytes(whole[:size])
    with pytest.raises(tf.errors.DataLossError, match=r"saved_model\.pb"):
        tf.saved_model.load(tf.Session(), ["serve"], tmp_path)


def damaged(data, draw):
    at = draw(st.integers(0, len(data) - 1))
    return data[:at] + draw(st.sampled_from([b"", bytes([data[at] ^ 5]) + data[at + 1 :]]))


@given(st.data())
def test_a_damaged_meta_graph_loads_or_is_named(tmp_path_factory, data):
    graph = tf.GraphDef.FromString((STORED / "frozen_control_flow" / "graph.pb").read_bytes())
    path = tmp_path_factory.getbasetemp() / "damaged.meta"
    path.write_bytes(damaged(tf.MetaGraphDef(graph_def=graph).SerializeToString(), data.draw))
    with tf.Graph().as_default():
        try:
            tf.train.import_meta_graph(path)  # The format has no checksum.
        except tf.errors.DataLossError as error:
            assert "damaged.meta" in error.message


@given(
    st.lists(st.binary(max_size=40), min_size=1), st.sampled_from(["", "GZIP", "ZLIB"]), st.data()
)
def test_damaged_records_are_never_misread(tmp_path_factory, records, compression, data):
    path, found = tmp_path_factory.getbasetemp() / "damaged.tfrecord", []
    with RecordWriter(path, compression) as writer:
        for record in records:
            writer.write(record)
    assert list(read_records(path, compression)) == records
    path.write_bytes(damaged(path.read_bytes(), data.draw))
    with contextlib.suppress(tf.errors.DataLossError):
        found.extend(read_records(path, compression))
    assert found == records[: len(found)]

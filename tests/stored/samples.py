"""A small file of each kind. The same code writes and reads them in TensorFlow 1.15 and here.

A sample is a pair of functions of a folder. tools/stored_files.py runs them.
"""

import os
import sys

import numpy as np
import tensorflow as tf
from stored import rare_ops

IMAGES = np.cos(np.arange(2 * 6 * 6 * 1, dtype=np.float32)).reshape(2, 6, 6, 1)
SEQUENCES = np.sin(np.arange(2 * 4 * 3, dtype=np.float32)).reshape(2, 4, 3)


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def weights(shape, dtype=None, partition_info=None):
    return np.sin(1 + np.arange(np.prod(shape), dtype=np.float32) ** 2).reshape(shape) / 2


# Checkpoints


def checkpoint(kinds, **options):
    def write(folder):
        for kind in kinds.split():
            tf.Variable((np.arange(6).reshape(2, 3) % 4).astype(kind), name=f"kinds/{kind}")
        tf.Variable([b"", b"\xff\x00", "字".encode() * 50], name="text")
        tf.Variable(7, name="scalar")
        for axis in 0, 1:
            with tf.device(f"/cpu:{axis}"):
                cut = tf.fixed_size_partitioner(3, axis)
                tf.get_variable(f"cut{axis}", [200, 3], initializer=weights, partitioner=cut)
        with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as session:
            session.run(tf.global_variables_initializer())
            tf.train.Saver(**options).save(session, f"{folder}/model", 3, write_meta_graph=False)

    def read(folder):
        kinds = tf.train.load_checkpoint(folder).get_variable_to_dtype_map()
        listed, found = tf.train.list_variables(folder), []
        for name, shape in listed:
            cut = tf.fixed_size_partitioner(2) if "cut" in name else None
            variable = tf.get_variable(
                name, shape, kinds[name], tf.zeros_initializer, partitioner=cut
            )
            found.append(tf.convert_to_tensor(variable)[::33] if cut else variable)
        with tf.Session() as session:
            tf.train.Saver().restore(session, tf.train.latest_checkpoint(folder))
            values = session.run(found)
        return [[name for name, _ in listed], tf.train.load_variable(folder, "scalar"), *values]

    return write, read


# Models. Each takes `x` and gives `y`.


def convolutional(training):
    x = tf.placeholder(tf.float32, [None, 6, 6, 1], "x")
    h = tf.layers.conv2d(x, 2, 3, padding="same", kernel_initializer=weights, use_bias=False)
    h = tf.nn.relu(tf.layers.batch_normalization(h, training=training))
    pools = [pool(h, 2, 2, "SAME") for pool in (tf.nn.max_pool, tf.nn.avg_pool)]
    h = tf.layers.dense(tf.concat(pools, 3), 2, tf.tanh, kernel_initializer=weights)
    h = tf.layers.dropout(tf.layers.flatten(h), 0.25, seed=3, training=training)
    with tf.variable_scope("top", use_resource=True):
        h += tf.reduce_sum(
            tf.gather(tf.get_variable("table", [5, 18], initializer=weights), [1, 3]), 0
        )
        h = tf.layers.dense(h, 3, kernel_initializer=weights)
    return tf.identity(h, "y")


def recurrent():
    x = tf.placeholder(tf.float32, [None, None, 3], "x")
    cell = tf.nn.rnn_cell.LSTMCell(2, initializer=weights)
    outputs, state = tf.nn.dynamic_rnn(cell, x, [4, 2], dtype=tf.float32)
    return tf.add(outputs, state.c[:, None], "y")


def fused_cells():
    x, rnn = tf.placeholder(tf.float32, [2, 4, 3], "x"), tf.contrib.rnn
    with tf.variable_scope("cells", initializer=weights):
        h = rnn.LSTMBlockFusedCell(2, use_peephole=True)(x, dtype=tf.float32)[0][1]
        for cell in rnn.LSTMBlockCell(2, cell_clip=0.1), rnn.GRUBlockCell(2):
            h = tf.nn.static_rnn(cell, [h, -h], dtype=tf.float32)[0][1]
    return tf.identity(h, "y")


def nested_control_flow():
    x, scale = tf.placeholder(tf.float32, [2, 4, 3], "x"), tf.Variable(0.5, name="scale")

    def halved(row):
        return tf.while_loop(lambda r: tf.reduce_max(r) > 0.2, lambda r: r * scale, [row])

    def change(row):
        return tf.cond(
            row[0] > 0, lambda: halved(row), lambda: tf.cond(row[1] > 0, lambda: -row, lambda: row)
        )

    return tf.reshape(tf.map_fn(change, tf.reshape(x, [8, 3])), [2, 4, 3], "y")


def switching():
    convolutional(tf.placeholder_with_default(False, [], "training"))


def functional():
    """If, While, Case and TensorLists, in TensorFlow."""
    is_tensorflow = "tf1compat" not in sys.modules
    if is_tensorflow:
        tf.enable_control_flow_v2()
    x = tf.placeholder(tf.float32, [2, 4, 3], "x")

    def change(row):
        halved = tf.while_loop(lambda r: tf.reduce_max(r) > 0.2, lambda r: r / 2, [row])
        which = tf.cast(row[1] * 3, tf.int32)
        other = tf.switch_case(which, [lambda: -row, lambda: row * x[0, 0], lambda: row + 1])
        return tf.cond(row[0] > 0, lambda: halved, lambda: other)

    tf.reshape(tf.map_fn(change, tf.reshape(x, [8, 3])), [2, 4, 3], "y")
    if is_tensorflow:
        tf.disable_control_flow_v2()


def nested_training():
    add_training(nested_control_flow())


def fused_training():
    add_training(fused_cells())


def looking_up():
    table = tf.Variable(weights([5, 2]), name="table")
    rows = tf.map_fn(lambda k: tf.gather(table, k), tf.constant([1, 3, 1]), tf.float32)
    add_training(tf.add(tf.reduce_sum(recurrent(), [0, 1]), rows, "z"))


def add_training(y):
    loss = tf.reduce_mean(tf.square(y - 1), name="loss")
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        tf.train.MomentumOptimizer(0.05, 0.5).minimize(loss, tf.train.create_global_step())


def trainable():
    add_training(convolutional(tf.placeholder_with_default(False, [], "training")))


# Graph files


def meta_graph(model, x, steps=0, **feeds):
    def write(folder):
        model()
        tf.add_to_collection("notes", "text")
        tf.add_to_collection("numbers", 1.5)
        with started() as session:
            tf.train.Saver().save(session, f"{folder}/model")

    def read(folder):
        with tf.Session() as session:
            tf.train.import_meta_graph(f"{folder}/model.meta").restore(session, f"{folder}/model")
            fed = {"x:0": x, **{f"{name}:0": value for name, value in feeds.items()}}
            step = ["loss:0", tf.get_collection("train_op")]
            losses = [session.run(step, fed)[0] for _ in range(steps)]
            kept = [tf.get_collection("notes"), tf.get_collection("numbers")]
            names = [variable.name for variable in tf.trainable_variables()]
            return [losses, session.run("y:0", {"x:0": x}), names, *kept]

    return write, read


def frozen(model, x, name):
    def write(folder):
        model()
        with started() as session:
            graph = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["y"])
        tf.train.write_graph(graph, folder, name, as_text=name.endswith("txt"))

    def read(folder):
        from google.protobuf import text_format

        with open(os.path.join(folder, name), "rb") as file:
            if name.endswith("txt"):
                graph = text_format.Merge(file.read(), tf.GraphDef())
            else:
                graph = tf.GraphDef.FromString(file.read())
        (y,) = tf.import_graph_def(graph, {"x:0": tf.constant(x)}, ["y:0"])
        return [y.name, tf.Session().run(y)]

    return write, read


def write_saved_model(folder):
    y = convolutional(training=False)
    add_training(y)
    inputs = {"images": tf.get_default_graph().get_tensor_by_name("x:0")}
    with started() as session:
        tf.saved_model.simple_save(session, folder, inputs, {"scores": y})


def read_saved_model(folder):
    with tf.Session() as session:
        signature = tf.saved_model.loader.load(session, ["serve"], folder).signature_def
        sides = signature["serving_default"].inputs, signature["serving_default"].outputs
        return [session.run(sides[1]["scores"].name, {sides[0]["images"].name: IMAGES})]


def write_recurrent_model(folder):
    y = recurrent()
    add_training(y)
    inputs = {"x": tf.get_default_graph().get_tensor_by_name("x:0")}
    with started() as session:
        tf.saved_model.simple_save(session, folder, inputs, {"y": y})


def write_averaging_model(folder):
    """Its branch changes a reference variable, and one initial value is another variable's."""
    x, mean = tf.placeholder(tf.float32, name="x"), tf.Variable(1.0, name="mean")
    scale = tf.Variable(mean.initialized_value() * 2)
    updated = tf.cond(tf.size(x) > 1, lambda: mean.assign_add(x[0, 1, 0]) + 0, lambda: mean + 0)
    y = tf.identity(tf.sort(x, 1) * updated * scale, "y")
    with started() as session:
        tf.saved_model.simple_save(session, folder, {"x": x}, {"y": y})


def read_twice(folder):
    with tf.Session() as session:
        tf.saved_model.loader.load(session, ["serve"], folder)
        return [session.run("y:0", {"x:0": SEQUENCES}) for _ in range(2)]


def write_transformed(folder):
    from tensorflow.tools.graph_transforms import TransformGraph

    x = tf.placeholder(tf.float32, [None, 6, 6, 1], "x")
    h = tf.nn.conv2d(x, tf.identity(weights([3, 3, 1, 4])), [1] * 4, "VALID")
    mean, scale, offset = weights([3, 4])
    vectors = {"scale": scale, "offset": offset, "mean": mean, "variance": mean**2}
    h = tf.raw_ops.FusedBatchNorm(x=h, is_training=False, **vectors)[0]
    h = tf.matmul(tf.reshape(h, [-1, 64]), tf.negative(weights([64, 2]))) * [2, 3]
    tf.identity(tf.check_numerics(h, ""), "y")
    steps = """strip_unused_nodes remove_nodes(op=Identity, op=CheckNumerics)
        fold_constants(ignore_errors=true) fold_batch_norms fold_old_batch_norms
        quantize_weights(minimum_size=30) merge_duplicate_nodes sort_by_execution_order"""
    graph = TransformGraph(tf.get_default_graph().as_graph_def(), ["x"], ["y"], [steps])
    tf.train.write_graph(graph, folder, "graph.pb", as_text=False)


def read_transformed(folder):
    values = frozen(None, IMAGES, "graph.pb")[1](folder)
    return [*values, sorted(op.type for op in tf.get_default_graph().get_operations())]


def write_saved_iterator(folder):
    rows = tf.data.Dataset.range(5).make_initializable_iterator()
    tf.add_to_collection("saveable_objects", tf.data.experimental.make_saveable_from_iterator(rows))
    tf.add(rows.get_next(), tf.Variable(7, dtype=tf.int64), "y")
    with started() as session:
        session.run(tf.group(rows.initializer, name="begin"))
        tf.train.Saver().save(session, f"{folder}/model")


def read_saved_iterator(folder):
    with tf.Session() as session:
        saver = tf.train.import_meta_graph(f"{folder}/model.meta")
        session.run("begin")
        saver.restore(session, f"{folder}/model")
        session.run("begin")
        return [session.run("y:0")]


def write_pipelines(folder):
    data, offset = tf.data.Dataset, tf.placeholder(tf.int64, [], "offset")
    lines = tf.data.TextLineDataset(tf.placeholder(tf.string, [], "path"))
    numbers = data.range(9).shuffle(4, 1).repeat(2).filter(lambda n: n > 1).skip(1)
    rows = numbers.map(lambda n: tf.range(tf.cond(n > 4, lambda: n - 4, lambda: n)) + offset, 2)
    pairs = data.zip((rows.padded_batch(2, [None]), lines.map(tf.strings.length).repeat()))
    fed = pairs.prefetch(1).make_initializable_iterator()
    tf.group(fed.initializer, name="begin")
    tf.add_n([tf.cast(tf.reduce_sum(x), tf.int64) for x in fed.get_next()], "fed")
    words = data.from_tensor_slices([1, 2, 3]).interleave(
        lambda n: data.from_tensors(n).repeat(2), 2
    )
    tf.identity(words.batch(2).take(3).make_one_shot_iterator().get_next(), "once")
    tf.identity(data.range(5).reduce(np.int64(1), lambda total, n: total + n), "total")
    tf.train.write_graph(tf.get_default_graph(), folder, "graph.pb", as_text=False)
    with open(f"{folder}/lines.txt", "w") as file:
        file.write("one\nthree\n")


def read_pipelines(folder):
    with open(f"{folder}/graph.pb", "rb") as file, tf.Session() as session:
        tf.import_graph_def(tf.GraphDef.FromString(file.read()), name="")
        session.run("begin", {"offset:0": 100, "path:0": f"{folder}/lines.txt"})
        names = ["fed:0"] * 6 + ["once:0"] * 3 + ["total:0"]
        return [session.run(name) for name in names]


def records(compression):
    def write(folder):
        with tf.python_io.TFRecordWriter(f"{folder}/data.tfrecord", compression) as writer:
            for number in range(3):
                feature = tf.train.Feature(int64_list=tf.train.Int64List(value=[number, -number]))
                features = tf.train.Features(feature={"n": feature})
                writer.write(tf.train.Example(features=features).SerializeToString())

    def read(folder):
        found = tf.python_io.tf_record_iterator(f"{folder}/data.tfrecord", compression)
        examples = map(tf.train.Example.FromString, found)
        return [list(example.features.feature["n"].int64_list.value) for example in examples]

    return write, read


OLD_KINDS = "bool uint8 int8 int16 int32 int64 float16 float32 float64 complex64"
SAMPLES = {
    "checkpoint": checkpoint(OLD_KINDS + " complex128 uint16"),
    "sharded_checkpoint": checkpoint("float32", sharded=True),
    "old_checkpoint": checkpoint(OLD_KINDS, write_version=1),
    "old_sharded_checkpoint": checkpoint("float32", write_version=1, sharded=True),
    "frozen": frozen(lambda: convolutional(training=False), IMAGES, "graph.pb"),
    "frozen_text": frozen(lambda: convolutional(training=False), IMAGES, "graph.pbtxt"),
    "saved_model": (write_saved_model, read_saved_model),
    "records": records(""),
    "gzip_records": records("GZIP"),
    "frozen_switch": frozen(switching, IMAGES, "graph.pb"),
    "frozen_recurrent": frozen(recurrent, SEQUENCES, "graph.pb"),
    "frozen_fused_cells": frozen(fused_cells, SEQUENCES, "graph.pb"),
    "frozen_control_flow": frozen(nested_control_flow, SEQUENCES, "graph.pb"),
    "frozen_functional": frozen(functional, SEQUENCES, "graph.pb"),
    "frozen_transformed": (write_transformed, read_transformed),
    "saved_recurrent": (write_recurrent_model, read_twice),
    "saved_averages": (write_averaging_model, read_twice),
    "pipelines": (write_pipelines, read_pipelines),
}
# TensorFlow cannot run our files of these.
WITH_GRADIENTS = {
    "training": meta_graph(trainable, IMAGES, steps=3, training=True),
    "recurrent": meta_graph(lambda: add_training(recurrent()), SEQUENCES),
    "training_loops": meta_graph(looking_up, SEQUENCES, steps=3),
}
# These are about ops that only TensorFlow writes.
READ_ONLY = {
    "training_nested": meta_graph(nested_training, SEQUENCES, steps=2),
    "training_fused": meta_graph(fused_training, SEQUENCES, steps=2),
    "rare_ops": rare_ops.sample(rare_ops.with_gradients),
    "media": rare_ops.sample(rare_ops.media),
    "old_arrays": rare_ops.sample(rare_ops.old_arrays, rare_ops.as_version_2),
    "saved_iterator": (write_saved_iterator, read_saved_iterator),
}
ALL = {**SAMPLES, **WITH_GRADIENTS, **READ_ONLY}


def write(name, folder):
    os.makedirs(folder)
    with tf.Graph().as_default():
        ALL[name][0](folder)


def read(name, folder):
    """What the sample holds, as flat lists of numbers or of text."""
    with tf.Graph().as_default():
        found = [np.asarray(item).ravel() for item in ALL[name][1](folder)]
    return [[repr(x) for x in a.tolist()] if a.dtype.kind in "OSUc" else a.tolist() for a in found]


def assert_same(found, expected):
    assert len(found) == len(expected)
    for got, want in zip(found, expected):
        if any(isinstance(item, float) for item in want):
            np.testing.assert_allclose(got, want, rtol=1e-4, atol=1e-5)
        else:
            assert got == want

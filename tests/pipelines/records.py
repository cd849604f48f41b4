import gzip
import zlib

import numpy as np
import tensorflow as tf
from pipelines.harness import drain, elements, outcome, run, shapes, started, write


def feature(values):
    if values and isinstance(values[0], bytes):
        return tf.train.Feature(bytes_list=tf.train.BytesList(value=values))
    if values and isinstance(values[0], float):
        return tf.train.Feature(float_list=tf.train.FloatList(value=values))
    return tf.train.Feature(int64_list=tf.train.Int64List(value=values))


def features(lists):
    return tf.train.Features(feature={key: feature(values) for key, values in lists.items()})


def example(**lists):
    return tf.train.Example(features=features(lists)).SerializeToString()


def sequence(context, **lists):
    steps = {k: tf.train.FeatureList(feature=[feature(x) for x in v]) for k, v in lists.items()}
    lists = tf.train.FeatureLists(feature_list=steps)
    message = tf.train.SequenceExample(context=features(context), feature_lists=lists)
    return message.SerializeToString()


def seen(tensors):
    return shapes(tensors), run(tensors)


EXAMPLES = [
    example(n=[1, -2, 2**40, 4], x=[0.5], s=[b"a\0", b""], at=[3, 1], w=[1.0, 2.0]),
    example(n=[5, 6, 7, 8], pairs=[1, 2, 3, 4]),
    example(n=[0, 0, 0, 0], s=[b"c"], pairs=[5, 6], at=[0], w=[3.0]),
]
SPEC = {
    "n": tf.FixedLenFeature([2, 2], tf.int64),
    "x": tf.FixedLenFeature((), tf.float32, -1),
    "absent": tf.FixedLenFeature([1], tf.string, "none"),
    "s": tf.VarLenFeature(tf.string),
    "pairs": tf.FixedLenSequenceFeature([2], tf.int64, True, 9),
    "weights": tf.SparseFeature("at", "w", tf.float32, 5),
}


def case_examples():
    singles = [seen(tf.parse_single_example(data, SPEC)) for data in EXAMPLES]
    none = tf.constant([], tf.string)
    return singles, seen(tf.parse_example(EXAMPLES, SPEC)), run(tf.parse_example(none, SPEC))


def case_examples_that_do_not_fit():
    def parse(spec, data=EXAMPLES[0]):
        return outcome(lambda: run(tf.parse_single_example(data, spec)))

    return [
        parse({"n": tf.FixedLenFeature([5], tf.int64)}),
        parse({"n": tf.FixedLenFeature([4], tf.float32)}),
        parse({"n": tf.VarLenFeature(tf.string)}),
        parse({"n": tf.FixedLenFeature([None], tf.int64)}),
        parse({"n": tf.FixedLenSequenceFeature([3], tf.int64, True)}),
        parse({"n": tf.FixedLenSequenceFeature([], tf.int64)}),
        parse({"q": tf.FixedLenFeature([], tf.int64)}),
        parse({}),
    ]


def case_sequence_examples():
    data = [
        sequence({"id": [7]}, points=[[1.0, 2.0], [3.0, 4.0]], words=[[b"a", b"b"], [b"c"]]),
        sequence({"id": [8], "tags": [1, 2]}, points=[[5.0, 6.0]]),
    ]
    context = {"id": tf.FixedLenFeature([], tf.int64), "tags": tf.VarLenFeature(tf.int64)}
    lists = {
        "points": tf.FixedLenSequenceFeature([2], tf.float32),
        "words": tf.VarLenFeature(tf.string),
        "absent": tf.FixedLenSequenceFeature([], tf.int64, True),
    }
    lacking = {"absent": tf.FixedLenSequenceFeature([], tf.int64)}
    return [
        [seen(tf.parse_single_sequence_example(one, context, lists)) for one in data],
        seen(tf.io.parse_sequence_example(data, context, lists)),
        run(tf.parse_single_sequence_example(data[0], sequence_features=lacking)),
    ]


def case_decode_csv():
    defaults = [[0], [1.5], ["?"]]
    rows = ["1,2,a", " -3 , 1e3 , b ", ",,", '"4","","x,""y"""', "+1,2,a", "1.0,2,a", "1_0,2,a"]
    rows += ["1,inf,é", "1,1_0,a", "1,2", "1,2,a,", "", '1,2,a"b', '1,2,"a', "3000000000,1,a"]
    rows += ["1,0x10,a", "1, ,a", '1,2,"a\nb"', "1,2,a\r", "1,2f,a"]
    return [
        [run(tf.decode_csv(row, defaults)) for row in rows],
        seen(tf.decode_csv([["1;NA;x"], ['2;3;"']], [0, 7], ";", False, None, "NA", [0, 1])),
        run(tf.decode_csv(",1", [tf.constant([], tf.int64), np.float64(0)])),
        run(tf.decode_csv(tf.constant([], tf.string), defaults)),
    ]


def case_csv_dataset():
    name = write("a.csv", b'n,x,s\r\n1,,"a\nb"\r\n2,x,c\r\n3,4.5,\r\n4,1\r\n5,6,"q"')
    csv = tf.data.experimental.CsvDataset
    return [
        elements(csv(write("b.csv", b'1,5" nail\n2,ok\n3,"a"\n'), [0, ""])),
        elements(csv(name, [tf.int32, [0.5], "?"], header=True)),
        elements(csv(name, [tf.int64], header=True, select_cols=[0]).batch(3)),
    ]


def case_raw_bytes():
    return [
        seen(tf.decode_raw([b"\1\0\2\0", b"\0\1\0\0"], tf.int16)),
        run(tf.decode_raw(np.float32([1.5]).byteswap().tobytes(), tf.float32, False)),
        run(tf.decode_raw(b"", tf.uint8)),
        run(tf.decode_raw(b"abc", tf.int16)),
        run(tf.decode_raw([b"ab", b"abcd"], tf.uint8)),
        run(tf.decode_compressed([zlib.compress(b"abc")], "ZLIB")),
    ]


def case_serialized_tensors():
    values = [np.float32([[1, 2]]), np.int64(3), [b"a", b""], [True]]
    data = [tf.serialize_tensor(value) for value in values]
    sparse = tf.SparseTensor([[0, 1], [2, 0]], [1, 2], [3, 2])
    return [
        run(data),
        run([tf.parse_tensor(x, tf.constant(v).dtype) for x, v in zip(data, values)]),
        run(tf.parse_tensor(data[0], tf.int32)),
        run(tf.deserialize_many_sparse(tf.serialize_many_sparse(sparse), tf.int32)),
    ]


def case_whole_files():
    return [
        run(tf.write_file("new/a.bin", b"\0x")),
        run(tf.read_file("new/a.bin")),
        run(tf.read_file("absent")),
        run(tf.train.match_filenames_once("new/*")),
    ]


def case_record_files():
    log = []
    for kind in "", "GZIP", "ZLIB":
        with tf.python_io.TFRecordWriter("r", tf.python_io.TFRecordOptions(kind)) as writer:
            for record in b"one", b"", b"\0":
                writer.write(record)
        log.append(list(tf.python_io.tf_record_iterator("r", kind)))
        log.append(elements(tf.data.TFRecordDataset(["r", "r"], kind).batch(4)))
    return log, elements(tf.data.TextLineDataset(write("t", gzip.compress(b"a\nb")), "GZIP"))


def case_ready_made_pipelines():
    name = write("a.csv", b'n,big,x,s\n1,3000000000,,"a,b"\n2,1,0.5,\n3,1,NA,7\n')
    with tf.python_io.TFRecordWriter("r") as writer:
        for data in EXAMPLES:
            writer.write(data)
    make, spec = tf.data.experimental, {key: SPEC[key] for key in ("n", "s", "x")}
    once = {"num_epochs": 1, "shuffle": False}
    return [
        elements(make.make_csv_dataset(name, 2, label_name="n", na_value="NA", **once)),
        elements(make.make_csv_dataset(name, 3, select_columns=["s", 0], shuffle_seed=1), most=2),
        elements(make.make_batched_features_dataset("r", 2, spec, label_key="x", **once)),
    ]


def case_carriage_returns():
    log = []
    for data in b"a\rb\r", b"a\rb\nc\r\n\r":
        name = write(f"{len(data)}.txt", data)
        names = tf.FIFOQueue(1, tf.string)
        table = tf.contrib.lookup.index_to_string_table_from_file(name)
        log.append(elements(tf.data.TextLineDataset(name)))
        with started() as session:
            session.run(names.enqueue(name))
            session.run(names.close())
            log.append(drain(session, tf.TextLineReader().read(names)))
            log.append(session.run(table.lookup(tf.constant([0, 1, 2], tf.int64))))
    return log

import numpy as np
import tensorflow as tf
from pipelines.harness import elements, outcome, run, shapes, started, write
from tensorflow.python.ops import lookup_ops

L = tf.contrib.lookup


def words():
    return tf.constant([["b", "zebra"], ["é", "a"]])


def case_index_tables():
    name, ids = write("v.txt", "a\r\nb\né".encode()), tf.constant([2, 0, 9], tf.int64)
    numbers = L.index_table_from_tensor([5, 7], 3, dtype=tf.int32)
    found = [
        L.index_table_from_file(name).lookup(words()),
        L.index_table_from_file(name, 50, 2).lookup(words()),
        L.index_table_from_file(name, 50).size(),
        L.index_table_from_tensor(mapping=["a", "b"], default_value=7).lookup(words()),
        L.index_table_from_tensor(["a"], 9, hasher_spec=L.StrongHashSpec((1, 2))).lookup(words()),
        lookup_ops.index_table_from_tensor(["a", "b"], 1).lookup(tf.string_split(["b c", "a"])),
        numbers.lookup(tf.constant([7, 8, -1])),
        L.index_to_string_table_from_file(name).lookup(ids),
        L.index_to_string_table_from_tensor(["x"], "?").lookup(ids),
        L.IdTableWithHashBuckets(None, 5).lookup(words()),
    ]
    return shapes(found), run(found), len(tf.get_collection(tf.GraphKeys.ASSET_FILEPATHS))


def case_static_tables():
    pairs = tf.lookup.KeyValueTensorInitializer(["a", "b"], np.int64([1, 0]))
    name = write("t.tsv", b"a\t1.5\tx\nb\t-2\ty\n")
    columns = tf.lookup.TextFileInitializer(name, tf.string, 0, tf.float32, 1)
    table = tf.lookup.StaticHashTable(columns, 0.25)
    found = [table.lookup(words()), tf.lookup.StaticVocabularyTable(pairs, 4).lookup(words())]
    with tf.Session() as session:
        early = outcome(lambda: session.run(found))
        session.run(tf.tables_initializer())
        again = outcome(lambda: session.run(tf.tables_initializer()))
        return early, again, session.run(found), outcome(lambda: table.lookup(tf.constant(1)))


def case_bad_vocabularies():
    def load(data, **options):
        with tf.Graph().as_default():
            table = L.index_table_from_file(write("v", data), **options)
            return outcome(lambda: run(table.size()))

    return [
        load(b"a\n\nb\n"),
        load(b"a\na\n"),
        load(b"a\n", vocab_size=2),
        load(b"a\n", value_column_index=1),
        load(b"a\tb\n", key_column_index=0, value_column_index=1),
        load(b""),
    ]


def case_mutable_tables():
    log = []
    for table in (
        L.MutableHashTable(tf.string, tf.float32, [0.0, -1.0]),
        tf.lookup.experimental.DenseHashTable(tf.string, tf.float32, [0.0, -1.0], "", "$"),
    ):
        found = table.lookup(tf.constant(["a", "b", "c"]))
        with started() as session:
            session.run(table.insert(["a", "b"], [[1.0, 2.0], [3.0, 4.0]]))
            session.run(table.remove(tf.constant(["a"])))
            log.append([shapes(found), session.run([found, table.size()])])
    return log


def case_mutable_tables_are_saved():
    table = L.MutableHashTable(tf.int64, tf.string, "?", name="names")
    saver = tf.train.Saver()
    with started() as session:
        session.run(table.insert(tf.constant([4], tf.int64), ["four"]))
        path = saver.save(session, "./model")
    with started() as session:
        saver.restore(session, path)
        return tf.train.list_variables(path), session.run(table.export())


def case_table_in_a_map():
    table = L.index_table_from_tensor(["a", "b"])
    lines = tf.data.Dataset.from_tensor_slices(["a b c", "b"])
    ids = lines.map(lambda line: tf.cast(table.lookup(tf.string_split([line]).values), tf.int32))
    return elements(ids.padded_batch(2, [None]))

import gzip

import numpy as np
import tensorflow as tf
from pipelines.harness import drain, outcome, run, shapes, started, write
from pipelines.records import example


def steps(*fetches):
    with started(config=tf.ConfigProto(operation_timeout_in_ms=10000)) as session:
        return [outcome(lambda fetch=fetch: session.run(fetch)) for fetch in fetches]


def produced(build, most=40):
    with tf.Graph().as_default():
        fetches = build()
        with started() as session:
            coordinator = tf.train.Coordinator()
            threads = tf.train.start_queue_runners(session, coordinator)
            found = drain(session, fetches, most=most)
            coordinator.request_stop()
            return shapes(fetches), found, outcome(lambda: coordinator.join(threads))


def rows(*columns):
    return tf.train.slice_input_producer(columns, num_epochs=1, shuffle=False)


def case_fifo():
    queue = tf.FIFOQueue(9, [tf.int32, tf.string], [[2], []], ["n", "s"])
    many, rest = queue.dequeue_many(2), queue.dequeue_up_to(5)
    return [shapes(many), shapes(rest), queue.name, many["n"].name], steps(
        queue.enqueue_many({"n": np.arange(8).reshape(4, 2), "s": list("abcd")}),
        queue.enqueue({"n": tf.placeholder_with_default([1], None), "s": "e"}),
        queue.dequeue(),
        queue.dequeue_many(0),
        many,
        [queue.size(), queue.is_closed()],
        queue.close(),
        many,
        rest,
        rest,
        queue.enqueue({"n": [1, 2], "s": "e"}),
    )


def case_bad_arguments():
    queue = tf.FIFOQueue(2, tf.int32, shapes=[2])
    return [
        outcome(lambda: queue.enqueue([[1, 2, 3]])),
        outcome(lambda: queue.enqueue({"a": 1})),
        outcome(lambda: tf.FIFOQueue(2, tf.int32, [[None]])),
        outcome(lambda: tf.FIFOQueue(2, [tf.int32], [[1], [2]])),
        outcome(lambda: tf.train.batch([tf.placeholder(tf.int32, [None])], 2)),
        outcome(lambda: tf.train.string_input_producer([])),
        steps(tf.FIFOQueue(2, tf.int32).dequeue_many(1)),
    ]


def case_other_queues():
    shuffled = tf.RandomShuffleQueue(20, 3, tf.int32, [[]], seed=3)
    padding = tf.PaddingFIFOQueue(3, [tf.string, tf.float32], [[None], [1, None]])
    priority = tf.PriorityQueue(5, [tf.string], [[]])
    pair = [tf.FIFOQueue(2, tf.int32) for _ in range(2)]
    return steps(
        shuffled.enqueue_many([np.arange(8)]),
        shuffled.dequeue_many(5),
        shuffled.close(),
        shuffled.dequeue_up_to(5),
        padding.enqueue([["a"], [[1.0, 2.0]]]),
        padding.enqueue([["b", "c"], [[3.0]]]),
        padding.dequeue_many(2),
        priority.enqueue_many([[3, -1, 2], list("abc")]),
        priority.dequeue_many(3),
        tf.QueueBase.from_list(1, pair).enqueue(7),
        [queue.size() for queue in pair],
    )


def case_timeouts():
    queue, soon = tf.FIFOQueue(1, tf.int32), tf.RunOptions(timeout_in_ms=30)
    with started() as session:
        starved = outcome(lambda: session.run(queue.dequeue(), options=soon))
        session.run(queue.enqueue(1))
        blocked = outcome(lambda: session.run(queue.enqueue(2), options=soon))
        return starved, blocked, session.run(queue.dequeue())


def case_producers():
    def seeded():
        tf.set_random_seed(4)
        names = tf.train.string_input_producer(list("abcde"), 2)
        numbers = tf.train.slice_input_producer([np.arange(5), np.eye(5)[:, :2]], 2)
        return tf.train.batch([names.dequeue(), *numbers], 10)

    return [
        produced(seeded),
        produced(lambda: tf.train.range_input_producer(4, 2, seed=1).dequeue_many(4)),
        produced(lambda: tf.train.input_producer([[1], [2]], shuffle=False).dequeue(), most=3),
    ]


def case_names_summaries_and_seeds():
    tf.set_random_seed(1)
    key, _ = tf.WholeFileReader().read(tf.train.string_input_producer(["a"], 1))
    found = [tf.train.batch([key], 2), tf.train.shuffle_batch([key], 2, 9, 1), key]
    found += tf.local_variables() + tf.get_collection(tf.GraphKeys.SUMMARIES)
    return [item.name for item in found], steps(tf.random_uniform([2]))


def case_batches():
    def padded():
        (count,) = rows([1, 3, 2])
        return tf.train.batch({"r": tf.range(count), "n": count}, 2, dynamic_pad=True)

    def sparse():
        words = tf.string_split(rows(["a b", "c", "d e f"]))
        return tf.train.batch([words], 2, enqueue_many=True, allow_smaller_final_batch=True)

    def filtered():
        (number,) = rows(np.arange(9))
        return tf.train.maybe_batch([number], number % 3 > 0, 3)

    def bucketed():
        (count,) = rows([1, 5, 2, 1, 2])
        bucket = tf.contrib.training.bucket_by_sequence_length
        return bucket(count, [tf.range(count)], 2, [3], dynamic_pad=True)

    def prefetched():
        return tf.contrib.slim.prefetch_queue.prefetch_queue(rows([1, 2], [3, 4])).dequeue()

    def sorted_batch(make):
        return lambda: tf.sort(make([rows([1, 2, 3]), rows([4, 5, 6])]))

    return [
        *map(produced, (padded, sparse, filtered, bucketed, prefetched)),
        produced(lambda: tf.train.batch(rows(np.arange(7)), 5, capacity=2)),
        produced(lambda: tf.train.shuffle_batch(rows(np.arange(6)), 3, 20, 10, seed=2)),
        produced(sorted_batch(lambda sources: tf.train.batch_join(sources, 6))),
        produced(sorted_batch(lambda sources: tf.train.shuffle_batch_join(sources, 6, 4, 1))),
    ]


def case_readers():
    with tf.python_io.TFRecordWriter("r") as writer:
        for record in b"one", b"two":
            writer.write(record)
    text, raw = write("t", b"head\na\r\n\nb"), write("f", b"HabcdefgF")
    packed = write("z", gzip.compress(b"abcde"))

    def read(make, *names, count=None):
        def build():
            queue, reader = tf.train.string_input_producer(names, 1, False), make()
            return reader.read_up_to(queue, count) if count else reader.read(queue)

        return produced(build)

    return [
        read(lambda: tf.TextLineReader(1), text, write("empty", b""), text),
        read(tf.TextLineReader, text, text, count=3),
        read(tf.TFRecordReader, "r", "r"),
        read(lambda: tf.FixedLengthRecordReader(3, 1, 1), raw),
        read(lambda: tf.FixedLengthRecordReader(3, 1, 1, 2), raw),
        read(lambda: tf.FixedLengthRecordReader(2, hop_bytes=3), raw),
        read(lambda: tf.FixedLengthRecordReader(2, encoding="GZIP"), packed),
        read(tf.WholeFileReader, raw, text),
        read(tf.IdentityReader, "x", "y"),
    ]


def case_reader_counts():
    queue, reader = tf.FIFOQueue(5, tf.string), tf.TextLineReader()
    counts = reader.num_records_produced(), reader.num_work_units_completed()
    names, read = [write("t", b"a\n")] * 2 + ["absent"], reader.read(queue)
    return steps(queue.enqueue_many([names]), read, read, counts, read, reader.reset(), counts)


def case_staging_area():
    area = tf.contrib.staging.StagingArea([tf.float32], [[None]])
    return shapes(area.get()), steps(area.put([tf.ones(2)]), area.size(), area.get())


def case_slim_data_provider():
    slim, handlers = tf.contrib.slim, tf.contrib.slim.tfexample_decoder
    pixels = np.arange(6, dtype=np.uint8).reshape(1, 2, 3)
    sides = {key: [0.5, float(len(key))] for key in ("ymin", "xmin", "ymax", "xmax")}
    with tf.python_io.TFRecordWriter("r") as writer:
        writer.write(example(data=[run(tf.image.encode_png(pixels))], n=[1, 2], **sides))
        writer.write(example(data=[pixels.tobytes()], kind=[b"raw"], m=[5]))
    features = {key: tf.VarLenFeature(tf.float32) for key in sides}
    features.update({key: tf.VarLenFeature(tf.int64) for key in "nm"})
    features.update({key: tf.FixedLenFeature((), tf.string, "png") for key in ("data", "kind")})
    items = {
        "image": handlers.Image("data", "kind", [1, 2, 3]),
        "boxes": handlers.BoundingBox(),
        "n": handlers.BackupHandler(handlers.Tensor("n"), handlers.Tensor("m")),
    }
    decoder = handlers.TFExampleDecoder(features, items)
    dataset = slim.dataset.Dataset("r*", tf.TFRecordReader, decoder, 2, {})
    provide = slim.dataset_data_provider.DatasetDataProvider
    return produced(lambda: provide(dataset, 1, None, False, 1).get([*items, "record_key"]))

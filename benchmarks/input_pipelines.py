"""CPU microseconds for each element of some input pipelines, in batches of 100.

tf1compat run benchmarks/input_pipelines.py [NAME ...]
python benchmarks/input_pipelines.py [NAME ...]      # with TensorFlow 1.15's Python
"""

import os
import sys
import tempfile
import time

import numpy as np
import tensorflow as tf

Dataset = tf.data.Dataset
IMAGES = np.random.RandomState(0).randint(0, 255, (10000, 784)).astype(np.uint8)
LABELS = np.arange(len(IMAGES)) % 10
BATCH, WARM_UP, MEASURED = 100, 100, 50


def write_files():
    with tf.io.TFRecordWriter("records") as writer:
        for image, label in zip(IMAGES, LABELS):
            example = tf.train.Example()
            example.features.feature["x"].bytes_list.value.append(image.tobytes())
            example.features.feature["y"].int64_list.value.append(label)
            writer.write(example.SerializeToString())
    with open("words", "w") as file:
        file.writelines(" ".join(map(str, row[: 5 + row[0] % 30])) + "\n" for row in IMAGES)
    np.savetxt("table", IMAGES[:, :8], "%d", ",")


def parse(record):
    spec = {"x": tf.FixedLenFeature([], tf.string), "y": tf.FixedLenFeature([], tf.int64)}
    found = tf.parse_single_example(record, spec)
    image = tf.reshape(tf.decode_raw(found["x"], tf.uint8), [28, 28])
    return tf.to_float(image) / 255 - 0.5, tf.to_int32(found["y"])


def augment(image, label):
    image = tf.image.random_flip_left_right(tf.reshape(tf.to_float(image), [28, 28, 1]))
    return tf.image.per_image_standardization(tf.random_crop(image, [24, 24, 1])), label


def words():
    table = tf.contrib.lookup.index_table_from_tensor([str(number) for number in range(200)])
    lines = tf.data.TextLineDataset("words").repeat()
    ids = lines.map(lambda line: table.lookup(tf.string_split([line]).values))
    return ids.map(lambda x: (x, tf.size(x))).padded_batch(BATCH, ([None], []))


def slices():
    return Dataset.from_tensor_slices((IMAGES, LABELS))


def batched(dataset):
    return dataset.shuffle(1000).repeat().batch(BATCH)


def queued_records():
    _, record = tf.TFRecordReader().read(tf.train.string_input_producer(["records"]))
    return tf.train.shuffle_batch(parse(record), BATCH, 1000, 100)


PIPELINES = {
    "slices": lambda: batched(slices()),
    "map": lambda: batched(slices().map(lambda x, y: (tf.to_float(x) / 255, tf.one_hot(y, 10)))),
    "augment": lambda: batched(slices().map(augment)),
    "generator": lambda: batched(Dataset.from_generator(lambda: IMAGES, tf.uint8)),
    "records": lambda: batched(tf.data.TFRecordDataset("records").map(parse)),
    "csv": lambda: batched(
        tf.data.TextLineDataset("table").map(lambda x: tf.stack(tf.decode_csv(x, [[0.0]] * 8)))
    ),
    "words": words,
    "queued_slices": lambda: tf.train.batch(tf.train.slice_input_producer([IMAGES, LABELS]), BATCH),
    "queued_records": queued_records,
}


def measure(build):
    with tf.Graph().as_default(), tf.Session() as session:
        batch = build()
        session.run(tf.tables_initializer())
        if isinstance(batch, Dataset):
            iterator = batch.make_initializable_iterator()
            session.run(iterator.initializer)
            batch = iterator.get_next()
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        for count in WARM_UP, MEASURED:
            start = time.process_time()
            for _ in range(count):
                session.run(batch)
        spent = time.process_time() - start
        coordinator.request_stop()
        coordinator.join(threads)
    return spent / (MEASURED * BATCH) * 1e6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_files()
        for name in sys.argv[1:] or PIPELINES:
            print(f"{name:15} {measure(PIPELINES[name]):6.1f}", flush=True)

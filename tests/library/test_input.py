"""What recorded answers cannot show: threads, memory, compiled maps and damaged files."""

import csv
import gzip
import io
import os
import signal
import struct
import threading
import tracemalloc

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from pipelines.harness import drain, started
from pipelines.records import EXAMPLES, SPEC

from tf1compat.formats import checksums, records, text
from tf1compat.runtime import functions

D = tf.data.Dataset
PATIENCE = 60  # Seconds. Only a test that fails waits this long.


def next_of(dataset):
    return dataset.make_one_shot_iterator().get_next()


def everything(dataset):
    with tf.Session() as session:
        return drain(session, next_of(dataset), most=10_000)


def assert_threads_end(before):
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)
        assert not thread.is_alive(), thread


def test_prefetch_works_ahead_and_no_further():
    made, ahead = [], threading.Event()

    def numbers():
        for number in range(100):
            made.append(number)
            if number == 3:
                ahead.set()
            yield number

    before = set(threading.enumerate())
    with tf.Session() as session:
        assert session.run(next_of(D.from_generator(numbers, tf.int32).prefetch(3))) == 0
        assert ahead.wait(PATIENCE)
    assert_threads_end(before)
    assert made == [0, 1, 2, 3]


def test_parallel_calls_overlap_and_keep_their_order():
    meeting = threading.Barrier(3, timeout=PATIENCE)

    def slow(number):
        meeting.wait()
        return number

    before = set(threading.enumerate())
    assert everything(D.range(6).map(lambda x: tf.py_func(slow, [x], tf.int64), 3)) == [*range(6)]
    assert_threads_end(before)


def test_initializing_again_ends_the_old_threads():
    iterator = D.range(99).prefetch(1).prefetch(1).make_initializable_iterator()
    before = set(threading.enumerate())
    with tf.Session() as session:
        session.run(iterator.initializer)
        session.run(iterator.get_next())
        session.run(iterator.initializer)
        assert_threads_end(before)


def test_a_timeout_loses_no_element():
    go = threading.Event()
    slow = D.from_generator(lambda: (n for n in range(3) if n < 1 or go.wait(PATIENCE)), tf.int32)
    item = next_of(slow.prefetch(1).batch(3))
    with tf.Session() as session:
        with pytest.raises(tf.errors.DeadlineExceededError):
            session.run(item, options=tf.RunOptions(timeout_in_ms=50))
        go.set()
        assert session.run(item).tolist() == [0, 1, 2]


def test_an_interrupted_iterator_does_not_pass_for_finished():
    def interrupted():
        yield 1
        raise KeyboardInterrupt

    item = next_of(D.from_generator(interrupted, tf.int32).batch(2))
    with tf.Session() as session:
        with pytest.raises(KeyboardInterrupt):
            session.run(item)
        with pytest.raises(tf.errors.AbortedError, match="interrupted"):
            session.run(item)


def test_a_dataset_keeps_what_was_fed():
    source, rows = tf.placeholder(tf.float32, [2]), np.ones(2, np.float32)
    iterator = D.from_tensor_slices(source).make_initializable_iterator()
    with tf.Session() as session:
        session.run(iterator.initializer, {source: rows})
        rows[:] = 0
        assert session.run(iterator.get_next()) == 1


def test_maps_compiled_for_batches_give_the_same(monkeypatch):
    table = tf.constant([10.0, 20.0, 30.0])

    def convert(line):
        number = tf.string_to_number(line, tf.int32)
        return line, tf.gather(table, number) + tf.cond(number > 0, lambda: 1.0, lambda: 0.0), 7

    def results():
        lines = D.from_tensor_slices(["0", "2", "1", "5", "1", "1"])
        return str(everything(lines.map(convert).batch(2)))

    row_by_row = results()
    monkeypatch.setattr(functions, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(functions.Function, "__call__", counted := _counting())
    assert results() == row_by_row and "InvalidArgumentError" in row_by_row
    assert counted.calls == 2  # Only the batch with the bad index.


@pytest.mark.parametrize("axis", [0, 1, -1, -2])
def test_columns_are_stacked_for_a_whole_batch(monkeypatch, axis):
    def convert(line):
        a, b, c = tf.decode_csv(line, [[0]] * 3)
        return tf.stack([tf.stack([a, b]), tf.stack([c, c])], axis), tf.stack([a, 9])

    rows = D.from_tensor_slices(["1,2,3", "4,5,6", "7,8,0"]).map(convert).batch(3)
    row_by_row = str(everything(rows))
    monkeypatch.setattr(functions, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(functions.Function, "__call__", None)
    assert str(everything(rows)) == row_by_row


def _counting(original=functions.Function.__call__):
    def call(*arguments):
        call.calls += 1
        return original(*arguments)

    call.calls = 0
    return call


def test_each_row_of_a_compiled_batch_draws_its_own_numbers(monkeypatch):
    monkeypatch.setattr(functions, "_WORTH_COMPILING", 0)
    noisy = D.from_tensors(np.float64(0)).map(lambda x: x + tf.random_uniform([], dtype=x.dtype))
    assert len(np.unique(everything(noisy.repeat(40).batch(20)))) == 40


@pytest.mark.parametrize("worth_compiling", [0, 300, 10**9])
def test_seeded_maps_draw_in_order_wherever_they_are_loaded(monkeypatch, worth_compiling):
    def noisy(x):
        return tf.random_crop(x, [2], seed=1), tf.random_normal([3], seed=2), tf.random_shuffle(x)

    def results():
        with tf.Graph().as_default():
            tf.set_random_seed(3)
            rows = D.from_tensors(np.arange(9)).repeat(15).map(noisy)
            return everything(rows.skip(2).repeat(2).shuffle(7, 4).batch(4))

    monkeypatch.setattr(functions, "_WORTH_COMPILING", worth_compiling)
    found = results()
    monkeypatch.setattr(functions, "_is_timeless", lambda *_: False)
    for ours, in_order in zip(found, results(), strict=True):
        for a, b in zip(ours, in_order):
            np.testing.assert_allclose(a, b, 1e-5, 1e-6)


def test_a_map_is_compiled_once_that_pays(monkeypatch):
    monkeypatch.setattr(functions, "_WORTH_COMPILING", 500)
    monkeypatch.setattr(functions.Function, "__call__", counted := _counting())
    crops = D.from_tensors(np.arange(9)).repeat(200).map(lambda x: tf.random_crop(x, [2]))
    assert (np.diff(everything(crops.batch(4))) == 1).all()
    assert 0 < counted.calls < 100


@given(st.integers(0, 30), st.integers(1, 35), st.integers(0, 99))
def test_a_shuffle_is_a_permutation_within_its_buffer(count, size, seed):
    with tf.Graph().as_default():
        order = [int(x) for x in everything(D.range(count).shuffle(size, seed))]
    assert sorted(order) == [*range(count)]
    assert all(number < position + size for position, number in enumerate(order))


def test_reading_more_records_takes_no_more_memory(tmp_path):
    def peak(count):
        path = tmp_path / f"{count}.tfrecord"
        path.write_bytes(records.frame(bytes(10_000)) * count)
        data = tf.data.TFRecordDataset(str(path)).shuffle(10).batch(10).prefetch(2)
        total = data.reduce(0, lambda count, batch: count + tf.size(batch))
        with tf.Session() as session:
            tracemalloc.start()
            assert session.run(total) == count
            _, most = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return most

    assert peak(200) + 1_000_000 > peak(2000)


# Queues


def test_closing_a_session_ends_its_runners_and_blocked_runs():
    batch = tf.train.batch(tf.train.slice_input_producer([[1, 2, 3]]), 2, num_threads=2)
    starved, seen = tf.FIFOQueue(1, tf.int32), []
    with tf.control_dependencies([tf.py_func((waiting := threading.Event()).set, [], [])]):
        item = starved.dequeue()
    before, session = set(threading.enumerate()), tf.Session()
    tf.train.start_queue_runners(session)
    threading.Thread(target=lambda: seen.extend(drain(session, item, most=1))).start()
    session.run(batch)
    assert waiting.wait(PATIENCE)
    session.close()
    assert_threads_end(before)
    assert seen == ["CancelledError"]


def test_ctrl_c_reaches_a_blocked_dequeue_and_loses_nothing():
    queue = tf.FIFOQueue(3, tf.int32, [[]])
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    with tf.control_dependencies([queue.enqueue(1), tf.py_func(timer.start, [], [])]):
        pair = queue.dequeue_many(2)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with tf.Session() as session:
        with pytest.raises(KeyboardInterrupt):
            session.run(pair)
        signal.signal(signal.SIGINT, previous)
        assert session.run(queue.dequeue()) == 1


def test_many_threads_deliver_each_example_once():
    (number,) = tf.train.slice_input_producer([np.arange(100)], num_epochs=2, capacity=3)
    batch = tf.train.shuffle_batch([number], 7, 5, 2, 4, allow_smaller_final_batch=True)
    with started() as session:
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        assert sorted(np.concatenate(drain(session, batch))) == sorted([*range(100)] * 2)
        coordinator.request_stop()
        coordinator.join(threads)


def test_a_runner_reports_a_missing_file():
    _, line = tf.TextLineReader().read(tf.train.string_input_producer(["no such file"]))
    batch = tf.train.batch([line], 1)
    with tf.Session() as session:
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        assert drain(session, batch) == []
        with pytest.raises(tf.errors.NotFoundError, match="no such file"):
            coordinator.join(threads)


def test_pipelines_survive_a_meta_graph():
    rows = tf.train.batch(tf.train.slice_input_producer([[1, 2]], shuffle=False), 3)
    tf.add_to_collection("ends", rows)
    tf.add_to_collection("ends", next_of(D.range(9).map(lambda x: x * 2).skip(1).batch(2)))
    meta = tf.train.export_meta_graph()
    with tf.Graph().as_default(), tf.Session() as session:
        tf.train.import_meta_graph(meta, import_scope="copy")
        tf.train.start_queue_runners(session)
        assert [x.tolist() for x in session.run(tf.get_collection("ends"))] == [[1, 2, 1], [2, 4]]


# Files


@st.composite
def damaged(draw, data):
    position = draw(st.integers(0, len(data) - 1))
    changed = bytes([data[position] ^ draw(st.integers(1, 255))]) + data[position + 1 :]
    return data[:position] + draw(st.sampled_from([b"", changed]))


def read_until_error(dataset):
    item, found = next_of(dataset), []
    with tf.Session() as session:
        try:
            while True:
                found.append(session.run(item))
        except tf.errors.OpError as error:
            return found, error


FRAMED = b"".join(map(records.frame, EXAMPLES))


@pytest.mark.parametrize("kind", ["", "GZIP"])
@given(data=st.data())
def test_damaged_record_files_are_never_misread(tmp_path_factory, kind, data):
    path = tmp_path_factory.getbasetemp() / "damaged.tfrecord"
    path.write_bytes(data.draw(damaged(gzip.compress(FRAMED, mtime=0) if kind else FRAMED)))
    with tf.Graph().as_default():
        found, error = read_until_error(tf.data.TFRecordDataset(str(path), kind))
    assert found == EXAMPLES[: len(found)]
    if isinstance(error, tf.errors.OutOfRangeError):  # Cut between records, or in unread bytes.
        assert found == EXAMPLES or path.read_bytes() == b"".join(map(records.frame, found))
    else:
        assert isinstance(error, tf.errors.DataLossError) and str(path) in error.message


def test_a_lying_length_allocates_nothing(tmp_path):
    length = struct.pack("<Q", 2**60)
    (path := tmp_path / "lie").write_bytes(length + struct.pack("<I", checksums.masked_crc(length)))
    fixed = tf.data.FixedLengthRecordDataset(str(path), 2**60)
    for dataset in tf.data.TFRecordDataset(str(path)), fixed:
        _, error = read_until_error(dataset)
        assert isinstance(error, tf.errors.DataLossError) and str(path) in error.message


def test_damaged_examples_parse_or_are_refused():
    serialized, spec = tf.placeholder(tf.string, []), {k: SPEC[k] for k in ("n", "s", "pairs")}
    parsed, session = tf.parse_single_example(serialized, spec), tf.Session()

    @given(damaged(EXAMPLES[2]))
    def check(data):
        (result,) = drain(session, parsed, {serialized: data}, most=1)
        assert result == "InvalidArgumentError" or result["n"].shape == (2, 2)

    check()


@given(st.lists(st.lists(st.text('a,"\r\né '), min_size=2, max_size=4), max_size=4))
def test_csv_rows_come_back_as_python_wrote_them(tmp_path_factory, rows):
    path, buffer = tmp_path_factory.getbasetemp() / "rows.csv", io.StringIO()
    csv.writer(buffer).writerows(rows)
    path.write_bytes(buffer.getvalue().encode())
    found = [[x.decode() for x in text.split_fields(row)] for row in text.read_csv_rows(path)]
    assert found == rows


def test_files_as_windows_saves_them(tmp_path):
    (path := tmp_path / "词 表.txt").write_bytes(b"\xef\xbb\xbf1\r\n2\r\n")
    assert everything(tf.data.TextLineDataset(str(path))) == [b"1", b"2"]
    assert everything(tf.data.experimental.CsvDataset(str(path), [0])) == [(1,), (2,)]
    ids = tf.contrib.lookup.index_table_from_file(path).lookup(["2", "1"])
    assert started().run(ids).tolist() == [1, 0]


def test_a_bad_csv_field_is_named(tmp_path):
    (path := tmp_path / "a.csv").write_text("n\n1\nx\n")
    _, error = read_until_error(tf.data.experimental.CsvDataset(str(path), [0], header=True))
    assert f"Field 0 in record 3 of {path} is not a valid int32: x" in error.message

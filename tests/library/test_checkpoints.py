"""Saving and restoring when things go wrong. test_stored.py has the formats themselves."""

import errno
import os
import resource
import shutil
import signal
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cramjam
import jax
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from tf1compat.formats import checkpoints, protos, tables
from tf1compat.formats.checksums import masked_crc
from tf1compat.formats.slices import Slice


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Model:
    def __init__(self, size=3, **options):
        self.v = tf.Variable(np.zeros(size, np.float32), name="v")
        self.saver, self.session = tf.train.Saver(**options), tf.Session()

    def save(self, number, path="out/m", **options):
        self.v.load(np.full(self.v.shape.as_list(), number), self.session)
        return self.saver.save(self.session, path, **options)

    def latest(self, folder="out"):
        self.saver.restore(self.session, tf.train.latest_checkpoint(folder))
        return self.session.run(self.v)[0]


def test_saving_and_restoring_compile_nothing(monkeypatch):
    monkeypatch.setattr(jax, "jit", None)
    model = Model()
    model.save(4, Path("new/folder/m"))
    assert model.latest("new/folder") == 4


@pytest.mark.parametrize("step", [None, 2])
def test_a_save_that_dies_between_any_two_steps_leaves_a_whole_checkpoint(step, monkeypatch):
    model, replace, moments = Model(max_to_keep=1), os.replace, []
    model.save(1)

    def copy_then(change):
        def changed(*paths):
            moments.append(shutil.copytree("out", f"moment{len(moments)}"))
            change(*paths)

        return changed

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copy_then(replace))
        patch.setattr(os, "remove", copy_then(os.remove))
        model.save(2, global_step=step)
    found = [model.latest(folder) for folder in moments]
    assert found == sorted(found) and set(found) == {1, 2}
    for folder in moments:
        model.save(3, f"{folder}/m", write_meta_graph=False)
        assert model.latest(folder) == 3


@pytest.mark.parametrize("options", [{}, {"write_version": 1}])
def test_a_full_disk_leaves_the_checkpoint_that_it_would_overwrite(options):
    model = Model(size=10_000, **options)
    model.save(1)
    before, limits = sorted(os.listdir("out")), resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(tf.errors.ResourceExhaustedError, match="out/m"):
            model.save(2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (model.latest(), sorted(os.listdir("out"))) == (1, before)


def test_a_meta_graph_that_cannot_be_written_does_not_stop_a_save(monkeypatch, caplog):
    def fail(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr("tf1compat.graph.export.graph_def", fail)
    model = Model()
    model.save(5)
    assert model.latest() == 5 and "out/m.meta" in caplog.text


def test_one_checkpoint_is_kept_for_every_interval(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.time", lambda: clock[0])
    model = Model(max_to_keep=1, keep_checkpoint_every_n_hours=1)
    for minutes in range(0, 200, 25):
        clock[0] = minutes * 60.0
        model.save(0, global_step=minutes, write_meta_graph=False)
    assert {path.stem for path in Path("out").glob("*.index")} == {"m-75", "m-125", "m-175"}


def test_two_spellings_of_a_path_are_one_checkpoint():
    model = Model(max_to_keep=1)
    model.save(1, "out/m")
    model.save(2, "./out/m")
    assert model.latest() == 2


@pytest.mark.parametrize(
    "recorded", ["/gone/m-1", r"C:\\Users\\张\\run\\m-1", r".\\m-1", r"..\\elsewhere\\m-1"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_folder_that_came_from_elsewhere(recorded, encoding):
    model = Model()
    model.save(7, global_step=1, write_meta_graph=False)
    Path("out/checkpoint").write_text(f'model_checkpoint_path: "{recorded}"\r\n', encoding)
    assert model.latest() == 7


def test_init_from_checkpoint_maps_scopes_and_partitions():
    table = np.arange(10, dtype=np.float32).reshape(5, 2)
    with tf.Graph().as_default(), tf.Session() as session:
        tf.Variable(table, name="old/table"), tf.Variable(3.0, name="old/b")
        session.run(tf.global_variables_initializer())
        tf.train.Saver().save(session, "out/m")
    parts = tf.get_variable("new/table", [5, 2], partitioner=tf.fixed_size_partitioner(2))
    b, other = tf.get_variable("new/b", [], use_resource=True), tf.Variable(0.0)
    tf.train.init_from_checkpoint("out", {"old/": "new/", "old/b": other})
    with pytest.raises(ValueError, match="doesn't match with shape"):
        tf.train.init_from_checkpoint("out", {"old/table": other})
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        assert session.run([b, other]) == [3, 3]
        np.testing.assert_array_equal(np.concatenate(session.run(list(parts))), table)


def test_a_restore_names_the_variable_whose_shape_differs():
    with tf.Graph().as_default():
        Model(size=2).save(1)
    with pytest.raises(tf.errors.InvalidArgumentError, match="variable v"):
        Model(size=3).latest()


def test_a_resource_variable_keeps_its_shape():
    with tf.Graph().as_default():
        Model(size=2).save(1)
    tf.get_variable("v", [3], use_resource=True)
    with pytest.raises(tf.errors.InvalidArgumentError, match="mismatch"):
        tf.train.Saver().restore(tf.Session(), "out/m")


# Damage


def contents(prefix):
    checkpoint = checkpoints.Checkpoint(prefix)
    return {name: checkpoint.read(name).tolist() for name in checkpoint.tensors}


@pytest.mark.parametrize("write", [checkpoints.write, checkpoints.write_old])
def test_every_cut_and_every_changed_byte_is_noticed_or_harmless(write):
    pieces = [
        ("text", Slice.whole([2]), np.array([b"ab", b""], object)),
        ("v", Slice.parse("3 0,2"), np.array([1.0, 2.0])),
        ("v", Slice.parse("3 2,1"), np.array([3.0])),
    ]
    write("m", [checkpoints.Piece(*piece) for piece in pieces])
    for path in list(Path().glob("m*")):
        whole = path.read_bytes()
        for at in range(len(whole)):
            for data in whole[:at], whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]:
                path.write_bytes(data)
                try:
                    assert contents("m") == {"text": [b"ab", b""], "v": [1, 2, 3]}
                except tf.errors.DataLossError as error:
                    assert path.name in error.message
        path.write_bytes(whole)


@pytest.mark.parametrize(
    "lie",
    [
        {"dtype": 1, "size": 1 << 33, "shape": {"dim": [{"size": 1 << 31}]}},
        {"dtype": 7, "size": 4, "shape": {"dim": [{"size": 1 << 31}]}},
        {"dtype": 7, "size": -1},
        {"dtype": 1, "shape": {"dim": [{"size": 1 << 31}]}, "slices": [{"extent": [{}]}]},
    ],
)
def test_a_length_that_lies_allocates_nothing(lie):
    rows = {b"": protos.BundleHeaderProto(num_shards=1), b"v": protos.BundleEntryProto(**lie)}
    with open("m.index", "wb") as file:
        tables.write_table(file, ((key, row.SerializeToString()) for key, row in rows.items()))
    Path("m.data-00000-of-00001").write_bytes(b"1234")
    tracemalloc.start()
    try:
        with pytest.raises(tf.errors.DataLossError, match=r"m\.(data|index)"):
            contents("m")
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_tables_of_many_blocks_and_compressed_ones(monkeypatch):
    def write_compressed(file, items):
        with open("block", "w+b") as plain:
            write_plain(plain, items)
        block = bytes(cramjam.snappy.compress_raw(Path("block").read_bytes()[:-5])) + b"\1"
        place = tables.varint(file.tell()) + tables.varint(len(block) - 1)
        file.write(block + masked_crc(block).to_bytes(4, "little"))
        return place

    rows, write_plain = {b"%03d" % n: bytes([n]) * 50_000 for n in range(20)}, tables._write_block
    monkeypatch.setattr(tables, "_write_block", write_compressed)
    with open("table", "wb") as file:
        tables.write_table(file, rows.items())
    table = tables.Table("table")
    assert dict(table.items()) == {key: table.get(key) for key in rows} == rows
    assert table.get(b"0055") is table.get(b"999") is None


@given(st.lists(st.integers(-1, 2**62), min_size=2, max_size=2))
def test_slice_keys_sort_as_their_numbers(starts):
    low, high = (Slice((1,), ((start, 1),)).key("v") for start in sorted(starts))
    assert low <= high and (low == high) == (starts[0] == starts[1])


def test_threads_may_save_under_one_prefix(tmp_path):
    count = tf.Variable(7)
    saver, session, prefix = tf.train.Saver(), tf.Session(), str(tmp_path / "model")
    session.run(count.initializer)
    with ThreadPoolExecutor(4) as pool:
        [*pool.map(lambda _: saver.save(session, prefix, write_meta_graph=False), range(100))]
    assert tf.train.load_variable(prefix, "Variable") == 7

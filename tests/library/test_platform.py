"""tf.app, tf.flags, tf.logging, tf.test and the list of devices."""

import logging
import pickle

import jax
import numpy as np
import tensorflow as tf
from launching import command, write
from tensorflow.python.client import device_lib

APP = """
    import tensorflow as tf
    flags = tf.app.flags
    flags.DEFINE_integer(flag_name="steps", default_value=1, docstring="How long to train.")
    flags.DEFINE_string("log_dir", "logs", "")
    flags.DEFINE_bool("train", True, "")
    flags.DEFINE_list("sizes", "1,2", "")
    print(flags.FLAGS.steps)
    def main(argv):
        print(argv[1:], flags.FLAGS.log_dir, flags.FLAGS.train, flags.FLAGS.sizes)
        tf.logging.info("step %d", 7)
        return 4
    tf.app.run()"""


def test_flags_are_parsed_on_first_use_and_main_gets_the_rest(tmp_path):
    write(tmp_path, {"a.py": APP})
    args = "--steps", "5", "--notrain", "--log_dir=x", "--unknown", "file"
    done = command(tmp_path, "run", "a.py", *args, status=4)
    assert done.stdout == "5\n['--unknown', 'file'] x False ['1', '2']\n"
    assert "a.py:10] step 7" in done.stderr
    assert "How long to train." in command(tmp_path, "run", "a.py", "--help", status=1).stdout


def test_main_runs_a_files_tests_and_reports_a_failure(tmp_path):
    script = """
        import tensorflow as tf
        class T(tf.test.TestCase):
            def test_wrong(self): self.assertAllEqual([1], [2])
        tf.test.main()"""
    write(tmp_path, {"a.py": script})
    assert "failures=1, skipped=1" in command(tmp_path, "run", "a.py", status=1).stderr


def test_logging_by_count(caplog):
    with caplog.at_level(logging.INFO, "tensorflow"):
        for step in range(5):
            tf.logging.log_every_n(tf.logging.INFO, "every %d", 3, step)
            tf.logging.log_first_n(tf.logging.INFO, "first %d", 1, step)
    assert caplog.messages == ["every 0", "first 0", "every 3"]


def test_the_devices_are_those_of_jax():
    has_gpu = jax.default_backend() == "gpu"
    assert tf.test.is_gpu_available() == bool(tf.test.gpu_device_name()) == has_gpu
    assert bool(tf.config.experimental.list_physical_devices("GPU")) == has_gpu
    assert device_lib.list_local_devices()[0].name == "/device:CPU:0"


def test_a_vocabulary_loads_under_tensorflows_class_names(tmp_path):
    processor = tf.contrib.learn.preprocessing.VocabularyProcessor(3).fit(["a b"])
    theirs = b"tensorflow.contrib.learn.python.learn.preprocessing.text"
    saved = pickle.dumps(processor, 0).replace(type(processor).__module__.encode(), theirs)
    (tmp_path / "theirs").write_bytes(saved)
    processor.save(tmp_path / "ours")
    for name in ("theirs", "ours"):
        assert next(processor.restore(tmp_path / name).transform(["b c a"])).tolist() == [2, 0, 1]


class TestTheTestCase(tf.test.TestCase):
    def test_seeds_and_sessions(self):
        self.assertEqual(np.random.rand(), 0.18463433217903202)
        v = tf.Variable(2.0)
        with self.test_session():
            v.initializer.run()
        with self.cached_session():
            self.assertAllClose({"a": [v * 2, [1, 2]]}, {"a": [4, [1, 2]]})
        with self.session(), self.assertRaisesOpError("uninitialized"):
            self.evaluate(v)

    def test_assertions_pass_and_fail(self):
        half = np.float16([1])
        for assertion, right, wrong in [
            (self.assertAllClose, ([1, np.nan], [1 + 1e-7, np.nan]), ([1, 1], 1)),
            (self.assertAllEqual, ([[1], [2, 3]], [[1], [2, 3]]), ([b"a"], ["a"])),
            (self.assertAllCloseAccordingToType, (half, [1.0005]), ([1.0], [1.0005])),
            (self.assertNotAllClose, (1, 2), (1, 1)),
            (self.assertAllInRange, ([1, 2], 1, 2), ([1, 2], 1, 2, True)),
            (self.assertAllInSet, ([1], {1, 2}), ([3], {1, 2})),
            (self.assertArrayNear, ([1], [1.1], 0.2), ([1], [1.3], 0.2)),
            (self.assertDeviceEqual, ("/cpu:0", "/device:CPU:0"), ("/cpu:0", "/gpu:0")),
            (self.assertProtoEquals, ("step: 1", tf.Event(step=1)), ("step: 2", tf.Event())),
        ]:
            assertion(*right)
            self.assertRaises(AssertionError, assertion, *wrong)

    def test_a_failure_in_a_thread_reaches_the_test(self):
        thread = self.checkedThread(lambda: 1 / 0)
        thread.start()
        self.assertRaisesRegex(AssertionError, "division by zero", thread.join)

    def test_the_gradient_checker_finds_a_wrong_gradient(self):
        x = tf.placeholder(tf.float64, [2])
        with self.session():
            self.assertLess(tf.test.compute_gradient_error(x, [2], x * x, [2]), 1e-9)
            self.assertNear(
                tf.test.compute_gradient_error(x, [2], tf.stop_gradient(x), [2]), 1, 1e-9
            )


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    write(tmp_path, {"a.csv": "\ufeff2,2,x,y\r\n1.5,2,0\r\n3,4,1\r\n\r\n".encode()})
    table = tf.contrib.learn.datasets.base.load_csv_with_header(tmp_path / "a.csv", int, np.float32)
    assert (table.data.tolist(), table.target.tolist()) == ([[1.5, 2], [3, 4]], [0, 1])

"""Time and peak memory of checkpoints and TFRecord files.

    tf1compat run benchmarks/files.py [MEGABYTES]    Or TensorFlow 1.15's Python, for its figures.

Each row is measured in a process of its own. Memory is the peak beyond that of an idle session.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

VARIABLES, MEGABYTE = 32, 1 << 20


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / MEGABYTE


def prepare(tf, session, task, path, megabytes):
    """Returns what to time."""
    import numpy as np

    if task == "records":
        with tf.python_io.TFRecordWriter(path) as writer:
            for _ in range(megabytes * 256):
                writer.write(bytes(4096))
        return lambda: sum(1 for _ in tf.python_io.tf_record_iterator(path))
    size = megabytes * MEGABYTE // 4 // VARIABLES
    variables = [tf.get_variable(f"v{i}", [size]) for i in range(VARIABLES)]
    saver = tf.train.Saver()
    for number, variable in enumerate(variables if task != "restore" else ()):
        variable.load(np.full(size, number, np.float32), session)
    return lambda: (saver.save if task == "save" else saver.restore)(session, path)


def measure(task, path, megabytes):
    import tensorflow as tf

    tf.logging.set_verbosity(tf.logging.ERROR)
    with tf.Session() as session:
        session.run(tf.constant(0))
        idle = peak_megabytes()
        action = prepare(tf, session, task, path, int(megabytes))
        start, cpu = time.perf_counter(), time.process_time()
        action()
        seconds = f"{time.perf_counter() - start:6.2f} s {time.process_time() - cpu:6.2f} s of CPU"
        print(f"{task:14}{megabytes:>6} MB {seconds} {peak_megabytes() - idle:6.0f} MB of memory")


def main(megabytes=1024):
    launcher = ["-m", "tf1compat", "run"] if "tf1compat" in sys.modules else ["-W", "ignore"]
    rows = [(task, megabytes) for task in ("save", "restore", "restore again")]
    rows += [("records", int(megabytes) // 20), ("records", int(megabytes) // 20 * 10)]
    with tempfile.TemporaryDirectory() as folder:
        for task, size in rows:
            arguments = [__file__, task, os.path.join(folder, "file"), str(size)]
            subprocess.run([sys.executable, *launcher, *arguments], check=True)


if __name__ == "__main__":
    (measure if len(sys.argv) > 2 else main)(*sys.argv[1:])

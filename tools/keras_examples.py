"""Runs the example scripts of Keras 2.2.4's repository, seeded, up to their first batches.

    $TF115 tools/keras_examples.py record KERAS_REPO ANSWERS [--tf-keras]
    tf1compat run tools/keras_examples.py check KERAS_REPO ANSWERS [--tf-keras]

`--tf-keras` gives the scripts `tf.keras` where they import `keras`. The data are random.
"""

import argparse
import contextlib
import importlib
import io
import json
import random
import runpy
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np
import tensorflow as tf

SCRIPTS = """addition_rnn antirectifier imdb_cnn imdb_fasttext lstm_stateful mnist_cnn
mnist_denoising_autoencoder mnist_hierarchical_rnn mnist_mlp mnist_siamese""".split()
PARTS = "backend datasets initializers layers models optimizers preprocessing utils".split()
BATCHES, COMPARED, TOLERANCE = 12, 4, 1e-3


class EnoughError(Exception):
    pass


def images():
    draw = np.random.RandomState(0).randint
    return [(draw(0, 256, (n, 28, 28), np.uint8), draw(0, 10, n)) for n in (60000, 10000)]


def reviews(num_words):
    draw = np.random.RandomState(0).randint
    return 2 * [(draw(1, num_words, (500, 100)).tolist(), draw(0, 2, 500))]


def first_batches(keras, script):
    """The first losses, and the median seconds of a step."""
    losses, times, fit = [], [], keras.models.Model.fit

    def note(batch, logs):
        losses.append(float(logs["loss"]))
        times.append(time.perf_counter())
        if len(losses) == BATCHES:
            raise EnoughError

    def watched_fit(*arguments, **options):
        options["callbacks"] = [keras.callbacks.LambdaCallback(on_batch_end=note)]
        return fit(*arguments, **options)

    keras.backend.clear_session()
    for seed in (random.seed, np.random.seed, tf.set_random_seed):
        seed(0)
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.object(keras.models.Model, "fit", watched_fit))
        stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        stack.enter_context(contextlib.suppress(EnoughError))
        runpy.run_path(str(script), run_name="__main__")
    return losses[:COMPARED], float(np.median(np.diff(times)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["record", "check"])
    parser.add_argument("repo", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--tf-keras", action="store_true")
    options = parser.parse_args()
    if options.tf_keras:
        sys.modules.update({f"keras.{part}": getattr(tf.keras, part) for part in PARTS})
        sys.modules["keras"] = tf.keras
    keras = importlib.import_module("keras")
    keras.datasets.mnist.load_data, keras.datasets.imdb.load_data = images, reviews
    found = {name: first_batches(keras, options.repo / f"examples/{name}.py") for name in SCRIPTS}
    if options.command == "record":
        options.answers.write_text(json.dumps(found))
        return 0
    errors = []
    for name, (expected, theirs) in json.loads(options.answers.read_text()).items():
        losses, ours = found[name]
        errors.append(np.abs(np.divide(losses, expected) - 1).max())
        print(f"{name:30} error {errors[-1]:.0e}, {ours * 1e3:.1f} ms against {theirs * 1e3:.1f}")
    return int(not max(errors) < TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())

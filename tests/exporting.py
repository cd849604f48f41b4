"""Exporting inside the tests' own process, which spares them the start-up of another."""

import runpy
import sys
from unittest import mock

import jax
import pytest
import tensorflow as tf

from tf1compat.migrate.export import capture, project


def export(folder, fetches, feeds=None, session=None):
    """Returns the source of model.py."""
    if session is None:
        session = tf.Session()
        session.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
    project.write([capture.as_run(session, fetches, feeds)], folder, "test.py")
    return (folder / "model.py").read_text("utf-8")


def export_program(folder, start, **choice):
    """Returns the source of model.py."""
    capture.Watcher(lambda runs: project.write(runs, folder, "tf1.py"), **choice).watch(start)
    return (folder / "model.py").read_text("utf-8")


def run_in(folder, script="test_parity.py", name="__main__"):
    with mock.patch.object(sys, "path", [str(folder), *sys.path]):
        try:
            return runpy.run_path(str(folder / script), run_name=name)
        finally:
            for module in ("model", "arrays", "checkpoints"):
                sys.modules.pop(module, None)


@pytest.fixture(autouse=True)
def quick_compiles():
    """Nearly all of these tests' time would go to optimizing code that runs once."""
    jax.config.update("jax_disable_most_optimizations", True)
    yield
    jax.config.update("jax_disable_most_optimizations", False)

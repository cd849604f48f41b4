"""The programs in migration_examples/ run, and their committed ports are current and right."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from exporting import export_program, quick_compiles, run_in  # noqa: F401

from tf1compat.migrate.export.shipped.arrays import flatten, load

EXAMPLES = Path(__file__).parents[2] / "migration_examples"
PRINTS = {
    "basics": "restored y [[13.0, 11.0]]",
    "linear_regression": "slope 2.98, intercept -0.51",
    "softmax": "test accuracy 0.9",
    "cnn": "test accuracy 0.9",
    "char_rnn": "the graph is built once and then run many times.",
    "block_by_block": "loss 0.0",
    "transformer": "reversed [4, 3, 2, 1]",
    "gan": "mean of the samples",
}


def start(name, script="tf1.py"):
    with tf.Graph().as_default():
        runpy.run_path(str(EXAMPLES / name / script), run_name="__main__")


@pytest.mark.parametrize("name", sorted(path.parent.name for path in EXAMPLES.glob("*/tf1.py")))
def test_example(name, tmp_path, capsys):
    start(name)
    assert PRINTS[name] in capsys.readouterr().out
    fresh, committed = tmp_path / "port", EXAMPLES / name / "port"
    export_program(fresh, lambda: start(name), takes_all=name == "gan")
    for path in fresh.iterdir():
        if path.suffix != ".npz":
            assert path.read_text() == (committed / path.name).read_text(), "export it again"
            continue
        old, new = (flatten(load(folder / path.name)) for folder in (committed, fresh))
        assert old.keys() == new.keys()
        # Trials that start after some training differ by more from one machine to the next.
        for key in (key for key in new if path.stem != "expected" or "/values/start/" in key):
            np.testing.assert_allclose(old[key], new[key], rtol=1e-3, atol=1e-4, err_msg=key)
    run_in(committed)


def test_the_port_by_blocks_matches_at_each_stage(capsys):
    start("block_by_block", "by_hand.py")
    printed = capsys.readouterr().out
    assert "same loss: True" in printed and "The port matches the graph" in printed


def test_the_ports_are_short_and_pass_ruff():
    assert len((EXAMPLES / "softmax/port/model.py").read_text().splitlines()) < 80
    for command in (["check", "--select", "B,E,F,I,W"], ["format", "--check"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--isolated", "--no-cache"]
        subprocess.run([*ruff, *EXAMPLES.glob("*/port/model.py")], check=True)

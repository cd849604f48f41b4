"""What can be checked of GPUs and TPUs without one."""

import os
import re

import jax
import numpy as np
import pytest
import tensorflow as tf

from tf1compat.graph import platforms
from tf1compat.runtime import executable, settings


def draws():
    x = tf.placeholder(tf.float32, [3, 4])
    samplers = tf.random_uniform, tf.random_normal, tf.truncated_normal
    found = [x + sample([3, 4], seed=1) for sample in samplers]
    found += [tf.nn.dropout(x, 0.5, seed=2), x + tf.random.stateless_normal([3, 4], [1, 2])]
    found += [x[0, 0] + tf.random_gamma([2], 2.0, seed=3), tf.multinomial(x, 5, seed=4)]
    return tf.Session().run([*found, tf.random_shuffle(x * 2)], {x: np.ones([3, 4])})


@pytest.mark.parametrize("platform", ["cuda", "tpu"])
def test_random_ops_lower_for_it_and_draw_the_same(platform, monkeypatch):
    expected, texts = draws(), []

    def lowered(traced):
        texts.append(traced.lower(lowering_platforms=(platform,)).as_text())
        return traced.lower().compile()

    monkeypatch.setattr(jax, "default_backend", lambda: platform.replace("cuda", "gpu"))
    monkeypatch.setattr(executable, "_compiled", lowered)
    with tf.Graph().as_default():
        for got, want in zip(draws(), expected):
            np.testing.assert_allclose(got, want, atol=2e-6)
    assert texts
    if platform == "tpu":
        assert not re.search(r"f64|bitcast_convert.*i64", "\n".join(texts))


def test_a_session_without_gpus_computes_on_the_cpu(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    seen = tf.py_func(platforms.platform, [], tf.string)
    assert tf.Session(config=tf.ConfigProto(device_count={"GPU": 0})).run(seen) == b"cpu"
    assert tf.Session().run(seen) == b"gpu"


@pytest.mark.parametrize("given", [{}, {"XLA_PYTHON_CLIENT_MEM_FRACTION": "0.9"}])
def test_one_variable_holds_the_share_of_memory(given, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(given))
    settings.apply_gpu_options(tf.GPUOptions(per_process_gpu_memory_fraction=0.5))
    assert os.environ == (given or {"XLA_CLIENT_MEM_FRACTION": "0.5"})


def test_memory_can_still_grow_after_the_devices_were_listed(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    tf.config.experimental.list_physical_devices("GPU")
    assert os.environ == {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}

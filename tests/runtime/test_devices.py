"""`--devices N` gives the numbers of one device, in one process or in several."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest

SCRIPT = """
import json
import numpy as np, tensorflow as tf
from tf1compat.runtime import executable, programs
programs.Program.is_worth_compiling = lambda *_: True
steps = []
executable._compiled = lambda traced: steps.append(traced.lower().compile()) or steps[-1]

x, data = tf.placeholder(tf.float32, [None, 3]), np.random.RandomState(0).rand(15, 3)
w, unseeded = tf.Variable(tf.random_normal([3, 4], seed=1)), tf.Variable(tf.random_normal([]))
hidden = tf.nn.dropout(tf.matmul(x - tf.reduce_mean(x, 0), w), rate=0.25, seed=2)
loss = tf.reduce_mean(tf.square(hidden - 1))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    runs = [session.run([hidden, train], {x: rows})[0] for rows in (data[:8], data[8:]) * 2]
    split = all("all-reduce" in step.as_text() for step in steps)
    numbers = np.concatenate([*runs, session.run(w)]).tolist()
    print(json.dumps([numbers, split, float(session.run(unseeded))]))
"""


def start(script, devices, **environment):
    command = [sys.executable, "-m", "tf1compat", "run", "--devices", str(devices), script]
    return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE)


def printed(process):
    try:
        return json.loads(process.communicate(timeout=300)[0].splitlines()[-1])
    finally:
        process.kill()


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("devices") / "script.py"
    path.write_text(SCRIPT)
    return path


@pytest.fixture(scope="module")
def on_one_device(script):
    return printed(start(script, 1))[0]


def test_several_devices(script, on_one_device):
    numbers, split, _ = printed(start(script, 4))
    assert split
    np.testing.assert_allclose(numbers, on_one_device, atol=1e-5)


def test_two_processes(script, on_one_device):
    with socket.create_server(("127.0.0.1", 0)) as free:
        cluster = {"JAX_COORDINATOR_ADDRESS": f"127.0.0.1:{free.getsockname()[1]}"}
    processes = [start(script, 2, JAX_NUM_PROCESSES="2", JAX_PROCESS_ID=i, **cluster) for i in "01"]
    first, second = map(printed, processes)
    assert first == second
    assert first[1]
    np.testing.assert_allclose(first[0], on_one_device, atol=1e-5)

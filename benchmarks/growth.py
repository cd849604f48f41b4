"""How time grows with the graph, and memory with a long run. Use `tf1compat run` on this file."""

import gc
import time

import numpy as np
import tensorflow as tf

from tf1compat.runtime.call import Call


def model(layers=2):
    h = x = tf.placeholder(tf.float32, [None, 4])
    for _ in range(layers):
        h = tf.layers.dense(h, 4, tf.tanh)
    return x, tf.train.AdamOptimizer().minimize(tf.reduce_mean(h))


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def megabytes():
    gc.collect()
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS")) // 1024


def watch(label, count, action):
    readings = []
    for index in range(1, count + 1):
        action(index)
        if index % (count // 5) == 0:
            readings.append(megabytes())
    print(f"{count} {label}: MB after each fifth {readings}", flush=True)


def use_a_new_graph(_):
    with tf.Graph().as_default():
        x, w = tf.placeholder(tf.float32, [None]), tf.Variable(tf.ones([10000]))
        train = tf.train.GradientDescentOptimizer(0.1).minimize(x[0] * w[0])
        started().run(train, {x: [1]})


def main():
    x, train = model()
    session = started()
    watch("steps", 200_000, lambda _: session.run(train, {x: np.ones((8, 4))}))
    watch("shapes", 5000, lambda rows: session.run(train, {x: np.ones((rows, 4))}))
    watch("graphs and sessions", 1000, use_a_new_graph)
    for layers in (30, 300, 3000):
        with tf.Graph().as_default() as graph:
            start = time.perf_counter()
            x, train = model(layers)
            built = time.perf_counter()
            Call(graph, train, [x])
            planning = time.perf_counter() - built
            print(
                f"{graph.version} ops: built in {built - start:.2f} s, planned in {planning:.2f} s"
            )


if __name__ == "__main__":
    main()

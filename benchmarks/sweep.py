"""Time heavy ops on shapes drawn from those of real models, and list the worst against TensorFlow.

    TF115_PYTHON benchmarks/sweep.py record times.json
    tf1compat run benchmarks/sweep.py check times.json [--only REGEX]

A time is that of one run of the op's value and its gradients, on variables, after the first.
"""

import argparse
import json
import math
import random
import re
import time

import numpy as np
import tensorflow as tf

MOST_WORK = 1.5e9  # Multiplications in a convolution's value.


def floats(*shape):
    return tf.Variable(np.random.rand(*shape).astype(np.float32))


def integers(limit, *shape, ordered=False):
    values = np.random.randint(limit, size=shape).astype(np.int32)
    return tf.Variable(np.sort(values) if ordered else values)


def sparse(rows, columns, count):
    indices = np.unique(np.random.randint([rows, columns], size=(count, 2)), axis=0)
    return tf.SparseTensor(tf.Variable(indices), floats(len(indices)), [rows, columns])


def convolutions(pick):
    """One for each kind, as text. A draw that is too much work is None."""
    batch, depth, out = pick([1, 8, 32]), pick([1, 3, 16, 64, 128]), pick([3, 16, 64, 128])
    rank, padding = pick([1, 2, 2, 2, 3]), pick(["SAME", "VALID"])
    length = pick([[100, 1000, 8000], [14, 28, 64, 128], [12, 24]][rank - 1])
    size = pick([[3, 5, 9, 32], [1, 3, 3, 4, 5, 7, 9], [3, 4]][rank - 1])
    places, taps, rate, step = [length] * rank, [size] * rank, pick([2, 4]), pick([2, 2, 3])
    if batch * (length * size) ** rank * depth * out > MOST_WORK:
        return
    x, w = f"floats(*{[batch, *places, depth]})", f"floats(*{[*taps, depth, out]})"
    yield f"tf.nn.convolution({x}, {w}, '{padding}')"
    yield f"tf.nn.convolution({x}, {w}, '{padding}', {[step] * rank})"
    yield f"tf.nn.convolution({x}, {w}, 'SAME', dilation_rate={[rate] * rank})"
    if rank == 2:
        larger = [batch, length * 2, length * 2, out]
        yield f"tf.nn.conv2d_transpose({x}, floats(*{[*taps, out, depth]}), {larger}, 2)"
        each, strides = f"floats(*{[*taps, depth, pick([1, 1, 2])]})", pick([1, 2])
        yield f"tf.nn.depthwise_conv2d({x}, {each}, {[1, strides, strides, 1]}, '{padding}')"
        yield f"channels_first(floats(*{[batch, depth, *places]}), {w})"
        wide = [pick([3, 5]), length, depth, out]
        yield f"tf.nn.conv2d({x}, floats(*{wide}), 1, '{padding}')" if depth <= 3 else None


def channels_first(x, filters):
    if tf.nn.conv2d.__module__.startswith("tf1compat"):
        return tf.nn.conv2d(x, filters, 1, "SAME", data_format="NCHW")
    # TensorFlow's CPU kernels lack this layout.
    y = tf.nn.conv2d(tf.transpose(x, [0, 2, 3, 1]), filters, 1, "SAME")
    return tf.transpose(y, [0, 3, 1, 2])


def images(pick):
    batch, side, depth = pick([(32, 28, 32), (8, 56, 64), (4, 128, 3), (32, 7, 512), (1, 256, 16)])
    x, size, step = f"floats({batch}, {side}, {side}, {depth})", pick([2, 3, 5]), pick([1, 2])
    for kind in ("max", "avg"):
        yield f"tf.nn.{kind}_pool({x}, {size}, {step}, 'SAME')"
        yield f"tf.nn.{kind}_pool({x}, {side}, 1, 'VALID')"
        yield f"tf.nn.{kind}_pool1d(floats(32, 400, 128), {pick([3, 50, 400])}, 2, 'VALID')"
        yield f"tf.nn.{kind}_pool3d(floats(4, 16, 28, 28, {pick([8, 32])}), {size}, 2, 'SAME')"
    for method in ("bilinear", "nearest_neighbor", "bicubic"):
        yield f"tf.image.resize_{method}({x}, [{pick([side * 2, side // 2 + 1])}] * 2)"
    yield f"tf.nn.lrn({x})"
    yield f"tf.layers.batch_normalization({x}, training=True)"
    yield f"tf.nn.moments({x}, [1, 2])"
    yield f"tf.pad({x}, [[0, 0], [3, 3], [3, 3], [0, 0]], 'REFLECT')"
    yield f"tf.extract_image_patches({x}, [1, 3, 3, 1], [1, 2, 2, 1], [1] * 4, 'SAME')"
    yield f"tf.image.crop_and_resize({x}, floats(128, 4), integers({batch}, 128), [7, 7])"


def tables(pick):
    rows, width = pick([(64, 10000), (4096, 100), (1, 500000), (512, 1000), (50000, 16)])
    x, count = f"floats({rows}, {width})", pick([2000, 20000])
    yield f"tf.nn.top_k({x}, {min(pick([1, 5, 100]), width)})[0]"
    yield f"tf.sort({x})"
    yield f"tf.argsort(integers(1000, {rows}, {width}))"
    for name in ("cumsum", "reduce_max", "reduce_sum", "argmax", "reduce_logsumexp"):
        yield f"tf.{name}({x}, {pick([0, 1])})"
    yield f"tf.nn.softmax({x})"
    yield f"tf.losses.sparse_softmax_cross_entropy(integers({width}, {rows}), {x})"
    yield f"tf.gather({x}, integers({width}, {min(width, 500)}), axis=1)"
    yield f"tf.batch_gather({x}, integers({width}, {rows}, 10))"
    yield f"tf.boolean_mask({x}, integers(2, {rows}) > 0)"
    yield f"tf.nn.dropout({x}, 0.5)"
    yield f"tf.truncated_normal([{rows}, {width}]) + {x}"
    yield f"tf.multinomial({x}, 1)"
    table = f"floats(10000, {pick([16, 128])})"
    yield f"tf.gather({table} * 2, integers(10000, {count}))"
    yield f"tf.gather_nd({x}, integers({min(rows, width)}, {count}, 2))"
    for name in ("sum", "max", "mean"):
        yield f"tf.math.unsorted_segment_{name}({table}, integers(500, 10000), 500)"
        yield f"tf.segment_{name}({table}, integers(500, 10000, ordered=True))"
    yield f"tf.sparse_tensor_dense_matmul(sparse(3000, 10000, {count * 5}), {table})"
    a, b, c, d = pick([(256, 20, 64, 20), (16, 256, 64, 256), (4096, 4, 4, 4), (64, 1, 512, 50)])
    yield f"tf.matmul(floats({a}, {b}, {c}), floats({a}, {c}, {d}))"


def cases(seed, rounds):
    pick = random.Random(seed).choice
    found = [
        case
        for _ in range(rounds)
        for kind in (convolutions, convolutions, convolutions, convolutions, images, tables)
        for case in kind(pick)
    ]
    return list(dict.fromkeys(filter(None, found)))


def seconds(case):
    np.random.seed(0)
    with tf.Graph().as_default(), tf.Session() as session:
        results = tf.nest.flatten(eval(case))
        inputs = [x for x in tf.global_variables() if x.dtype.is_floating]
        smooth = [tf.nn.l2_loss(y) for y in results if y.dtype.is_floating]
        slopes = [g for g in tf.gradients(smooth, inputs) if g is not None] if smooth else []
        # Kept in variables, so that nothing is left out and nothing is copied for a fetch.
        kept = [tf.convert_to_tensor(x) for x in results + slopes]
        session.run(tf.global_variables_initializer())
        values = session.run(kept)
        stores = [tf.Variable(np.zeros(x.shape, x.dtype)) for x in values]
        step = tf.group([tf.assign(store, x) for store, x in zip(stores, kept)])
        session.run(tf.variables_initializer(stores))
        session.run(step)
        times = []
        while len(times) < 2 or (len(times) < 10 and sum(times) < 0.2):
            start = time.perf_counter()
            session.run(step)
            times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["record", "check"])
    parser.add_argument("file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    if options.command == "record":
        with open(options.file, "w") as file:
            json.dump({case: seconds(case) for case in cases(options.seed, options.rounds)}, file)
        return
    with open(options.file) as file:
        theirs = {k: v for k, v in json.load(file).items() if re.search(options.only, k)}
    ours = {case: seconds(case) for case in theirs}
    ratios = {case: ours[case] / theirs[case] for case in ours}
    for case in sorted(ratios, key=ratios.get):
        print(f"{ratios[case]:6.2f} {ours[case] * 1e3:8.2f} ms  {case}")
    slow = sum(ratios[case] > 2 and ours[case] > 1e-3 for case in ours)
    mean = math.exp(np.mean(np.log(list(ratios.values()))))
    print(f"{slow} of {len(ours)} take over 1 ms and twice TensorFlow's time. Mean {mean:.2f}")


if __name__ == "__main__":
    main()

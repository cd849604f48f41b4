"""One-line tests of value, static shape and gradient, against answers from TensorFlow 1.15.

Each other file here has `CASES`, a dict of functions that build tensors from the inputs below.
To record their answers again, run this file with TensorFlow 1.15's Python:

    python tests/recorded/harness.py [FAMILY ...]
"""

import contextlib
import importlib
import json
import os
import sys
import zlib
from pathlib import Path

import numpy as np
import tensorflow as tf

HERE = Path(__file__).resolve().parent
RESIZED = 2, 3
_inputs = []  # (tensor, value) for the case that is being built
_as_constants = False


def wave(*shape):
    """Fixed, irregular float32 values between -1 and 1, different for each input of a case."""
    steps = np.arange(int(np.prod(shape))) + 7 * len(_inputs)
    return (((steps * 37 + 11) % 101 - 50.25) / 51).astype(np.float32).reshape(shape)


def fed(value, dtype=None, shape="batch"):
    """An input with this value. Its first dimension is unknown, unless `shape` says otherwise."""
    tensor = tf.constant(value, dtype)
    if not _as_constants:
        shape = [None, *np.shape(value)[1:]][: np.ndim(value)] if shape == "batch" else shape
        tensor = tf.placeholder(tensor.dtype, shape)
    _inputs.append((tensor, value))
    return tensor


def f(*shape):
    """A float input whose first dimension is unknown."""
    return fed(wave(*shape))


def full(*shape):
    """A float input whose shape is known."""
    return fed(wave(*shape), shape=shape)


def positive(*shape):
    return fed(np.abs(wave(*shape)) + np.float32(0.25))


def _plain(value):
    array = np.asarray(value)
    flat = array.ravel()
    if array.dtype.kind in "OS":
        items = [item.decode("latin-1") for item in flat]
    elif array.dtype.kind in "biu":
        items = flat.tolist()
    else:
        parts = np.stack([flat.real, flat.imag], 1).ravel() if array.dtype.kind == "c" else flat
        items = [float(f"{float(x):.{12 if parts.itemsize == 8 else 7}g}") for x in parts]
    return ["object" if array.dtype.kind == "S" else array.dtype.name, list(array.shape), items]


def _gradients(outputs):
    ys = [y for y in outputs if y.dtype.is_floating]
    xs = [x for x, _ in _inputs if x.dtype.is_floating] + tf.trainable_variables()
    if not ys or not xs:
        return []
    weights = [tf.reshape(tf.cos(tf.to_float(tf.range(tf.size(y)))), tf.shape(y)) for y in ys]
    found = tf.gradients(ys, xs, [tf.cast(w, y.dtype) for w, y in zip(weights, ys)])
    return [None if gradient is None else tf.convert_to_tensor(gradient) for gradient in found]


def _digest(value):
    """The type and shape, and for numbers a weighted sum and its scale."""
    kind, shape, items = _plain(value)
    if kind == "object":
        return [kind, shape, zlib.crc32(repr(items).encode()), 0]
    items = np.nan_to_num(np.array(items, float), nan=3, posinf=5, neginf=7)
    sums = items @ np.cos(np.arange(len(items))), np.abs(items).sum()
    return [kind, shape, *(float(f"{x:.7g}") for x in sums)]


def _can_be_resized():
    """Repeating the indices of a sparse tensor would spoil their order."""
    is_sparse = any(x.dtype == tf.int64 and np.ndim(value) == 2 for x, value in _inputs)
    return not is_sparse and any(not x.shape.is_fully_defined() for x, _ in _inputs)


def _resized(times):
    """The feeds, with each first dimension that is unknown that many times as long."""
    feeds = dict(_inputs)
    for x, value in _inputs:
        if np.ndim(value) and not x.shape[:1].is_fully_defined():
            feeds[x] = more = np.concatenate([value] * times)
            if x.dtype.is_floating:  # Equal rows would make ties.
                feeds[x] = more * (1 - np.sin(np.arange(more.size)).reshape(more.shape) ** 2 / 9)
    return feeds


def _run(fetches, feeds):
    with tf.Session() as session:
        session.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
        for variable in tf.trainable_variables():
            variable.load(wave(*variable.shape.as_list()) / 2, session)
        return session.run(fetches, feeds)


def observe(case, as_constants=False, resized=()):
    """What a case gives. Variables get fixed values. Constant inputs test the NumPy kernels.

    It first runs on batches that are each of `resized` times as large.
    """
    global _as_constants
    _as_constants, _inputs[:] = as_constants, []
    with tf.Graph().as_default(), tf.Session():
        try:
            outputs = [tf.convert_to_tensor(x) for x in tf.nest.flatten(case(), True)]
        except (TypeError, ValueError) as error:
            return {"building raises": type(error).__name__}
        seen = {"shapes": [str(tensor.shape) for tensor in outputs]}
        if tf.global_variables():
            seen["variables"] = [f"{v.name} {v.shape}" for v in tf.global_variables()]
        try:
            gradients = _gradients(outputs)
        except LookupError:
            gradients = []
        fetches = [outputs, [[] if g is None else g for g in gradients]]
        for times in resized if _can_be_resized() else ():
            with contextlib.suppress(tf.errors.OpError):
                found = tf.nest.flatten(_run(fetches, _resized(times)))
                seen.setdefault("resized", {})[str(times)] = [_digest(x) for x in found]
        try:
            values, slopes = _run(fetches, {} if as_constants else dict(_inputs))
        except tf.errors.OpError as error:
            return {**seen, "running raises": type(error).__name__}
        seen["values"] = [_plain(value) for value in values]
        if any(g is not None for g in gradients):
            seen["gradients"] = [
                None if g is None else _plain(s) for g, s in zip(gradients, slopes)
            ]
        return seen


def families():
    return sorted(path.stem for path in HERE.glob("*.py") if path.name != "harness.py")


def cases(family):
    return importlib.import_module(f"recorded.{family}").CASES


def answers(family):
    return json.loads((HERE / f"{family}.json").read_text())


def record(family):
    lines = []
    for name, case in cases(family).items():
        if "values" in observe(case):
            seen = observe(case, resized=RESIZED)
        else:
            seen = observe(case)
            print(f"{family}.{name}: {seen}")
        lines.append(f"{json.dumps(name)}:{json.dumps(seen, separators=(',', ':'))}")
    (HERE / f"{family}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    assert "tf1compat" not in sys.modules, "record with TensorFlow 1.15 itself"
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    tf.logging.set_verbosity(tf.logging.ERROR)
    sys.path[0] = str(HERE.parent)
    harness = importlib.import_module("recorded.harness")  # The copy that the cases import.
    for chosen in sys.argv[1:] or families():
        harness.record(chosen)

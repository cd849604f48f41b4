"""Counts the ops of the calls in calls.txt. It runs on tf1compat and on TensorFlow 1.15."""

import ast
import itertools
import json
import re
from pathlib import Path

import tensorflow as tf

CALLS, COUNTS = (Path(__file__).with_name(name) for name in ("calls.txt", "counts.tsv"))
MODES = "known", "open batch", "open"
# A call's inputs. Negative sizes are unknown in the later modes: -2 in both, the rest in the last.
INPUTS = {
    "s weight": ("float32", []),
    "v w weights": ("float32", [-2]),
    "bias": ("float32", [4]),
    "x y z truth": ("float32", [-2, 4]),
    "m": ("float32", [4, 4]),
    "seq seq2 truths": ("float32", [-2, -3, 4]),
    "squares": ("float32", [-2, 4, 4]),
    "picture": ("float32", [-8, -8, 3]),
    "pixels": ("uint8", [-8, -8, 3]),
    "grey": ("float32", [-8, -8, 1]),
    "rgb": ("float32", [-2, -8, -8, 3]),
    "maps maps2": ("float32", [-2, -8, -8, 4]),
    "volume": ("float32", [-2, -4, -4, -4, 4]),
    "k1": ("float32", [3, 4, 4]),
    "k2": ("float32", [3, 3, 4, 4]),
    "k3": ("float32", [1, 1, 1, 4, 4]),
    "boxes": ("float32", [-2, 1, 4]),
    "sound": ("float32", [-2, 64]),
    "n": ("int32", []),
    "ids": ("int32", [-2]),
    "grid": ("int32", [-2, -3]),
    "pairs": ("int32", [-2, 2]),
    "targets": ("int64", [-2, 1]),
    "flag": ("bool", []),
    "mask": ("bool", [-2]),
    "text": ("string", []),
    "words": ("string", [-2]),
}
NOT_DIFFERENTIATED = "truth truths weight weights".split()
# No number can be recorded for these gradients: it depends on an equation.
OTHER_GRADIENTS = ("einsum(",)
MADE = {
    "var": "Variable(ones([4, 4]))",
    "vector": "Variable(ones([4]))",
    "step": "train.get_or_create_global_step()",
    "loss": "reduce_sum(matmul(x, var))",
    "sp": "SparseTensor(placeholder(int64, [2, 2]), v, [4, 4])",
    "fed": "sparse_placeholder(float32)",
    "dims": "shape(x)",
}


def calls():
    """Each line, once for every choice among the alternatives in <<a|b>>."""
    for line in CALLS.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            parts = [part.split("|") for part in re.split("<<|>>", line)]
            yield from map("".join, itertools.product(*parts))


def recorded():
    for line in COUNTS.read_text().splitlines():
        call, *found = line.split("\t")
        yield from ((call, m, json.loads(x)) for m, x in zip(MODES, found) if x != "null")


def is_direct(call):
    """Whether it calls a public name, rather than something that another call returns."""
    callee = ast.parse(call).body[0].value.func
    return not any(isinstance(x, (ast.Call, ast.Lambda)) for x in ast.walk(callee))


class Names(dict):
    """Everything in `tf`, and inputs that are made on first use."""

    def __init__(self, mode):
        super().__init__(tf=tf)
        self.mode = mode

    def __missing__(self, name):
        for names, (dtype, sizes) in INPUTS.items():
            if name in names.split():
                self[name] = tf.placeholder(dtype, [self._size(size) for size in sizes])
                return self[name]
        return self.setdefault(name, self.value(MADE[name])) if name in MADE else getattr(tf, name)

    def _size(self, size):
        is_open = size < 0 if self.mode == "open" else size == -2 and self.mode == "open batch"
        return None if is_open else abs(size)

    def value(self, code):
        code = code if isinstance(code, str) else compile(ast.Expression(code), "", "eval")
        return eval(code, {"tf": tf}, self)


def _count():
    return tf.get_seed(None)[1]


def _built(call, mode, gated, observe):
    tf.set_random_seed(1)
    tf.no_op()
    node, names = ast.parse(call).body[0].value, Names(mode)
    arguments = [names.value(x) for x in node.args]
    keywords = {x.arg: names.value(x.value) for x in node.keywords}
    for name in ast.walk(node.func):
        if isinstance(name, ast.Name) and name.id in [*MADE, *" ".join(INPUTS).split()]:
            names[name.id]
    first, earlier = _count(), set(tf.get_default_graph().get_operations())
    function = names.value(node.func)
    observe(function, arguments, keywords)
    result = function(*arguments, **keywords)
    new = [op for op in tf.get_default_graph().get_operations() if op not in earlier]
    drawn = [op.get_attr("seed2") for op in new if re.match("Random[USN]|Trunc|Multin", op.type)]
    found = {"ops": _count() - first, "seeds": [seed - first for seed in drawn], "gradients": []}

    def floats(values):
        tensors = (x for x in tf.nest.flatten(values) if isinstance(x, (tf.Tensor, tf.Variable)))
        return [x for x in tensors if x.dtype.is_floating]

    outputs = [x for x in floats(result) if x.op in new][:1]
    given = [x for name, x in names.items() if name not in NOT_DIFFERENTIATED]
    inputs = [x for x in floats(given) if x.op.type == "Placeholder"]
    inputs += tf.trainable_variables()
    if outputs and inputs and "gradients(" not in call and not call.startswith(OTHER_GRADIENTS):
        first = _count()
        try:
            slopes = tf.gradients(outputs, inputs, gate_gradients=gated)
        except (LookupError, NotImplementedError):
            return found
        found["gradients"] = [_count() - first] * any(x is not None for x in slopes)
    return found


def measure(call, mode, observe=lambda *_: None):
    """The ops of a call, its random ops' seeds, and the ops of its plain and gated gradients."""
    try:
        with tf.Graph().as_default():
            found = _built(call, mode, False, observe)
        if found["gradients"]:
            with tf.Graph().as_default():
                found["gradients"] += _built(call, mode, True, observe)["gradients"]
    except (ValueError, TypeError, AttributeError, NotImplementedError):
        return None
    return found


def in_each_mode(call):
    """None for a mode that changes no input, or in which the call fails."""
    used = set(re.findall(r"\w+", " ".join([call, *(v for k, v in MADE.items() if k in call)])))
    sizes = {n for names, (_, shape) in INPUTS.items() if used & {*names.split()} for n in shape}
    matters = True, -2 in sizes, min(sizes, default=0) < -2
    return [measure(call, mode) if wanted else None for mode, wanted in zip(MODES, matters)]

"""Compare small random graphs on TensorFlow 1.15 and tf1compat.

    TF115_PYTHON tools/fuzz.py record graphs.jsonl --count 2000 --seed 0
    python tools/fuzz.py check graphs.jsonl

Values, gradients, static shapes and the class and moment of errors must agree. Each graph is the
source of a case for tests/recorded/, so a finding can be pasted there.
"""

import argparse
import json
import random
import re
import sys
import warnings
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

# In these, X is an earlier tensor, and {a word} is drawn by the method of `Arguments` of that name.
ANY_TYPE = """
tf.reshape(X, {factors}); tf.reshape(X, [tf.shape(X)[0], -1]); tf.expand_dims(X, {gap})
tf.squeeze(X); tf.squeeze(X, [{axis}]); tf.transpose(X); tf.transpose(X, {order})
tf.tile(X, {counts}); tf.reverse(X, [{axis}]); tf.pad(X, {paddings}, {mode}); X[{subscript}]
tf.concat([X, {twin}], {axis}); tf.stack([X, {twin}], {gap}); tf.split(X, {count}, {axis})[-1]
tf.unstack(X, axis={axis}); tf.slice(X, {counts}, {sizes}); tf.gather(X, {ids}, axis={axis})
tf.gather_nd(X, {places}); tf.where({mask}, X, {twin}); tf.where_v2({mask}, X, {other})
tf.zeros_like(X); tf.ones_like(X); tf.shape(X); tf.size(X); tf.rank(X); tf.cast(X, {dtype})
tf.boolean_mask(X, {row_mask}); tf.equal(X, {other}); tf.roll(X, {count}, {axis})
tf.fill(tf.shape(X), 2.0); tf.broadcast_to(X, {wider}); tf.identity(X); tf.matrix_transpose(X)
tf.reverse_sequence(X, {row_ids}, 1); tf.dynamic_partition(X, {row_ids}, 3); tf.matrix_diag(X)
"""
NUMBERS = """
X + {other}; X - {other}; X * {other}; X / {other}; X // {other}; X % {other}; -X; abs(X); X ** 2
tf.maximum(X, {other}); tf.minimum(X, {other}); tf.squared_difference(X, {other}); X < {other}
tf.square(X); tf.sign(X); tf.add_n([X, {twin}]); tf.clip_by_value(X, 0, 1); tf.nn.relu(X)
tf.reduce_{reduction}(X); tf.reduce_{reduction}(X, {axes}, {flag}); tf.count_nonzero(X, {axis})
tf.argmax(X, {axis}); tf.argmin(X, {axis}); tf.cumsum(X, {axis}, {flag}, {flag}); tf.nn.relu6(X)
tf.nn.top_k(X, {count}); tf.sort(X, {axis}); tf.unique(tf.reshape(X, [-1])); tf.where(X > 0)
tf.unsorted_segment_{reduction}(X, {row_ids}, 3); tf.matrix_band_part(X, 0, -1); tf.trace(X)
tf.matrix_diag_part(X); tf.scatter_nd({row_ids}[:, None], X, {taller}); tf.nn.bias_add(X, {row})
"""
FLOATS = """
tf.{smooth}(X); tf.nn.{activation}(X); tf.log(abs(X) + 1); tf.sqrt(X * X + 1); tf.floor(X)
tf.round(X); tf.nn.softmax(X, {axis}); tf.nn.log_softmax(X); tf.nn.l2_normalize(X, {axis})
tf.nn.moments(X, [{axis}]); tf.nn.l2_loss(X); tf.reduce_logsumexp(X, {axis})
tf.matmul(X, {twin}, transpose_b=True); tf.matmul(X, {matrix}); tf.tensordot(X, {matrix}, 1)
tf.nn.softmax_cross_entropy_with_logits_v2({twin}, X); tf.clip_by_norm(X, 0.7); tf.stop_gradient(X)
tf.nn.sigmoid_cross_entropy_with_logits(labels={twin}, logits=X); tf.nn.dropout(X, 0.6, seed=1)
tf.nn.sparse_softmax_cross_entropy_with_logits(labels={row_ids}, logits=X)
tf.norm(X + 3, axis={axis}); tf.div_no_nan(X, {other})
tf.nn.embedding_lookup(X, {ids}); tf.segment_{reduction}(X, tf.sort({row_ids}))
"""
IMAGES = """
tf.nn.conv2d(X, {filters}, {window}, {padding}); tf.nn.atrous_conv2d(X, {filters}, 2, {padding})
tf.nn.depthwise_conv2d(X, {filters}, [1, 1, 1, 1], {padding}); tf.space_to_depth(X, 2)
tf.nn.max_pool(X, {window}, {window}, {padding}); tf.nn.avg_pool(X, {window}, {window}, {padding})
tf.image.resize_{resampling}(X, [{count}, 3], {flag})
tf.image.resize_with_crop_or_pad(X, {count}, 3)
"""
INTEGERS = "tf.one_hot(X, {count}); tf.sequence_mask(X, 3); tf.bitwise.bitwise_and(X, {other})"
TRUTHS = "~X; X & {other}; tf.reduce_any(X, {axes}); tf.reduce_all(X); tf.where(X)"
HUGE = 1e30
CHOICES = dict(
    activation="elu selu softplus softsign leaky_relu",
    count="1 2 2 3",
    dtype="tf.float32 tf.float32 tf.float64 tf.int32 tf.int64 tf.bool",
    flag="False True",
    mode="'CONSTANT' 'REFLECT' 'SYMMETRIC'",
    padding="'SAME' 'VALID'",
    reduction="sum mean max min prod",
    resampling="bilinear nearest_neighbor bicubic",
    smooth="tanh sigmoid sin cos atan erf asinh",
)


class Arguments:
    """Draws source text that suits a tensor of this shape and type, but now and then does not."""

    def __init__(self, rng, shape, dtype):
        self.rng, self.shape, self.rank, self.kind = rng, shape, len(shape), dtype

    def __getitem__(self, word):
        return self.rng.choice(CHOICES[word].split()) if word in CHOICES else getattr(self, word)()

    def _slip(self):
        return self.rng.random() < 0.02

    def _each(self, *choices):
        return [self.rng.choice(choices) for _ in self.shape]

    def input(self, shape, kind=None):
        rng, kind = self.rng, kind or self.kind
        shape = [size + self._slip() for size in shape]
        value = f"wave(*{shape})"
        if kind == "bool":
            value = f"{value} > 0"
        elif kind == "index":
            value = f"np.int32(abs({value}) * {2.9 if self._slip() else 1.9})"
        else:  # Whole numbers bring ties, zeros and kinks.
            is_whole = "int" in kind or rng.random() < 0.3
            value = f"np.{kind}({f'np.round({value} * 3)' if is_whole else value})"
        static = rng.choice(
            [shape] * 4 + [[None, *shape[1:]][: len(shape)]] * 4 + [[None] * len(shape), None]
        )
        return f"fed({value}, shape={static})"

    def twin(self):
        return self.input(self.shape)

    def other(self):
        trailing = self.shape[self.rng.randint(0, self.rank) :]
        return self.input([self.rng.choice([size, size, 1]) for size in trailing])

    def row(self):
        return self.input(self.shape[-1:])

    def matrix(self):
        return self.input([*self.shape[-1:], 2])

    def filters(self):
        return self.input([self.rng.randint(1, 3), 2, *self.shape[-1:], 2])

    def mask(self):
        return self.input(self.shape, "bool")

    def row_mask(self):
        return self.input(self.shape[:1], "bool")

    def ids(self):
        return self.input(self.rng.choice([[], [3], [2, 1], [0]]), "index")

    def row_ids(self):
        return self.input(self.shape[:1], "index")

    def places(self):
        return self.input([2, self.rng.randint(1, max(self.rank, 1))], "index")

    def axis(self):
        return (
            self.rank
            if self._slip() or not self.rank
            else self.rng.randrange(-self.rank, self.rank)
        )

    def gap(self):
        return self.rng.randint(-self.rank - 1, self.rank) + self._slip()

    def axes(self):
        return self.rng.sample(range(self.rank), self.rng.randint(0, self.rank))

    def order(self):
        return self.rng.sample(range(self.rank), self.rank)

    def counts(self):
        return self._each(0, 1, 1, 1, 2)

    def sizes(self):
        return self._each(-1, -1, 0, 1)

    def paddings(self):
        return [list(pair) for pair in zip(self._each(0, 0, 1), self._each(0, 1, 2))]

    def factors(self):
        return self.rng.choice([[-1], [-1, 2], [1, -1], self.shape[::-1], [-1, *self.shape[1:]]])

    def wider(self):
        return [2, *(3 if size == 1 else size for size in self.shape)]

    def taller(self):
        return [3, *self.shape[1:]]

    def window(self):
        return [1, self.rng.randint(1, 3), self.rng.randint(1, 2), 1]

    def subscript(self):
        keys = self._each(
            ":", ":", "0", "-1", "1:", ":-1", "::-1", "::2", "1:9", "2", "fed(1)", ":fed(2)"
        )
        keys = keys[: self.rng.randint(0, self.rank)]
        keys.insert(self.rng.randint(0, len(keys)), self.rng.choice(["None", "..."]))
        return ", ".join(keys)


def templates(shape, dtype):
    text = ANY_TYPE + (
        TRUTHS if dtype == "bool" else NUMBERS + (INTEGERS if "int" in dtype else FLOATS)
    )
    text += IMAGES * 5 * (len(shape) == 4 and dtype == "float32")
    return [template.strip() for template in re.split("[;\n]", text) if template.strip()]


def as_case(lines):
    """A function that builds the lines, and returns all but the first."""
    import tensorflow as tf
    from recorded.harness import fed, wave

    def case():
        names = dict(tf=tf, np=np, fed=fed, wave=wave)
        exec("\n".join(lines), names)
        return [names[f"x{i}"] for i in range(1, len(lines))]

    return case


def generate(rng):
    """Add one op at a time. A twin graph on constants gives the shapes to draw arguments for."""
    import tensorflow as tf
    from recorded.harness import wave

    rank = rng.choice([0, 1, 2, 2, 2, 3, 3, 4, 4])
    shape = [rng.choice([0, *[1, 2, 2, 3, 3, 4] * 4]) for _ in range(rank)]
    dtype = rng.choice(["float32"] * 6 + ["float64", "int32", "int32", "int64", "bool"])
    lines = [f"x0 = {Arguments(rng, shape, dtype).twin()}"]
    twins = dict(tf=tf, np=np, wave=wave, fed=lambda value, shape=None: tf.constant(value))
    with tf.Graph().as_default():
        exec(lines[0], twins)
        for step in range(1, rng.randint(3, 6)):
            shape, dtype = twins[f"x{step - 1}"].shape.as_list(), twins[f"x{step - 1}"].dtype.name
            if None in shape or len(shape) > 4:
                break
            call = rng.choice(templates(shape, dtype)).format_map(Arguments(rng, shape, dtype))
            lines.append(f"x{step} = tf.nest.flatten({call.replace('X', f'x{step - 1}')})[0]")
            try:
                exec(lines[-1], twins)
            except (TypeError, ValueError):
                break
    return lines


def answered(seed):
    from recorded.harness import observe

    lines = generate(random.Random(seed))
    return json.dumps(dict(seed=seed, lines=lines, answer=observe(as_case(lines))))


def record(path, count, seed):
    """Appends a line for each graph. A child does the work, as some graphs abort TensorFlow."""
    import tensorflow as tf

    tf.logging.set_verbosity(tf.logging.ERROR)
    warnings.simplefilter("ignore")
    child = ProcessPoolExecutor(1)
    with path.open("a") as file:
        while count:
            seed += 1
            try:
                print(child.submit(answered, seed).result(), file=file, flush=True)
                count -= 1
            except BrokenProcessPool:
                child = ProcessPoolExecutor(1)
            except (TypeError, ValueError, LookupError, AttributeError, tf.errors.OpError):
                continue  # TensorFlow cannot build this gradient, or its Python code fell over.


def is_close(found, expected):
    if found is None or expected is None or found[:2] != expected[:2]:
        return found == expected
    if "float" not in found[0]:
        return found == expected
    # Whether a huge number overflows depends on the order of the arithmetic.
    found, expected = (np.clip(np.float64(side[2]), -HUGE, HUGE) for side in (found, expected))
    scale = np.abs(expected[np.abs(expected) < HUGE]).max(initial=1)
    return np.allclose(found, expected, 1e-4, 1e-5 * scale, equal_nan=True)


def difference(found, expected):
    for key in ("building raises", "shapes", "running raises"):
        if found.get(key) != expected.get(key):
            return f"{key}: {found.get(key)}, expected {expected.get(key)}"
    for key in ("values", "gradients"):
        wanted = expected.get(key, [])
        for index, pair in enumerate(zip(found.get(key, [None] * len(wanted)), wanted)):
            if not is_close(*pair):
                return f"{key}[{index}]: {pair[0]!s:.200}, expected {pair[1]!s:.200}"
    return None


def excuse(graph, problem):
    """The fault of TensorFlow's, which we do not copy, that explains a difference."""
    source, answer = "\n".join(graph["lines"]), graph["answer"]
    if (
        re.search(r"nn.softmax\(|segment_mean", source)
        and problem == "building raises: None, expected TypeError"
    ):
        return "softmax along an axis and unsorted_segment_mean fail on an unknown rank"
    if (
        "tf.sort(" in source
        and "<unknown>" in answer.get("shapes", ())
        and problem.startswith("running raises: None")
    ):
        return "sorting along the last axis fails on an unknown rank"
    is_empty = any(0 in shape for _, shape, _ in answer.get("values", ()))
    if "conv2d" in source and is_empty and problem.startswith("gradients"):
        return "an empty convolution leaves its gradient uninitialized"
    return None


def check(path, seeds, compile_every):
    import tf1compat
    from tf1compat.runtime.programs import Program

    tf1compat.install()
    from recorded.harness import observe

    graphs = [
        graph
        for graph in map(json.loads, path.read_text().splitlines())
        if not seeds or graph["seed"] in seeds
    ]
    failures = 0
    for graph in graphs:
        compiles = graph["seed"] % compile_every == 0
        Program.is_worth_compiling = lambda *_, answer=compiles: answer
        try:
            problem = difference(observe(as_case(graph["lines"])), graph["answer"])
        except Exception as error:
            problem = f"crashed: {error!r:.300}"
        fault = problem and excuse(graph, problem)
        if fault:
            print(f"seed {graph['seed']}: excused, since in TensorFlow {fault}")
        elif problem:
            failures += 1
            print(f"seed {graph['seed']}: {problem}", *graph["lines"], sep="\n    ", flush=True)
    print(f"{failures} of {len(graphs)} graphs differ")
    return bool(failures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("action", choices=["record", "check"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--count", type=int, default=2000, help="graphs to record")
    parser.add_argument("--seed", type=int, default=0, help="record from the seed after this one")
    parser.add_argument("--only", type=int, nargs="*", help="check only these seeds")
    parser.add_argument(
        "--compile-every",
        type=int,
        default=1,
        metavar="N",
        help="compile one graph in N, and interpret the others",
    )
    given = parser.parse_args()
    sys.exit(
        record(given.file, given.count, given.seed)
        if given.action == "record"
        else check(given.file, given.only, given.compile_every)
    )

"""Seeded whole programs as source text: control flow, variables, effects and several runs.

A program has no races. Each effect has state of its own, loops take one trip at a time, and a run
that trains fetches only its loss. This file also runs on TensorFlow 1.15's Python.
"""

import random
import re

HEADER = """\
x, y = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.float32, [None, 3])
n, p, ids = tf.placeholder(tf.int32, []), tf.placeholder(tf.bool, []), tf.placeholder(tf.int32, [None])
w = tf.Variable(wave(3, 3), use_resource={})
b = tf.Variable(wave(3), use_resource={})
table = tf.Variable(wave(5, 3), use_resource={})"""  # noqa: E501

# By kind of result: Matrix [None, 3], Vector [3], Scalar, Integer and Boolean.
PURE = {
    "M": """tf.tanh($M + $M); $M * tf.sin($M); tf.sin(tf.matmul($M, w)); $M * tf.cos($S); $M - $V
        tf.nn.softmax($M); tf.tanh($M + tf.nn.embedding_lookup(table, ids)); tf.reverse($M, [0])
        tf.stop_gradient($M) * tf.sin($M); $M / (2 + tf.cos($V))""",
    "V": """tf.reduce_mean($M, 0); tf.tanh($V * $V); tf.nn.embedding_lookup(table, $I % 5) * $S
        tf.sin($V + b); tf.cos($V * $S); tf.gather(table, $I % 5) + $V; $M[0]
        tf.reduce_sum(tf.boolean_mask(tf.sin($M), ids > 1), 0)""",
    "S": """tf.reduce_mean($M); tf.reduce_sum(tf.sin($V)); tf.sin($S * $S); tf.tanh($S + $S)
        tf.sin($S + tf.to_float($I)); tf.reduce_mean(tf.square(tf.sin($M) - y)); $V[$I % 3]""",
    "I": "$I + 1; ($I + $I * $I) % 1009; tf.shape($M)[0]; tf.where($B, $I, $I + 2); $I // 2",
    "B": "$I % 2 < 1; $I < $I; tf.logical_not($B); tf.logical_and($B, $B); $S > 0.123",
}
EFFECTS = {
    "M": """tf.nn.dropout($M, 0.7, seed=#); $M * tf.random_uniform([3], seed=#)
        $M * tf.random_normal(tf.shape(x), seed=#)""",
    "V": """$V * tf.random_uniform([3], seed=#); $V * called(#); tf.Print($V, [], first_n=0)
        $V * tf.sin(tf.scatter_add(VECTOR, [$I % 3], [0.5]))""",
    "S": """$S * called(#); $S * tf.sin(ITERATOR.get_next()); $S * tf.sin(tf.assign_add(SCALAR, 0.7))
        $S + tf.sin(tf.assign(SCALAR, tf.stop_gradient($S)))""",  # noqa: E501
    "I": "tf.random_uniform([], 0, 4, tf.int32, seed=#); tf.strings.length(tf.as_string($I))",
}
STATE = {
    "SCALAR": "tf.Variable(0.5, False, use_resource={})",
    "VECTOR": "tf.Variable(wave(3), False, use_resource={})",
    "ITERATOR": "tf.data.Dataset.range(10**6).map(tf.to_float).make_one_shot_iterator()",
}
OPTIMIZERS = """GradientDescentOptimizer(0.1); MomentumOptimizer(0.1, 0.9); AdagradOptimizer(0.1)
    AdamOptimizer(0.01, epsilon=0.01); RMSPropOptimizer(0.05, momentum=0.5)"""
FLOATS = "MVS"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.top = [HEADER.format(*(self.chance(0.4) for _ in range(3)))]
        self.lines, self.depth, self.count = [], 0, 0
        self.names = {"M": ["x"], "V": ["tf.sin(b)"], "S": ["tf.sin(b[0])"], "I": ["n"], "B": ["p"]}
        self.effects = self.random.choice([0, 0.15, 0.4])
        self.forms = self.random.choice([[self.cond], [self.loop], *[self.all_forms()] * 3])

    def all_forms(self):
        return [self.cond, self.cond, self.loop, self.loop, self.scan, self.array_loop, self.rnn]

    def chance(self, probability):
        return self.random.random() < probability

    def one_of(self, text):
        return self.random.choice(re.split(r";\s+|\n\s+", text))

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix.lower()}{self.count}"

    def pick(self, kind):
        """Mostly a recent name, so that values build on each other."""
        names = self.names[kind]
        return names[-1 - min(int(self.random.expovariate(0.9)), len(names) - 1)]

    def add(self, line):
        self.lines.append("    " * self.depth + line)

    def bind(self, kinds, source):
        names = [self.fresh(kind) for kind in kinds]
        self.add(f"{', '.join(names)} = {source}")
        for kind, name in zip(kinds, names):
            self.names[kind].append(name)
        return names

    def state(self, match):
        name = self.fresh("state")
        self.top.append(f"{name} = {STATE[match[0]].format(self.chance(0.5))}")
        return name

    def simple(self, kind):
        table = EFFECTS if kind in EFFECTS and self.chance(self.effects) else PURE
        source = re.sub("|".join(STATE), self.state, self.one_of(table[kind]))
        source = re.sub(r"\$(\w)", lambda match: self.pick(match[1]), source)
        return self.bind(kind, source.replace("#", str(self.count + 1)))[0]

    def statements(self, count, nesting):
        for _ in range(count):
            if self.depth < 3 and self.chance(nesting):
                self.random.choice(self.forms)()
            else:
                self.simple(self.random.choice("MMVSSIB"))

    def function(self, given, kinds, result="[{}]"):
        """Define a function, and give its name. In `result`, {0} and so on are its parameters."""
        name, params = self.fresh("f"), [self.fresh(kind) for kind in given]
        self.add(f"def {name}({', '.join(params)}):")
        outer, self.names = self.names, {k: list(names) for k, names in self.names.items()}
        self.depth += 1
        for kind, param in zip(given, params):
            self.names.get(kind, []).append(param)
        self.statements(self.random.randint(0, 2), 0.3)
        if self.chance(0.05) and params and given[-1] in FLOATS:
            self.bind(given[-1], f"tf.gradients(tf.sin({params[-1]} * b[1]), {params[-1]})[0]")
        found = ", ".join(self.pick(k) if self.chance(0.4) else self.simple(k) for k in kinds)
        self.add("return " + result.replace("{}", found).format(*params))
        self.depth, self.names = self.depth - 1, outer
        return name

    def kinds(self):
        return "".join(self.random.choice("MMVSSI") for _ in range(self.random.randint(1, 3)))

    def cond(self):
        kinds = self.kinds()
        then, otherwise = self.function("", kinds), self.function("", kinds)
        self.bind(kinds, f"tf.cond({self.pick('B')}, {then}, {otherwise})")

    def trips(self):
        return self.random.choice(["2", "n", f"{self.pick('I')} % 4", "tf.shape(x)[0] - 1"])

    def loop(self):
        kinds, test = self.kinds(), f"lambda i, *rest: i < {self.trips()}"
        if self.chance(0.25):
            return self.integer_loops()
        body = self.function("I" + kinds, kinds, "[{0} + 1, {}]")
        first = ", ".join(map(self.pick, kinds))
        more = ", maximum_iterations=2" * self.chance(0.15)
        self.bind("I" + kinds, f"loop({test}, {body}, [0, {first}]{more})")

    def integer_loops(self):
        """Nothing but counters, which XLA keeps in place."""
        term = self.one_of("i * j; i + j; i; (a + i) % 7")
        inner = f"loop(lambda j, a: j < {self.one_of('i; n; 3')}, lambda j, a: [j + 1, a + {term}]"
        body = f"lambda i, t: [i + 1, {inner}, [0, t])[1]]"
        self.bind("I", f"loop(lambda i, t: i < n + 3, {body}, [0, {self.pick('I')}])[1]")

    def scan(self):
        rows, first, once = self.pick("M"), self.pick("V"), "parallel_iterations=1"
        form = self.one_of("map_fn; scan; foldl; foldr")
        if form == "map_fn":
            self.bind("M", f"tf.map_fn({self.function('V', 'V', '{}')}, {rows}, {once})")
            return
        more = ", reverse=True" * (form == "scan" and self.chance(0.3))
        source = f"tf.{form}({self.function('VV', 'V', '{}')}, {rows}, {first}, {once}{more})"
        self.bind("M" if form == "scan" else "V", source)

    def array_loop(self):
        trips = f"{self.trips()} + 1"
        size = "0, dynamic_size=True" if self.chance(0.3) else trips
        body = self.function("IAV", "V", "(lambda v: [{0} + 1, {1}.write({0}, v), v])({})")
        first = f"[0, tf.TensorArray(tf.float32, {size}, element_shape=[3]), {self.pick('V')}]"
        array = f"loop(lambda i, *rest: i < {trips}, {body}, {first})[1]"
        self.bind("V", f"tf.reduce_mean({array}.stack(), 0)")

    def rnn(self):
        step, lengths = self.function("MM", "M", "{}"), self.one_of("None; ids % 3; ids % 4")
        self.bind("MM", f"rnn({step}, {self.pick('M')}, {self.pick('M')}, {lengths})")

    def runs(self):
        """Lines that call `run(fetches, rows, n, p, more feeds)`."""
        made = [name for kind in "MVSI" for name in self.names[kind][1:]]
        terms = " + ".join(f"tf.reduce_sum(tf.sin({self.pick(kind)}))" for kind in FLOATS)
        (loss,) = self.bind("S", terms)
        plans = [f"[{', '.join(self.random.sample(made, min(len(made), 2)))}]"]
        if self.chance(0.35):
            self.add(f"train = tf.train.{self.one_of(OPTIMIZERS)}.minimize({loss})")
            plans.append(f"[train, {loss}]")
        else:
            points = self.random.sample(["x", "w", "b", "table"], 2)
            self.add(f"slopes = gradients({loss}, [{', '.join(points)}])")
            plans.append(self.one_of(f"slopes; [{loss}, slopes]"))
            # TensorFlow has no second gradient of a loop, so only our own paths can check that.
            if self.chance(0.6 if self.forms == [self.cond] else 0.02):
                self.add(f"bends = gradients(slopes[-1] + {loss}, [x, w])")
                plans[-1] = f"[{loss}, slopes, bends]"
        calls = [(plans[1], ""), (plans[0], ""), (plans[1], ""), (plans[1], "")]
        if self.chance(0.15):  # Runs that are alike but for which output of one op is fed.
            self.add("left, right = tf.split(x[0, :2], 2)")
            calls += [("left - right", ", {left: [0.5]}"), ("right - left", ", {right: [0.5]}")]
        if self.chance(0.15) and len(self.names["V"]) > 1:
            calls[1] = plans[0], f", {{{self.random.choice(self.names['V'][1:])}: wave(3)}}"
        calls.append((plans[0], ", labels=False"))  # Last, for an error leaves effects undecided.
        for fetches, more in calls:
            sizes = self.random.randint(1, 5), self.random.randint(0, 3), self.chance(0.5)
            self.add(f"run({fetches}, {sizes}{more})")


def source(seed):
    writer = Writer(seed)
    writer.statements(writer.random.randint(0, 2), 0)
    writer.random.choice(writer.forms)()
    writer.statements(writer.random.randint(0, 3), 0.25)
    writer.runs()
    return "\n".join([*writer.top, *writer.lines])

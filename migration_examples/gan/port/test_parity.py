"""Checks model.py against values recorded from the TensorFlow 1 graph.

Run it with pytest, or as `python test_parity.py`.
"""

import contextlib
import inspect
from functools import cache, partial
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np

import model
from arrays import change, flatten, load, moments, thinned
from checkpoints import FACTS, HERE, restore, slot_at

VARIABLES, RECORDED = load(HERE / "variables.npz"), load(HERE / "expected.npz")
KEY = jax.random.key(0)
DRAWS = [
    "uniform",
    "normal",
    "truncated_normal",
    "randint",
    "permutation",
    "categorical",
    "exponential",
    "choice",
]


@contextlib.contextmanager
def as_recorded():
    """TF1 and JAX draw different numbers. The graph was given KEY's for every draw."""
    with (
        mock.patch("jax.random.split", lambda key, num=2: jnp.stack([key] * num)),
        mock.patch("jax.random.fold_in", lambda key, _: key),
        jax.default_matmul_precision("highest"),
    ):
        yield


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


def arguments(function, given):
    """Those that the function names: the arrays, and the static ones."""
    names = [name for name in inspect.signature(function).parameters if name in given]
    fixed = (n for n in names if n != "opt_state" and isinstance(given[n], int | tuple))
    static = {name: given[name] for name in fixed}
    arrays = {n: given[n] for n in names if n not in static}
    return jax.tree.map(jnp.asarray, arrays), static


def with_gradients(function, params, **rest):
    return jax.value_and_grad(lambda p: as_tuple(function(p, **rest))[0])(params)


def with_slope(step, slope, value_and_grad=jax.value_and_grad, **arguments):
    """A step whose gradients are `slope` times as large."""

    def scaling(*how, **options):
        def scaled(*inputs):
            value, grads = value_and_grad(*how, **options)(*inputs)
            return value, jax.tree.map(lambda x: slope * x, grads)

        return scaled

    with mock.patch("jax.value_and_grad", scaling):
        return step(**arguments)


@cache
def compiled(function, wrapper, static, is_traceable):
    function = partial(wrapper, function) if wrapper else function
    return jax.jit(function, static_argnames=static) if is_traceable else function


class Trial:
    """One entry point, on one batch, from one set of variables."""

    def __init__(self, entry, name):
        self.entry, self.facts = entry, entry["trials"][name]
        self.name, recorded = f"{entry['name']}, {name}", RECORDED[entry["name"]]
        self.expected = flatten(recorded["values"].get(name, {}))
        self.slack = flatten(recorded["slack"].get(name, {}))
        saved = {kind: x for kind, x in VARIABLES.items() if kind != "slots"}
        if self.facts.get("resumes"):
            moved = {n: np.array(x) for n, x in self.facts.get("moved", {}).items()}
            saved = {"saved": recorded["checkpoint"], "moved": moved}
        self.start = restore(saved, strict=False)
        self.start["opt_state"] = self.start.get(entry["opt_state"])
        self.batch = {**load(HERE / entry["batch"]), "key": KEY, **entry["switches"]}
        for key, sizes in self.facts.get("shapes", {}).items():
            self.batch[key] = self.batch[key][(*map(slice, sizes),)]
        for key in entry["static"]:
            value = self.batch[key].tolist()
            self.batch[key] = tuple(value) if isinstance(value, list) else value

    def call(self, name, wrapper=None):
        function = getattr(model, name)
        arrays, static = arguments(function, {**self.start, **self.batch})
        if wrapper is with_slope:
            function, arrays["slope"] = inspect.unwrap(function), self.facts["slope"]
        if not hasattr(function, "lower"):
            function = compiled(function, wrapper, (*static,), self.entry["traceable"])
        with as_recorded():
            return function(**arrays, **static)

    def names(self, prefix):
        return [n.removeprefix(prefix) for n in self.expected if n.startswith(prefix)]

    def check(self, name, found, tolerance):
        """The error may be `tolerance` of the size, plus what rounding alone does."""
        is_thin = self.facts.get("resumes") or name.startswith("slots/")
        found = thinned(found) if is_thin else np.asarray(found)
        expected, where = self.expected[name], f"{self.name}, {name}"
        assert found.shape == expected.shape, f"{where}: the shape is {found.shape}"
        finite = np.isfinite(expected)
        assert (np.isfinite(found) == finite).all(), f"{where}: NaN or inf elsewhere"
        error = np.linalg.norm(found[finite].astype(complex) - expected[finite])
        size = np.linalg.norm(expected[finite].astype(complex))
        # What is all rounding error may also be its square, as in Adam's slots.
        margin = 100 if 0 < size < 10 * self.slack[name] else 10
        allowed = tolerance * size + margin * self.slack[name]
        assert error <= allowed, f"{where}: off by {error:.3g}, over {allowed:.3g}"


def trials():
    return [Trial(e, name) for e in FACTS["entries"] for name in e["trials"]]


def test_initializers():
    found = {"key": KEY}
    for kind in ("params", "state") if "state" in VARIABLES else ("params",):
        function = getattr(model, f"init_{kind}")
        with as_recorded():
            found[kind] = jax.jit(function)(**arguments(function, found)[0])
        expected = jax.tree.map(jnp.asarray, VARIABLES.get(kind, {}))
        assert {n: (x.shape, x.dtype) for n, x in flatten(found[kind]).items()} == {
            n: (x.shape, x.dtype) for n, x in flatten(expected).items()
        }, f"init_{kind}: the names, shapes or types differ"
    values = flatten(found["params"]) | flatten(found.get("state", {}))
    for name, expected in flatten(RECORDED.get("init_moments", {})).items():
        actual = moments(np.asarray(values[name]))
        is_close = np.allclose(actual, expected, 0, 1e-3 * abs(expected).max(), True)
        assert is_close, f"{name} starts with mean and spread {actual}, not {expected}"


def test_forward():
    for trial in trials():
        if positions := trial.names("forward/"):
            results = as_tuple(trial.call(trial.entry["forward"]))
            for position in positions:
                trial.check(f"forward/{position}", results[int(position)], 1e-4)


def test_losses_and_gradients():
    for trial in trials():
        for name in dict.fromkeys(key.split("/")[0] for key in trial.names("losses/")):
            loss, grads = trial.call(name, with_gradients)
            if f"losses/{name}/value" in trial.expected:
                trial.check(f"losses/{name}/value", loss, 1e-4)
            for path in trial.names(prefix := f"losses/{name}/grads/"):
                trial.check(prefix + path, flatten(grads)[path], 1e-3)


def slots_in(opt_state, name):
    """With TF1's names and values."""
    optimizers = FACTS["optimizers"].get(name, [])
    for optimizer, state in zip(
        optimizers, opt_state if optimizers[1:] else [opt_state]
    ):
        for path, x in jax.tree.leaves_with_path(state):
            slot = slot_at(optimizer, path)
            if slot and "power_of" in slot:
                yield slot["name"], slot["power_of"] ** (int(x) + 1)
            elif slot:
                yield slot["name"], slot.get("factor", 1) * x


def test_steps():
    for trial in (trial for trial in trials() if trial.names("changes/")):
        wrapper = with_slope if "slope" in trial.facts else None
        results = as_tuple(trial.call(trial.entry["step"], wrapper))
        carried, last = dict(zip(trial.entry["carried"], results)), results[-1]
        for name in trial.names("outputs/"):
            found = last[name] if isinstance(last, dict) else last
            trial.check(f"outputs/{name}", found, 1e-3)
        for name, found in slots_in(carried.get("opt_state"), trial.entry["opt_state"]):
            if name not in flatten(carried.get("state", {})):  # That is checked below.
                trial.check(f"slots/{name}", found, 1e-3)
        start, end = (
            flatten(each["params"]) | flatten(each.get("state", {}))
            for each in (trial.start, carried)
        )
        for name in trial.names("changes/"):
            found = change(np.asarray(start[name]), end[name])
            trial.check(f"changes/{name}", found, 1e-3)


def keys_of_each_draw(function, given, is_traceable=True):
    """A draw in a loop has several."""
    used = []

    def noting(draw, key, *rest, **options):
        used.append(keys := [])
        data = jax.random.key_data(key)
        jax.debug.callback(lambda data: keys.append(np.asarray(data).tobytes()), data)
        return draw(key, *rest, **options)

    def run(arrays):
        function(**arrays, **static)

    arrays, static = arguments(function, given)
    with contextlib.ExitStack() as stack:
        for module, names in [(jax.random, DRAWS), (model, ["glorot_uniform"])]:
            for name in filter(partial(hasattr, module), names):
                spy = partial(noting, getattr(module, name))
                stack.enter_context(mock.patch.object(module, name, spy))
        (jax.jit(run) if is_traceable else run)(arrays)
        jax.effects_barrier()
    return used


def test_draws_are_independent():
    used = keys_of_each_draw(model.init_params, {"key": KEY})
    keys = [key for keys in used for key in keys]
    assert len({*keys}) == len(keys), "init_params: two draws have one key"
    for entry in (entry for entry in FACTS["entries"] if entry["is_random"]):
        trial, name = Trial(entry, "start"), entry["name"]
        function, given = (
            inspect.unwrap(getattr(model, name)),
            trial.start | trial.batch,
        )
        used = keys_of_each_draw(function, given, entry["traceable"])
        count = len({key for keys in used for key in keys})
        assert count >= entry["draws"], f"{name}: {entry['draws']} draws, {count} keys"
        loops = (keys for keys in used if len(keys) > 2)
        assert all(len({*keys}) > 1 for keys in loops), f"{name}: a loop has one key"


if __name__ == "__main__":
    test_initializers()
    test_forward()
    test_losses_and_gradients()
    test_steps()
    test_draws_are_independent()
    print("model.py matches the graph.")

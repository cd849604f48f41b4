"""Checks model.py against values recorded from the TensorFlow 1 graph.

Run it with pytest, or as `python test_parity.py`.
"""

import inspect
from functools import partial
from pathlib import Path
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np

import model
from arrays import flatten, load

HERE = Path(__file__).parent
VARIABLES = {"params": {}, **load(HERE / "variables.npz")}
BATCH = load(HERE / "batch.npz")
RECORDED = load(HERE / "expected.npz")
EXPECTED, SLACK = RECORDED["values"], flatten(RECORDED["slack"])
KEY = jax.random.key(0)


def call(function, wrap=lambda function: function, **given):
    """Passes the function the arguments that it names."""
    given = {**VARIABLES, **BATCH, "key": KEY, **given}
    names = [name for name in inspect.signature(function).parameters if name in given]
    scalars = {name: x for name, x in BATCH.items() if name in names and not x.ndim}
    fixed = {name: x.item() for name, x in scalars.items() if x.dtype.kind in "biu"}
    arrays = jax.tree.map(jnp.asarray, {n: given[n] for n in names if n not in fixed})

    def run(arrays):
        rest = {name: x for name, x in arrays.items() if name != "params"}
        return wrap(partial(function, **rest, **fixed))(arrays["params"])

    # TF1 and JAX draw different numbers. The graph was given KEY's for every draw.
    same_key = mock.patch("jax.random.split", lambda key, num=2: jnp.stack([key] * num))
    with same_key, jax.default_matmul_precision("highest"):
        if hasattr(function, "lower"):
            return function(**arrays, **fixed)
        return jax.jit(run)(arrays) if RECORDED["traceable"] else run(arrays)


def check(name, found, tolerance, start=0):
    """The error may be `tolerance` of the size, plus what rounding alone does."""
    expected, found = flatten(EXPECTED)[name], np.asarray(found)
    assert found.shape == expected.shape, f"{name}: the shape is {found.shape}"
    finite = np.isfinite(expected)
    assert (np.isfinite(found) == finite).all(), f"{name}: NaN or inf in other places"
    error = np.linalg.norm(found[finite].astype(complex) - expected[finite])
    size = np.linalg.norm((expected.astype(complex) - start)[finite])
    allowed = tolerance * size + 10 * SLACK[name]
    assert error <= allowed, f"{name}: off by {error:.3g}, over {allowed:.3g}"


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


def test_init_params():
    shapes = flatten(jax.eval_shape(model.init_params, KEY))
    expected = flatten(jax.tree.map(jnp.asarray, VARIABLES["params"]))
    assert {name: (x.shape, x.dtype) for name, x in shapes.items()} == {
        name: (x.shape, x.dtype) for name, x in expected.items()
    }


def test_forward():
    half = {name: x[: len(x) // 2] for name, x in BATCH.items() if x.ndim}
    for group, batch in (("forward", {}), ("half", half)):
        if group in EXPECTED:
            results = as_tuple(call(model.forward, **batch))
            for position in EXPECTED[group]:
                check(f"{group}/{position}", results[int(position)], 1e-4)


def test_losses_and_gradients():
    def with_gradients(function):
        return jax.value_and_grad(lambda params: as_tuple(function(params))[0])

    for name, expected in EXPECTED["losses"].items():
        loss, grads = call(getattr(model, name), with_gradients)
        if "value" in expected:
            check(f"losses/{name}/value", loss, 1e-4)
        for path in flatten(expected.get("grads", {})):
            check(f"losses/{name}/grads/{path}", flatten(grads)[path], 1e-3)


def test_training_steps():
    carried = {
        name: VARIABLES[name] for name in ("params", "state") if name in VARIABLES
    }
    if hasattr(model, "init_opt_state"):
        carried["opt_state"] = model.init_opt_state(VARIABLES["params"])
    elif hasattr(model, "optimizer"):
        carried["opt_state"] = model.optimizer.init(VARIABLES["params"])
    for step in range(RECORDED["steps"]):
        results = as_tuple(call(model.train_step, **carried))
        carried = dict(zip(carried, results))
        for name in EXPECTED.get("outputs", {}).get(str(step), {}):
            found = results[-1][name] if isinstance(results[-1], dict) else results[-1]
            check(f"outputs/{step}/{name}", found, 1e-3)
    for name, start in flatten(VARIABLES).items():
        check(f"trained/{name}", flatten(carried)[name], 1e-3, start)


if __name__ == "__main__":
    test_init_params()
    test_forward()
    test_losses_and_gradients()
    test_training_steps()
    print("model.py matches the graph.")

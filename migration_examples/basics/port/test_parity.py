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


if __name__ == "__main__":
    test_init_params()
    test_forward()
    print("model.py matches the graph.")

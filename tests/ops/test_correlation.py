"""The CPU's ways of convolving, against XLA's own, up to the second derivative."""

import jax
import numpy as np
import pytest
from jax import lax

from tf1compat.ops.nn import correlation
from tf1compat.ops.nn.windows import Window

# The input's shape, the filters' shape, the strides and the padding.
CASES = {
    "strided": ((2, 7, 6, 2), (5, 4, 2, 3), (2, 3), "SAME"),
    "leftover_rows": ((1, 8, 7, 2), (3, 1, 2, 2), (3, 2), "VALID"),
    "small_input": ((2, 2, 1, 3), (3, 3, 3, 2), (1, 1), "SAME"),
    "small_output": ((2, 5, 4, 2), (4, 3, 2, 2), (1, 1), "VALID"),
    "wide_padding": ((2, 3, 4, 2), (2, 3, 2, 2), (2, 1), (4, 1)),
    "pointwise": ((2, 5, 4, 3), (1, 1, 3, 2), (2, 1), "SAME"),
    "depthwise": ((2, 5, 4, 2), (3, 2, 1, 4), (2, 2), "SAME"),
    "large_depthwise": ((2, 9, 8, 2), (8, 7, 1, 4), (2, 1), "SAME"),
    "one_channel": ((2, 7, 6, 1), (3, 3, 1, 2), (1, 1), "SAME"),
    "one_strided_channel": ((2, 9, 8, 1), (4, 3, 1, 2), (2, 2), "SAME"),
    "volume": ((1, 4, 3, 5, 2), (3, 2, 3, 2, 2), (2, 1, 2), "SAME"),
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    dims, filter_dims, strides, padding = CASES[name]
    along = tuple(Window(size, stride, padding) for size, stride in zip(filter_dims, strides))

    def reference(x, filters):
        margins = [(0, 0), *(w.pads(n) for w, n in zip(along, dims[1:])), (0, 0)]
        axes = "DHW"[-len(along) :]
        layout, groups = (f"N{axes}C", f"{axes}IO", f"N{axes}C"), dims[-1] // filter_dims[-2]
        padded = lax.optimization_barrier(jax.numpy.pad(x, margins))
        return lax.conv_general_dilated(
            padded, filters, strides, "VALID", None, None, layout, groups
        )

    def derivatives(convolve, *point):
        slopes = jax.grad(lambda *point: (convolve(*point) ** 2).sum(), (0, 1))
        curves = jax.grad(lambda *point: sum((g**2).sum() for g in slopes(*point)), (0, 1))
        return convolve(*point), *slopes(*point), *curves(*point)

    point = [np.random.default_rng(0).normal(size=d).astype("f") for d in (dims, filter_dims)]
    run = jax.jit(derivatives, static_argnums=0)
    found = run(lambda *point: correlation.correlate(along, *point), *point)
    for got, want in zip(found, run(reference, *point)):
        np.testing.assert_allclose(got, want, atol=1e-5 * abs(want).max())

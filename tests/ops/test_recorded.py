"""Ops and layers against answers recorded from TensorFlow 1.15. See recorded/harness.py."""

import numpy as np
import pytest
from generated import running
from recorded import harness

TOLERANCES = {"float16": 2e-3, "bfloat16": 2e-2, "float32": 2e-5, "complex64": 2e-5}
ANSWERS = {family: harness.answers(family) for family in harness.families()}
CASES = [f"{family}.{name}" for family in ANSWERS for name in harness.cases(family)]


def assert_same_arrays(found, expected):
    assert [x and x[:2] for x in found] == [x and x[:2] for x in expected]
    for got, want in zip(filter(None, found), filter(None, expected)):
        if not any(isinstance(item, float) for item in want[2]):
            assert got == want
            continue
        tolerance = TOLERANCES.get(want[0], 1e-9)
        scale = np.abs(np.nan_to_num(want[2], posinf=0, neginf=0)).max()
        np.testing.assert_allclose(got[2], want[2], rtol=tolerance, atol=tolerance * scale / 4)


def assert_same_digests(found, expected):
    assert [x[:2] for x in found] == [x[:2] for x in expected]
    for (kind, _, total, scale), got in zip(expected, found):
        assert abs(got[2] - total) <= TOLERANCES.get(kind, 1e-6) * max(scale, 0.1)


def assert_as_recorded(name, as_constants=False, resized=()):
    family, _, case = name.partition(".")
    found = harness.observe(harness.cases(family)[case], as_constants, resized)
    expected = dict(recorded(name))
    if as_constants:  # Their shapes are known better than a placeholder's.
        found["shapes"] = expected["shapes"]
    others, answers = found.pop("resized", {}), expected.pop("resized", {})
    for times in answers if resized else ():
        assert_same_digests(others[times], answers[times])
    assert found.keys() == expected.keys(), found
    for key in found:
        if key in ("values", "gradients"):
            assert_same_arrays(found[key], expected[key])
        else:
            assert found[key] == expected[key]


def recorded(name):
    family, _, case = name.partition(".")
    return ANSWERS[family][case]


@pytest.mark.parametrize("name", CASES)
def test_compiled(name):
    assert_as_recorded(name)


# With constants, an error may come while the graph is built.
@pytest.mark.parametrize("name", [name for name in CASES if "values" in recorded(name)])
def test_interpreted(name, interpreted):
    assert_as_recorded(name, as_constants=True)


@pytest.mark.parametrize("name", CASES)
def test_interpreted_at_several_sizes(name, interpreted):
    """The second size is traced with symbols, and the third uses that trace."""
    assert_as_recorded(name, resized=harness.RESIZED)


@pytest.mark.parametrize("name", [name for name in CASES if "resized" in recorded(name)])
def test_padded(name):
    """The second size is traced with symbols and padded, and so is the third."""
    with running.path("padded"):
        assert_as_recorded(name, resized=harness.RESIZED)

"""Datasets, queues, records and tables against TensorFlow's answers. See pipelines/harness.py."""

import pytest
from pipelines import harness

ANSWERS = {family: harness.answers(family) for family in harness.families()}
CASES = [f"{family}.{name}" for family in ANSWERS for name in harness.cases(family)]


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    family, _, case = name.partition(".")
    assert harness.observe(harness.cases(family)[case]) == ANSWERS[family][case]

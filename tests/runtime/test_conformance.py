"""Small programs against what TensorFlow 1.15 returned for them. See conformance/README.md."""

from pathlib import Path

import pytest
from conformance import conform

FOLDER = Path(conform.__file__).parent
TOPICS = [path.with_suffix(".py") for path in sorted(FOLDER.glob("*.json"))]
CASES = {
    f"{topic.stem}.{name}": (case, conform.load_expected(topic)[name])
    for topic in TOPICS
    for name, case in conform.load_cases(topic).items()
}


@pytest.mark.parametrize("name", CASES)
def test_case(name, capfd):
    case, expected = CASES[name]
    with capfd.disabled():  # Some cases read their own standard error.
        value, error = conform.run_case(case)
    if problem := conform.difference(expected, value):
        raise AssertionError(problem) from error

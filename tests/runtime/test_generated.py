"""Generated programs, on each of our paths. tools/fuzz_programs.py runs many more."""

import json
from pathlib import Path

import pytest
from generated import programs, running

LINES = (Path(programs.__file__).parent / "answers.jsonl").read_text().splitlines()
ANSWERS = dict(map(json.loads, LINES))


@pytest.mark.parametrize("seed", ANSWERS)
def test_program_gives_tensorflows_answers(seed):
    with running.path("usual"):
        found = running.observe(programs.source(seed), sessions=2)
    assert running.difference(found, ANSWERS[seed]) is None


@pytest.mark.parametrize("seed", list(ANSWERS)[::3])
@pytest.mark.parametrize("path", ["compiled", "padded", "numpy", "host"])
def test_paths_agree(seed, path):
    with running.path(path):
        found = running.observe(programs.source(seed))
    assert running.difference(found, ANSWERS[seed]) is None

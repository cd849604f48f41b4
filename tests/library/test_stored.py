"""Files that TensorFlow 1.15 wrote, and files that earlier releases of tf1compat wrote."""

import json
from pathlib import Path

import pytest
from stored import samples

FOLDER = Path(samples.__file__).parent
ANSWERS = {path.parent.name: json.loads(path.read_text()) for path in FOLDER.glob("*/answers.json")}
STORED = [(w, name) for w in ANSWERS for name in ANSWERS[w] if (FOLDER / w / name).exists()]


@pytest.mark.parametrize(("writer", "name"), STORED)
def test_stored_file_gives_tensorflows_answers(writer, name):
    found = samples.read(name, str(FOLDER / writer / name))
    samples.assert_same(found, ANSWERS["tensorflow-1.15"][name])


@pytest.mark.parametrize("name", [name for name in samples.ALL if name not in samples.READ_ONLY])
def test_fresh_file_gives_tensorflows_answers(name, tmp_path):
    folder = str(tmp_path / "模型 [1]")
    samples.write(name, folder)
    samples.assert_same(samples.read(name, folder), ANSWERS["tensorflow-1.15"][name])

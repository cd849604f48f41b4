"""Writes the samples of tests/stored/samples.py into a folder, or checks such a folder.

    tools/stored_files.py write FOLDER [SAMPLE ...]    The files, and what reading them gives.
    tools/stored_files.py check FOLDER                 Reads them, and compares.

Run it with TensorFlow 1.15's Python, or with `tf1compat run`. `check` leaves out the samples with
gradients, which TensorFlow cannot run if tf1compat wrote them.
"""

import json
import os
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from stored import samples

ANSWERS = Path("answers.json")


def write(names):
    answers = json.loads(ANSWERS.read_text()) if ANSWERS.exists() else {}
    for name in names or samples.ALL:
        shutil.rmtree(name, ignore_errors=True)
        samples.write(name, name)
        answers[name] = samples.read(name, name)
    lines = [f'"{name}": {json.dumps(found)}' for name, found in answers.items()]
    ANSWERS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def check():
    for name, expected in json.loads(ANSWERS.read_text()).items():
        if name in samples.SAMPLES:
            samples.assert_same(samples.read(name, name), expected)
            print(f"{name}: same")


if __name__ == "__main__":
    command, folder, *chosen = sys.argv[1:]
    os.makedirs(folder, exist_ok=True)
    os.chdir(folder)  # Relative paths keep this machine's out of the files.
    {"write": lambda: write(chosen), "check": check}[command]()

"""Installed libraries of TensorFlow 1's time get the old names, and current ones do not."""

import numpy as np
import tensorflow as tf
from launching import command, write


def installed(name, metadata, source):
    info = f"site-packages/{name}-1.0.dist-info"
    return {
        f"site-packages/{name}.py": source,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\n{metadata}\n",
        f"{info}/RECORD": f"{name}.py,,\n",
    }


def test_a_library_is_dated_by_the_pythons_that_it_names(tmp_path):
    probe = "import collections, numpy; print(hasattr(collections, 'Sized'), hasattr(numpy, 'int'))"
    files = {
        **installed("aged", "Classifier: Programming Language :: Python :: 3.6", probe),
        **installed("named", "Classifier: Programming Language :: Python :: 3.12", probe),
        **installed("bounded", "Requires-Python: <4,>=3.9", probe),
        **installed("told", "Requires-Python: >=3.9", "from fractions import gcd; print(gcd)"),
        "a.py": "import aged, named, bounded, fractions; fractions.gcd = 'mine'; import told",
    }
    write(tmp_path, files)
    printed = command(tmp_path, "run", "a.py", path=[tmp_path / "site-packages"]).stdout
    assert printed == "True True\nFalse False\nFalse False\nmine\n"


def test_h5py_returns_strings_as_they_were_stored(tmp_path):
    import h5py

    with h5py.File(tmp_path / "a.h5") as file:
        file.attrs.update(raw="é".encode(), text="é", names=[b"a", b"bc"])
        file["words"] = "é"
        assert (file.attrs["raw"], file.attrs.get("text")) == ("é".encode(), "é")
        assert file.attrs["names"].tolist() == [b"a", b"bc"] and file["words"].value == "é"
        assert isinstance(file, h5py.File)


def test_results_are_plain_arrays():
    assert type(tf.Session().run(tf.ones([3, 1]))) is np.ndarray

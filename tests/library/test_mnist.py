"""Getting the files. The batches are checked against TensorFlow's in recorded/learn.py."""

import functools
import http.server
import threading

import pytest
from recorded.learn import write_digits

from tf1compat.library.learn import mnist

LABELS = "t10k-labels-idx1-ubyte.gz"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder on a local server, which stands in for the second of two mirrors."""
    folder = tmp_path / "served"
    folder.mkdir()
    write_digits(folder)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        mirrors = tuple(f"http://127.0.0.1:{server.server_port}/{x}/" for x in ("gone", "served"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(mnist, "MIRRORS", mirrors)
        yield folder
        server.shutdown()


def read(folder):
    return mnist.read_data_sets(str(folder), validation_size=0, source_url=None)


def test_missing_files_come_from_the_first_mirror_that_has_them(served, tmp_path):
    assert read(tmp_path / "new data").train.num_examples == 9
    assert sorted(path.name for path in (tmp_path / "new data").iterdir()) == sorted(mnist.FILES)


def test_a_damaged_download_is_not_kept(served, tmp_path):
    (served / LABELS).write_bytes((served / LABELS).read_bytes()[:-9])
    with pytest.raises(OSError, match=f"Could not download {LABELS}. Put a copy in .*data"):
        read(tmp_path / "data")
    assert sorted(path.name for path in (tmp_path / "data").iterdir()) == sorted(mnist.FILES[:3])


def test_a_damaged_file_is_named(served):
    (served / LABELS).write_text("<html>")
    with pytest.raises(ValueError, match=f"{LABELS} is not a whole MNIST file"):
        read(served)


def test_keras_loaders_read_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name, load in (("mnist", mnist.load_data), ("fashion-mnist", mnist.load_fashion_data)):
        (folder := tmp_path / ".keras" / "datasets" / name).mkdir(parents=True)
        write_digits(folder)
        (images, _), (_, labels) = load()
        assert (images.shape, images.dtype, labels.tolist()) == ((9, 2, 1), "uint8", [0, 1, 2])

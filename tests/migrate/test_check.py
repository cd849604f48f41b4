import json
import sys
import textwrap

import pytest
import tensorflow as tf
from launching import notebook, write

from tf1compat.__main__ import main


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    def run(files, *args):
        write(tmp_path, files)
        monkeypatch.setattr(sys, "argv", ["tf1compat", "check", *args])
        return main(), capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    return run


def test_each_use_is_found_on_its_line(check):
    script = """
        import tensorflow.compat.v1 as tf, numpy as np, sibling
        from tensorflow import layers, nn as net
        from tensorflow.contrib import ffmpeg  # unsupported
        import not_installed_anywhere  # uncertain
        open("ran", "w")
        train = tf.train
        train.NoSuchOptimizer(0.1)  # unsupported
        tf.GraphKeys.NO_SUCH_KEY  # unsupported
        tf.enable_eager_execution()  # unsupported
        tf.matmul(a, b, no_such_option=1)  # unsupported
        tf.concat(concat_dim=0, values=[np.float(1)]), tf.flags.FLAGS.anything
        np.no_such_function()  # unsupported
        net.softmax_cross_entropy_with_logits(a, b)  # unsupported
        tf.Session(""), tf.Session(config=config), train.Saver(builder=None)
        tf.Session("grpc://host")  # unsupported
        train.Saver(builder=builder)  # uncertain
        with tf.Session() as session:
            session.partial_run_setup([])
        def model(layers):
            layers.append(1)
            return late.load_library  # unsupported
        late = tf
        if hasattr(tf, "concat_v2"):
            tf.concat_v2  # uncertain
        model = tf.keras.Sequential()
        model.compile(distribute=True)  # unsupported
        tf.mine = 1; tf.mine
        xrange(3)  # unsupported
        tf.linalg.svd(a)  # different"""
    status, printed = check({"a.py": script, "sibling.py": ""}, ".", "--json")
    lines = enumerate(textwrap.dedent(script).strip().splitlines(), 1)
    expected = {(number, line.rpartition("# ")[2]) for number, line in lines if "# " in line}
    report = json.loads(printed)
    found = {(x["line"], x["kind"]) for x in report["findings"]}
    assert {x for x in found if x[1] != "different" or x in expected} == expected
    assert (status, report["summary"]["files"], report["summary"]["failing_files"]) == (1, 2, 1)
    assert "`distribute`" in printed and not tf.gfile.Exists("ran")


def test_a_program_that_runs_has_status_0(check):
    script = "\ufeffimport tensorflow as tf\r\nprint tf.device, xrange(1)\r\n".encode()
    status, printed = check({"my 模型/a.py": script, "my 模型/labels.pbtxt": "item {}"}, ".", "-v")
    assert status == 0 and "read as Python 2" in printed and "a.py:2: tf.device" in printed
    assert "0 of 2 files would not run" in printed


def test_notebooks_and_broken_files(check):
    files = {
        "a.ipynb": notebook("!pip install x\nimport tensorflow as tf", "%time 1\ntf.sysconfig"),
        "b.py": "x = 1\ndef (",
        "c.ipynb": "[]",
        "d.pb": b"\x00\x01",
    }
    status, printed = check(files, *files)
    assert status == 1 and "4 of 4 files would not run" in printed
    assert "a.ipynb:cell 3:2: unsupported: tf1compat does not support tf.sysconfig. Cu" in printed
    assert "b.py:2: unsupported: This is neither Python 3 nor Python 2" in printed


def test_a_script_is_followed_into_what_it_imports(check):
    helper = """
        import tensorflow as tf
        def unused(): return tf.no_such_op
        def layer(x, keep):
            tf.nn.dropout(x, 1.0 - x.rate), tf.device
            return tf.nn.dropout(x, 1 - (keep))
        if __name__ == "__main__":
            tf.no_such_main"""
    files = {"net/helper.py": helper, "other.py": "import tensorflow.nothing"}
    status, printed = check(files | {"a.py": "from net import helper\nhelper.layer"}, "a.py")
    assert status == 0 and "0 of 2 files" in printed and "tf.device (1)" in printed
    assert "helper.py:5: uncertain: This looks like a rate" in printed and ":4:" not in printed
    status, printed = check({"b.py": "from net.helper import unused"}, "b.py")
    assert status == 1 and printed.startswith("net/helper.py:2: unsupported")


def test_graph_files(check):
    x = tf.Variable(1.0)
    tf.while_loop(lambda y: y < 9, lambda y: y * x + 1, [x * 1])
    tf.train.export_meta_graph("good.meta")
    assert check({}, "good.meta")[0] == 0
    status, printed = check({"bad.pbtxt": 'node { name: "n" op: "MyOp" }'}, ".")
    assert status == 1 and "bad.pbtxt: unsupported" in printed and "MyOp" in printed


def test_a_missing_path_has_status_2(check):
    with pytest.raises(SystemExit, match="2"):
        check({}, "absent.py")

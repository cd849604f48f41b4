import json
import os
import sys

import pytest
from jupyter_client import KernelManager
from launching import ROOT, command, notebook, write

from tf1compat.errors import UnsupportedError
from tf1compat.launcher.cells import Notebook
from tf1compat.launcher.notebooks import run_notebook


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    def printed(*cells, **options):
        write(tmp_path, {"a.ipynb": notebook(*cells, **options)})
        run_notebook("a.ipynb", {"__name__": "__main__"})
        return capfd.readouterr()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return printed


def test_magics_and_shell_lines(run):
    printed = run(
        "%matplotlib inline\n%tensorflow_version 1.x\n!pip install -q tensorflow==1.15\nlen?",
        "%%time\nn = (7\n% 4)\ntext = '''\n!kept'''\n%time m = n + 1\nn, m, text",
        "for i in [1]:\n    !echo {i} \\\n  $n\nlines = !echo a\nlines;",
        "%%writefile b.py\nimport tensorflow as tf\nprint(tf.VERSION)",
        "%run b.py\n%env COLOUR=red\n%env COLOUR",
        "%%bash\necho done",
        "lines",
    )
    expected = "TensorFlow 1.x selected.\n(3, 4, '\\n!kept')\n1 3\n1.15.5\n'red'\ndone\n['a']\n"
    assert printed.out == expected
    assert "Skipped: pip install -q tensorflow==1.15" in printed.err


def test_a_python_2_notebook_keeps_its_future_imports(run):
    cells = "%matplotlib inline\n1 / 2", "n = 1\nfrom __future__ import division", "print n / 2"
    assert run(*cells, version="2.7.12").out == "0\n0.5\n"


@pytest.mark.parametrize(
    ("content", "python2"),
    [
        ({"cells": [], "metadata": {"kernelspec": {"name": "python2"}}}, True),
        ({"cells": [{"cell_type": "code", "source": "print 1"}]}, True),
        ({"worksheets": [{"cells": [{"cell_type": "code", "input": "1 / 2"}]}]}, True),
        ({"worksheets": [{"cells": [{"cell_type": "code", "input": "print(end='')"}]}]}, False),
    ],
)
def test_a_notebook_that_names_no_version(tmp_path, content, python2):
    write(tmp_path, {"a.ipynb": json.dumps(content)})
    assert Notebook(tmp_path / "a.ipynb").python2 is python2


@pytest.mark.parametrize("cell", ["%tensorflow_version 2.x", "%%sql\nselect 1", "%store x"])
def test_what_cannot_be_honoured_is_refused(run, cell):
    with pytest.raises(UnsupportedError, match="cell 2"):
        run(cell)


def test_the_command_runs_scripts_that_a_cell_starts_and_names_a_failing_cell(tmp_path):
    files = {
        "a.ipynb": notebook("!python b.py", "x = 0\n1 / x"),
        "b.py": "import tensorflow; print(1)",
    }
    write(tmp_path, files)
    done = command(tmp_path, "run", "a.ipynb", status=1)
    assert done.stdout == "1\n"
    assert 'File "a.ipynb, cell 3", line 2, in <module>\n    1 / x' in done.stderr


def test_the_extension_in_a_real_kernel(tmp_path):
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel(env={**os.environ, "PYTHONPATH": str(ROOT), "IPYTHONDIR": str(tmp_path)})
    client, shown = manager.blocking_client(), []
    cells = [
        "%load_ext tf1compat",
        "%tensorflow_version 1.x\nimport tensorflow as tf, numpy as np",
        "[tf.Session().run(tf.constant(3.0) * np.float(2))]",
    ]
    try:
        client.start_channels()
        client.wait_for_ready()
        for cell in cells:
            reply = client.execute_interactive(cell, output_hook=shown.append)["content"]
            assert reply["status"] == "ok", reply
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    results = [item["content"]["data"] for item in shown if item["msg_type"] == "execute_result"]
    assert results == [{"text/plain": "[6.0]"}]

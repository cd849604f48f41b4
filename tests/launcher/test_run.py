"""`tf1compat run` starts a program as `python` does."""

import pytest
from launching import command, write


def test_a_script_gets_its_arguments_its_siblings_and_its_exit_status(tmp_path):
    script = """
        import atexit, pickle, sys
        import tensorflow.compat.v1 as tf
        import bom, gbk
        class Point: pass
        atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Point()))).__name__))
        assert not {"jax", "numpy.random", "fissix"} & set(sys.modules)
        print(__name__, sys.argv, tf.__name__, bom.word, gbk.word)
        sys.exit(3)"""
    files = {
        "my 模型/train.py": script,
        "my 模型/bom.py": "\ufeffword = 'é'\r\n".encode(),
        "my 模型/gbk.py": "# coding: gbk\r\nword = '数据'\r\n".encode("gbk"),
    }
    write(tmp_path, files)
    args = ["my 模型/train.py", "--python2", "--", "-m", "--p", "-h"]
    printed = command(tmp_path, "run", *args, status=3).stdout
    assert printed == f"__main__ {args} tensorflow.compat.v1 é 数据\nPoint\n"


def test_a_package_runs_as_a_module(tmp_path):
    main = "import sys; from . import n; print(__name__, __package__, n, sys.argv[1:])"
    write(tmp_path, {"tool/__init__.py": "n = 1", "tool/__main__.py": main})
    assert command(tmp_path, "run", "-m", "tool", "--x=1").stdout == "__main__ tool 1 ['--x=1']\n"


def test_a_traceback_has_only_the_programs_frames(tmp_path):
    write(tmp_path, {"a.py": "import b", "b.py": "import tensorflow as tf\ntf.sysconfig"})
    report, _, _ = command(tmp_path, "run", "a.py", status=1).stderr.partition("AttributeError")
    frames = [line for line in report.splitlines() if line.startswith("  File")]
    assert frames == [
        f'  File "{tmp_path / "a.py"}", line 1, in <module>',
        f'  File "{tmp_path / "b.py"}", line 2, in <module>',
    ]


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["absent.py"], 2, "can't open file 'absent.py'"),
        (["-m", "absent"], 1, "No module named absent"),
        ([], 2, "name a script"),
        (["--tf-version", "2.3", "a.py"], 2, "from 0.5 to 1.15"),
        (["--devices", "0", "a.py"], 2, "a whole number from 1"),
        (["broken.ipynb"], 2, "broken.ipynb is not a Jupyter notebook"),
    ],
)
def test_a_bad_command_gets_a_short_error(tmp_path, args, status, message):
    write(tmp_path, {"broken.ipynb": "{"})
    complaint = command(tmp_path, "run", *args, status=status).stderr
    assert message in complaint and "Traceback" not in complaint


def test_spawned_children_are_set_up_like_their_parent(tmp_path):
    script = """
        import multiprocessing
        import tensorflow as tf
        def work(n):
            return n / 2, tf.__version__
        if __name__ == "__main__":
            for method in multiprocessing.get_all_start_methods():
                with multiprocessing.get_context(method).Pool(1) as pool:
                    print pool.map(work, [5])"""
    write(tmp_path, {"a.py": script})
    printed = command(tmp_path, "run", "--tf-version", "1.4", "a.py").stdout
    assert set(printed.splitlines()) == {"[(2, '1.4.0')]"}


@pytest.mark.parametrize(("release", "printed"), [("1.14", "False"), ("1.15", "True")])
def test_tensors_of_earlier_versions_have_no_length(tmp_path, release, printed):
    write(tmp_path, {"a.py": "import tensorflow as tf; print(hasattr(tf.zeros(2), '__len__'))"})
    assert command(tmp_path, "run", "--tf-version", release, "a.py").stdout.strip() == printed

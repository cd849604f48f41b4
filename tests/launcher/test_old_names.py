"""What the user's code finds in other libraries, and what those libraries do not."""

import collections
import pickle
import random
import sys
import time

import numpy as np
import pytest
import scipy.misc
import scipy.sparse
import tensorflow as tf
from launching import command, write

from tf1compat.api import tree
from tf1compat.launcher import views

# We do not depend on these.
OPTIONAL = ("matplotlib", "mpl_toolkits", "pandas", "sklearn", "tensorboard")


def test_removed_names():
    assert (np.float, np.int, np.object, np.bool) == (float, int, object, bool)
    assert isinstance([], collections.Iterable) and time.clock is time.process_time
    assert np.fromstring(np.uint8([1, 2]).tobytes(), np.uint8).tolist() == [1, 2]
    assert str([np.float32(0.5), np.int64(2), np.True_]) == "[0.5, 2, True]"
    assert pickle.loads(pickle.dumps([np, np.array]))[0].float is float


def test_every_restored_name_leads_somewhere():
    for module, names in views.restored(True).items():
        if module.partition(".")[0] not in OPTIONAL:
            assert all(get() is not None for get in names.values())


def test_renamed_keywords():
    assert np.reshape([1, 2], newshape=(2, 1)).shape == (2, 1)
    assert pickle.loads(pickle.dumps(np.percentile))([1, 2], 50, interpolation="lower") == 1


def test_pandas_and_matplotlib(tmp_path):
    script = """
        import io, pandas as pd
        from mpl_toolkits.mplot3d import Axes3D
        from scipy.sparse.linalg.eigen.arpack import eigsh
        from matplotlib import pyplot as plt
        table = pd.DataFrame({"a": [1, None], "b": 0}).drop("b", 1).fillna(method="ffill")
        print(table.append({"a": 2}).as_matrix().tolist())
        table.values[0, 0] = 5
        mixed = pd.concat([table, pd.Series(["x", "y"], name="s")], 1)
        assert (mixed.iloc[0][0], mixed.mean().tolist()) == (5, [3])
        assert pd.get_dummies(mixed).values.tolist() == [[5, 1, 0], [1, 0, 1]]
        assert mixed.s.replace({"x": 0, "y": 1})[:, None].dtype == int
        assert pd.read_csv(io.StringIO("a  b"), delim_whitespace=True).shape == (0, 2)
        class Table(pd.DataFrame):
            def dropna(self): return super().dropna(1)
        assert Table({"a": [None], "b": [1]}).dropna().shape == (1, 1)
        plt.rcParams.update({"pgf.preamble": ["%a", "%b"]})
        assert plt.rcParams["pgf.preamble"].splitlines() == ["%a", "%b"]
        plt.switch_backend("agg"), plt.style.use("seaborn"), plt.hist([1], normed=True)
        assert plt.subplot(4 / 2, 1, 1) is plt.subplot("211")
        axes = Axes3D(plt.figure())
        axes.lines.remove(axes.plot([1], [1])[0])
        assert plt.gcf().axes == [axes] and isinstance(axes, Axes3D) and not axes.lines
        print(plt.figure().gca(projection="3d").name, plt.cm.get_cmap("jet", 3).N)"""
    write(tmp_path, {"a.py": script})
    assert command(tmp_path, "run", "a.py").stdout == "[[1.0], [1.0], [2.0]]\n3d 3\n"


def test_what_numpy_and_random_used_to_accept():
    assert np.array([[1], [2, 3]]).tolist() == [[1], [2, 3]]
    assert np.array([1], dtype=float, copy=False).tolist() == [1.0]
    assert np.vstack(row for row in ([1], [2])).shape == (2, 1)
    assert scipy.sparse.eye(1).A.tolist() == [[1]]
    assert np.linspace(0, 1, 6 / 2).tolist() == [0, 0.5, 1]
    assert random.sample({7}, 1) == [7] and random.randint(2.0, 2.0) == 2
    with pytest.raises(ValueError, match="with a sequence"):
        np.array([[1], [2, 3]], dtype=float)
    namespace = {"__name__": "__main__"}
    exec("from numpy import *\nfound = max(1, 2), array([[], [1]]).dtype", namespace)
    assert namespace["found"] == (2, object)


def test_ragged_lists_pass_through_functions(tmp_path):
    rows = [[1], [2, 3]]
    table, low = np.nan_to_num((np.zeros((3, 2)), np.zeros(3)))
    assert (table.shape, low.shape) == ((3, 2), (3,))
    assert np.delete(rows, 0).tolist() == np.take(rows, [1]).tolist() == [[2, 3]]
    assert np.vstack([[low, 1], [low, 2]]).shape == (2, 2)
    assert np.sum(len(row) for row in rows) == 3
    np.savez(tmp_path / "a.npz", rows=rows)
    with np.load(tmp_path / "a.npz", allow_pickle=True) as saved:
        assert saved["rows"].tolist() == rows


def test_images_are_stretched_as_scipy_1_2_did(tmp_path):
    ramp = np.arange(6.0).reshape(2, 3) / 10
    scipy.misc.imsave(tmp_path / "a.png", ramp)
    assert scipy.misc.imread(tmp_path / "a.png").tolist() == [[0, 51, 102], [153, 204, 255]]
    assert scipy.misc.imread(tmp_path / "a.png", flatten=True).dtype == np.float32
    assert scipy.misc.imresize(ramp, (1, 2)).tolist() == [[96, 160]]
    assert scipy.misc.imresize(np.zeros((4, 6, 3)), 50).shape == (2, 3, 3)
    assert scipy.misc.imresize(np.zeros((3, 4, 6)), 0.5).shape == (2, 3, 3)


def test_installed_libraries_see_none_of_it(tmp_path):
    library = """
        import collections, numpy, time
        print(hasattr(numpy, "float"), hasattr(collections, "Iterable"), hasattr(time, "clock"))
        print(hasattr(numpy.zeros(1), "itemset"), type(numpy.array).__name__)"""
    script = "import numpy as np, library; print(np.float, callable(np.zeros(1).itemset))"
    write(tmp_path, {"site-packages/library.py": library, "a.py": script})
    printed = command(tmp_path, "run", "a.py", path=[tmp_path / "site-packages"]).stdout
    assert printed == "False False False\nFalse builtin_function_or_method\n<class 'float'> True\n"
    assert "float" not in vars(sys.modules["numpy"])


def test_tensorflow_before_1_0():
    x = tf.pack([tf.mul([1.0, 2.0], 2.0), tf.sub([1.0, 2.0], 1.0)])
    left, right = tf.split(1, 2, x)
    swapped = tf.concat(1, [right, left]), tf.concat(concat_dim=1, values=[right, left])
    for value in tf.Session().run([*swapped, tf.reverse(x, [False, True])]):
        assert value.tolist() == [[4, 2], [1, 0]]
    with tf.op_scope([x], None, "block") as scope:
        assert scope == "block/"
    assert not hasattr(tf, "concat_v2") and not hasattr(tf.nn, "deconv2d")
    with pytest.raises(ValueError, match="named arguments"):
        tf.nn.softmax_cross_entropy_with_logits(x, x)


def test_a_probe_takes_the_branch_that_it_takes_on_1_15():
    try:
        chosen = tf.scalar_summary
    except AttributeError:
        chosen = tf.summary.scalar
    assert chosen is tf.summary.scalar is not tf.scalar_summary
    assert not hasattr(tf, "pack") and "pack" not in dir(tf)
    try:
        assert tf.pack is tf.stack
    except Exception:
        tf.logging.error("This handler is no fallback.")
        raise


def test_an_earlier_version_has_its_own_argument_order(tmp_path):
    script = """
        import tensorflow as tf
        tf.app.flags.DEFINE_integer("limit", float("inf"), "")
        loss = tf.nn.sigmoid_cross_entropy_with_logits([100.0], [0.0])
        losses = tf.Session().run(tf.concat_v2([loss, loss], 0))
        print(tf.__version__, losses, tf.flags.FLAGS.limit)"""
    write(tmp_path, {"a.py": script})
    assert (
        command(tmp_path, "run", "--tf-version", "0.12", "a.py").stdout
        == "0.12.0 [100. 100.] inf\n"
    )


def test_every_name_in_the_tables_leads_somewhere():
    tables = tree.Tables()
    for _, header, entries in tables.dated:
        tables.add(header, entries)
    for place in {place for names in tables.names.values() for place in names.values()}:
        tree.load(*place)
    aliases = {original for names in tables.aliases.values() for original in names.values()}
    assert [original for original in aliases if not tables.find(original)] == []

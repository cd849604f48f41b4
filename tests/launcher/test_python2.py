"""Python 2 sources. What the programs here print is what Python 2.7 prints for them."""

import traceback

import pytest
from launching import command, write

from tf1compat.launcher import sources

PROGRAM = r'''
"""A docstring."""
import cPickle, string, sys
from StringIO import StringIO
reload(sys); sys.setdefaultencoding("utf-8")
print __doc__, 7 / 2, -7 / 2, 7.0 / 2, 0777L, `1`, 1 <> 2, ur"a\b", "C:\users"
print (1, 2)
try:
    raise KeyError, "k"
except KeyError, e:
    pass
print e
d = {"a": 9, "b": [9, 9]}
d["a"] /= 2; d["b"][1] /= 4.0
print sorted(d.iteritems()), d.has_key("a"), range(2) + map(abs, [-1]), zip("a", "b")[0]
class Half:
    n = 5
    def __div__(self, other): return "div"
    def halve(self): self.n /= 2; return self.n
print Half() / 2, Half().halve(), [x for x in 1, 2], (lambda (a, b): a + b)((1, 2))
if True:
	async = 1
        print async, round(2.5), round(-0.5), round(0.125, 2), round(2.675, 2), cmp(1, 2)
words = ["bb", "a"]; words.sort(lambda a, b: len(a) - len(b))
print words, reduce(max, xrange(3)), len("ab".decode("utf-8")), isinstance("", basestring)
cPickle.dump([1], open("p", "w")); print cPickle.load(file("p", "rU")), string.lowercase[:2]
out = StringIO(); print >>out, "to", "file"; print out.getvalue().strip()
exec "print(3)"
'''
PRINTED = r"""A docstring. 3 -4 3.5 511 1 True a\b C:\users
(1, 2)
'k'
[('a', 4), ('b', [9, 2.25])] True [0, 1, 1] ('a', 'b')
div 2 [1, 2] 3
1 3.0 -1.0 0.13 2.67 -1
['a', 'bb'] 2 2 True
[1] ab
to file
3
"""


def run(source, python2=False):
    namespace = {"__name__": "__main__"}
    exec(sources.compiled(source, "old.py", python2), namespace)
    return namespace


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_syntax_and_meanings(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    run(PROGRAM)
    assert capsys.readouterr().out == PRINTED


def test_valid_python_3_is_left_alone_unless_asked():
    assert run("x = 1 / 2")["x"] == 0.5
    assert run("x = 1 / 2", python2=True)["x"] == 0
    assert run("from __future__ import division\nx = 1L / 2")["x"] == 0.5
    assert run("print(end=''); x = 1 / 2", python2=True)["x"] == 0.5


def test_arrays_and_tensors_divide_by_their_type():
    found = run(
        "import numpy as np, tensorflow as tf\n"
        "a = same = np.array([5L]); a[:1] /= 2; b = np.array([5.]) / 2; c = tf.constant(5) / 2"
    )
    assert (found["same"][0], found["b"][0], found["c"].dtype.name) == (2, 2.5, "int32")


def test_files_with_a_coding_line_and_crlf():
    assert run("# coding: gbk\r\nif 1L:\r\n\tx = u'数据'".encode("gbk"))["x"] == "数据"


def test_errors_keep_their_lines():
    source = "print \\\n  reduce(max, [1])\ndef f((a, b)):\n  return a / b\n\nf((1, 0))"
    with pytest.raises(ZeroDivisionError) as caught:
        run(source)
    frames = traceback.extract_tb(caught.tb)
    assert [frame.lineno for frame in frames if frame.filename == "old.py"] == [6, 4]
    for broken in ("print 1\n\nx = = 2", "print(1, end='')\n\nx = = 2"):
        with pytest.raises(SyntaxError) as caught:
            run(broken)
        assert caught.value.lineno == 3


def test_a_package_with_implicit_relative_imports(tmp_path):
    files = {
        "main.py": "import pkg.model\nprint(pkg.model.half)",
        "pkg/__init__.py": "",
        "pkg/model.py": "import util\nfrom util import n\nhalf = len(xrange(util.n + n)) / 2",
        "pkg/util.py": "n = 2",
        "hint.py": "xrange(1)",
    }
    write(tmp_path, files)
    assert command(tmp_path, "run", "--python2", "main.py").stdout == "2\n"
    assert not list(tmp_path.rglob("*.pyc"))
    assert "Pass --python2" in command(tmp_path, "run", "hint.py", status=1).stderr

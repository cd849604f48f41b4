"""The rewriting pass leaves Python's own behaviour alone, and is cached."""

import os
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from launching import command, write

from tf1compat.launcher import sources

LEAVES = st.sampled_from("a b i 2 0.5 f(1) f(a) xs[i] f(xs)[0] box.n len(f(xs)) bump() g".split())
OPERATORS = st.sampled_from("+ - * / // % < == >=".split())
EXPRESSIONS = st.recursive(
    LEAVES, lambda part: st.builds("({} {} {})".format, part, OPERATORS, part), max_leaves=6
)
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            *(f"{target} += {{}}" for target in ("a", "xs[f(i)]", "f(box).n")),
            "b = {}",
            "if 0 < a <= {}: continue",
            "log.append([{} for i in (0, 1)])",
            "log.append((lambda: {})())",
        ]
    ),
    EXPRESSIONS,
)
PROGRAM = """
from fractions import Fraction
class box: n = 3
log, g = [], 1
def f(x): log.append(repr(x)); return x
def bump():
    global g
    g += 1
    return g
def main(a, b, xs):
    for i in range(2):
        {}
    return a, b, xs, box.n
try: log.append(main({}, 2, [1, Fraction(1, 2)]))
except ArithmeticError: log = None
"""


def run(source, **names):
    exec(sources.compiled(source, "a.py"), names)
    return names


@given(st.lists(STATEMENTS, min_size=1, max_size=3), st.sampled_from(["3", "Fraction(3)"]))
def test_values_and_the_order_of_effects_are_kept(statements, start):
    source, plain = PROGRAM.format("\n        ".join(statements), start), {}
    exec(source, plain)
    assert repr(run(source)["log"]) == repr(plain["log"])


@pytest.mark.parametrize(
    "loop",
    [
        "for i in range(2): t = t + x + x",
        "for i in range(2):\n if i > 5: x = 0\n t += x + 0; t += x",
        "for i in range(4):\n y = 0\n y += x\n t += y",
        "i = 0\nwhile i < 4: t += x; i += 1",
    ],
)
def test_a_loop_notices_numpy_among_its_variables(loop):
    assert run(f"t = 0\n{loop}", x=np.uint8(200))["t"] == 800


def test_a_loop_of_plain_numbers_calls_no_helper():
    code = sources.compiled("while i < 9: x = x * a + i % 2; i += 1", "a.py")
    calls = []
    sys.setprofile(lambda frame, event, _: calls.append(frame.f_code.co_filename))
    exec(code, {"i": 0, "x": 1.0, "a": 0.5})
    sys.setprofile(None)
    assert not [name for name in calls if name.endswith("operations.py")]


def test_locals_and_context_managers_see_no_change():
    source = """
import contextlib
def f(xs):
    for i in (0,): t = xs[i] + xs[i]
    return sorted(locals())
@contextlib.contextmanager
def block(): yield
names = f([1])
with block(): next(iter(()))"""
    found = {}
    with pytest.raises(StopIteration):
        exec(sources.compiled(source, "a.py"), found)
    assert found["names"] == ["i", "t", "xs"]


def test_a_stray_comment_is_passed_over_and_a_stray_string_is_not():
    assert run("x = 'é'  # ".encode() + "数据".encode("gbk"))["x"] == "é"
    with pytest.raises(SyntaxError, match="coding: gbk"):
        run("x = '数据'".encode("gbk"))


def test_a_python_2_program_is_one_dialect_with_one_order_of_sets(tmp_path, monkeypatch):
    monkeypatch.setenv("TF1COMPAT_CACHE", "1")
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    main = "import sys, old\nprint((3 / 2, list(set('abcdefgh'))))\nprint('fissix' in sys.modules)"
    write(tmp_path, {"a.py": main, "old.py": "print 'old'"})
    first, second = (command(tmp_path, "run", "a.py") for _ in range(2))
    assert first.stderr == "tf1compat: running as Python 2, because of old.py\n"
    assert first.stdout.startswith("old\n(1, [")
    assert second.stdout == first.stdout.replace("True", "False") != first.stdout  # From the cache.
    write(tmp_path, {"a.py": "import old\nprint(f'{3 / 2}')"})
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    assert command(tmp_path, "run", "a.py").stdout == "old\n1.5\n"

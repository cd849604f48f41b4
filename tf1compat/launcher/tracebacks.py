"""Prints an uncaught exception with the program's own frames."""

from __future__ import annotations

import dis
import os
import re
import traceback
from types import TracebackType
from typing import Any

from tf1compat.launcher.ownership import OUR_FOLDER

PYTHON2_NAMES = set(
    "basestring execfile long raw_input reduce reload unichr unicode xrange".split()
)
PYTHON2_METHODS = {"has_key", "iteritems", "iterkeys", "itervalues"}
PYTHON2_MODULES = set("ConfigParser Queue StringIO cPickle cStringIO urllib2 urlparse".split())
_CAME_WITH_TENSORFLOW = (
    "astor gast h5py keras_applications keras_preprocessing tensorboard termcolor wrapt"
)
_PACKAGES = {
    "keras": "keras",
    "pandas": "pandas",
    **dict.fromkeys(_CAME_WITH_TENSORFLOW.split(), "tensorflow"),
}
_LAUNCHER = os.path.dirname(__file__) + os.sep


def show(kind: Any, error: BaseException, trace: Any) -> None:
    if not os.environ.get("TF1COMPAT_TRACEBACK"):
        seen: set[int] = set()
        link: BaseException | None = error
        while link and id(link) not in seen:
            seen.add(id(link))
            link.__traceback__ = _trimmed(link)
            link = link.__cause__ or link.__context__
    if note := advice(error):
        error.add_note(note)
    traceback.print_exception(error)


def advice(error: BaseException) -> str | None:
    """What to do about an error that the program did not have in its own time."""
    if isinstance(error, NameError | AttributeError | ImportError):
        if error.name in PYTHON2_NAMES | PYTHON2_METHODS | PYTHON2_MODULES:
            return "This looks like Python 2. Pass --python2 to `tf1compat run`."
    if isinstance(error, ModuleNotFoundError) and error.name in _PACKAGES:
        return f"Run `tf1compat install {_PACKAGES[error.name]}`."
    if isinstance(error, OverflowError) and "out of bounds for" in str(error):
        return "NumPy 1 wrapped such a number around. For that, write `np.array(x).astype(dtype)`."
    if isinstance(error, TypeError) and re.match("Invalid value .* for dtype", str(error)):
        return "pandas 2 accepts this. Run `tf1compat install pandas`."
    return None


def _trimmed(error: BaseException) -> TracebackType | None:
    steps: list[TracebackType] = []
    step = error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == os.path.join(_LAUNCHER, "program.py"):
            steps = []  # What came before only started the program.
        steps.append(step)
        step = step.tb_next
    # Our frames add nothing to an error that we meant to raise, but they locate any other.
    last = steps[-1] if steps else None
    meant = last and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    hidden = (OUR_FOLDER if meant else _LAUNCHER, "<frozen importlib")
    kept = None
    for step in reversed(steps):
        if not step.tb_frame.f_code.co_filename.startswith(hidden):
            kept = TracebackType(kept, step.tb_frame, step.tb_lasti, step.tb_lineno)
    return kept

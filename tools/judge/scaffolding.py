"""What TensorFlow's own tests need beside its public API.

They import private modules, such as `tensorflow.python.ops.array_ops`. On tf1compat each one is
a stand-in, which gives what has the same public name. A name that has none ends the test.
"""

import contextlib
import importlib
import importlib.machinery
import io
import os
import re
import sys
import types
import unittest

import tensorflow as tf

is_testing = False


class PrivateName(BaseException):
    """No `assertRaises(Exception)` may take this for the error that it waits for."""


def public_names():
    """On TensorFlow: for each private module, the public names of its members."""
    names, pending, seen = {}, [("tf", tf)], set()
    for path, module in pending:
        for name in dir(module):
            if name[0] == "_" or name in ("contrib", "estimator", "keras", "raw_ops", "v1", "v2"):
                continue
            value = getattr(module, name)
            if not isinstance(value, types.ModuleType):
                names.setdefault(id(value), []).append(f"{path}.{name}")
            elif "._api." in getattr(value, "__file__", "").replace("/", "."):
                pending += [(f"{path}.{name}", value)] * (value.__name__ not in seen)
                seen.add(value.__name__)
    return {
        path: {key: names[id(x)] for key, x in vars(module).items() if id(x) in names}
        for path, module in list(sys.modules.items())
        if path.startswith("tensorflow.") and module
    }


def _as_it_is(function=None, *_, **__):
    """Stands for a decorator, with or without arguments, that chooses a mode or a compiler."""
    return function if callable(function) else _as_it_is


def _needing(what):
    def decorator(function=None, *_, **__):
        return unittest.skip(f"needs {what}")(function) if callable(function) else decorator

    return decorator


def _reordering(order):
    """Moves the channels of a tensor, or of a list that has an entry for each axis."""
    return lambda x: tf.transpose(x, order([*range(len(x.shape))])) if tf.is_tensor(x) else order(x)


@contextlib.contextmanager
def _captured(case, stream):
    text = io.StringIO()
    text.contents = text.getvalue
    with (contextlib.redirect_stdout if stream is sys.stdout else contextlib.redirect_stderr)(text):
        yield text


def _latest_summaries(folder):
    events = tf.train.summary_iterator(max(tf.gfile.Glob(os.path.join(folder, "events.*"))))
    return [event for event in events if event.HasField("summary")]


class _RecordingWriter:
    """Takes the place of the cached FileWriters, and keeps what it is given."""

    _patch = None

    @classmethod
    def install(cls):
        writers = {}

        def get(logdir):
            return writers.setdefault(logdir, cls(logdir, tf.get_default_graph()))

        cls._patch = tf.test.mock.patch.object(tf.summary.FileWriterCache, "get", get)
        cls._patch.start()

    @classmethod
    def uninstall(cls):
        cls._patch.stop()

    def __init__(self, logdir, graph=None):
        self.summaries, self._added_run_metadata = {}, {}
        self.seen = {"logdir": logdir, "graph": graph}
        self.seen.update(added_graphs=[], added_meta_graphs=[], session_logs=[])

    def add_summary(self, summary, global_step=None):
        summary = tf.Summary.FromString(summary) if isinstance(summary, bytes) else summary
        self.summaries.setdefault(global_step, []).append(summary)

    def add_graph(self, graph, global_step=None, graph_def=None):
        self.seen["added_graphs"].append(graph)

    def add_meta_graph(self, meta_graph_def, global_step=None):
        self.seen["added_meta_graphs"].append(meta_graph_def)

    def add_session_log(self, session_log, global_step=None):
        self.seen["session_logs"].append(session_log)

    def add_run_metadata(self, run_metadata, tag, global_step=None):
        self._added_run_metadata[tag] = run_metadata

    def flush(self):
        """Nothing is written."""

    reopen = close = flush

    def assert_summaries(self, test_case, expected_summaries=None, **expected):
        for key, value in expected.items():
            test_case.assertEqual(value, self.seen[key[len("expected_") :]])
        for step, wanted in (expected_summaries or {}).items():
            found = {x.tag: x.simple_value for each in self.summaries[step] for x in each.value}
            found.pop("global_step/sec", None)
            test_case.assertEqual(wanted, found)


_MODES = """
also_run_as_tf_function build_as_function_and_v1_graph deprecated_graph_mode_only
disable_control_flow_v2 disable_xla no_xla_auto_jit run_all_in_graph_and_eager_modes
run_deprecated_v1 run_in_graph_and_eager_modes run_v1_only with_control_flow_v2
xla_allow_fallback"""
_TEST_UTIL = {
    **dict.fromkeys(_MODES.split(), _as_it_is),
    **dict.fromkeys(["run_gpu_only", "run_cuda_only"], _needing("a GPU")),
    **dict.fromkeys(["run_v2_only", "enable_control_flow_v2"], _needing("TensorFlow 2")),
    **dict.fromkeys(["device", "force_cpu", "use_gpu"], lambda *_, **__: contextlib.nullcontext()),
    **dict.fromkeys(["IsMklEnabled", "is_xla_enabled"], lambda: False),
    "GpuSupportsHalfMatMulAndConv": lambda: False,
    "NHWCToNCHW": _reordering(lambda x: [x[0], x[-1], *x[1:-1]]),
    "NCHWToNHWC": _reordering(lambda x: [x[0], *x[2:], x[1]]),
}
# Both sides get these, so both run each test once, as a graph, and start no servers.
SUPPLIED = {
    "tensorflow.python.framework.test_util": _TEST_UTIL,
    "tensorflow.python.platform.test": {"create_local_cluster": lambda *_, **__: ([], [])},
    "tensorflow.python.eager.context": {"graph_mode": contextlib.nullcontext},
}
_HELPERS = "tensorflow.contrib.testing.python.framework"
# TensorFlow has these of its own.
_LACKING = {
    f"{_HELPERS}.fake_summary_writer": {"FakeSummaryWriter": _RecordingWriter},
    f"{_HELPERS}.util_test": {"latest_summaries": _latest_summaries},
}


class _Private:
    """Lets a file load, and stops only the tests that use the name."""

    def __init__(self, name):
        self.__name__ = name
        self()

    def __call__(self, *_, **__):
        if is_testing:
            raise PrivateName(self.__name__)
        return self

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return self()

    def __mro_entries__(self, bases):
        return (type("Private", (), {"__init__": self}),)


class StandIns:
    """An import hook for TensorFlow's private modules on tf1compat."""

    def __init__(self, names):
        self.names = names

    def find_spec(self, name, path=None, target=None):
        if re.match(r"tensorflow\.(python|core|contrib\.(testing|\w+\.python))\b", name):
            return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        vars(module).update(_LACKING.get(module.__name__, {}))
        module.__getattr__ = lambda name: self.member(module.__name__, name)

    def member(self, path, name):
        from tf1compat.api import tree

        if name.startswith("__"):
            raise AttributeError(name)
        if f"{path}.{name}" in self.names:
            return importlib.import_module(f"{path}.{name}")
        public = self.names.get(path, {}).get(name, [])
        own = [] if ".gen_" in path else [f"tf{path[len('tensorflow') :]}.{name}"]
        for place in filter(None, map(tree.tables().find, public + own)):
            return tree.module(place) if isinstance(place, str) else tree.load(*place)
        if public and is_testing:
            raise NotImplementedError(tree.tables().lacking(public[0]))
        return _Private(f"{path}.{name}")


def install(names=None):
    """With TensorFlow's `names`, prepare tf1compat. Without, prepare TensorFlow."""
    if names:
        sys.meta_path.insert(0, StandIns(names))
        tf.test.TestCase.captureWritesToStream = _captured
        tf.Graph.switch_to_thread_local = lambda graph: None  # No test here has scopes in threads.
        saver = importlib.import_module("tensorflow.python.training.saver")
        saver.BaseSaverBuilder.ResourceVariableSaveable = _Private("ResourceVariableSaveable")
    for path, members in SUPPLIED.items():
        vars(importlib.import_module(path)).update(members)

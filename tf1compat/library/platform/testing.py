"""tf.test: the TestCase with sessions and array assertions."""

from __future__ import annotations

import contextlib
import functools
import os
import random
import re
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from absl.testing import absltest

from tf1compat.errors import OpError
from tf1compat.graph import nest, scopes
from tf1compat.graph.build import is_tensor
from tf1compat.graph.devices import DeviceSpec
from tf1compat.graph.graph import Graph
from tf1compat.library.platform import flags
from tf1compat.runtime.session import Session

_SEED = 87654321


def main(argv: list[str] | None = None) -> None:
    """Runs the tests of the main module."""
    flags.run(lambda rest: absltest.main(argv=rest), argv)


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(
        dir=os.environ.get("TEST_TMPDIR"), ignore_cleanup_errors=True
    )


def get_temp_dir() -> str:
    """A folder for the files of tests."""
    return _scratch().name


def assert_equal_graph_def(actual: Any, expected: Any) -> None:
    """The order of nodes and of control inputs does not matter."""

    def described(node: Any) -> Any:
        controls = {name for name in node.input if name.startswith("^")}
        inputs = [name for name in node.input if name not in controls]
        return node.op, node.device, inputs, controls, dict(node.attr)

    ours, theirs = ({node.name: described(node) for node in g.node} for g in (actual, expected))
    for name in sorted({*ours, *theirs}):
        if ours.get(name) != theirs.get(name):
            raise AssertionError(
                f"Node {name} is {ours.get(name)}, but expected {theirs.get(name)}"
            )


class _CheckedThread(threading.Thread):
    """Fails the test that joins it, if it raised."""

    error: Exception | None = None

    def run(self) -> None:
        try:
            super().run()
        except Exception as error:
            self.error = error

    def join(self, timeout: float | None = None) -> None:
        super().join(timeout)
        if self.error:
            raise AssertionError(f"Error in checkedThread: {self.error}") from self.error


def _all(holds: Callable[[Any, Any], Any], relation: str) -> Callable[..., None]:
    def assertion(self: TestCase, a: Any, comparison_target: Any) -> None:
        a = self._array(a)
        self.assertTrue(np.all(holds(a, comparison_target)), f"{a} {relation} {comparison_target}")

    return assertion


class TestCase(absltest.TestCase):
    """A test case with sessions, and assertions about arrays."""

    # Subclasses often leave out the call of `super().setUp()`.
    _cached_session: Session | None = None
    _temp_dir: str | None = None

    def setUp(self) -> None:
        super().setUp()
        random.seed(_SEED)
        np.random.seed(_SEED)
        scopes.reset_default_graph()
        scopes.get_default_graph().seed = _SEED

    def get_temp_dir(self) -> str:
        self._temp_dir = self._temp_dir or tempfile.mkdtemp(dir=get_temp_dir())
        return self._temp_dir

    @contextlib.contextmanager
    def session(
        self, graph: Any = None, config: Any = None, use_gpu: bool = False, force_gpu: bool = False
    ) -> Iterator[Session]:
        with Session(graph=graph, config=config) as session:
            yield session

    @contextlib.contextmanager
    def cached_session(
        self, graph: Any = None, config: Any = None, use_gpu: bool = False, force_gpu: bool = False
    ) -> Iterator[Session]:
        if self._cached_session is None:
            self._cached_session = Session(graph=graph, config=config)
            self.addCleanup(self._cached_session.close)
        elif graph not in (None, self._cached_session.graph):
            raise ValueError("The cached session has another graph. Use self.session() instead.")
        with self._cached_session.graph.as_default(), self._cached_session.as_default() as session:
            yield session

    def test_session(
        self,
        graph: Graph | None = None,
        config: Any = None,
        use_gpu: bool = False,
        force_gpu: bool = False,
    ) -> Any:
        if self._testMethodName == "test_session":
            self.skipTest("Not a test.")
        return (self.cached_session if graph is None else self.session)(graph, config)

    def evaluate(self, tensors: Any) -> Any:
        with contextlib.ExitStack() as stack:
            session = scopes.get_default_session() or stack.enter_context(self.cached_session())
            return session.run(tensors)

    def checkedThread(self, target: Any, args: Any = None, kwargs: Any = None) -> threading.Thread:
        return _CheckedThread(target=target, args=args or (), kwargs=kwargs)

    def _evaluated(self, value: Any) -> Any:
        if not any(map(is_tensor, leaves := nest.flatten(value))):
            return value
        values = iter(self.evaluate([leaf for leaf in leaves if is_tensor(leaf)]))
        return nest.pack_sequence_as(value, [next(values) if is_tensor(x) else x for x in leaves])

    def _array(self, value: Any) -> np.ndarray:
        return np.asarray(self._evaluated(value))

    def _pairs(
        self, a: Any, b: Any, path: str = ""
    ) -> Iterator[tuple[np.ndarray, np.ndarray, str]]:
        """The arrays in two structures, which must be alike, and where each pair is."""
        if any(hasattr(x, "ragged_rank") for x in (a, b)):
            a, b = (x.to_list() if hasattr(x, "ragged_rank") else x for x in (a, b))
        a, b = (x._asdict() if hasattr(x, "_asdict") else x for x in (a, b))
        if isinstance(a, Mapping) != isinstance(b, Mapping):
            raise ValueError(f"Can't compare dict to non-dict, a{path} vs b{path}.")
        if isinstance(a, Mapping):
            self.assertCountEqual(a, b, f"mismatched keys at {path or 'the top'}")
            keys: Any = a
        elif _is_array(a) and _is_array(b):
            a, b = np.asarray(a), np.asarray(b)
            self.assertEqual(a.shape, b.shape, f"Shape mismatch {path}".strip())
            yield a, b, path
            return
        else:
            self.assertEqual(len(a), len(b), f"Length mismatch {path}".strip())
            keys = range(len(a))
        for key in keys:
            yield from self._pairs(a[key], b[key], f"{path}[{key!r}]")

    def assertAllClose(
        self, a: Any, b: Any, rtol: float = 1e-6, atol: float = 1e-6, msg: Any = None
    ) -> None:
        for x, y, path in self._pairs(*self._evaluated([a, b])):
            x, y = (z.astype(np.float32) if z.dtype.name == "bfloat16" else z for z in (x, y))
            np.testing.assert_allclose(x, y, rtol, atol, err_msg=f"{path} {msg or ''}")

    def assertAllCloseAccordingToType(
        self,
        a: Any,
        b: Any,
        rtol: float = 1e-6,
        atol: float = 1e-6,
        float_rtol: float = 1e-6,
        float_atol: float = 1e-6,
        half_rtol: float = 1e-3,
        half_atol: float = 1e-3,
        bfloat16_rtol: float = 1e-2,
        bfloat16_atol: float = 1e-2,
        msg: Any = None,
    ) -> None:
        a, b = self._array(a), self._array(b)
        looser = {
            "float32": (float_rtol, float_atol),
            "complex64": (float_rtol, float_atol),
            "float16": (half_rtol, half_atol),
            "bfloat16": (bfloat16_rtol, bfloat16_atol),
        }
        rtols, atols = zip((rtol, atol), *(looser.get(x.dtype.name, (0, 0)) for x in (a, b)))
        self.assertAllClose(a, b, max(rtols), max(atols), msg)

    def assertAllEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        for x, y, path in self._pairs(*self._evaluated([a, b])):
            np.testing.assert_array_equal(x, y, f"{path} {msg or ''}")

    def assertNotAllClose(self, a: Any, b: Any, **kwargs: Any) -> None:
        with self.assertRaises(AssertionError, msg="The two values are close at all elements"):
            self.assertAllClose(a, b, **kwargs)

    def assertNotAllEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        with self.assertRaises(
            AssertionError, msg=msg or "The two values are equal at all elements"
        ):
            self.assertAllEqual(a, b)

    assertAllGreater = _all(np.greater, "is not all greater than")
    assertAllGreaterEqual = _all(np.greater_equal, "is not all at least")
    assertAllLess = _all(np.less, "is not all less than")
    assertAllLessEqual = _all(np.less_equal, "is not all at most")

    def assertAllInRange(
        self,
        target: Any,
        lower_bound: Any,
        upper_bound: Any,
        open_lower_bound: bool = False,
        open_upper_bound: bool = False,
    ) -> None:
        x = self._array(target)
        (self.assertAllGreater if open_lower_bound else self.assertAllGreaterEqual)(x, lower_bound)
        (self.assertAllLess if open_upper_bound else self.assertAllLessEqual)(x, upper_bound)

    def assertAllInSet(self, target: Any, expected_set: Any) -> None:
        self.assertContainsSubset(self._array(target).ravel().tolist(), expected_set)

    def assertNear(self, f1: float, f2: float, err: float, msg: Any = None) -> None:
        self.assertTrue(f1 == f2 or abs(f1 - f2) <= err, f"{f1} != {f2} +/- {err} {msg or ''}")

    def assertArrayNear(self, farray1: Any, farray2: Any, err: float, msg: Any = None) -> None:
        self.assertEqual(len(farray1), len(farray2), msg)
        for f1, f2 in zip(farray1, farray2):
            self.assertNear(np.asarray(f1).item(), np.asarray(f2).item(), err, msg)

    def assertNDArrayNear(self, ndarray1: Any, ndarray2: Any, err: float, msg: Any = None) -> None:
        self.assertLess(np.linalg.norm(ndarray1 - ndarray2), err, msg)

    def assertDTypeEqual(self, target: Any, expected_dtype: Any) -> None:
        self.assertEqual(self._array(target).dtype, expected_dtype)

    def assertShapeEqual(self, np_array: np.ndarray, tf_tensor: Any, msg: Any = None) -> None:
        self.assertEqual(list(np_array.shape), tf_tensor.shape.as_list(), msg)

    def assertDeviceEqual(self, device1: Any, device2: Any, msg: Any = None) -> None:
        names = [x if isinstance(x, str) else x.to_string() for x in (device1 or "", device2 or "")]
        first, second = (DeviceSpec.from_string(name).to_string() for name in names)
        self.assertEqual(first, second, msg)

    def assertProtoEquals(
        self, expected_message_maybe_ascii: Any, message: Any, msg: Any = None
    ) -> None:
        from google.protobuf import text_format

        expected = expected_message_maybe_ascii
        if isinstance(expected, str):
            expected = text_format.Merge(expected, type(message)())
        self.assertEqual(expected, message, msg)

    def assertRaisesOpError(self, expected_err_re_or_predicate: Any) -> Any:
        return self.assertRaisesWithPredicateMatch(OpError, expected_err_re_or_predicate)

    @contextlib.contextmanager
    def assertRaisesWithPredicateMatch(  # type: ignore[override]
        self, exception_type: Any, expected_err_re_or_predicate: Any
    ) -> Iterator[None]:
        with self.assertRaises(exception_type) as caught:
            yield
        wanted, error = expected_err_re_or_predicate, caught.exception
        fits = wanted(error) if callable(wanted) else re.search(wanted, str(error))
        self.assertTrue(fits, f"Exception of type {type(error)} does not match: {error}")

    # Python 3.12 removed these names.
    assertEquals = absltest.TestCase.assertEqual
    assertNotEquals = absltest.TestCase.assertNotEqual
    assertAlmostEquals = absltest.TestCase.assertAlmostEqual
    assertItemsEqual = absltest.TestCase.assertCountEqual
    assertRaisesRegexp = absltest.TestCase.assertRaisesRegex
    assertRegexpMatches = absltest.TestCase.assertRegex
    assert_ = absltest.TestCase.assertTrue


def _is_array(value: Any) -> bool:
    """Whether the value is not ragged, and holds no dictionary."""
    try:
        return not any(isinstance(x, Mapping) for x in np.asarray(value).ravel()[:1])
    except ValueError:
        return False

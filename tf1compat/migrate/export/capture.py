"""Watching a program's calls of Session.run for those to export."""

from __future__ import annotations

import dataclasses
import re
import threading
from collections.abc import Callable, Mapping
from typing import Any
from unittest import mock

import numpy as np

from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.library.train.external import ExternalOptimizerInterface
from tf1compat.migrate import trees
from tf1compat.migrate.bridge import MigrationError, session_or_default
from tf1compat.migrate.export import calls, naming
from tf1compat.migrate.export.run import Run, derivations_in
from tf1compat.ops.derivatives.gradients import Derivations
from tf1compat.runtime.call import Call, fetch_key
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.session import Session, twin

_real_run = Session.run


class _Stop(BaseException):
    """Ends the program once its runs are exported."""


def _sources_of(op: Operation) -> list[Operation]:
    return ancestors([op.inputs[-1].op], lambda op: op.type != "InitializedValue")


def _is_its_own_source(op: Operation, variable: Operation) -> bool:
    if (
        not op.type.startswith(("Assign", "StridedSliceAssign"))
        or "Add" in op.type
        or "Sub" in op.type
    ):
        return True
    return variable in _sources_of(op) and op is not variable.initializer


def _writes(plan: Plan) -> list[Operation]:
    return [op for op in plan.ops if op.written_variables() and "Initialized" not in op.type]


def is_training(plan: Plan) -> bool:
    """Whether a run applies gradients. In a graph that has none: whether it updates a weight."""
    writes = [(op, variable) for op in _writes(plan) for variable in op.written_variables()]
    if writes and writes[0][0].graph.attachment(Derivations):
        return bool(derivations_in(plan))
    kinds = trees.collections_of({variable for _, variable in writes})
    return any(kinds[v] == "params" and _is_its_own_source(op, v) for op, v in writes)


def _pipelines(plan: Plan) -> list[Tensor]:
    """What the run takes from iterators and queues."""
    ops = (op for op in plan.ops if op.type == "IteratorGetNext" or op.definition.flow < 0)
    return [tensor for op in ops for tensor in op.outputs if tensor not in plan.feeds]


def _purpose(call: Call) -> str:
    """What a run does with the model. Nothing, if it initializes, saves or only reads weights."""
    plan = call.plan
    if is_training(plan):
        return "trains"
    weights = set(plan.aliases.values())
    writes = _writes(plan)
    if any(op is variable.initializer for op in writes for variable in op.written_variables()):
        return ""
    has_data = plan.feeds or _pipelines(plan) or any(op.definition.initial_state for op in plan.ops)
    if any(not weights.isdisjoint(_sources_of(op)) for op in writes):
        return "evaluates" if has_data else "copies"
    if has_data and any(not t.value_dtype.on_host and not t.variable for t in call.fetched):
        return "predicts" if weights else "computes" * bool(plan.feeds)
    return ""


def as_run(session: Any, fetches: Any, feed_dict: Any, is_minimized: bool = False) -> Run:
    """The run without its summaries and other effects, and with the losses that it lowers.

    It takes its batch from the input pipeline now, and has that among its feeds.
    """
    call = Call(session.graph, fetches, feed_dict or {})
    feeds: dict[Tensor, Any] = call.environment((feed_dict or {}).values())
    piped = _pipelines(call.plan)
    feeds |= zip(piped, _real_run(session, piped, feeds))
    numeric = [tensor for tensor in call.fetched if not tensor.value_dtype.on_host]
    writes = _writes(call.plan)
    losses = [y for each in derivations_in(call.plan) for y in each.ys if not y.op.block]
    plan = Plan([*numeric, *losses], writes, feeds)
    names = naming.Names(call.plan.ops, fetches)
    return Run(
        session,
        plan,
        [] if is_minimized else numeric,
        {tensor: np.array(value) for tensor, value in feeds.items()},
        names,
        piped=piped,
        targets=[
            op.name for op in [*call.targets, *(t.op for t in call.fetched if t.op in writes)]
        ],
        is_minimized=is_minimized,
        label=names.of_run([*call.targets, *(tensor.op for tensor in numeric)]),
    )


def _identity(call: Call) -> Any:
    """Equal for runs that differ only in what they report, or in ops that a loop builds anew."""
    writes = frozenset(op.name for op in _writes(call.plan))
    results = (t.op for t in call.fetched if not t.value_dtype.on_host)
    return writes or frozenset((re.sub(r"_\d+$", "", op.name), op.source) for op in results)


@dataclasses.dataclass
class Watcher:
    """By default it ends the program at its first training step."""

    export: Callable[[list[Run]], Any]
    chosen: Mapping[int, str] = dataclasses.field(default_factory=dict)  # Numbers, and names.
    takes_all: bool = False

    def __post_init__(self) -> None:
        self._count, self._lock = 0, threading.Lock()
        self._seen: set[Any] = set()
        self._runs: list[Run] = []
        self._is_done = False

    def watch(self, start: Callable[[], Any]) -> None:
        minimize = ExternalOptimizerInterface.minimize

        def run(
            session: Any, fetches: Any, feed_dict: Any = None, *more: Any, **options: Any
        ) -> Any:
            piped = self._meet(session, fetches, feed_dict or {})
            feed_dict = {**(feed_dict or {}), **piped} if piped else feed_dict
            return _real_run(session, fetches, feed_dict, *more, **options)

        def minimize_outside(
            optimizer: Any, session: Any = None, feed_dict: Any = None, *more: Any, **options: Any
        ) -> None:
            slope = optimizer._slopes[optimizer._loss]
            self._meet(session_or_default(session), slope, feed_dict or {}, is_minimized=True)
            with mock.patch.object(Session, "run", _real_run):
                minimize(optimizer, session, feed_dict, *more, **options)

        with (
            calls.noted(),
            mock.patch.object(Session, "run", run),
            mock.patch.object(ExternalOptimizerInterface, "minimize", minimize_outside),
        ):
            try:
                start()
            except _Stop:
                return
            except SystemExit as stop:
                if stop.code:
                    raise
            except KeyboardInterrupt:
                if not self.takes_all:
                    raise
        self._is_done = True
        self.export(self._at_the_end())

    def _at_the_end(self) -> list[Run]:
        if self.chosen:
            raise MigrationError(
                f"The program ended after {self._count} runs, before run {max(self.chosen)}."
            )
        if not self._runs:
            problem = f"None of the program's {self._count} runs trains or takes data."
            raise MigrationError(f"{problem} Choose one with --run N.")
        with_weights = [run for run in self._runs if run.purpose != "computes"] or self._runs
        return with_weights if self.takes_all else with_weights[:1]

    def _wanted_for(self, session: Any, fetches: Any, feeds: Any, is_minimized: bool) -> str:
        """The purpose of a run that is to be kept."""
        is_main = threading.current_thread() is threading.main_thread()
        self._count += is_main
        key = session.graph, fetch_key(fetches), *feeds
        if not (is_main and self._count in self.chosen if self.chosen else key not in self._seen):
            return ""
        self._seen.add(key)
        call = Call(session.graph, fetches, feeds)
        purpose = "trains" if is_minimized else _purpose(call)
        if self.chosen:
            return purpose or "computes"
        if not purpose or _identity(call) in self._seen or not (is_main or purpose == "trains"):
            return ""
        self._seen.add(_identity(call))
        is_first = all(run.purpose != purpose for run in self._runs)
        return purpose * (self.takes_all or (is_first and purpose != "copies"))

    def _meet(self, session: Any, fetches: Any, feeds: Any, is_minimized: bool = False) -> Any:
        """Returns what it has taken from input pipelines, for the real run to be fed."""
        with self._lock:
            purpose = not self._is_done and self._wanted_for(session, fetches, feeds, is_minimized)
            if not purpose:
                return {}
            is_first_step = purpose == "trains" and not (self.chosen or self.takes_all)
            self._is_done = is_last = is_first_step or self._count == max(self.chosen, default=-1)
        run = as_run(session if is_last else twin(session), fetches, feeds, is_minimized)
        run.number, run.purpose, run.name = self._count, purpose, self.chosen.get(self._count, "")
        self._runs.append(run)
        if is_last:
            self.export([run] if is_first_step else self._runs)
            raise _Stop
        return {tensor: run.feeds[tensor] for tensor in run.piped}

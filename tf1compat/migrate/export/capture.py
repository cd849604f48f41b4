"""Watching a program's calls of Session.run for the one to export."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np

from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.migrate import trees
from tf1compat.migrate.bridge import MigrationError, twin
from tf1compat.migrate.export import naming
from tf1compat.migrate.export.run import Run, derivations_in
from tf1compat.ops.derivatives.gradients import Derivations
from tf1compat.runtime.call import Call, fetch_key
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.session import Session


class _Stop(BaseException):
    """Ends the program once its run is exported."""


def _is_its_own_source(op: Operation, variable: Operation) -> bool:
    if (
        not op.type.startswith(("Assign", "StridedSliceAssign"))
        or "Add" in op.type
        or "Sub" in op.type
    ):
        return True
    behind = ancestors([op.inputs[-1].op], lambda op: op.type != "InitializedValue")
    return variable in behind and op is not variable.initializer


def is_training(plan: Plan) -> bool:
    """Whether a run applies gradients. In a graph that has none: whether it updates a weight."""
    writes = [(op, variable) for op in plan.ops for variable in op.written_variables()]
    if writes and writes[0][0].graph.attachment(Derivations):
        return bool(derivations_in(plan))
    kinds = trees.collections_of({variable for _, variable in writes})
    return any(kinds[v] == "params" and _is_its_own_source(op, v) for op, v in writes)


def as_run(session: Any, fetches: Any, feed_dict: Any) -> Run:
    """The run without its summaries and other effects, and with the losses that it lowers."""
    call = Call(session.graph, fetches, feed_dict or {})
    feeds: dict[Tensor, Any] = {}
    for feed, value in zip(call.feeders, (feed_dict or {}).values()):
        feed(feeds, value)
    numeric = [tensor for tensor in call.fetched if not tensor.value_dtype.on_host]
    writes = [op for op in call.plan.ops if op.written_variables()]
    losses = [y for each in derivations_in(call.plan) for y in each.ys if not y.op.block]
    plan = Plan([*numeric, *losses], writes, feeds)
    return Run(
        session, plan, numeric, {t: np.array(x) for t, x in feeds.items()}, naming.Names(plan.ops)
    )


def watch(start: Callable[[], Any], chosen: int | None, export: Callable[[Run, int], Any]) -> None:
    """Start a program, and export its first training step or its `chosen` run, counted from 1."""
    real_run, lock = Session.run, threading.RLock()
    count, is_done, seen = 0, False, set()
    fallback: list[tuple[Run, int]] = []

    def is_wanted(session: Session, fetches: Any, feed_dict: Any) -> bool:
        if chosen is not None or (key := (session.graph, fetch_key(fetches), *feed_dict)) in seen:
            return count == chosen
        seen.add(key)
        call = Call(session.graph, fetches, feed_dict)
        computes = any(
            isinstance(t, Tensor) and not t.value_dtype.on_host and not t.variable
            for t in call.fetched
        )
        if feed_dict and computes and not fallback and not is_training(call.plan):
            fallback.append((as_run(twin(session), fetches, feed_dict), count))
        return is_training(call.plan)

    def run(
        session: Session, fetches: Any, feed_dict: Any = None, *more: Any, **options: Any
    ) -> Any:
        nonlocal count, is_done
        if not is_done and (
            threading.current_thread() is threading.main_thread() or chosen is None
        ):
            with lock:
                count += threading.current_thread() is threading.main_thread()
                if not is_done and is_wanted(session, fetches, feed_dict or {}):
                    is_done = True
                    export(as_run(session, fetches, feed_dict), count)
                    raise _Stop
        return real_run(session, fetches, feed_dict, *more, **options)

    with mock.patch.object(Session, "run", run):
        try:
            start()
        except _Stop:
            return
        except SystemExit as stop:
            if stop.code:
                raise
    if chosen is not None:
        raise MigrationError(f"The program ended after {count} runs, before run {chosen}.")
    if not fallback:
        problem = f"None of the program's {count} runs trains or takes feeds."
        raise MigrationError(f"{problem} Choose one with --run N.")
    export(*fallback[0])

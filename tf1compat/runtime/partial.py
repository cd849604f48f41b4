"""Session.partial_run: one plan, of which each call runs the part that it needs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tf1compat.errors import InvalidArgumentError
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.runtime.call import Request
from tf1compat.runtime.evaluator import Env
from tf1compat.runtime.host import HostRun, Stages, plain
from tf1compat.runtime.plan import Plan


class PartialRun:
    def __init__(self, graph: Graph, fetches: Any, feeds: Any) -> None:
        whole = Request(graph, fetches, feeds)
        self._graph, self._plan = graph, Plan(whole.fetched, whole.targets, whole.fed)
        self._unfetched = {*whole.fetched, *whole.targets}
        self._fetched: set[Tensor | Operation] = set()
        self._left = {op: op for op in self._plan.ops}
        self._env: Env = {}

    def __call__(self, run: HostRun, fetches: Any, feeds: Mapping[Any, Any]) -> Any:
        request, plan, env = Request(self._graph, fetches, feeds), self._plan, self._env
        asked: set[Any] = {*request.fetched, *request.targets}
        if not self._unfetched and plan.feeds <= env.keys():
            raise InvalidArgumentError.of("Must run 'setup' before performing partial runs!")
        _check_new("feed", "fed", set(request.fed), plan.feeds - env.keys(), set(env))
        _check_new("fetch", "fetched", asked, self._unfetched, self._fetched)

        fed = request.environment(feeds.values())
        needed = self._needed(request)
        used = {*request.fetched, *(t for op in needed for t in op.inputs)}
        if missing := (used & plan.feeds) - env.keys() - fed.keys():
            raise InvalidArgumentError.of(
                "The fetches can't be computed from the feeds that have been fed so far. "
                f"They need {', '.join(sorted(t.name for t in missing))}."
            )
        env.update({tensor: value.copy() for tensor, value in fed.items()})
        ops = [self._left.pop(op) for op in plan.ops if op in needed]
        made = [t for op in ops for t in op.products]
        with run.unfinished:
            Stages(plan, ops, made).run(run, env)
        env.update({t: plain(env[t]) for t in made if t in env})
        self._unfetched -= asked
        self._fetched |= asked
        return request.results(run, plan, env)

    def _needed(self, request: Request) -> set[Operation]:
        found = set()
        pending = [*(t.op for t in request.fetched if t not in self._plan.feeds), *request.targets]
        while pending:
            if (op := self._left.get(pending.pop())) and op not in found:
                found.add(op)
                pending += self._plan.predecessors(op)
        return found


def _check_new(kind: str, done: str, given: set[Any], open_: set[Any], earlier: set[Any]) -> None:
    for item in given - open_:
        problem = "was not specified in partial_run_setup"
        problem = f"has already been {done}" if item in earlier else problem
        raise InvalidArgumentError.of(f"The {kind} {item.name} {problem}.")

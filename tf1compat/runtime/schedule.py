"""One order for the ops of a run, where the graph leaves TensorFlow several.

TensorFlow runs an op once its inputs are ready, so a shallow op usually goes before a deep one.
The reads and writes of each variable are therefore put in order of depth, with reads first among
equals and then the order of creation. There are three refinements:

- A step counter, which needs only itself and literals, changes before anything else reads it.
- A gradient op reads when its forward op does, and all that follows a gradient, a branch or a
  loop is equally deep.
- A read that an assignment to the same variable is computed from waits for the other writes before
  that assignment. Otherwise it would undo them.
"""

from __future__ import annotations

import bisect
import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from tf1compat.graph.nodes import Operation, with_inner_ops

Edge = tuple[Operation, Operation]


class Schedule:
    def __init__(
        self,
        ops: Sequence[Operation],
        predecessors: Callable[[Operation], Iterator[Operation]],
        reads: Callable[[Operation], list[Operation]],
    ) -> None:
        members = {op: op for op in ops}
        self._ops = ops
        self._needs = {op: {members[x] for x in predecessors(op) if x in members} for op in ops}
        self._readers: dict[Operation, list[Operation]] = defaultdict(list)
        self._writers: dict[Operation, list[Operation]] = defaultdict(list)
        for op in ops:
            written = op.written_variables()
            for variable in written:
                self._writers[variable].append(op)
            for variable in dict.fromkeys(reads(op)):
                first = variable.initializer
                # A variable that is made from another one waits for that one's first value.
                if first in members and first.id < op.id:
                    self._needs[op].add(first)
                if variable not in written:
                    self._readers[variable].append(op)
        self._depth = self._depths()
        # Pairs of an op that fills a queue and one that would wait for it.
        self.handovers = list(self._handovers())
        self.order = self._sorted([*self._races(), *self.handovers])

    def _depths(self) -> dict[Operation, float]:
        depth: dict[Operation, float] = {}
        done: dict[Operation, float] = {}
        for op in self._ops:
            depth[op] = max((done[other] + 1 for other in self._needs[op]), default=0)
            done[op] = math.inf if op.forward or op.blocks else depth[op]
        for variable, writers in self._writers.items():
            depth.update((op, -1) for op in writers if self._counts(op, variable))
        return depth

    def _counts(self, op: Operation, variable: Operation) -> bool:
        own = variable.outputs[0]
        if own.dims != () or not own.value_dtype.is_integer or op.blocks:
            return False
        found, pending = set(), list(self._needs[op])
        while pending:
            other = pending.pop()
            if other is not variable and other not in found:
                if not other.definition.foldable:
                    return False
                found.add(other)
                pending += self._needs[other]
        return all(t.op in self._needs for other in (op, *found) for t in other.inputs)

    def _races(self) -> Iterator[Edge]:
        writes = dict.fromkeys(op for writers in self._writers.values() for op in writers)
        bit = {op: 1 << index for index, op in enumerate(writes)}
        # The writes that each op depends on, and those that depend on it, as sets of bits.
        follows, leads_to = dict.fromkeys(self._ops, 0), dict.fromkeys(self._ops, 0)
        for op in self._ops:
            for other in self._needs[op]:
                follows[op] |= follows[other] | bit.get(other, 0)
        for op in reversed(self._ops):
            for other in self._needs[op]:
                leads_to[other] |= leads_to[op] | bit.get(op, 0)

        for variable, writers in self._writers.items():
            writers.sort(key=lambda op: (self._depth[op], op.id))
            yield from itertools.pairwise(writers)
            depths = [self._depth[op] for op in writers]
            for reader in self._readers[variable]:
                time = self._depth.get(reader.primal, self._depth[reader])
                earliest = [i + 1 for i, op in enumerate(writers) if follows[reader] & bit[op]]
                latest = [i for i, op in enumerate(writers) if leads_to[reader] & bit[op]]
                slot = min([max([bisect.bisect_left(depths, time), *earliest]), *latest])
                if latest and _overwrites(assignment := writers[latest[0]]):
                    while slot < latest[0] and not follows[assignment] & bit[writers[slot]]:
                        slot += 1
                yield from ((op, reader) for op in writers[:slot][-1:])
                yield from ((reader, op) for op in writers[slot:][:1])

    def _handovers(self) -> Iterator[Edge]:
        fillers = [op for op in self._ops if op.definition.flow > 0 and not op.block]
        for taker in (op for op in self._ops if fillers and op.definition.flow < 0):
            later = {taker}
            for op in self._ops:
                if not later.isdisjoint(self._needs[op]):
                    later.add(op)
            for filler in fillers:
                if filler.inputs[0] is taker.inputs[0] and filler not in later:
                    yield filler, taker

    def _sorted(self, wishes: list[Edge]) -> list[Operation]:
        """Where wishes contradict each other, the shallowest op that can run does."""
        needs = {op: len(self._needs[op]) for op in self._ops}
        waits = dict(needs)
        followers = defaultdict(list)
        for op in self._ops:
            for other in self._needs[op]:
                followers[other].append((op, 1))
        for first, second in wishes:
            followers[first].append((second, 0))
            waits[second] += 1

        ready: list[tuple[bool, int, Operation]] = []
        held: list[tuple[float, int, Operation]] = []
        order: dict[Operation, None] = {}

        def offer(op: Operation) -> None:
            if not waits[op]:  # Writes wait, so that a failed check can still prevent them.
                heapq.heappush(ready, (bool(op.written_variables()), op.id, op))
            elif not needs[op]:
                heapq.heappush(held, (self._depth[op], op.id, op))

        for op in self._ops:
            offer(op)
        while ready or held:
            op = heapq.heappop(ready)[2] if ready else heapq.heappop(held)[2]
            if op not in order:
                order[op] = None
                for follower, is_needed in followers[op]:
                    waits[follower] -= 1
                    needs[follower] -= is_needed
                    offer(follower)
        return list(order)


def _overwrites(op: Operation) -> bool:
    return any(inner.definition.overwrites for inner in with_inner_ops([op]))

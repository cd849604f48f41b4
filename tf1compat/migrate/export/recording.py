"""What the graph computes, for an export's parity test to check against.

This changes the graph's random ops, so the program cannot go on afterwards.
"""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from tf1compat.errors import OpError
from tf1compat.graph import registry
from tf1compat.graph.build import is_tensor
from tf1compat.graph.folding import static_value
from tf1compat.graph.nodes import Operation, Tensor, with_inner_ops
from tf1compat.migrate.bridge import MigrationError, current_value, dense
from tf1compat.migrate.draws import DRAWS
from tf1compat.migrate.export.port import Port
from tf1compat.migrate.export.program import Program
from tf1compat.migrate.export.run import Loss
from tf1compat.migrate.export.shipped.arrays import change, flatten, moments, thinned
from tf1compat.migrate.export.variables import Variables
from tf1compat.runtime.call import Call
from tf1compat.runtime.session import forget_plans, twin

_STEPS, _MOST_LATE_STEPS = 3, 8
_JIGGLES, _JIGGLE = 2, 3  # How many, and of how many units in the last place.
_STEEP, _FLAT = 2.0**8, 2.0**-20
_CLIPPING = ("Minimum", "Maximum", "ClipByValue")
_SHAKES = (0.5, 0.05, 0.0)  # The first that keeps everything finite is used.
Arrays = dict[str, np.ndarray]


def _draw(op: Operation, *inputs: Any) -> Any:
    return DRAWS[op.type.removeprefix("Fixed")](jax.random.key(0), op, *inputs)


for _type in DRAWS:
    _static = {"Multinomial": [1], "RandomShuffle": []}.get(
        _type, [] if "Sampler" in _type else [0]
    )
    registry.define(f"Fixed{_type}", _draw, static=_static, stateful=True, gradient=None)


def _with_fixed_noise(session: Any, fetches: Any, feeds: Any) -> Any:
    """From now on these fetches draw what JAX does with one key, as the parity test will."""
    for op in with_inner_ops(Call(session.graph, fetches, feeds).plan.ops):
        if op.type in DRAWS:
            op.type = f"Fixed{op.type}"
            vars(op).pop("kernel", None)
        elif op.blocks:
            op.attrs["_fixed_noise"] = True  # Code that was compiled before is not for this op.
    forget_plans(session)  # Nor is what was planned before.
    return fetches


def first_moments(port: Port) -> Arrays:
    """The mean and the spread of what each initializer of the main graph gives."""
    session, variables = port.programs[0].lowered.run.session, port.variables
    own = [op for op in variables.ops.values() if op.graph is session.graph]
    given = {op: variables.values[op.name] for op in own if op.name in port.copied}
    drawn = [op for op in own if op not in given and variables.kinds[op.name] != "slots"]
    session = twin(session, given)
    try:
        session.run(_with_fixed_noise(session, [op.initializer for op in drawn], {}))
    except OpError:  # They need one another, or variables that the port lacks.
        return {}
    return {op.name: moments(current_value(session, op)) for op in drawn}


def _seeds_of(program: Program) -> list[Tensor]:
    """The ones that the gradients start from, if every loss is a single number."""
    derivations = [each for loss in program.lowered.losses for each in loss.derivations]
    seeds = [term for each in derivations for y in each.ys for term in each.terms[y]]
    is_plain = (t.op.type == "Fill" and t.dims == () and t.dtype.size > 2 for t in seeds)
    return seeds * (all(is_plain) and all(x is None for d in derivations for x in d.seeds))


class Recording:
    """One entry point in several trials. Each has facts, and arrays under its name."""

    def __init__(self, program: Program, variables: Variables) -> None:
        self._program, self._kinds = program, variables.kinds
        run, inputs = program.lowered.run, program.inputs
        unfed = [value.tensor for value in inputs if value.tensor not in run.feeds]
        self._feeds = run.feeds | dict(zip(unfed, run.session.run(unfed, run.feeds)))
        self.batch = {value.name: np.asarray(self._feeds[value.tensor]) for value in inputs}
        self._ops = {op.name: op for op in sorted(run.plan.aliases.values(), key=lambda v: v.id)}
        self._session, self._noise = twin(run.session, {}), np.random.default_rng(0)
        self._forward = {str(i): t for i, t in enumerate(program.predicted) if t is not None}
        fetches = {
            "forward": self._forward,
            "losses": {name: self._loss_fetches(loss) for name, loss in program.losses.items()},
            "outputs": program.outputs,
            "writes": [op for op in run.plan.ops if op.written_variables()],
        }
        self._seeds = _seeds_of(program)
        self._fetches = _with_fixed_noise(self._session, fetches, self._feeds)
        self.trials: dict[str, dict[str, Any]] = {}
        self.arrays: dict[str, Any] = {"values": {}, "slack": {}}

        first = {n: variables.values[n] for n in self._ops if self._kinds[n] != "slots"}
        self._try("start", first)
        self._try_another_size(first)
        self._try_other_slopes(first)
        for shake in _SHAKES if "params" in map(self._kinds.get, first) else ():
            with contextlib.suppress(OpError, FloatingPointError):  # Such as a failed check.
                self._try_resuming(self._shaken(first, shake))
                break

    # Trials

    def _try(self, name: str, start: Arrays, **facts: Any) -> None:
        def observed(variables: Arrays) -> Arrays:
            seen = self._observe(variables, facts.get("slope"))
            is_thin = facts.get("resumes")
            return {
                k: thinned(x) if is_thin or k.startswith("slots/") else x for k, x in seen.items()
            }

        expected = observed(start)
        if facts and not all(np.isfinite(x).all() for x in expected.values()):
            raise FloatingPointError
        others = [observed(self._jiggled(start)) for _ in range(_JIGGLES)]
        self.trials[name], self.arrays["values"][name] = facts, expected
        slack = {
            key: max(_distance(other.get(key), value) for other in others)
            for key, value in expected.items()
        }
        for variable, x in start.items():  # A tiny step may or may not move the last bit.
            if (key := f"changes/{variable}") in slack and x.dtype.kind == "f":
                bits = np.spacing(thinned(x) if facts.get("resumes") else x)
                slack[key] = max(slack[key], _distance(bits, 0 * bits) / 10)
        self.arrays["slack"][name] = slack

    def _try_another_size(self, start: Arrays) -> None:
        """Half the batch and half the length, as far as the graph leaves them open."""
        inputs = [value for value in self._program.inputs if value.dims and not value.is_python]
        batches = {len(self.batch[v.name]) for v in inputs if v.dims and v.dims[0] is None}
        has_length = any(None in (value.dims or ())[1:2] for value in inputs)
        for axes in [(0, 1)] * has_length + [(0,)] if self._forward and len(batches) < 2 else ():
            shapes, feeds = {}, dict(self._feeds)
            for value in inputs:
                whole = self.batch[value.name]
                sizes = [
                    n // 2 if axis in axes and n >= 4 and fixed is None else n
                    for axis, (n, fixed) in enumerate(zip(whole.shape, value.dims or ()))
                ]
                if tuple(sizes) != whole.shape:
                    shapes[value.name], feeds[value.tensor] = sizes, whole[(*map(slice, sizes),)]
            if not shapes:
                continue
            self._start_from(start)
            with contextlib.suppress(OpError):
                fetches = _with_fixed_noise(self._session, self._forward, feeds)
                found = flatten({"forward": self._session.run(fetches, feeds)})
                self.trials["smaller"], self.arrays["values"]["smaller"] = {"shapes": shapes}, found
                self.arrays["slack"]["smaller"] = {
                    k: self.arrays["slack"]["start"][k] for k in found
                }
                return

    def _try_other_slopes(self, start: Arrays) -> None:
        """With gradients so large that all clipping acts, and so small that an epsilon counts."""
        if not (self._program.trains and self._seeds):
            return
        later = (op for op in self._program.lowered.ops if op.id > self._seeds[0].op.id)
        clips = any(op.type in _CLIPPING for op in later)
        for name, slope in [("flat", _FLAT)] + [("steep", _STEEP)] * clips:
            with contextlib.suppress(OpError, FloatingPointError):
                self._try(name, start, slope=slope)

    def _try_resuming(self, shaken: Arrays) -> None:
        """From a checkpoint of other weights, and from that with the step moved on."""
        self._start_from(shaken)
        for _ in range(_STEPS if self._program.trains else 0):
            self._session.run(self._fetches, self._feeds)
        saved = {name: current_value(self._session, op) for name, op in self._ops.items()}
        self._try("resumed", saved, resumes=True)
        self.arrays["checkpoint"] = saved
        for name, value in shaken.items():
            if not value.ndim and value.dtype.kind in "if" and saved[name] == value + _STEPS:
                for step in self._late_steps(self._ops[name]):
                    moved = saved | {name: np.array(step, value.dtype)}
                    with contextlib.suppress(OpError, FloatingPointError):
                        self._try(f"step_{step}", moved, resumes=True, moved={name: step})

    def _late_steps(self, counter: Operation) -> Iterator[int]:
        """Before and after each number that a schedule holds its counter against."""
        schedule, marks = {counter}, set[int]()
        for op in with_inner_ops(self._program.lowered.ops):
            others = [static_value(t) for t in op.inputs if t.op not in schedule]
            if len(others) < len(op.inputs) and all(x is not None for x in others):
                schedule.add(op)
                numbers = (x for x in others if x.dtype.kind in "if" and x.size < _MOST_LATE_STEPS)
                marks.update(int(n) for x in numbers for n in x.flat if 2 <= n < 2**29)
        steps = sorted({step for mark in marks for step in (mark // 2, mark + 1, 3 * max(marks))})
        yield from steps[:: -(len(steps) // _MOST_LATE_STEPS + 1)]

    def _shaken(self, variables: Arrays, shake: float) -> Arrays:
        """Fresh weights are often so small, or so alike, that they hide a wrong constant."""

        def shaken(x: np.ndarray) -> np.ndarray:
            spread = shake / math.sqrt(max(math.prod(x.shape[:-1]), 4))
            return np.asarray(x + spread * self._noise.standard_normal(x.shape), x.dtype)

        return {n: shaken(x) if self._kinds[n] == "params" else x for n, x in variables.items()}

    def _jiggled(self, variables: Arrays) -> Arrays:
        """The parameters with their last bits changed, to see how far rounding alone carries."""

        def jiggled(x: np.ndarray) -> np.ndarray:
            step = _JIGGLE * jax.numpy.finfo(x.dtype).eps * self._noise.choice([-1, 1], x.shape)
            return np.asarray(x * (1 + step), x.dtype)

        return {n: jiggled(x) if self._kinds[n] == "params" else x for n, x in variables.items()}

    # Running the graph

    def _start_from(self, variables: Arrays) -> None:
        self._session = twin(self._session, {self._ops[n]: x for n, x in variables.items()})
        self._session.run([op.initializer for n, op in self._ops.items() if n not in variables])

    def _loss_fetches(self, loss: Loss | Tensor) -> dict[str, Any]:
        if isinstance(loss, Tensor):
            return {"terms": [[loss]], "grads": {}}
        first = loss.derivations[0]
        terms = [[y, seed] if is_tensor(seed) else [y] for y, seed in zip(first.ys, first.seeds)]
        grads = {
            x.op.name: gradient
            for derivation in loss.derivations
            for x in derivation.xs
            for gradient in derivation.terms[x]
            if x.op in self._program.lowered.params.paths
        }
        is_plain = all(seed is None or is_tensor(seed) for seed in first.seeds)
        return {"terms": terms if is_plain else [], "grads": grads}

    def _observe(self, variables: Arrays, slope: float | None = None) -> Arrays:
        """One step and all that it leaves. Over several, rounding could grow to any size."""
        self._start_from(variables)
        session = self._session
        run = session.run(self._fetches, self._feeds | dict.fromkeys(self._seeds, slope or 1.0))
        seen: dict[str, Any] = {"forward": run["forward"], "losses": run["losses"]}
        if slope:
            seen = {"losses": {}}
        for found in seen["losses"].values():
            if terms := found.pop("terms"):
                found["value"] = sum(np.sum(functools.reduce(np.multiply, term)) for term in terms)
        if self._program.trains:
            slots = {n: op for n, op in self._ops.items() if self._kinds[n] == "slots"}
            seen["slots"] = {n: current_value(session, op) for n, op in slots.items()}
            seen["outputs"], seen["changes"] = run["outputs"], {}
            for name in (name for name in variables if self._kinds[name] != "slots"):
                start, end = variables[name], current_value(session, self._ops[name])
                if end.shape != start.shape:
                    problem = "changes its shape in this run. Choose a later one with --run N."
                    raise MigrationError.at(self._ops[name], problem)
                seen["changes"][name] = change(start, end)
        return {name: dense(value) for name, value in flatten(seen).items()}


def _distance(a: Any, b: np.ndarray) -> float:
    if a is None or a.shape != b.shape:
        return 0.0
    with np.errstate(all="ignore"):
        gap = a.astype(complex) - b.astype(complex)
    return float(np.linalg.norm(gap[np.isfinite(gap)]))

"""What the graph computes, for an export's parity test to check against."""

from __future__ import annotations

import functools
from typing import Any

import jax
import numpy as np

from tf1compat.errors import OpError
from tf1compat.graph import registry
from tf1compat.graph.build import is_tensor
from tf1compat.graph.nodes import Operation, Tensor, with_inner_ops
from tf1compat.migrate.bridge import MigrationError, current_value, dense, twin
from tf1compat.migrate.draws import DRAWS
from tf1compat.migrate.export.program import Program
from tf1compat.migrate.export.run import Loss
from tf1compat.migrate.export.shipped.arrays import flatten

STEPS = 3
_JIGGLES, _JIGGLE = 2, 3  # How many, and of how many units in the last place.
Arrays = dict[str, np.ndarray]


def _draw(op_type: str, op: Operation, *inputs: Any) -> Any:
    return DRAWS[op_type](jax.random.key(0), op, *inputs)


for _type in DRAWS:
    _static = {"Multinomial": [1], "RandomShuffle": []}.get(
        _type, [] if "Sampler" in _type else [0]
    )
    _kernel = functools.partial(_draw, _type)
    registry.define(f"Fixed{_type}", _kernel, static=_static, stateful=True, gradient=None)


def _fix_the_noise(ops: list[Operation]) -> None:
    """From now on the graph draws what JAX does with one fixed key, as the parity test will."""
    for op in with_inner_ops(ops):
        if op.type in DRAWS:
            op.type = f"Fixed{op.type}"
        elif op.blocks:
            op.attrs["_fixed_noise"] = True  # Code that was compiled before is not for this op.


class Recording:
    """This changes the graph's random ops, so the program cannot go on afterwards."""

    def __init__(self, program: Program) -> None:
        self._program, lowered = program, program.lowered
        run, inputs = lowered.run, program.inputs.values()
        unfed = [value.tensor for value in inputs if value.tensor not in run.feeds]
        self._feeds = run.feeds | dict(zip(unfed, run.session.run(unfed, run.feeds)))
        self.batch = {value.name: np.asarray(self._feeds[value.tensor]) for value in inputs}
        self._names = {
            variable: f"{dicts.root.name}/{lowered.names[variable]}"
            for dicts in (lowered.params, lowered.state)
            for variable in dicts.paths
        }
        self._first = {variable: current_value(run.session, variable) for variable in self._names}
        self.variables = {self._names[variable]: x for variable, x in self._first.items()}
        self._session = twin(run.session, {})
        self._session._calls = {}  # What was planned before has the old random ops.
        self._forward = {str(i): t for i, t in enumerate(program.predicted) if t is not None}
        _fix_the_noise(run.plan.ops)

        self.expected = self._observe(self._first)
        noise = np.random.default_rng(0)
        others = [self._observe(self._jiggled(noise)) for _ in range(_JIGGLES)]
        self.slack = {
            name: np.array(max(_distance(other.get(name), value) for other in others))
            for name, value in self.expected.items()
        }
        for name, value in self._on_half_the_batch().items():
            self.expected[f"half/{name}"] = np.asarray(value)
            self.slack[f"half/{name}"] = self.slack[f"forward/{name}"]

    def _jiggled(self, noise: np.random.Generator) -> dict[Operation, np.ndarray]:
        """The parameters with their last bits changed, to see how far rounding alone carries."""
        changed = dict(self._first)
        for variable in self._program.lowered.params.paths:
            x = changed[variable]
            step = _JIGGLE * jax.numpy.finfo(x.dtype).eps * noise.choice([-1, 1], x.shape)
            changed[variable] = (x * (1 + step)).astype(x.dtype)
        return changed

    def _start_from(self, variables: dict[Operation, np.ndarray]) -> None:
        self._session = twin(self._session, variables)
        self._session.run(
            [slot.initializer for slot in sorted(self._program.lowered.absorbed, key=id)]
        )

    def _loss_fetches(self, loss: Loss | Tensor) -> dict[str, Any]:
        if isinstance(loss, Tensor):
            return {"terms": [[loss]], "grads": {}}
        first, lowered = loss.derivations[0], self._program.lowered
        terms = [[y, seed] if is_tensor(seed) else [y] for y, seed in zip(first.ys, first.seeds)]
        grads = {
            lowered.names[x.op]: gradient
            for derivation in loss.derivations
            for x in derivation.xs
            for gradient in derivation.terms[x]
            if x.op in lowered.params.paths
        }
        is_plain = all(seed is None or is_tensor(seed) for seed in first.seeds)
        return {"terms": terms if is_plain else [], "grads": grads}

    def _observe(self, variables: dict[Operation, np.ndarray]) -> Arrays:
        self._start_from(variables)
        program, session = self._program, self._session
        fetches = {
            "forward": self._forward,
            "losses": {name: self._loss_fetches(loss) for name, loss in program.losses.items()},
            "outputs": program.outputs,
            "writes": [op for op in program.lowered.ops if op.written_variables()],
        }
        runs = [session.run(fetches, self._feeds) for _ in range(STEPS if program.trains else 1)]
        seen: dict[str, Any] = {"forward": runs[0]["forward"], "losses": runs[0]["losses"]}
        for found in seen["losses"].values():
            if terms := found.pop("terms"):
                found["value"] = sum(np.sum(functools.reduce(np.multiply, term)) for term in terms)
        if program.trains:
            seen["outputs"] = {str(step): run["outputs"] for step, run in enumerate(runs)}
            for variable, start in variables.items():
                if current_value(session, variable).shape != start.shape:
                    problem = "changes its shape in this run. Choose a later one with --run N."
                    raise MigrationError.at(variable, problem)
            seen["trained"] = {
                name: _without(variables[v], self._first[v], current_value(session, v))
                for v, name in self._names.items()
            }
        return {name: dense(value) for name, value in flatten(seen).items()}

    def _on_half_the_batch(self) -> dict[str, Any]:
        """Only if the graph itself takes any size of batch."""
        inputs = [value for value in self._program.inputs.values() if value.dims]
        sizes = {len(self.batch[value.name]) for value in inputs}
        if (
            len(sizes) != 1
            or min(sizes) < 4
            or any(value.dims and value.dims[0] for value in inputs)
        ):
            return {}
        half = {value.tensor: self.batch[value.name][: min(sizes) // 2] for value in inputs}
        self._start_from(self._first)
        try:
            return self._session.run(self._forward, self._feeds | half)
        except OpError:
            return {}


def _without(start: np.ndarray, first: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Takes the jiggle itself out of a trained value, and leaves its effect on training."""
    return end if start is first else end - (start - first)


def _distance(a: Any, b: np.ndarray) -> float:
    if a is None or a.shape != b.shape:
        return 0.0
    with np.errstate(all="ignore"):
        gap = a.astype(complex) - b.astype(complex)
    return float(np.linalg.norm(gap[np.isfinite(gap)]))

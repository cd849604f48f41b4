"""One call of Session.run as Values: its inputs, its gradients and what it leaves in variables."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tf1compat.graph.nodes import Operation, Tensor, ancestors, with_inner_ops
from tf1compat.graph.signatures import signature_of
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import naming, sizes, values
from tf1compat.migrate.export.dicts import Dicts
from tf1compat.migrate.export.identifiers import variants
from tf1compat.migrate.export.lowering import Lowering
from tf1compat.migrate.export.values import Value, code, given
from tf1compat.migrate.export.variables import Variables
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.derivatives.gradients import Derivation, Derivations
from tf1compat.runtime.plan import Plan


@dataclass
class Run:
    """A call that a program is about to make."""

    session: Any
    plan: Plan
    fetches: list[Tensor]
    feeds: dict[Tensor, np.ndarray]
    names: naming.Names
    piped: list[Tensor] = field(default_factory=list)  # The feeds that came from a pipeline.
    targets: list[str] = field(default_factory=list)  # The names of the ops that it asks for.
    is_minimized: bool = False  # By SciPy, so that the run gives gradients and changes nothing.
    number: int = 0
    purpose: str = ""
    label: str = ""  # What the program calls its fetches.
    name: str = ""  # What the user wants its function to be called.


@dataclass(eq=False)
class Loss:
    """What one jax.value_and_grad differentiates."""

    derivations: list[Derivation]
    grads: Value
    value: Value = field(default_factory=lambda: Value("PENDING"))
    # The results of look-ups, each with what stands for the gradient there.
    rows: dict[Tensor, Value] = field(default_factory=dict)


def gradient_tensor(gradient: Any) -> Tensor:
    return gradient.values if isinstance(gradient, IndexedSlices) else gradient


def derivations_in(plan: Plan) -> list[Derivation]:
    if not plan.ops:
        return []
    ops = set(with_inner_ops(plan.ops))
    return [
        derivation
        for derivation in plan.ops[0].graph.attachment(Derivations)
        if any(gradient_tensor(g).op in ops for x in derivation.xs for g in derivation.terms[x])
    ]


def _deciding(plan: Plan) -> set[Tensor]:
    """What decides a shape, and the flags that choose a branch, through plain arithmetic."""
    sizes: set[Tensor] = set()
    flags: set[Tensor] = set()
    for op in reversed([*with_inner_ops(plan.ops)]):
        if not op.forward:
            sizes.update(op.inputs[i] for i in op.definition.static_inputs(op))
        flags.update(op.inputs[:1] if op.type == "Cond" else ())
        for found in (sizes, flags) if op.definition.foldable else ():
            if not op.definition.shape_only and not found.isdisjoint(op.outputs):
                found.update(op.inputs)
    return sizes | {flag for flag in flags if flag.dtype.is_bool}


def _is_a_shape(tensor: Tensor) -> bool:
    """Whether an op takes it as its shape, as that of a sparse placeholder."""
    for op in tensor.consumers():
        signature = signature_of(op.type)
        names = [argument.name for argument in signature.inputs] if signature else []
        if any(t is tensor and "shape" in name for t, name in zip(op.inputs, names)):
            return True
        if op.type == "Identity" and _is_a_shape(op.outputs[0]):
            return True
    return False


class LoweredRun(Lowering):
    def __init__(self, run: Run, variables: Variables) -> None:
        self.run, plan = run, run.plan
        absorbed, for_optax = variables.absorbed, variables.for_optax
        self.params, self.state = (Dicts(k, variables.of_kind(k, run)) for k in ("params", "state"))
        self.names = {v: v.name for dicts in (self.params, self.state) for v in dicts.paths}
        self.labels = {variable: run.names.of_variable(variable) for variable in self.names}
        first = {v: d.leaf(v) for d in (self.params, self.state) for v in d.paths}
        for variable, leaf in first.items():
            leaf.name = self.labels[variable]
        types = [*(v.attrs["dtype"] for v in self.names), *(tensor.dtype for tensor in run.feeds)]
        super().__init__(
            first | {variable: given("slot") for variable in absorbed},
            is_wide=any(dtype.name in ("float64", "complex128") for dtype in types),
        )
        self.first, self.ops = first, plan.ops
        self.differentiated_lines = variables.differentiated_lines
        self.for_optax = {op for op in for_optax if op.inputs[0].variable in self.params.paths}
        self.inputs: dict[Tensor, Value] = {}
        self.reasons: dict[Tensor, Exception] = {}  # For inputs that the program did not feed.
        self._deciding, self._learned = _deciding(plan), self._learned_ops()
        self.losses: list[Loss] = []
        self._gradients: dict[Tensor, tuple[Derivation, Tensor]] = {}
        self._slopes: dict[int, dict[Value, Value]] = {}
        self._survey_gradients()
        self.opaque.update(run.feeds, self.targets)
        for tensor, value in sorted(run.feeds.items(), key=lambda pair: pair[0].op.id):
            self.values[tensor] = self._settled(tensor, self._input(tensor, value))
        self.lower(plan.ops)
        for loss in self.losses:
            loss.value = self._total(loss.derivations[0])

    # Inputs

    def _learned_ops(self) -> set[Operation]:
        plan = self.run.plan
        found = {*self.params.paths, *(v for op in plan.ops for v in op.written_variables())}
        for op in plan.ops:
            if op.forward or any(t.op in found and t not in plan.feeds for t in op.inputs):
                found.update(() if op.definition.shape_only else [op])
        return found

    def sample(self, tensor: Tensor) -> np.ndarray | None:
        if tensor in self.run.feeds:
            return self.run.feeds[tensor]
        if tensor.op in self._learned or tensor.op.block:
            return None
        return np.asarray(self.run.session.run(tensor, self.run.feeds))

    def argument_name(self, tensor: Tensor) -> str:
        return "_".join(self.run.names.as_argument(tensor))

    def _input(self, tensor: Tensor, sample: Any) -> Value:
        if tensor.dtype.on_host:
            problem = MigrationError.at(tensor.op, "gives strings, which JAX does not have.")
            return Value("PROBLEM", problem=problem)
        dims = (None,) * np.ndim(sample) if tensor.dims is None else tensor.dims
        is_static = dims == () and tensor in self._deciding and not tensor.dtype.is_floating
        is_shape = (
            dims and np.ndim(sample) == 1 and tensor in self._deciding and _is_a_shape(tensor)
        )
        taken = {"params", "state", "key", "opt_state", *(x.name for x in self.inputs.values())}
        name = next(variants(self.run.names.of_input(tensor), taken))
        facts = {"dims": dims, "dtype": tensor.dtype.numpy, "tensor": tensor}
        self.inputs[tensor] = value = given("input", name, is_python=is_static, **facts)
        self.opaque.add(tensor)
        if not is_shape:
            return value
        value.is_python = True  # A tuple.
        items = [code(f"{value}[{i}]", dims=(), dtype=value.dtype) for i in range(len(sample))]
        return self.described(sizes.from_items(np.array(items), value.dtype), tensor, sample.shape)

    def _instead(self, tensor: Tensor, problem: Exception) -> Value:
        op = tensor.op
        is_data = op not in self._learned and not op.block
        if not is_data or tensor.dtype.on_host or not op.graph.is_feedable(tensor):
            return super()._instead(tensor, problem)
        self.reasons[tensor] = problem
        return self._input(tensor, self.sample(tensor) if tensor.dims is None else None)

    def _settled(self, tensor: Tensor, value: Value) -> Value:
        op = tensor.op
        if op.type == "PlaceholderWithDefault" and tensor not in self.inputs:
            if value.constant is not None and op.graph.is_feedable(tensor) and not op.block:
                value = self._input(tensor, value.constant)
        if op.forward and "lookups" in op.attrs and tensor not in self._gradients:
            return values.alias(value)  # Most optimizers need only the dense gradient.
        if tensor in self._gradients:
            return self._gradient(tensor, value)
        if tensor in self.targets and not value.problem:
            value = self.described(values.alias(values.array(value)), tensor, value.dims)
        is_plain = not (value.role == "input" or isinstance(value.index, str) or value.is_setting)
        if is_plain:
            value.name = (
                self.run.names.of_result(tensor) or value.name or naming.result_name(tensor)
            )
        return value

    def _read(self, variable: Operation, reader: Operation | None) -> Value:
        value = self.current[variable]
        if reader in self.differentiated and value is not self.first.get(variable):
            if variable in self.params.paths:
                problem = MigrationError.at(variable, "is changed before its gradient is taken.")
                return Value("PROBLEM", problem=problem)
            return code(f"lax.stop_gradient({value})", dims=value.dims, dtype=value.dtype)
        return value

    # Gradients

    def _survey_gradients(self) -> None:
        """Gradients for parameters come from `loss_fn`, unless another loss is made of them."""
        used = derivations_in(self.run.plan)
        behind = [set(ancestors([y.op for y in derivation.ys])) for derivation in used]
        writes = self.run.is_minimized or any(op.written_variables() for op in self.ops)
        for derivation in used:
            reached = [t.op for t, terms in derivation.terms.items() if terms]
            self.differentiated.update(with_inner_ops(reached))
            self.differentiated_lines.update(op.source for op in self.differentiated)
            totals = {x: gradient_tensor(g) for x in derivation.xs for g in derivation.terms[x]}
            is_inner = any(t.op in ops or t.op.block for ops in behind for t in totals.values())
            if writes and not is_inner and any(x.op in self.params.paths for x in totals):
                self._add_loss(derivation)
            self._gradients |= {total: (derivation, x) for x, total in totals.items()}
            self.targets.update(x for x in totals if x.variable is None)
            self.targets.update(t for op in derivation.stops for t in op.outputs if not t.variable)

    def _add_loss(self, derivation: Derivation) -> None:
        def gist(of: Derivation) -> Any:
            return of.ys, [*map(id, of.seeds)], of.stops

        alike = (loss for loss in self.losses if gist(loss.derivations[0]) == gist(derivation))
        if (loss := next(alike, None)) is None:
            self.losses.append(loss := Loss([], given("grads", "grads")))
        loss.derivations.append(derivation)
        for tensor, terms in derivation.terms.items():
            if "Gather" in tensor.op.type and terms and isinstance(terms[0], Tensor):
                loss.rows.setdefault(tensor, given("grads", "rows"))
                self._gradients.setdefault(terms[0], (derivation, tensor))

    def _total(self, derivation: Derivation) -> Value:
        terms = []
        for y, seed in zip(derivation.ys, derivation.seeds):
            term = self.value(y)
            if isinstance(seed, Tensor):
                term = code(f"{term} * lax.stop_gradient({self.value(seed)})", dims=term.dims)
            elif seed is not None:
                weights = values.constant(np.asarray(seed, y.dtype.numpy))
                term = code(f"{term} * {weights}", dims=term.dims)
            terms.append(term if term.dims == () else code(f"jnp.sum({term})", dims=()))
        total = terms[0] if len(terms) == 1 else code(" + ".join(map(format, terms)), dims=())
        stops = [self.value(op.outputs[0]) for op in derivation.stops]
        return values.rewrite([total], {x: code(f"lax.stop_gradient({x})") for x in stops})[0]

    def _gradient(self, tensor: Tensor, computed: Value) -> Value:
        derivation, x = self._gradients[tensor]
        loss = next(
            (l_ for l_ in self.losses if any(d is derivation for d in l_.derivations)), None
        )
        if loss and x.op in self.params.paths:
            whole = self.params.leaf(x.op, loss.grads)
        elif loss and x not in derivation.xs:
            return self.described(loss.rows[x], tensor, self.value(x).dims)
        else:
            whole = self._inner_gradient(derivation, x)
        if isinstance(derivation.terms[x][0], IndexedSlices):
            return dataclasses.replace(values.alias(computed), dense=whole)
        if not isinstance(whole.index, str):
            whole.name, whole.hint = self.run.names.of_result(tensor), f"d_{_label(self.value(x))}"
        return self.described(whole, tensor, self.value(x).dims)

    def _inner_gradient(self, derivation: Derivation, x: Tensor) -> Value:
        """jax.grad of a function that computes the same again, from its own parameters."""
        point, found = self.value(x), self._slopes.setdefault(id(derivation), {})
        if point not in found:
            points = [*{self.value(x): None for x in derivation.xs if derivation.terms[x]}]
            # A parameter would cut the path from an earlier point through a later one.
            if not set(points).isdisjoint(values.walk(arg for p in points for arg in p.args)):
                points = [point]
            params = [given("local", hint=_label(p), dims=p.dims, dtype=p.dtype) for p in points]
            (body,) = values.rewrite([self._total(derivation)], dict(zip(points, params)))
            which = f", {tuple(range(len(points)))}" * (len(points) > 1)
            slope = f"jax.grad({values.function('total', params, body)}{which})"
            found |= zip(
                points, values.unbundle(code(f"{slope}({values.listed(points)})"), len(points))
            )
        return found[point]


def _label(point: Value) -> str:
    inner = point.args[0] if point.form == values.ALIAS else point
    return point.name or inner.name or inner.hint

"""TensorFlow's control flow, which routes single tensors, rewritten as ops that hold blocks.

Every node runs in a *context*: the sides of Switches and the loop frames that its inputs came
through. Contexts are replaced from the innermost out, by ops of the context around them.

A frame becomes a `Loop`, and each Merge of two branches a `Cond`. Ops of a branch that several
Merges need, as those of a gradient need the forward pass, go into a `When`, and so run once.
"""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tf1compat.graph import dtypes, registry
from tf1compat.library.saving.drafts import Body, Draft, Port, in_order

Context = tuple[Any, ...]  # Of frame names, and of (predicate, side).


def _kind(draft: Draft) -> str:
    return draft.type.removeprefix("Ref")


def _pass_on(draft: Draft, port: Port) -> Draft:
    draft.type = "RefIdentity" if draft.dtypes[0].is_ref else "Identity"
    draft.inputs, draft.dtypes, draft.shapes = [port], draft.dtypes[:1], draft.shapes[:1]
    draft.attrs = {"T": draft.dtypes[0].base_dtype}
    return draft


def _is_cheap(draft: Draft) -> bool:
    """Each block gets its own copy of these, so that shapes stay known while tracing."""
    meaning = registry.definitions.get(draft.type, registry.UNDEFINED)
    counts = meaning.foldable and all(dtype.is_integer for dtype in draft.dtypes)
    return counts or meaning.shape_only or _kind(draft) in ("Const", "Identity")


@dataclasses.dataclass
class _LoopVariable:
    parameter: Draft
    following: Draft  # Its value for the next trip.
    exits: list[Draft] = dataclasses.field(default_factory=list)


class _Rewriter:
    def __init__(self, drafts: list[Draft]) -> None:
        self.drafts = list(drafts)
        self.used = {port for draft in drafts for port in draft.inputs}
        self.context: dict[Draft, Context] = {}
        self.members: dict[Context, list[Draft]] = defaultdict(list)
        self.sides: dict[Port, Port] = {}  # What replaces each output of a Switch.
        self.predicates: dict[Context, Port] = {}  # Of branches and of frames.
        self.asked: dict[tuple[Port, str], Any] = {}  # The side that gives a Merge's index a value.
        self.branches: dict[Context, list[Body]] = defaultdict(list)
        self.variables: dict[Draft, _LoopVariable] = {}
        self.awaited: dict[Context, list[Draft]] = defaultdict(list)

    def add(self, draft: Draft, context: Context | None = None) -> Draft:
        self.drafts.append(draft)
        if context is not None:
            self.context[draft] = context
            self.members[context].append(draft)
        return draft

    def copy(self, draft: Draft, label: str, context: Context | None = None) -> Draft:
        name = f"{draft.name}/{label}"
        return self.add(dataclasses.replace(draft, name=name, attrs=dict(draft.attrs)), context)

    def _literal(self, near: Draft, value: np.ndarray, body: Body) -> Port:
        name, dtype = f"{near.name}/Const_{len(self.drafts)}", dtypes.as_dtype(value.dtype)
        attrs = {"value": value, "dtype": dtype}
        return Port(self.add(Draft(name, "Const", attrs=attrs, dtypes=[dtype], body=body)))

    # Finding contexts

    def find_contexts(self) -> None:
        for draft in self.drafts:
            back = [port for port in draft.inputs if _kind(port.draft) == "NextIteration"]
            if _kind(draft) == "Merge" and len(back) == 1 and len(draft.inputs) == 2:
                self.variables[draft] = _LoopVariable(draft, back[0].draft)
                draft.inputs.remove(back[0])
        tests = {draft for draft in self.drafts if draft.type == "LoopCond"}
        # A loop runs in one context, though a gradient enters it with values from further out.
        doors: dict[Draft, Draft] = {}
        by_frame: dict[str, Draft] = defaultdict(lambda: Draft("", ""))
        for draft in self.drafts:
            if _kind(draft) == "Enter":
                door = doors[draft] = by_frame[draft.attrs["frame_name"]]
                door.inputs += draft.inputs

        def needs(draft: Draft) -> list[Draft]:
            return [*draft.needs(), *([doors[draft]] if draft in doors else [])]

        for draft in in_order(self.drafts, needs):
            draft.inputs = [self.sides.get(port, port) for port in draft.inputs]
            context = max((self.context[other] for other in needs(draft)), key=len, default=())
            if _kind(draft) == "Switch" and draft.inputs[1].draft in tests:
                self.sides[Port(draft, 1)] = Port(_pass_on(draft, draft.inputs[0]))
            else:
                context = self._visit(draft, context)
            self.context[draft] = context
            self.members[context] += [draft] if draft.type else []

    def _visit(self, draft: Draft, context: Context) -> Context:
        """Returns the context that the node leads into."""
        kind = _kind(draft)
        if kind == "Switch":
            self._split(draft, context)
        elif draft in self.variables:
            entering = draft.inputs[0].draft
            self.awaited[context] += entering.after
            draft.type, draft.inputs, draft.after = "BlockParameter", entering.inputs[:1], []
            draft.attrs, draft.dtypes, draft.shapes = (
                {"shape": None},
                draft.dtypes[:1],
                draft.shapes[:1],
            )
        elif kind == "Merge":
            return self._join(draft, context)
        elif kind == "ControlTrigger":
            return self._await_live(draft, context)
        elif kind == "Exit":
            variable = draft.inputs[0].draft
            while variable not in self.variables and variable.inputs:
                variable = variable.inputs[0].draft
            if variable in self.variables:
                self.variables[variable].exits.append(draft)
            draft.type, draft.inputs, draft.after = "Exit (of no loop variable)", [], []
            return context[:-1]
        elif kind in ("Enter", "LoopCond", "NextIteration"):
            if kind == "LoopCond":
                self.predicates[context] = Port(draft)
            context += (draft.attrs["frame_name"],) if kind == "Enter" else ()
            _pass_on(draft, draft.inputs[0])
        return context

    def _condition(self, port: Port, context: Context) -> tuple[Port, int]:
        """The predicate that this one follows from, and its value when this one is true."""
        draft = port.draft
        sources = [source.draft for source in draft.inputs]
        if draft.type == "Identity":
            root, holds = self._condition(draft.inputs[0], context)
            is_decided = (root, 0) in context or (root, 1) in context  # By a cond around a loop.
            if is_decided or self.context[sources[0]] == self.context[draft]:
                return root, holds
        if draft.type == "Equal" and sources[1].type == "Const":  # As a second derivative asks.
            return self.asked.get((draft.inputs[0], str(sources[1].attrs["value"])), (port, 1))
        return port, 1

    def _split(self, switch: Draft, context: Context) -> None:
        root, holds = self._condition(switch.inputs[1], context)
        for slot, label in enumerate(("false", "true")):
            side = root, int(slot == holds)
            inner = context if side in context else (*context, side)
            self.predicates.setdefault(inner, root)
            passing = _pass_on(self.copy(switch, label, inner), switch.inputs[0])
            self.sides[Port(switch, slot)] = Port(passing)
        switch.type, switch.inputs, switch.attrs, switch.dtypes = "NoOp", [], {}, []

    def _join(self, merge: Draft, context: Context) -> Context:
        given = {self.context[port.draft]: port for port in merge.inputs}
        last: Any = context[-1] if context else ""
        sides = [(*context[:-1], (last[0], side)) for side in (1, 0) if isinstance(last, tuple)]
        if len(merge.inputs) != 2 or set(sides) != set(given):
            merge.type, merge.inputs = "Merge (of anything but the two branches of a cond)", []
            return min(given, key=len, default=())[:-1]
        order = merge.inputs
        merge.type, merge.inputs, merge.attrs = "Cond", [last[0]], {"leading": 1}
        merge.dtypes, merge.shapes = [], merge.shapes[:1]
        for name, side in zip(("then", "otherwise"), sides):
            body = merge.attrs[name] = Body()
            body.end.inputs = [given[side]]
            if Port(merge, 1) in self.used:  # Which input it was.
                which = np.array(order.index(given[side]), np.int32)
                body.end.inputs.append(self._literal(merge, which, body))
                self.asked[Port(merge, 1), str(which)] = side[-1]
            self.branches[side].append(body)
        return context[:-1]

    def _await_live(self, trigger: Draft, context: Context) -> Context:
        """A trigger waits for those of its inputs whose branches are taken, and always runs."""
        while context and not isinstance(context[-1], str):
            inside = [other for other in trigger.after if self.context[other] == context]
            predicate, side = context[-1]
            taken, skipped = Body(), Body()
            for body in taken, skipped:
                body.end.inputs = [self._literal(trigger, np.array(True), body)]
            taken.end.inputs[0].draft.after = inside
            self.branches[context].append(taken)
            sides = dict(zip(("then", "otherwise"), (taken, skipped)[:: 1 if side else -1]))
            name = f"{trigger.name}/Cond_{len(self.drafts)}"
            cond = self.add(
                Draft(name, "Cond", [predicate], [], {"leading": 1, **sides}), context[:-1]
            )
            trigger.after = [cond, *(other for other in trigger.after if other not in inside)]
            context = max((self.context[other] for other in trigger.after), key=len)
        return context

    # Replacing contexts

    def replace_contexts(self) -> None:
        for depth in range(max(map(len, self.members), default=0), 0, -1):
            for context in [context for context in self.members if len(context) == depth]:
                if not isinstance(context[-1], str):
                    self._replace_branch(context)
                elif context in self.predicates:
                    self._replace_frame(context)
                unused = Body()  # Nothing holds it, so these keep their names and never run.
                for draft in self.members[context]:
                    draft.body = draft.body or unused

    def _behind(self, roots: Iterable[Draft], context: Context) -> list[Draft]:
        """What the roots need within a context, and within the blocks that it holds."""

        def needs(draft: Draft) -> Iterable[Draft]:
            return (d for d in draft.needs() if d.body or self.context.get(d) == context)

        return in_order(roots, needs)

    def _fill(
        self,
        body: Body,
        users: Iterable[Draft],
        is_copied: Callable[[Draft], bool],
        fetch: Callable[[Port], Port] = lambda port: port,
    ) -> None:
        """Rewire `users` to the body's own copies, and to what `fetch` gives for anything else."""
        copies: dict[Draft, Draft] = {}
        pending = list(users)

        def resolve(port: Port) -> Port:
            if not is_copied(port.draft):
                return fetch(port)
            if port.draft not in copies:
                pending.append(copy := self.copy(port.draft, f"copy_{len(self.drafts)}"))
                copies[port.draft], copy.body = copy, body
            return Port(copies[port.draft], port.slot)

        body.params = [resolve(port) for port in body.params]
        for draft in pending:
            draft.inputs = [resolve(port) for port in draft.inputs]
            draft.after = [resolve(Port(other, -1)).draft for other in draft.after]

    def _replace_frame(self, context: Context) -> None:
        variables = [self.variables[d] for d in self.members[context] if d in self.variables]
        params = [Port(v.parameter) for v in variables]
        test, body = Body(True, params), Body(True, params)
        test.end.inputs = [self.predicates[context]]
        body.end.inputs = [Port(v.following) for v in variables]
        in_test = self._behind([test.end], context)
        in_body = set(self._behind([body.end, *(port.draft for port in params)], context))
        self._fill(test, [d for d in in_test if d not in in_body], in_body.__contains__)
        for draft in [*in_body, *in_test]:
            draft.body = draft.body or (body if draft in in_body else test)
        loop = Draft(f"{context[-1]}/Loop", "Loop", [v.parameter.inputs[0] for v in variables])
        loop.after = self.awaited[context]
        loop.attrs = {"leading": len(variables), "test": test, "body": body}
        self.add(loop, context[:-1])
        for index, variable in enumerate(variables):
            for leaving in variable.exits:
                _pass_on(leaving, Port(loop, index))

    def _replace_branch(self, context: Context) -> None:
        cheap = set(filter(_is_cheap, self.members[context]))
        wanted_by: dict[Draft, list[Body]] = defaultdict(list)
        for body in self.branches[context]:
            for draft in self._behind([body.end], context):
                wanted_by[draft].append(body)
        groups: dict[tuple[Body, ...], list[Draft]] = defaultdict(list)
        for draft, bodies in wanted_by.items():
            groups[tuple(bodies)] += [] if draft in cheap else [draft]
        homes = {key: key[0] if len(key) == 1 else Body() for key, own in groups.items() if own}
        holders: dict[Draft, Draft] = {}
        for key, body in homes.items():
            own = [draft for draft in groups[key] if draft.body is None]
            for draft in own:
                draft.body = body
            if len(key) > 1:
                attrs = {"leading": 1, "side": bool(context[-1][1]), "body": body}
                when = Draft(f"{own[-1].name}/When", "When", [self.predicates[context]], [], attrs)
                holders.update(dict.fromkeys(own, self.add(when, context[:-1])))
        for key, body in homes.items():
            self._fill(body, groups[key], cheap.__contains__, self._importer(body, holders))

    def _importer(self, body: Body, holders: dict[Draft, Draft]) -> Callable[[Port], Port]:
        """How a body gets a value that a When computes: as one more of that op's results."""

        def fetch(port: Port) -> Port:
            home = port.draft.body
            if port.draft not in holders or home is None or home is body:
                return port
            if port.slot < 0:  # An op to wait for.
                awaited, port = port.draft, self._literal(port.draft, np.array(True), home)
                port.draft.after, holders[port.draft] = [awaited], holders[awaited]
            if port not in home.end.inputs:
                home.end.inputs.append(port)
            return Port(holders[port.draft], home.end.inputs.index(port))

        return fetch


def with_blocks(drafts: list[Draft]) -> list[Draft]:
    if not any(_kind(draft) in ("Switch", "Enter", "Merge") for draft in drafts):
        return drafts
    rewriter = _Rewriter(drafts)
    rewriter.find_contexts()
    rewriter.replace_contexts()
    return rewriter.drafts

"""Nodes that name functions of the graph's library, rewritten as ops that hold blocks."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from tf1compat.formats import protos
from tf1compat.graph import dtypes
from tf1compat.graph.dtypes import DType, as_dtype
from tf1compat.graph.shapes import Dims
from tf1compat.graph.signatures import signature_of
from tf1compat.library.saving import arrays, equivalents, pipelines
from tf1compat.library.saving.dataflow import with_blocks
from tf1compat.library.saving.drafts import Body, Draft, Port, read_drafts
from tf1compat.library.saving.functions import library_of, with_calls_inlined

_DEEPEST = 40  # A function that holds itself would never end.
_MOST_DRAFTS = 2_000_000


class Expander:
    def __init__(self, graph_def: Any) -> None:
        self.library, self.producer = library_of(graph_def), graph_def.versions.producer
        self.drafts: list[Draft] = []
        self.replaced: dict[Port, Port] = {}
        self.depth = 0

    def read(self, nodes: Sequence[Any], given: Collection[str], body: Body | None) -> list[Draft]:
        """Returns the drafts that stand for the nodes. Those that they need are only kept."""
        named = read_drafts(with_calls_inlined(nodes, self.library), self.producer, given)
        arrays.upgrade(named)
        drafts = with_blocks(named)
        self.drafts += drafts
        for draft in drafts:
            draft.body = draft.body or body
        for draft in drafts:
            if rewrite := _REWRITES.get(draft.type.removeprefix("Stateless")):
                rewrite(self, draft)
            else:
                pipelines.rewrite(self, draft)
        return named

    def add(
        self, near: Draft, op_type: str, inputs: list[Port], kind: Any, /, **attrs: Any
    ) -> Port:
        """A new node in the same block as `near`."""
        name, kinds = f"{near.name}/{op_type}", [kind] if kind else []
        attrs = (signature.defaults if (signature := signature_of(op_type)) else {}) | attrs
        self.drafts.append(Draft(name, op_type, inputs, [], attrs, kinds, body=near.body))
        return Port(self.drafts[-1])

    def literal(self, near: Draft, value: np.ndarray) -> Port:
        kind = as_dtype(value.dtype)
        return self.add(near, "Const", [], kind, value=value, dtype=kind)

    def function(self, reference: Any) -> Any:
        if reference.name not in self.library:
            raise ValueError(f"The graph's library lacks the function '{reference.name}'.")
        return self.library[reference.name]

    def parameter(self, name: str, body: Body, kind: DType, dims: Dims, first: Any = None) -> Port:
        """`first` is the port of a loop variable's first value."""
        draft = Draft(name, "BlockParameter", [first] if first else [], body=body)
        draft.attrs, draft.dtypes, draft.shapes = {"shape": None}, [kind], (dims,)
        self.drafts.append(draft)
        body.params.append(Port(draft))
        return Port(draft)

    def call(self, name: str, reference: Any, arguments: list[Port], body: Any) -> list[Port]:
        """Writes a function out inside a body, and returns its results."""
        if len(self.function(reference).signature.input_arg) != len(arguments):
            raise ValueError(f"The function '{reference.name}' gets {len(arguments)} arguments.")
        if self.depth > _DEEPEST or len(self.drafts) > _MOST_DRAFTS:
            raise ValueError(f"The function '{reference.name}' expands without end.")
        given = {f"${name}/{index}": port for index, port in enumerate(arguments)}
        start, self.depth = len(self.drafts), self.depth + 1
        end = self.read([protos.NodeDef(name=name, op=reference.name, input=given)], given, body)[
            -1
        ]
        self.depth -= 1
        for draft in self.drafts[start:]:
            for other in [draft, *(inner.end for inner in draft.bodies)]:
                other.inputs = [given.get(port.draft.name, port) for port in other.inputs]
                other.after = [given.get(d.name, Port(d)).draft for d in other.after]
        if end.after:
            return [Port(end, slot) for slot in range(len(end.inputs))]
        self.drafts.remove(end)
        return end.inputs

    def branch(self, name: str, reference: Any, arguments: list[Port]) -> Body:
        body = Body()
        body.end.inputs = self.call(name, reference, arguments, body)
        return body

    def truth(self, port: Port, kind: DType, near: Draft) -> Port:
        if kind is dtypes.bool:
            return port
        return self.add(near, "Cast", [port], dtypes.bool, SrcT=kind, DstT=dtypes.bool)


def _become_cond(draft: Draft, predicate: Port, then: Body, otherwise: Body) -> None:
    draft.type, draft.inputs, draft.dtypes = "Cond", [predicate], []
    draft.attrs = {"leading": 1, "then": then, "otherwise": otherwise}


def _if(expander: Expander, draft: Draft) -> None:
    predicate, *arguments = draft.inputs
    then, otherwise = (
        expander.branch(f"{draft.name}/{side}", draft.attrs[f"{side}_branch"], arguments)
        for side in ("then", "else")
    )
    _become_cond(draft, expander.truth(predicate, draft.attrs["Tcond"], draft), then, otherwise)


def _case(expander: Expander, draft: Draft) -> None:
    """A chain of conds. An index out of range takes the last branch."""
    (index, *arguments), count = draft.inputs, len(draft.dtypes)
    *others, last = draft.attrs["branches"]
    for number, reference in enumerate(others or [last]):
        label = expander.literal(draft, np.array(number, np.int32))
        is_taken = expander.add(draft, "Equal", [index, label], dtypes.bool, T=dtypes.int32)
        then = expander.branch(f"{draft.name}/branch", reference, arguments)
        if number + 1 >= len(others):
            otherwise = expander.branch(f"{draft.name}/default", last, arguments)
            return _become_cond(draft, is_taken, then, otherwise)
        rest = Draft(f"{draft.name}/else", "", body=Body())
        assert rest.body
        rest.body.end.inputs = [Port(rest, slot) for slot in range(count)]
        _become_cond(draft, is_taken, then, rest.body)
        expander.drafts.append(draft := rest)


def _changing(function: Any) -> list[int]:
    """The loop variables that a body does more to than pass on. The others are captured."""
    copies = {f"{n.name}:output:0": n.input[0] for n in function.node_def if n.op == "Identity"}
    changing, signature = [], function.signature
    for index, (given, result) in enumerate(zip(signature.input_arg, signature.output_arg)):
        source = function.ret.get(result.name)
        for _ in copies:
            if source not in copies:
                break
            source = copies[source]
        changing += [index] * (source != given.name)
    return changing


def _while(expander: Expander, draft: Draft) -> None:
    changing = _changing(expander.function(draft.attrs["body"]))
    shapes = draft.attrs["output_shapes"] or [None] * len(draft.inputs)
    test, body = Body(True), Body(True)
    for label, block in ("cond", test), ("body", body):
        name, arguments = f"{draft.name}/{label}", list(draft.inputs)
        for i in changing:
            about = draft.dtypes[i], shapes[i], arguments[i]
            arguments[i] = expander.parameter(f"{name}/variable_{i}", block, *about)
        block.end.inputs = expander.call(name, draft.attrs[label], arguments, block)
    kind = as_dtype(expander.function(draft.attrs["cond"]).signature.output_arg[0].type)
    near = Draft(f"{draft.name}/cond", "", body=test)
    test.end.inputs = [expander.truth(test.end.inputs[0], kind, near)]
    body.end.inputs = [body.end.inputs[i] for i in changing]
    first = [draft.inputs[i] for i in changing]
    loop = expander.add(draft, "Loop", first, None, leading=len(first), test=test, body=body).draft
    loop.after = draft.after
    for slot, i in enumerate(changing):
        draft.inputs[i] = Port(loop, slot)
    draft.type, draft.attrs = "IdentityN", {}
    expander.replaced.update({Port(draft, i): port for i, port in enumerate(draft.inputs)})


_REWRITES = {"If": _if, "Case": _case, "While": _while, **equivalents.REWRITES}


def read_graph(graph_def: Any, given: Collection[str]) -> tuple[dict[str, Draft], list[Draft]]:
    """The drafts of the graph's own nodes by name, and all the drafts that there are to build."""
    expander = Expander(graph_def)
    named = {draft.name: draft for draft in expander.read(graph_def.node, given, None)}
    for draft in expander.drafts if expander.replaced else ():
        for user in [draft, *(body.end for body in draft.bodies)]:
            user.inputs = [_final(port, expander.replaced) for port in user.inputs]
    return named, expander.drafts


def _final(port: Port, replaced: dict[Port, Port]) -> Port:
    """A loop's results are used one by one, so that a run can leave some out."""
    for _ in replaced:
        if port not in replaced:
            break
        port = replaced[port]
    return port

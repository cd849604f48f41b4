"""The functions in a GraphDef's library, written out where they are called."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from tf1compat.formats import protos
from tf1compat.graph.attributes import write_attribute
from tf1compat.graph.signatures import signature_of

_MOST_NODES = 2_000_000  # A function that calls itself would never end.


def _output(node: Any, argument: str, index: int, library: dict[str, Any]) -> int:
    """In a function, an output is named by its argument and its place in that."""
    if node.op in library:
        return [arg.name for arg in library[node.op].signature.output_arg].index(argument)
    signature = signature_of(node.op)
    for arg in signature.outputs if signature else ():
        if arg.name == argument:
            break
        if arg.repeat is True:
            index += len(node.attr[arg.dtype].list.type)
        else:
            index += node.attr[arg.repeat].i if arg.repeat else 1
    return index


def _inlined(call: Any, function: Any, library: dict[str, Any]) -> Iterator[Any]:
    nodes = {node.name: node for node in function.node_def}
    given = dict(zip((arg.name for arg in function.signature.input_arg), call.input))
    awaited = [reference for reference in call.input if reference.startswith("^")]

    def renamed(reference: str) -> str:
        if reference.startswith("^"):
            name = given.get(reference[1:], f"{call.name}/{reference[1:]}")
            return "^" + name.partition(":")[0]
        if reference in given:
            return given[reference]
        name, argument, index = reference.split(":")
        return f"{call.name}/{name}:{_output(nodes[name], argument, int(index), library)}"

    for node in nodes.values():
        inputs = [*map(renamed, node.input), *awaited]
        yield protos.NodeDef(
            name=f"{call.name}/{node.name}", op=node.op, input=inputs, attr=node.attr
        )
    outputs = function.signature.output_arg
    results = [renamed(function.ret[arg.name]) for arg in outputs]
    results += [renamed(f"^{name}") for name in function.control_ret.values()]
    end = protos.NodeDef(name=call.name, op="IdentityN", input=results)
    write_attribute(end.attr["T"], "list(type)", [arg.type for arg in outputs])
    yield end


def library_of(graph_def: Any) -> dict[str, Any]:
    """A function with attributes of its own is left out, so a call of it is an op that we lack."""
    return {f.signature.name: f for f in graph_def.library.function if not f.signature.attr}


def with_calls_inlined(given: Sequence[Any], library: dict[str, Any]) -> list[Any]:
    nodes, pending, made = [], list(reversed(given)), 0
    while pending:
        node = pending.pop()
        is_indirect = node.op in ("PartitionedCall", "StatefulPartitionedCall")
        function = library.get(node.attr["f"].func.name if is_indirect else node.op)
        if function is None:
            nodes.append(node)
            continue
        made += len(function.node_def) + len(node.name)
        if made > _MOST_NODES:
            raise ValueError(f"The function '{function.signature.name}' expands without end.")
        try:
            pending += reversed(list(_inlined(node, function, library)))
        except KeyError as error:
            raise ValueError(f"The function '{function.signature.name}' lacks {error}.") from None
    return nodes

"""The TensorArrays and TensorLists of an imported graph, as ours.

TensorFlow keeps a TensorArray behind a handle, and its flow is a number that only orders ops.
Here the elements travel in the flow, as they do in a TensorList.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import constant, record
from tf1compat.graph.folding import constant_value, constant_value_as_shape
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.signatures import signature_of
from tf1compat.library.saving.drafts import Draft, Port
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control.tensor_array import TensorArray
from tf1compat.ops.math import elementwise, reductions

# Each of these takes a handle, the method's arguments and a flow.
_ARRAY_METHODS = {
    f"TensorArray{method.title()}V3": method
    for method in ("write", "scatter", "split", "read", "gather", "concat", "size")
}
_EARLIER = {
    name.replace("V3", version): name
    for name in (*_ARRAY_METHODS, "TensorArrayV3", "TensorArrayGradV3", "TensorArrayCloseV3")
    for version in ("", "V2")
} | {"TensorArrayPack": "TensorArrayStack", "TensorArrayUnpack": "TensorArrayUnstack"}
_ARRAY_METHODS |= {"TensorArrayStack": "stack", "TensorArrayUnstack": "unstack"}
# The method, and the positions of its arguments. The list comes first.
_LIST_METHODS = {
    "TensorListSetItem": ("write", 1, 2),
    "TensorListScatterIntoExistingList": ("scatter", 2, 1),
    "TensorListGetItem": ("read", 1),
    "TensorListGather": ("gather", 1),
    "TensorListStack": ("stack",),
    "TensorListConcat": ("concat",),
    "TensorListConcatV2": ("concat",),
    "TensorListLength": ("size",),
}
_ON_HOST_LISTS = {"TensorListResize", "TensorListPushBack", "TensorListPopBack", "TensorListSplit"}
_ROUTING = ("Enter", "Exit", "Switch", "Merge", "Identity")
_FLOW_MAKERS = {"ArrayNew", "ArrayScatter", "ArraySplit", *_ON_HOST_LISTS}


def _origin(port: Port) -> Draft:
    """The node that a handle or a flow started from."""
    seen = set()
    while (draft := port.draft) not in seen and draft.inputs:
        seen.add(draft)
        if draft.type.removeprefix("Ref") in _ROUTING:
            port = draft.inputs[0]
        elif draft.type in _ARRAY_METHODS:
            port = draft.inputs[-1]
        else:
            break
    return draft


def upgrade(drafts: list[Draft]) -> None:
    """Before version 3, an array's first flow was a constant, and no output of the array's node."""
    old = [draft for draft in drafts if draft.type in _EARLIER]
    for draft in old:
        draft.type = _EARLIER[draft.type]
        if signature := signature_of(draft.type):
            draft.attrs = signature.defaults | draft.attrs
        if draft.type in ("TensorArrayV3", "TensorArrayGradV3"):
            draft.dtypes, draft.shapes = [draft.dtypes[0].base_dtype, dtypes.float32], ()
        if draft.type == "TensorArrayV3":
            draft.attrs["identical_element_shapes"] = True
    for draft in old:
        if draft.type in _ARRAY_METHODS:
            array, first = _origin(draft.inputs[0]), _origin(draft.inputs[-1])
            if array.type == "TensorArrayV3" and first.type == "Const":
                first.type, first.inputs, first.attrs = "Identity", [Port(array, 1)], {}


class Arrays:
    def __init__(self) -> None:
        self.by_handle: dict[Tensor, TensorArray] = {}
        self.flows: set[Tensor] = set()
        self.are_lists_dense = True

    def survey(self, drafts: list[Draft]) -> None:
        """A file does not say which of its lists are ragged or grow, so any may if one does."""
        self.are_lists_dense = not any(
            draft.type in _ON_HOST_LISTS or draft.type.startswith("TensorListConcat")
            for draft in drafts
        )

    def follow(self, passed: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
        """Note that an op passes these tensors on."""
        for source, output in zip(passed, outputs):
            if source in self.flows:
                self.flows.add(output)
            if source in self.by_handle:
                self.by_handle[output] = self.by_handle[source]
        if outputs and outputs[0].op.type in _FLOW_MAKERS:
            self.flows.add(outputs[0])

    def as_in_file(self, tensor: Tensor, op_type: str, name: str) -> Tensor:
        """What an op gets that takes a flow for a number, as those of a gradient do."""
        if tensor not in self.flows or op_type in _ON_HOST_LISTS:
            return tensor
        with name_scope(name):
            return constant(0.0, name="flow")

    def build(self, draft: Draft, inputs: list[Tensor], name: str) -> list[Tensor]:
        """The node's outputs, or none if it is no op on an array."""
        if draft.type == "TensorArrayV3":
            return self._new_array(draft.attrs, inputs[0], name)
        if draft.type in _ARRAY_METHODS and inputs[0] in self.by_handle:
            array = self.by_handle[inputs[0]].from_components(inputs[-1:])
            return self._call(draft, array, _ARRAY_METHODS[draft.type], inputs[1:-1], name)
        if draft.type in _LIST_METHODS:
            method, *positions = _LIST_METHODS[draft.type]
            kind = draft.attrs.get("element_dtype", dtypes.float32)
            element = _element(inputs[-1]) if method in ("read", "gather", "stack") else None
            array = TensorArray(kind, flow=inputs[0], element_shape=element)
            return self._call(draft, array, str(method), [inputs[int(i)] for i in positions], name)
        return self._new_list(draft, inputs, name)

    def _new_array(self, attrs: dict[str, Any], size: Tensor, name: str) -> list[Tensor]:
        array = TensorArray(
            attrs["dtype"],
            size,
            attrs["dynamic_size"],
            infer_shape=attrs["identical_element_shapes"],
            element_shape=attrs["element_shape"],
            name=name,
        )
        about = {"element": attrs["element_shape"]}
        (handle,) = record(
            "ArrayHandle", [size], [dtypes.resource], f"{name}handle", **about
        ).outputs
        self.by_handle[handle] = array
        self.flows.add(array.flow)
        return [handle, array.flow]

    def _new_list(self, draft: Draft, inputs: list[Tensor], name: str) -> list[Tensor]:
        def empty(size: Any, element: Tensor, name: str | None = None) -> TensorArray:
            kind, dims = draft.attrs["element_dtype"], _element(element)
            is_dense = self.are_lists_dense and draft.type != "EmptyTensorList"
            return TensorArray(kind, size, infer_shape=is_dense, element_shape=dims, name=name)

        with name_scope(name):
            if draft.type == "TensorListReserve":
                array = empty(inputs[1], inputs[0], name)
            elif draft.type == "EmptyTensorList":
                array = empty(0, inputs[0], name)
            elif draft.type == "TensorListFromTensor":
                size = shaping.shape(inputs[0])[0]
                rows = sources.range_(size)
                array = empty(size, inputs[1]).scatter(rows, inputs[0], name)
            elif draft.type in ("TensorListScatter", "TensorListScatterV2"):
                size = reductions.reduce_max(inputs[1]) + 1
                size = elementwise.maximum(size, inputs[3] if inputs[3:] else 0)
                array = empty(size, inputs[2]).scatter(inputs[1], inputs[0], name)
            elif draft.type == "TensorListSplit":
                array = empty(shaping.size(inputs[2]), inputs[1]).split(inputs[0], inputs[2], name)
            else:
                return []
        self.flows.add(array.flow)
        return [array.flow]

    def _call(
        self, draft: Draft, array: TensorArray, method: str, arguments: list[Tensor], name: str
    ) -> list[Tensor]:
        result = getattr(array, method)(*arguments, name=name)
        if isinstance(result, TensorArray):
            self.flows.add(result.flow)
            return [result.flow]
        if method == "gather" and draft.attrs.get("element_shape") is not None:
            result.set_shape((None, *draft.attrs["element_shape"]))
        for dims in draft.shapes[:1]:
            result.set_shape(dims)
        if method != "concat":
            return [result]
        lengths = record("ArrayLengths", [array.flow], [dtypes.int64], f"{name}lengths")
        return [result, *lengths.outputs]


def _element(shape: Tensor) -> Any:
    """A list's element shape, in which a lone -1 stands for any rank."""
    value = constant_value(shape)
    return constant_value_as_shape(shape).sizes if value is not None and value.ndim else None

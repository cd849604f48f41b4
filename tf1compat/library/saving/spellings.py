"""Ops that TensorFlow lacks or would refuse, spelled out in ops that it has.

A spelling takes the op and stand-ins for its inputs, and returns what replaces its outputs, or
None if the op can stay. It may use `cond`, loops and whatever else has a spelling itself.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, constant, record
from tf1compat.graph.dtypes import DType
from tf1compat.graph.export import contraction
from tf1compat.graph.nodes import Block, Operation, Tensor, with_inner_ops
from tf1compat.graph.scopes import control_dependencies
from tf1compat.graph.shapes import Dims
from tf1compat.ops.arrays.joining import concat, stack, unstack
from tf1compat.ops.arrays.masking import where_v2 as where
from tf1compat.ops.arrays.shaping import rank, reshape, shape, size, transpose
from tf1compat.ops.arrays.sources import ones, ones_like, range_, zeros, zeros_like
from tf1compat.ops.control.branches import cond
from tf1compat.ops.control.loops import scan_over, while_loop
from tf1compat.ops.math.elementwise import cast, equal, exp, floor, log, maximum, minimum
from tf1compat.ops.math.reductions import reduce_max, reduce_prod, reduce_sum

SPELLINGS: dict[str, Callable[..., Any]] = {}


class Function(NamedTuple):
    """A block as TensorFlow has it: what it captures are further arguments."""

    name: str
    params: Sequence[Tensor]
    captured: Sequence[Tensor]
    ops: Sequence[Operation]
    results: Sequence[Tensor]

    @classmethod
    def of(cls, block: Block, captured: Sequence[Tensor], name: str) -> Function:
        return cls(name, block.params, captured, block.ops, block.results)


def spells(op_types: str) -> Callable[[Callable[..., Any]], Any]:
    def register(spelling: Callable[..., Any]) -> Callable[..., Any]:
        SPELLINGS.update(dict.fromkeys(op_types.split(), spelling))
        return spelling

    return register


def _gather(x: Tensor, indices: Any, axis: int = 0) -> Tensor:
    return apply("GatherV2", x, indices, axis)


def _pad(x: Tensor, axis: int, count: Any) -> Tensor:
    """Zeros at the end of one axis."""
    if x.rank is None:
        at = cast(equal(range_(rank(x)), axis % rank(x)), dtypes.int32)
    else:
        at = constant(np.arange(x.rank) == axis % x.rank, dtypes.bool)
        at = cast(at, dtypes.int32)
    return apply("Pad", x, stack([0 * at, count * at], 1))


# Control flow


def _run(op: Operation, label: str, params: Any, captured: Any, kinds: Any = ()) -> list[Tensor]:
    """The results of one of the op's blocks. `kinds` are the types of the first few."""
    function = Function.of(op.attrs[label], op.inputs[op.attrs["leading"] :], label)
    kinds = [*kinds, *(tensor.dtype.base_dtype for tensor in function.results[len(kinds) :])]
    return record("Inline", [*params, *captured], kinds, function=function).outputs


def _switch(x: Tensor, predicate: Tensor) -> list[Tensor]:
    return apply("RefSwitch" if x.dtype.is_ref else "Switch", x, predicate)


@spells("Cond")
def _cond(op: Operation, predicate: Tensor, *captured: Tensor) -> Any:
    """A function cannot take a reference variable, so a branch that changes one is routed."""
    changed = (v for inner in with_inner_ops([op]) for v in inner.written_variables())
    if not any(variable.outputs[0].dtype.is_ref for variable in changed):
        return None
    switches, sides = [_switch(x, predicate) for x in (predicate, *captured)], []
    for side, label in enumerate(("otherwise", "then")):
        with control_dependencies([apply("Identity", switches[0][side])]):
            results = _run(op, label, [], [pair[side] for pair in switches[1:]])
            sides.append([apply("Identity", tensor) for tensor in results])
    return [apply("Merge", pair)[0] for pair in zip(*sides)]


@spells("InitializedValue")
def _initialized_value(op: Operation, variable: Tensor, initial: Tensor) -> Tensor:
    if variable.dtype.is_ref:
        is_set = apply("IsVariableInitialized", variable)
        value = apply("Identity", _switch(variable, is_set)[1])
    else:
        is_set = apply("VarIsInitializedOp", variable)
        value = apply("ReadVariableOp", _switch(variable, is_set)[1], dtype=initial.dtype)
    return apply("Merge", [_switch(initial, is_set)[0], value])[0]


@spells("Overridden")
def _overridden(op: Operation, *inputs: Tensor) -> list[Tensor]:
    return _run(op, "body", [], inputs[op.attrs["leading"] :])


@spells("When")
def _when(op: Operation, predicate: Tensor, *captured: Tensor) -> Any:
    def skipped() -> list[Tensor]:
        return [zeros([size or 0 for size in t.dims or ()], t.dtype) for t in op.outputs]

    taken = predicate if op.attrs["side"] else ~predicate
    return cond(taken, lambda: _run(op, "body", [], captured), skipped, strict=True)


@spells("Scan")
def _scan(op: Operation, *inputs: Tensor) -> list[Tensor]:
    """The lists are filled in order, which is all that converters can follow."""
    body, carried, is_reversed = op.attrs["body"], op.attrs["carried"], op.attrs["reverse"]
    sequences, captured = inputs[carried : len(body.params)], inputs[op.attrs["leading"] :]
    trips = length = shape(sequences[0])[0]
    if op.attrs.get("bounded"):  # An RNN's first step masks itself, and gives the lists a shape.
        trips = minimum(length, maximum(cast(inputs[len(body.params)], dtypes.int32), 1))
    rows = body.results[carried:]
    lists = [_new_list(trips, row.dtype.base_dtype, row.dims) for row in rows]

    def step(trip: Tensor, state: Any, lists: Any) -> Any:
        slices = [_gather(x, trips - 1 - trip if is_reversed else trip) for x in sequences]
        results = _run(op, "body", [*state, *slices], captured, [x.dtype for x in state])
        pairs = zip(lists, results[carried:])
        return (
            trip + 1,
            results[:carried],
            [apply("TensorListSetItem", a, trip, x) for a, x in pairs],
        )

    state = list(inputs[:carried])
    invariants = (), [param.dims for param in body.params[:carried]], [()] * len(lists)
    _, state, lists = while_loop(lambda trip, *_: trip < trips, step, (0, state, lists), invariants)
    for items, row in zip(lists, rows):
        whole = apply(
            "TensorListStack", items, _sized(row.dims, sequences[0]), element_dtype=row.dtype
        )
        whole.dims = None if row.dims is None else (None, *row.dims)
        whole = apply("ReverseV2", whole, [0]) if is_reversed else whole
        state.append(whole if trips is length else _pad(whole, 0, length - trips))
    return state


# TensorArrays, as TensorLists


def _element(dims: Dims) -> Tensor:
    return constant(-1 if dims is None else [-1 if n is None else n for n in dims], dtypes.int32)


def _sized(dims: Dims, sequence: Tensor) -> Tensor:
    """An element shape to stack by. With no trip to show a size, it is taken to be a slice's."""
    if dims is None or None not in dims:
        return _element(dims)
    sizes = concat([shape(sequence)[1:], [0] * len(dims)], 0)[: len(dims)]
    return where((shape(sequence)[0] > 0) | (_element(dims) >= 0), _element(dims), sizes)


def _new_list(count: Tensor, kind: DType, element: Dims) -> Tensor:
    return apply("TensorListReserve", _element(element), count, element_dtype=kind)


def _element_type(flow: Tensor) -> DType | None:
    """The flow of an array on the host does not say, but the ops that use it do."""
    if flow.dtype is not dtypes.variant:
        return flow.dtype
    for user in flow.consumers():
        if user.type in ("ArrayGather", "ArrayConcat"):
            return user.outputs[0].dtype
        if user.type in ("ArrayScatter", "ArraySplit"):
            return user.inputs[2 if user.type == "ArrayScatter" else 1].dtype.base_dtype
        at = user.inputs.index(flow)
        onward = [t for block in user.blocks for t in block.params[at : at + 1]]
        for tensor in [*onward, *user.outputs[at : at + 1]]:
            if tensor.dtype is dtypes.variant and (kind := _element_type(tensor)):
                return kind
    return None


@spells("ArrayNew")
def _array_new(op: Operation, count: Tensor) -> Tensor:
    return _new_list(count, _element_type(op.outputs[0]) or dtypes.float32, op.attrs["element"])


@spells("ArrayScatter")
def _array_scatter(op: Operation, items: Tensor, indices: Tensor, rows: Tensor) -> Tensor:
    if op.outputs[0].dtype is dtypes.variant:  # It may grow.
        count = maximum(apply("TensorListLength", items), reduce_max(indices) + 1)
        items = apply("TensorListResize", items, count)
    if indices.rank == 0:
        return apply("TensorListSetItem", items, indices, rows)
    if indices.rank is None:
        rows = reshape(rows, concat([[size(indices)], shape(rows)[rank(indices) :]], 0))
    return apply("TensorListScatterIntoExistingList", items, rows, reshape(indices, [-1]))


@spells("ArrayGather")
def _array_gather(op: Operation, items: Tensor, indices: Tensor | None = None) -> Tensor:
    element, kind = _element(op.attrs["element"]), op.outputs[0].dtype
    if indices is None:
        return apply("TensorListStack", items, element, element_dtype=kind)
    if indices.rank == 0:
        return apply("TensorListGetItem", items, indices, element, element_dtype=kind)
    rows = apply("TensorListGather", items, reshape(indices, [-1]), element, element_dtype=kind)
    return rows if indices.rank else reshape(rows, concat([shape(indices), shape(rows)[1:]], 0))


@spells("ArrayConcat")
def _array_concat(op: Operation, items: Tensor) -> Tensor:
    return apply("TensorListConcat", items, element_dtype=op.outputs[0].dtype)[0]


@spells("ArraySplit")
def _array_split(op: Operation, items: Tensor, value: Tensor, lengths: Tensor) -> Tensor:
    return apply("TensorListSplit", value, _element(None), cast(lengths, dtypes.int64))


@spells("ArraySize")
def _array_size(op: Operation, items: Tensor) -> Tensor:
    return apply("TensorListLength", items)


# Arithmetic


@spells("Sort")
def _sort(op: Operation, x: Tensor) -> list[Tensor]:
    def with_axis_last(t: Tensor) -> Tensor:
        if op.attrs["axis"] == -1:
            return t
        axes, axis = range_(rank(x)), op.attrs["axis"] % rank(x)
        return transpose(t, where(equal(axes, axis), axes[-1], where(axes < axes[-1], axes, axis)))

    def in_order(t: Tensor) -> Tensor:
        if op.attrs["descending"]:
            return t
        return apply("Invert", t) if t.dtype.is_unsigned else -1 - t if t.dtype.is_integer else -t

    keys = in_order(with_axis_last(x))
    values, order = apply("TopKV2", keys, shape(keys)[-1])
    return [with_axis_last(in_order(values)), with_axis_last(order)]


@spells("SegmentCount")
def _segment_count(op: Operation, ids: Tensor) -> Tensor:
    return cast(maximum(reduce_max(ids), -1) + 1, dtypes.int32)


@spells("SortedSegments")
def _sorted_segments(op: Operation, data: Tensor, ids: Tensor, count: Tensor) -> Tensor:
    kind = op.attrs["kind"]
    if op.inputs[2].op.type == "SegmentCount" and kind != "SqrtN":
        return apply(f"Segment{kind}", data, ids)
    rows, ids = range_(size(ids)), cast(ids, dtypes.int32)
    return apply(f"SparseSegment{kind}WithNumSegments", data, rows, ids, count)


@spells("UnsortedSegmentMean UnsortedSegmentSqrtN")
def _unsorted_mean(op: Operation, data: Tensor, ids: Tensor, count: Tensor) -> Tensor:
    sums, counts = (apply("UnsortedSegmentSum", x, ids, count) for x in (data, ones_like(data)))
    return sums / maximum(counts, 1) ** (1 if op.type.endswith("Mean") else 0.5)


@spells("Tensordot")
def _tensordot(op: Operation, a: Tensor, b: Tensor) -> Tensor:
    if a.rank is not None and b.rank is not None:
        return apply("Einsum", [a, b], equation=contraction(a.rank, b.rank, op.attrs["axes"]))
    matrices, kept = [], []
    for x, axes in zip((a, b), op.attrs["axes"]):
        summed = constant(axes, dtypes.int32) % rank(x)
        free = apply("ListDiff", range_(rank(x)), summed)[0]
        sizes = [reduce_prod(_gather(shape(x), each)) for each in (free, summed)]
        matrices.append(reshape(transpose(x, concat([free, summed], 0)), sizes))
        kept.append(_gather(shape(x), free))
    return reshape(apply("MatMul", *matrices, transpose_b=True), concat(kept, 0))


@spells("MatrixExponential")
def _matrix_exponential(op: Operation, x: Tensor) -> Tensor:
    """TensorFlow has retired the op. This halves x until its series converges, and squares back."""
    norm = reduce_max(reduce_sum(abs(x), -1))
    halvings = maximum(apply("Ceil", log(norm) / math.log(2)), 0)
    small = x / cast(2**halvings, x.dtype)
    result = unit = apply("MatrixDiag", ones_like(x[..., 0]))
    for term in range(18, 0, -1):
        result = unit + apply("BatchMatMulV2", small, result) / term
    squarings = cast(halvings, dtypes.int32), result
    return while_loop(
        lambda n, _: n > 0, lambda n, m: (n - 1, apply("BatchMatMulV2", m, m)), squarings
    )[1]


def _log_density(x: Tensor) -> Tensor:
    return -(x * x + math.log(2 * math.pi)) / 2


def _log_cdf(x: Tensor) -> Tensor:
    """In float64. Far to the left, erfc underflows and the asymptotic series takes over."""
    tail, u = apply("Erfc", abs(x) / math.sqrt(2)) / 2, 1 / (x * x)
    series = _log_density(x) + log((1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u)))) / -x)
    return where(x > 0, apply("Log1p", -tail), where(x > -35, log(tail), series))


@spells("LogNdtr")
def _log_ndtr(op: Operation, x: Tensor) -> Tensor:
    return cast(_log_cdf(cast(x, dtypes.float64)), x.dtype)


@spells("Ndtri")
def _ndtri(op: Operation, p: Tensor) -> Tensor:
    """Newton's method on the logarithm of the smaller tail, which is concave."""
    wide = cast(p, dtypes.float64)
    goal = log(minimum(wide, 1 - wide))
    x = first = -((-2 * goal) ** 0.5)
    for _ in range(6):
        reached = _log_cdf(x)
        x -= (reached - goal) * exp(reached - _log_density(x))
    x = where(apply("IsInf", first), first, x)
    return cast(where(wide > 0.5, -x, x), p.dtype)


@spells("RFFT RFFT2D RFFT3D IRFFT IRFFT2D IRFFT3D")
def _real_fft(op: Operation, x: Tensor, lengths: Tensor) -> Tensor:
    """TensorFlow's kernels crop an input, but do not pad it."""
    for axis in range(-int(op.type[-2]) if op.type[-1] == "D" else -1, 0):
        needed = lengths[axis] // 2 + 1 if (op.type[0], axis) == ("I", -1) else lengths[axis]
        x = _pad(x, axis, maximum(needed - shape(x)[axis], 0))
    return apply(op.type, x, lengths)


# Networks


@spells("DepthwiseConv2dNative DepthwiseConv2dNativeBackpropInput Conv2DBackpropInput")
@spells("Conv3DBackpropInputV2")
def _dilated(op: Operation, first: Tensor, filters: Tensor, *rest: Tensor) -> Tensor | None:
    """TensorFlow overlooks or refuses these ops' dilations, so the filters get the gaps."""
    rates = op.attrs["dilations"]
    if max(rates) == 1:
        return None
    for axis, rate in enumerate(rates[2:] if op.attrs["data_format"][1] == "C" else rates[1:-1]):
        taps = shape(filters)[axis]
        places = range_((taps - 1) * rate + 1)
        chosen = where(equal(places % rate, 0), places // rate, taps)
        filters = _gather(_pad(filters, axis, 1), chosen, axis)
    attrs = {name: value for name, value in op.attrs.items() if name != "dilations"}
    return apply(op.type, first, filters, *rest, **attrs)


@spells("GatherTree")
def _gather_tree(op: Operation, ids: Tensor, parents: Tensor, lengths: Tensor, end: Tensor) -> Any:
    def step(beams: Tensor, now: Any) -> Any:
        time, *tables = now
        is_within, at = (time < lengths)[:, None], beams + starts
        chosen, parent = (_gather(reshape(table, [-1]), at) for table in tables)
        return where(is_within, parent, beams), where(is_within, chosen, end)

    steps, batch, width = unstack(shape(ids), 3)
    starts = range_(batch)[:, None] * width
    first = zeros_like(starts) + range_(width)
    paths = scan_over(step, first, (range_(steps), ids, parents), reverse=True)[1]
    return where(apply("Cumsum", cast(equal(paths, end), dtypes.int32), 0) > 0, end, paths)


@spells("CTCLabels")
def _ctc_labels(op: Operation, indices: Tensor, values: Tensor, lengths: Tensor) -> Tensor:
    """Repeats stay, because the loss that follows can collapse them."""
    sizes = [size(lengths, out_type=dtypes.int64), maximum(reduce_max(indices[:, 1]), 0) + 1]
    return apply("SparseToDense", indices, stack(sizes), values, -1, validate_indices=False)


@spells("DenseCTCLoss DenseCTCLossAndGradient")
def _ctc_loss(op: Operation, logits: Tensor, labels: Tensor, lengths: Tensor) -> Any:
    indices = apply("Where", labels >= 0)
    values = apply("GatherNd", labels, indices)
    if op.attrs["blank"] is not None:  # It moves to the end.
        blank = op.attrs["blank"] % shape(logits)[2]
        logits = concat(
            [logits[..., :blank], logits[..., blank + 1 :], logits[..., blank, None]], 2
        )
        values -= cast(values > blank, dtypes.int32)
    return apply(
        "CTCLoss",
        *(logits, indices, values, cast(lengths, dtypes.int32)),
        preprocess_collapse_repeated=op.inputs[1].op.attrs.get("collapse", False),
        ctc_merge_repeated=op.attrs["merge"],
        ignore_longer_outputs_than_inputs=op.attrs["lenient"],
    )[: len(op.outputs)]


@spells("FractionalRegions")
def _fractional_regions(op: Operation, x: Tensor) -> list[Tensor]:
    edges = apply("FractionalAvgPool", x, **op.attrs)[1:]
    # TensorFlow infers a length that is one too short, and would refuse the true one.
    return [apply("PlaceholderWithDefault", each, shape=[None]) for each in edges]


@spells("FractionalPool")
def _fractional_pool(op: Operation, x: Tensor, *edges: Tensor) -> Tensor:
    """TensorFlow's op would draw regions of its own."""
    for axis in 2, 1:
        bounds = cast(edges[axis - 1], dtypes.int32)[:, None]
        starts, ends = bounds[:-1], minimum(bounds[1:] + int(op.attrs["overlapping"]), bounds[-1])
        cells = starts + range_(reduce_max(ends - starts))
        taps = _gather(x, minimum(cells, ends - 1), axis)
        if op.attrs["kind"] == "Max":
            x = reduce_max(taps, axis + 1)
        else:
            weights = cast(cells < ends, x.dtype)[(..., *[None] * (3 - axis))]
            x = reduce_sum(taps * weights, axis + 1) / reduce_sum(weights, 1)
    return x


# Images


@spells("DecodeImage")
def _decode_image(op: Operation, contents: Tensor) -> Tensor:
    channels, kind = op.attrs["channels"], op.outputs[0].dtype

    def starts_with(magic: bytes) -> Tensor:
        return equal(apply("Substr", contents, 0, len(magic)), magic)

    def decoder(op_type: str, **attrs: Any) -> Callable[[], Tensor]:
        def decode() -> Tensor:
            image = apply(op_type, contents, **attrs)
            image = image[0] if op_type == "DecodeGif" and not op.attrs["animated"] else image
            return image if image.dtype is kind else cast(cast(image, "int32") * 257, kind)

        return decode

    def lossless() -> Tensor:
        png, bmp = decoder("DecodePng", channels=channels, dtype=kind), "DecodeBmp"
        return cond(starts_with(b"BM"), decoder(bmp, channels=channels), png)

    def other() -> Tensor:
        return cond(starts_with(b"GIF"), decoder("DecodeGif"), lossless)

    return cond(starts_with(b"\xff\xd8\xff"), decoder("DecodeJpeg", channels=channels), other)


@spells("ProjectiveTransform")
def _projective_transform(op: Operation, x: Tensor, extent: Tensor, transforms: Tensor) -> Tensor:
    """TensorFlow 1.15 has this op only in contrib, which a server does not load."""
    count, height, width, depth = unstack(shape(x), 4)
    flat = cast(reshape(x, [-1, depth]), x.dtype if x.dtype.is_floating else dtypes.float32)

    def pixels(rows: Tensor, columns: Tensor, weights: Tensor) -> Tensor:
        i, j = cast(rows, dtypes.int32), cast(columns, dtypes.int32)
        is_inside = (i >= 0) & (i < height) & (j >= 0) & (j < width)
        at = range_(count)[:, None, None] * height * width + where(is_inside, i * width + j, 0)
        return _gather(flat, at) * cast(where(is_inside, weights, 0.0), flat.dtype)[..., None]

    down, across = (cast(range_(n), dtypes.float32) for n in unstack(extent, 2))
    a0, a1, a2, b0, b1, b2, c0, c1 = unstack(transforms[..., None, None], 8, 1)
    scale = c0 * across + c1 * down[:, None] + 1
    rows = (b0 * across + b1 * down[:, None] + b2) / scale
    columns = (a0 * across + a1 * down[:, None] + a2) / scale
    if op.attrs["interpolation"] == "NEAREST":
        rounded = (at + apply("Sign", at) / 2 for at in (rows, columns))
        return cast(pixels(next(rounded), next(rounded), ones([])), x.dtype)
    corners = [
        pixels(row, column, (1 - abs(row - rows)) * (1 - abs(column - columns)))
        for row in (floor(rows), floor(rows) + 1)
        for column in (floor(columns), floor(columns) + 1)
    ]
    return cast(apply("AddN", corners), x.dtype)

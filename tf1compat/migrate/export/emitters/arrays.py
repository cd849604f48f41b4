"""Making, reshaping, joining, slicing and indexing arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export import sizes
from tf1compat.migrate.export.emitters.table import Unwritable, emit, emits, options, ranked
from tf1compat.migrate.export.values import (
    Value,
    code,
    constant,
    filled,
    lift,
    listed,
    literal,
    type_name,
    unbundle,
)
from tf1compat.ops.arrays import slicing

emit("Identity RefIdentity Snapshot ReadVariableOp PlaceholderWithDefault", lambda x: x)
emit("CheckNumerics Print", lambda x, *_: x)
emit("IdentityN", lambda xs: xs)
emit("Assert", lambda *_: [])
emit("Shape", sizes.shape_of)
emit("Rank", lambda x: f"{x}.ndim" if x.dims is None else constant(np.array(x.rank, np.int32)))
emit("Size", "{}.size")
emit("ZerosLike", "jnp.zeros_like({})")
emit("OnesLike", "jnp.ones_like({})")
emit("Fill", lambda op, dims, value: filled(dims, value, op.outputs[0].dtype))
emit("Tile", "jnp.tile({}, {})")
emit("BroadcastTo", "jnp.broadcast_to({}, {})")
emit("Pad", "jnp.pad({}, {})")
emit("PadV2", "jnp.pad({}, {}, constant_values={})")
emit("MirrorPad", lambda x, pads, *, mode: f"jnp.pad({x}, {pads}, mode={literal(mode.lower())})")
emit("ReverseV2", "jnp.flip({}, {})")
emit("ReverseSequence", "reverse_sequence({}, {}, time_axis={seq_dim}, batch_axis={batch_dim})")
emit("ConcatV2", lambda xs, axis: f"jnp.concatenate([{listed(xs)}], axis={axis})")
emit("Pack", lambda xs, *, axis: f"jnp.stack([{listed(xs)}]{options(axis=(axis, 0))})")
emit("SelectV2", "jnp.where({}, {}, {})")
emit("Where", lambda op, x: code(f"jnp.argwhere({x})", needs_data=True))
emit("Unique", lambda op, x: unbundle(code(f"unique({x})", needs_data=True, op=op), 2))
emit("InvertPermutation", "jnp.argsort({})")


@emits("StopGradient PreventGradient")
def _stop_gradient(op: Operation, run: Any, x: Value) -> Any:
    is_given = x.role == "input" and x.tensor not in run.targets
    is_drawn = x.op is not None and x.op.type.endswith("CandidateSampler")
    is_fixed = x.constant is not None or op.outputs[0].dtype.is_integer
    return x if is_given or is_drawn or is_fixed else f"lax.stop_gradient({x})"


@emits("LinSpace")
def _linspace(op: Operation, start: Value, stop: Value, count: Value) -> str:
    points = f"jnp.linspace({start}, {stop}, {count}, dtype={type_name(op.outputs[0].dtype)})"
    return points if start.is_python and stop.is_python else f"lax.stop_gradient({points})"


@emits("Range")
def _range(op: Operation, start: Value, limit: Value, delta: Value) -> str:
    bounds = [start, limit, delta] if delta.known != 1 else [start, limit][start.known == 0 :]
    return f"jnp.arange({listed(bounds)} dtype={type_name(op.outputs[0].dtype)})"


@emits("Reshape")
def _reshape(op: Operation, x: Value, shape: Value) -> Any:
    items = sizes.items_of(shape)
    if items is None or items.ndim != 1 or not len(items):
        return f"{x}.reshape({shape})"
    # A size that follows from the others may as well be left open, for other sizes of batch.
    wanted = [None if isinstance(size, Value) or size == -1 else size for size in items]
    if x.dims and len(wanted) == x.rank and shapes.is_full(x.dims[1:]):
        if tuple(wanted[1:]) == x.dims[1:]:
            return x
    if shape.form == "_0.shape" and op.inputs[1].op.type != "Pack":
        return f"{x}.reshape({shape})"
    if None not in wanted and 0 not in wanted and not isinstance(x.index, str):
        items = [-1, *wanted[1:]] if wanted[0] != 1 or set(wanted) == {1} else items
    elif x.dims and wanted[0] and wanted[0] == x.dims[0] != 1:
        items = [code(f"len({x})"), *items[1:]]
    return f"{x}.reshape({listed(map(sizes.fixed, items))})"


@emits("ExpandDims")
def _expand_dims(x: Value, axis: Value) -> str:
    where = None if axis.constant is None else axis.constant.item()
    spelled = {0: "None", 1: ":, None", -1: "..., None"}
    return f"{x}[{spelled[where]}]" if where in spelled else f"jnp.expand_dims({x}, {axis})"


@emits("Squeeze")
def _squeeze(x: Value, *, squeeze_dims: tuple[int, ...]) -> str:
    axes = squeeze_dims[0] if len(squeeze_dims) == 1 else squeeze_dims or None
    return f"jnp.squeeze({x}{options(axis=(axes, None))})"


@emits("Transpose")
def _transpose(x: Value, order: Value) -> Any:
    if order.known == [1, 0]:
        return f"{x}.T"
    if order.known and order.known == sorted(order.known):
        return x
    return f"{x}.swapaxes(0, 1)" if order.known == [1, 0, 2] else f"{x}.transpose({order})"


def _pieces(text: str, count: int) -> list[Any]:
    return [f"{text}[0]"] if count == 1 else unbundle(code(text, hint="pieces"), count)


emit("Unpack", lambda x, *, num, axis: _pieces(f"jnp.unstack({x}{options(axis=(axis, 0))})", num))
emit(
    "Split",
    lambda axis, x, *, num_split: _pieces(f"jnp.split({x}, {num_split}, axis={axis})", num_split),
)


@emits("SplitV")
def _split_by_sizes(x: Value, lengths: Value, axis: Value, *, num_split: int) -> list[Any]:
    each = [n if isinstance(n, int) else sizes.static(n) for n in sizes.entries(lengths)]
    open_at = each.index(-1) if -1 in each else len(each)
    total = code(f"{x}.shape[{axis}]")
    ends = [
        sum(each[1:i], each[0]) if i <= open_at else total - sum(each[i + 1 :], each[i])
        for i in range(1, len(each))
    ]
    return _pieces(f"jnp.split({x}, [{listed(ends)}], axis={axis})", num_split)


def _bound(item: Any) -> str:
    return "" if item is None else format(sizes.fixed(item))


def subscript(op: Operation, rank: int, *bounds: Value) -> str:
    items = []
    for item in slicing.subscript(op, rank, *map(sizes.entries, bounds)):
        if isinstance(item, slice):
            step = "" if item.step == 1 else f":{_bound(item.step)}"
            start = None if item.start == 0 and not step else item.start
            items.append(f"{_bound(start)}:{_bound(item.stop)}{step}")
        else:
            items.append(format(lift(item)))
    while len(items) > 1 and items[-1] == ":":
        del items[-1]
    return ", ".join(items) or "()"


emit("StridedSlice", lambda op, x, *bounds: f"{x}[{subscript(op, ranked(x), *bounds)}]")


@emits("Slice")
def _slice(x: Value, begin: Value, size: Value) -> str:
    starts, extents = sizes.entries(begin), sizes.entries(size)
    if -1 not in extents and any(not lift(start).is_python for start in starts):
        return f"lax.dynamic_slice({x}, ({listed(starts)}), {sizes.static(size)})"
    ends = [
        None if n == -1 else n if start == 0 else start + n for start, n in zip(starts, extents)
    ]
    spans = (f"{_bound(start or None)}:{_bound(end)}" for start, end in zip(starts, ends))
    return f"{x}[{', '.join(spans)}]"


@emits("Select")
def _select(condition: Value, x: Value, y: Value) -> Value:
    rows = ", None" * (ranked(x) - 1) if condition.rank == 1 else ""
    x, y = (literal(0) if v.form == "jnp.zeros_like(_0)" else v for v in (x, y))
    hint = ("output" if x.is_python else y.hint) if y.hint in ("c", "h") else ""
    return code(f"jnp.where({condition}{f'[:{rows}]' if rows else ''}, {x}, {y})", hint=hint)


@emits("Gather GatherV2 ResourceGather")
def _gather(x: Value, ids: Value, axis: Any = None, *, batch_dims: int = 0) -> str:
    along = 0 if axis is None else axis.known
    if not batch_dims:
        return f"{x}[{ids}]" if along == 0 else f"jnp.take({x}, {ids}, axis={axis})"
    batch_dims %= ranked(ids) + 1
    picking = f"lambda x, ids: jnp.take(x, ids, axis={along % ranked(x) - batch_dims})"
    return f"{'jax.vmap(' * batch_dims}{picking}{')' * batch_dims}({x}, {ids})"


emit("GatherNd", "{}[columns({})]")
emit("ScatterNd", "jnp.zeros({2}, {1}.dtype).at[columns({0})].add({1})")
emit("TensorScatterUpdate", "{}.at[columns({})].set({})")
emit("TensorScatterAdd", "{}.at[columns({})].add({})")
emit("TensorScatterSub", "{}.at[columns({})].subtract({})")
emit("SparseTensorDenseAdd", "{3}.at[columns({0})].add({1})")


@emits("SparseToDense")
def _to_dense(op: Operation, ids: Value, shape: Value, entries: Value, default: Value) -> str:
    at = f"columns({ids})" if ranked(ids) == 2 else ids
    return f"{filled(shape, default, op.outputs[0].dtype)}.at[{at}].set({entries})"


@emits("SparseTensorDenseMatMul")
def sparse_product(
    ids: Value, entries: Value, shape: Value, x: Value, *, adjoint_a: bool, adjoint_b: bool
) -> str:
    rows = _bound(sizes.entries(shape)[adjoint_a])
    places = f"{ids}[:, ::-1]" if adjoint_a else ids
    return f"sparse_matmul({places}, {entries}, {rows}, {x}{'.T' * adjoint_b})"


@emits("SparseDenseCwiseMul SparseDenseCwiseDiv SparseDenseCwiseAdd")
def _with_dense(op: Operation, ids: Value, entries: Value, shape: Value, x: Value) -> str:
    other = x if x.dims == () else f"jnp.broadcast_to({x}, {shape})[columns({ids})]"
    return f"{entries} {dict(Mul='*', Div='/', Add='+')[op.type[-3:]]} {other}"


@emits("OneHot")
def _one_hot(op: Operation, ids: Value, depth: Value, on: Value, off: Value, *, axis: int) -> str:
    call = f"jax.nn.one_hot({ids}, {depth}{options(axis=(axis, -1))}"
    if (on.known, off.known) == (1, 0):
        return f"{call}, dtype={type_name(op.outputs[0].dtype)})"
    return f"jnp.where({call}, dtype=bool), {on}, {off})"


def _segments(kind: str, x: Value, ids: Value, count: Value) -> str:
    if kind not in ("Mean", "SqrtN"):
        return f"jax.ops.segment_{kind.lower()}({x}, {ids}, {count})"
    ones = code(f"jnp.ones_like({x})")
    rows = f"jnp.maximum({_segments('Sum', ones, ids, count)}, 1)"
    return f"{_segments('Sum', x, ids, count)} / {rows if kind == 'Mean' else f'jnp.sqrt({rows})'}"


@emits(" ".join(f"UnsortedSegment{kind}" for kind in ("Sum", "Max", "Min", "Mean", "SqrtN")))
def _unsorted_segments(op: Operation, x: Value, ids: Value, count: Value) -> Any:
    if x.dense and op.type == "UnsortedSegmentSum":
        return x.dense
    if ranked(ids) != 1:
        x, ids = code(f"{x}.reshape(-1, *{x}.shape[{ids.rank}:])"), code(f"{ids}.ravel()")
    return _segments(op.type.removeprefix("UnsortedSegment"), x, ids, count)


@emits("SortedSegments")
def _sorted_segments(x: Value, ids: Value, count: Value, *, kind: str) -> str:
    if kind in ("Max", "Min"):
        used = _segments("Sum", code(f"jnp.ones_like({x})"), ids, count)
        return f"jnp.where({used} > 0, {_segments(kind, x, ids, count)}, 0)"
    if kind == "Prod":
        raise Unwritable("JAX has no gradient for it")
    return _segments(kind, x, ids, count)


emit("SegmentCount", "{}[-1] + 1")
emit("DiagPart MatrixDiagPart", lambda op, x: _diagonal(op, x, 2, f"jnp.linalg.diagonal({x})"))
emit("Diag", lambda op, x: _diagonal(op, x, 1, f"jnp.diag({x})"))
emit("MatrixDiag", "{0}[..., None] * jnp.eye({0}.shape[-1], dtype={0}.dtype)")


@emits("MatrixSetDiag")
def _set_diagonal(x: Value, diagonal: Value) -> str:
    i = code(f"jnp.arange({diagonal}.shape[-1])", hint="i")
    return f"{x}.at[..., {i}, {i}].set({diagonal})"


def _diagonal(op: Operation, x: Value, rank: int, text: str) -> str:
    if not op.type.startswith("Matrix") and ranked(x) != rank:
        raise Unwritable(f"only inputs of rank {rank} can be")
    return text


@emits("MatrixBandPart")
def _band(x: Value, below: Value, above: Value) -> Any:
    if None in (below.known, above.known):
        raise Unwritable("its band is not constant")
    x = code(f"jnp.triu({x}, {-below.known})") if below.known >= 0 else x
    return f"jnp.tril({x}, {above})" if above.known >= 0 else x


emit("TopKV2", lambda x, k: unbundle(code(f"lax.top_k({x}, {k})"), 2))
emit("InTopKV2", "in_top_k({}, {}, {})")


@emits("Sort")
def _sort(x: Value, *, axis: int, descending: bool) -> list[str]:
    how = options(axis=(axis, -1), descending=(descending, False))
    return [f"jnp.sort({x}{how})", f"jnp.argsort({x}{how})"]


emit(
    "Bucketize",
    lambda x, *, boundaries: f"jnp.digitize({x}, {constant(np.array(boundaries, np.float32))})",
)

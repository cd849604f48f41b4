"""Library functions that JAX spells in one call."""

from __future__ import annotations

import math
from typing import Any

from tf1compat.migrate.export import sizes
from tf1compat.migrate.export.emitters import arrays, random
from tf1compat.migrate.export.emitters.patterns import Match, idiom, match
from tf1compat.migrate.export.emitters.table import options
from tf1compat.migrate.export.values import Value, code, listed, literal, place, same, type_name

UNIFORM = "Add(Mul((unit := RandomUniform(shape)), Sub(high, low)), low)"
KEPT = "GatherV2({}, Reshape(Where(mask), _), 0)"


def _fans(shape: Any) -> float | None:
    return math.prod(shape[:-2]) * (shape[-2] + shape[-1]) if len(shape or ()) > 1 else None


@idiom(UNIFORM)
def _uniform(m: Match) -> Any:
    op, shape, fans = m.tensors["unit"].op, sizes.static(m.shape), _fans(m.shape.known)
    if fans and m.low.dims == m.high.dims == () and m.high.known and m.low.known == -m.high.known:
        if math.isclose(m.high.known, math.sqrt(6 / fans), rel_tol=1e-6):
            kind = type_name(op.outputs[0].dtype)
            return f"glorot_uniform({m.run.subkey(op)}, {shape}, dtype={kind})"
    return random.draw(op, m.run, shape, options(minval=(m.low, 0), maxval=(m.high, 1)))


@idiom("Add(Mul((unit := TruncatedNormal(shape)), spread), 0)")
def _truncated_normal(m: Match) -> str:
    more = options(stddev=(m.spread, 1))
    return random.draw(m.tensors["unit"].op, m.run, sizes.static(m.shape), more)


@idiom(f"Mul(Mul(x, RealDiv(1, Sub(1, rate))), Cast(GreaterEqual({UNIFORM}, rate)))")
def _dropout(m: Match) -> Any:
    if (m.low.known, m.high.known) != (0, 1):
        return None
    shape, m.rate.hint = sizes.static(m.shape), "rate"
    is_own = same(shape, sizes.static(sizes.shape_of(m.x)))
    key = m.run.subkey(m.tensors["unit"].op)
    return f"dropout({key}, {m.x}, {m.rate}{'' if is_own else f', {shape}'})"


@idiom(
    f"SparseTensorDenseMatMul({KEPT.format('ids')}, {KEPT.format('entries')}, shape, x)",
    f"""SparseTensorDenseMatMul({KEPT.format("ids")},
    SparseDenseCwiseMul(_, {KEPT.format("entries")}, _, scale), shape, x)""",
)
def _product_of_retained(m: Match) -> Any:
    """Zeros in the place of the entries that `sparse_retain` drops keep the shapes fixed."""
    is_scaled = "scale" in m.tensors
    if m.mask.rank != 1 or m.mask.dtype != bool or (is_scaled and m.scale.dims != ()):
        return None
    entries = m.entries * m.scale if is_scaled else m.entries
    kept = code(f"jnp.where({m.mask}, {entries}, 0)", hint="kept")
    flips = {name: m.op.attrs[name] for name in ("adjoint_a", "adjoint_b")}
    return arrays.sparse_product(m.ids, kept, m.shape, m.x, **flips)


@idiom(
    """Add(Sub(Select((above := GreaterEqual(x, (zeros := ZerosLike(x)))), x, zeros),
    Mul(x, labels)), Log1p(Exp(Select(above, Neg(x), x))))""",
    """Add(Sub(Select((above := GreaterEqual(x, 0)), x, 0), Mul(x, labels)),
    Log1p(Exp(Select(above, Neg(x), x))))""",
)
def _sigmoid_cross_entropy(m: Match) -> Any:
    m.labels.hint = "targets"
    return f"optax.sigmoid_binary_cross_entropy({m.x}, {m.labels})"


@idiom("Reshape(SparseSoftmaxCrossEntropyWithLogits(Reshape(logits, _), Reshape(labels, _)), _)")
def _cross_entropy_of_any_rank(m: Match) -> Any:
    """TensorFlow flattens all axes but the last. Optax has no need to."""
    is_undone = m.op.name.endswith("Reshape_2") and m.op.inputs[0].value_index == 0
    if is_undone and m.labels.rank and m.logits.rank == m.labels.rank + 1:
        return f"optax.softmax_cross_entropy_with_integer_labels({m.logits}, {m.labels})"
    return None


@idiom("Reshape((losses := SoftmaxCrossEntropyWithLogits()), shape)")
def _one_loss_for_each_row(m: Match) -> Any:
    return m.losses.rank == 1 and m.shape.dims == (1,) and m.losses


@idiom("Maximum(Minimum(x, high), low)")
def _clip(m: Match) -> Any:
    low, high = (bound.known if bound.dims == () else None for bound in (m.low, m.high))
    if low is None or high is None or low > high or m.x.is_python:
        return None
    return f"{'' if m.op in m.run.differentiated else 'jnp.'}clip({m.x}, {m.low}, {m.high})"


@idiom("Mean(SquaredDifference(x, StopGradient(Mean(x, axes))), again)")
def _variance(m: Match) -> Any:
    inner = m.op.inputs[0].op.inputs[1].op.inputs[0].op
    if m.axes.known is None or m.axes.known != m.again.known or not inner.attrs.get("keep_dims"):
        return None
    keep = options(keepdims=(m.op.attrs["keep_dims"], False))
    axes = literal(m.axes.constant.item()) if m.axes.constant.size == 1 else sizes.static(m.axes)
    return code(f"jnp.var({m.x}, axis={axes}{keep})", hint="variance")


@idiom("DivNoNan((total := Sum(losses, _)), (count := Sum(BroadcastTo(1, shape), _)))")
def _mean_loss(m: Match) -> Any:
    """tf.losses, when no weights are given."""
    is_whole = same(sizes.static(m.shape), sizes.static(sizes.shape_of(m.losses)))
    return is_whole and m.total.dims == m.count.dims == () and f"jnp.mean({m.losses})"


@idiom(
    """ConcatV2(Sub(Add(Sum(Mul(StridedSlice(x, _, _, _), Reshape(StridedSlice(rows, _, _, _), _)),
    2), Reshape(StridedSlice(biases, _, _, _), _)), Log(label_counts)),
    Sub(Add(MatMul(), StridedSlice(biases, _, _, _)), Log(sampled_counts)), 1)"""
)
def _sampled_logits(m: Match) -> Any:
    drawn = m.sampled_counts.op
    if drawn is None or not drawn.type.endswith("CandidateSampler") or m.rows.form != "_0[_1]":
        return None
    m.rows.hint, m.biases.hint, m.rows.args[1].hint = "weights", "biases", "classes"
    arguments = listed([m.x, m.rows, m.biases, m.label_counts, m.sampled_counts])
    return code(f"sampled_logits({arguments})", hint="logits")


@idiom("Sub(1, Sub(1, x))")
def _twice_the_complement(m: Match) -> Value:
    return m.x


@idiom("Sqrt((total := Sum((squares := Pack()), _)))")
def _global_norm(m: Match) -> Any:
    terms = [match(m.run, "Sum(Square(x), _)", t) for t in m.tensors["squares"].op.inputs]
    if not all(terms) or m.squares.rank != 1 or m.total.dims != ():
        return None
    parts = [term.x for term in terms if term]
    places = [place(x.dense or x) for x in parts]
    tree, paths = places[0][0], [path for _, path in places]
    whole: Any = f"[{listed(parts)}]"
    if tree.role == "grads" and all(root is tree for root, _ in places):
        if sorted(paths) == sorted(m.run.params.paths.values()):
            whole = m.run.params.display({p: x for p, x in zip(paths, parts) if x.dense}, tree)
    norm = code(f"optax.tree.norm({whole})", hint="norm")
    if any(x.dense for x in parts):
        norm.comment = "For an embedding, TF1 takes the norm of the gradient at each look-up."
    return norm


@idiom("Select(IsFinite(norm), Mul(limit, Minimum(RealDiv(1, norm), RealDiv(1, limit))), _)")
def _clipping_factor(m: Match) -> Value:
    return code(f"jnp.minimum(1, {m.limit} / {m.norm})", hint="scale")

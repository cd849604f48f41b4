"""Whole layers as one call on their scope's weights: LSTM and GRU cells, and batch norm."""

from __future__ import annotations

from typing import Any, NamedTuple

from tf1compat.graph.folding import static_value
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.migrate.export.emitters.patterns import Match, idiom, match
from tf1compat.migrate.export.emitters.table import options
from tf1compat.migrate.export.values import Value, code, listed, literal, member, unbundle


def _scope(**weights: Value) -> Value | None:
    """The dict that has these weights under these keys."""
    if any(weight.index != key for key, weight in weights.items()):
        return None
    scopes = {weight.args[0] for weight in weights.values()}
    return scopes.pop() if len(scopes) == 1 else None


@idiom("Add((product := _), bias)")
def _dense_or_conv(m: Match) -> Any:
    if not m.product.form.startswith(("_0 @ _1", "conv2d(_0, _1")) or m.product.form[7:8] == ".":
        return None
    x, kernel, *rest = m.product.args
    scope = _scope(kernel=kernel, bias=m.bias)
    if scope is None:
        return None
    call = "conv(_0, _1" + m.product.form[13:] if "conv" in m.product.form else "dense(_0, _1)"
    return Value(call, (scope, x, *rest))


def _are_split(m: Match, *names: str) -> bool:
    split = m.tensors[names[0]].op
    return list(split.outputs) == [m.tensors[name] for name in names]


@idiom(
    """Mul(Sigmoid(o), Tanh((new := Add(Mul(Sigmoid(Add(f, forget)), c), Mul(
    Sigmoid((i := Split(1, Add(MatMul(ConcatV2(x, h, 1), kernel), bias)))), Tanh(g))))))"""
)
def _lstm(m: Match) -> Any:
    scope = _scope(kernel=m.kernel, bias=m.bias)
    if not scope or not _are_split(m, "i", "g", "f", "o"):
        return None
    forget = options(forget_bias=(m.forget, 1))
    c, h = unbundle(code(f"lstm_cell({scope}, {m.x}, {m.c}, {m.h}{forget})"), 2)
    c.hint, h.hint = "c", "h"
    m.run.values[m.tensors["new"]] = m.run.described(c, m.tensors["new"], m.new.dims)
    return h


@idiom(
    """Add(Mul((keep := Split(1, Sigmoid(Add(MatMul(ConcatV2(x, h, 1), kernel), bias)))), h),
    Mul(Sub(1, keep), Tanh(Add(MatMul(ConcatV2(x, Mul(reset, h), 1), kernel2), bias2))))"""
)
def _gru(m: Match) -> Any:
    gates, candidate = _scope(kernel=m.kernel, bias=m.bias), _scope(kernel=m.kernel2, bias=m.bias2)
    scope = gates and candidate and _scope(gates=gates, candidate=candidate)
    if not scope or not _are_split(m, "reset", "keep"):
        return None
    return code(f"gru_cell({scope}, {m.x}, {m.h})", hint="h")


def _origin(tensor: Tensor) -> Tensor:
    while tensor.op.type in ("Identity", "ReadVariableOp") and tensor.op.inputs:
        tensor = tensor.op.inputs[0]
    return tensor


def _when_training(tensor: Tensor, flag: Tensor | None) -> Tensor:
    """What a tensor is if the flag is set."""
    op = (tensor := _origin(tensor)).op
    if op.type == "Cond" and op.inputs[0] is flag:
        return _when_training(op.attrs["then"].results[tensor.value_index], flag)
    return tensor


def _momentum(writer: Operation, average: Operation, statistic: Tensor, flag: Any) -> float | None:
    """For an op that does `average -= (average - statistic) * (1 - momentum)`, in training only."""
    is_guarded = writer.type == "Cond" and writer.inputs[0] is flag
    if is_guarded and any(op.written_variables() for op in writer.attrs["otherwise"].ops):
        return None
    ops = writer.attrs["then"].ops if is_guarded else [writer]
    writes = [op for op in ops if average in op.written_variables()]
    if not writes:
        return None
    step = writes[0].inputs[-1].op
    if len(writes) > 1 or not writes[0].type.startswith("AssignSub") or step.type != "Mul":
        return None
    gap, rate = (tensor.op for tensor in step.inputs)
    if gap.type != "Sub" or _when_training(gap.inputs[1], flag) is not statistic:
        return None
    if _origin(gap.inputs[0]) is not _origin(writes[0].inputs[0]):
        return None
    if (known := static_value(step.inputs[1])) is not None:
        return round(1 - float(known), 6) if is_guarded or flag is None else None
    switch = (
        rate.inputs[-1].op if rate.type == "Sub" and static_value(rate.inputs[0]) == 1 else rate
    )
    if switch.type != "Cond" or switch.inputs[0] is not flag:
        return None
    on, off = (static_value(block.results[0]) for block in switch.blocks)
    return round(float(on), 6) if on is not None and off == 1 else None


class _Update(NamedTuple):
    writer: Operation | None  # None if the run leaves the average as it is.
    momentum: float
    before: Value


def _update(run: Any, average: Operation, statistic: Tensor, flag: Any) -> _Update | None:
    """How a statistic moves its average. A layer that is used again goes on from its last use."""

    def own_among(ops: Any) -> dict[Operation, float]:
        writers = (op for op in ops if average in op.written_variables() and op.type != "Assign")
        return {
            op: x for op in writers if (x := _momentum(op, average, statistic, flag)) is not None
        }

    writers = [op for op in run.ops if average in op.written_variables()]
    if not writers:  # It is written like the training step's, so that the two can share code.
        elsewhere = own_among(average.graph.get_operations()).values()
        return _Update(None, next(iter(elsewhere), 0.99), run.current[average])
    if len(own := own_among(writers)) != 1:
        return None
    ((writer, momentum),) = own.items()
    earlier = writers[: writers.index(writer)]
    if not earlier or earlier[-1] in run.operands:
        return _Update(writer, momentum, run.current[average])
    reader = writer if writer.blocks else writer.inputs[-1].op.inputs[0].op
    before = run.presets.get((earlier[-1], average))
    is_after = run.ops.index(reader) > run.ops.index(earlier[-1])
    return _Update(writer, momentum, before) if before and is_after else None


def _batch_norm(
    m: Match, x: Value, weights: dict[str, Value], statistics: Any, flag: Any, **settings: Any
) -> Value | None:
    """`flag` is the tensor that says whether to train, or None for always."""
    run, scope = m.run, _scope(**weights) if weights else None
    if scope is None or (flag is not None and not run.value(flag).is_python):
        return None
    names = {name: variable for variable, name in run.names.items()}
    siblings = run.params.name_of(scope)
    averages = [names.get(f"{siblings}/moving_{kind}") for kind in ("mean", "variance")]
    has_others = any(f"{siblings}/{key}" in names for key in {"gamma", "beta"} - set(weights))
    if None in averages or has_others:
        return None
    updates = [
        average and _update(run, average, it, flag) for average, it in zip(averages, statistics)
    ]
    if None in updates or len({update and update.momentum for update in updates}) > 1:
        return None
    mean, variance = (update for update in updates if update)
    state = _scope(moving_mean=mean.before, moving_variance=variance.before)
    if state is None or bool(mean.writer) != bool(variance.writer):
        return None
    training = literal(True) if flag is None else run.value(flag)
    how = options(
        momentum=(mean.momentum, 0.99),
        epsilon=(float(f"{settings['epsilon']:.6g}"), 1e-3),
        ddof=(settings["ddof"], 0),
    )
    y, new = unbundle(code(f"batch_norm({scope}, {state}, {x}, {training}{how})"), 2)
    new.hint = f"{scope.index}_state"
    for update, average, key in zip((mean, variance), averages, ("moving_mean", "moving_variance")):
        if update.writer:
            run.presets[update.writer, average] = member(new, key, like=run.current[average])
    return y


def _learned(**weights: Value) -> dict[str, Value] | None:
    """The weights that are not left out. A fixed gamma has to be 1, and a fixed beta 0."""
    fixed = {key: w.constant for key, w in weights.items() if w.constant is not None}
    if any((array != (key == "gamma")).any() for key, array in fixed.items()):
        return None
    return {key: weight for key, weight in weights.items() if key not in fixed}


def _are_averages(run: Any, tensors: Any, weights: dict[str, Value]) -> bool:
    """Whether these are the moving mean and variance in the scope of the weights."""
    scope = _scope(**weights)
    found = [run.names.get(_origin(tensor).op) for tensor in tensors]
    return bool(scope) and found == [
        f"{run.params.name_of(scope)}/moving_{k}" for k in ("mean", "variance")
    ]


@idiom("FusedBatchNorm()", "Cond()")
def _fused(m: Match) -> Any:
    op, flag = m.op, None
    if op.type == "Cond":
        flag = op.inputs[0]
        op, other = (block.results[0].op if block.results else op for block in op.blocks)
        if not op.type.startswith("FusedBatchNorm") or other.type != op.type:
            return None
        results = [block.results for block in m.op.blocks]
        count = len(results[0])
        if results != [op.outputs[:count], other.outputs[:count]] or other.attrs["is_training"]:
            return None
        if [*map(_origin, other.inputs[:3])] != [*map(_origin, op.inputs[:3])]:
            return None
    if not op.attrs["is_training"] or op.attrs["data_format"] != "NHWC":
        return None
    x, gamma, beta = (
        m.run.value(_origin(t) if t.op.block is op.block is not m.op.block else t)
        for t in op.inputs[:3]
    )
    weights = _learned(gamma=gamma, beta=beta)
    if not weights or (flag is not None and not _are_averages(m.run, other.inputs[3:], weights)):
        return None
    y = _batch_norm(m, x, weights, op.outputs[1:3], flag, epsilon=op.attrs["epsilon"], ddof=1)
    return y and [y, *m.run.emitted(m.op)[1:]]


_MOMENTS = (
    "Squeeze((centre := Mean(x, axes)))",
    "Squeeze(Mean(SquaredDifference(x, StopGradient(Mean(x, axes))), again))",
)


@idiom(
    """Add(Mul(x, (factor := Mul(Rsqrt(Add(variance, epsilon)), gamma))),
    Sub(beta, Mul(mean, factor)))""",
    "Add(Mul(x, (factor := Rsqrt(Add(variance, epsilon)))), Sub(beta, Mul(mean, factor)))",
)
def _unfused(m: Match) -> Any:
    weights = _learned(**{key: getattr(m, key) for key in ("gamma", "beta") if key in m.tensors})
    used = [_origin(m.tensors[key]) for key in ("mean", "variance")]
    flag = used[0].op.inputs[0] if used[0].op.type == "Cond" else None
    statistics = [_when_training(tensor, flag) for tensor in used]
    found = [match(m.run, *pair) for pair in zip(_MOMENTS, statistics)]
    leading = list(range((m.x.rank or 0) - 1))
    is_plain = all(f and f.x is m.x and f.axes.known == leading for f in found)
    if is_plain and weights and m.epsilon.known is not None:
        if flag is None or all(t.op.type == "Cond" and t.op.inputs[0] is flag for t in used):
            kept = [
                t.op.attrs["otherwise"].results[t.value_index] for t in used if flag is not None
            ]
            if flag is None or _are_averages(m.run, kept, weights):
                if y := _batch_norm(
                    m, m.x, weights, statistics, flag, epsilon=m.epsilon.known, ddof=0
                ):
                    return y
    gamma = m.gamma if "gamma" in m.tensors else 1
    return f"normalize({listed([m.x, m.mean, m.variance, gamma, m.beta, m.epsilon])})"

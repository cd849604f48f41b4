"""Why a port differs. Where a usual mistake can be tried out, it is named only if it fits."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any
from unittest import mock

import jax
import numpy as np

from tf1compat.errors import OpError
from tf1compat.graph.folding import static_value
from tf1compat.graph.nodes import Operation, Tensor, ancestors, with_inner_ops
from tf1compat.graph.signatures import signature_of
from tf1compat.migrate.bridge import to_jax
from tf1compat.migrate.export.shipped.arrays import flatten, nest

_AFFINE = ("BiasAdd", "Add", "AddV2", "MatMul", "Identity", "ReadVariableOp")
_GATES = "igfo"
_USUAL_EPSILONS = (1e-5, 1e-6, 1e-3, 1e-12)
_TENSOR_HINTS = {
    "Random": "The graph draws random numbers here. Turn dropout off, or feed the noise.",
    "Conv2DBackpropInput": "TF1's transposed convolution has an HWOI kernel. "
    "lax.conv_transpose needs transpose_kernel=True for it.",
    "AvgPool": "TF1 leaves SAME padding out of an average.",
    "MaxPool": "Check the padding: TF1's SAME puts an odd cell at the bottom and right.",
    "Conv": "Check the padding and the layout: TF1's images are NHWC, and its kernels HWIO.",
    "LRN": "TF1 does not divide alpha by the size of the window.",
}
_GRADIENT_HINTS = {
    "StopGradient": "The graph stops a gradient. The port needs lax.stop_gradient there.",
    "Maximum": "At a tie, tf.maximum gives its first input the whole gradient, and JAX half.",
    "Minimum": "At a tie, tf.minimum gives its first input the whole gradient, and JAX half.",
    "Abs": "At zero, the slope of tf.abs is 0, and that of jnp.abs is 1.",
    "Relu": "At zero, the slope of tf.nn.relu is 0, as is jax.nn.relu's. jnp.maximum's is 0.5.",
    "SoftmaxCross": "TF1's gradient is softmax - labels, even if the labels do not add up to 1.",
}
_UPDATE_HINTS = {
    "Adam": "Adam's epsilon. TF1 adds it before the bias correction, as the `adam` that "
    "`tf1compat export` writes does. optax.adam adds it after, so no `eps` makes that one equal.",
    "Adagrad": "TF1's Adagrad has no epsilon, which is eps=0 in Optax.",
}
# For a rule: Optax's name for its first slot, and for the value that this starts at.
_STARTS = {
    "RMSProp": ("nu", "initial_scale"),
    "Adagrad": ("sum_of_squares", "initial_accumulator_value"),
}


def _hint(hints: dict[str, str], ops: Sequence[Operation]) -> str:
    for start, text in hints.items():
        for op in with_inner_ops(ops):
            if op.type.startswith(start):
                return f"Possible cause: {text}\n  {op.source}"
    return ""


def _lstm_weights(ops: Sequence[Operation]) -> Iterator[tuple[Operation, list[str]]]:
    """For each cell, the op that splits its gates, and the names of its kernel and bias."""
    seen = []
    for op in with_inner_ops(ops):
        if op.type == "Split" and len(op.outputs) == 4:
            behind = ancestors([op.inputs[1].op], lambda op: op.type in _AFFINE)
            names = [op.name for op in behind if op.outputs and op.outputs[0].variable is op]
            if names and names not in seen:
                seen.append(names)
                yield op, names


def _gate_order(check: Any, tensor: Tensor, ops: Sequence[Operation], expected: Any) -> str:
    """Hand the port its weights in other orders, and see whether one of them mends it."""
    cells, flat = [*_lstm_weights(ops)], flatten(check.params)
    names = [name for _, names in cells for name in names if name in flat]
    port = jax.jit(lambda params: check.port(params)[tensor])
    for order, added in itertools.product(itertools.permutations(_GATES), (0, 1)) if names else ():
        changed = {}
        for name in names:
            parts = dict(zip(_GATES, np.split(flat[name], 4, -1)))
            parts["f"] = parts["f"] + added * (flat[name].ndim == 1)
            changed[name] = np.concatenate([parts[gate] for gate in order], -1)
        if check.is_close(port(nest(flat | changed)), expected):
            swapped = f"takes the LSTM's gates as {', '.join(order)}, where TF1 has i, g, f, o"
            faults = [swapped] * (order != tuple(_GATES))
            faults += ["lacks the forget_bias of 1 that TF1 adds at each step"] * added
            return f"Cause: the port {', and '.join(faults)}.\n  {cells[0][0].source}"
    return ""


def _is_an_epsilon(op: Operation) -> bool:
    """Whether it is a number that is added to a variance, in any kind of normalization."""
    sums = (user for tensor in op.outputs for user in tensor.consumers() if "Add" in user.type)
    is_under_a_root = any(
        x.type in ("Sqrt", "Rsqrt") for s in sums for x in s.outputs[0].consumers()
    )
    return op.type == "Const" and op.outputs[0].dims == () and is_under_a_root


def _other_settings(op: Operation) -> Iterator[tuple[dict[str, Any], str]]:
    padding = op.attrs.get("padding")
    if padding in ("SAME", "VALID"):
        other = "VALID" if padding == "SAME" else "SAME"
        yield {"padding": other}, f"has {other} padding, where the graph has {padding}"
    if op.type == "Conv2D" and op.attrs["data_format"] == "NHWC" and op.inputs[1].dims:
        rows, columns = ((size or 0) // 2 for size in op.inputs[1].dims[:2])
        even = {
            "padding": "EXPLICIT",
            "explicit_paddings": (0, 0, rows, rows, columns, columns, 0, 0),
        }
        odd = "SAME puts an odd cell at the bottom and right" if padding == "SAME" else "differs"
        yield even, f"has even padding on all sides, where the graph's {odd}"
    if op.type.startswith("Resize"):
        centres = {"half_pixel_centers": True, "align_corners": False}
        yield centres, "lines up the centres of pixels, where the graph lines up corners"
    if op.type.startswith("FusedBatchNorm"):
        yield {"epsilon": 1e-5}, f"has epsilon=1e-5, where the graph has {op.attrs['epsilon']:g}"
    if _is_an_epsilon(op):
        own = op.attrs["value"]
        for usual in _USUAL_EPSILONS:
            mistake = f"has epsilon={usual:g}, where the graph has {own:g}"
            yield {"value": np.array(usual, own.dtype)}, mistake
    if op.type == "LeakyRelu":
        yield {"alpha": 0.01}, f"has the slope 0.01, where the graph has {op.attrs['alpha']:g}"


def _gives(check: Any, tensor: Tensor, found: Any, changes: list[tuple[Operation, Any]]) -> bool:
    """Whether the graph, with these attributes changed, computes what the port does."""
    patches = [mock.patch.dict(op.attrs, attrs) for op, attrs in changes]
    try:
        for patch in patches:
            patch.start()
        function, _ = to_jax(tensor, check.feeds, check.session)
        value = jax.jit(lambda: function({}, *check.feeds.values(), key=jax.random.key(0)))()
        return bool(check.is_close(found, np.asarray(value)))
    except (OpError, ValueError):  # The change does not fit the rest of the graph.
        return False
    finally:
        for patch in patches:
            patch.stop()


def _settings(check: Any, tensor: Tensor, ops: Sequence[Operation], found: Any) -> str:
    trials: dict[str, list[tuple[Operation, Any]]] = {}
    for op in with_inner_ops(ops):
        for attrs, mistake in _other_settings(op):
            what = "normalization" if op.type == "Const" else op.type
            trials.setdefault(f"{what} {mistake}", []).append((op, attrs))
    for mistake, changes in trials.items():
        for chosen in [changes, *([one] for one in changes if len(changes) > 1)]:
            if _gives(check, tensor, found, chosen):
                return f"Cause: the port's {mistake}.\n  {chosen[0][0].source}"
    return ""


def of_tensor(
    check: Any, tensor: Tensor, ops: Sequence[Operation], found: Any, expected: Any
) -> str:
    """`ops` lie between the tensor and those that agreed."""
    proven = _gate_order(check, tensor, ops, expected) or _settings(check, tensor, ops, found)
    return proven or _hint(_TENSOR_HINTS, ops)


def of_gradient(ops: Sequence[Operation]) -> str:
    return _hint(_GRADIENT_HINTS, [op for op in ops if "labels_stop_gradient" not in op.name])


def _wrong_start(op: Operation, session: Any, fresh: Any) -> str:
    """Whether the port's optimizer starts its slot at another value than the graph's."""
    for rule, (field, keyword) in _STARTS.items():
        leaves = jax.tree.leaves_with_path(fresh) if op.type.endswith(rule) else ()
        found = [x for path, x in leaves if jax.tree_util.GetAttrKey(field) in path]
        slot: Any = op.written_variables()[1 + ("Centered" in op.type)] if found else None
        if slot and not np.isclose(
            own := np.max(found[0]), wanted := np.max(session.run(slot.initializer.inputs[1]))
        ):
            return f"Cause: the port has {keyword}={own:g}, where the graph has {wanted:g}."
    return ""


def _settings_of(op: Operation) -> str:
    signature = signature_of(op.type)
    named = zip(signature.inputs if signature else (), map(static_value, op.inputs))
    known = [f"{argument.name}={x:g}" for argument, x in named if x is not None and not np.ndim(x)]
    return f" The graph has {', '.join(known)}." * bool(known)


def of_update(
    op: Operation, found: Any, expected: Any, step: int, is_real: bool, session: Any, fresh: Any
) -> str:
    """`is_real` is false if the updates agreed until the gradients were made very small."""
    if proven := _wrong_start(op, session, fresh):
        return proven
    large = np.abs(expected) > 0.1 * np.abs(expected).max()
    ratios = found[large] / expected[large] if found.shape == expected.shape else np.zeros(0)
    rule = next((rule for rule in _UPDATE_HINTS if op.type.endswith(rule)), "")
    is_scaled = is_real and ratios.size and np.allclose(ratios, ratios[0], rtol=1e-2)
    if is_scaled and abs(ratios[0] - 1) > 0.05 and step == 1:
        return f"Likely cause: the port's learning rate is {ratios[0]:.3g} times the graph's."
    if step > 1 and is_real:
        advice = "the first step agrees, so check the decays, the momentum and the schedule."
    elif rule == "Adam" or not is_real:
        advice = _UPDATE_HINTS.get(rule, "only tiny gradients show it, so check the epsilon.")
    else:
        advice = "a setting of the optimizer."
    if "Sparse" in op.type and not op.type.endswith("Adagrad"):
        advice += " On an embedding, TF1 moves only the rows in use."
    return f"Likely cause: {advice}{_settings_of(op)}"

"""Dividing the program into `forward`, the loss functions and `train_step`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from tf1compat.migrate.export import values
from tf1compat.migrate.export.values import DEF, Value, bundle, code, listed, unbundle, walk

_ORDER = ("params", "state", "opt_state", "input", "key", "nudge", "switch")
# What may follow the last weights and still be part of the prediction.
_FINISHING = (
    "jax.nn.",
    "selu(",
    "jnp.tanh(",
    "jnp.squeeze(",
    "_0.reshape(",
    "_0.swapaxes(",
    "_0.T",
    "_0[",
)


@dataclass
class Definition:
    name: str
    params: list[Value]
    result: Value
    is_jitted: bool = False
    is_update: bool = False  # An optimizer's, whose code for each variable is no layer.


def define(name: str, result: Value, *always: Value) -> Definition:
    needed = {*always, *(value for value in walk([result]) if value.role in _ORDER)}
    params = sorted(needed, key=lambda value: (_ORDER.index(value.role), value.serial))
    return Definition(name, params, result)


def _outer_values(roots: Sequence[Value]) -> list[Value]:
    """Those that belong to no nested function and come before any gradient."""
    hidden = values.depends(roots, lambda value: value.role in ("local", "grads", "opt_state"))
    return [value for value in values.in_order(roots) if not hidden[value] and value.form != DEF]


def _weights(roots: Sequence[Value]) -> dict[Value, frozenset[Value]]:
    """Which parts of `params` each value is computed from."""
    used = values.consumers(roots)

    def is_whole(value: Value) -> bool:
        is_part = values.place(value)[0].role == "params"
        return is_part and any(not isinstance(user.index, str) for user in used[value])

    return values.depends(roots, is_whole)


def prediction(
    roots: Sequence[Value], is_trained: Callable[[Value], bool], shared: Collection[Value]
) -> Value | None:
    """The last layer that all the trained weights bear on, and the activation after it.

    It stops before an activation where other runs go their own way, which is at those `shared`.
    """
    every, used = _weights(roots), values.consumers(roots)
    weights = {value: frozenset(filter(is_trained, found)) for value, found in every.items()}
    data = values.depends(roots, lambda value: value.role in ("input", "key"))
    found = [v for v in _outer_values(roots) if weights[v] and v.tensor is not None and v.args]
    slopes = values.depends(roots, lambda value: value.form.startswith("jax.grad("))
    if not (found := [value for value in found if not slopes[value] and is_trained(value)]):
        return None
    best = max(found, key=lambda value: (bool(data[value]), len(weights[value])))
    # A later layer may use weights again, as an output layer does that is tied to the embedding.
    for value in found[found.index(best) + 1 :]:
        is_layer = any(weights[arg] and not data[arg] and arg.dims != () for arg in value.args)
        if is_layer and value.dims != () and data[best] and best in walk([value]):
            best = value
    while True:
        users = [user for user in used[best] if not user.is_python]
        after = [user for user in users if user.form.startswith(_FINISHING)]
        after = [user for user in after if all(x.is_python for x in user.args if x is not best)]
        # A graph convolution ends by mixing the rows, with a matrix that earlier layers use too.
        after += [u for u in users if u.form.startswith("sparse_matmul(") and data[u] == data[best]]
        if len(users) != 1 or not after or after[0].tensor is None or after[0] not in found:
            return best
        if best in shared or (best.name and not after[0].name):
            return best
        best = after[0]


def computed_by(results: Sequence[Value], everything: Sequence[Value]) -> set[Value]:
    """What the function with these results keeps to itself. Anything cheaper is just repeated."""
    weights, behind = _weights([*results, *everything]), set(walk(results))
    inside: set[Value] = set()
    for value in _outer_values([*results, *everything]):
        is_part = value.index is not None and value.args[0] in inside
        is_costly = weights[value] and not values.place(value)[0].role and not value.is_python
        if is_part or (value in behind and is_costly):
            inside.add(value)
    return inside


def with_extras(
    results: Sequence[Value], everything: Sequence[Value], apart: Collection[Value] = ()
) -> list[Value]:
    """The results, and whatever else of their function's the rest of the program needs."""
    inside = computed_by(results, everything) | set(results)
    needed = inside.intersection(walk(everything, {*inside, *apart}.__contains__))
    return [*results, *sorted(needed - set(results), key=lambda value: value.serial)]


def received(call: Value, results: Sequence[Value]) -> dict[Value, Value]:
    """For each result of a function, what stands for it in the caller."""
    parts = unbundle(call, len(results))
    for part, result in zip(parts, results):
        part.name, part.serial = result.name or result.hint or "outputs", result.serial
        part.dims, part.dtype, part.tensor = result.dims, result.dtype, result.tensor
    return dict(zip(results, parts))


def outline_loss(
    name: str, results: Sequence[Value], params: Value, wanted: dict[Value, tuple[Value, Value]]
) -> tuple[Definition, dict[Value, Value]]:
    """`wanted` has, for each gradient, the parameter that it is for and the argument for that."""
    loss, *extras = results
    definition = define(name, bundle([loss, bundle(extras)]) if extras else loss, params)
    arguments = {param: argument for param, argument in wanted.values()}
    call = listed(arguments.get(param, param) for param in definition.params)
    if not wanted:
        both = code(f"{name}({call})")
        changes = {}
    else:
        positions = tuple(definition.params.index(param) for param in arguments)
        how = f", {positions}" * (len(positions) > 1) + ", has_aux=True" * bool(extras)
        slope = code(f"jax.value_and_grad({name}{how})", hint="grad_fn")
        both, slopes = unbundle(code(f"{slope}({call})", serial=loss.serial), 2)
        changes = received(slopes, list(wanted))
    value, rest = unbundle(both, 2) if extras else (both, both)
    return definition, changes | received(value, [loss]) | received(rest, extras)

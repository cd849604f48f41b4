"""From a TensorFlow 1 checkpoint of this model to the arguments of its functions.

from tf1compat.migrate import load_checkpoint
restored = restore(load_checkpoint("checkpoints/model.ckpt-5000"))
"""

import json
import math
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

import model
from arrays import flatten, load, nest

HERE = Path(__file__).parent
FACTS = json.loads((HERE / "facts.json").read_text("utf-8"))


def slot_at(optimizer, path):
    """Optax names a slot by a field of its state, and then by its parameter."""
    fields = [i for i, key in enumerate(path) if hasattr(key, "name")]
    key = jax.tree_util.keystr(path[max(fields) :], simple=True, separator="/")
    return FACTS["slots"][optimizer].get(key)


def restore(variables, strict=True):
    """Returns a dict with `params`, `state` and the optimizers' states.

    Unless `strict`, a variable that is missing is taken from variables.npz, and an
    optimizer without its slots starts afresh.
    """
    saved = {n: x for tree in variables.values() for n, x in flatten(tree).items()}

    def read(name, like):
        if name not in saved and strict and name not in FACTS["unsaved"]:
            raise KeyError(f"The checkpoint lacks {name}. See `strict`.")
        value = saved.get(name, like)
        if np.shape(value) != like.shape:
            raise ValueError(f"{name} has the shape {value.shape}, not {like.shape}.")
        return jnp.asarray(value, jax.dtypes.canonicalize_dtype(like.dtype))

    def read_slot(optimizer, path, fresh):
        slot = slot_at(optimizer, path)
        if slot is None or not (strict or slot["name"] in saved):
            return fresh
        if "power_of" not in slot:
            return slot.get("factor", 1) * read(slot["name"], fresh)
        # TF1's Adam keeps beta2 ** (count + 1), which ends at zero.
        power = max(float(read(slot["name"], np.zeros(()))), 1e-38)
        return jnp.asarray(round(math.log(power, slot["power_of"])) - 1, fresh.dtype)

    def read_optimizer(name):
        fresh = getattr(model, name).init(restored["params"])
        return jax.tree.map_with_path(lambda *leaf: read_slot(name, *leaf), fresh)

    restored = {"params": {}}
    for kind, tree in load(HERE / "variables.npz").items():
        if kind != "slots":
            restored[kind] = nest({n: read(n, x) for n, x in flatten(tree).items()})
    for name, optimizers in FACTS["optimizers"].items():
        states = tuple(map(read_optimizer, optimizers))
        restored[name] = states if len(states) > 1 else states[0]
    return restored

"""Nested dicts of arrays, and .npz files with a name like `dense/kernel` for each."""

import numpy as np


def flatten(tree, prefix=""):
    flat = {}
    for key, value in tree.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{key}/"))
        else:
            flat[prefix + key] = value
    return flat


def nest(flat):
    """A name below that of another array stays whole: {"w": ..., "w/mask": ...}."""
    tree = {}
    for name, value in flat.items():
        node, parts = tree, name.split("/")
        depth = 0
        while depth + 1 < len(parts) and "/".join(parts[: depth + 1]) not in flat:
            node = node.setdefault(parts[depth], {})
            depth += 1
        node["/".join(parts[depth:])] = value
    return tree


def save(path, tree):
    np.savez(path, **flatten(tree))


def load(path):
    with np.load(path) as arrays:
        return nest(dict(arrays))


# What the parity test keeps of an array


def change(start, end):
    return np.asarray(end) - start if start.dtype.kind in "fc" else np.asarray(end)


def moments(x):
    return np.array([np.mean(x, dtype=complex), np.std(x, dtype=complex)]).real


def thinned(x):
    return np.ravel(x)[:: np.size(x) // 2000 | 1]

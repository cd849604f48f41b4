"""Changes single numbers and operators in a port, and counts the changes that its test catches.

    python tools/ports/mutate.py PORT [--count 40] [--seed 0]

It draws from the model's own code, and leaves out the helpers that every port is given.
"""

import argparse
import ast
import contextlib
import copy
import random
import runpy
import signal
import sys
import tempfile
import types
from pathlib import Path

import jax

from tf1compat.migrate.export.shipping import helpers

SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
SWAPS |= {ast.Pow: ast.Mult, ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt}
SWAPS |= {ast.Eq: ast.NotEq}
MOST_SECONDS = 90  # A change can make a loop endless, which is no pass.
TESTS = "forward initializers losses_and_gradients steps draws_are_independent".split()


def places(tree):
    for part in (part for part in tree.body if getattr(part, "name", "") not in helpers()):
        for node in ast.walk(part):
            operator = getattr(node, "op", None) or getattr(node, "ops", [None])[0]
            if type(operator) in SWAPS or type(getattr(node, "value", None)) in (int, float):
                yield node


def change(node):
    if isinstance(node, ast.Constant):
        node.value += 1 if type(node.value) is int or not node.value else node.value
    elif isinstance(node, ast.Compare):
        node.ops[0] = SWAPS[type(node.ops[0])]()
    else:
        node.op = SWAPS[type(node.op)]()


def give_up(*_):
    raise TimeoutError


def passes(port, tree):
    sys.modules["model"] = model = types.ModuleType("model")
    sys.modules.pop("checkpoints", None)
    model.__file__ = str(port / "model.py")
    signal.alarm(MOST_SECONDS)
    with contextlib.suppress(Exception):
        exec(compile(tree, model.__file__, "exec"), vars(model))
        tests = runpy.run_path(str(port / "test_parity.py"))
        for name in TESTS:
            tests[f"test_{name}"]()
        return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=Path)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGALRM, give_up)
    sys.path.insert(0, str(options.port))
    source = (options.port / "model.py").read_text("utf-8")
    tree, missed = ast.parse(source), 0
    every = range(len([*places(tree)]))
    chosen = random.Random(options.seed).sample(every, min(options.count, len(every)))
    with tempfile.TemporaryDirectory() as cache:
        jax.config.update("jax_compilation_cache_dir", cache)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        jax.config.update("jax_disable_most_optimizations", True)
        assert passes(options.port, tree), "The port fails as it is."
        for number in chosen:
            mutant = copy.deepcopy(tree)
            node = [*places(mutant)][number]
            change(node)
            if passes(options.port, mutant):
                missed += 1
                line = source.splitlines()[node.lineno - 1].strip()
                print(f"Missed {ast.unparse(node)} in line {node.lineno}: {line}", flush=True)
    print(f"{len(chosen) - missed} of {len(chosen)} caught")


if __name__ == "__main__":
    main()

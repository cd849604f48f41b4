"""Random ops, each with a key of its own. They draw what `draws.DRAWS` does."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export.emitters.table import emit, emits, options
from tf1compat.migrate.export.values import Value, code, type_name, unbundle

SAMPLERS = {
    "RandomUniform": "jax.random.uniform",
    "RandomStandardNormal": "jax.random.normal",
    "TruncatedNormal": "truncated_normal",
}


@emits(" ".join(SAMPLERS))
def draw(op: Operation, run: Any, shape: Value, more: str = "") -> str:
    kind = type_name(op.outputs[0].dtype)
    return f"{SAMPLERS[op.type]}({run.subkey(op)}, {shape}{more}, dtype={kind})"


emit(
    "RandomUniformInt",
    lambda op, run, shape, low, high: (
        f"jax.random.randint({run.subkey(op)}, {shape}, {low}, {high}, jnp.int32)"
    ),
)
emit("RandomShuffle", lambda op, run, x: f"jax.random.permutation({run.subkey(op)}, {x})")


@emits("Multinomial")
def _categories(op: Operation, run: Any, logits: Value, count: Value) -> str:
    shape = f"(len({logits}), {count})"
    return f"jax.random.categorical({run.subkey(op)}, {logits}[:, None], shape={shape})"


@emits("UniformCandidateSampler LogUniformCandidateSampler")
def _candidates(op: Operation, run: Any, labels: Value, *, range_max: int) -> list[Value]:
    chances = f"log_uniform_chances({range_max})"
    if op.type.startswith("Uniform"):
        chances = f"jnp.full({range_max}, 1 / {range_max})"
    how = options(distinct=(op.attrs["unique"], None))
    arguments = (
        f"{run.subkey(op)}, {labels}, {op.attrs['num_sampled']}, {code(chances, hint='chances')}"
    )
    parts = unbundle(code(f"sample_candidates({arguments}{how})"), 3)
    for part, hint in zip(parts, ("sampled", "label_counts", "sampled_counts")):
        part.hint = hint
    return parts

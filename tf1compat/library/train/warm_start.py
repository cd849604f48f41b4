"""Starting some of a model's variables from another model's checkpoint."""

from __future__ import annotations

from typing import Any, NamedTuple

from tf1compat.declarations import declare
from tf1compat.graph.scopes import GraphKeys, get_collection
from tf1compat.library.platform import logging
from tf1compat.library.saving.reading import init_from_checkpoint
from tf1compat.library.saving.saveables import op_list_to_dict


class WarmStartSettings(NamedTuple):
    """Which variables start from a checkpoint, and from which."""

    ckpt_to_initialize_from: Any
    vars_to_warm_start: Any = ".*"
    var_name_to_vocab_info: Any = None
    var_name_to_prev_var_name: Any = None


def _chosen(wanted: Any) -> list[Any]:
    """One pattern picks among the trainable variables, and a list of them among all."""
    if wanted is None:
        return []
    if isinstance(wanted, str):
        return get_collection(GraphKeys.TRAINABLE_VARIABLES, wanted)
    every = GraphKeys.GLOBAL_VARIABLES
    groups = (get_collection(every, item) if isinstance(item, str) else [item] for item in wanted)
    return list({variable: None for group in groups for variable in group})


@declare(refuses="var_name_to_vocab_info")
def warm_start(
    ckpt_to_initialize_from: Any,
    vars_to_warm_start: Any = ".*",
    var_name_to_vocab_info: Any = None,
    var_name_to_prev_var_name: Any = None,
) -> None:
    """Makes variables take their first values from a checkpoint."""
    logging.info("Warm-starting from: %s", ckpt_to_initialize_from)
    named, renamed = op_list_to_dict(_chosen(vars_to_warm_start)), var_name_to_prev_var_name or {}
    if unused := renamed.keys() - named.keys():
        raise ValueError(
            f"You provided the following variables in var_name_to_prev_var_name that were not "
            f"used: {unused}. Perhaps you misspelled them? The variables are {sorted(named)}."
        )
    # A checkpoint's tensor may be the source of several variables, so it cannot be the key.
    for name in named.keys() & renamed.keys():
        init_from_checkpoint(ckpt_to_initialize_from, {renamed[name]: named.pop(name)})
    init_from_checkpoint(ckpt_to_initialize_from, named)

"""A model's weights and optimizer in TensorFlow's checkpoint format."""

from __future__ import annotations

import os
from typing import Any

from tf1compat.formats.checkpoints import Checkpoint as StoredValues
from tf1compat.library.keras import phase
from tf1compat.library.keras.optimizer import Optimizer as KerasOptimizer
from tf1compat.library.objects import paths
from tf1compat.library.objects.checkpoint import Checkpoint, Restoration
from tf1compat.library.saving.history import update_checkpoint_state
from tf1compat.library.train.optimizer import Optimizer


def _root(model: Any) -> Checkpoint:
    """A Checkpoint with the same children as the model."""
    root = Checkpoint()
    vars(root).update(paths.children(model))
    if isinstance(optimizer := model.optimizer, KerasOptimizer):
        named = {name: getattr(optimizer, name) for name in optimizer._hyper}
        named |= {"iter": optimizer.iterations, "_m_cache": getattr(optimizer, "_product", None)}
        view = vars(root)["optimizer"] = Optimizer(False, optimizer._name)
        view._slots, view._non_slot_dict = optimizer._slots, {(k, None): named[k] for k in named}
    return root


def save(model: Any, prefix: str) -> None:
    root = _root(model)
    root.write(prefix, phase.get_session())
    folder, name = os.path.split(prefix)
    update_checkpoint_state(folder, name if os.path.isabs(folder) else prefix)


def load(model: Any, prefix: str) -> Restoration:
    has_slots = any(".OPTIMIZER_SLOT" in key for key in StoredValues(prefix).tensors)
    if has_slots and model.outputs and isinstance(model.optimizer, KerasOptimizer):
        model._make_train_function()
    status = Restoration(_root(model), prefix)
    if model.weights:
        status.assert_nontrivial_match().run_restore_ops(phase.get_session())
    return status

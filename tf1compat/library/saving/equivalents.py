"""Imported ops whose work is done here by ops of another form."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.library.saving.drafts import Draft, Port

if TYPE_CHECKING:
    from tf1compat.library.saving.functional import Expander


def _ctc_loss(expander: Expander, draft: Draft) -> None:
    """The labels are laid out on the host, so that the loss compiles for few shapes."""
    (logits, *sparse, lengths), attrs = draft.inputs, draft.attrs
    collapse = attrs["preprocess_collapse_repeated"]
    labels = expander.add(draft, "CTCLabels", [*sparse, lengths], dtypes.int32, collapse=collapse)
    draft.type, draft.inputs = "DenseCTCLossAndGradient", [logits, labels, lengths]
    draft.attrs = {
        "blank": None,
        "merge": attrs["ctc_merge_repeated"],
        "lenient": attrs["ignore_longer_outputs_than_inputs"],
    }


def _fractional_pool(expander: Expander, draft: Draft) -> None:
    (x,), attrs = draft.inputs, draft.attrs
    how = {"kind": draft.type[10:13], "overlapping": attrs.pop("overlapping")}
    kind = attrs.pop("T")
    regions = expander.add(draft, "FractionalRegions", [x], dtypes.int64, **attrs).draft
    regions.dtypes *= 2
    edges = [Port(regions, 0), Port(regions, 1)]
    pooled = expander.add(draft, "FractionalPool", [x, *edges], kind, **how)
    draft.type, draft.inputs, draft.attrs = "IdentityN", [pooled, *edges], {}


def _warp(expander: Expander, draft: Draft) -> None:
    x, transforms, *size = draft.inputs
    if not size:
        whole = expander.add(draft, "Shape", [x], dtypes.int32, T=draft.attrs["dtype"])
        inputs = [whole, *(expander.literal(draft, np.array([n], np.int32)) for n in (1, 2))]
        size = [
            expander.add(draft, "Slice", inputs, dtypes.int32, T=dtypes.int32, Index=dtypes.int32)
        ]
    draft.type, draft.inputs = "ProjectiveTransform", [x, *size, transforms]
    del draft.attrs["dtype"]


REWRITES = {
    "CTCLoss": _ctc_loss,
    "FractionalMaxPool": _fractional_pool,
    "FractionalAvgPool": _fractional_pool,
    "ImageProjectiveTransform": _warp,
    "ImageProjectiveTransformV2": _warp,
}

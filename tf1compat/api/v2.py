"""The functions of tf.compat.v2 that are those of version 1 with other parameters.

Each row gives a name, the function that does the work, and the parameters in their new order.
`new>old` renames one, `name=value` gives it another default, and `+name=value` is always passed.
"""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Callable
from typing import Any

from tf1compat.api import tree

_EITHER_WAY = inspect.Parameter.POSITIONAL_OR_KEYWORD
_REDUCTION = "input_tensor axis keepdims=False name"
_COMPARISONS = "equal greater greater_equal less less_equal"
_SIGNS = "negative non_negative non_positive positive"
_WINDOW = "strides padding data_format"
_SAMPLED = "weights biases labels inputs num_sampled num_classes num_true sampled_values"
_BY_DIVISION = "+partition_strategy='div'"

_ROWS = {
    **{f"reduce_{x}": f"reduce_{x} {_REDUCTION}" for x in "all any max mean min prod sum".split()},
    **{f"assert_{x}": f"assert_{x} x y message summarize name" for x in _COMPARISONS.split()},
    **{f"assert_{x}": f"assert_{x} x message summarize name" for x in _SIGNS.split()},
    "argmax": "argmax input axis output_type name",
    "argmin": "argmin input axis output_type name",
    "assert_all_finite": "debugging.assert_all_finite x message name",
    "assert_near": "assert_near x y rtol atol message summarize name",
    "assert_none_equal": "assert_none_equal x y summarize message name",
    "assert_rank": "assert_rank x rank message name",
    "assert_rank_at_least": "assert_rank_at_least x rank message name",
    "assert_rank_in": "assert_rank_in x ranks message name",
    "assert_scalar": "assert_scalar tensor message name",
    "boolean_mask": "boolean_mask tensor mask axis name",
    "categorical_column_with_vocabulary_file": """
        feature_column.categorical_column_with_vocabulary_file key vocabulary_file vocabulary_size
        dtype default_value num_oov_buckets""",
    "cond": "cond pred true_fn false_fn name +strict=True",
    "confusion_matrix": "confusion_matrix labels predictions num_classes weights dtype name",
    "conv1d": "nn.conv1d input filters stride padding data_format dilations name",
    "conv2d": f"nn.conv2d input filters {_WINDOW} dilations name",
    "conv2d_transpose": f"nn.conv2d_transpose input filters output_shape {_WINDOW} dilations name",
    "conv3d_transpose": f"nn.conv3d_transpose input filters output_shape {_WINDOW} dilations name",
    "convert_to_tensor": "convert_to_tensor value dtype dtype_hint name",
    "convolution": """
        nn.convolution input filters strides padding='VALID' data_format dilations name""",
    "count_nonzero": "count_nonzero input axis keepdims dtype name",
    "crelu": "nn.crelu features axis name",
    "ctc_beam_search_decoder": """
        nn.ctc_beam_search_decoder inputs sequence_length beam_width top_paths
        +merge_repeated=False""",
    "decode_csv": """
        decode_csv records record_defaults field_delim use_quote_delim na_value select_cols name""",
    "depth_to_space": "depth_to_space input block_size data_format name",
    "depthwise_conv2d": f"nn.depthwise_conv2d input filter {_WINDOW} dilations name",
    "draw_bounding_boxes": "image.draw_bounding_boxes images boxes colors name",
    "dropout": "nn.dropout x rate noise_shape seed name",
    "embedding_lookup": f"nn.embedding_lookup params ids max_norm name {_BY_DIVISION}",
    "embedding_lookup_sparse": f"""
        nn.embedding_lookup_sparse params sp_ids sp_weights combiner max_norm name
        {_BY_DIVISION}""",
    "gather": "gather params indices validate_indices axis batch_dims name",
    "gather_nd": "gather_nd params indices batch_dims name",
    "gradients": """
        gradients ys xs grad_ys name gate_gradients aggregation_method stop_gradients
        unconnected_gradients""",
    "hessians": "hessians ys xs gate_gradients aggregation_method name",
    "in_top_k": "nn.in_top_k targets predictions k name",
    "length": "strings.length input unit name",
    "moments": "nn.moments x axes shift keepdims=False name",
    "nce_loss": f"nn.nce_loss {_SAMPLED} remove_accidental_hits name {_BY_DIVISION}",
    "ones_like": "ones_like input>tensor dtype name",
    "pad": "pad tensor paddings mode constant_values name",
    "parse_example": "parse_example serialized features example_names name",
    "parse_single_example": "parse_single_example serialized features example_names name",
    "poisson": "random.poisson shape lam dtype seed name",
    "pool": """
        nn.pool input window_shape pooling_type strides padding='VALID' data_format dilations
        name""",
    "safe_embedding_lookup_sparse": """
        nn.safe_embedding_lookup_sparse embedding_weights sparse_ids sparse_weights combiner
        default_id max_norm name""",
    "sample_distorted_bounding_box": """
        image.sample_distorted_bounding_box image_size bounding_boxes seed min_object_covered
        aspect_ratio_range area_range max_attempts use_image_if_no_bounding_boxes name""",
    "sampled_softmax_loss": f"""
        nn.sampled_softmax_loss {_SAMPLED} remove_accidental_hits seed name {_BY_DIVISION}""",
    "separable_conv2d": f"""
        nn.separable_conv2d input depthwise_filter pointwise_filter {_WINDOW} dilations name""",
    "serialize_many_sparse": "serialize_many_sparse sp_input out_type name",
    "serialize_sparse": "serialize_sparse sp_input out_type name",
    "shape": "shape input out_type name",
    "sigmoid_cross_entropy_with_logits": "nn.sigmoid_cross_entropy_with_logits labels logits name",
    "size": "size input out_type name",
    "softmax_cross_entropy_with_logits": """
        nn.softmax_cross_entropy_with_logits_v2 labels logits axis name""",
    "space_to_depth": "space_to_depth input block_size data_format name",
    "sparse_concat": "sparse.concat axis sp_inputs expand_nonconcat_dims name",
    "sparse_segment_mean": "sparse.segment_mean data indices segment_ids num_segments name",
    "sparse_segment_sqrt_n": "sparse.segment_sqrt_n data indices segment_ids num_segments name",
    "sparse_segment_sum": "sparse.segment_sum data indices segment_ids num_segments name",
    "sparse_softmax_cross_entropy_with_logits": """
        nn.sparse_softmax_cross_entropy_with_logits labels logits name""",
    "substr": "strings.substr input pos len unit name",
    "sufficient_statistics": "nn.sufficient_statistics x axes shift keepdims=False name",
    "transpose": "transpose a perm conjugate name",
    "tuple": "tuple tensors control_inputs name",
    "weighted_moments": "nn.weighted_moments x axes frequency_weights keepdims=False name",
    "while_loop": """
        while_loop cond body loop_vars shape_invariants parallel_iterations back_prop swap_memory
        maximum_iterations name +return_same_structure=True""",
    "zeros_like": "zeros_like input>tensor dtype name",
}


@functools.cache
def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _ROWS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    path, *words = _ROWS[name].split()
    original: Any = functools.reduce(getattr, path.split("."), tree.module(tree.ROOT))
    theirs = inspect.signature(original).parameters
    parameters, renamed, preset = [], {}, {}
    for word in words:
        label, _, value = word.partition("=")
        new, _, old = label.lstrip("+").partition(">")
        renamed[new] = old = old or new
        if value:
            preset[old] = ast.literal_eval(value)
        if not word.startswith("+"):
            default = preset.get(old, theirs[old].default if old in theirs else None)
            parameters.append(inspect.Parameter(new, _EITHER_WAY, default=default))
    # What comes before a required parameter is required too.
    required = max((i for i, p in enumerate(parameters) if p.default is p.empty), default=0)
    parameters[:required] = [p.replace(default=p.empty) for p in parameters[:required]]
    signature = inspect.Signature(parameters)

    def function(*arguments: Any, **options: Any) -> Any:
        given = signature.bind(*arguments, **options).arguments
        return original(**preset | {renamed[key]: value for key, value in given.items()})

    function.__name__ = function.__qualname__ = name
    function.__doc__ = original.__doc__ or f"tf.{path}, with the parameters of version 2."
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function

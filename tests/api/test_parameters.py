"""Our parameters against TensorFlow 1.15's, as tools/record_parameters.py recorded them."""

import functools
import inspect
import json
from pathlib import Path

import tensorflow as tf

ROWS = [
    line.split("\t") for line in Path(__file__).with_name("parameters.tsv").read_text().splitlines()
]
# Methods that we leave out, and constructors that only TensorFlow itself calls.
KNOWN = """
Graph.create_op Graph.prevent_fetching Session.reset TensorArray.grad
Variable.batch_scatter_update layers.Layer.compute_output_signature layers.Layer.get_input_mask_at
layers.Layer.get_output_mask_at
layers.Layer.with_name_scope train.Supervisor.Loop train.Supervisor.RequestStop
train.Supervisor.StartStandardServices train.Supervisor.SummaryComputed
Operation VariableScope data.Iterator contrib.lookup.InitializableLookupTableBase
distribute.ReplicaContext RaggedTensor"""
# The first parameter works by position and by either name; or only instances have the method.
KNOWN += """
nn.avg_pool1d nn.avg_pool3d nn.avg_pool_v2 nn.max_pool1d nn.max_pool2d nn.max_pool3d nn.max_pool_v2
contrib.lookup.index_table_from_tensor contrib.lookup.index_to_string_table_from_tensor
train.Supervisor.request_stop"""
# The first parameter has another name.
KNOWN += """
contrib.framework.init_from_checkpoint contrib.framework.list_variables
contrib.framework.load_checkpoint contrib.framework.load_variable contrib.framework.nest.is_sequence
contrib.framework.reduce_sum_n contrib.framework.smart_constant_value
contrib.layers.embedding_column contrib.layers.one_hot_column
contrib.rnn.best_effort_input_batch_size contrib.slim.utils.constant_value nest.is_nested"""
# A rare parameter is absent or comes at another place, or `use_locking` has another default.
KNOWN += """
Variable.scatter_nd_add Variable.scatter_nd_sub Variable.scatter_nd_update scatter_nd_update
scatter_update contrib.distributions.ExpRelaxedOneHotCategorical
contrib.distributions.RelaxedOneHotCategorical contrib.framework.nest.flatten_up_to
contrib.layers.convolution contrib.lookup.string_to_index_table_from_file
contrib.lookup.string_to_index_table_from_tensor layers.Layer.add_weight nest.assert_same_structure
sparse_split test.assert_equal_graph_def contrib.framework.nest.assert_shallow_structure
contrib.framework.nest.flatten_with_joined_string_paths contrib.framework.nest.yield_flat_paths
contrib.framework.nest.flatten_with_tuple_paths
contrib.framework.nest.get_traverse_shallow_structure"""


def differences(function, words, is_method=False):
    """A name that we lack, a place that holds another name, or another default."""
    parameters = list(inspect.signature(function).parameters.values())[is_method:]
    ours = {p.name: p for p in parameters}
    places = [p.name for p in ours.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
    # A decorator may take parameters of its own.
    outer = inspect.signature(function, follow_wrapped=False).parameters.values()
    is_open = any(p.kind is p.VAR_KEYWORD for p in [*parameters, *outer])
    for index, (name, _, default) in enumerate(word.partition("=") for word in words):
        if name not in ours:
            if not is_open:
                yield f"lacks {name}"
        elif name in places and places.index(name) != index:
            yield f"moves {name}"
        elif default and type(given := ours[name].default) in (bool, int, float, str):
            if given != json.loads(default):
                yield f"has {name}={given!r}"


def test_parameters_have_tensorflows_names_order_and_defaults():
    found = {}
    for name, *words in ROWS:
        *path, last = name.split(".")
        owner = functools.reduce(getattr, path, tf)
        is_method = inspect.isclass(owner) and inspect.isfunction(
            inspect.getattr_static(owner, last, None)
        )
        function = getattr(owner, last, None)
        if (
            problems := list(differences(function, words, is_method))
            if function
            else ["is missing"]
        ):
            found[name] = problems
    assert {name: found[name] for name in found.keys() - KNOWN.split()} == {}
    assert found.keys() >= set(KNOWN.split())

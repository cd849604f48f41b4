# Written by tools/stubs.py. Each class stands for one of the `tensorflow` modules.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from typing import Any

import tf1compat as _tf
from tf1compat import errors as errors
from tf1compat.launcher.installation import install as install
import absl.flags as _absl_flags
import keras_preprocessing.image as _keras_preprocessing_image
import keras_preprocessing.sequence as _keras_preprocessing_sequence
import keras_preprocessing.text as _keras_preprocessing_text
import tf1compat.api.keras_packages as _api_keras_packages
import tf1compat.api.version as _api_version
import tf1compat.errors as _errors
import tf1compat.formats.events as _formats_events
import tf1compat.formats.protos as _formats_protos
import tf1compat.graph.build as _graph_build
import tf1compat.graph.devices as _graph_devices
import tf1compat.graph.dtypes as _graph_dtypes
import tf1compat.graph.folding as _graph_folding
import tf1compat.graph.graph as _graph_graph
import tf1compat.graph.nest as _graph_nest
import tf1compat.graph.nodes as _graph_nodes
import tf1compat.graph.scopes as _graph_scopes
import tf1compat.graph.shapes as _graph_shapes
import tf1compat.library.columns.categorical as _library_columns_categorical
import tf1compat.library.columns.dense as _library_columns_dense
import tf1compat.library.columns.models as _library_columns_models
import tf1compat.library.contrib.classic.forest as _library_contrib_classic_forest
import tf1compat.library.contrib.classic.kmeans as _library_contrib_classic_kmeans
import tf1compat.library.contrib.devices as _library_contrib_devices
import tf1compat.library.contrib.graph_editor as _library_contrib_graph_editor
import tf1compat.library.contrib.mixed_precision as _library_contrib_mixed_precision
import tf1compat.library.contrib.rewiring as _library_contrib_rewiring
import tf1compat.library.contrib.seq2seq.attention as _library_contrib_seq2seq_attention
import tf1compat.library.contrib.seq2seq.beam_search as _library_contrib_seq2seq_beam_search
import tf1compat.library.contrib.seq2seq.decoding as _library_contrib_seq2seq_decoding
import tf1compat.library.contrib.seq2seq.helpers as _library_contrib_seq2seq_helpers
import tf1compat.library.contrib.seq2seq.legacy as _library_contrib_seq2seq_legacy
import tf1compat.library.contrib.seq2seq.losses as _library_contrib_seq2seq_losses
import tf1compat.library.contrib.seq2seq.wrapper as _library_contrib_seq2seq_wrapper
import tf1compat.library.contrib.slim.arg_scope as _library_contrib_slim_arg_scope
import tf1compat.library.contrib.slim.checkpoints as _library_contrib_slim_checkpoints
import tf1compat.library.contrib.slim.initializers as _library_contrib_slim_initializers
import tf1compat.library.contrib.slim.layers as _library_contrib_slim_layers
import tf1compat.library.contrib.slim.losses as _library_contrib_slim_losses
import tf1compat.library.contrib.slim.metric_learning as _library_contrib_slim_metric_learning
import tf1compat.library.contrib.slim.metrics as _library_contrib_slim_metrics
import tf1compat.library.contrib.slim.model_analyzer as _library_contrib_slim_model_analyzer
import tf1compat.library.contrib.slim.normalization as _library_contrib_slim_normalization
import tf1compat.library.contrib.slim.optimize as _library_contrib_slim_optimize
import tf1compat.library.contrib.slim.regularizers as _library_contrib_slim_regularizers
import tf1compat.library.contrib.slim.resnet as _library_contrib_slim_resnet
import tf1compat.library.contrib.slim.summaries as _library_contrib_slim_summaries
import tf1compat.library.contrib.slim.utils as _library_contrib_slim_utils
import tf1compat.library.contrib.slim.variables as _library_contrib_slim_variables
import tf1compat.library.contrib.slim.vgg as _library_contrib_slim_vgg
import tf1compat.library.contrib.slim.weighted as _library_contrib_slim_weighted
import tf1compat.library.data.dataset as _library_data_dataset
import tf1compat.library.data.decoders as _library_data_decoders
import tf1compat.library.data.experimental as _library_data_experimental
import tf1compat.library.data.file_lists as _library_data_file_lists
import tf1compat.library.data.iterator as _library_data_iterator
import tf1compat.library.data.options as _library_data_options
import tf1compat.library.data.readers as _library_data_readers
import tf1compat.library.data.ready_made as _library_data_ready_made
import tf1compat.library.data.specs as _library_data_specs
import tf1compat.library.distributions.base as _library_distributions_base
import tf1compat.library.distributions.continuous as _library_distributions_continuous
import tf1compat.library.distributions.discrete as _library_distributions_discrete
import tf1compat.library.distributions.statistics as _library_distributions_statistics
import tf1compat.library.distributions.vectors as _library_distributions_vectors
import tf1compat.library.early.before_1_0 as _library_early_before_1_0
import tf1compat.library.estimator.canned as _library_estimator_canned
import tf1compat.library.estimator.config as _library_estimator_config
import tf1compat.library.estimator.estimator as _library_estimator_estimator
import tf1compat.library.estimator.experiments as _library_estimator_experiments
import tf1compat.library.estimator.inputs as _library_estimator_inputs
import tf1compat.library.estimator.learn as _library_estimator_learn
import tf1compat.library.estimator.learn_canned as _library_estimator_learn_canned
import tf1compat.library.estimator.serving as _library_estimator_serving
import tf1compat.library.estimator.specs as _library_estimator_specs
import tf1compat.library.estimator.tpu as _library_estimator_tpu
import tf1compat.library.image.colors as _library_image_colors
import tf1compat.library.image.geometry as _library_image_geometry
import tf1compat.library.image.measures as _library_image_measures
import tf1compat.library.keras.activations as _library_keras_activations
import tf1compat.library.keras.attention as _library_keras_attention
import tf1compat.library.keras.backend as _library_keras_backend
import tf1compat.library.keras.backend_nn as _library_keras_backend_nn
import tf1compat.library.keras.batches as _library_keras_batches
import tf1compat.library.keras.by_name as _library_keras_by_name
import tf1compat.library.keras.callbacks as _library_keras_callbacks
import tf1compat.library.keras.cells as _library_keras_cells
import tf1compat.library.keras.confusion as _library_keras_confusion
import tf1compat.library.keras.constraints as _library_keras_constraints
import tf1compat.library.keras.conv_lstm as _library_keras_conv_lstm
import tf1compat.library.keras.convolution as _library_keras_convolution
import tf1compat.library.keras.core as _library_keras_core
import tf1compat.library.keras.cudnn as _library_keras_cudnn
import tf1compat.library.keras.datasets as _library_keras_datasets
import tf1compat.library.keras.engine as _library_keras_engine
import tf1compat.library.keras.estimator as _library_keras_estimator
import tf1compat.library.keras.features as _library_keras_features
import tf1compat.library.keras.files as _library_keras_files
import tf1compat.library.keras.hdf5 as _library_keras_hdf5
import tf1compat.library.keras.initializers as _library_keras_initializers
import tf1compat.library.keras.local as _library_keras_local
import tf1compat.library.keras.losses as _library_keras_losses
import tf1compat.library.keras.merge as _library_keras_merge
import tf1compat.library.keras.metrics as _library_keras_metrics
import tf1compat.library.keras.models as _library_keras_models
import tf1compat.library.keras.network as _library_keras_network
import tf1compat.library.keras.noise as _library_keras_noise
import tf1compat.library.keras.normalization as _library_keras_normalization
import tf1compat.library.keras.optimizer as _library_keras_optimizer
import tf1compat.library.keras.optimizers as _library_keras_optimizers
import tf1compat.library.keras.phase as _library_keras_phase
import tf1compat.library.keras.pooling as _library_keras_pooling
import tf1compat.library.keras.preprocessing as _library_keras_preprocessing
import tf1compat.library.keras.progress as _library_keras_progress
import tf1compat.library.keras.recurrent as _library_keras_recurrent
import tf1compat.library.keras.regularizers as _library_keras_regularizers
import tf1compat.library.keras.reshaping as _library_keras_reshaping
import tf1compat.library.keras.schedules as _library_keras_schedules
import tf1compat.library.keras.scikit_learn as _library_keras_scikit_learn
import tf1compat.library.keras.settings as _library_keras_settings
import tf1compat.library.keras.spec as _library_keras_spec
import tf1compat.library.layers.base as _library_layers_base
import tf1compat.library.layers.core as _library_layers_core
import tf1compat.library.learn.downloads as _library_learn_downloads
import tf1compat.library.learn.mnist as _library_learn_mnist
import tf1compat.library.learn.tables as _library_learn_tables
import tf1compat.library.learn.vocabulary as _library_learn_vocabulary
import tf1compat.library.lookup as _library_lookup
import tf1compat.library.metrics.means as _library_metrics_means
import tf1compat.library.metrics.outcomes as _library_metrics_outcomes
import tf1compat.library.metrics.ranking as _library_metrics_ranking
import tf1compat.library.monitoring.clusters as _library_monitoring_clusters
import tf1compat.library.monitoring.hooks as _library_monitoring_hooks
import tf1compat.library.monitoring.loops as _library_monitoring_loops
import tf1compat.library.monitoring.preparation as _library_monitoring_preparation
import tf1compat.library.monitoring.protocol as _library_monitoring_protocol
import tf1compat.library.monitoring.sessions as _library_monitoring_sessions
import tf1compat.library.monitoring.slim_loops as _library_monitoring_slim_loops
import tf1compat.library.monitoring.supervisor as _library_monitoring_supervisor
import tf1compat.library.nn.convolution as _library_nn_convolution
import tf1compat.library.nn.dropout as _library_nn_dropout
import tf1compat.library.nn.embedding as _library_nn_embedding
import tf1compat.library.nn.losses as _library_nn_losses
import tf1compat.library.nn.sampled_losses as _library_nn_sampled_losses
import tf1compat.library.objects.checkpoint as _library_objects_checkpoint
import tf1compat.library.objects.module as _library_objects_module
import tf1compat.library.platform.compat as _library_platform_compat
import tf1compat.library.platform.config as _library_platform_config
import tf1compat.library.platform.flags as _library_platform_flags
import tf1compat.library.platform.gfile as _library_platform_gfile
import tf1compat.library.platform.internals as _library_platform_internals
import tf1compat.library.platform.jacobians as _library_platform_jacobians
import tf1compat.library.platform.logging as _library_platform_logging
import tf1compat.library.platform.profiler as _library_platform_profiler
import tf1compat.library.platform.python_io as _library_platform_python_io
import tf1compat.library.platform.tensor_protos as _library_platform_tensor_protos
import tf1compat.library.platform.testing as _library_platform_testing
import tf1compat.library.private.framework as _library_private_framework
import tf1compat.library.private.keras as _library_private_keras
import tf1compat.library.private.python as _library_private_python
import tf1compat.library.queues.batching as _library_queues_batching
import tf1compat.library.queues.coordinator as _library_queues_coordinator
import tf1compat.library.queues.producers as _library_queues_producers
import tf1compat.library.queues.providers as _library_queues_providers
import tf1compat.library.queues.queues as _library_queues_queues
import tf1compat.library.queues.readers as _library_queues_readers
import tf1compat.library.queues.runners as _library_queues_runners
import tf1compat.library.rnn.base as _library_rnn_base
import tf1compat.library.rnn.bidirectional as _library_rnn_bidirectional
import tf1compat.library.rnn.cells as _library_rnn_cells
import tf1compat.library.rnn.crf as _library_rnn_crf
import tf1compat.library.rnn.cudnn as _library_rnn_cudnn
import tf1compat.library.rnn.drivers as _library_rnn_drivers
import tf1compat.library.rnn.fused as _library_rnn_fused
import tf1compat.library.rnn.projections as _library_rnn_projections
import tf1compat.library.rnn.variants as _library_rnn_variants
import tf1compat.library.rnn.wrappers as _library_rnn_wrappers
import tf1compat.library.saving.graph_util as _library_saving_graph_util
import tf1compat.library.saving.history as _library_saving_history
import tf1compat.library.saving.importing as _library_saving_importing
import tf1compat.library.saving.loading as _library_saving_loading
import tf1compat.library.saving.meta_graph as _library_saving_meta_graph
import tf1compat.library.saving.predictor as _library_saving_predictor
import tf1compat.library.saving.reading as _library_saving_reading
import tf1compat.library.saving.saved_model as _library_saving_saved_model
import tf1compat.library.saving.saver as _library_saving_saver
import tf1compat.library.saving.signatures as _library_saving_signatures
import tf1compat.library.saving.transforms as _library_saving_transforms
import tf1compat.library.summary.recording as _library_summary_recording
import tf1compat.library.summary.summaries as _library_summary_summaries
import tf1compat.library.summary.writer as _library_summary_writer
import tf1compat.library.tensors.asserts as _library_tensors_asserts
import tf1compat.library.tensors.clipping as _library_tensors_clipping
import tf1compat.library.tensors.matrices as _library_tensors_matrices
import tf1compat.library.tensors.operators as _library_tensors_operators
import tf1compat.library.tensors.raw_ops as _library_tensors_raw_ops
import tf1compat.library.tensors.signal as _library_tensors_signal
import tf1compat.library.train.contrib_optimizers as _library_train_contrib_optimizers
import tf1compat.library.train.external as _library_train_external
import tf1compat.library.train.global_step as _library_train_global_step
import tf1compat.library.train.hparams as _library_train_hparams
import tf1compat.library.train.moving_averages as _library_train_moving_averages
import tf1compat.library.train.optimizer as _library_train_optimizer
import tf1compat.library.train.optimizers as _library_train_optimizers
import tf1compat.library.train.schedules as _library_train_schedules
import tf1compat.library.train.train_ops as _library_train_train_ops
import tf1compat.library.train.warm_start as _library_train_warm_start
import tf1compat.library.v2.functions as _library_v2_functions
import tf1compat.library.v2.tape as _library_v2_tape
import tf1compat.library.variables.initializers as _library_variables_initializers
import tf1compat.library.variables.partitioned as _library_variables_partitioned
import tf1compat.library.variables.scope as _library_variables_scope
import tf1compat.library.variables.templates as _library_variables_templates
import tf1compat.library.variables.variable as _library_variables_variable
import tf1compat.ops.arrays.gathering as _ops_arrays_gathering
import tf1compat.ops.arrays.grids as _ops_arrays_grids
import tf1compat.ops.arrays.joining as _ops_arrays_joining
import tf1compat.ops.arrays.masking as _ops_arrays_masking
import tf1compat.ops.arrays.partitions as _ops_arrays_partitions
import tf1compat.ops.arrays.rearranging as _ops_arrays_rearranging
import tf1compat.ops.arrays.scattering as _ops_arrays_scattering
import tf1compat.ops.arrays.shaping as _ops_arrays_shaping
import tf1compat.ops.arrays.slicing as _ops_arrays_slicing
import tf1compat.ops.arrays.sources as _ops_arrays_sources
import tf1compat.ops.control.branches as _ops_control_branches
import tf1compat.ops.control.debugging as _ops_control_debugging
import tf1compat.ops.control.functional as _ops_control_functional
import tf1compat.ops.control.loops as _ops_control_loops
import tf1compat.ops.control.ordering as _ops_control_ordering
import tf1compat.ops.control.py_func as _ops_control_py_func
import tf1compat.ops.control.tensor_array as _ops_control_tensor_array
import tf1compat.ops.derivatives.gradient_paths as _ops_derivatives_gradient_paths
import tf1compat.ops.derivatives.gradients as _ops_derivatives_gradients
import tf1compat.ops.image.boxes as _ops_image_boxes
import tf1compat.ops.image.codecs as _ops_image_codecs
import tf1compat.ops.image.colors as _ops_image_colors
import tf1compat.ops.image.resizing as _ops_image_resizing
import tf1compat.ops.image.warping as _ops_image_warping
import tf1compat.ops.io.accumulators as _ops_io_accumulators
import tf1compat.ops.io.audio as _ops_io_audio
import tf1compat.ops.io.batches as _ops_io_batches
import tf1compat.ops.io.csv as _ops_io_csv
import tf1compat.ops.io.files as _ops_io_files
import tf1compat.ops.io.handles as _ops_io_handles
import tf1compat.ops.io.parsing as _ops_io_parsing
import tf1compat.ops.math.complex as _ops_math_complex
import tf1compat.ops.math.diagonals as _ops_math_diagonals
import tf1compat.ops.math.elementwise as _ops_math_elementwise
import tf1compat.ops.math.fourier as _ops_math_fourier
import tf1compat.ops.math.linalg as _ops_math_linalg
import tf1compat.ops.math.products as _ops_math_products
import tf1compat.ops.math.quantizing as _ops_math_quantizing
import tf1compat.ops.math.reductions as _ops_math_reductions
import tf1compat.ops.math.segments as _ops_math_segments
import tf1compat.ops.math.sorting as _ops_math_sorting
import tf1compat.ops.math.special as _ops_math_special
import tf1compat.ops.math.tridiagonal as _ops_math_tridiagonal
import tf1compat.ops.nn.activations as _ops_nn_activations
import tf1compat.ops.nn.beams as _ops_nn_beams
import tf1compat.ops.nn.candidates as _ops_nn_candidates
import tf1compat.ops.nn.convolution as _ops_nn_convolution
import tf1compat.ops.nn.cross_entropy as _ops_nn_cross_entropy
import tf1compat.ops.nn.ctc as _ops_nn_ctc
import tf1compat.ops.nn.fractional as _ops_nn_fractional
import tf1compat.ops.nn.normalization as _ops_nn_normalization
import tf1compat.ops.nn.pooling as _ops_nn_pooling
import tf1compat.ops.nn.ranking as _ops_nn_ranking
import tf1compat.ops.randomness.random as _ops_randomness_random
import tf1compat.ops.randomness.sampling as _ops_randomness_sampling
import tf1compat.ops.sparsity.ragged as _ops_sparsity_ragged
import tf1compat.ops.sparsity.sets as _ops_sparsity_sets
import tf1compat.ops.sparsity.sparse as _ops_sparsity_sparse
import tf1compat.ops.sparsity.sparse_layout as _ops_sparsity_sparse_layout
import tf1compat.ops.sparsity.sparse_math as _ops_sparsity_sparse_math
import tf1compat.ops.strings.conversion as _ops_strings_conversion
import tf1compat.ops.strings.editing as _ops_strings_editing
import tf1compat.ops.strings.patterns as _ops_strings_patterns
import tf1compat.ops.strings.printing as _ops_strings_printing
import tf1compat.ops.strings.unicode as _ops_strings_unicode
import tf1compat.ops.variables.state as _ops_variables_state
import tf1compat.runtime.hardware as _runtime_hardware
import tf1compat.runtime.session as _runtime_session

class _tf_app_flags:
    ArgumentParser = _absl_flags.ArgumentParser
    ArgumentSerializer = _absl_flags.ArgumentSerializer
    BooleanFlag = _absl_flags.BooleanFlag
    BooleanParser = _absl_flags.BooleanParser
    DEFINE = _absl_flags.DEFINE
    DEFINE_alias = _absl_flags.DEFINE_alias
    DEFINE_bool = _library_platform_flags.DEFINE_boolean
    DEFINE_boolean = _library_platform_flags.DEFINE_boolean
    DEFINE_enum = _absl_flags.DEFINE_enum
    DEFINE_enum_class = _absl_flags.DEFINE_enum_class
    DEFINE_flag = _absl_flags.DEFINE_flag
    DEFINE_float = _library_platform_flags.DEFINE_float
    DEFINE_integer = _library_platform_flags.DEFINE_integer
    DEFINE_list = _absl_flags.DEFINE_list
    DEFINE_multi = _absl_flags.DEFINE_multi
    DEFINE_multi_enum = _absl_flags.DEFINE_multi_enum
    DEFINE_multi_enum_class = _absl_flags.DEFINE_multi_enum_class
    DEFINE_multi_float = _absl_flags.DEFINE_multi_float
    DEFINE_multi_integer = _absl_flags.DEFINE_multi_integer
    DEFINE_multi_string = _absl_flags.DEFINE_multi_string
    DEFINE_spaceseplist = _absl_flags.DEFINE_spaceseplist
    DEFINE_string = _library_platform_flags.DEFINE_string
    DuplicateFlagError = _absl_flags.DuplicateFlagError
    EnumParser = _absl_flags.EnumParser
    Error = _absl_flags.Error
    FLAGS = _library_platform_flags.FLAGS
    Flag = _absl_flags.Flag
    FlagValues = _absl_flags.FlagValues
    FloatParser = _absl_flags.FloatParser
    IllegalFlagValueError = _absl_flags.IllegalFlagValueError
    IntegerParser = _absl_flags.IntegerParser
    ListParser = _absl_flags.ListParser
    UnparsedFlagAccessError = _absl_flags.UnparsedFlagAccessError
    UnrecognizedFlagError = _absl_flags.UnrecognizedFlagError
    ValidationError = _absl_flags.ValidationError
    adopt_module_key_flags = _absl_flags.adopt_module_key_flags
    declare_key_flag = _absl_flags.declare_key_flag
    disclaim_key_flags = _absl_flags.disclaim_key_flags
    flag_dict_to_args = _absl_flags.flag_dict_to_args
    mark_bool_flags_as_mutual_exclusive = _absl_flags.mark_bool_flags_as_mutual_exclusive
    mark_flag_as_required = _absl_flags.mark_flag_as_required
    mark_flags_as_mutual_exclusive = _absl_flags.mark_flags_as_mutual_exclusive
    mark_flags_as_required = _absl_flags.mark_flags_as_required
    multi_flags_validator = _absl_flags.multi_flags_validator
    register_multi_flags_validator = _absl_flags.register_multi_flags_validator
    register_validator = _absl_flags.register_validator
    text_wrap = _absl_flags.text_wrap
    validator = _absl_flags.validator

class _tf_app:
    flags = _tf_app_flags
    run = _library_platform_flags.run

class _tf_audio:
    decode_wav = _ops_io_audio.decode_wav
    encode_wav = _ops_io_audio.encode_wav

class _tf_autograph_experimental:
    do_not_convert = _library_v2_functions.do_not_convert

class _tf_autograph:
    experimental = _tf_autograph_experimental
    set_verbosity = _library_v2_functions.set_verbosity

class _tf_bitwise:
    bitwise_and = _ops_math_special.bitwise_and
    bitwise_or = _ops_math_special.bitwise_or
    bitwise_xor = _ops_math_special.bitwise_xor
    invert = _ops_math_special.invert
    left_shift = _ops_math_special.left_shift
    right_shift = _ops_math_special.right_shift

class _tf_compat:
    as_bytes = _library_platform_compat.as_bytes
    as_str = _library_platform_compat.as_text
    as_str_any = _library_platform_compat.as_str_any
    as_text = _library_platform_compat.as_text
    bytes_or_text_types = _library_platform_compat.bytes_or_text_types
    complex_types = _library_platform_compat.complex_types
    dimension_at_index = _graph_shapes.dimension_at_index
    dimension_value = _graph_shapes.dimension_value
    forward_compatibility_horizon = _library_platform_compat.forward_compatibility_horizon
    forward_compatible = _library_platform_compat.forward_compatible
    integral_types = _library_platform_compat.integral_types
    path_to_str = _library_platform_compat.path_to_str
    real_types = _library_platform_compat.real_types
    v1 = _tf
    v2 = _tf

class _tf_config_experimental:
    get_memory_growth = _library_platform_config.get_memory_growth
    list_logical_devices = _runtime_hardware.list_logical_devices
    list_physical_devices = _runtime_hardware.list_physical_devices
    set_memory_growth = _library_platform_config.set_memory_growth
    set_visible_devices = _runtime_hardware.set_visible_devices

class _tf_config_optimizer:
    get_experimental_options = _library_platform_config.get_experimental_options
    get_jit = _library_platform_config.get_jit
    set_experimental_options = _library_platform_config.set_experimental_options
    set_jit = _library_platform_config.set_jit

class _tf_config_threading:
    get_inter_op_parallelism_threads = _library_platform_config.get_inter_op_parallelism_threads
    get_intra_op_parallelism_threads = _library_platform_config.get_intra_op_parallelism_threads
    set_inter_op_parallelism_threads = _library_platform_config.set_inter_op_parallelism_threads
    set_intra_op_parallelism_threads = _library_platform_config.set_intra_op_parallelism_threads

class _tf_config:
    experimental = _tf_config_experimental
    experimental_list_devices = _runtime_hardware.list_device_names
    get_soft_device_placement = _library_platform_config.get_soft_device_placement
    optimizer = _tf_config_optimizer
    set_soft_device_placement = _library_platform_config.set_soft_device_placement
    threading = _tf_config_threading

class _tf_contrib_checkpoint:
    CheckpointManager = _library_objects_checkpoint.CheckpointManager
    Checkpointable = _library_objects_module.Trackable

class _tf_contrib_cluster_resolver:
    TPUClusterResolver = _library_estimator_tpu.TPUClusterResolver

class _tf_contrib_compiler_jit:
    ...

class _tf_contrib_compiler:
    jit = _tf_contrib_compiler_jit

class _tf_contrib_crf:
    crf_binary_score = _library_rnn_crf.crf_binary_score
    crf_decode = _library_rnn_crf.crf_decode
    crf_log_likelihood = _library_rnn_crf.crf_log_likelihood
    crf_log_norm = _library_rnn_crf.crf_log_norm
    crf_multitag_sequence_score = _library_rnn_crf.crf_multitag_sequence_score
    crf_sequence_score = _library_rnn_crf.crf_sequence_score
    crf_unary_score = _library_rnn_crf.crf_unary_score
    viterbi_decode = _library_rnn_crf.viterbi_decode

class _tf_contrib_cudnn_rnn:
    CUDNN_INPUT_LINEAR_MODE = _library_rnn_cudnn.CUDNN_INPUT_LINEAR_MODE
    CUDNN_RNN_BIDIRECTION = _library_rnn_cudnn.CUDNN_RNN_BIDIRECTION
    CUDNN_RNN_UNIDIRECTION = _library_rnn_cudnn.CUDNN_RNN_UNIDIRECTION
    CudnnCompatibleGRUCell = _library_rnn_fused.CudnnCompatibleGRUCell
    CudnnCompatibleLSTMCell = _library_rnn_fused.CudnnCompatibleLSTMCell
    CudnnGRU = _library_rnn_cudnn.CudnnGRU
    CudnnLSTM = _library_rnn_cudnn.CudnnLSTM
    CudnnRNNRelu = _library_rnn_cudnn.CudnnRNNRelu
    CudnnRNNTanh = _library_rnn_cudnn.CudnnRNNTanh

class _tf_contrib_data:
    AUTOTUNE = _library_data_dataset.AUTOTUNE
    Counter = _library_data_experimental.Counter
    CsvDataset = _library_data_readers.CsvDataset
    Dataset = _library_data_dataset.Dataset
    DistributeOptions = _library_data_options.DistributeOptions
    FixedLengthRecordDataset = _library_data_readers.FixedLengthRecordDataset
    Iterator = _library_data_iterator.Iterator
    MapVectorizationOptions = _library_data_options.MapVectorizationOptions
    OptimizationOptions = _library_data_options.OptimizationOptions
    Optional = _library_data_iterator.Optional
    RandomDataset = _library_data_experimental.RandomDataset
    Reducer = _library_data_experimental.Reducer
    StatsOptions = _library_data_options.StatsOptions
    TFRecordDataset = _library_data_readers.TFRecordDataset
    TextLineDataset = _library_data_readers.TextLineDataset
    ThreadingOptions = _library_data_options.ThreadingOptions
    assert_element_shape = _library_data_experimental.assert_element_shape
    batch_and_drop_remainder = _library_data_experimental.batch_and_drop_remainder
    bucket_by_sequence_length = _library_data_experimental.bucket_by_sequence_length
    choose_from_datasets = _library_data_experimental.choose_from_datasets
    copy_to_device = _library_data_experimental.copy_to_device
    enumerate_dataset = _library_data_experimental.enumerate_dataset
    get_next_as_optional = _library_data_iterator.get_next_as_optional
    get_single_element = _library_data_experimental.get_single_element
    get_structure = _library_data_specs.get_structure
    group_by_reducer = _library_data_experimental.group_by_reducer
    group_by_window = _library_data_experimental.group_by_window
    ignore_errors = _library_data_experimental.ignore_errors
    make_batched_features_dataset = _library_data_ready_made.make_batched_features_dataset
    make_csv_dataset = _library_data_ready_made.make_csv_dataset
    map_and_batch = _library_data_experimental.map_and_batch
    map_and_batch_with_legacy_function = _library_data_experimental.map_and_batch
    padded_batch_and_drop_remainder = _library_data_experimental.padded_batch_and_drop_remainder
    parallel_interleave = _library_data_experimental.parallel_interleave
    parse_example_dataset = _library_data_experimental.parse_example_dataset
    prefetch_to_device = _library_data_experimental.prefetch_to_device
    reduce_dataset = _library_data_experimental.reduce_dataset
    sample_from_datasets = _library_data_experimental.sample_from_datasets
    scan = _library_data_experimental.scan
    shuffle_and_repeat = _library_data_experimental.shuffle_and_repeat
    sliding_window_batch = _library_data_experimental.sliding_window_batch
    sloppy_interleave = _library_data_experimental.parallel_interleave
    take_while = _library_data_experimental.take_while
    unbatch = _library_data_experimental.unbatch
    unique = _library_data_experimental.unique

class _tf_contrib_deprecated:
    audio_summary = _library_summary_summaries.audio_summary
    histogram_summary = _library_summary_summaries.histogram_summary
    image_summary = _library_summary_summaries.image_summary
    merge_all_summaries = _library_summary_summaries.merge_all
    merge_summary = _library_summary_summaries.merge
    scalar_summary = _library_summary_summaries.scalar_summary

class _tf_contrib_distribute:
    MirroredStrategy = _library_contrib_devices.ContribMirroredStrategy
    OneDeviceStrategy = _library_contrib_devices.OneDeviceStrategy
    ReplicaContext = _library_contrib_devices.ReplicaContext
    get_replica_context = _library_contrib_devices.get_replica_context
    get_strategy = _library_contrib_devices.get_strategy
    has_strategy = _library_contrib_devices.has_strategy

class _tf_contrib_distributions:
    Bernoulli = _library_distributions_discrete.Bernoulli
    Beta = _library_distributions_continuous.Beta
    Categorical = _library_distributions_discrete.Categorical
    Dirichlet = _library_distributions_vectors.Dirichlet
    Distribution = _library_distributions_base.Distribution
    ExpRelaxedOneHotCategorical = _library_distributions_discrete.ExpRelaxedOneHotCategorical
    Exponential = _library_distributions_continuous.Exponential
    FULLY_REPARAMETERIZED = _library_distributions_base.FULLY_REPARAMETERIZED
    Gamma = _library_distributions_continuous.Gamma
    Independent = _library_distributions_vectors.Independent
    Laplace = _library_distributions_continuous.Laplace
    Logistic = _library_distributions_continuous.Logistic
    Mixture = _library_distributions_vectors.Mixture
    Multinomial = _library_distributions_discrete.Multinomial
    MultivariateNormalDiag = _library_distributions_vectors.MultivariateNormalDiag
    MultivariateNormalFullCovariance = _library_distributions_vectors.MultivariateNormalFullCovariance
    MultivariateNormalTriL = _library_distributions_vectors.MultivariateNormalTriL
    NOT_REPARAMETERIZED = _library_distributions_base.NOT_REPARAMETERIZED
    Normal = _library_distributions_continuous.Normal
    OneHotCategorical = _library_distributions_discrete.OneHotCategorical
    Poisson = _library_distributions_discrete.Poisson
    RegisterKL = _library_distributions_base.RegisterKL
    RelaxedBernoulli = _library_distributions_discrete.RelaxedBernoulli
    RelaxedOneHotCategorical = _library_distributions_discrete.RelaxedOneHotCategorical
    ReparameterizationType = _library_distributions_base.ReparameterizationType
    StudentT = _library_distributions_continuous.StudentT
    Uniform = _library_distributions_continuous.Uniform
    kl_divergence = _library_distributions_base.kl_divergence
    percentile = _library_distributions_statistics.percentile
    softplus_inverse = _library_distributions_statistics.softplus_inverse

class _tf_contrib_eager:
    Checkpoint = _library_objects_checkpoint.Checkpoint
    Checkpointable = _library_objects_module.Trackable
    GradientTape = _library_v2_tape.GradientTape
    defun = _library_v2_functions.function

class _tf_contrib_estimator:
    TowerOptimizer = _library_contrib_devices.TowerOptimizer
    add_metrics = _library_estimator_estimator.add_metrics
    clip_gradients_by_norm = _library_train_contrib_optimizers.ClippingOptimizer
    make_early_stopping_hook = _library_estimator_experiments.make_early_stopping_hook
    replicate_model_fn = _library_contrib_devices.replicate_model_fn
    stop_if_higher_hook = _library_estimator_experiments.stop_if_higher_hook
    stop_if_lower_hook = _library_estimator_experiments.stop_if_lower_hook
    stop_if_no_decrease_hook = _library_estimator_experiments.stop_if_no_decrease_hook
    stop_if_no_increase_hook = _library_estimator_experiments.stop_if_no_increase_hook

class _tf_contrib_factorization:
    COSINE_DISTANCE = _library_contrib_classic_kmeans.COSINE_DISTANCE
    KMEANS_PLUS_PLUS_INIT = _library_contrib_classic_kmeans.KMEANS_PLUS_PLUS_INIT
    KMeans = _library_contrib_classic_kmeans.KMeans
    KMeansClustering = _library_contrib_classic_kmeans.KMeansClustering
    RANDOM_INIT = _library_contrib_classic_kmeans.RANDOM_INIT
    SQUARED_EUCLIDEAN_DISTANCE = _library_contrib_classic_kmeans.SQUARED_EUCLIDEAN_DISTANCE

class _tf_contrib_framework_nest:
    assert_same_structure = _graph_nest.assert_same_structure
    assert_shallow_structure = _library_private_python.assert_shallow_structure
    flatten = _graph_nest.flatten
    flatten_dict_items = _library_private_python.flatten_dict_items
    flatten_up_to = _graph_nest.flatten_up_to
    flatten_with_joined_string_paths = _library_private_python.flatten_with_joined_string_paths
    flatten_with_tuple_paths = _library_private_python.flatten_with_tuple_paths
    get_traverse_shallow_structure = _library_private_python.get_traverse_shallow_structure
    is_nested = _graph_nest.is_sequence
    is_sequence = _graph_nest.is_sequence
    map_structure = _graph_nest.map_structure
    map_structure_up_to = _graph_nest.map_structure_up_to
    pack_sequence_as = _graph_nest.pack_sequence_as
    yield_flat_paths = _library_private_python.yield_flat_paths

class _tf_contrib_framework:
    add_arg_scope = _library_contrib_slim_arg_scope.add_arg_scope
    add_model_variable = _library_contrib_slim_variables.add_model_variable
    arg_scope = _library_contrib_slim_arg_scope.arg_scope
    arg_scope_func_key = _library_contrib_slim_arg_scope.arg_scope_func_key
    arg_scoped_arguments = _library_contrib_slim_arg_scope.arg_scoped_arguments
    argsort = _ops_math_sorting.argsort
    assert_global_step = _library_train_global_step.assert_global_step
    assert_same_float_dtype = _library_tensors_asserts.assert_same_float_dtype
    assert_scalar = _library_tensors_asserts.assert_scalar
    assign_from_checkpoint = _library_contrib_slim_checkpoints.assign_from_checkpoint
    assign_from_checkpoint_fn = _library_contrib_slim_checkpoints.assign_from_checkpoint_fn
    assign_from_values = _library_contrib_slim_variables.assign_from_values
    assign_from_values_fn = _library_contrib_slim_variables.assign_from_values_fn
    convert_to_tensor_or_sparse_tensor = _ops_sparsity_sparse.convert_to_tensor_or_sparse_tensor
    create_global_step = _library_train_global_step.create_global_step
    current_arg_scope = _library_contrib_slim_arg_scope.current_arg_scope
    deprecated = _library_platform_internals.annotation
    deprecated_arg_values = _library_platform_internals.annotation
    deprecated_args = _library_platform_internals.annotation
    filter_variables = _library_contrib_slim_variables.filter_variables
    get_global_step = _library_train_global_step.get_global_step
    get_local_variables = _library_contrib_slim_variables.get_local_variables
    get_model_variables = _library_contrib_slim_variables.get_model_variables
    get_name_scope = _graph_scopes.get_name_scope
    get_or_create_global_step = _library_train_global_step.get_or_create_global_step
    get_trainable_variables = _library_contrib_slim_variables.get_trainable_variables
    get_unique_variable = _library_contrib_slim_variables.get_unique_variable
    get_variable_full_name = _library_contrib_slim_variables.get_variable_full_name
    get_variables = _library_contrib_slim_variables.get_variables
    get_variables_by_name = _library_contrib_slim_variables.get_variables_by_name
    get_variables_by_suffix = _library_contrib_slim_variables.get_variables_by_suffix
    get_variables_to_restore = _library_contrib_slim_variables.get_variables_to_restore
    global_variable = _library_contrib_slim_variables.global_variable
    has_arg_scope = _library_contrib_slim_arg_scope.has_arg_scope
    init_from_checkpoint = _library_saving_reading.init_from_checkpoint
    is_tensor = _graph_build.is_tensor
    list_variables = _library_saving_reading.list_variables
    load_checkpoint = _library_saving_reading.load_checkpoint
    load_variable = _library_saving_reading.load_variable
    local_variable = _library_contrib_slim_variables.local_variable
    model_variable = _library_contrib_slim_variables.model_variable
    nest = _tf_contrib_framework_nest
    reduce_sum_n = _ops_math_elementwise.add_n
    smart_cond = _ops_control_branches.smart_cond
    smart_constant_value = _graph_folding.constant_value
    sort = _ops_math_sorting.sort
    variable = _library_contrib_slim_variables.variable

class _tf_contrib_graph_editor_select:
    ControlOutputs = _library_contrib_graph_editor.ControlOutputs
    filter_ops = _library_contrib_graph_editor.filter_ops
    filter_ops_from_regex = _library_contrib_graph_editor.filter_ops_from_regex
    filter_ts = _library_contrib_graph_editor.filter_ts
    filter_ts_from_regex = _library_contrib_graph_editor.filter_ts_from_regex
    get_backward_walk_ops = _library_contrib_graph_editor.get_backward_walk_ops
    get_consuming_ops = _library_contrib_graph_editor.get_consuming_ops
    get_forward_walk_ops = _library_contrib_graph_editor.get_forward_walk_ops
    get_generating_ops = _library_contrib_graph_editor.get_generating_ops
    get_tensors = _library_contrib_graph_editor.get_tensors
    select_ops = _library_contrib_graph_editor.select_ops

class _tf_contrib_graph_editor:
    ControlOutputs = _library_contrib_graph_editor.ControlOutputs
    add_control_inputs = _library_contrib_rewiring.add_control_inputs
    copy_with_input_replacements = _library_contrib_rewiring.copy_with_input_replacements
    filter_ops = _library_contrib_graph_editor.filter_ops
    filter_ops_from_regex = _library_contrib_graph_editor.filter_ops_from_regex
    filter_ts = _library_contrib_graph_editor.filter_ts
    filter_ts_from_regex = _library_contrib_graph_editor.filter_ts_from_regex
    get_backward_walk_ops = _library_contrib_graph_editor.get_backward_walk_ops
    get_consuming_ops = _library_contrib_graph_editor.get_consuming_ops
    get_forward_walk_ops = _library_contrib_graph_editor.get_forward_walk_ops
    get_generating_ops = _library_contrib_graph_editor.get_generating_ops
    get_tensors = _library_contrib_graph_editor.get_tensors
    graph_replace = _library_contrib_rewiring.graph_replace
    reroute_ts = _library_contrib_rewiring.reroute_ts
    select = _tf_contrib_graph_editor_select
    select_ops = _library_contrib_graph_editor.select_ops
    sgv = _library_contrib_rewiring.sgv

class _tf_contrib_image:
    angles_to_projective_transforms = _ops_image_warping.angles_to_projective_transforms
    rotate = _ops_image_warping.rotate
    transform = _ops_image_warping.transform
    translate = _ops_image_warping.translate

class _tf_keras_activations:
    deserialize = _library_keras_by_name.activation
    elu = _library_keras_activations.elu
    exponential = _library_keras_activations.exponential
    get = _library_keras_by_name.activation
    hard_sigmoid = _library_keras_activations.hard_sigmoid
    linear = _library_keras_activations.linear
    relu = _library_keras_activations.relu
    selu = _library_keras_activations.selu
    serialize = _library_keras_by_name.serialize
    sigmoid = _library_keras_activations.sigmoid
    softmax = _library_keras_activations.softmax
    softplus = _library_keras_activations.softplus
    softsign = _library_keras_activations.softsign
    tanh = _library_keras_activations.tanh

class _tf_keras_applications_densenet:
    DenseNet121 = _api_keras_packages.densenet__DenseNet121
    DenseNet169 = _api_keras_packages.densenet__DenseNet169
    DenseNet201 = _api_keras_packages.densenet__DenseNet201
    decode_predictions = _api_keras_packages.densenet__decode_predictions
    preprocess_input = _api_keras_packages.densenet__preprocess_input

class _tf_keras_applications_imagenet_utils:
    decode_predictions = _api_keras_packages.imagenet_utils__decode_predictions
    preprocess_input = _api_keras_packages.imagenet_utils__preprocess_input

class _tf_keras_applications_inception_resnet_v2:
    InceptionResNetV2 = _api_keras_packages.inception_resnet_v2__InceptionResNetV2
    decode_predictions = _api_keras_packages.inception_resnet_v2__decode_predictions
    preprocess_input = _api_keras_packages.inception_resnet_v2__preprocess_input

class _tf_keras_applications_inception_v3:
    InceptionV3 = _api_keras_packages.inception_v3__InceptionV3
    decode_predictions = _api_keras_packages.inception_v3__decode_predictions
    preprocess_input = _api_keras_packages.inception_v3__preprocess_input

class _tf_keras_applications_mobilenet:
    MobileNet = _api_keras_packages.mobilenet__MobileNet
    decode_predictions = _api_keras_packages.mobilenet__decode_predictions
    preprocess_input = _api_keras_packages.mobilenet__preprocess_input

class _tf_keras_applications_mobilenet_v2:
    MobileNetV2 = _api_keras_packages.mobilenet_v2__MobileNetV2
    decode_predictions = _api_keras_packages.mobilenet_v2__decode_predictions
    preprocess_input = _api_keras_packages.mobilenet_v2__preprocess_input

class _tf_keras_applications_nasnet:
    NASNetLarge = _api_keras_packages.nasnet__NASNetLarge
    NASNetMobile = _api_keras_packages.nasnet__NASNetMobile
    decode_predictions = _api_keras_packages.nasnet__decode_predictions
    preprocess_input = _api_keras_packages.nasnet__preprocess_input

class _tf_keras_applications_resnet:
    ResNet101 = _api_keras_packages.resnet__ResNet101
    ResNet152 = _api_keras_packages.resnet__ResNet152
    ResNet50 = _api_keras_packages.resnet__ResNet50
    decode_predictions = _api_keras_packages.resnet__decode_predictions
    preprocess_input = _api_keras_packages.resnet__preprocess_input

class _tf_keras_applications_resnet50:
    ResNet101 = _api_keras_packages.resnet__ResNet101
    ResNet152 = _api_keras_packages.resnet__ResNet152
    ResNet50 = _api_keras_packages.resnet__ResNet50
    decode_predictions = _api_keras_packages.resnet__decode_predictions
    preprocess_input = _api_keras_packages.resnet__preprocess_input

class _tf_keras_applications_resnet_v2:
    ResNet101V2 = _api_keras_packages.resnet_v2__ResNet101V2
    ResNet152V2 = _api_keras_packages.resnet_v2__ResNet152V2
    ResNet50V2 = _api_keras_packages.resnet_v2__ResNet50V2
    decode_predictions = _api_keras_packages.resnet_v2__decode_predictions
    preprocess_input = _api_keras_packages.resnet_v2__preprocess_input

class _tf_keras_applications_vgg16:
    VGG16 = _api_keras_packages.vgg16__VGG16
    decode_predictions = _api_keras_packages.vgg16__decode_predictions
    preprocess_input = _api_keras_packages.vgg16__preprocess_input

class _tf_keras_applications_vgg19:
    VGG19 = _api_keras_packages.vgg19__VGG19
    decode_predictions = _api_keras_packages.vgg19__decode_predictions
    preprocess_input = _api_keras_packages.vgg19__preprocess_input

class _tf_keras_applications_xception:
    Xception = _api_keras_packages.xception__Xception
    decode_predictions = _api_keras_packages.xception__decode_predictions
    preprocess_input = _api_keras_packages.xception__preprocess_input

class _tf_keras_applications:
    DenseNet121 = _api_keras_packages.densenet__DenseNet121
    DenseNet169 = _api_keras_packages.densenet__DenseNet169
    DenseNet201 = _api_keras_packages.densenet__DenseNet201
    InceptionResNetV2 = _api_keras_packages.inception_resnet_v2__InceptionResNetV2
    InceptionV3 = _api_keras_packages.inception_v3__InceptionV3
    MobileNet = _api_keras_packages.mobilenet__MobileNet
    MobileNetV2 = _api_keras_packages.mobilenet_v2__MobileNetV2
    NASNetLarge = _api_keras_packages.nasnet__NASNetLarge
    NASNetMobile = _api_keras_packages.nasnet__NASNetMobile
    ResNet101 = _api_keras_packages.resnet__ResNet101
    ResNet101V2 = _api_keras_packages.resnet_v2__ResNet101V2
    ResNet152 = _api_keras_packages.resnet__ResNet152
    ResNet152V2 = _api_keras_packages.resnet_v2__ResNet152V2
    ResNet50 = _api_keras_packages.resnet__ResNet50
    ResNet50V2 = _api_keras_packages.resnet_v2__ResNet50V2
    VGG16 = _api_keras_packages.vgg16__VGG16
    VGG19 = _api_keras_packages.vgg19__VGG19
    Xception = _api_keras_packages.xception__Xception
    densenet = _tf_keras_applications_densenet
    imagenet_utils = _tf_keras_applications_imagenet_utils
    inception_resnet_v2 = _tf_keras_applications_inception_resnet_v2
    inception_v3 = _tf_keras_applications_inception_v3
    mobilenet = _tf_keras_applications_mobilenet
    mobilenet_v2 = _tf_keras_applications_mobilenet_v2
    nasnet = _tf_keras_applications_nasnet
    resnet = _tf_keras_applications_resnet
    resnet50 = _tf_keras_applications_resnet50
    resnet_v2 = _tf_keras_applications_resnet_v2
    vgg16 = _tf_keras_applications_vgg16
    vgg19 = _tf_keras_applications_vgg19
    xception = _tf_keras_applications_xception

class _tf_keras_backend:
    abs = _ops_math_elementwise.abs_
    all = _library_keras_backend.all_
    any = _library_keras_backend.any_
    arange = _library_keras_backend.arange
    argmax = _library_keras_backend.argmax
    argmin = _library_keras_backend.argmin
    backend = _library_keras_backend.backend
    batch_dot = _library_keras_backend.batch_dot
    batch_flatten = _library_keras_backend.batch_flatten
    batch_get_value = _library_keras_backend.batch_get_value
    batch_normalization = _library_keras_backend_nn.batch_normalization
    batch_set_value = _library_keras_backend.batch_set_value
    bias_add = _library_keras_backend_nn.bias_add
    binary_crossentropy = _library_keras_losses.binary_entropies
    cast = _ops_math_elementwise.cast
    cast_to_floatx = _library_keras_backend.cast_to_floatx
    categorical_crossentropy = _library_keras_losses.categorical_entropies
    clear_session = _library_keras_phase.clear_session
    clip = _library_keras_backend.clip
    concatenate = _library_keras_backend.concatenate
    constant = _library_keras_backend.constant
    conv1d = _library_keras_backend_nn.conv1d
    conv2d = _library_keras_backend_nn.conv2d
    conv2d_transpose = _library_keras_backend_nn.conv2d_transpose
    conv3d = _library_keras_backend_nn.conv3d
    cos = _ops_math_elementwise.cos
    count_params = _library_keras_backend.count_params
    ctc_batch_cost = _library_keras_backend_nn.ctc_batch_cost
    ctc_decode = _library_keras_backend_nn.ctc_decode
    ctc_label_dense_to_sparse = _library_keras_backend_nn.ctc_label_dense_to_sparse
    cumprod = _ops_math_reductions.cumprod
    cumsum = _ops_math_reductions.cumsum
    dot = _library_keras_backend.dot
    dropout = _library_keras_backend.dropout
    dtype = _library_keras_backend.dtype
    elu = _library_keras_activations.elu
    epsilon = _library_keras_settings.epsilon
    equal = _ops_math_elementwise.equal
    eval = _library_keras_backend.get_value
    exp = _ops_math_elementwise.exp
    expand_dims = _library_keras_backend.expand_dims
    eye = _library_keras_backend.eye
    flatten = _library_keras_backend.flatten
    floatx = _library_keras_settings.floatx
    foldl = _library_keras_backend.foldl
    foldr = _library_keras_backend.foldr
    function = _library_keras_backend.function
    gather = _ops_arrays_gathering.gather
    get_session = _library_keras_phase.get_session
    get_uid = _library_keras_backend.get_uid
    get_value = _library_keras_backend.get_value
    gradients = _ops_derivatives_gradients.gradients
    greater = _ops_math_elementwise.greater
    greater_equal = _ops_math_elementwise.greater_equal
    hard_sigmoid = _library_keras_activations.hard_sigmoid
    image_data_format = _library_keras_settings.image_data_format
    in_test_phase = _library_keras_backend.in_test_phase
    in_top_k = _ops_nn_ranking.in_top_k
    in_train_phase = _library_keras_backend.in_train_phase
    int_shape = _library_keras_engine.int_shape
    is_keras_tensor = _library_keras_backend.is_keras_tensor
    is_sparse = _ops_sparsity_sparse.is_sparse
    l2_normalize = _ops_nn_normalization.l2_normalize
    learning_phase = _library_keras_phase.learning_phase
    learning_phase_scope = _library_keras_phase.learning_phase_scope
    less = _ops_math_elementwise.less
    less_equal = _ops_math_elementwise.less_equal
    local_conv1d = _library_keras_local.local_conv1d
    local_conv2d = _library_keras_local.local_conv2d
    log = _ops_math_elementwise.log
    manual_variable_initialization = _library_private_keras.manual_variable_initialization
    map_fn = _library_keras_backend.map_fn
    max = _ops_math_reductions.reduce_max
    maximum = _ops_math_elementwise.maximum
    mean = _library_keras_backend.mean
    min = _ops_math_reductions.reduce_min
    minimum = _ops_math_elementwise.minimum
    moving_average_update = _library_keras_backend.moving_average_update
    name_scope = _graph_scopes.name_scope
    ndim = _library_keras_backend.ndim
    normalize_batch_in_training = _library_keras_backend_nn.normalize_batch_in_training
    not_equal = _ops_math_elementwise.not_equal
    one_hot = _library_keras_backend.one_hot
    ones = _library_keras_backend.ones
    ones_like = _ops_arrays_sources.ones_like
    permute_dimensions = _ops_arrays_shaping.transpose
    placeholder = _library_keras_backend.placeholder
    pool2d = _library_keras_backend_nn.pool2d
    pool3d = _library_keras_backend_nn.pool3d
    pow = _ops_math_elementwise.pow_
    print_tensor = _library_keras_backend.print_tensor
    prod = _ops_math_reductions.reduce_prod
    random_binomial = _library_keras_backend.random_binomial
    random_normal = _library_keras_backend.random_normal
    random_normal_variable = _library_keras_backend.random_normal_variable
    random_uniform = _library_keras_backend.random_uniform
    random_uniform_variable = _library_keras_backend.random_uniform_variable
    relu = _library_keras_activations.relu
    repeat = _library_keras_reshaping.repeat
    repeat_elements = _library_keras_reshaping.repeat_elements
    reset_uids = _library_private_keras.reset_uids
    reshape = _ops_arrays_shaping.reshape
    resize_images = _library_keras_backend_nn.resize_images
    resize_volumes = _library_keras_backend_nn.resize_volumes
    reverse = _library_keras_backend.reverse
    rnn = _library_private_keras.rnn
    round = _ops_math_elementwise.round_
    separable_conv2d = _library_keras_backend_nn.separable_conv2d
    set_epsilon = _library_keras_settings.set_epsilon
    set_floatx = _library_keras_settings.set_floatx
    set_image_data_format = _library_keras_settings.set_image_data_format
    set_learning_phase = _library_keras_phase.set_learning_phase
    set_session = _library_keras_phase.set_session
    set_value = _library_keras_backend.set_value
    shape = _ops_arrays_shaping.shape
    sigmoid = _library_keras_activations.sigmoid
    sign = _ops_math_elementwise.sign
    sin = _ops_math_elementwise.sin
    softmax = _library_keras_backend.softmax
    softplus = _library_keras_activations.softplus
    softsign = _library_keras_activations.softsign
    sparse_categorical_crossentropy = _library_keras_losses.sparse_entropies
    spatial_2d_padding = _library_keras_backend_nn.spatial_2d_padding
    spatial_3d_padding = _library_keras_backend_nn.spatial_3d_padding
    sqrt = _library_keras_backend.sqrt
    square = _ops_math_elementwise.square
    squeeze = _ops_arrays_shaping.squeeze
    stack = _ops_arrays_joining.stack
    std = _library_keras_backend.std
    stop_gradient = _ops_control_ordering.stop_gradient
    sum = _ops_math_reductions.reduce_sum
    switch = _library_keras_backend.switch
    tanh = _library_keras_activations.tanh
    temporal_padding = _library_keras_backend_nn.temporal_padding
    tile = _library_keras_backend.tile
    to_dense = _library_keras_backend.to_dense
    transpose = _ops_arrays_shaping.transpose
    truncated_normal = _library_keras_backend.truncated_normal
    update = _ops_variables_state.assign
    update_add = _ops_variables_state.assign_add
    update_sub = _ops_variables_state.assign_sub
    var = _library_keras_backend.var
    variable = _library_keras_backend.variable
    zeros = _library_keras_backend.zeros
    zeros_like = _ops_arrays_sources.zeros_like

class _tf_keras_callbacks:
    BaseLogger = _library_keras_callbacks.BaseLogger
    CSVLogger = _library_keras_callbacks.CSVLogger
    Callback = _library_keras_callbacks.Callback
    EarlyStopping = _library_keras_callbacks.EarlyStopping
    History = _library_keras_callbacks.History
    LambdaCallback = _library_keras_callbacks.LambdaCallback
    LearningRateScheduler = _library_keras_callbacks.LearningRateScheduler
    ModelCheckpoint = _library_keras_callbacks.ModelCheckpoint
    ProgbarLogger = _library_keras_callbacks.ProgbarLogger
    ReduceLROnPlateau = _library_keras_callbacks.ReduceLROnPlateau
    TensorBoard = _library_keras_callbacks.TensorBoard
    TerminateOnNaN = _library_keras_callbacks.TerminateOnNaN

class _tf_keras_constraints:
    Constraint = _library_keras_constraints.Constraint
    MaxNorm = _library_keras_constraints.MaxNorm
    MinMaxNorm = _library_keras_constraints.MinMaxNorm
    NonNeg = _library_keras_constraints.NonNeg
    UnitNorm = _library_keras_constraints.UnitNorm
    deserialize = _library_keras_by_name.constraint
    get = _library_keras_by_name.constraint
    max_norm = _library_keras_constraints.MaxNorm
    min_max_norm = _library_keras_constraints.MinMaxNorm
    non_neg = _library_keras_constraints.NonNeg
    serialize = _library_keras_by_name.serialize
    unit_norm = _library_keras_constraints.UnitNorm

class _tf_keras_datasets_boston_housing:
    load_data = _library_keras_datasets.load_boston_housing

class _tf_keras_datasets_cifar10:
    load_data = _library_keras_datasets.load_cifar10

class _tf_keras_datasets_cifar100:
    load_data = _library_keras_datasets.load_cifar100

class _tf_keras_datasets_fashion_mnist:
    load_data = _library_learn_mnist.load_fashion_data

class _tf_keras_datasets_imdb:
    get_word_index = _library_keras_datasets.imdb_word_index
    load_data = _library_keras_datasets.load_imdb

class _tf_keras_datasets_mnist:
    load_data = _library_learn_mnist.load_data

class _tf_keras_datasets_reuters:
    get_word_index = _library_keras_datasets.reuters_word_index
    load_data = _library_keras_datasets.load_reuters

class _tf_keras_datasets:
    boston_housing = _tf_keras_datasets_boston_housing
    cifar10 = _tf_keras_datasets_cifar10
    cifar100 = _tf_keras_datasets_cifar100
    fashion_mnist = _tf_keras_datasets_fashion_mnist
    imdb = _tf_keras_datasets_imdb
    mnist = _tf_keras_datasets_mnist
    reuters = _tf_keras_datasets_reuters

class _tf_keras_estimator:
    model_to_estimator = _library_keras_estimator.model_to_estimator

class _tf_keras_experimental:
    CosineDecay = _library_keras_schedules.CosineDecay
    CosineDecayRestarts = _library_keras_schedules.CosineDecayRestarts
    LinearCosineDecay = _library_keras_schedules.LinearCosineDecay
    PeepholeLSTMCell = _library_keras_cells.PeepholeLSTMCell

class _tf_keras_initializers:
    Constant = _library_variables_initializers.Constant
    Identity = _library_variables_initializers.Identity
    Initializer = _library_variables_initializers.Initializer
    Ones = _library_variables_initializers.Ones
    Orthogonal = _library_variables_initializers.Orthogonal
    RandomNormal = _library_keras_initializers.RandomNormal
    RandomUniform = _library_keras_initializers.RandomUniform
    TruncatedNormal = _library_keras_initializers.TruncatedNormal
    VarianceScaling = _library_variables_initializers.VarianceScaling
    Zeros = _library_variables_initializers.Zeros
    constant = _library_variables_initializers.Constant
    deserialize = _library_keras_by_name.initializer
    get = _library_keras_by_name.initializer
    glorot_normal = _library_variables_initializers.GlorotNormal
    glorot_uniform = _library_variables_initializers.GlorotUniform
    he_normal = _library_variables_initializers.HeNormal
    he_uniform = _library_variables_initializers.HeUniform
    identity = _library_variables_initializers.Identity
    lecun_normal = _library_variables_initializers.LecunNormal
    lecun_uniform = _library_variables_initializers.LecunUniform
    normal = _library_keras_initializers.RandomNormal
    ones = _library_variables_initializers.Ones
    orthogonal = _library_variables_initializers.Orthogonal
    random_normal = _library_keras_initializers.RandomNormal
    random_uniform = _library_keras_initializers.RandomUniform
    serialize = _library_keras_by_name.serialize
    truncated_normal = _library_keras_initializers.TruncatedNormal
    uniform = _library_keras_initializers.RandomUniform
    zeros = _library_variables_initializers.Zeros

class _tf_keras_layers:
    AbstractRNNCell = _library_keras_engine.KerasLayer
    Activation = _library_keras_activations.Activation
    ActivityRegularization = _library_keras_core.ActivityRegularization
    Add = _library_keras_merge.Add
    AdditiveAttention = _library_keras_attention.AdditiveAttention
    AlphaDropout = _library_keras_noise.AlphaDropout
    Attention = _library_keras_attention.Attention
    Average = _library_keras_merge.Average
    AveragePooling1D = _library_keras_pooling.AveragePooling1D
    AveragePooling2D = _library_keras_pooling.AveragePooling2D
    AveragePooling3D = _library_keras_pooling.AveragePooling3D
    AvgPool1D = _library_keras_pooling.AveragePooling1D
    AvgPool2D = _library_keras_pooling.AveragePooling2D
    AvgPool3D = _library_keras_pooling.AveragePooling3D
    BatchNormalization = _library_keras_normalization.BatchNormalization
    Bidirectional = _library_keras_recurrent.Bidirectional
    Concatenate = _library_keras_merge.Concatenate
    Conv1D = _library_keras_convolution.Conv1D
    Conv2D = _library_keras_convolution.Conv2D
    Conv2DTranspose = _library_keras_convolution.Conv2DTranspose
    Conv3D = _library_keras_convolution.Conv3D
    Conv3DTranspose = _library_keras_convolution.Conv3DTranspose
    ConvLSTM2D = _library_keras_conv_lstm.ConvLSTM2D
    Convolution1D = _library_keras_convolution.Conv1D
    Convolution2D = _library_keras_convolution.Conv2D
    Convolution2DTranspose = _library_keras_convolution.Conv2DTranspose
    Convolution3D = _library_keras_convolution.Conv3D
    Convolution3DTranspose = _library_keras_convolution.Conv3DTranspose
    Cropping1D = _library_keras_reshaping.Cropping1D
    Cropping2D = _library_keras_reshaping.Cropping2D
    Cropping3D = _library_keras_reshaping.Cropping3D
    CuDNNGRU = _library_keras_cudnn.CuDNNGRU
    CuDNNLSTM = _library_keras_cudnn.CuDNNLSTM
    Dense = _library_keras_core.Dense
    DenseFeatures = _library_keras_features.DenseFeatures
    DepthwiseConv2D = _library_keras_convolution.DepthwiseConv2D
    Dot = _library_keras_merge.Dot
    Dropout = _library_keras_noise.Dropout
    ELU = _library_keras_activations.ELU
    Embedding = _library_keras_core.Embedding
    Flatten = _library_keras_reshaping.Flatten
    GRU = _library_keras_recurrent.GRU
    GRUCell = _library_keras_cells.GRUCell
    GaussianDropout = _library_keras_noise.GaussianDropout
    GaussianNoise = _library_keras_noise.GaussianNoise
    GlobalAveragePooling1D = _library_keras_pooling.GlobalAveragePooling1D
    GlobalAveragePooling2D = _library_keras_pooling.GlobalAveragePooling2D
    GlobalAveragePooling3D = _library_keras_pooling.GlobalAveragePooling3D
    GlobalAvgPool1D = _library_keras_pooling.GlobalAveragePooling1D
    GlobalAvgPool2D = _library_keras_pooling.GlobalAveragePooling2D
    GlobalAvgPool3D = _library_keras_pooling.GlobalAveragePooling3D
    GlobalMaxPool1D = _library_keras_pooling.GlobalMaxPooling1D
    GlobalMaxPool2D = _library_keras_pooling.GlobalMaxPooling2D
    GlobalMaxPool3D = _library_keras_pooling.GlobalMaxPooling3D
    GlobalMaxPooling1D = _library_keras_pooling.GlobalMaxPooling1D
    GlobalMaxPooling2D = _library_keras_pooling.GlobalMaxPooling2D
    GlobalMaxPooling3D = _library_keras_pooling.GlobalMaxPooling3D
    Input = _library_keras_network.Input
    InputLayer = _library_keras_network.InputLayer
    InputSpec = _library_keras_spec.InputSpec
    LSTM = _library_keras_recurrent.LSTM
    LSTMCell = _library_keras_cells.LSTMCell
    Lambda = _library_keras_core.Lambda
    Layer = _library_keras_engine.KerasLayer
    LayerNormalization = _library_keras_normalization.LayerNormalization
    LeakyReLU = _library_keras_activations.LeakyReLU
    LocallyConnected1D = _library_keras_local.LocallyConnected1D
    LocallyConnected2D = _library_keras_local.LocallyConnected2D
    Masking = _library_keras_core.Masking
    MaxPool1D = _library_keras_pooling.MaxPooling1D
    MaxPool2D = _library_keras_pooling.MaxPooling2D
    MaxPool3D = _library_keras_pooling.MaxPooling3D
    MaxPooling1D = _library_keras_pooling.MaxPooling1D
    MaxPooling2D = _library_keras_pooling.MaxPooling2D
    MaxPooling3D = _library_keras_pooling.MaxPooling3D
    Maximum = _library_keras_merge.Maximum
    Minimum = _library_keras_merge.Minimum
    Multiply = _library_keras_merge.Multiply
    PReLU = _library_keras_activations.PReLU
    Permute = _library_keras_reshaping.Permute
    RNN = _library_keras_recurrent.RNN
    ReLU = _library_keras_activations.ReLU
    RepeatVector = _library_keras_reshaping.RepeatVector
    Reshape = _library_keras_reshaping.Reshape
    SeparableConv1D = _library_keras_convolution.SeparableConv1D
    SeparableConv2D = _library_keras_convolution.SeparableConv2D
    SeparableConvolution1D = _library_keras_convolution.SeparableConv1D
    SeparableConvolution2D = _library_keras_convolution.SeparableConv2D
    SimpleRNN = _library_keras_recurrent.SimpleRNN
    SimpleRNNCell = _library_keras_cells.SimpleRNNCell
    Softmax = _library_keras_activations.Softmax
    SpatialDropout1D = _library_keras_noise.SpatialDropout1D
    SpatialDropout2D = _library_keras_noise.SpatialDropout2D
    SpatialDropout3D = _library_keras_noise.SpatialDropout3D
    StackedRNNCells = _library_keras_cells.StackedRNNCells
    Subtract = _library_keras_merge.Subtract
    ThresholdedReLU = _library_keras_activations.ThresholdedReLU
    TimeDistributed = _library_keras_recurrent.TimeDistributed
    UpSampling1D = _library_keras_reshaping.UpSampling1D
    UpSampling2D = _library_keras_reshaping.UpSampling2D
    UpSampling3D = _library_keras_reshaping.UpSampling3D
    Wrapper = _library_keras_recurrent.Wrapper
    ZeroPadding1D = _library_keras_reshaping.ZeroPadding1D
    ZeroPadding2D = _library_keras_reshaping.ZeroPadding2D
    ZeroPadding3D = _library_keras_reshaping.ZeroPadding3D
    add = _library_keras_merge.add
    average = _library_keras_merge.average
    concatenate = _library_keras_merge.concatenate
    deserialize = _library_keras_by_name.layer
    dot = _library_keras_merge.dot
    maximum = _library_keras_merge.maximum
    minimum = _library_keras_merge.minimum
    multiply = _library_keras_merge.multiply
    serialize = _library_keras_by_name.serialize
    subtract = _library_keras_merge.subtract

class _tf_keras_losses:
    BinaryCrossentropy = _library_keras_losses.BinaryCrossentropy
    CategoricalCrossentropy = _library_keras_losses.CategoricalCrossentropy
    CategoricalHinge = _library_keras_losses.CategoricalHinge
    CosineSimilarity = _library_keras_losses.CosineSimilarity
    Hinge = _library_keras_losses.Hinge
    Huber = _library_keras_losses.Huber
    KLD = _library_keras_losses.kullback_leibler_divergence
    KLDivergence = _library_keras_losses.KLDivergence
    LogCosh = _library_keras_losses.LogCosh
    Loss = _library_keras_losses.Loss
    MAE = _library_keras_losses.mean_absolute_error
    MAPE = _library_keras_losses.mean_absolute_percentage_error
    MSE = _library_keras_losses.mean_squared_error
    MSLE = _library_keras_losses.mean_squared_logarithmic_error
    MeanAbsoluteError = _library_keras_losses.MeanAbsoluteError
    MeanAbsolutePercentageError = _library_keras_losses.MeanAbsolutePercentageError
    MeanSquaredError = _library_keras_losses.MeanSquaredError
    MeanSquaredLogarithmicError = _library_keras_losses.MeanSquaredLogarithmicError
    Poisson = _library_keras_losses.Poisson
    Reduction = _library_keras_losses.Reduction
    SparseCategoricalCrossentropy = _library_keras_losses.SparseCategoricalCrossentropy
    SquaredHinge = _library_keras_losses.SquaredHinge
    binary_crossentropy = _library_keras_losses.binary_crossentropy
    categorical_crossentropy = _library_keras_losses.categorical_crossentropy
    categorical_hinge = _library_keras_losses.categorical_hinge
    cosine = _library_keras_losses.cosine_similarity
    cosine_proximity = _library_keras_losses.cosine_similarity
    cosine_similarity = _library_keras_losses.cosine_similarity
    deserialize = _library_keras_by_name.loss
    get = _library_keras_by_name.loss
    hinge = _library_keras_losses.hinge
    kld = _library_keras_losses.kullback_leibler_divergence
    kullback_leibler_divergence = _library_keras_losses.kullback_leibler_divergence
    logcosh = _library_keras_losses.logcosh
    mae = _library_keras_losses.mean_absolute_error
    mape = _library_keras_losses.mean_absolute_percentage_error
    mean_absolute_error = _library_keras_losses.mean_absolute_error
    mean_absolute_percentage_error = _library_keras_losses.mean_absolute_percentage_error
    mean_squared_error = _library_keras_losses.mean_squared_error
    mean_squared_logarithmic_error = _library_keras_losses.mean_squared_logarithmic_error
    mse = _library_keras_losses.mean_squared_error
    msle = _library_keras_losses.mean_squared_logarithmic_error
    poisson = _library_keras_losses.poisson
    serialize = _library_keras_by_name.serialize
    sparse_categorical_crossentropy = _library_keras_losses.sparse_categorical_crossentropy
    squared_hinge = _library_keras_losses.squared_hinge

class _tf_keras_metrics:
    AUC = _library_keras_confusion.AUC
    Accuracy = _library_keras_metrics.Accuracy
    BinaryAccuracy = _library_keras_metrics.BinaryAccuracy
    BinaryCrossentropy = _library_keras_metrics.BinaryCrossentropy
    CategoricalAccuracy = _library_keras_metrics.CategoricalAccuracy
    CategoricalCrossentropy = _library_keras_metrics.CategoricalCrossentropy
    CategoricalHinge = _library_keras_metrics.CategoricalHinge
    CosineSimilarity = _library_keras_metrics.CosineSimilarity
    FalseNegatives = _library_keras_confusion.FalseNegatives
    FalsePositives = _library_keras_confusion.FalsePositives
    Hinge = _library_keras_metrics.Hinge
    KLD = _library_keras_losses.kullback_leibler_divergence
    KLDivergence = _library_keras_metrics.KLDivergence
    LogCoshError = _library_keras_metrics.LogCoshError
    MAE = _library_keras_losses.mean_absolute_error
    MAPE = _library_keras_losses.mean_absolute_percentage_error
    MSE = _library_keras_losses.mean_squared_error
    MSLE = _library_keras_losses.mean_squared_logarithmic_error
    Mean = _library_keras_metrics.Mean
    MeanAbsoluteError = _library_keras_metrics.MeanAbsoluteError
    MeanAbsolutePercentageError = _library_keras_metrics.MeanAbsolutePercentageError
    MeanIoU = _library_keras_confusion.MeanIoU
    MeanMetricWrapper = _library_keras_metrics.MeanMetricWrapper
    MeanRelativeError = _library_keras_metrics.MeanRelativeError
    MeanSquaredError = _library_keras_metrics.MeanSquaredError
    MeanSquaredLogarithmicError = _library_keras_metrics.MeanSquaredLogarithmicError
    Metric = _library_keras_metrics.Metric
    Poisson = _library_keras_metrics.Poisson
    Precision = _library_keras_confusion.Precision
    Recall = _library_keras_confusion.Recall
    RootMeanSquaredError = _library_keras_metrics.RootMeanSquaredError
    SensitivityAtSpecificity = _library_keras_confusion.SensitivityAtSpecificity
    SparseCategoricalAccuracy = _library_keras_metrics.SparseCategoricalAccuracy
    SparseCategoricalCrossentropy = _library_keras_metrics.SparseCategoricalCrossentropy
    SparseTopKCategoricalAccuracy = _library_keras_metrics.SparseTopKCategoricalAccuracy
    SpecificityAtSensitivity = _library_keras_confusion.SpecificityAtSensitivity
    SquaredHinge = _library_keras_metrics.SquaredHinge
    Sum = _library_keras_metrics.Sum
    TopKCategoricalAccuracy = _library_keras_metrics.TopKCategoricalAccuracy
    TrueNegatives = _library_keras_confusion.TrueNegatives
    TruePositives = _library_keras_confusion.TruePositives
    binary_accuracy = _library_keras_losses.binary_accuracy
    binary_crossentropy = _library_keras_losses.binary_crossentropy
    categorical_accuracy = _library_keras_losses.categorical_accuracy
    categorical_crossentropy = _library_keras_losses.categorical_crossentropy
    categorical_hinge = _library_keras_losses.categorical_hinge
    cosine = _library_keras_losses.cosine_similarity
    cosine_proximity = _library_keras_losses.cosine_similarity
    cosine_similarity = _library_keras_losses.cosine_similarity
    deserialize = _library_keras_by_name.metric
    get = _library_keras_by_name.metric
    hinge = _library_keras_losses.hinge
    kld = _library_keras_losses.kullback_leibler_divergence
    kullback_leibler_divergence = _library_keras_losses.kullback_leibler_divergence
    logcosh = _library_keras_losses.logcosh
    mae = _library_keras_losses.mean_absolute_error
    mape = _library_keras_losses.mean_absolute_percentage_error
    mean_absolute_error = _library_keras_losses.mean_absolute_error
    mean_absolute_percentage_error = _library_keras_losses.mean_absolute_percentage_error
    mean_squared_error = _library_keras_losses.mean_squared_error
    mean_squared_logarithmic_error = _library_keras_losses.mean_squared_logarithmic_error
    mse = _library_keras_losses.mean_squared_error
    msle = _library_keras_losses.mean_squared_logarithmic_error
    poisson = _library_keras_losses.poisson
    serialize = _library_keras_by_name.serialize
    sparse_categorical_accuracy = _library_keras_losses.sparse_categorical_accuracy
    sparse_categorical_crossentropy = _library_keras_losses.sparse_categorical_crossentropy
    sparse_top_k_categorical_accuracy = _library_keras_losses.sparse_top_k_categorical_accuracy
    squared_hinge = _library_keras_losses.squared_hinge
    top_k_categorical_accuracy = _library_keras_losses.top_k_categorical_accuracy

class _tf_keras_models:
    Model = _library_keras_models.Model
    Sequential = _library_keras_models.Sequential
    clone_model = _library_keras_models.clone_model
    load_model = _library_keras_hdf5.load_model
    model_from_config = _library_keras_by_name.layer
    model_from_json = _library_keras_models.model_from_json
    model_from_yaml = _library_keras_models.model_from_yaml
    save_model = _library_keras_models.save_model

class _tf_keras_optimizers_schedules:
    ExponentialDecay = _library_keras_schedules.ExponentialDecay
    InverseTimeDecay = _library_keras_schedules.InverseTimeDecay
    LearningRateSchedule = _library_keras_schedules.LearningRateSchedule
    PiecewiseConstantDecay = _library_keras_schedules.PiecewiseConstantDecay
    PolynomialDecay = _library_keras_schedules.PolynomialDecay
    deserialize = _library_keras_by_name.schedule
    serialize = _library_keras_by_name.serialize

class _tf_keras_optimizers:
    Adadelta = _library_keras_optimizers.Adadelta
    Adagrad = _library_keras_optimizers.Adagrad
    Adam = _library_keras_optimizers.Adam
    Adamax = _library_keras_optimizers.Adamax
    Ftrl = _library_keras_optimizers.Ftrl
    Nadam = _library_keras_optimizers.Nadam
    Optimizer = _library_keras_optimizer.Optimizer
    RMSprop = _library_keras_optimizers.RMSprop
    SGD = _library_keras_optimizers.SGD
    deserialize = _library_keras_by_name.optimizer
    get = _library_keras_by_name.optimizer
    schedules = _tf_keras_optimizers_schedules
    serialize = _library_keras_by_name.serialize

class _tf_keras_preprocessing_image:
    DirectoryIterator = _keras_preprocessing_image.DirectoryIterator
    ImageDataGenerator = _api_keras_packages.ImageDataGenerator
    Iterator = _keras_preprocessing_image.Iterator
    NumpyArrayIterator = _keras_preprocessing_image.NumpyArrayIterator
    apply_affine_transform = _keras_preprocessing_image.apply_affine_transform
    apply_brightness_shift = _keras_preprocessing_image.apply_brightness_shift
    apply_channel_shift = _keras_preprocessing_image.apply_channel_shift
    array_to_img = _api_keras_packages.array_to_img
    img_to_array = _api_keras_packages.img_to_array
    load_img = _keras_preprocessing_image.load_img
    random_brightness = _keras_preprocessing_image.random_brightness
    random_channel_shift = _keras_preprocessing_image.random_channel_shift
    random_rotation = _keras_preprocessing_image.random_rotation
    random_shear = _keras_preprocessing_image.random_shear
    random_shift = _keras_preprocessing_image.random_shift
    random_zoom = _keras_preprocessing_image.random_zoom
    save_img = _api_keras_packages.save_img

class _tf_keras_preprocessing_sequence:
    TimeseriesGenerator = _api_keras_packages.TimeseriesGenerator
    make_sampling_table = _keras_preprocessing_sequence.make_sampling_table
    pad_sequences = _library_keras_preprocessing.pad_sequences
    skipgrams = _keras_preprocessing_sequence.skipgrams

class _tf_keras_preprocessing_text:
    Tokenizer = _keras_preprocessing_text.Tokenizer
    hashing_trick = _keras_preprocessing_text.hashing_trick
    one_hot = _keras_preprocessing_text.one_hot
    text_to_word_sequence = _keras_preprocessing_text.text_to_word_sequence
    tokenizer_from_json = _keras_preprocessing_text.tokenizer_from_json

class _tf_keras_preprocessing:
    image = _tf_keras_preprocessing_image
    sequence = _tf_keras_preprocessing_sequence
    text = _tf_keras_preprocessing_text

class _tf_keras_regularizers:
    L1L2 = _library_keras_regularizers.L1L2
    Regularizer = _library_keras_regularizers.Regularizer
    deserialize = _library_keras_by_name.regularizer
    get = _library_keras_by_name.regularizer
    l1 = _library_keras_regularizers.l1
    l1_l2 = _library_keras_regularizers.l1_l2
    l2 = _library_keras_regularizers.l2
    serialize = _library_keras_by_name.serialize

class _tf_keras_utils:
    CustomObjectScope = _library_keras_by_name.CustomObjectScope
    GeneratorEnqueuer = _library_keras_batches.GeneratorEnqueuer
    OrderedEnqueuer = _library_keras_batches.OrderedEnqueuer
    Progbar = _library_keras_progress.Progbar
    Sequence = _library_keras_batches.Sequence
    SequenceEnqueuer = _library_keras_batches.SequenceEnqueuer
    custom_object_scope = _library_keras_by_name.CustomObjectScope
    deserialize_keras_object = _library_keras_by_name.deserialize_keras_object
    get_custom_objects = _library_keras_by_name.get_custom_objects
    get_file = _library_keras_files.get_file
    get_source_inputs = _library_keras_network.get_source_inputs
    normalize = _library_keras_preprocessing.normalize
    serialize_keras_object = _library_keras_by_name.serialize
    to_categorical = _library_keras_preprocessing.to_categorical

class _tf_keras_wrappers_scikit_learn:
    KerasClassifier = _library_keras_scikit_learn.KerasClassifier
    KerasRegressor = _library_keras_scikit_learn.KerasRegressor

class _tf_keras_wrappers:
    scikit_learn = _tf_keras_wrappers_scikit_learn

class _tf_contrib_keras_api_keras:
    Input = _library_keras_network.Input
    Model = _library_keras_models.Model
    Sequential = _library_keras_models.Sequential
    activations = _tf_keras_activations
    applications = _tf_keras_applications
    backend = _tf_keras_backend
    callbacks = _tf_keras_callbacks
    constraints = _tf_keras_constraints
    datasets = _tf_keras_datasets
    estimator = _tf_keras_estimator
    experimental = _tf_keras_experimental
    initializers = _tf_keras_initializers
    layers = _tf_keras_layers
    losses = _tf_keras_losses
    metrics = _tf_keras_metrics
    models = _tf_keras_models
    optimizers = _tf_keras_optimizers
    preprocessing = _tf_keras_preprocessing
    regularizers = _tf_keras_regularizers
    utils = _tf_keras_utils
    wrappers = _tf_keras_wrappers

class _tf_contrib_keras_api:
    keras = _tf_contrib_keras_api_keras

class _tf_contrib_keras_backend:
    abs = _ops_math_elementwise.abs_
    all = _library_keras_backend.all_
    any = _library_keras_backend.any_
    arange = _library_keras_backend.arange
    argmax = _library_keras_backend.argmax
    argmin = _library_keras_backend.argmin
    backend = _library_keras_backend.backend
    batch_dot = _library_keras_backend.batch_dot
    batch_flatten = _library_keras_backend.batch_flatten
    batch_get_value = _library_keras_backend.batch_get_value
    batch_normalization = _library_keras_backend_nn.batch_normalization
    batch_set_value = _library_keras_backend.batch_set_value
    bias_add = _library_keras_backend_nn.bias_add
    binary_crossentropy = _library_keras_losses.binary_entropies
    cast = _ops_math_elementwise.cast
    cast_to_floatx = _library_keras_backend.cast_to_floatx
    categorical_crossentropy = _library_keras_losses.categorical_entropies
    clear_session = _library_keras_phase.clear_session
    clip = _library_keras_backend.clip
    concatenate = _library_keras_backend.concatenate
    constant = _library_keras_backend.constant
    conv1d = _library_keras_backend_nn.conv1d
    conv2d = _library_keras_backend_nn.conv2d
    conv2d_transpose = _library_keras_backend_nn.conv2d_transpose
    conv3d = _library_keras_backend_nn.conv3d
    cos = _ops_math_elementwise.cos
    count_params = _library_keras_backend.count_params
    ctc_batch_cost = _library_keras_backend_nn.ctc_batch_cost
    ctc_decode = _library_keras_backend_nn.ctc_decode
    ctc_label_dense_to_sparse = _library_keras_backend_nn.ctc_label_dense_to_sparse
    cumprod = _ops_math_reductions.cumprod
    cumsum = _ops_math_reductions.cumsum
    dot = _library_keras_backend.dot
    dropout = _library_keras_backend.dropout
    dtype = _library_keras_backend.dtype
    elu = _library_keras_activations.elu
    epsilon = _library_keras_settings.epsilon
    equal = _ops_math_elementwise.equal
    eval = _library_keras_backend.get_value
    exp = _ops_math_elementwise.exp
    expand_dims = _library_keras_backend.expand_dims
    eye = _library_keras_backend.eye
    flatten = _library_keras_backend.flatten
    floatx = _library_keras_settings.floatx
    foldl = _library_keras_backend.foldl
    foldr = _library_keras_backend.foldr
    function = _library_keras_backend.function
    gather = _ops_arrays_gathering.gather
    get_session = _library_keras_phase.get_session
    get_uid = _library_keras_backend.get_uid
    get_value = _library_keras_backend.get_value
    gradients = _ops_derivatives_gradients.gradients
    greater = _ops_math_elementwise.greater
    greater_equal = _ops_math_elementwise.greater_equal
    hard_sigmoid = _library_keras_activations.hard_sigmoid
    image_data_format = _library_keras_settings.image_data_format
    in_test_phase = _library_keras_backend.in_test_phase
    in_top_k = _ops_nn_ranking.in_top_k
    in_train_phase = _library_keras_backend.in_train_phase
    int_shape = _library_keras_engine.int_shape
    is_keras_tensor = _library_keras_backend.is_keras_tensor
    is_sparse = _ops_sparsity_sparse.is_sparse
    l2_normalize = _ops_nn_normalization.l2_normalize
    learning_phase = _library_keras_phase.learning_phase
    learning_phase_scope = _library_keras_phase.learning_phase_scope
    less = _ops_math_elementwise.less
    less_equal = _ops_math_elementwise.less_equal
    local_conv1d = _library_keras_local.local_conv1d
    local_conv2d = _library_keras_local.local_conv2d
    log = _ops_math_elementwise.log
    manual_variable_initialization = _library_private_keras.manual_variable_initialization
    map_fn = _library_keras_backend.map_fn
    max = _ops_math_reductions.reduce_max
    maximum = _ops_math_elementwise.maximum
    mean = _library_keras_backend.mean
    min = _ops_math_reductions.reduce_min
    minimum = _ops_math_elementwise.minimum
    moving_average_update = _library_keras_backend.moving_average_update
    name_scope = _graph_scopes.name_scope
    ndim = _library_keras_backend.ndim
    normalize_batch_in_training = _library_keras_backend_nn.normalize_batch_in_training
    not_equal = _ops_math_elementwise.not_equal
    one_hot = _library_keras_backend.one_hot
    ones = _library_keras_backend.ones
    ones_like = _ops_arrays_sources.ones_like
    permute_dimensions = _ops_arrays_shaping.transpose
    placeholder = _library_keras_backend.placeholder
    pool2d = _library_keras_backend_nn.pool2d
    pool3d = _library_keras_backend_nn.pool3d
    pow = _ops_math_elementwise.pow_
    print_tensor = _library_keras_backend.print_tensor
    prod = _ops_math_reductions.reduce_prod
    random_binomial = _library_keras_backend.random_binomial
    random_normal = _library_keras_backend.random_normal
    random_normal_variable = _library_keras_backend.random_normal_variable
    random_uniform = _library_keras_backend.random_uniform
    random_uniform_variable = _library_keras_backend.random_uniform_variable
    relu = _library_keras_activations.relu
    repeat = _library_keras_reshaping.repeat
    repeat_elements = _library_keras_reshaping.repeat_elements
    reset_uids = _library_private_keras.reset_uids
    reshape = _ops_arrays_shaping.reshape
    resize_images = _library_keras_backend_nn.resize_images
    resize_volumes = _library_keras_backend_nn.resize_volumes
    reverse = _library_keras_backend.reverse
    rnn = _library_private_keras.rnn
    round = _ops_math_elementwise.round_
    separable_conv2d = _library_keras_backend_nn.separable_conv2d
    set_epsilon = _library_keras_settings.set_epsilon
    set_floatx = _library_keras_settings.set_floatx
    set_image_data_format = _library_keras_settings.set_image_data_format
    set_learning_phase = _library_keras_phase.set_learning_phase
    set_session = _library_keras_phase.set_session
    set_value = _library_keras_backend.set_value
    shape = _ops_arrays_shaping.shape
    sigmoid = _library_keras_activations.sigmoid
    sign = _ops_math_elementwise.sign
    sin = _ops_math_elementwise.sin
    softmax = _library_keras_backend.softmax
    softplus = _library_keras_activations.softplus
    softsign = _library_keras_activations.softsign
    sparse_categorical_crossentropy = _library_keras_losses.sparse_entropies
    spatial_2d_padding = _library_keras_backend_nn.spatial_2d_padding
    spatial_3d_padding = _library_keras_backend_nn.spatial_3d_padding
    sqrt = _library_keras_backend.sqrt
    square = _ops_math_elementwise.square
    squeeze = _ops_arrays_shaping.squeeze
    stack = _ops_arrays_joining.stack
    std = _library_keras_backend.std
    stop_gradient = _ops_control_ordering.stop_gradient
    sum = _ops_math_reductions.reduce_sum
    switch = _library_keras_backend.switch
    tanh = _library_keras_activations.tanh
    temporal_padding = _library_keras_backend_nn.temporal_padding
    tile = _library_keras_backend.tile
    to_dense = _library_keras_backend.to_dense
    transpose = _ops_arrays_shaping.transpose
    truncated_normal = _library_keras_backend.truncated_normal
    update = _ops_variables_state.assign
    update_add = _ops_variables_state.assign_add
    update_sub = _ops_variables_state.assign_sub
    var = _library_keras_backend.var
    variable = _library_keras_backend.variable
    zeros = _library_keras_backend.zeros
    zeros_like = _ops_arrays_sources.zeros_like

class _tf_contrib_keras_layers:
    AbstractRNNCell = _library_keras_engine.KerasLayer
    Activation = _library_keras_activations.Activation
    ActivityRegularization = _library_keras_core.ActivityRegularization
    Add = _library_keras_merge.Add
    AdditiveAttention = _library_keras_attention.AdditiveAttention
    AlphaDropout = _library_keras_noise.AlphaDropout
    Attention = _library_keras_attention.Attention
    Average = _library_keras_merge.Average
    AveragePooling1D = _library_keras_pooling.AveragePooling1D
    AveragePooling2D = _library_keras_pooling.AveragePooling2D
    AveragePooling3D = _library_keras_pooling.AveragePooling3D
    AvgPool1D = _library_keras_pooling.AveragePooling1D
    AvgPool2D = _library_keras_pooling.AveragePooling2D
    AvgPool3D = _library_keras_pooling.AveragePooling3D
    BatchNormalization = _library_keras_normalization.BatchNormalization
    Bidirectional = _library_keras_recurrent.Bidirectional
    Concatenate = _library_keras_merge.Concatenate
    Conv1D = _library_keras_convolution.Conv1D
    Conv2D = _library_keras_convolution.Conv2D
    Conv2DTranspose = _library_keras_convolution.Conv2DTranspose
    Conv3D = _library_keras_convolution.Conv3D
    Conv3DTranspose = _library_keras_convolution.Conv3DTranspose
    ConvLSTM2D = _library_keras_conv_lstm.ConvLSTM2D
    Convolution1D = _library_keras_convolution.Conv1D
    Convolution2D = _library_keras_convolution.Conv2D
    Convolution2DTranspose = _library_keras_convolution.Conv2DTranspose
    Convolution3D = _library_keras_convolution.Conv3D
    Convolution3DTranspose = _library_keras_convolution.Conv3DTranspose
    Cropping1D = _library_keras_reshaping.Cropping1D
    Cropping2D = _library_keras_reshaping.Cropping2D
    Cropping3D = _library_keras_reshaping.Cropping3D
    CuDNNGRU = _library_keras_cudnn.CuDNNGRU
    CuDNNLSTM = _library_keras_cudnn.CuDNNLSTM
    Dense = _library_keras_core.Dense
    DenseFeatures = _library_keras_features.DenseFeatures
    DepthwiseConv2D = _library_keras_convolution.DepthwiseConv2D
    Dot = _library_keras_merge.Dot
    Dropout = _library_keras_noise.Dropout
    ELU = _library_keras_activations.ELU
    Embedding = _library_keras_core.Embedding
    Flatten = _library_keras_reshaping.Flatten
    GRU = _library_keras_recurrent.GRU
    GRUCell = _library_keras_cells.GRUCell
    GaussianDropout = _library_keras_noise.GaussianDropout
    GaussianNoise = _library_keras_noise.GaussianNoise
    GlobalAveragePooling1D = _library_keras_pooling.GlobalAveragePooling1D
    GlobalAveragePooling2D = _library_keras_pooling.GlobalAveragePooling2D
    GlobalAveragePooling3D = _library_keras_pooling.GlobalAveragePooling3D
    GlobalAvgPool1D = _library_keras_pooling.GlobalAveragePooling1D
    GlobalAvgPool2D = _library_keras_pooling.GlobalAveragePooling2D
    GlobalAvgPool3D = _library_keras_pooling.GlobalAveragePooling3D
    GlobalMaxPool1D = _library_keras_pooling.GlobalMaxPooling1D
    GlobalMaxPool2D = _library_keras_pooling.GlobalMaxPooling2D
    GlobalMaxPool3D = _library_keras_pooling.GlobalMaxPooling3D
    GlobalMaxPooling1D = _library_keras_pooling.GlobalMaxPooling1D
    GlobalMaxPooling2D = _library_keras_pooling.GlobalMaxPooling2D
    GlobalMaxPooling3D = _library_keras_pooling.GlobalMaxPooling3D
    Input = _library_keras_network.Input
    InputLayer = _library_keras_network.InputLayer
    InputSpec = _library_keras_spec.InputSpec
    LSTM = _library_keras_recurrent.LSTM
    LSTMCell = _library_keras_cells.LSTMCell
    Lambda = _library_keras_core.Lambda
    Layer = _library_keras_engine.KerasLayer
    LayerNormalization = _library_keras_normalization.LayerNormalization
    LeakyReLU = _library_keras_activations.LeakyReLU
    LocallyConnected1D = _library_keras_local.LocallyConnected1D
    LocallyConnected2D = _library_keras_local.LocallyConnected2D
    Masking = _library_keras_core.Masking
    MaxPool1D = _library_keras_pooling.MaxPooling1D
    MaxPool2D = _library_keras_pooling.MaxPooling2D
    MaxPool3D = _library_keras_pooling.MaxPooling3D
    MaxPooling1D = _library_keras_pooling.MaxPooling1D
    MaxPooling2D = _library_keras_pooling.MaxPooling2D
    MaxPooling3D = _library_keras_pooling.MaxPooling3D
    Maximum = _library_keras_merge.Maximum
    Minimum = _library_keras_merge.Minimum
    Multiply = _library_keras_merge.Multiply
    PReLU = _library_keras_activations.PReLU
    Permute = _library_keras_reshaping.Permute
    RNN = _library_keras_recurrent.RNN
    ReLU = _library_keras_activations.ReLU
    RepeatVector = _library_keras_reshaping.RepeatVector
    Reshape = _library_keras_reshaping.Reshape
    SeparableConv1D = _library_keras_convolution.SeparableConv1D
    SeparableConv2D = _library_keras_convolution.SeparableConv2D
    SeparableConvolution1D = _library_keras_convolution.SeparableConv1D
    SeparableConvolution2D = _library_keras_convolution.SeparableConv2D
    SimpleRNN = _library_keras_recurrent.SimpleRNN
    SimpleRNNCell = _library_keras_cells.SimpleRNNCell
    Softmax = _library_keras_activations.Softmax
    SpatialDropout1D = _library_keras_noise.SpatialDropout1D
    SpatialDropout2D = _library_keras_noise.SpatialDropout2D
    SpatialDropout3D = _library_keras_noise.SpatialDropout3D
    StackedRNNCells = _library_keras_cells.StackedRNNCells
    Subtract = _library_keras_merge.Subtract
    ThresholdedReLU = _library_keras_activations.ThresholdedReLU
    TimeDistributed = _library_keras_recurrent.TimeDistributed
    UpSampling1D = _library_keras_reshaping.UpSampling1D
    UpSampling2D = _library_keras_reshaping.UpSampling2D
    UpSampling3D = _library_keras_reshaping.UpSampling3D
    Wrapper = _library_keras_recurrent.Wrapper
    ZeroPadding1D = _library_keras_reshaping.ZeroPadding1D
    ZeroPadding2D = _library_keras_reshaping.ZeroPadding2D
    ZeroPadding3D = _library_keras_reshaping.ZeroPadding3D
    add = _library_keras_merge.add
    average = _library_keras_merge.average
    concatenate = _library_keras_merge.concatenate
    deserialize = _library_keras_by_name.layer
    dot = _library_keras_merge.dot
    maximum = _library_keras_merge.maximum
    minimum = _library_keras_merge.minimum
    multiply = _library_keras_merge.multiply
    serialize = _library_keras_by_name.serialize
    subtract = _library_keras_merge.subtract

class _tf_contrib_keras_models:
    Model = _library_keras_models.Model
    Sequential = _library_keras_models.Sequential
    clone_model = _library_keras_models.clone_model
    load_model = _library_keras_hdf5.load_model
    model_from_config = _library_keras_by_name.layer
    model_from_json = _library_keras_models.model_from_json
    model_from_yaml = _library_keras_models.model_from_yaml
    save_model = _library_keras_models.save_model

class _tf_contrib_keras:
    Input = _library_keras_network.Input
    Model = _library_keras_models.Model
    Sequential = _library_keras_models.Sequential
    activations = _tf_keras_activations
    api = _tf_contrib_keras_api
    applications = _tf_keras_applications
    backend = _tf_contrib_keras_backend
    callbacks = _tf_keras_callbacks
    constraints = _tf_keras_constraints
    datasets = _tf_keras_datasets
    estimator = _tf_keras_estimator
    experimental = _tf_keras_experimental
    initializers = _tf_keras_initializers
    layers = _tf_contrib_keras_layers
    losses = _tf_keras_losses
    metrics = _tf_keras_metrics
    models = _tf_contrib_keras_models
    optimizers = _tf_keras_optimizers
    preprocessing = _tf_keras_preprocessing
    regularizers = _tf_keras_regularizers
    utils = _tf_keras_utils
    wrappers = _tf_keras_wrappers

class _tf_contrib_layers_summaries:
    OPTIMIZER_CLS_NAMES = _library_contrib_slim_optimize.OPTIMIZER_CLS_NAMES
    OPTIMIZER_SUMMARIES = _library_contrib_slim_optimize.OPTIMIZER_SUMMARIES
    apply_regularization = _library_contrib_slim_regularizers.apply_regularization
    avg_pool2d = _library_contrib_slim_layers.avg_pool2d
    avg_pool3d = _library_contrib_slim_layers.avg_pool3d
    batch_norm = _library_contrib_slim_normalization.batch_norm
    bias_add = _library_contrib_slim_weighted.bias_add
    bucketized_column = _library_columns_dense.BucketizedColumn
    conv1d = _library_contrib_slim_weighted.convolution1d
    conv2d = _library_contrib_slim_weighted.convolution2d
    conv2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    conv3d = _library_contrib_slim_weighted.convolution3d
    conv3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    convolution = _library_contrib_slim_weighted.convolution
    convolution1d = _library_contrib_slim_weighted.convolution1d
    convolution2d = _library_contrib_slim_weighted.convolution2d
    convolution2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    convolution3d = _library_contrib_slim_weighted.convolution3d
    convolution3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    dense_to_sparse = _library_contrib_slim_layers.dense_to_sparse
    dropout = _library_contrib_slim_layers.dropout
    elu = _library_contrib_slim_weighted.elu
    embed_sequence = _library_contrib_slim_layers.embed_sequence
    embedding_column = _library_columns_dense.EmbeddingColumn
    embedding_lookup_unique = _library_nn_embedding.embedding_lookup
    feature_column = _tf_contrib_layers_feature_column
    flatten = _library_contrib_slim_layers.flatten
    fully_connected = _library_contrib_slim_weighted.fully_connected
    group_norm = _library_contrib_slim_normalization.group_norm
    instance_norm = _library_contrib_slim_normalization.instance_norm
    l1_l2_regularizer = _library_contrib_slim_regularizers.l1_l2_regularizer
    l1_regularizer = _library_contrib_slim_regularizers.l1_regularizer
    l2_regularizer = _library_contrib_slim_regularizers.l2_regularizer
    layer_norm = _library_contrib_slim_normalization.layer_norm
    linear = _library_contrib_slim_weighted.linear
    max_pool2d = _library_contrib_slim_layers.max_pool2d
    max_pool3d = _library_contrib_slim_layers.max_pool3d
    maxout = _library_contrib_slim_layers.maxout
    one_hot_column = _library_columns_dense.IndicatorColumn
    one_hot_encoding = _library_contrib_slim_layers.one_hot_encoding
    optimize_loss = _library_contrib_slim_optimize.optimize_loss
    pool = _library_contrib_slim_layers.pool
    real_valued_column = _library_estimator_learn_canned.real_valued_column
    relu = _library_contrib_slim_weighted.relu
    relu6 = _library_contrib_slim_weighted.relu6
    repeat = _library_contrib_slim_layers.repeat
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    scale_gradient = _library_contrib_slim_layers.scale_gradient
    separable_conv2d = _library_contrib_slim_weighted.separable_convolution2d
    separable_convolution2d = _library_contrib_slim_weighted.separable_convolution2d
    softmax = _library_contrib_slim_layers.softmax
    sparse_column_with_hash_bucket = _library_estimator_learn_canned.sparse_column_with_hash_bucket
    sparse_column_with_keys = _library_estimator_learn_canned.sparse_column_with_keys
    stack = _library_contrib_slim_layers.stack
    sum_regularizer = _library_contrib_slim_regularizers.sum_regularizer
    summaries = _tf_contrib_layers_summaries
    summarize_activation = _library_contrib_slim_summaries.summarize_activation
    summarize_activations = _library_contrib_slim_summaries.summarize_activations
    summarize_biases = _library_contrib_slim_summaries.summarize_biases
    summarize_collection = _library_contrib_slim_summaries.summarize_collection
    summarize_tensor = _library_contrib_slim_summaries.summarize_tensor
    summarize_tensors = _library_contrib_slim_summaries.summarize_tensors
    summarize_variables = _library_contrib_slim_summaries.summarize_variables
    summarize_weights = _library_contrib_slim_summaries.summarize_weights
    unit_norm = _library_contrib_slim_normalization.unit_norm
    variance_scaling_initializer = _library_contrib_slim_initializers.variance_scaling_initializer
    xavier_initializer = _library_contrib_slim_initializers.xavier_initializer
    xavier_initializer_conv2d = _library_contrib_slim_initializers.xavier_initializer

class _tf_contrib_layers_feature_column:
    OPTIMIZER_CLS_NAMES = _library_contrib_slim_optimize.OPTIMIZER_CLS_NAMES
    OPTIMIZER_SUMMARIES = _library_contrib_slim_optimize.OPTIMIZER_SUMMARIES
    apply_regularization = _library_contrib_slim_regularizers.apply_regularization
    avg_pool2d = _library_contrib_slim_layers.avg_pool2d
    avg_pool3d = _library_contrib_slim_layers.avg_pool3d
    batch_norm = _library_contrib_slim_normalization.batch_norm
    bias_add = _library_contrib_slim_weighted.bias_add
    bucketized_column = _library_columns_dense.BucketizedColumn
    conv1d = _library_contrib_slim_weighted.convolution1d
    conv2d = _library_contrib_slim_weighted.convolution2d
    conv2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    conv3d = _library_contrib_slim_weighted.convolution3d
    conv3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    convolution = _library_contrib_slim_weighted.convolution
    convolution1d = _library_contrib_slim_weighted.convolution1d
    convolution2d = _library_contrib_slim_weighted.convolution2d
    convolution2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    convolution3d = _library_contrib_slim_weighted.convolution3d
    convolution3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    dense_to_sparse = _library_contrib_slim_layers.dense_to_sparse
    dropout = _library_contrib_slim_layers.dropout
    elu = _library_contrib_slim_weighted.elu
    embed_sequence = _library_contrib_slim_layers.embed_sequence
    embedding_column = _library_columns_dense.EmbeddingColumn
    embedding_lookup_unique = _library_nn_embedding.embedding_lookup
    feature_column = _tf_contrib_layers_feature_column
    flatten = _library_contrib_slim_layers.flatten
    fully_connected = _library_contrib_slim_weighted.fully_connected
    group_norm = _library_contrib_slim_normalization.group_norm
    instance_norm = _library_contrib_slim_normalization.instance_norm
    l1_l2_regularizer = _library_contrib_slim_regularizers.l1_l2_regularizer
    l1_regularizer = _library_contrib_slim_regularizers.l1_regularizer
    l2_regularizer = _library_contrib_slim_regularizers.l2_regularizer
    layer_norm = _library_contrib_slim_normalization.layer_norm
    linear = _library_contrib_slim_weighted.linear
    max_pool2d = _library_contrib_slim_layers.max_pool2d
    max_pool3d = _library_contrib_slim_layers.max_pool3d
    maxout = _library_contrib_slim_layers.maxout
    one_hot_column = _library_columns_dense.IndicatorColumn
    one_hot_encoding = _library_contrib_slim_layers.one_hot_encoding
    optimize_loss = _library_contrib_slim_optimize.optimize_loss
    pool = _library_contrib_slim_layers.pool
    real_valued_column = _library_estimator_learn_canned.real_valued_column
    relu = _library_contrib_slim_weighted.relu
    relu6 = _library_contrib_slim_weighted.relu6
    repeat = _library_contrib_slim_layers.repeat
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    scale_gradient = _library_contrib_slim_layers.scale_gradient
    separable_conv2d = _library_contrib_slim_weighted.separable_convolution2d
    separable_convolution2d = _library_contrib_slim_weighted.separable_convolution2d
    softmax = _library_contrib_slim_layers.softmax
    sparse_column_with_hash_bucket = _library_estimator_learn_canned.sparse_column_with_hash_bucket
    sparse_column_with_keys = _library_estimator_learn_canned.sparse_column_with_keys
    stack = _library_contrib_slim_layers.stack
    sum_regularizer = _library_contrib_slim_regularizers.sum_regularizer
    summaries = _tf_contrib_layers_summaries
    summarize_activation = _library_contrib_slim_summaries.summarize_activation
    summarize_activations = _library_contrib_slim_summaries.summarize_activations
    summarize_biases = _library_contrib_slim_summaries.summarize_biases
    summarize_collection = _library_contrib_slim_summaries.summarize_collection
    summarize_tensor = _library_contrib_slim_summaries.summarize_tensor
    summarize_tensors = _library_contrib_slim_summaries.summarize_tensors
    summarize_variables = _library_contrib_slim_summaries.summarize_variables
    summarize_weights = _library_contrib_slim_summaries.summarize_weights
    unit_norm = _library_contrib_slim_normalization.unit_norm
    variance_scaling_initializer = _library_contrib_slim_initializers.variance_scaling_initializer
    xavier_initializer = _library_contrib_slim_initializers.xavier_initializer
    xavier_initializer_conv2d = _library_contrib_slim_initializers.xavier_initializer

class _tf_contrib_layers:
    OPTIMIZER_CLS_NAMES = _library_contrib_slim_optimize.OPTIMIZER_CLS_NAMES
    OPTIMIZER_SUMMARIES = _library_contrib_slim_optimize.OPTIMIZER_SUMMARIES
    apply_regularization = _library_contrib_slim_regularizers.apply_regularization
    avg_pool2d = _library_contrib_slim_layers.avg_pool2d
    avg_pool3d = _library_contrib_slim_layers.avg_pool3d
    batch_norm = _library_contrib_slim_normalization.batch_norm
    bias_add = _library_contrib_slim_weighted.bias_add
    bucketized_column = _library_columns_dense.BucketizedColumn
    conv1d = _library_contrib_slim_weighted.convolution1d
    conv2d = _library_contrib_slim_weighted.convolution2d
    conv2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    conv3d = _library_contrib_slim_weighted.convolution3d
    conv3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    convolution = _library_contrib_slim_weighted.convolution
    convolution1d = _library_contrib_slim_weighted.convolution1d
    convolution2d = _library_contrib_slim_weighted.convolution2d
    convolution2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    convolution3d = _library_contrib_slim_weighted.convolution3d
    convolution3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    dense_to_sparse = _library_contrib_slim_layers.dense_to_sparse
    dropout = _library_contrib_slim_layers.dropout
    elu = _library_contrib_slim_weighted.elu
    embed_sequence = _library_contrib_slim_layers.embed_sequence
    embedding_column = _library_columns_dense.EmbeddingColumn
    embedding_lookup_unique = _library_nn_embedding.embedding_lookup
    feature_column = _tf_contrib_layers_feature_column
    flatten = _library_contrib_slim_layers.flatten
    fully_connected = _library_contrib_slim_weighted.fully_connected
    group_norm = _library_contrib_slim_normalization.group_norm
    instance_norm = _library_contrib_slim_normalization.instance_norm
    l1_l2_regularizer = _library_contrib_slim_regularizers.l1_l2_regularizer
    l1_regularizer = _library_contrib_slim_regularizers.l1_regularizer
    l2_regularizer = _library_contrib_slim_regularizers.l2_regularizer
    layer_norm = _library_contrib_slim_normalization.layer_norm
    linear = _library_contrib_slim_weighted.linear
    max_pool2d = _library_contrib_slim_layers.max_pool2d
    max_pool3d = _library_contrib_slim_layers.max_pool3d
    maxout = _library_contrib_slim_layers.maxout
    one_hot_column = _library_columns_dense.IndicatorColumn
    one_hot_encoding = _library_contrib_slim_layers.one_hot_encoding
    optimize_loss = _library_contrib_slim_optimize.optimize_loss
    pool = _library_contrib_slim_layers.pool
    real_valued_column = _library_estimator_learn_canned.real_valued_column
    relu = _library_contrib_slim_weighted.relu
    relu6 = _library_contrib_slim_weighted.relu6
    repeat = _library_contrib_slim_layers.repeat
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    scale_gradient = _library_contrib_slim_layers.scale_gradient
    separable_conv2d = _library_contrib_slim_weighted.separable_convolution2d
    separable_convolution2d = _library_contrib_slim_weighted.separable_convolution2d
    softmax = _library_contrib_slim_layers.softmax
    sparse_column_with_hash_bucket = _library_estimator_learn_canned.sparse_column_with_hash_bucket
    sparse_column_with_keys = _library_estimator_learn_canned.sparse_column_with_keys
    stack = _library_contrib_slim_layers.stack
    sum_regularizer = _library_contrib_slim_regularizers.sum_regularizer
    summaries = _tf_contrib_layers_summaries
    summarize_activation = _library_contrib_slim_summaries.summarize_activation
    summarize_activations = _library_contrib_slim_summaries.summarize_activations
    summarize_biases = _library_contrib_slim_summaries.summarize_biases
    summarize_collection = _library_contrib_slim_summaries.summarize_collection
    summarize_tensor = _library_contrib_slim_summaries.summarize_tensor
    summarize_tensors = _library_contrib_slim_summaries.summarize_tensors
    summarize_variables = _library_contrib_slim_summaries.summarize_variables
    summarize_weights = _library_contrib_slim_summaries.summarize_weights
    unit_norm = _library_contrib_slim_normalization.unit_norm
    variance_scaling_initializer = _library_contrib_slim_initializers.variance_scaling_initializer
    xavier_initializer = _library_contrib_slim_initializers.xavier_initializer
    xavier_initializer_conv2d = _library_contrib_slim_initializers.xavier_initializer

class _tf_contrib_learn_datasets_base:
    Dataset = _library_learn_mnist.Dataset
    Datasets = _library_learn_mnist.Datasets
    load_csv_with_header = _library_learn_tables.load_csv_with_header
    load_csv_without_header = _library_learn_tables.load_csv_without_header
    maybe_download = _library_learn_downloads.maybe_download

class _tf_contrib_learn_datasets_mnist:
    DEFAULT_SOURCE_URL = _library_learn_mnist.DEFAULT_SOURCE_URL
    DataSet = _library_learn_mnist.DataSet
    dense_to_one_hot = _library_learn_mnist.dense_to_one_hot
    extract_images = _library_learn_mnist.extract_images
    extract_labels = _library_learn_mnist.extract_labels
    load_mnist = _library_learn_mnist.load_mnist
    read_data_sets = _library_learn_mnist.read_data_sets

class _tf_contrib_learn_datasets:
    base = _tf_contrib_learn_datasets_base
    load_dataset = _library_learn_mnist.load_dataset
    mnist = _tf_contrib_learn_datasets_mnist

class _tf_contrib_learn_preprocessing_text:
    CategoricalVocabulary = _library_learn_vocabulary.CategoricalVocabulary
    VocabularyProcessor = _library_learn_vocabulary.VocabularyProcessor
    categorical_vocabulary = _tf_contrib_learn_preprocessing_categorical_vocabulary
    text = _tf_contrib_learn_preprocessing_text
    tokenizer = _library_learn_vocabulary.tokenizer

class _tf_contrib_learn_preprocessing_categorical_vocabulary:
    CategoricalVocabulary = _library_learn_vocabulary.CategoricalVocabulary
    VocabularyProcessor = _library_learn_vocabulary.VocabularyProcessor
    categorical_vocabulary = _tf_contrib_learn_preprocessing_categorical_vocabulary
    text = _tf_contrib_learn_preprocessing_text
    tokenizer = _library_learn_vocabulary.tokenizer

class _tf_contrib_learn_preprocessing:
    CategoricalVocabulary = _library_learn_vocabulary.CategoricalVocabulary
    VocabularyProcessor = _library_learn_vocabulary.VocabularyProcessor
    categorical_vocabulary = _tf_contrib_learn_preprocessing_categorical_vocabulary
    text = _tf_contrib_learn_preprocessing_text
    tokenizer = _library_learn_vocabulary.tokenizer

class _tf_contrib_learn:
    DNNClassifier = _library_estimator_learn_canned.DNNClassifier
    DNNRegressor = _library_estimator_learn_canned.DNNRegressor
    Estimator = _library_estimator_learn.Estimator
    LinearClassifier = _library_estimator_learn_canned.LinearClassifier
    LinearRegressor = _library_estimator_learn_canned.LinearRegressor
    MetricSpec = _library_estimator_learn.MetricSpec
    ModeKeys = _library_estimator_learn.ModeKeys
    ModelFnOps = _library_estimator_learn.ModelFnOps
    RunConfig = _library_estimator_learn.RunConfig
    SKCompat = _library_estimator_learn.SKCompat
    datasets = _tf_contrib_learn_datasets
    infer_real_valued_columns_from_input = _library_estimator_learn_canned.infer_real_valued_columns_from_input
    preprocessing = _tf_contrib_learn_preprocessing

class _tf_contrib_legacy_seq2seq:
    attention_decoder = _library_contrib_seq2seq_legacy.attention_decoder
    basic_rnn_seq2seq = _library_contrib_seq2seq_legacy.basic_rnn_seq2seq
    embedding_attention_decoder = _library_contrib_seq2seq_legacy.embedding_attention_decoder
    embedding_attention_seq2seq = _library_contrib_seq2seq_legacy.embedding_attention_seq2seq
    embedding_rnn_decoder = _library_contrib_seq2seq_legacy.embedding_rnn_decoder
    embedding_rnn_seq2seq = _library_contrib_seq2seq_legacy.embedding_rnn_seq2seq
    embedding_tied_rnn_seq2seq = _library_contrib_seq2seq_legacy.embedding_tied_rnn_seq2seq
    model_with_buckets = _library_contrib_seq2seq_legacy.model_with_buckets
    one2many_rnn_seq2seq = _library_contrib_seq2seq_legacy.one2many_rnn_seq2seq
    rnn_decoder = _library_contrib_seq2seq_legacy.rnn_decoder
    sequence_loss = _library_contrib_seq2seq_losses.legacy_sequence_loss
    sequence_loss_by_example = _library_contrib_seq2seq_losses.sequence_loss_by_example
    tied_rnn_seq2seq = _library_contrib_seq2seq_legacy.tied_rnn_seq2seq

class _tf_contrib_lookup_lookup_ops:
    FastHashSpec = _library_lookup.FastHashSpec
    HashTable = _library_lookup.HashTable
    HasherSpec = _library_lookup.HasherSpec
    IdTableWithHashBuckets = _library_lookup.IdTableWithHashBuckets
    InitializableLookupTableBase = _library_lookup.HashTable
    LookupInterface = _library_lookup.LookupInterface
    MutableDenseHashTable = _library_lookup.DenseHashTable
    MutableHashTable = _library_lookup.MutableHashTable
    StrongHashSpec = _library_lookup.StrongHashSpec
    TableInitializerBase = _library_lookup.TableInitializerBase
    TextFileIdTableInitializer = _library_lookup.TextFileIdTableInitializer
    TextFileStringTableInitializer = _library_lookup.TextFileStringTableInitializer
    index_table_from_file = _library_lookup.index_table_from_file
    index_table_from_tensor = _library_lookup.index_table_from_tensor
    index_to_string = _library_lookup.index_to_string
    index_to_string_table_from_file = _library_lookup.index_to_string_table_from_file
    index_to_string_table_from_tensor = _library_lookup.index_to_string_table_from_tensor
    string_to_index = _library_lookup.string_to_index
    string_to_index_table_from_file = _library_lookup.index_table_from_file
    string_to_index_table_from_tensor = _library_lookup.index_table_from_tensor

class _tf_contrib_lookup:
    FastHashSpec = _library_lookup.FastHashSpec
    HashTable = _library_lookup.HashTable
    HasherSpec = _library_lookup.HasherSpec
    IdTableWithHashBuckets = _library_lookup.IdTableWithHashBuckets
    InitializableLookupTableBase = _library_lookup.HashTable
    KeyValueTensorInitializer = _library_lookup.KeyValueTensorInitializer
    LookupInterface = _library_lookup.LookupInterface
    MutableDenseHashTable = _library_lookup.DenseHashTable
    MutableHashTable = _library_lookup.MutableHashTable
    StaticHashTable = _library_lookup.StaticHashTable
    StaticVocabularyTable = _library_lookup.StaticVocabularyTable
    StrongHashSpec = _library_lookup.StrongHashSpec
    TableInitializerBase = _library_lookup.TableInitializerBase
    TextFileIdTableInitializer = _library_lookup.TextFileIdTableInitializer
    TextFileIndex = _library_lookup.TextFileIndex
    TextFileInitializer = _library_lookup.TextFileInitializer
    TextFileStringTableInitializer = _library_lookup.TextFileStringTableInitializer
    index_table_from_file = _library_lookup.index_table_from_file
    index_table_from_tensor = _library_lookup.index_table_from_tensor
    index_to_string = _library_lookup.index_to_string
    index_to_string_table_from_file = _library_lookup.index_to_string_table_from_file
    index_to_string_table_from_tensor = _library_lookup.index_to_string_table_from_tensor
    lookup_ops = _tf_contrib_lookup_lookup_ops
    string_to_index = _library_lookup.string_to_index
    string_to_index_table_from_file = _library_lookup.index_table_from_file
    string_to_index_table_from_tensor = _library_lookup.index_table_from_tensor

class _tf_contrib_losses_metric_learning:
    contrastive_loss = _library_contrib_slim_metric_learning.contrastive_loss
    triplet_semihard_loss = _library_contrib_slim_metric_learning.triplet_semihard_loss

class _tf_contrib_losses:
    absolute_difference = _library_contrib_slim_losses.absolute_difference
    add_loss = _library_nn_losses.add_loss
    compute_weighted_loss = _library_contrib_slim_losses.compute_weighted_loss
    cosine_distance = _library_contrib_slim_losses.cosine_distance
    get_losses = _library_nn_losses.get_losses
    get_regularization_losses = _library_nn_losses.get_regularization_losses
    get_total_loss = _library_nn_losses.get_total_loss
    hinge_loss = _library_contrib_slim_losses.hinge_loss
    log_loss = _library_contrib_slim_losses.log_loss
    mean_pairwise_squared_error = _library_contrib_slim_losses.mean_pairwise_squared_error
    mean_squared_error = _library_contrib_slim_losses.mean_squared_error
    metric_learning = _tf_contrib_losses_metric_learning
    sigmoid_cross_entropy = _library_contrib_slim_losses.sigmoid_cross_entropy
    softmax_cross_entropy = _library_contrib_slim_losses.softmax_cross_entropy
    sparse_softmax_cross_entropy = _library_contrib_slim_losses.sparse_softmax_cross_entropy

class _tf_contrib_memory_stats:
    BytesInUse = _library_contrib_devices.BytesInUse
    BytesLimit = _library_contrib_devices.BytesLimit
    MaxBytesInUse = _library_contrib_devices.MaxBytesInUse

class _tf_contrib_metrics:
    accuracy = _library_contrib_slim_metrics.accuracy
    aggregate_metric_map = _library_contrib_slim_metrics.aggregate_metric_map
    aggregate_metrics = _library_contrib_slim_metrics.aggregate_metrics
    confusion_matrix = _ops_arrays_grids.confusion_matrix
    count = _library_contrib_slim_metrics.count
    f1_score = _library_metrics_outcomes.f1_score
    set_difference = _ops_sparsity_sets.set_difference
    set_intersection = _ops_sparsity_sets.set_intersection
    set_size = _ops_sparsity_sets.set_size
    set_union = _ops_sparsity_sets.set_union
    streaming_accuracy = _library_contrib_slim_metrics.streaming_accuracy
    streaming_auc = _library_contrib_slim_metrics.streaming_auc
    streaming_covariance = _library_contrib_slim_metrics.streaming_covariance
    streaming_false_negative_rate = _library_contrib_slim_metrics.streaming_false_negative_rate
    streaming_false_negatives = _library_contrib_slim_metrics.streaming_false_negatives
    streaming_false_negatives_at_thresholds = _library_contrib_slim_metrics.streaming_false_negatives_at_thresholds
    streaming_false_positive_rate = _library_contrib_slim_metrics.streaming_false_positive_rate
    streaming_false_positives = _library_contrib_slim_metrics.streaming_false_positives
    streaming_false_positives_at_thresholds = _library_contrib_slim_metrics.streaming_false_positives_at_thresholds
    streaming_mean = _library_metrics_means.mean
    streaming_mean_absolute_error = _library_contrib_slim_metrics.streaming_mean_absolute_error
    streaming_mean_cosine_distance = _library_contrib_slim_metrics.streaming_mean_cosine_distance
    streaming_mean_iou = _library_contrib_slim_metrics.streaming_mean_iou
    streaming_mean_relative_error = _library_contrib_slim_metrics.streaming_mean_relative_error
    streaming_mean_squared_error = _library_contrib_slim_metrics.streaming_mean_squared_error
    streaming_mean_tensor = _library_metrics_means.mean_tensor
    streaming_pearson_correlation = _library_contrib_slim_metrics.streaming_pearson_correlation
    streaming_percentage_less = _library_metrics_means.percentage_below
    streaming_precision = _library_contrib_slim_metrics.streaming_precision
    streaming_precision_at_thresholds = _library_contrib_slim_metrics.streaming_precision_at_thresholds
    streaming_recall = _library_contrib_slim_metrics.streaming_recall
    streaming_recall_at_k = _library_contrib_slim_metrics.streaming_recall_at_k
    streaming_recall_at_thresholds = _library_contrib_slim_metrics.streaming_recall_at_thresholds
    streaming_root_mean_squared_error = _library_contrib_slim_metrics.streaming_root_mean_squared_error
    streaming_sensitivity_at_specificity = _library_contrib_slim_metrics.streaming_sensitivity_at_specificity
    streaming_sparse_average_precision_at_k = _library_contrib_slim_metrics.streaming_sparse_average_precision_at_k
    streaming_sparse_precision_at_k = _library_contrib_slim_metrics.streaming_sparse_precision_at_k
    streaming_sparse_recall_at_k = _library_contrib_slim_metrics.streaming_sparse_recall_at_k
    streaming_specificity_at_sensitivity = _library_contrib_slim_metrics.streaming_specificity_at_sensitivity
    streaming_true_negatives = _library_contrib_slim_metrics.streaming_true_negatives
    streaming_true_negatives_at_thresholds = _library_contrib_slim_metrics.streaming_true_negatives_at_thresholds
    streaming_true_positives = _library_contrib_slim_metrics.streaming_true_positives
    streaming_true_positives_at_thresholds = _library_contrib_slim_metrics.streaming_true_positives_at_thresholds

class _tf_contrib_mixed_precision:
    ExponentialUpdateLossScaleManager = _library_contrib_mixed_precision.ExponentialUpdateLossScaleManager
    FixedLossScaleManager = _library_contrib_mixed_precision.FixedLossScaleManager
    LossScaleManager = _library_contrib_mixed_precision.LossScaleManager
    LossScaleOptimizer = _library_contrib_mixed_precision.LossScaleOptimizer

class _tf_contrib_nccl:
    all_max = _library_contrib_devices.all_max
    all_min = _library_contrib_devices.all_min
    all_prod = _library_contrib_devices.all_prod
    all_sum = _library_contrib_devices.all_sum
    broadcast = _library_contrib_devices.broadcast
    reduce_sum = _library_contrib_devices.reduce_sum

class _tf_contrib_opt:
    AdaMaxOptimizer = _library_train_contrib_optimizers.AdaMaxOptimizer
    AdamWOptimizer = _library_train_contrib_optimizers.AdamWOptimizer
    DecoupledWeightDecayExtension = _library_train_contrib_optimizers.DecoupledWeightDecayExtension
    ExternalOptimizerInterface = _library_train_external.ExternalOptimizerInterface
    LARSOptimizer = _library_train_contrib_optimizers.LARSOptimizer
    LazyAdamOptimizer = _library_train_contrib_optimizers.LazyAdamOptimizer
    MomentumWOptimizer = _library_train_contrib_optimizers.MomentumWOptimizer
    MovingAverageOptimizer = _library_train_contrib_optimizers.MovingAverageOptimizer
    NadamOptimizer = _library_train_contrib_optimizers.NadamOptimizer
    ScipyOptimizerInterface = _library_train_external.ScipyOptimizerInterface
    extend_with_decoupled_weight_decay = _library_train_contrib_optimizers.extend_with_decoupled_weight_decay

class _tf_contrib_predictor:
    from_saved_model = _library_saving_predictor.from_saved_model

class _tf_contrib_rnn:
    AttentionCellWrapper = _library_rnn_projections.AttentionCellWrapper
    BasicLSTMCell = _library_rnn_cells.BasicLSTMCell
    BasicRNNCell = _library_rnn_cells.BasicRNNCell
    CompiledWrapper = _library_rnn_wrappers.CompiledWrapper
    Conv1DLSTMCell = _library_rnn_variants.Conv1DLSTMCell
    Conv2DLSTMCell = _library_rnn_variants.Conv2DLSTMCell
    Conv3DLSTMCell = _library_rnn_variants.Conv3DLSTMCell
    ConvLSTMCell = _library_rnn_variants.ConvLSTMCell
    DeviceWrapper = _library_rnn_wrappers.DeviceWrapper
    DropoutWrapper = _library_rnn_wrappers.DropoutWrapper
    EmbeddingWrapper = _library_rnn_projections.EmbeddingWrapper
    FusedRNNCell = _library_rnn_fused.FusedRNNCell
    FusedRNNCellAdaptor = _library_rnn_fused.FusedRNNCellAdaptor
    GRUBlockCell = _library_rnn_fused.GRUBlockCell
    GRUBlockCellV2 = _library_rnn_fused.GRUBlockCellV2
    GRUCell = _library_rnn_cells.GRUCell
    HighwayWrapper = _library_rnn_projections.HighwayWrapper
    IndRNNCell = _library_rnn_variants.IndRNNCell
    InputProjectionWrapper = _library_rnn_projections.InputProjectionWrapper
    LSTMBlockCell = _library_rnn_fused.LSTMBlockCell
    LSTMBlockFusedCell = _library_rnn_fused.LSTMBlockFusedCell
    LSTMCell = _library_rnn_cells.LSTMCell
    LSTMStateTuple = _library_rnn_base.LSTMStateTuple
    LayerNormBasicLSTMCell = _library_rnn_variants.LayerNormBasicLSTMCell
    LayerRNNCell = _library_rnn_base.LayerRNNCell
    MultiRNNCell = _library_rnn_wrappers.MultiRNNCell
    NASCell = _library_rnn_variants.NASCell
    OutputProjectionWrapper = _library_rnn_projections.OutputProjectionWrapper
    RNNCell = _library_rnn_base.RNNCell
    ResidualWrapper = _library_rnn_wrappers.ResidualWrapper
    SRUCell = _library_rnn_variants.SRUCell
    TimeReversedFusedRNN = _library_rnn_fused.TimeReversedFusedRNN
    UGRNNCell = _library_rnn_variants.UGRNNCell
    best_effort_input_batch_size = _library_rnn_base.batch_size_of
    stack_bidirectional_dynamic_rnn = _library_rnn_bidirectional.stack_bidirectional_dynamic_rnn
    stack_bidirectional_rnn = _library_rnn_bidirectional.stack_bidirectional_rnn
    static_bidirectional_rnn = _library_rnn_bidirectional.static_bidirectional_rnn
    static_rnn = _library_rnn_drivers.static_rnn
    static_state_saving_rnn = _library_rnn_drivers.static_state_saving_rnn
    transpose_batch_time = _library_rnn_drivers.transpose_batch_time

class _tf_contrib_seq2seq:
    AttentionMechanism = _library_contrib_seq2seq_attention.AttentionMechanism
    AttentionWrapper = _library_contrib_seq2seq_wrapper.AttentionWrapper
    AttentionWrapperState = _library_contrib_seq2seq_wrapper.AttentionWrapperState
    BahdanauAttention = _library_contrib_seq2seq_attention.BahdanauAttention
    BahdanauMonotonicAttention = _library_contrib_seq2seq_attention.BahdanauMonotonicAttention
    BasicDecoder = _library_contrib_seq2seq_decoding.BasicDecoder
    BasicDecoderOutput = _library_contrib_seq2seq_decoding.BasicDecoderOutput
    BeamSearchDecoder = _library_contrib_seq2seq_beam_search.BeamSearchDecoder
    BeamSearchDecoderOutput = _library_contrib_seq2seq_beam_search.BeamSearchDecoderOutput
    BeamSearchDecoderState = _library_contrib_seq2seq_beam_search.BeamSearchDecoderState
    CustomHelper = _library_contrib_seq2seq_helpers.CustomHelper
    Decoder = _library_contrib_seq2seq_decoding.Decoder
    FinalBeamSearchDecoderOutput = _library_contrib_seq2seq_beam_search.FinalBeamSearchDecoderOutput
    GreedyEmbeddingHelper = _library_contrib_seq2seq_helpers.GreedyEmbeddingHelper
    Helper = _library_contrib_seq2seq_helpers.Helper
    InferenceHelper = _library_contrib_seq2seq_helpers.InferenceHelper
    LuongAttention = _library_contrib_seq2seq_attention.LuongAttention
    LuongMonotonicAttention = _library_contrib_seq2seq_attention.LuongMonotonicAttention
    SampleEmbeddingHelper = _library_contrib_seq2seq_helpers.SampleEmbeddingHelper
    ScheduledEmbeddingTrainingHelper = _library_contrib_seq2seq_helpers.ScheduledEmbeddingTrainingHelper
    ScheduledOutputTrainingHelper = _library_contrib_seq2seq_helpers.ScheduledOutputTrainingHelper
    TrainingHelper = _library_contrib_seq2seq_helpers.TrainingHelper
    dynamic_decode = _library_contrib_seq2seq_decoding.dynamic_decode
    gather_tree = _ops_nn_beams.gather_tree
    hardmax = _library_contrib_seq2seq_attention.hardmax
    monotonic_attention = _library_contrib_seq2seq_attention.monotonic_attention
    safe_cumprod = _library_contrib_seq2seq_attention.safe_cumprod
    sequence_loss = _library_contrib_seq2seq_losses.sequence_loss
    tile_batch = _library_contrib_seq2seq_beam_search.tile_batch

class _tf_contrib_signal:
    dct = _library_tensors_signal.dct
    fft = _ops_math_fourier.fft
    fft2d = _ops_math_fourier.fft2d
    fft3d = _ops_math_fourier.fft3d
    fftshift = _library_tensors_signal.fftshift
    frame = _library_tensors_signal.frame
    hamming_window = _library_tensors_signal.hamming_window
    hann_window = _library_tensors_signal.hann_window
    idct = _library_tensors_signal.idct
    ifft = _ops_math_fourier.ifft
    ifft2d = _ops_math_fourier.ifft2d
    ifft3d = _ops_math_fourier.ifft3d
    ifftshift = _library_tensors_signal.ifftshift
    inverse_stft = _library_tensors_signal.inverse_stft
    inverse_stft_window_fn = _library_tensors_signal.inverse_stft_window_fn
    irfft = _ops_math_fourier.irfft
    irfft2d = _ops_math_fourier.irfft2d
    irfft3d = _ops_math_fourier.irfft3d
    linear_to_mel_weight_matrix = _library_tensors_signal.linear_to_mel_weight_matrix
    mfccs_from_log_mel_spectrograms = _library_tensors_signal.mfccs_from_log_mel_spectrograms
    overlap_and_add = _library_tensors_signal.overlap_and_add
    rfft = _ops_math_fourier.rfft
    rfft2d = _ops_math_fourier.rfft2d
    rfft3d = _ops_math_fourier.rfft3d
    stft = _library_tensors_signal.stft

class _tf_contrib_slim_data_provider:
    DataProvider = _library_queues_providers.DataProvider

class _tf_contrib_slim_dataset:
    Dataset = _library_queues_providers.Dataset

class _tf_contrib_slim_dataset_data_provider:
    DatasetDataProvider = _library_queues_providers.DatasetDataProvider

class _tf_contrib_slim_evaluation:
    checkpoints_iterator = _library_saving_history.checkpoints_iterator
    evaluate_once = _library_monitoring_slim_loops.evaluate_once
    evaluation_loop = _library_monitoring_slim_loops.evaluation_loop
    wait_for_new_checkpoint = _library_saving_history.wait_for_new_checkpoint

class _tf_contrib_slim_initializers:
    OPTIMIZER_CLS_NAMES = _library_contrib_slim_optimize.OPTIMIZER_CLS_NAMES
    OPTIMIZER_SUMMARIES = _library_contrib_slim_optimize.OPTIMIZER_SUMMARIES
    apply_regularization = _library_contrib_slim_regularizers.apply_regularization
    avg_pool2d = _library_contrib_slim_layers.avg_pool2d
    avg_pool3d = _library_contrib_slim_layers.avg_pool3d
    batch_norm = _library_contrib_slim_normalization.batch_norm
    bias_add = _library_contrib_slim_weighted.bias_add
    bucketized_column = _library_columns_dense.BucketizedColumn
    conv1d = _library_contrib_slim_weighted.convolution1d
    conv2d = _library_contrib_slim_weighted.convolution2d
    conv2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    conv3d = _library_contrib_slim_weighted.convolution3d
    conv3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    convolution = _library_contrib_slim_weighted.convolution
    convolution1d = _library_contrib_slim_weighted.convolution1d
    convolution2d = _library_contrib_slim_weighted.convolution2d
    convolution2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    convolution3d = _library_contrib_slim_weighted.convolution3d
    convolution3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    dense_to_sparse = _library_contrib_slim_layers.dense_to_sparse
    dropout = _library_contrib_slim_layers.dropout
    elu = _library_contrib_slim_weighted.elu
    embed_sequence = _library_contrib_slim_layers.embed_sequence
    embedding_column = _library_columns_dense.EmbeddingColumn
    embedding_lookup_unique = _library_nn_embedding.embedding_lookup
    feature_column = _tf_contrib_layers_feature_column
    flatten = _library_contrib_slim_layers.flatten
    fully_connected = _library_contrib_slim_weighted.fully_connected
    group_norm = _library_contrib_slim_normalization.group_norm
    instance_norm = _library_contrib_slim_normalization.instance_norm
    l1_l2_regularizer = _library_contrib_slim_regularizers.l1_l2_regularizer
    l1_regularizer = _library_contrib_slim_regularizers.l1_regularizer
    l2_regularizer = _library_contrib_slim_regularizers.l2_regularizer
    layer_norm = _library_contrib_slim_normalization.layer_norm
    linear = _library_contrib_slim_weighted.linear
    max_pool2d = _library_contrib_slim_layers.max_pool2d
    max_pool3d = _library_contrib_slim_layers.max_pool3d
    maxout = _library_contrib_slim_layers.maxout
    one_hot_column = _library_columns_dense.IndicatorColumn
    one_hot_encoding = _library_contrib_slim_layers.one_hot_encoding
    optimize_loss = _library_contrib_slim_optimize.optimize_loss
    pool = _library_contrib_slim_layers.pool
    real_valued_column = _library_estimator_learn_canned.real_valued_column
    relu = _library_contrib_slim_weighted.relu
    relu6 = _library_contrib_slim_weighted.relu6
    repeat = _library_contrib_slim_layers.repeat
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    scale_gradient = _library_contrib_slim_layers.scale_gradient
    separable_conv2d = _library_contrib_slim_weighted.separable_convolution2d
    separable_convolution2d = _library_contrib_slim_weighted.separable_convolution2d
    softmax = _library_contrib_slim_layers.softmax
    sparse_column_with_hash_bucket = _library_estimator_learn_canned.sparse_column_with_hash_bucket
    sparse_column_with_keys = _library_estimator_learn_canned.sparse_column_with_keys
    stack = _library_contrib_slim_layers.stack
    sum_regularizer = _library_contrib_slim_regularizers.sum_regularizer
    summaries = _tf_contrib_layers_summaries
    summarize_activation = _library_contrib_slim_summaries.summarize_activation
    summarize_activations = _library_contrib_slim_summaries.summarize_activations
    summarize_biases = _library_contrib_slim_summaries.summarize_biases
    summarize_collection = _library_contrib_slim_summaries.summarize_collection
    summarize_tensor = _library_contrib_slim_summaries.summarize_tensor
    summarize_tensors = _library_contrib_slim_summaries.summarize_tensors
    summarize_variables = _library_contrib_slim_summaries.summarize_variables
    summarize_weights = _library_contrib_slim_summaries.summarize_weights
    unit_norm = _library_contrib_slim_normalization.unit_norm
    variance_scaling_initializer = _library_contrib_slim_initializers.variance_scaling_initializer
    xavier_initializer = _library_contrib_slim_initializers.xavier_initializer
    xavier_initializer_conv2d = _library_contrib_slim_initializers.xavier_initializer

class _tf_contrib_slim_layers:
    OPTIMIZER_CLS_NAMES = _library_contrib_slim_optimize.OPTIMIZER_CLS_NAMES
    OPTIMIZER_SUMMARIES = _library_contrib_slim_optimize.OPTIMIZER_SUMMARIES
    apply_regularization = _library_contrib_slim_regularizers.apply_regularization
    avg_pool2d = _library_contrib_slim_layers.avg_pool2d
    avg_pool3d = _library_contrib_slim_layers.avg_pool3d
    batch_norm = _library_contrib_slim_normalization.batch_norm
    bias_add = _library_contrib_slim_weighted.bias_add
    bucketized_column = _library_columns_dense.BucketizedColumn
    conv1d = _library_contrib_slim_weighted.convolution1d
    conv2d = _library_contrib_slim_weighted.convolution2d
    conv2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    conv3d = _library_contrib_slim_weighted.convolution3d
    conv3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    convolution = _library_contrib_slim_weighted.convolution
    convolution1d = _library_contrib_slim_weighted.convolution1d
    convolution2d = _library_contrib_slim_weighted.convolution2d
    convolution2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    convolution3d = _library_contrib_slim_weighted.convolution3d
    convolution3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    dense_to_sparse = _library_contrib_slim_layers.dense_to_sparse
    dropout = _library_contrib_slim_layers.dropout
    elu = _library_contrib_slim_weighted.elu
    embed_sequence = _library_contrib_slim_layers.embed_sequence
    embedding_column = _library_columns_dense.EmbeddingColumn
    embedding_lookup_unique = _library_nn_embedding.embedding_lookup
    feature_column = _tf_contrib_layers_feature_column
    flatten = _library_contrib_slim_layers.flatten
    fully_connected = _library_contrib_slim_weighted.fully_connected
    group_norm = _library_contrib_slim_normalization.group_norm
    instance_norm = _library_contrib_slim_normalization.instance_norm
    l1_l2_regularizer = _library_contrib_slim_regularizers.l1_l2_regularizer
    l1_regularizer = _library_contrib_slim_regularizers.l1_regularizer
    l2_regularizer = _library_contrib_slim_regularizers.l2_regularizer
    layer_norm = _library_contrib_slim_normalization.layer_norm
    linear = _library_contrib_slim_weighted.linear
    max_pool2d = _library_contrib_slim_layers.max_pool2d
    max_pool3d = _library_contrib_slim_layers.max_pool3d
    maxout = _library_contrib_slim_layers.maxout
    one_hot_column = _library_columns_dense.IndicatorColumn
    one_hot_encoding = _library_contrib_slim_layers.one_hot_encoding
    optimize_loss = _library_contrib_slim_optimize.optimize_loss
    pool = _library_contrib_slim_layers.pool
    real_valued_column = _library_estimator_learn_canned.real_valued_column
    relu = _library_contrib_slim_weighted.relu
    relu6 = _library_contrib_slim_weighted.relu6
    repeat = _library_contrib_slim_layers.repeat
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    scale_gradient = _library_contrib_slim_layers.scale_gradient
    separable_conv2d = _library_contrib_slim_weighted.separable_convolution2d
    separable_convolution2d = _library_contrib_slim_weighted.separable_convolution2d
    softmax = _library_contrib_slim_layers.softmax
    sparse_column_with_hash_bucket = _library_estimator_learn_canned.sparse_column_with_hash_bucket
    sparse_column_with_keys = _library_estimator_learn_canned.sparse_column_with_keys
    stack = _library_contrib_slim_layers.stack
    sum_regularizer = _library_contrib_slim_regularizers.sum_regularizer
    summaries = _tf_contrib_layers_summaries
    summarize_activation = _library_contrib_slim_summaries.summarize_activation
    summarize_activations = _library_contrib_slim_summaries.summarize_activations
    summarize_biases = _library_contrib_slim_summaries.summarize_biases
    summarize_collection = _library_contrib_slim_summaries.summarize_collection
    summarize_tensor = _library_contrib_slim_summaries.summarize_tensor
    summarize_tensors = _library_contrib_slim_summaries.summarize_tensors
    summarize_variables = _library_contrib_slim_summaries.summarize_variables
    summarize_weights = _library_contrib_slim_summaries.summarize_weights
    unit_norm = _library_contrib_slim_normalization.unit_norm
    variance_scaling_initializer = _library_contrib_slim_initializers.variance_scaling_initializer
    xavier_initializer = _library_contrib_slim_initializers.xavier_initializer
    xavier_initializer_conv2d = _library_contrib_slim_initializers.xavier_initializer

class _tf_contrib_slim_learning:
    add_gradients_summaries = _library_train_train_ops.add_gradients_summaries
    clip_gradient_norms = _library_train_train_ops.clip_gradient_norms
    create_train_op = _library_train_train_ops.create_slim_train_op
    multiply_gradients = _library_train_train_ops.multiply_gradients
    train = _library_monitoring_slim_loops.train
    train_step = _library_monitoring_slim_loops.train_step

class _tf_contrib_slim_losses:
    absolute_difference = _library_contrib_slim_losses.absolute_difference
    add_loss = _library_nn_losses.add_loss
    compute_weighted_loss = _library_contrib_slim_losses.compute_weighted_loss
    cosine_distance = _library_contrib_slim_losses.cosine_distance
    get_losses = _library_nn_losses.get_losses
    get_regularization_losses = _library_nn_losses.get_regularization_losses
    get_total_loss = _library_nn_losses.get_total_loss
    hinge_loss = _library_contrib_slim_losses.hinge_loss
    log_loss = _library_contrib_slim_losses.log_loss
    mean_pairwise_squared_error = _library_contrib_slim_losses.mean_pairwise_squared_error
    mean_squared_error = _library_contrib_slim_losses.mean_squared_error
    metric_learning = _tf_contrib_losses_metric_learning
    sigmoid_cross_entropy = _library_contrib_slim_losses.sigmoid_cross_entropy
    softmax_cross_entropy = _library_contrib_slim_losses.softmax_cross_entropy
    sparse_softmax_cross_entropy = _library_contrib_slim_losses.sparse_softmax_cross_entropy

class _tf_contrib_slim_metrics:
    accuracy = _library_contrib_slim_metrics.accuracy
    aggregate_metric_map = _library_contrib_slim_metrics.aggregate_metric_map
    aggregate_metrics = _library_contrib_slim_metrics.aggregate_metrics
    confusion_matrix = _ops_arrays_grids.confusion_matrix
    count = _library_contrib_slim_metrics.count
    f1_score = _library_metrics_outcomes.f1_score
    set_difference = _ops_sparsity_sets.set_difference
    set_intersection = _ops_sparsity_sets.set_intersection
    set_size = _ops_sparsity_sets.set_size
    set_union = _ops_sparsity_sets.set_union
    streaming_accuracy = _library_contrib_slim_metrics.streaming_accuracy
    streaming_auc = _library_contrib_slim_metrics.streaming_auc
    streaming_covariance = _library_contrib_slim_metrics.streaming_covariance
    streaming_false_negative_rate = _library_contrib_slim_metrics.streaming_false_negative_rate
    streaming_false_negatives = _library_contrib_slim_metrics.streaming_false_negatives
    streaming_false_negatives_at_thresholds = _library_contrib_slim_metrics.streaming_false_negatives_at_thresholds
    streaming_false_positive_rate = _library_contrib_slim_metrics.streaming_false_positive_rate
    streaming_false_positives = _library_contrib_slim_metrics.streaming_false_positives
    streaming_false_positives_at_thresholds = _library_contrib_slim_metrics.streaming_false_positives_at_thresholds
    streaming_mean = _library_metrics_means.mean
    streaming_mean_absolute_error = _library_contrib_slim_metrics.streaming_mean_absolute_error
    streaming_mean_cosine_distance = _library_contrib_slim_metrics.streaming_mean_cosine_distance
    streaming_mean_iou = _library_contrib_slim_metrics.streaming_mean_iou
    streaming_mean_relative_error = _library_contrib_slim_metrics.streaming_mean_relative_error
    streaming_mean_squared_error = _library_contrib_slim_metrics.streaming_mean_squared_error
    streaming_mean_tensor = _library_metrics_means.mean_tensor
    streaming_pearson_correlation = _library_contrib_slim_metrics.streaming_pearson_correlation
    streaming_percentage_less = _library_metrics_means.percentage_below
    streaming_precision = _library_contrib_slim_metrics.streaming_precision
    streaming_precision_at_thresholds = _library_contrib_slim_metrics.streaming_precision_at_thresholds
    streaming_recall = _library_contrib_slim_metrics.streaming_recall
    streaming_recall_at_k = _library_contrib_slim_metrics.streaming_recall_at_k
    streaming_recall_at_thresholds = _library_contrib_slim_metrics.streaming_recall_at_thresholds
    streaming_root_mean_squared_error = _library_contrib_slim_metrics.streaming_root_mean_squared_error
    streaming_sensitivity_at_specificity = _library_contrib_slim_metrics.streaming_sensitivity_at_specificity
    streaming_sparse_average_precision_at_k = _library_contrib_slim_metrics.streaming_sparse_average_precision_at_k
    streaming_sparse_precision_at_k = _library_contrib_slim_metrics.streaming_sparse_precision_at_k
    streaming_sparse_recall_at_k = _library_contrib_slim_metrics.streaming_sparse_recall_at_k
    streaming_specificity_at_sensitivity = _library_contrib_slim_metrics.streaming_specificity_at_sensitivity
    streaming_true_negatives = _library_contrib_slim_metrics.streaming_true_negatives
    streaming_true_negatives_at_thresholds = _library_contrib_slim_metrics.streaming_true_negatives_at_thresholds
    streaming_true_positives = _library_contrib_slim_metrics.streaming_true_positives
    streaming_true_positives_at_thresholds = _library_contrib_slim_metrics.streaming_true_positives_at_thresholds

class _tf_contrib_slim_model_analyzer:
    analyze_ops = _library_contrib_slim_model_analyzer.analyze_ops
    analyze_vars = _library_contrib_slim_model_analyzer.analyze_vars
    tensor_description = _library_contrib_slim_model_analyzer.tensor_description

class _tf_contrib_slim_nets_resnet_utils:
    Block = _library_contrib_slim_resnet.Block
    conv2d_same = _library_contrib_slim_resnet.conv2d_same
    resnet_arg_scope = _library_contrib_slim_resnet.resnet_arg_scope
    stack_blocks_dense = _library_contrib_slim_resnet.stack_blocks_dense
    subsample = _library_contrib_slim_resnet.subsample

class _tf_contrib_slim_nets_resnet_v1:
    bottleneck = _library_contrib_slim_resnet.bottleneck_v1
    resnet_arg_scope = _library_contrib_slim_resnet.resnet_arg_scope
    resnet_v1 = _library_contrib_slim_resnet.resnet_v1
    resnet_v1_101 = _library_contrib_slim_resnet.resnet_v1_101
    resnet_v1_152 = _library_contrib_slim_resnet.resnet_v1_152
    resnet_v1_200 = _library_contrib_slim_resnet.resnet_v1_200
    resnet_v1_50 = _library_contrib_slim_resnet.resnet_v1_50
    resnet_v1_block = _library_contrib_slim_resnet.resnet_v1_block

class _tf_contrib_slim_nets_resnet_v2:
    bottleneck = _library_contrib_slim_resnet.bottleneck_v2
    resnet_arg_scope = _library_contrib_slim_resnet.resnet_arg_scope
    resnet_v2 = _library_contrib_slim_resnet.resnet_v2
    resnet_v2_101 = _library_contrib_slim_resnet.resnet_v2_101
    resnet_v2_152 = _library_contrib_slim_resnet.resnet_v2_152
    resnet_v2_200 = _library_contrib_slim_resnet.resnet_v2_200
    resnet_v2_50 = _library_contrib_slim_resnet.resnet_v2_50
    resnet_v2_block = _library_contrib_slim_resnet.resnet_v2_block

class _tf_contrib_slim_nets_vgg:
    vgg_16 = _library_contrib_slim_vgg.vgg_16
    vgg_19 = _library_contrib_slim_vgg.vgg_19
    vgg_a = _library_contrib_slim_vgg.vgg_a
    vgg_arg_scope = _library_contrib_slim_vgg.vgg_arg_scope

class _tf_contrib_slim_nets:
    resnet_utils = _tf_contrib_slim_nets_resnet_utils
    resnet_v1 = _tf_contrib_slim_nets_resnet_v1
    resnet_v2 = _tf_contrib_slim_nets_resnet_v2
    vgg = _tf_contrib_slim_nets_vgg

class _tf_nn_rnn_cell:
    BasicLSTMCell = _library_rnn_cells.BasicLSTMCell
    BasicRNNCell = _library_rnn_cells.BasicRNNCell
    DeviceWrapper = _library_rnn_wrappers.DeviceWrapper
    DropoutWrapper = _library_rnn_wrappers.DropoutWrapper
    GRUCell = _library_rnn_cells.GRUCell
    LSTMCell = _library_rnn_cells.LSTMCell
    LSTMStateTuple = _library_rnn_base.LSTMStateTuple
    MultiRNNCell = _library_rnn_wrappers.MultiRNNCell
    RNNCell = _library_rnn_base.RNNCell
    ResidualWrapper = _library_rnn_wrappers.ResidualWrapper

class _tf_contrib_slim_nn:
    all_candidate_sampler = _ops_nn_candidates.all_candidate_sampler
    atrous_conv2d = _library_nn_convolution.atrous_conv2d
    atrous_conv2d_transpose = _library_nn_convolution.atrous_conv2d_transpose
    avg_pool = _ops_nn_pooling.avg_pool
    avg_pool1d = _ops_nn_pooling.avg_pool1d
    avg_pool2d = _ops_nn_pooling.avg_pool
    avg_pool3d = _ops_nn_pooling.avg_pool3d
    avg_pool_v2 = _ops_nn_pooling.avg_pool_v2
    batch_norm_with_global_normalization = _ops_nn_normalization.batch_norm_with_global_normalization
    batch_normalization = _ops_nn_normalization.batch_normalization
    bias_add = _ops_nn_activations.bias_add
    bidirectional_dynamic_rnn = _library_rnn_bidirectional.bidirectional_dynamic_rnn
    bidirectional_rnn = _library_rnn_bidirectional.static_bidirectional_rnn
    collapse_repeated = _ops_nn_ctc.collapse_repeated
    compute_accidental_hits = _ops_nn_candidates.compute_accidental_hits
    conv1d = _ops_nn_convolution.conv1d
    conv1d_transpose = _ops_nn_convolution.conv1d_transpose
    conv2d = _ops_nn_convolution.conv2d
    conv2d_backprop_filter = _ops_nn_convolution.conv2d_backprop_filter
    conv2d_backprop_input = _ops_nn_convolution.conv2d_backprop_input
    conv2d_transpose = _ops_nn_convolution.conv2d_transpose
    conv3d = _ops_nn_convolution.conv3d
    conv3d_backprop_filter = _ops_nn_convolution.conv3d_backprop_filter
    conv3d_backprop_filter_v2 = _ops_nn_convolution.conv3d_backprop_filter
    conv3d_transpose = _ops_nn_convolution.conv3d_transpose
    conv_transpose = _library_nn_convolution.conv_transpose
    convolution = _library_nn_convolution.convolution
    crelu = _ops_nn_activations.crelu
    ctc_beam_search_decoder = _ops_nn_ctc.ctc_beam_search_decoder
    ctc_beam_search_decoder_v2 = _ops_nn_ctc.ctc_beam_search_decoder_v2
    ctc_greedy_decoder = _ops_nn_ctc.ctc_greedy_decoder
    ctc_loss = _ops_nn_ctc.ctc_loss
    ctc_loss_v2 = _ops_nn_ctc.ctc_loss_v2
    depth_to_space = _ops_arrays_rearranging.depth_to_space
    depthwise_conv2d = _library_nn_convolution.depthwise_conv2d
    depthwise_conv2d_backprop_filter = _ops_nn_convolution.depthwise_conv2d_backprop_filter
    depthwise_conv2d_backprop_input = _ops_nn_convolution.depthwise_conv2d_backprop_input
    depthwise_conv2d_native = _ops_nn_convolution.depthwise_conv2d_native
    depthwise_conv2d_native_backprop_filter = _ops_nn_convolution.depthwise_conv2d_backprop_filter
    depthwise_conv2d_native_backprop_input = _ops_nn_convolution.depthwise_conv2d_backprop_input
    dilation2d = _ops_nn_pooling.dilation2d
    dropout = _library_nn_dropout.dropout
    dynamic_rnn = _library_rnn_drivers.dynamic_rnn
    elu = _ops_nn_activations.elu
    embedding_lookup = _library_nn_embedding.embedding_lookup
    embedding_lookup_sparse = _library_nn_embedding.embedding_lookup_sparse
    erosion2d = _ops_nn_pooling.erosion2d
    fixed_unigram_candidate_sampler = _ops_nn_candidates.fixed_unigram_candidate_sampler
    fractional_avg_pool = _ops_nn_fractional.fractional_avg_pool
    fractional_max_pool = _ops_nn_fractional.fractional_max_pool
    fused_batch_norm = _ops_nn_normalization.fused_batch_norm
    in_top_k = _ops_nn_ranking.in_top_k
    l2_loss = _ops_nn_cross_entropy.l2_loss
    l2_normalize = _ops_nn_normalization.l2_normalize
    leaky_relu = _ops_nn_activations.leaky_relu
    learned_unigram_candidate_sampler = _ops_nn_candidates.learned_unigram_candidate_sampler
    local_response_normalization = _ops_nn_normalization.local_response_normalization
    log_poisson_loss = _ops_nn_cross_entropy.log_poisson_loss
    log_softmax = _ops_nn_activations.log_softmax
    log_uniform_candidate_sampler = _ops_nn_candidates.log_uniform_candidate_sampler
    lrn = _ops_nn_normalization.local_response_normalization
    max_pool = _ops_nn_pooling.max_pool
    max_pool1d = _ops_nn_pooling.max_pool1d
    max_pool2d = _ops_nn_pooling.max_pool
    max_pool3d = _ops_nn_pooling.max_pool3d
    max_pool_v2 = _ops_nn_pooling.max_pool_v2
    max_pool_with_argmax = _ops_nn_pooling.max_pool_with_argmax
    moments = _ops_nn_normalization.moments
    nce_loss = _library_nn_sampled_losses.nce_loss
    normalize_moments = _ops_nn_normalization.normalize_moments
    pool = _library_nn_convolution.pool
    raw_rnn = _library_rnn_drivers.raw_rnn
    relu = _ops_nn_activations.relu
    relu6 = _ops_nn_activations.relu6
    relu_layer = _ops_nn_activations.relu_layer
    rnn = _library_rnn_drivers.static_rnn
    rnn_cell = _tf_nn_rnn_cell
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    sampled_softmax_loss = _library_nn_sampled_losses.sampled_softmax_loss
    selu = _ops_nn_activations.selu
    separable_conv2d = _library_nn_convolution.separable_conv2d
    seq2seq = _tf_contrib_legacy_seq2seq
    sigmoid = _ops_math_elementwise.sigmoid
    sigmoid_cross_entropy_with_logits = _ops_nn_cross_entropy.sigmoid_cross_entropy_with_logits
    softmax = _ops_nn_activations.softmax
    softmax_cross_entropy_with_logits = _ops_nn_cross_entropy.softmax_cross_entropy_with_logits
    softmax_cross_entropy_with_logits_v2 = _ops_nn_cross_entropy.softmax_cross_entropy_with_logits_v2
    softplus = _ops_nn_activations.softplus
    softsign = _ops_nn_activations.softsign
    space_to_batch = _ops_arrays_rearranging.space_to_batch
    space_to_depth = _ops_arrays_rearranging.space_to_depth
    sparse_softmax_cross_entropy_with_logits = _ops_nn_cross_entropy.sparse_softmax_cross_entropy_with_logits
    state_saving_rnn = _library_rnn_drivers.static_state_saving_rnn
    static_bidirectional_rnn = _library_rnn_bidirectional.static_bidirectional_rnn
    static_rnn = _library_rnn_drivers.static_rnn
    static_state_saving_rnn = _library_rnn_drivers.static_state_saving_rnn
    sufficient_statistics = _ops_nn_normalization.sufficient_statistics
    swish = _ops_nn_activations.swish
    tanh = _ops_math_elementwise.tanh
    top_k = _ops_nn_ranking.top_k
    uniform_candidate_sampler = _ops_nn_candidates.uniform_candidate_sampler
    weighted_cross_entropy_with_logits = _ops_nn_cross_entropy.weighted_cross_entropy_with_logits
    weighted_moments = _ops_nn_normalization.weighted_moments
    with_space_to_batch = _library_nn_convolution.with_space_to_batch
    xw_plus_b = _ops_nn_activations.xw_plus_b
    zero_fraction = _ops_nn_normalization.zero_fraction

class _tf_contrib_slim_parallel_reader:
    get_data_files = _library_queues_providers.get_data_files
    parallel_read = _library_queues_providers.parallel_read
    single_pass_read = _library_queues_providers.single_pass_read

class _tf_contrib_slim_prefetch_queue:
    prefetch_queue = _library_queues_batching.prefetch_queue

class _tf_contrib_slim_regularizers:
    OPTIMIZER_CLS_NAMES = _library_contrib_slim_optimize.OPTIMIZER_CLS_NAMES
    OPTIMIZER_SUMMARIES = _library_contrib_slim_optimize.OPTIMIZER_SUMMARIES
    apply_regularization = _library_contrib_slim_regularizers.apply_regularization
    avg_pool2d = _library_contrib_slim_layers.avg_pool2d
    avg_pool3d = _library_contrib_slim_layers.avg_pool3d
    batch_norm = _library_contrib_slim_normalization.batch_norm
    bias_add = _library_contrib_slim_weighted.bias_add
    bucketized_column = _library_columns_dense.BucketizedColumn
    conv1d = _library_contrib_slim_weighted.convolution1d
    conv2d = _library_contrib_slim_weighted.convolution2d
    conv2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    conv3d = _library_contrib_slim_weighted.convolution3d
    conv3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    convolution = _library_contrib_slim_weighted.convolution
    convolution1d = _library_contrib_slim_weighted.convolution1d
    convolution2d = _library_contrib_slim_weighted.convolution2d
    convolution2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    convolution3d = _library_contrib_slim_weighted.convolution3d
    convolution3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    dense_to_sparse = _library_contrib_slim_layers.dense_to_sparse
    dropout = _library_contrib_slim_layers.dropout
    elu = _library_contrib_slim_weighted.elu
    embed_sequence = _library_contrib_slim_layers.embed_sequence
    embedding_column = _library_columns_dense.EmbeddingColumn
    embedding_lookup_unique = _library_nn_embedding.embedding_lookup
    feature_column = _tf_contrib_layers_feature_column
    flatten = _library_contrib_slim_layers.flatten
    fully_connected = _library_contrib_slim_weighted.fully_connected
    group_norm = _library_contrib_slim_normalization.group_norm
    instance_norm = _library_contrib_slim_normalization.instance_norm
    l1_l2_regularizer = _library_contrib_slim_regularizers.l1_l2_regularizer
    l1_regularizer = _library_contrib_slim_regularizers.l1_regularizer
    l2_regularizer = _library_contrib_slim_regularizers.l2_regularizer
    layer_norm = _library_contrib_slim_normalization.layer_norm
    linear = _library_contrib_slim_weighted.linear
    max_pool2d = _library_contrib_slim_layers.max_pool2d
    max_pool3d = _library_contrib_slim_layers.max_pool3d
    maxout = _library_contrib_slim_layers.maxout
    one_hot_column = _library_columns_dense.IndicatorColumn
    one_hot_encoding = _library_contrib_slim_layers.one_hot_encoding
    optimize_loss = _library_contrib_slim_optimize.optimize_loss
    pool = _library_contrib_slim_layers.pool
    real_valued_column = _library_estimator_learn_canned.real_valued_column
    relu = _library_contrib_slim_weighted.relu
    relu6 = _library_contrib_slim_weighted.relu6
    repeat = _library_contrib_slim_layers.repeat
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    scale_gradient = _library_contrib_slim_layers.scale_gradient
    separable_conv2d = _library_contrib_slim_weighted.separable_convolution2d
    separable_convolution2d = _library_contrib_slim_weighted.separable_convolution2d
    softmax = _library_contrib_slim_layers.softmax
    sparse_column_with_hash_bucket = _library_estimator_learn_canned.sparse_column_with_hash_bucket
    sparse_column_with_keys = _library_estimator_learn_canned.sparse_column_with_keys
    stack = _library_contrib_slim_layers.stack
    sum_regularizer = _library_contrib_slim_regularizers.sum_regularizer
    summaries = _tf_contrib_layers_summaries
    summarize_activation = _library_contrib_slim_summaries.summarize_activation
    summarize_activations = _library_contrib_slim_summaries.summarize_activations
    summarize_biases = _library_contrib_slim_summaries.summarize_biases
    summarize_collection = _library_contrib_slim_summaries.summarize_collection
    summarize_tensor = _library_contrib_slim_summaries.summarize_tensor
    summarize_tensors = _library_contrib_slim_summaries.summarize_tensors
    summarize_variables = _library_contrib_slim_summaries.summarize_variables
    summarize_weights = _library_contrib_slim_summaries.summarize_weights
    unit_norm = _library_contrib_slim_normalization.unit_norm
    variance_scaling_initializer = _library_contrib_slim_initializers.variance_scaling_initializer
    xavier_initializer = _library_contrib_slim_initializers.xavier_initializer
    xavier_initializer_conv2d = _library_contrib_slim_initializers.xavier_initializer

class _tf_contrib_slim_tfexample_decoder:
    BackupHandler = _library_data_decoders.BackupHandler
    BoundingBox = _library_data_decoders.BoundingBox
    Image = _library_data_decoders.Image
    ItemHandler = _library_data_decoders.ItemHandler
    ItemHandlerCallback = _library_data_decoders.ItemHandlerCallback
    LookupTensor = _library_data_decoders.LookupTensor
    TFExampleDecoder = _library_data_decoders.TFExampleDecoder
    Tensor = _library_data_decoders.Tensor

class _tf_contrib_slim_utils:
    append_tensor_alias = _library_contrib_slim_utils.append_tensor_alias
    channel_dimension = _library_contrib_slim_utils.channel_dimension
    collect_named_outputs = _library_contrib_slim_utils.collect_named_outputs
    constant_value = _graph_folding.constant_value
    convert_collection_to_dict = _library_contrib_slim_utils.convert_collection_to_dict
    gather_tensors_aliases = _library_contrib_slim_utils.gather_tensors_aliases
    get_tensor_aliases = _library_contrib_slim_utils.get_tensor_aliases
    get_variable_collections = _library_contrib_slim_utils.get_variable_collections
    last_dimension = _library_contrib_slim_utils.last_dimension
    n_positive_integers = _library_contrib_slim_utils.n_positive_integers
    smart_cond = _library_contrib_slim_utils.smart_cond
    two_element_tuple = _library_contrib_slim_utils.two_element_tuple

class _tf_contrib_slim_variables:
    add_arg_scope = _library_contrib_slim_arg_scope.add_arg_scope
    add_model_variable = _library_contrib_slim_variables.add_model_variable
    arg_scope = _library_contrib_slim_arg_scope.arg_scope
    arg_scope_func_key = _library_contrib_slim_arg_scope.arg_scope_func_key
    arg_scoped_arguments = _library_contrib_slim_arg_scope.arg_scoped_arguments
    argsort = _ops_math_sorting.argsort
    assert_global_step = _library_train_global_step.assert_global_step
    assert_same_float_dtype = _library_tensors_asserts.assert_same_float_dtype
    assert_scalar = _library_tensors_asserts.assert_scalar
    assign_from_checkpoint = _library_contrib_slim_checkpoints.assign_from_checkpoint
    assign_from_checkpoint_fn = _library_contrib_slim_checkpoints.assign_from_checkpoint_fn
    assign_from_values = _library_contrib_slim_variables.assign_from_values
    assign_from_values_fn = _library_contrib_slim_variables.assign_from_values_fn
    convert_to_tensor_or_sparse_tensor = _ops_sparsity_sparse.convert_to_tensor_or_sparse_tensor
    create_global_step = _library_train_global_step.create_global_step
    current_arg_scope = _library_contrib_slim_arg_scope.current_arg_scope
    deprecated = _library_platform_internals.annotation
    deprecated_arg_values = _library_platform_internals.annotation
    deprecated_args = _library_platform_internals.annotation
    filter_variables = _library_contrib_slim_variables.filter_variables
    get_global_step = _library_train_global_step.get_global_step
    get_local_variables = _library_contrib_slim_variables.get_local_variables
    get_model_variables = _library_contrib_slim_variables.get_model_variables
    get_name_scope = _graph_scopes.get_name_scope
    get_or_create_global_step = _library_train_global_step.get_or_create_global_step
    get_trainable_variables = _library_contrib_slim_variables.get_trainable_variables
    get_unique_variable = _library_contrib_slim_variables.get_unique_variable
    get_variable_full_name = _library_contrib_slim_variables.get_variable_full_name
    get_variables = _library_contrib_slim_variables.get_variables
    get_variables_by_name = _library_contrib_slim_variables.get_variables_by_name
    get_variables_by_suffix = _library_contrib_slim_variables.get_variables_by_suffix
    get_variables_to_restore = _library_contrib_slim_variables.get_variables_to_restore
    global_variable = _library_contrib_slim_variables.global_variable
    has_arg_scope = _library_contrib_slim_arg_scope.has_arg_scope
    init_from_checkpoint = _library_saving_reading.init_from_checkpoint
    is_tensor = _graph_build.is_tensor
    list_variables = _library_saving_reading.list_variables
    load_checkpoint = _library_saving_reading.load_checkpoint
    load_variable = _library_saving_reading.load_variable
    local_variable = _library_contrib_slim_variables.local_variable
    model_variable = _library_contrib_slim_variables.model_variable
    nest = _tf_contrib_framework_nest
    reduce_sum_n = _ops_math_elementwise.add_n
    smart_cond = _ops_control_branches.smart_cond
    smart_constant_value = _graph_folding.constant_value
    sort = _ops_math_sorting.sort
    variable = _library_contrib_slim_variables.variable

class _tf_contrib_slim:
    OPTIMIZER_CLS_NAMES = _library_contrib_slim_optimize.OPTIMIZER_CLS_NAMES
    OPTIMIZER_SUMMARIES = _library_contrib_slim_optimize.OPTIMIZER_SUMMARIES
    add_arg_scope = _library_contrib_slim_arg_scope.add_arg_scope
    add_model_variable = _library_contrib_slim_variables.add_model_variable
    apply_regularization = _library_contrib_slim_regularizers.apply_regularization
    arg_scope = _library_contrib_slim_arg_scope.arg_scope
    arg_scope_func_key = _library_contrib_slim_arg_scope.arg_scope_func_key
    arg_scoped_arguments = _library_contrib_slim_arg_scope.arg_scoped_arguments
    argsort = _ops_math_sorting.argsort
    assert_global_step = _library_train_global_step.assert_global_step
    assert_same_float_dtype = _library_tensors_asserts.assert_same_float_dtype
    assert_scalar = _library_tensors_asserts.assert_scalar
    assign_from_checkpoint = _library_contrib_slim_checkpoints.assign_from_checkpoint
    assign_from_checkpoint_fn = _library_contrib_slim_checkpoints.assign_from_checkpoint_fn
    assign_from_values = _library_contrib_slim_variables.assign_from_values
    assign_from_values_fn = _library_contrib_slim_variables.assign_from_values_fn
    avg_pool2d = _library_contrib_slim_layers.avg_pool2d
    avg_pool3d = _library_contrib_slim_layers.avg_pool3d
    batch_norm = _library_contrib_slim_normalization.batch_norm
    bias_add = _library_contrib_slim_weighted.bias_add
    bucketized_column = _library_columns_dense.BucketizedColumn
    conv1d = _library_contrib_slim_weighted.convolution1d
    conv2d = _library_contrib_slim_weighted.convolution2d
    conv2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    conv3d = _library_contrib_slim_weighted.convolution3d
    conv3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    convert_to_tensor_or_sparse_tensor = _ops_sparsity_sparse.convert_to_tensor_or_sparse_tensor
    convolution = _library_contrib_slim_weighted.convolution
    convolution1d = _library_contrib_slim_weighted.convolution1d
    convolution2d = _library_contrib_slim_weighted.convolution2d
    convolution2d_transpose = _library_contrib_slim_weighted.convolution2d_transpose
    convolution3d = _library_contrib_slim_weighted.convolution3d
    convolution3d_transpose = _library_contrib_slim_weighted.convolution3d_transpose
    create_global_step = _library_train_global_step.create_global_step
    current_arg_scope = _library_contrib_slim_arg_scope.current_arg_scope
    data_provider = _tf_contrib_slim_data_provider
    dataset = _tf_contrib_slim_dataset
    dataset_data_provider = _tf_contrib_slim_dataset_data_provider
    dense_to_sparse = _library_contrib_slim_layers.dense_to_sparse
    deprecated = _library_platform_internals.annotation
    deprecated_arg_values = _library_platform_internals.annotation
    deprecated_args = _library_platform_internals.annotation
    dropout = _library_contrib_slim_layers.dropout
    elu = _library_contrib_slim_weighted.elu
    embed_sequence = _library_contrib_slim_layers.embed_sequence
    embedding_column = _library_columns_dense.EmbeddingColumn
    embedding_lookup_unique = _library_nn_embedding.embedding_lookup
    evaluation = _tf_contrib_slim_evaluation
    feature_column = _tf_contrib_layers_feature_column
    filter_variables = _library_contrib_slim_variables.filter_variables
    flatten = _library_contrib_slim_layers.flatten
    fully_connected = _library_contrib_slim_weighted.fully_connected
    get_global_step = _library_train_global_step.get_global_step
    get_local_variables = _library_contrib_slim_variables.get_local_variables
    get_model_variables = _library_contrib_slim_variables.get_model_variables
    get_name_scope = _graph_scopes.get_name_scope
    get_or_create_global_step = _library_train_global_step.get_or_create_global_step
    get_trainable_variables = _library_contrib_slim_variables.get_trainable_variables
    get_unique_variable = _library_contrib_slim_variables.get_unique_variable
    get_variable_full_name = _library_contrib_slim_variables.get_variable_full_name
    get_variables = _library_contrib_slim_variables.get_variables
    get_variables_by_name = _library_contrib_slim_variables.get_variables_by_name
    get_variables_by_suffix = _library_contrib_slim_variables.get_variables_by_suffix
    get_variables_to_restore = _library_contrib_slim_variables.get_variables_to_restore
    global_variable = _library_contrib_slim_variables.global_variable
    group_norm = _library_contrib_slim_normalization.group_norm
    has_arg_scope = _library_contrib_slim_arg_scope.has_arg_scope
    init_from_checkpoint = _library_saving_reading.init_from_checkpoint
    initializers = _tf_contrib_slim_initializers
    instance_norm = _library_contrib_slim_normalization.instance_norm
    is_tensor = _graph_build.is_tensor
    l1_l2_regularizer = _library_contrib_slim_regularizers.l1_l2_regularizer
    l1_regularizer = _library_contrib_slim_regularizers.l1_regularizer
    l2_regularizer = _library_contrib_slim_regularizers.l2_regularizer
    layer_norm = _library_contrib_slim_normalization.layer_norm
    layers = _tf_contrib_slim_layers
    learning = _tf_contrib_slim_learning
    linear = _library_contrib_slim_weighted.linear
    list_variables = _library_saving_reading.list_variables
    load_checkpoint = _library_saving_reading.load_checkpoint
    load_variable = _library_saving_reading.load_variable
    local_variable = _library_contrib_slim_variables.local_variable
    losses = _tf_contrib_slim_losses
    max_pool2d = _library_contrib_slim_layers.max_pool2d
    max_pool3d = _library_contrib_slim_layers.max_pool3d
    maxout = _library_contrib_slim_layers.maxout
    metrics = _tf_contrib_slim_metrics
    model_analyzer = _tf_contrib_slim_model_analyzer
    model_variable = _library_contrib_slim_variables.model_variable
    nest = _tf_contrib_framework_nest
    nets = _tf_contrib_slim_nets
    nn = _tf_contrib_slim_nn
    one_hot_column = _library_columns_dense.IndicatorColumn
    one_hot_encoding = _library_contrib_slim_layers.one_hot_encoding
    optimize_loss = _library_contrib_slim_optimize.optimize_loss
    parallel_reader = _tf_contrib_slim_parallel_reader
    pool = _library_contrib_slim_layers.pool
    prefetch_queue = _tf_contrib_slim_prefetch_queue
    real_valued_column = _library_estimator_learn_canned.real_valued_column
    reduce_sum_n = _ops_math_elementwise.add_n
    regularizers = _tf_contrib_slim_regularizers
    relu = _library_contrib_slim_weighted.relu
    relu6 = _library_contrib_slim_weighted.relu6
    repeat = _library_contrib_slim_layers.repeat
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    scale_gradient = _library_contrib_slim_layers.scale_gradient
    separable_conv2d = _library_contrib_slim_weighted.separable_convolution2d
    separable_convolution2d = _library_contrib_slim_weighted.separable_convolution2d
    smart_cond = _ops_control_branches.smart_cond
    smart_constant_value = _graph_folding.constant_value
    softmax = _library_contrib_slim_layers.softmax
    sort = _ops_math_sorting.sort
    sparse_column_with_hash_bucket = _library_estimator_learn_canned.sparse_column_with_hash_bucket
    sparse_column_with_keys = _library_estimator_learn_canned.sparse_column_with_keys
    stack = _library_contrib_slim_layers.stack
    sum_regularizer = _library_contrib_slim_regularizers.sum_regularizer
    summaries = _tf_contrib_layers_summaries
    summarize_activation = _library_contrib_slim_summaries.summarize_activation
    summarize_activations = _library_contrib_slim_summaries.summarize_activations
    summarize_biases = _library_contrib_slim_summaries.summarize_biases
    summarize_collection = _library_contrib_slim_summaries.summarize_collection
    summarize_tensor = _library_contrib_slim_summaries.summarize_tensor
    summarize_tensors = _library_contrib_slim_summaries.summarize_tensors
    summarize_variables = _library_contrib_slim_summaries.summarize_variables
    summarize_weights = _library_contrib_slim_summaries.summarize_weights
    tfexample_decoder = _tf_contrib_slim_tfexample_decoder
    unit_norm = _library_contrib_slim_normalization.unit_norm
    utils = _tf_contrib_slim_utils
    variable = _library_contrib_slim_variables.variable
    variables = _tf_contrib_slim_variables
    variance_scaling_initializer = _library_contrib_slim_initializers.variance_scaling_initializer
    xavier_initializer = _library_contrib_slim_initializers.xavier_initializer
    xavier_initializer_conv2d = _library_contrib_slim_initializers.xavier_initializer

class _tf_contrib_staging:
    StagingArea = _library_queues_queues.StagingArea

class _tf_contrib_summary:
    SummaryWriter = _library_summary_recording.SummaryWriter
    all_summary_ops = _library_summary_recording.all_summary_ops
    always_record_summaries = _library_summary_recording.always_record_summaries
    audio = _library_summary_recording.audio
    create_file_writer = _library_summary_recording.create_file_writer
    create_summary_file_writer = _library_summary_recording.create_file_writer
    flush = _library_summary_recording.flush
    generic = _library_summary_recording.generic
    histogram = _library_summary_recording.histogram
    image = _library_summary_recording.image
    initialize = _library_summary_recording.initialize
    never_record_summaries = _library_summary_recording.never_record_summaries
    record_summaries_every_n_global_steps = _library_summary_recording.record_summaries_every_n_global_steps
    scalar = _library_summary_recording.scalar
    should_record_summaries = _library_summary_recording.should_record_summaries
    summary_writer_initializer_op = _library_summary_recording.summary_writer_initializer_op

class _tf_contrib_tensor_forest_tensor_forest:
    ForestHParams = _library_contrib_classic_forest.ForestHParams
    RandomForestGraphs = _library_contrib_classic_forest.RandomForestGraphs

class _tf_contrib_tensor_forest:
    tensor_forest = _tf_contrib_tensor_forest_tensor_forest

class _tf_contrib_tensorboard_plugins_projector:
    EmbeddingInfo = _formats_protos.EmbeddingInfo
    ProjectorConfig = _formats_protos.ProjectorConfig
    SpriteMetadata = _formats_protos.SpriteMetadata
    visualize_embeddings = _library_summary_writer.visualize_embeddings

class _tf_contrib_tensorboard_plugins:
    projector = _tf_contrib_tensorboard_plugins_projector

class _tf_contrib_tensorboard:
    plugins = _tf_contrib_tensorboard_plugins

class _tf_contrib_tfprof_model_analyzer:
    FLOAT_OPS_OPTIONS = _library_platform_profiler._ARITHMETIC
    TRAINABLE_VARS_PARAMS_STAT_OPTIONS = _library_platform_profiler._PARAMETERS
    print_model_analysis = _library_platform_profiler.print_model_analysis

class _tf_contrib_tfprof:
    model_analyzer = _tf_contrib_tfprof_model_analyzer

class _tf_contrib_tpu:
    CrossShardOptimizer = _library_estimator_tpu.CrossShardOptimizer
    InputPipelineConfig = _library_estimator_tpu.InputPipelineConfig
    RunConfig = _library_estimator_tpu.RunConfig
    TPUConfig = _library_estimator_tpu.TPUConfig
    TPUEstimator = _library_estimator_tpu.TPUEstimator
    TPUEstimatorSpec = _library_estimator_tpu.TPUEstimatorSpec

class _tf_contrib_training:
    HParams = _library_train_hparams.HParams
    StopAfterNEvalsHook = _library_monitoring_loops.StopAfterNEvalsHook
    SummaryAtEndHook = _library_monitoring_loops.SummaryAtEndHook
    add_gradients_summaries = _library_train_train_ops.add_gradients_summaries
    bucket_by_sequence_length = _library_queues_batching.bucket_by_sequence_length
    checkpoints_iterator = _library_saving_history.checkpoints_iterator
    clip_gradient_norms = _library_train_train_ops.clip_gradient_norms
    clip_gradient_norms_fn = _library_train_train_ops.clip_gradient_norms_fn
    create_train_op = _library_train_train_ops.create_train_op
    evaluate_once = _library_monitoring_loops.evaluate_once
    evaluate_repeatedly = _library_monitoring_loops.evaluate_repeatedly
    get_or_create_eval_step = _library_monitoring_loops.get_or_create_eval_step
    multiply_gradients = _library_train_train_ops.multiply_gradients
    parse_values = _library_train_hparams.parse_values
    train = _library_monitoring_loops.train
    wait_for_new_checkpoint = _library_saving_history.wait_for_new_checkpoint

class _tf_contrib_util:
    constant_value = _graph_folding.constant_value
    make_ndarray = _library_platform_tensor_protos.make_ndarray
    make_tensor_proto = _library_platform_tensor_protos.make_tensor_proto

class _tf_contrib:
    checkpoint = _tf_contrib_checkpoint
    cluster_resolver = _tf_contrib_cluster_resolver
    compiler = _tf_contrib_compiler
    crf = _tf_contrib_crf
    cudnn_rnn = _tf_contrib_cudnn_rnn
    data = _tf_contrib_data
    deprecated = _tf_contrib_deprecated
    distribute = _tf_contrib_distribute
    distributions = _tf_contrib_distributions
    eager = _tf_contrib_eager
    estimator = _tf_contrib_estimator
    factorization = _tf_contrib_factorization
    framework = _tf_contrib_framework
    graph_editor = _tf_contrib_graph_editor
    image = _tf_contrib_image
    keras = _tf_contrib_keras
    layers = _tf_contrib_layers
    learn = _tf_contrib_learn
    legacy_seq2seq = _tf_contrib_legacy_seq2seq
    lookup = _tf_contrib_lookup
    losses = _tf_contrib_losses
    memory_stats = _tf_contrib_memory_stats
    metrics = _tf_contrib_metrics
    mixed_precision = _tf_contrib_mixed_precision
    nccl = _tf_contrib_nccl
    opt = _tf_contrib_opt
    predictor = _tf_contrib_predictor
    rnn = _tf_contrib_rnn
    seq2seq = _tf_contrib_seq2seq
    signal = _tf_contrib_signal
    slim = _tf_contrib_slim
    staging = _tf_contrib_staging
    summary = _tf_contrib_summary
    tensor_forest = _tf_contrib_tensor_forest
    tensorboard = _tf_contrib_tensorboard
    tfprof = _tf_contrib_tfprof
    tpu = _tf_contrib_tpu
    training = _tf_contrib_training
    util = _tf_contrib_util

class _tf_data_experimental:
    AUTOTUNE = _library_data_dataset.AUTOTUNE
    Counter = _library_data_experimental.Counter
    CsvDataset = _library_data_readers.CsvDataset
    DistributeOptions = _library_data_options.DistributeOptions
    MapVectorizationOptions = _library_data_options.MapVectorizationOptions
    OptimizationOptions = _library_data_options.OptimizationOptions
    Optional = _library_data_iterator.Optional
    RandomDataset = _library_data_experimental.RandomDataset
    Reducer = _library_data_experimental.Reducer
    StatsOptions = _library_data_options.StatsOptions
    ThreadingOptions = _library_data_options.ThreadingOptions
    bucket_by_sequence_length = _library_data_experimental.bucket_by_sequence_length
    choose_from_datasets = _library_data_experimental.choose_from_datasets
    copy_to_device = _library_data_experimental.copy_to_device
    enumerate_dataset = _library_data_experimental.enumerate_dataset
    get_next_as_optional = _library_data_iterator.get_next_as_optional
    get_single_element = _library_data_experimental.get_single_element
    get_structure = _library_data_specs.get_structure
    group_by_reducer = _library_data_experimental.group_by_reducer
    group_by_window = _library_data_experimental.group_by_window
    ignore_errors = _library_data_experimental.ignore_errors
    make_batched_features_dataset = _library_data_ready_made.make_batched_features_dataset
    make_csv_dataset = _library_data_ready_made.make_csv_dataset
    map_and_batch = _library_data_experimental.map_and_batch
    map_and_batch_with_legacy_function = _library_data_experimental.map_and_batch
    parallel_interleave = _library_data_experimental.parallel_interleave
    parse_example_dataset = _library_data_experimental.parse_example_dataset
    prefetch_to_device = _library_data_experimental.prefetch_to_device
    sample_from_datasets = _library_data_experimental.sample_from_datasets
    scan = _library_data_experimental.scan
    shuffle_and_repeat = _library_data_experimental.shuffle_and_repeat
    take_while = _library_data_experimental.take_while
    unbatch = _library_data_experimental.unbatch
    unique = _library_data_experimental.unique

class _tf_data:
    Dataset = _library_data_dataset.Dataset
    DatasetSpec = _library_data_dataset.DatasetSpec
    FixedLengthRecordDataset = _library_data_readers.FixedLengthRecordDataset
    Iterator = _library_data_iterator.Iterator
    Options = _library_data_options.Options
    TFRecordDataset = _library_data_readers.TFRecordDataset
    TextLineDataset = _library_data_readers.TextLineDataset
    experimental = _tf_data_experimental
    get_output_classes = _library_data_specs.get_output_classes
    get_output_shapes = _library_data_specs.get_output_shapes
    get_output_types = _library_data_specs.get_output_types
    make_initializable_iterator = _library_data_iterator.make_initializable_iterator
    make_one_shot_iterator = _library_data_iterator.make_one_shot_iterator

class _tf_debugging:
    Assert = _ops_control_debugging.Assert
    assert_all_finite = _library_tensors_asserts.verify_tensor_all_finite
    assert_equal = _library_tensors_asserts.assert_equal
    assert_greater = _library_tensors_asserts.assert_greater
    assert_greater_equal = _library_tensors_asserts.assert_greater_equal
    assert_integer = _library_tensors_asserts.assert_integer
    assert_less = _library_tensors_asserts.assert_less
    assert_less_equal = _library_tensors_asserts.assert_less_equal
    assert_near = _library_tensors_asserts.assert_near
    assert_negative = _library_tensors_asserts.assert_negative
    assert_non_negative = _library_tensors_asserts.assert_non_negative
    assert_non_positive = _library_tensors_asserts.assert_non_positive
    assert_none_equal = _library_tensors_asserts.assert_none_equal
    assert_positive = _library_tensors_asserts.assert_positive
    assert_proper_iterable = _library_tensors_asserts.assert_proper_iterable
    assert_rank = _library_tensors_asserts.assert_rank
    assert_rank_at_least = _library_tensors_asserts.assert_rank_at_least
    assert_rank_in = _library_tensors_asserts.assert_rank_in
    assert_same_float_dtype = _library_tensors_asserts.assert_same_float_dtype
    assert_scalar = _library_tensors_asserts.assert_scalar
    assert_shapes = _library_tensors_asserts.assert_shapes
    assert_type = _library_tensors_asserts.assert_type
    check_numerics = _ops_control_debugging.check_numerics
    get_log_device_placement = _library_platform_config.get_log_device_placement
    is_finite = _ops_math_elementwise.is_finite
    is_inf = _ops_math_elementwise.is_inf
    is_nan = _ops_math_elementwise.is_nan
    is_non_decreasing = _library_tensors_asserts.is_non_decreasing
    is_numeric_tensor = _library_tensors_asserts.is_numeric_tensor
    is_strictly_increasing = _library_tensors_asserts.is_strictly_increasing
    set_log_device_placement = _library_platform_config.set_log_device_placement
    verify_tensor_all_finite = _library_tensors_asserts.verify_tensor_all_finite

class _tf_distribute_cluster_resolver:
    TPUClusterResolver = _library_estimator_tpu.TPUClusterResolver

class _tf_distribute:
    MirroredStrategy = _library_contrib_devices.MirroredStrategy
    OneDeviceStrategy = _library_contrib_devices.OneDeviceStrategy
    ReplicaContext = _library_contrib_devices.ReplicaContext
    cluster_resolver = _tf_distribute_cluster_resolver
    get_replica_context = _library_contrib_devices.get_replica_context
    get_strategy = _library_contrib_devices.get_strategy
    has_strategy = _library_contrib_devices.has_strategy

class _tf_distributions:
    Bernoulli = _library_distributions_discrete.Bernoulli
    Beta = _library_distributions_continuous.Beta
    Categorical = _library_distributions_discrete.Categorical
    Dirichlet = _library_distributions_vectors.Dirichlet
    Distribution = _library_distributions_base.Distribution
    Exponential = _library_distributions_continuous.Exponential
    FULLY_REPARAMETERIZED = _library_distributions_base.FULLY_REPARAMETERIZED
    Gamma = _library_distributions_continuous.Gamma
    Laplace = _library_distributions_continuous.Laplace
    Multinomial = _library_distributions_discrete.Multinomial
    NOT_REPARAMETERIZED = _library_distributions_base.NOT_REPARAMETERIZED
    Normal = _library_distributions_continuous.Normal
    RegisterKL = _library_distributions_base.RegisterKL
    ReparameterizationType = _library_distributions_base.ReparameterizationType
    StudentT = _library_distributions_continuous.StudentT
    Uniform = _library_distributions_continuous.Uniform
    kl_divergence = _library_distributions_base.kl_divergence

class _tf_dtypes:
    DType = _graph_dtypes.DType
    as_dtype = _graph_dtypes.as_dtype
    as_string = _ops_strings_conversion.as_string
    bfloat16 = _graph_dtypes.bfloat16
    bool = _graph_dtypes.bool
    cast = _ops_math_elementwise.cast
    complex = _ops_math_complex.complex_
    complex128 = _graph_dtypes.complex128
    complex64 = _graph_dtypes.complex64
    double = _graph_dtypes.double
    float16 = _graph_dtypes.float16
    float32 = _graph_dtypes.float32
    float64 = _graph_dtypes.float64
    half = _graph_dtypes.half
    int16 = _graph_dtypes.int16
    int32 = _graph_dtypes.int32
    int64 = _graph_dtypes.int64
    int8 = _graph_dtypes.int8
    qint16 = _graph_dtypes.qint16
    qint32 = _graph_dtypes.qint32
    qint8 = _graph_dtypes.qint8
    quint16 = _graph_dtypes.quint16
    quint8 = _graph_dtypes.quint8
    resource = _graph_dtypes.resource
    saturate_cast = _ops_math_elementwise.saturate_cast
    string = _graph_dtypes.string
    uint16 = _graph_dtypes.uint16
    uint32 = _graph_dtypes.uint32
    uint64 = _graph_dtypes.uint64
    uint8 = _graph_dtypes.uint8
    variant = _graph_dtypes.variant

class _tf_errors:
    AbortedError = _errors.AbortedError
    AlreadyExistsError = _errors.AlreadyExistsError
    CancelledError = _errors.CancelledError
    DataLossError = _errors.DataLossError
    DeadlineExceededError = _errors.DeadlineExceededError
    FailedPreconditionError = _errors.FailedPreconditionError
    InternalError = _errors.InternalError
    InvalidArgumentError = _errors.InvalidArgumentError
    NotFoundError = _errors.NotFoundError
    OpError = _errors.OpError
    OutOfRangeError = _errors.OutOfRangeError
    PermissionDeniedError = _errors.PermissionDeniedError
    ResourceExhaustedError = _errors.ResourceExhaustedError
    UnauthenticatedError = _errors.UnauthenticatedError
    UnavailableError = _errors.UnavailableError
    UnimplementedError = _errors.UnimplementedError
    UnknownError = _errors.UnknownError

class _tf_estimator_experimental:
    make_early_stopping_hook = _library_estimator_experiments.make_early_stopping_hook
    stop_if_higher_hook = _library_estimator_experiments.stop_if_higher_hook
    stop_if_lower_hook = _library_estimator_experiments.stop_if_lower_hook
    stop_if_no_decrease_hook = _library_estimator_experiments.stop_if_no_decrease_hook
    stop_if_no_increase_hook = _library_estimator_experiments.stop_if_no_increase_hook

class _tf_estimator_export:
    ClassificationOutput = _library_estimator_serving.ClassificationOutput
    ExportOutput = _library_estimator_serving.ExportOutput
    PredictOutput = _library_estimator_serving.PredictOutput
    RegressionOutput = _library_estimator_serving.RegressionOutput
    ServingInputReceiver = _library_estimator_serving.ServingInputReceiver
    TensorServingInputReceiver = _library_estimator_serving.TensorServingInputReceiver
    build_parsing_serving_input_receiver_fn = _library_estimator_serving.build_parsing_serving_input_receiver_fn
    build_raw_serving_input_receiver_fn = _library_estimator_serving.build_raw_serving_input_receiver_fn

class _tf_estimator_inputs:
    numpy_input_fn = _library_estimator_inputs.numpy_input_fn
    pandas_input_fn = _library_estimator_inputs.pandas_input_fn

class _tf_estimator_tpu:
    CrossShardOptimizer = _library_estimator_tpu.CrossShardOptimizer
    InputPipelineConfig = _library_estimator_tpu.InputPipelineConfig
    RunConfig = _library_estimator_tpu.RunConfig
    TPUConfig = _library_estimator_tpu.TPUConfig
    TPUEstimator = _library_estimator_tpu.TPUEstimator
    TPUEstimatorSpec = _library_estimator_tpu.TPUEstimatorSpec

class _tf_estimator:
    BaselineClassifier = _library_estimator_canned.BaselineClassifier
    BaselineRegressor = _library_estimator_canned.BaselineRegressor
    BestExporter = _library_estimator_experiments.BestExporter
    CheckpointSaverHook = _library_monitoring_hooks.CheckpointSaverHook
    CheckpointSaverListener = _library_monitoring_protocol.CheckpointSaverListener
    DNNClassifier = _library_estimator_canned.DNNClassifier
    DNNLinearCombinedClassifier = _library_estimator_canned.DNNLinearCombinedClassifier
    DNNLinearCombinedRegressor = _library_estimator_canned.DNNLinearCombinedRegressor
    DNNRegressor = _library_estimator_canned.DNNRegressor
    Estimator = _library_estimator_estimator.Estimator
    EstimatorSpec = _library_estimator_specs.EstimatorSpec
    EvalSpec = _library_estimator_experiments.EvalSpec
    Exporter = _library_estimator_experiments.Exporter
    FeedFnHook = _library_monitoring_hooks.FeedFnHook
    FinalExporter = _library_estimator_experiments.FinalExporter
    FinalOpsHook = _library_monitoring_hooks.FinalOpsHook
    GlobalStepWaiterHook = _library_monitoring_hooks.GlobalStepWaiterHook
    LatestExporter = _library_estimator_experiments.LatestExporter
    LinearClassifier = _library_estimator_canned.LinearClassifier
    LinearRegressor = _library_estimator_canned.LinearRegressor
    LoggingTensorHook = _library_monitoring_hooks.LoggingTensorHook
    ModeKeys = _library_estimator_specs.ModeKeys
    NanLossDuringTrainingError = _library_monitoring_hooks.NanLossDuringTrainingError
    NanTensorHook = _library_monitoring_hooks.NanTensorHook
    RunConfig = _library_estimator_config.RunConfig
    SecondOrStepTimer = _library_monitoring_protocol.SecondOrStepTimer
    SessionRunArgs = _library_monitoring_protocol.SessionRunArgs
    SessionRunContext = _library_monitoring_protocol.SessionRunContext
    SessionRunHook = _library_monitoring_protocol.SessionRunHook
    SessionRunValues = _library_monitoring_protocol.SessionRunValues
    StepCounterHook = _library_monitoring_hooks.StepCounterHook
    StopAtStepHook = _library_monitoring_hooks.StopAtStepHook
    SummarySaverHook = _library_monitoring_hooks.SummarySaverHook
    TrainSpec = _library_estimator_experiments.TrainSpec
    WarmStartSettings = _library_train_warm_start.WarmStartSettings
    add_metrics = _library_estimator_estimator.add_metrics
    experimental = _tf_estimator_experimental
    export = _tf_estimator_export
    inputs = _tf_estimator_inputs
    tpu = _tf_estimator_tpu
    train_and_evaluate = _library_estimator_experiments.train_and_evaluate

class _tf_examples_tutorials_mnist_input_data:
    DEFAULT_SOURCE_URL = _library_learn_mnist.DEFAULT_SOURCE_URL
    DataSet = _library_learn_mnist.DataSet
    dense_to_one_hot = _library_learn_mnist.dense_to_one_hot
    extract_images = _library_learn_mnist.extract_images
    extract_labels = _library_learn_mnist.extract_labels
    load_mnist = _library_learn_mnist.load_mnist
    read_data_sets = _library_learn_mnist.read_data_sets

class _tf_examples_tutorials_mnist:
    input_data = _tf_examples_tutorials_mnist_input_data

class _tf_examples_tutorials:
    mnist = _tf_examples_tutorials_mnist

class _tf_examples:
    tutorials = _tf_examples_tutorials

class _tf_feature_column:
    bucketized_column = _library_columns_dense.BucketizedColumn
    categorical_column_with_hash_bucket = _library_columns_categorical.HashedCategoricalColumn
    categorical_column_with_identity = _library_columns_categorical.IdentityCategoricalColumn
    categorical_column_with_vocabulary_file = _library_columns_categorical.VocabularyFileCategoricalColumn
    categorical_column_with_vocabulary_list = _library_columns_categorical.VocabularyListCategoricalColumn
    crossed_column = _library_columns_categorical.CrossedColumn
    embedding_column = _library_columns_dense.EmbeddingColumn
    indicator_column = _library_columns_dense.IndicatorColumn
    input_layer = _library_columns_models.input_layer
    linear_model = _library_columns_models.linear_model
    make_parse_example_spec = _library_columns_models.make_parse_example_spec
    numeric_column = _library_columns_dense.NumericColumn
    shared_embedding_columns = _library_columns_dense.shared_embedding_columns
    weighted_categorical_column = _library_columns_categorical.WeightedCategoricalColumn

class _tf_flags:
    ArgumentParser = _absl_flags.ArgumentParser
    ArgumentSerializer = _absl_flags.ArgumentSerializer
    BooleanFlag = _absl_flags.BooleanFlag
    BooleanParser = _absl_flags.BooleanParser
    DEFINE = _absl_flags.DEFINE
    DEFINE_alias = _absl_flags.DEFINE_alias
    DEFINE_bool = _library_platform_flags.DEFINE_boolean
    DEFINE_boolean = _library_platform_flags.DEFINE_boolean
    DEFINE_enum = _absl_flags.DEFINE_enum
    DEFINE_enum_class = _absl_flags.DEFINE_enum_class
    DEFINE_flag = _absl_flags.DEFINE_flag
    DEFINE_float = _library_platform_flags.DEFINE_float
    DEFINE_integer = _library_platform_flags.DEFINE_integer
    DEFINE_list = _absl_flags.DEFINE_list
    DEFINE_multi = _absl_flags.DEFINE_multi
    DEFINE_multi_enum = _absl_flags.DEFINE_multi_enum
    DEFINE_multi_enum_class = _absl_flags.DEFINE_multi_enum_class
    DEFINE_multi_float = _absl_flags.DEFINE_multi_float
    DEFINE_multi_integer = _absl_flags.DEFINE_multi_integer
    DEFINE_multi_string = _absl_flags.DEFINE_multi_string
    DEFINE_spaceseplist = _absl_flags.DEFINE_spaceseplist
    DEFINE_string = _library_platform_flags.DEFINE_string
    DuplicateFlagError = _absl_flags.DuplicateFlagError
    EnumParser = _absl_flags.EnumParser
    Error = _absl_flags.Error
    FLAGS = _library_platform_flags.FLAGS
    Flag = _absl_flags.Flag
    FlagValues = _absl_flags.FlagValues
    FloatParser = _absl_flags.FloatParser
    IllegalFlagValueError = _absl_flags.IllegalFlagValueError
    IntegerParser = _absl_flags.IntegerParser
    ListParser = _absl_flags.ListParser
    UnparsedFlagAccessError = _absl_flags.UnparsedFlagAccessError
    UnrecognizedFlagError = _absl_flags.UnrecognizedFlagError
    ValidationError = _absl_flags.ValidationError
    adopt_module_key_flags = _absl_flags.adopt_module_key_flags
    declare_key_flag = _absl_flags.declare_key_flag
    disclaim_key_flags = _absl_flags.disclaim_key_flags
    flag_dict_to_args = _absl_flags.flag_dict_to_args
    mark_bool_flags_as_mutual_exclusive = _absl_flags.mark_bool_flags_as_mutual_exclusive
    mark_flag_as_required = _absl_flags.mark_flag_as_required
    mark_flags_as_mutual_exclusive = _absl_flags.mark_flags_as_mutual_exclusive
    mark_flags_as_required = _absl_flags.mark_flags_as_required
    multi_flags_validator = _absl_flags.multi_flags_validator
    register_multi_flags_validator = _absl_flags.register_multi_flags_validator
    register_validator = _absl_flags.register_validator
    text_wrap = _absl_flags.text_wrap
    validator = _absl_flags.validator

class _tf_gfile:
    Copy = _library_platform_gfile.Copy
    DeleteRecursively = _library_platform_gfile.DeleteRecursively
    Exists = _library_platform_gfile.Exists
    FastGFile = _library_platform_gfile.GFile
    GFile = _library_platform_gfile.GFile
    Glob = _library_platform_gfile.Glob
    IsDirectory = _library_platform_gfile.IsDirectory
    ListDirectory = _library_platform_gfile.ListDirectory
    MakeDirs = _library_platform_gfile.MakeDirs
    MkDir = _library_platform_gfile.MkDir
    Open = _library_platform_gfile.GFile
    Remove = _library_platform_gfile.Remove
    Rename = _library_platform_gfile.Rename
    Stat = _library_platform_gfile.Stat
    Walk = _library_platform_gfile.Walk

class _tf_graph_util:
    convert_variables_to_constants = _library_saving_graph_util.convert_variables_to_constants
    extract_sub_graph = _library_saving_graph_util.extract_sub_graph
    import_graph_def = _library_saving_importing.import_graph_def
    remove_training_nodes = _library_saving_graph_util.remove_training_nodes
    tensor_shape_from_node_def_name = _library_saving_graph_util.tensor_shape_from_node_def_name

class _tf_image:
    ResizeMethod = _library_image_geometry.ResizeMethod
    adjust_brightness = _library_image_colors.adjust_brightness
    adjust_contrast = _library_image_colors.adjust_contrast
    adjust_gamma = _library_image_colors.adjust_gamma
    adjust_hue = _library_image_colors.adjust_hue
    adjust_jpeg_quality = _library_image_colors.adjust_jpeg_quality
    adjust_saturation = _library_image_colors.adjust_saturation
    central_crop = _library_image_geometry.central_crop
    combined_non_max_suppression = _ops_image_boxes.combined_non_max_suppression
    convert_image_dtype = _library_image_colors.convert_image_dtype
    crop_and_resize = _ops_image_resizing.crop_and_resize
    crop_to_bounding_box = _library_image_geometry.crop_to_bounding_box
    decode_and_crop_jpeg = _ops_image_codecs.decode_and_crop_jpeg
    decode_bmp = _ops_image_codecs.decode_bmp
    decode_gif = _ops_image_codecs.decode_gif
    decode_image = _library_image_colors.decode_image
    decode_jpeg = _ops_image_codecs.decode_jpeg
    decode_png = _ops_image_codecs.decode_png
    draw_bounding_boxes = _ops_image_boxes.draw_bounding_boxes
    encode_jpeg = _ops_image_codecs.encode_jpeg
    encode_png = _ops_image_codecs.encode_png
    extract_glimpse = _ops_image_warping.extract_glimpse
    extract_image_patches = _ops_arrays_rearranging.extract_image_patches
    extract_jpeg_shape = _ops_image_codecs.extract_jpeg_shape
    extract_patches = _ops_arrays_rearranging.extract_patches
    flip_left_right = _library_image_geometry.flip_left_right
    flip_up_down = _library_image_geometry.flip_up_down
    grayscale_to_rgb = _library_image_colors.grayscale_to_rgb
    hsv_to_rgb = _ops_image_colors.hsv_to_rgb
    image_gradients = _library_image_measures.image_gradients
    is_jpeg = _ops_image_codecs.is_jpeg
    non_max_suppression = _ops_image_boxes.non_max_suppression
    non_max_suppression_overlaps = _ops_image_boxes.non_max_suppression_overlaps
    non_max_suppression_padded = _ops_image_boxes.non_max_suppression_padded
    non_max_suppression_with_scores = _ops_image_boxes.non_max_suppression_with_scores
    pad_to_bounding_box = _library_image_geometry.pad_to_bounding_box
    per_image_standardization = _library_image_colors.per_image_standardization
    psnr = _library_image_measures.psnr
    random_brightness = _library_image_colors.random_brightness
    random_contrast = _library_image_colors.random_contrast
    random_crop = _ops_randomness_sampling.random_crop
    random_flip_left_right = _library_image_geometry.random_flip_left_right
    random_flip_up_down = _library_image_geometry.random_flip_up_down
    random_hue = _library_image_colors.random_hue
    random_jpeg_quality = _library_image_colors.random_jpeg_quality
    random_saturation = _library_image_colors.random_saturation
    resize = _library_image_geometry.resize_images
    resize_area = _ops_image_resizing.resize_area
    resize_bicubic = _ops_image_resizing.resize_bicubic
    resize_bilinear = _ops_image_resizing.resize_bilinear
    resize_image_with_crop_or_pad = _library_image_geometry.resize_with_crop_or_pad
    resize_image_with_pad = _library_image_geometry.resize_image_with_pad
    resize_images = _library_image_geometry.resize_images
    resize_nearest_neighbor = _ops_image_resizing.resize_nearest_neighbor
    resize_with_crop_or_pad = _library_image_geometry.resize_with_crop_or_pad
    rgb_to_grayscale = _library_image_colors.rgb_to_grayscale
    rgb_to_hsv = _ops_image_colors.rgb_to_hsv
    rgb_to_yiq = _library_image_colors.rgb_to_yiq
    rgb_to_yuv = _library_image_colors.rgb_to_yuv
    rot90 = _library_image_geometry.rot90
    sample_distorted_bounding_box = _ops_image_boxes.sample_distorted_bounding_box
    sobel_edges = _library_image_measures.sobel_edges
    ssim = _library_image_measures.ssim
    ssim_multiscale = _library_image_measures.ssim_multiscale
    total_variation = _library_image_measures.total_variation
    transpose = _library_image_geometry.transpose
    transpose_image = _library_image_geometry.transpose
    yiq_to_rgb = _library_image_colors.yiq_to_rgb
    yuv_to_rgb = _library_image_colors.yuv_to_rgb

class _tf_initializers:
    constant = _library_variables_initializers.Constant
    global_variables = _library_variables_variable.global_variables_initializer
    glorot_normal = _library_variables_initializers.GlorotNormal
    glorot_uniform = _library_variables_initializers.GlorotUniform
    he_normal = _library_variables_initializers.HeNormal
    he_uniform = _library_variables_initializers.HeUniform
    identity = _library_variables_initializers.Identity
    lecun_normal = _library_variables_initializers.LecunNormal
    lecun_uniform = _library_variables_initializers.LecunUniform
    local_variables = _library_variables_variable.local_variables_initializer
    ones = _library_variables_initializers.Ones
    orthogonal = _library_variables_initializers.Orthogonal
    random_normal = _library_variables_initializers.RandomNormal
    random_uniform = _library_variables_initializers.RandomUniform
    tables_initializer = _library_lookup.tables_initializer
    truncated_normal = _library_variables_initializers.TruncatedNormal
    uniform_unit_scaling = _library_variables_initializers.UniformUnitScaling
    variables = _library_variables_variable.variables_initializer
    variance_scaling = _library_variables_initializers.VarianceScaling
    zeros = _library_variables_initializers.Zeros

class _tf_io_gfile:
    GFile = _library_platform_gfile.GFile
    copy = _library_platform_gfile.copy
    exists = _library_platform_gfile.exists
    glob = _library_platform_gfile.glob
    isdir = _library_platform_gfile.isdir
    listdir = _library_platform_gfile.listdir
    makedirs = _library_platform_gfile.makedirs
    mkdir = _library_platform_gfile.mkdir
    remove = _library_platform_gfile.remove
    rename = _library_platform_gfile.rename
    rmtree = _library_platform_gfile.rmtree
    stat = _library_platform_gfile.stat
    walk = _library_platform_gfile.walk

class _tf_io:
    FIFOQueue = _library_queues_queues.FIFOQueue
    FixedLenFeature = _ops_io_parsing.FixedLenFeature
    FixedLenSequenceFeature = _ops_io_parsing.FixedLenSequenceFeature
    PaddingFIFOQueue = _library_queues_queues.PaddingFIFOQueue
    PriorityQueue = _library_queues_queues.PriorityQueue
    QueueBase = _library_queues_queues.QueueBase
    RandomShuffleQueue = _library_queues_queues.RandomShuffleQueue
    SparseFeature = _ops_io_parsing.SparseFeature
    TFRecordCompressionType = _library_platform_python_io.TFRecordCompressionType
    TFRecordOptions = _library_platform_python_io.TFRecordOptions
    TFRecordWriter = _library_platform_python_io.TFRecordWriter
    VarLenFeature = _ops_io_parsing.VarLenFeature
    decode_and_crop_jpeg = _ops_image_codecs.decode_and_crop_jpeg
    decode_base64 = _ops_strings_conversion.decode_base64
    decode_bmp = _ops_image_codecs.decode_bmp
    decode_compressed = _ops_io_files.decode_compressed
    decode_csv = _ops_io_csv.decode_csv
    decode_gif = _ops_image_codecs.decode_gif
    decode_image = _library_image_colors.decode_image
    decode_jpeg = _ops_image_codecs.decode_jpeg
    decode_json_example = _ops_io_files.decode_json_example
    decode_png = _ops_image_codecs.decode_png
    decode_raw = _ops_io_files.decode_raw
    deserialize_many_sparse = _ops_io_batches.deserialize_many_sparse
    encode_base64 = _ops_strings_conversion.encode_base64
    encode_jpeg = _ops_image_codecs.encode_jpeg
    extract_jpeg_shape = _ops_image_codecs.extract_jpeg_shape
    gfile = _tf_io_gfile
    is_jpeg = _ops_image_codecs.is_jpeg
    match_filenames_once = _library_data_file_lists.match_filenames_once
    matching_files = _library_data_file_lists.matching_files
    parse_example = _ops_io_parsing.parse_example
    parse_sequence_example = _ops_io_parsing.parse_sequence_example
    parse_single_example = _ops_io_parsing.parse_single_example
    parse_single_sequence_example = _ops_io_parsing.parse_single_sequence_example
    parse_tensor = _ops_io_files.parse_tensor
    read_file = _ops_io_files.read_file
    serialize_many_sparse = _ops_io_batches.serialize_many_sparse
    serialize_sparse = _ops_io_batches.serialize_sparse
    serialize_tensor = _ops_io_files.serialize_tensor
    tf_record_iterator = _library_platform_python_io.tf_record_iterator
    write_file = _ops_io_files.write_file
    write_graph = _library_saving_graph_util.write_graph

class _tf_keras:
    Input = _library_keras_network.Input
    Model = _library_keras_models.Model
    Sequential = _library_keras_models.Sequential
    activations = _tf_keras_activations
    applications = _tf_keras_applications
    backend = _tf_keras_backend
    callbacks = _tf_keras_callbacks
    constraints = _tf_keras_constraints
    datasets = _tf_keras_datasets
    estimator = _tf_keras_estimator
    experimental = _tf_keras_experimental
    initializers = _tf_keras_initializers
    layers = _tf_keras_layers
    losses = _tf_keras_losses
    metrics = _tf_keras_metrics
    models = _tf_keras_models
    optimizers = _tf_keras_optimizers
    preprocessing = _tf_keras_preprocessing
    regularizers = _tf_keras_regularizers
    utils = _tf_keras_utils
    wrappers = _tf_keras_wrappers

class _tf_layers:
    AveragePooling1D = _library_layers_core.AveragePooling1D
    AveragePooling2D = _library_layers_core.AveragePooling2D
    AveragePooling3D = _library_layers_core.AveragePooling3D
    BatchNormalization = _library_layers_core.BatchNormalization
    Conv1D = _library_layers_core.Conv1D
    Conv2D = _library_layers_core.Conv2D
    Conv2DTranspose = _library_layers_core.Conv2DTranspose
    Conv3D = _library_layers_core.Conv3D
    Conv3DTranspose = _library_layers_core.Conv3DTranspose
    Dense = _library_layers_core.Dense
    Dropout = _library_layers_core.Dropout
    Flatten = _library_layers_core.Flatten
    InputSpec = _library_layers_base.InputSpec
    Layer = _library_layers_base.Layer
    MaxPooling1D = _library_layers_core.MaxPooling1D
    MaxPooling2D = _library_layers_core.MaxPooling2D
    MaxPooling3D = _library_layers_core.MaxPooling3D
    SeparableConv1D = _library_layers_core.SeparableConv1D
    SeparableConv2D = _library_layers_core.SeparableConv2D
    average_pooling1d = _library_layers_core.average_pooling1d
    average_pooling2d = _library_layers_core.average_pooling2d
    average_pooling3d = _library_layers_core.average_pooling3d
    batch_normalization = _library_layers_core.batch_normalization
    conv1d = _library_layers_core.conv1d
    conv2d = _library_layers_core.conv2d
    conv2d_transpose = _library_layers_core.conv2d_transpose
    conv3d = _library_layers_core.conv3d
    conv3d_transpose = _library_layers_core.conv3d_transpose
    dense = _library_layers_core.dense
    dropout = _library_layers_core.dropout
    flatten = _library_layers_core.flatten
    max_pooling1d = _library_layers_core.max_pooling1d
    max_pooling2d = _library_layers_core.max_pooling2d
    max_pooling3d = _library_layers_core.max_pooling3d
    separable_conv1d = _library_layers_core.separable_conv1d
    separable_conv2d = _library_layers_core.separable_conv2d

class _tf_linalg:
    LinearOperator = _library_tensors_operators.LinearOperator
    LinearOperatorAdjoint = _library_tensors_operators.LinearOperatorAdjoint
    LinearOperatorBlockDiag = _library_tensors_operators.LinearOperatorBlockDiag
    LinearOperatorComposition = _library_tensors_operators.LinearOperatorComposition
    LinearOperatorDiag = _library_tensors_operators.LinearOperatorDiag
    LinearOperatorFullMatrix = _library_tensors_operators.LinearOperatorFullMatrix
    LinearOperatorIdentity = _library_tensors_operators.LinearOperatorIdentity
    LinearOperatorInversion = _library_tensors_operators.LinearOperatorInversion
    LinearOperatorLowRankUpdate = _library_tensors_operators.LinearOperatorLowRankUpdate
    LinearOperatorLowerTriangular = _library_tensors_operators.LinearOperatorLowerTriangular
    LinearOperatorScaledIdentity = _library_tensors_operators.LinearOperatorScaledIdentity
    adjoint = _ops_math_diagonals.adjoint
    band_part = _ops_math_diagonals.matrix_band_part
    cholesky = _ops_math_linalg.cholesky
    cholesky_solve = _ops_math_linalg.cholesky_solve
    cross = _ops_math_linalg.cross
    det = _ops_math_linalg.matrix_determinant
    diag = _ops_math_diagonals.matrix_diag
    diag_part = _ops_math_diagonals.matrix_diag_part
    eigh = _ops_math_linalg.self_adjoint_eig
    eigvalsh = _ops_math_linalg.self_adjoint_eigvals
    einsum = _ops_math_products.einsum
    expm = _ops_math_linalg.expm
    eye = _ops_math_diagonals.eye
    global_norm = _library_tensors_clipping.global_norm
    inv = _ops_math_linalg.matrix_inverse
    l2_normalize = _ops_nn_normalization.l2_normalize
    logdet = _ops_math_linalg.logdet
    logm = _ops_math_linalg.logm
    lstsq = _ops_math_linalg.matrix_solve_ls
    lu = _ops_math_linalg.lu
    matmul = _ops_math_products.matmul
    matrix_rank = _library_tensors_matrices.matrix_rank
    matrix_transpose = _ops_math_diagonals.matrix_transpose
    matvec = _ops_math_products.matvec
    norm = _ops_math_linalg.norm
    normalize = _library_tensors_matrices.normalize
    pinv = _library_tensors_matrices.pinv
    qr = _ops_math_linalg.qr
    set_diag = _ops_math_diagonals.matrix_set_diag
    slogdet = _ops_math_linalg.slogdet
    solve = _ops_math_linalg.matrix_solve
    sqrtm = _ops_math_linalg.sqrtm
    svd = _ops_math_linalg.svd
    tensor_diag = _ops_math_diagonals.diag
    tensor_diag_part = _ops_math_diagonals.diag_part
    tensordot = _ops_math_products.tensordot
    trace = _ops_math_diagonals.trace
    transpose = _ops_math_diagonals.matrix_transpose
    triangular_solve = _ops_math_linalg.matrix_triangular_solve
    tridiagonal_matmul = _ops_math_tridiagonal.tridiagonal_matmul
    tridiagonal_solve = _ops_math_tridiagonal.tridiagonal_solve

class _tf_logging:
    DEBUG = _library_platform_logging.DEBUG
    ERROR = _library_platform_logging.ERROR
    FATAL = _library_platform_logging.FATAL
    INFO = _library_platform_logging.INFO
    WARN = _library_platform_logging.WARN
    debug = _library_platform_logging.debug
    error = _library_platform_logging.error
    fatal = _library_platform_logging.fatal
    flush = _library_platform_logging.flush
    get_logger = _library_platform_logging.get_logger
    get_verbosity = _library_platform_logging.get_verbosity
    info = _library_platform_logging.info
    log = _library_platform_logging.log
    log_every_n = _library_platform_logging.log_every_n
    log_first_n = _library_platform_logging.log_first_n
    log_if = _library_platform_logging.log_if
    set_verbosity = _library_platform_logging.set_verbosity
    vlog = _library_platform_logging.log
    warn = _library_platform_logging.warning
    warning = _library_platform_logging.warning

class _tf_lookup_experimental:
    DenseHashTable = _library_lookup.DenseHashTable

class _tf_lookup:
    KeyValueTensorInitializer = _library_lookup.KeyValueTensorInitializer
    StaticHashTable = _library_lookup.StaticHashTable
    StaticVocabularyTable = _library_lookup.StaticVocabularyTable
    TextFileIndex = _library_lookup.TextFileIndex
    TextFileInitializer = _library_lookup.TextFileInitializer
    experimental = _tf_lookup_experimental

class _tf_losses:
    Reduction = _library_nn_losses.Reduction
    absolute_difference = _library_nn_losses.absolute_difference
    add_loss = _library_nn_losses.add_loss
    compute_weighted_loss = _library_nn_losses.compute_weighted_loss
    cosine_distance = _library_nn_losses.cosine_distance
    get_losses = _library_nn_losses.get_losses
    get_regularization_loss = _library_nn_losses.get_regularization_loss
    get_regularization_losses = _library_nn_losses.get_regularization_losses
    get_total_loss = _library_nn_losses.get_total_loss
    hinge_loss = _library_nn_losses.hinge_loss
    huber_loss = _library_nn_losses.huber_loss
    log_loss = _library_nn_losses.log_loss
    mean_pairwise_squared_error = _library_nn_losses.mean_pairwise_squared_error
    mean_squared_error = _library_nn_losses.mean_squared_error
    sigmoid_cross_entropy = _library_nn_losses.sigmoid_cross_entropy
    softmax_cross_entropy = _library_nn_losses.softmax_cross_entropy
    sparse_softmax_cross_entropy = _library_nn_losses.sparse_softmax_cross_entropy

class _tf_manip:
    batch_to_space_nd = _ops_arrays_rearranging.batch_to_space_nd
    gather_nd = _ops_arrays_gathering.gather_nd
    reshape = _ops_arrays_shaping.reshape
    reverse = _ops_arrays_shaping.reverse
    roll = _ops_arrays_grids.roll
    scatter_nd = _ops_arrays_scattering.scatter_nd
    space_to_batch_nd = _ops_arrays_rearranging.space_to_batch_nd
    tile = _ops_arrays_shaping.tile

class _tf_math:
    abs = _ops_math_elementwise.abs_
    accumulate_n = _ops_math_special.accumulate_n
    acos = _ops_math_elementwise.acos
    acosh = _ops_math_elementwise.acosh
    add = _ops_math_elementwise.add
    add_n = _ops_math_elementwise.add_n
    angle = _ops_math_complex.angle
    argmax = _ops_math_reductions.argmax
    argmin = _ops_math_reductions.argmin
    asin = _ops_math_elementwise.asin
    asinh = _ops_math_elementwise.asinh
    atan = _ops_math_elementwise.atan
    atan2 = _ops_math_special.atan2
    atanh = _ops_math_elementwise.atanh
    bessel_i0 = _ops_math_special.bessel_i0
    bessel_i0e = _ops_math_special.bessel_i0e
    bessel_i1 = _ops_math_special.bessel_i1
    bessel_i1e = _ops_math_special.bessel_i1e
    betainc = _ops_math_special.betainc
    bincount = _ops_math_sorting.bincount
    ceil = _ops_math_elementwise.ceil
    confusion_matrix = _ops_arrays_grids.confusion_matrix
    conj = _ops_math_elementwise.conj
    cos = _ops_math_elementwise.cos
    cosh = _ops_math_elementwise.cosh
    count_nonzero = _ops_math_reductions.count_nonzero
    cumprod = _ops_math_reductions.cumprod
    cumsum = _ops_math_reductions.cumsum
    digamma = _ops_math_special.digamma
    divide = _ops_math_elementwise.divide
    divide_no_nan = _ops_math_elementwise.div_no_nan
    equal = _ops_math_elementwise.equal
    erf = _ops_math_special.erf
    erfc = _ops_math_special.erfc
    exp = _ops_math_elementwise.exp
    expm1 = _ops_math_elementwise.expm1
    floor = _ops_math_elementwise.floor
    floordiv = _ops_math_elementwise.floordiv
    floormod = _ops_math_elementwise.floormod
    greater = _ops_math_elementwise.greater
    greater_equal = _ops_math_elementwise.greater_equal
    igamma = _ops_math_special.igamma
    igammac = _ops_math_special.igammac
    imag = _ops_math_complex.imag
    in_top_k = _ops_nn_ranking.in_top_k
    invert_permutation = _ops_math_sorting.invert_permutation
    is_finite = _ops_math_elementwise.is_finite
    is_inf = _ops_math_elementwise.is_inf
    is_nan = _ops_math_elementwise.is_nan
    is_non_decreasing = _library_tensors_asserts.is_non_decreasing
    is_strictly_increasing = _library_tensors_asserts.is_strictly_increasing
    l2_normalize = _ops_nn_normalization.l2_normalize
    lbeta = _ops_math_special.lbeta
    less = _ops_math_elementwise.less
    less_equal = _ops_math_elementwise.less_equal
    lgamma = _ops_math_special.lgamma
    log = _ops_math_elementwise.log
    log1p = _ops_math_elementwise.log1p
    log_sigmoid = _ops_nn_activations.log_sigmoid
    log_softmax = _ops_nn_activations.log_softmax
    logical_and = _ops_math_elementwise.logical_and
    logical_not = _ops_math_elementwise.logical_not
    logical_or = _ops_math_elementwise.logical_or
    logical_xor = _ops_math_elementwise.logical_xor
    maximum = _ops_math_elementwise.maximum
    minimum = _ops_math_elementwise.minimum
    mod = _ops_math_elementwise.floormod
    multiply = _ops_math_elementwise.multiply
    multiply_no_nan = _ops_math_special.multiply_no_nan
    negative = _ops_math_elementwise.negative
    nextafter = _ops_math_special.nextafter
    not_equal = _ops_math_elementwise.not_equal
    polygamma = _ops_math_special.polygamma
    polyval = _ops_math_special.polyval
    pow = _ops_math_elementwise.pow_
    real = _ops_math_complex.real
    reciprocal = _ops_math_elementwise.reciprocal
    reciprocal_no_nan = _ops_math_special.reciprocal_no_nan
    reduce_all = _ops_math_reductions.reduce_all
    reduce_any = _ops_math_reductions.reduce_any
    reduce_euclidean_norm = _ops_math_reductions.reduce_euclidean_norm
    reduce_logsumexp = _ops_math_reductions.reduce_logsumexp
    reduce_max = _ops_math_reductions.reduce_max
    reduce_mean = _ops_math_reductions.reduce_mean
    reduce_min = _ops_math_reductions.reduce_min
    reduce_prod = _ops_math_reductions.reduce_prod
    reduce_std = _ops_math_reductions.reduce_std
    reduce_sum = _ops_math_reductions.reduce_sum
    reduce_variance = _ops_math_reductions.reduce_variance
    rint = _ops_math_elementwise.rint
    round = _ops_math_elementwise.round_
    rsqrt = _ops_math_elementwise.rsqrt
    scalar_mul = _ops_math_special.scalar_mul
    segment_max = _ops_math_segments.segment_max
    segment_mean = _ops_math_segments.segment_mean
    segment_min = _ops_math_segments.segment_min
    segment_prod = _ops_math_segments.segment_prod
    segment_sum = _ops_math_segments.segment_sum
    sigmoid = _ops_math_elementwise.sigmoid
    sign = _ops_math_elementwise.sign
    sin = _ops_math_elementwise.sin
    sinh = _ops_math_elementwise.sinh
    softmax = _ops_nn_activations.softmax
    softplus = _ops_nn_activations.softplus
    softsign = _ops_nn_activations.softsign
    sqrt = _ops_math_elementwise.sqrt
    square = _ops_math_elementwise.square
    squared_difference = _ops_math_elementwise.squared_difference
    subtract = _ops_math_elementwise.subtract
    tan = _ops_math_elementwise.tan
    tanh = _ops_math_elementwise.tanh
    top_k = _ops_nn_ranking.top_k
    truediv = _ops_math_elementwise.truediv
    unsorted_segment_max = _ops_math_segments.unsorted_segment_max
    unsorted_segment_mean = _ops_math_segments.unsorted_segment_mean
    unsorted_segment_min = _ops_math_segments.unsorted_segment_min
    unsorted_segment_prod = _ops_math_segments.unsorted_segment_prod
    unsorted_segment_sqrt_n = _ops_math_segments.unsorted_segment_sqrt_n
    unsorted_segment_sum = _ops_math_segments.unsorted_segment_sum
    xdivy = _ops_math_special.xdivy
    xlogy = _ops_math_special.xlogy
    zero_fraction = _ops_nn_normalization.zero_fraction
    zeta = _ops_math_special.zeta

class _tf_metrics:
    accuracy = _library_metrics_means.accuracy
    auc = _library_metrics_outcomes.auc
    average_precision_at_k = _library_metrics_ranking.average_precision_at_k
    false_negatives = _library_metrics_outcomes.false_negatives
    false_negatives_at_thresholds = _library_metrics_outcomes.false_negatives_at_thresholds
    false_positives = _library_metrics_outcomes.false_positives
    false_positives_at_thresholds = _library_metrics_outcomes.false_positives_at_thresholds
    mean = _library_metrics_means.mean
    mean_absolute_error = _library_metrics_means.mean_absolute_error
    mean_cosine_distance = _library_metrics_means.mean_cosine_distance
    mean_iou = _library_metrics_means.mean_iou
    mean_per_class_accuracy = _library_metrics_means.mean_per_class_accuracy
    mean_relative_error = _library_metrics_means.mean_relative_error
    mean_squared_error = _library_metrics_means.mean_squared_error
    mean_tensor = _library_metrics_means.mean_tensor
    percentage_below = _library_metrics_means.percentage_below
    precision = _library_metrics_outcomes.precision
    precision_at_k = _library_metrics_ranking.precision_at_k
    precision_at_thresholds = _library_metrics_outcomes.precision_at_thresholds
    precision_at_top_k = _library_metrics_ranking.precision_at_top_k
    recall = _library_metrics_outcomes.recall
    recall_at_k = _library_metrics_ranking.recall_at_k
    recall_at_thresholds = _library_metrics_outcomes.recall_at_thresholds
    recall_at_top_k = _library_metrics_ranking.recall_at_top_k
    root_mean_squared_error = _library_metrics_means.root_mean_squared_error
    sensitivity_at_specificity = _library_metrics_outcomes.sensitivity_at_specificity
    sparse_average_precision_at_k = _library_metrics_ranking.average_precision_at_k
    sparse_precision_at_k = _library_metrics_ranking.precision_at_k
    specificity_at_sensitivity = _library_metrics_outcomes.specificity_at_sensitivity
    true_negatives = _library_metrics_outcomes.true_negatives
    true_negatives_at_thresholds = _library_metrics_outcomes.true_negatives_at_thresholds
    true_positives = _library_metrics_outcomes.true_positives
    true_positives_at_thresholds = _library_metrics_outcomes.true_positives_at_thresholds

class _tf_models_rnn_rnn:
    bidirectional_rnn = _library_rnn_bidirectional.static_bidirectional_rnn
    rnn = _library_rnn_drivers.static_rnn

class _tf_models_rnn:
    rnn = _tf_models_rnn_rnn
    rnn_cell = _tf_nn_rnn_cell
    seq2seq = _tf_contrib_legacy_seq2seq

class _tf_models:
    rnn = _tf_models_rnn

class _tf_nest:
    assert_same_structure = _graph_nest.assert_same_structure
    flatten = _graph_nest.flatten
    flatten_up_to = _graph_nest.flatten_up_to
    is_nested = _graph_nest.is_sequence
    is_sequence = _graph_nest.is_sequence
    map_structure = _graph_nest.map_structure
    map_structure_up_to = _graph_nest.map_structure_up_to
    pack_sequence_as = _graph_nest.pack_sequence_as

class _tf_nn:
    all_candidate_sampler = _ops_nn_candidates.all_candidate_sampler
    atrous_conv2d = _library_nn_convolution.atrous_conv2d
    atrous_conv2d_transpose = _library_nn_convolution.atrous_conv2d_transpose
    avg_pool = _ops_nn_pooling.avg_pool
    avg_pool1d = _ops_nn_pooling.avg_pool1d
    avg_pool2d = _ops_nn_pooling.avg_pool
    avg_pool3d = _ops_nn_pooling.avg_pool3d
    avg_pool_v2 = _ops_nn_pooling.avg_pool_v2
    batch_norm_with_global_normalization = _ops_nn_normalization.batch_norm_with_global_normalization
    batch_normalization = _ops_nn_normalization.batch_normalization
    bias_add = _ops_nn_activations.bias_add
    bidirectional_dynamic_rnn = _library_rnn_bidirectional.bidirectional_dynamic_rnn
    collapse_repeated = _ops_nn_ctc.collapse_repeated
    compute_accidental_hits = _ops_nn_candidates.compute_accidental_hits
    conv1d = _ops_nn_convolution.conv1d
    conv1d_transpose = _ops_nn_convolution.conv1d_transpose
    conv2d = _ops_nn_convolution.conv2d
    conv2d_backprop_filter = _ops_nn_convolution.conv2d_backprop_filter
    conv2d_backprop_input = _ops_nn_convolution.conv2d_backprop_input
    conv2d_transpose = _ops_nn_convolution.conv2d_transpose
    conv3d = _ops_nn_convolution.conv3d
    conv3d_backprop_filter = _ops_nn_convolution.conv3d_backprop_filter
    conv3d_backprop_filter_v2 = _ops_nn_convolution.conv3d_backprop_filter
    conv3d_transpose = _ops_nn_convolution.conv3d_transpose
    conv_transpose = _library_nn_convolution.conv_transpose
    convolution = _library_nn_convolution.convolution
    crelu = _ops_nn_activations.crelu
    ctc_beam_search_decoder = _ops_nn_ctc.ctc_beam_search_decoder
    ctc_beam_search_decoder_v2 = _ops_nn_ctc.ctc_beam_search_decoder_v2
    ctc_greedy_decoder = _ops_nn_ctc.ctc_greedy_decoder
    ctc_loss = _ops_nn_ctc.ctc_loss
    ctc_loss_v2 = _ops_nn_ctc.ctc_loss_v2
    depth_to_space = _ops_arrays_rearranging.depth_to_space
    depthwise_conv2d = _library_nn_convolution.depthwise_conv2d
    depthwise_conv2d_backprop_filter = _ops_nn_convolution.depthwise_conv2d_backprop_filter
    depthwise_conv2d_backprop_input = _ops_nn_convolution.depthwise_conv2d_backprop_input
    depthwise_conv2d_native = _ops_nn_convolution.depthwise_conv2d_native
    depthwise_conv2d_native_backprop_filter = _ops_nn_convolution.depthwise_conv2d_backprop_filter
    depthwise_conv2d_native_backprop_input = _ops_nn_convolution.depthwise_conv2d_backprop_input
    dilation2d = _ops_nn_pooling.dilation2d
    dropout = _library_nn_dropout.dropout
    dynamic_rnn = _library_rnn_drivers.dynamic_rnn
    elu = _ops_nn_activations.elu
    embedding_lookup = _library_nn_embedding.embedding_lookup
    embedding_lookup_sparse = _library_nn_embedding.embedding_lookup_sparse
    erosion2d = _ops_nn_pooling.erosion2d
    fixed_unigram_candidate_sampler = _ops_nn_candidates.fixed_unigram_candidate_sampler
    fractional_avg_pool = _ops_nn_fractional.fractional_avg_pool
    fractional_max_pool = _ops_nn_fractional.fractional_max_pool
    fused_batch_norm = _ops_nn_normalization.fused_batch_norm
    in_top_k = _ops_nn_ranking.in_top_k
    l2_loss = _ops_nn_cross_entropy.l2_loss
    l2_normalize = _ops_nn_normalization.l2_normalize
    leaky_relu = _ops_nn_activations.leaky_relu
    learned_unigram_candidate_sampler = _ops_nn_candidates.learned_unigram_candidate_sampler
    local_response_normalization = _ops_nn_normalization.local_response_normalization
    log_poisson_loss = _ops_nn_cross_entropy.log_poisson_loss
    log_softmax = _ops_nn_activations.log_softmax
    log_uniform_candidate_sampler = _ops_nn_candidates.log_uniform_candidate_sampler
    lrn = _ops_nn_normalization.local_response_normalization
    max_pool = _ops_nn_pooling.max_pool
    max_pool1d = _ops_nn_pooling.max_pool1d
    max_pool2d = _ops_nn_pooling.max_pool
    max_pool3d = _ops_nn_pooling.max_pool3d
    max_pool_v2 = _ops_nn_pooling.max_pool_v2
    max_pool_with_argmax = _ops_nn_pooling.max_pool_with_argmax
    moments = _ops_nn_normalization.moments
    nce_loss = _library_nn_sampled_losses.nce_loss
    normalize_moments = _ops_nn_normalization.normalize_moments
    pool = _library_nn_convolution.pool
    raw_rnn = _library_rnn_drivers.raw_rnn
    relu = _ops_nn_activations.relu
    relu6 = _ops_nn_activations.relu6
    relu_layer = _ops_nn_activations.relu_layer
    rnn_cell = _tf_nn_rnn_cell
    safe_embedding_lookup_sparse = _library_nn_embedding.safe_embedding_lookup_sparse
    sampled_softmax_loss = _library_nn_sampled_losses.sampled_softmax_loss
    selu = _ops_nn_activations.selu
    separable_conv2d = _library_nn_convolution.separable_conv2d
    sigmoid = _ops_math_elementwise.sigmoid
    sigmoid_cross_entropy_with_logits = _ops_nn_cross_entropy.sigmoid_cross_entropy_with_logits
    softmax = _ops_nn_activations.softmax
    softmax_cross_entropy_with_logits = _ops_nn_cross_entropy.softmax_cross_entropy_with_logits
    softmax_cross_entropy_with_logits_v2 = _ops_nn_cross_entropy.softmax_cross_entropy_with_logits_v2
    softplus = _ops_nn_activations.softplus
    softsign = _ops_nn_activations.softsign
    space_to_batch = _ops_arrays_rearranging.space_to_batch
    space_to_depth = _ops_arrays_rearranging.space_to_depth
    sparse_softmax_cross_entropy_with_logits = _ops_nn_cross_entropy.sparse_softmax_cross_entropy_with_logits
    state_saving_rnn = _library_rnn_drivers.static_state_saving_rnn
    static_bidirectional_rnn = _library_rnn_bidirectional.static_bidirectional_rnn
    static_rnn = _library_rnn_drivers.static_rnn
    static_state_saving_rnn = _library_rnn_drivers.static_state_saving_rnn
    sufficient_statistics = _ops_nn_normalization.sufficient_statistics
    swish = _ops_nn_activations.swish
    tanh = _ops_math_elementwise.tanh
    top_k = _ops_nn_ranking.top_k
    uniform_candidate_sampler = _ops_nn_candidates.uniform_candidate_sampler
    weighted_cross_entropy_with_logits = _ops_nn_cross_entropy.weighted_cross_entropy_with_logits
    weighted_moments = _ops_nn_normalization.weighted_moments
    with_space_to_batch = _library_nn_convolution.with_space_to_batch
    xw_plus_b = _ops_nn_activations.xw_plus_b
    zero_fraction = _ops_nn_normalization.zero_fraction

class _tf_profiler:
    ProfileOptionBuilder = _library_platform_profiler.ProfileOptionBuilder
    profile = _library_platform_profiler.profile

class _tf_python_io:
    TFRecordCompressionType = _library_platform_python_io.TFRecordCompressionType
    TFRecordOptions = _library_platform_python_io.TFRecordOptions
    TFRecordWriter = _library_platform_python_io.TFRecordWriter
    tf_record_iterator = _library_platform_python_io.tf_record_iterator

class _tf_pywrap_tensorflow:
    NewCheckpointReader = _library_saving_reading.CheckpointReader

class _tf_quantization:
    fake_quant_with_min_max_args = _ops_math_quantizing.fake_quant_with_min_max_args
    fake_quant_with_min_max_vars = _ops_math_quantizing.fake_quant_with_min_max_vars
    fake_quant_with_min_max_vars_per_channel = _ops_math_quantizing.fake_quant_with_min_max_vars_per_channel

class _tf_queue:
    FIFOQueue = _library_queues_queues.FIFOQueue
    PaddingFIFOQueue = _library_queues_queues.PaddingFIFOQueue
    PriorityQueue = _library_queues_queues.PriorityQueue
    QueueBase = _library_queues_queues.QueueBase
    RandomShuffleQueue = _library_queues_queues.RandomShuffleQueue

class _tf_ragged:
    RaggedTensorValue = _ops_sparsity_ragged.RaggedTensorValue
    constant = _ops_sparsity_ragged.constant
    constant_value = _ops_sparsity_ragged.constant_value
    map_flat_values = _ops_sparsity_ragged.map_flat_values
    placeholder = _ops_sparsity_ragged.placeholder
    row_splits_to_segment_ids = _ops_sparsity_ragged.row_splits_to_segment_ids
    segment_ids_to_row_splits = _ops_sparsity_ragged.segment_ids_to_row_splits

class _tf_random:
    all_candidate_sampler = _ops_nn_candidates.all_candidate_sampler
    categorical = _ops_randomness_random.categorical
    fixed_unigram_candidate_sampler = _ops_nn_candidates.fixed_unigram_candidate_sampler
    gamma = _ops_randomness_sampling.random_gamma
    get_seed = _ops_randomness_random.get_seed
    learned_unigram_candidate_sampler = _ops_nn_candidates.learned_unigram_candidate_sampler
    log_uniform_candidate_sampler = _ops_nn_candidates.log_uniform_candidate_sampler
    multinomial = _ops_randomness_random.multinomial
    normal = _ops_randomness_random.random_normal
    poisson = _ops_randomness_sampling.random_poisson
    set_random_seed = _ops_randomness_random.set_random_seed
    shuffle = _ops_randomness_random.random_shuffle
    stateless_categorical = _ops_randomness_sampling.stateless_categorical
    stateless_multinomial = _ops_randomness_sampling.stateless_multinomial
    stateless_normal = _ops_randomness_sampling.stateless_normal
    stateless_truncated_normal = _ops_randomness_sampling.stateless_truncated_normal
    stateless_uniform = _ops_randomness_sampling.stateless_uniform
    truncated_normal = _ops_randomness_random.truncated_normal
    uniform = _ops_randomness_random.random_uniform
    uniform_candidate_sampler = _ops_nn_candidates.uniform_candidate_sampler

class _tf_resource_loader:
    get_data_files_path = _library_platform_internals.get_data_files_path
    get_path_to_datafile = _library_platform_internals.get_path_to_datafile

class _tf_saved_model_builder:
    SavedModelBuilder = _library_saving_saved_model.SavedModelBuilder

class _tf_saved_model_constants:
    ASSETS_DIRECTORY = _library_saving_saved_model.ASSETS_DIRECTORY
    ASSETS_KEY = _library_saving_saved_model.ASSETS_KEY
    LEGACY_INIT_OP_KEY = _library_saving_saved_model.LEGACY_INIT_OP_KEY
    MAIN_OP_KEY = _library_saving_saved_model.MAIN_OP_KEY
    SAVED_MODEL_FILENAME_PB = _library_saving_saved_model.SAVED_MODEL_FILENAME_PB
    SAVED_MODEL_FILENAME_PBTXT = _library_saving_saved_model.SAVED_MODEL_FILENAME_PBTXT
    SAVED_MODEL_SCHEMA_VERSION = _library_saving_saved_model.SAVED_MODEL_SCHEMA_VERSION
    VARIABLES_DIRECTORY = _library_saving_saved_model.VARIABLES_DIRECTORY
    VARIABLES_FILENAME = _library_saving_saved_model.VARIABLES_FILENAME

class _tf_saved_model_loader:
    load = _library_saving_saved_model.load
    maybe_saved_model_directory = _library_saving_saved_model.contains_saved_model

class _tf_saved_model_main_op:
    main_op = _library_saving_saved_model.main_op
    main_op_with_restore = _library_saving_saved_model.main_op_with_restore

class _tf_saved_model_signature_constants:
    CLASSIFY_INPUTS = _library_saving_signatures.CLASSIFY_INPUTS
    CLASSIFY_METHOD_NAME = _library_saving_signatures.CLASSIFY_METHOD_NAME
    CLASSIFY_OUTPUT_CLASSES = _library_saving_signatures.CLASSIFY_OUTPUT_CLASSES
    CLASSIFY_OUTPUT_SCORES = _library_saving_signatures.CLASSIFY_OUTPUT_SCORES
    DEFAULT_SERVING_SIGNATURE_DEF_KEY = _library_saving_signatures.DEFAULT_SERVING_SIGNATURE_DEF_KEY
    PREDICT_INPUTS = _library_saving_signatures.PREDICT_INPUTS
    PREDICT_METHOD_NAME = _library_saving_signatures.PREDICT_METHOD_NAME
    PREDICT_OUTPUTS = _library_saving_signatures.PREDICT_OUTPUTS
    REGRESS_INPUTS = _library_saving_signatures.REGRESS_INPUTS
    REGRESS_METHOD_NAME = _library_saving_signatures.REGRESS_METHOD_NAME
    REGRESS_OUTPUTS = _library_saving_signatures.REGRESS_OUTPUTS

class _tf_saved_model_signature_def_utils:
    build_signature_def = _library_saving_signatures.build_signature_def
    classification_signature_def = _library_saving_signatures.classification_signature_def
    is_valid_signature = _library_saving_signatures.is_valid_signature
    predict_signature_def = _library_saving_signatures.predict_signature_def
    regression_signature_def = _library_saving_signatures.regression_signature_def

class _tf_saved_model_tag_constants:
    EVAL = _library_saving_saved_model.EVAL
    GPU = _library_saving_saved_model.GPU
    SERVING = _library_saving_saved_model.SERVING
    TPU = _library_saving_saved_model.TPU
    TRAINING = _library_saving_saved_model.TRAINING

class _tf_saved_model_utils:
    build_tensor_info = _library_saving_signatures.build_tensor_info
    get_tensor_from_tensor_info = _library_saving_signatures.get_tensor_from_tensor_info

class _tf_saved_model:
    ASSETS_DIRECTORY = _library_saving_saved_model.ASSETS_DIRECTORY
    ASSETS_KEY = _library_saving_saved_model.ASSETS_KEY
    Builder = _library_saving_saved_model.SavedModelBuilder
    CLASSIFY_INPUTS = _library_saving_signatures.CLASSIFY_INPUTS
    CLASSIFY_METHOD_NAME = _library_saving_signatures.CLASSIFY_METHOD_NAME
    CLASSIFY_OUTPUT_CLASSES = _library_saving_signatures.CLASSIFY_OUTPUT_CLASSES
    CLASSIFY_OUTPUT_SCORES = _library_saving_signatures.CLASSIFY_OUTPUT_SCORES
    DEFAULT_SERVING_SIGNATURE_DEF_KEY = _library_saving_signatures.DEFAULT_SERVING_SIGNATURE_DEF_KEY
    EVAL = _library_saving_saved_model.EVAL
    GPU = _library_saving_saved_model.GPU
    LEGACY_INIT_OP_KEY = _library_saving_saved_model.LEGACY_INIT_OP_KEY
    MAIN_OP_KEY = _library_saving_saved_model.MAIN_OP_KEY
    PREDICT_INPUTS = _library_saving_signatures.PREDICT_INPUTS
    PREDICT_METHOD_NAME = _library_saving_signatures.PREDICT_METHOD_NAME
    PREDICT_OUTPUTS = _library_saving_signatures.PREDICT_OUTPUTS
    REGRESS_INPUTS = _library_saving_signatures.REGRESS_INPUTS
    REGRESS_METHOD_NAME = _library_saving_signatures.REGRESS_METHOD_NAME
    REGRESS_OUTPUTS = _library_saving_signatures.REGRESS_OUTPUTS
    SAVED_MODEL_FILENAME_PB = _library_saving_saved_model.SAVED_MODEL_FILENAME_PB
    SAVED_MODEL_FILENAME_PBTXT = _library_saving_saved_model.SAVED_MODEL_FILENAME_PBTXT
    SAVED_MODEL_SCHEMA_VERSION = _library_saving_saved_model.SAVED_MODEL_SCHEMA_VERSION
    SERVING = _library_saving_saved_model.SERVING
    TPU = _library_saving_saved_model.TPU
    TRAINING = _library_saving_saved_model.TRAINING
    VARIABLES_DIRECTORY = _library_saving_saved_model.VARIABLES_DIRECTORY
    VARIABLES_FILENAME = _library_saving_saved_model.VARIABLES_FILENAME
    build_signature_def = _library_saving_signatures.build_signature_def
    build_tensor_info = _library_saving_signatures.build_tensor_info
    builder = _tf_saved_model_builder
    classification_signature_def = _library_saving_signatures.classification_signature_def
    constants = _tf_saved_model_constants
    contains_saved_model = _library_saving_saved_model.contains_saved_model
    get_tensor_from_tensor_info = _library_saving_signatures.get_tensor_from_tensor_info
    is_valid_signature = _library_saving_signatures.is_valid_signature
    load = _library_saving_saved_model.load
    loader = _tf_saved_model_loader
    main_op = _tf_saved_model_main_op
    main_op_with_restore = _library_saving_saved_model.main_op_with_restore
    maybe_saved_model_directory = _library_saving_saved_model.contains_saved_model
    predict_signature_def = _library_saving_signatures.predict_signature_def
    regression_signature_def = _library_saving_signatures.regression_signature_def
    signature_constants = _tf_saved_model_signature_constants
    signature_def_utils = _tf_saved_model_signature_def_utils
    simple_save = _library_saving_saved_model.simple_save
    tag_constants = _tf_saved_model_tag_constants
    utils = _tf_saved_model_utils

class _tf_sets:
    difference = _ops_sparsity_sets.set_difference
    intersection = _ops_sparsity_sets.set_intersection
    set_difference = _ops_sparsity_sets.set_difference
    set_intersection = _ops_sparsity_sets.set_intersection
    set_size = _ops_sparsity_sets.set_size
    set_union = _ops_sparsity_sets.set_union
    size = _ops_sparsity_sets.set_size
    union = _ops_sparsity_sets.set_union

class _tf_signal:
    dct = _library_tensors_signal.dct
    fft = _ops_math_fourier.fft
    fft2d = _ops_math_fourier.fft2d
    fft3d = _ops_math_fourier.fft3d
    fftshift = _library_tensors_signal.fftshift
    frame = _library_tensors_signal.frame
    hamming_window = _library_tensors_signal.hamming_window
    hann_window = _library_tensors_signal.hann_window
    idct = _library_tensors_signal.idct
    ifft = _ops_math_fourier.ifft
    ifft2d = _ops_math_fourier.ifft2d
    ifft3d = _ops_math_fourier.ifft3d
    ifftshift = _library_tensors_signal.ifftshift
    inverse_stft = _library_tensors_signal.inverse_stft
    inverse_stft_window_fn = _library_tensors_signal.inverse_stft_window_fn
    irfft = _ops_math_fourier.irfft
    irfft2d = _ops_math_fourier.irfft2d
    irfft3d = _ops_math_fourier.irfft3d
    linear_to_mel_weight_matrix = _library_tensors_signal.linear_to_mel_weight_matrix
    mfccs_from_log_mel_spectrograms = _library_tensors_signal.mfccs_from_log_mel_spectrograms
    overlap_and_add = _library_tensors_signal.overlap_and_add
    rfft = _ops_math_fourier.rfft
    rfft2d = _ops_math_fourier.rfft2d
    rfft3d = _ops_math_fourier.rfft3d
    stft = _library_tensors_signal.stft

class _tf_sparse:
    SparseTensor = _ops_sparsity_sparse.SparseTensor
    add = _ops_sparsity_sparse_math.sparse_add
    concat = _ops_sparsity_sparse_layout.sparse_concat
    cross = _ops_sparsity_sparse_math.sparse_cross
    cross_hashed = _ops_sparsity_sparse_math.sparse_cross_hashed
    expand_dims = _ops_sparsity_sparse_layout.sparse_expand_dims
    eye = _ops_sparsity_sparse_layout.sparse_eye
    fill_empty_rows = _ops_sparsity_sparse_layout.sparse_fill_empty_rows
    from_dense = _ops_sparsity_sparse_layout.from_dense
    mask = _ops_sparsity_sparse_layout.sparse_mask
    matmul = _ops_sparsity_sparse.sparse_tensor_dense_matmul
    maximum = _ops_sparsity_sparse_math.sparse_maximum
    merge = _ops_sparsity_sparse_layout.sparse_merge
    minimum = _ops_sparsity_sparse_math.sparse_minimum
    placeholder = _ops_sparsity_sparse.sparse_placeholder
    reduce_max = _ops_sparsity_sparse_math.sparse_reduce_max
    reduce_max_sparse = _ops_sparsity_sparse_math.sparse_reduce_max_sparse
    reduce_sum = _ops_sparsity_sparse_math.sparse_reduce_sum
    reduce_sum_sparse = _ops_sparsity_sparse_math.sparse_reduce_sum_sparse
    reorder = _ops_sparsity_sparse_layout.sparse_reorder
    reset_shape = _ops_sparsity_sparse_layout.sparse_reset_shape
    reshape = _ops_sparsity_sparse_layout.sparse_reshape
    retain = _ops_sparsity_sparse_layout.sparse_retain
    segment_mean = _ops_math_segments.sparse_segment_mean
    segment_sqrt_n = _ops_math_segments.sparse_segment_sqrt_n
    segment_sum = _ops_math_segments.sparse_segment_sum
    slice = _ops_sparsity_sparse_layout.sparse_slice
    softmax = _ops_sparsity_sparse_math.sparse_softmax
    sparse_dense_matmul = _ops_sparsity_sparse.sparse_tensor_dense_matmul
    split = _ops_sparsity_sparse_layout.sparse_split
    to_dense = _ops_sparsity_sparse.sparse_tensor_to_dense
    to_indicator = _ops_sparsity_sparse_layout.sparse_to_indicator
    transpose = _ops_sparsity_sparse_layout.sparse_transpose

class _tf_spectral:
    dct = _library_tensors_signal.dct
    fft = _ops_math_fourier.fft
    fft2d = _ops_math_fourier.fft2d
    fft3d = _ops_math_fourier.fft3d
    fftshift = _library_tensors_signal.fftshift
    frame = _library_tensors_signal.frame
    hamming_window = _library_tensors_signal.hamming_window
    hann_window = _library_tensors_signal.hann_window
    idct = _library_tensors_signal.idct
    ifft = _ops_math_fourier.ifft
    ifft2d = _ops_math_fourier.ifft2d
    ifft3d = _ops_math_fourier.ifft3d
    ifftshift = _library_tensors_signal.ifftshift
    inverse_stft = _library_tensors_signal.inverse_stft
    inverse_stft_window_fn = _library_tensors_signal.inverse_stft_window_fn
    irfft = _ops_math_fourier.irfft
    irfft2d = _ops_math_fourier.irfft2d
    irfft3d = _ops_math_fourier.irfft3d
    linear_to_mel_weight_matrix = _library_tensors_signal.linear_to_mel_weight_matrix
    mfccs_from_log_mel_spectrograms = _library_tensors_signal.mfccs_from_log_mel_spectrograms
    overlap_and_add = _library_tensors_signal.overlap_and_add
    rfft = _ops_math_fourier.rfft
    rfft2d = _ops_math_fourier.rfft2d
    rfft3d = _ops_math_fourier.rfft3d
    stft = _library_tensors_signal.stft

class _tf_strings:
    as_string = _ops_strings_conversion.as_string
    bytes_split = _ops_strings_unicode.bytes_split
    format = _ops_strings_conversion.string_format
    join = _ops_strings_editing.string_join
    length = _ops_strings_editing.length
    lower = _ops_strings_editing.lower
    reduce_join = _ops_strings_editing.reduce_join
    regex_full_match = _ops_strings_patterns.regex_full_match
    regex_replace = _ops_strings_patterns.regex_replace
    split = _ops_strings_editing.split
    strip = _ops_strings_editing.string_strip
    substr = _ops_strings_editing.substr
    to_hash_bucket = _ops_strings_conversion.string_to_hash_bucket
    to_hash_bucket_fast = _ops_strings_conversion.string_to_hash_bucket_fast
    to_hash_bucket_strong = _ops_strings_conversion.string_to_hash_bucket_strong
    to_number = _ops_strings_conversion.string_to_number
    unicode_decode = _ops_strings_unicode.unicode_decode
    unicode_decode_with_offsets = _ops_strings_unicode.unicode_decode_with_offsets
    unicode_encode = _ops_strings_unicode.unicode_encode
    unicode_split = _ops_strings_unicode.unicode_split
    unicode_split_with_offsets = _ops_strings_unicode.unicode_split_with_offsets
    unicode_transcode = _ops_strings_unicode.unicode_transcode
    unsorted_segment_join = _ops_strings_editing.unsorted_segment_join
    upper = _ops_strings_editing.upper

class _tf_summary:
    Event = _formats_protos.Event
    FileWriter = _library_summary_writer.FileWriter
    FileWriterCache = _library_summary_writer.FileWriterCache
    SessionLog = _formats_protos.SessionLog
    Summary = _formats_protos.Summary
    TaggedRunMetadata = _formats_protos.TaggedRunMetadata
    audio = _library_summary_summaries.audio
    histogram = _library_summary_summaries.histogram
    image = _library_summary_summaries.image
    merge = _library_summary_summaries.merge
    merge_all = _library_summary_summaries.merge_all
    scalar = _library_summary_summaries.scalar
    tensor_summary = _library_summary_summaries.tensor_summary
    text = _library_summary_summaries.text

class _tf_test:
    TestCase = _library_platform_testing.TestCase
    assert_equal_graph_def = _library_platform_testing.assert_equal_graph_def
    compute_gradient = _library_platform_jacobians.compute_gradient
    compute_gradient_error = _library_platform_jacobians.compute_gradient_error
    get_temp_dir = _library_platform_testing.get_temp_dir
    gpu_device_name = _runtime_hardware.gpu_device_name
    is_built_with_cuda = _runtime_hardware.is_built_with_cuda
    is_built_with_gpu_support = _runtime_hardware.is_built_with_gpu_support
    is_built_with_rocm = _runtime_hardware.is_built_with_rocm
    is_gpu_available = _runtime_hardware.is_gpu_available
    main = _library_platform_testing.main
    mock = _library_platform_testing.absltest.mock

class _tf_tools_graph_transforms:
    TransformGraph = _library_saving_transforms.TransformGraph

class _tf_tools:
    graph_transforms = _tf_tools_graph_transforms

class _tf_tpu:
    CrossShardOptimizer = _library_estimator_tpu.CrossShardOptimizer

class _tf_train_queue_runner:
    QueueRunner = _library_queues_runners.QueueRunner
    add_queue_runner = _library_queues_runners.add_queue_runner
    start_queue_runners = _library_queues_runners.start_queue_runners

class _tf_train:
    AdadeltaOptimizer = _library_train_optimizers.AdadeltaOptimizer
    AdagradDAOptimizer = _library_train_optimizers.AdagradDAOptimizer
    AdagradOptimizer = _library_train_optimizers.AdagradOptimizer
    AdamOptimizer = _library_train_optimizers.AdamOptimizer
    BytesList = _formats_protos.BytesList
    Checkpoint = _library_objects_checkpoint.Checkpoint
    CheckpointManager = _library_objects_checkpoint.CheckpointManager
    CheckpointSaverHook = _library_monitoring_hooks.CheckpointSaverHook
    CheckpointSaverListener = _library_monitoring_protocol.CheckpointSaverListener
    ChiefSessionCreator = _library_monitoring_preparation.ChiefSessionCreator
    ClusterDef = _formats_protos.ClusterDef
    ClusterSpec = _library_monitoring_clusters.ClusterSpec
    Coordinator = _library_queues_coordinator.Coordinator
    Example = _formats_protos.Example
    ExponentialMovingAverage = _library_train_moving_averages.ExponentialMovingAverage
    Feature = _formats_protos.Feature
    FeatureList = _formats_protos.FeatureList
    FeatureLists = _formats_protos.FeatureLists
    Features = _formats_protos.Features
    FeedFnHook = _library_monitoring_hooks.FeedFnHook
    FinalOpsHook = _library_monitoring_hooks.FinalOpsHook
    FloatList = _formats_protos.FloatList
    FtrlOptimizer = _library_train_optimizers.FtrlOptimizer
    GlobalStepWaiterHook = _library_monitoring_hooks.GlobalStepWaiterHook
    GradientDescentOptimizer = _library_train_optimizers.GradientDescentOptimizer
    Int64List = _formats_protos.Int64List
    JobDef = _formats_protos.JobDef
    LoggingTensorHook = _library_monitoring_hooks.LoggingTensorHook
    LooperThread = _library_queues_coordinator.LooperThread
    MomentumOptimizer = _library_train_optimizers.MomentumOptimizer
    MonitoredSession = _library_monitoring_sessions.MonitoredSession
    MonitoredTrainingSession = _library_monitoring_sessions.MonitoredTrainingSession
    NanLossDuringTrainingError = _library_monitoring_hooks.NanLossDuringTrainingError
    NanTensorHook = _library_monitoring_hooks.NanTensorHook
    NewCheckpointReader = _library_saving_reading.CheckpointReader
    Optimizer = _library_train_optimizer.Optimizer
    ProximalAdagradOptimizer = _library_train_optimizers.ProximalAdagradOptimizer
    ProximalGradientDescentOptimizer = _library_train_optimizers.ProximalGradientDescentOptimizer
    QueueRunner = _library_queues_runners.QueueRunner
    RMSPropOptimizer = _library_train_optimizers.RMSPropOptimizer
    Saver = _library_saving_saver.Saver
    SaverDef = _formats_protos.SaverDef
    Scaffold = _library_monitoring_preparation.Scaffold
    SecondOrStepTimer = _library_monitoring_protocol.SecondOrStepTimer
    SequenceExample = _formats_protos.SequenceExample
    Server = _library_monitoring_clusters.Server
    SessionCreator = _library_monitoring_preparation.SessionCreator
    SessionManager = _library_monitoring_preparation.SessionManager
    SessionRunArgs = _library_monitoring_protocol.SessionRunArgs
    SessionRunContext = _library_monitoring_protocol.SessionRunContext
    SessionRunHook = _library_monitoring_protocol.SessionRunHook
    SessionRunValues = _library_monitoring_protocol.SessionRunValues
    SingularMonitoredSession = _library_monitoring_sessions.SingularMonitoredSession
    StepCounterHook = _library_monitoring_hooks.StepCounterHook
    StopAtStepHook = _library_monitoring_hooks.StopAtStepHook
    SummarySaverHook = _library_monitoring_hooks.SummarySaverHook
    SummaryWriterCache = _library_summary_writer.FileWriterCache
    Supervisor = _library_monitoring_supervisor.Supervisor
    SyncReplicasOptimizer = _library_private_framework.SyncReplicasOptimizer
    WorkerSessionCreator = _library_monitoring_preparation.WorkerSessionCreator
    add_queue_runner = _library_queues_runners.add_queue_runner
    assert_global_step = _library_train_global_step.assert_global_step
    basic_train_loop = _library_monitoring_supervisor.basic_train_loop
    batch = _library_queues_batching.batch
    batch_join = _library_queues_batching.batch_join
    checkpoint_exists = _library_saving_history.checkpoint_exists
    checkpoints_iterator = _library_saving_history.checkpoints_iterator
    cosine_decay = _library_train_schedules.cosine_decay
    cosine_decay_restarts = _library_train_schedules.cosine_decay_restarts
    create_global_step = _library_train_global_step.create_global_step
    exponential_decay = _library_train_schedules.exponential_decay
    export_meta_graph = _library_saving_meta_graph.export_meta_graph
    generate_checkpoint_state_proto = _library_saving_history.generate_checkpoint_state_proto
    get_checkpoint_mtimes = _library_saving_history.get_checkpoint_mtimes
    get_checkpoint_state = _library_saving_history.get_checkpoint_state
    get_global_step = _library_train_global_step.get_global_step
    get_or_create_global_step = _library_train_global_step.get_or_create_global_step
    global_step = _library_train_global_step.global_step
    import_meta_graph = _library_saving_loading.import_meta_graph
    init_from_checkpoint = _library_saving_reading.init_from_checkpoint
    input_producer = _library_queues_producers.input_producer
    inverse_time_decay = _library_train_schedules.inverse_time_decay
    latest_checkpoint = _library_saving_history.latest_checkpoint
    limit_epochs = _library_queues_producers.limit_epochs
    linear_cosine_decay = _library_train_schedules.linear_cosine_decay
    list_variables = _library_saving_reading.list_variables
    load_checkpoint = _library_saving_reading.load_checkpoint
    load_variable = _library_saving_reading.load_variable
    match_filenames_once = _library_data_file_lists.match_filenames_once
    maybe_batch = _library_queues_batching.maybe_batch
    maybe_batch_join = _library_queues_batching.maybe_batch_join
    maybe_shuffle_batch = _library_queues_batching.maybe_shuffle_batch
    maybe_shuffle_batch_join = _library_queues_batching.maybe_shuffle_batch_join
    natural_exp_decay = _library_train_schedules.natural_exp_decay
    noisy_linear_cosine_decay = _library_train_schedules.noisy_linear_cosine_decay
    piecewise_constant = _library_train_schedules.piecewise_constant
    piecewise_constant_decay = _library_train_schedules.piecewise_constant
    polynomial_decay = _library_train_schedules.polynomial_decay
    queue_runner = _tf_train_queue_runner
    range_input_producer = _library_queues_producers.range_input_producer
    remove_checkpoint = _library_saving_history.remove_checkpoint
    replica_device_setter = _library_monitoring_clusters.replica_device_setter
    shuffle_batch = _library_queues_batching.shuffle_batch
    shuffle_batch_join = _library_queues_batching.shuffle_batch_join
    slice_input_producer = _library_queues_producers.slice_input_producer
    start_queue_runners = _library_queues_runners.start_queue_runners
    string_input_producer = _library_queues_producers.string_input_producer
    summary_iterator = _formats_events.read_events
    update_checkpoint_state = _library_saving_history.update_checkpoint_state
    warm_start = _library_train_warm_start.warm_start
    write_graph = _library_saving_graph_util.write_graph

class _tf_version:
    GIT_VERSION = _api_version.GIT_VERSION
    GRAPH_DEF_VERSION = _api_version.GRAPH_DEF_VERSION
    VERSION = _api_version.VERSION

AUTO_REUSE = _library_variables_scope.AUTO_REUSE
AggregationMethod = _ops_derivatives_gradients.AggregationMethod
Assert = _ops_control_debugging.Assert
AttrValue = _formats_protos.AttrValue
ConditionalAccumulator = _ops_io_accumulators.ConditionalAccumulator
ConditionalAccumulatorBase = _ops_io_accumulators.ConditionalAccumulatorBase
ConfigProto = _formats_protos.ConfigProto
DType = _graph_dtypes.DType
DeviceSpec = _graph_devices.DeviceSpec
Dimension = _graph_shapes.Dimension
Event = _formats_protos.Event
FIFOQueue = _library_queues_queues.FIFOQueue
FixedLenFeature = _ops_io_parsing.FixedLenFeature
FixedLenSequenceFeature = _ops_io_parsing.FixedLenSequenceFeature
FixedLengthRecordReader = _library_queues_readers.FixedLengthRecordReader
GIT_VERSION = _api_version.GIT_VERSION
GPUOptions = _formats_protos.GPUOptions
GRAPH_DEF_VERSION = _api_version.GRAPH_DEF_VERSION
GradientTape = _library_v2_tape.GradientTape
Graph = _graph_graph.Graph
GraphDef = _formats_protos.GraphDef
GraphKeys = _graph_scopes.GraphKeys
GraphOptions = _formats_protos.GraphOptions
HistogramProto = _formats_protos.HistogramProto
IdentityReader = _library_queues_readers.IdentityReader
IndexedSlices = _ops_arrays_gathering.IndexedSlices
InteractiveSession = _runtime_session.InteractiveSession
LogMessage = _formats_protos.LogMessage
MetaGraphDef = _formats_protos.MetaGraphDef
Module = _library_objects_module.Module
NameAttrList = _formats_protos.NameAttrList
NoGradient = _ops_derivatives_gradient_paths.no_gradient
NodeDef = _formats_protos.NodeDef
NotDifferentiable = _ops_derivatives_gradient_paths.no_gradient
OpError = _errors.OpError
Operation = _graph_nodes.Operation
OptimizerOptions = _formats_protos.OptimizerOptions
PaddingFIFOQueue = _library_queues_queues.PaddingFIFOQueue
Print = _ops_control_debugging.Print
PriorityQueue = _library_queues_queues.PriorityQueue
QueueBase = _library_queues_queues.QueueBase
RaggedTensor = _ops_sparsity_ragged.RaggedTensor
RandomShuffleQueue = _library_queues_queues.RandomShuffleQueue
ReaderBase = _library_queues_readers.ReaderBase
RegisterGradient = _ops_derivatives_gradient_paths.RegisterGradient
RunMetadata = _formats_protos.RunMetadata
RunOptions = _formats_protos.RunOptions
Session = _runtime_session.Session
SessionLog = _formats_protos.SessionLog
SparseConditionalAccumulator = _ops_io_accumulators.SparseConditionalAccumulator
SparseFeature = _ops_io_parsing.SparseFeature
SparseTensor = _ops_sparsity_sparse.SparseTensor
SparseTensorSpec = _library_data_specs.SparseTensorSpec
SparseTensorValue = _ops_sparsity_sparse.SparseTensorValue
Summary = _formats_protos.Summary
SummaryMetadata = _formats_protos.SummaryMetadata
TFRecordReader = _library_queues_readers.TFRecordReader
Tensor = _graph_nodes.Tensor
TensorArray = _ops_control_tensor_array.TensorArray
TensorInfo = _formats_protos.TensorInfo
TensorShape = _graph_shapes.TensorShape
TensorSpec = _library_data_specs.TensorSpec
TextLineReader = _library_queues_readers.TextLineReader
UnconnectedGradients = _ops_derivatives_gradients.UnconnectedGradients
VERSION = _api_version.VERSION
VarLenFeature = _ops_io_parsing.VarLenFeature
Variable = _library_variables_variable.Variable
VariableAggregation = _library_variables_variable.VariableAggregation
VariableScope = _library_variables_scope.VariableScope
VariableSynchronization = _library_variables_variable.VariableSynchronization
WholeFileReader = _library_queues_readers.WholeFileReader
abs = _ops_math_elementwise.abs_
accumulate_n = _ops_math_special.accumulate_n
acos = _ops_math_elementwise.acos
acosh = _ops_math_elementwise.acosh
add = _ops_math_elementwise.add
add_check_numerics_ops = _library_tensors_asserts.add_check_numerics_ops
add_n = _ops_math_elementwise.add_n
add_to_collection = _graph_scopes.add_to_collection
add_to_collections = _graph_scopes.add_to_collections
all_variables = _library_variables_variable.global_variables
angle = _ops_math_complex.angle
app = _tf_app
arg_max = _ops_math_reductions.arg_max
arg_min = _ops_math_reductions.arg_min
argmax = _ops_math_reductions.argmax
argmin = _ops_math_reductions.argmin
argsort = _ops_math_sorting.argsort
as_dtype = _graph_dtypes.as_dtype
as_string = _ops_strings_conversion.as_string
asin = _ops_math_elementwise.asin
asinh = _ops_math_elementwise.asinh
assert_equal = _library_tensors_asserts.assert_equal
assert_greater = _library_tensors_asserts.assert_greater
assert_greater_equal = _library_tensors_asserts.assert_greater_equal
assert_integer = _library_tensors_asserts.assert_integer
assert_less = _library_tensors_asserts.assert_less
assert_less_equal = _library_tensors_asserts.assert_less_equal
assert_near = _library_tensors_asserts.assert_near
assert_negative = _library_tensors_asserts.assert_negative
assert_non_negative = _library_tensors_asserts.assert_non_negative
assert_non_positive = _library_tensors_asserts.assert_non_positive
assert_none_equal = _library_tensors_asserts.assert_none_equal
assert_positive = _library_tensors_asserts.assert_positive
assert_proper_iterable = _library_tensors_asserts.assert_proper_iterable
assert_rank = _library_tensors_asserts.assert_rank
assert_rank_at_least = _library_tensors_asserts.assert_rank_at_least
assert_rank_in = _library_tensors_asserts.assert_rank_in
assert_same_float_dtype = _library_tensors_asserts.assert_same_float_dtype
assert_scalar = _library_tensors_asserts.assert_scalar
assert_type = _library_tensors_asserts.assert_type
assert_variables_initialized = _library_variables_variable.assert_variables_initialized
assign = _ops_variables_state.assign
assign_add = _ops_variables_state.assign_add
assign_sub = _ops_variables_state.assign_sub
atan = _ops_math_elementwise.atan
atan2 = _ops_math_special.atan2
atanh = _ops_math_elementwise.atanh
audio = _tf_audio
autograph = _tf_autograph
batch_cholesky = _ops_math_linalg.cholesky
batch_cholesky_solve = _ops_math_linalg.cholesky_solve
batch_gather = _ops_arrays_gathering.batch_gather
batch_matrix_band_part = _ops_math_diagonals.matrix_band_part
batch_matrix_determinant = _ops_math_linalg.matrix_determinant
batch_matrix_diag = _ops_math_diagonals.matrix_diag
batch_matrix_diag_part = _ops_math_diagonals.matrix_diag_part
batch_matrix_inverse = _ops_math_linalg.matrix_inverse
batch_matrix_solve = _ops_math_linalg.matrix_solve
batch_matrix_transpose = _ops_math_diagonals.matrix_transpose
batch_matrix_triangular_solve = _ops_math_linalg.matrix_triangular_solve
batch_scatter_update = _ops_variables_state.batch_scatter_update
batch_self_adjoint_eig = _ops_math_linalg.self_adjoint_eig
batch_svd = _ops_math_linalg.svd
batch_to_space = _ops_arrays_rearranging.batch_to_space
batch_to_space_nd = _ops_arrays_rearranging.batch_to_space_nd
betainc = _ops_math_special.betainc
bfloat16 = _graph_dtypes.bfloat16
bincount = _ops_math_sorting.bincount
bitcast = _ops_math_special.bitcast
bitwise = _tf_bitwise
bool = _graph_dtypes.bool
boolean_mask = _ops_arrays_masking.boolean_mask
broadcast_dynamic_shape = _ops_arrays_grids.broadcast_dynamic_shape
broadcast_static_shape = _ops_arrays_grids.broadcast_static_shape
broadcast_to = _ops_arrays_shaping.broadcast_to
case = _ops_control_branches.case
cast = _ops_math_elementwise.cast
ceil = _ops_math_elementwise.ceil
check_numerics = _ops_control_debugging.check_numerics
cholesky = _ops_math_linalg.cholesky
cholesky_solve = _ops_math_linalg.cholesky_solve
clip_by_average_norm = _library_tensors_clipping.clip_by_average_norm
clip_by_global_norm = _library_tensors_clipping.clip_by_global_norm
clip_by_norm = _library_tensors_clipping.clip_by_norm
clip_by_value = _library_tensors_clipping.clip_by_value
colocate_with = _graph_scopes.colocate_with
compat = _tf_compat
complex = _ops_math_complex.complex_
complex128 = _graph_dtypes.complex128
complex64 = _graph_dtypes.complex64
complex_abs = _ops_math_elementwise.abs_
concat = _library_early_before_1_0.concat
cond = _ops_control_branches.cond
config = _tf_config
confusion_matrix = _ops_arrays_grids.confusion_matrix
conj = _ops_math_elementwise.conj
constant = _graph_build.constant
constant_initializer = _library_variables_initializers.Constant
container = _graph_scopes.container
contrib = _tf_contrib
control_dependencies = _graph_scopes.control_dependencies
convert_to_tensor = _graph_build.convert_to_tensor
convert_to_tensor_or_indexed_slices = _ops_arrays_gathering.convert_to_tensor_or_indexed_slices
convert_to_tensor_or_sparse_tensor = _ops_sparsity_sparse.convert_to_tensor_or_sparse_tensor
cos = _ops_math_elementwise.cos
cosh = _ops_math_elementwise.cosh
count_nonzero = _ops_math_reductions.count_nonzero
count_up_to = _ops_variables_state.count_up_to
create_partitioned_variables = _library_variables_scope.create_partitioned_variables
cross = _ops_math_linalg.cross
cumprod = _ops_math_reductions.cumprod
cumsum = _ops_math_reductions.cumsum
custom_gradient = _ops_derivatives_gradients.custom_gradient
data = _tf_data
debugging = _tf_debugging
decode_base64 = _ops_strings_conversion.decode_base64
decode_compressed = _ops_io_files.decode_compressed
decode_csv = _ops_io_csv.decode_csv
decode_json_example = _ops_io_files.decode_json_example
decode_raw = _ops_io_files.decode_raw
delete_session_tensor = _ops_io_handles.delete_session_tensor
depth_to_space = _ops_arrays_rearranging.depth_to_space
deserialize_many_sparse = _ops_io_batches.deserialize_many_sparse
device = _graph_scopes.device
diag = _ops_math_diagonals.diag
diag_part = _ops_math_diagonals.diag_part
digamma = _ops_math_special.digamma
dimension_at_index = _graph_shapes.dimension_at_index
dimension_value = _graph_shapes.dimension_value
disable_control_flow_v2 = _graph_scopes.keep_graph_mode
disable_eager_execution = _graph_scopes.keep_graph_mode
disable_resource_variables = _library_variables_variable.disable_resource_variables
disable_tensor_equality = _graph_scopes.keep_graph_mode
disable_v2_behavior = _graph_scopes.keep_graph_mode
disable_v2_tensorshape = _graph_scopes.keep_graph_mode
distribute = _tf_distribute
distributions = _tf_distributions
div = _ops_math_elementwise.div
div_no_nan = _ops_math_elementwise.div_no_nan
divide = _ops_math_elementwise.divide
double = _graph_dtypes.double
dtypes = _tf_dtypes
dynamic_partition = _ops_arrays_partitions.dynamic_partition
dynamic_stitch = _ops_arrays_partitions.dynamic_stitch
edit_distance = _ops_sparsity_sets.edit_distance
einsum = _ops_math_products.einsum
enable_eager_execution = _graph_scopes.enable_eager_execution
enable_resource_variables = _library_variables_variable.enable_resource_variables
enable_v2_behavior = _graph_scopes.enable_eager_execution
encode_base64 = _ops_strings_conversion.encode_base64
ensure_shape = _ops_arrays_grids.ensure_shape
equal = _ops_math_elementwise.equal
erf = _ops_math_special.erf
erfc = _ops_math_special.erfc
estimator = _tf_estimator
examples = _tf_examples
executing_eagerly = _graph_scopes.executing_eagerly
exp = _ops_math_elementwise.exp
expand_dims = _ops_arrays_shaping.expand_dims
expm1 = _ops_math_elementwise.expm1
extract_image_patches = _ops_arrays_rearranging.extract_image_patches
extract_volume_patches = _ops_arrays_rearranging.extract_volume_patches
eye = _ops_math_diagonals.eye
fake_quant_with_min_max_args = _ops_math_quantizing.fake_quant_with_min_max_args
fake_quant_with_min_max_vars = _ops_math_quantizing.fake_quant_with_min_max_vars
fake_quant_with_min_max_vars_per_channel = _ops_math_quantizing.fake_quant_with_min_max_vars_per_channel
feature_column = _tf_feature_column
fft = _ops_math_fourier.fft
fft2d = _ops_math_fourier.fft2d
fft3d = _ops_math_fourier.fft3d
fill = _ops_arrays_sources.fill
fixed_size_partitioner = _library_variables_partitioned.fixed_size_partitioner
flags = _tf_flags
float16 = _graph_dtypes.float16
float32 = _graph_dtypes.float32
float64 = _graph_dtypes.float64
floor = _ops_math_elementwise.floor
floor_div = _ops_math_elementwise.floor_div
floordiv = _ops_math_elementwise.floordiv
floormod = _ops_math_elementwise.floormod
foldl = _ops_control_functional.foldl
foldr = _ops_control_functional.foldr
function = _library_v2_functions.function
gather = _ops_arrays_gathering.gather
gather_nd = _ops_arrays_gathering.gather_nd
get_collection = _graph_scopes.get_collection
get_collection_ref = _graph_scopes.get_collection_ref
get_default_graph = _graph_scopes.get_default_graph
get_default_session = _graph_scopes.get_default_session
get_local_variable = _library_variables_scope.get_local_variable
get_logger = _library_platform_logging.get_logger
get_seed = _ops_randomness_random.get_seed
get_session_handle = _ops_io_handles.get_session_handle
get_session_tensor = _ops_io_handles.get_session_tensor
get_static_value = _graph_folding.constant_value
get_variable = _library_variables_scope.get_variable
get_variable_scope = _library_variables_scope.get_variable_scope
gfile = _tf_gfile
global_norm = _library_tensors_clipping.global_norm
global_variables = _library_variables_variable.global_variables
global_variables_initializer = _library_variables_variable.global_variables_initializer
glorot_normal_initializer = _library_variables_initializers.GlorotNormal
glorot_uniform_initializer = _library_variables_initializers.GlorotUniform
grad_pass_through = _library_v2_tape.grad_pass_through
gradients = _ops_derivatives_gradients.gradients
graph_util = _tf_graph_util
greater = _ops_math_elementwise.greater
greater_equal = _ops_math_elementwise.greater_equal
group = _ops_control_ordering.group
guarantee_const = _ops_control_ordering.identity
half = _graph_dtypes.half
hessians = _ops_control_functional.hessians
histogram_fixed_width = _ops_math_sorting.histogram_fixed_width
histogram_fixed_width_bins = _ops_math_sorting.histogram_fixed_width_bins
identity = _ops_control_ordering.identity
identity_n = _ops_control_ordering.identity_n
ifft = _ops_math_fourier.ifft
ifft2d = _ops_math_fourier.ifft2d
ifft3d = _ops_math_fourier.ifft3d
igamma = _ops_math_special.igamma
igammac = _ops_math_special.igammac
imag = _ops_math_complex.imag
image = _tf_image
import_graph_def = _library_saving_importing.import_graph_def
init_scope = _graph_scopes.init_scope
initialize_all_tables = _library_lookup.tables_initializer
initialize_all_variables = _library_variables_variable.global_variables_initializer
initialize_local_variables = _library_variables_variable.local_variables_initializer
initialize_variables = _library_variables_variable.variables_initializer
initializers = _tf_initializers
int16 = _graph_dtypes.int16
int32 = _graph_dtypes.int32
int64 = _graph_dtypes.int64
int8 = _graph_dtypes.int8
inv = _ops_math_elementwise.reciprocal
invert_permutation = _ops_math_sorting.invert_permutation
io = _tf_io
is_finite = _ops_math_elementwise.is_finite
is_inf = _ops_math_elementwise.is_inf
is_nan = _ops_math_elementwise.is_nan
is_non_decreasing = _library_tensors_asserts.is_non_decreasing
is_numeric_tensor = _library_tensors_asserts.is_numeric_tensor
is_strictly_increasing = _library_tensors_asserts.is_strictly_increasing
is_tensor = _graph_build.is_tensor
is_variable_initialized = _ops_variables_state.is_variable_initialized
keras = _tf_keras
layers = _tf_layers
lbeta = _ops_math_special.lbeta
less = _ops_math_elementwise.less
less_equal = _ops_math_elementwise.less_equal
lgamma = _ops_math_special.lgamma
lin_space = _ops_arrays_sources.linspace
linalg = _tf_linalg
linspace = _ops_arrays_sources.linspace
list_diff = _ops_math_sorting.setdiff1d
listdiff = _ops_math_sorting.setdiff1d
local_variables = _library_variables_variable.local_variables
local_variables_initializer = _library_variables_variable.local_variables_initializer
log = _ops_math_elementwise.log
log1p = _ops_math_elementwise.log1p
log_sigmoid = _ops_nn_activations.log_sigmoid
logging = _tf_logging
logical_and = _ops_math_elementwise.logical_and
logical_not = _ops_math_elementwise.logical_not
logical_or = _ops_math_elementwise.logical_or
logical_xor = _ops_math_elementwise.logical_xor
lookup = _tf_lookup
losses = _tf_losses
make_ndarray = _library_platform_tensor_protos.make_ndarray
make_template = _library_variables_templates.Template
make_tensor_proto = _library_platform_tensor_protos.make_tensor_proto
manip = _tf_manip
map_fn = _ops_control_functional.map_fn
matching_files = _library_data_file_lists.matching_files
math = _tf_math
matmul = _ops_math_products.matmul
matrix_band_part = _ops_math_diagonals.matrix_band_part
matrix_determinant = _ops_math_linalg.matrix_determinant
matrix_diag = _ops_math_diagonals.matrix_diag
matrix_diag_part = _ops_math_diagonals.matrix_diag_part
matrix_inverse = _ops_math_linalg.matrix_inverse
matrix_set_diag = _ops_math_diagonals.matrix_set_diag
matrix_solve = _ops_math_linalg.matrix_solve
matrix_solve_ls = _ops_math_linalg.matrix_solve_ls
matrix_square_root = _ops_math_linalg.sqrtm
matrix_transpose = _ops_math_diagonals.matrix_transpose
matrix_triangular_solve = _ops_math_linalg.matrix_triangular_solve
maximum = _ops_math_elementwise.maximum
meshgrid = _ops_arrays_grids.meshgrid
metrics = _tf_metrics
min_max_variable_partitioner = _library_variables_partitioned.min_max_variable_partitioner
minimum = _ops_math_elementwise.minimum
mod = _ops_math_elementwise.floormod
model_variables = _library_variables_variable.model_variables
models = _tf_models
moving_average_variables = _library_variables_variable.moving_average_variables
multinomial = _ops_randomness_random.multinomial
multiply = _ops_math_elementwise.multiply
name_scope = _graph_scopes.name_scope
negative = _ops_math_elementwise.negative
nest = _tf_nest
newaxis = _api_version.newaxis
nn = _tf_nn
no_gradient = _ops_derivatives_gradient_paths.no_gradient
no_op = _ops_control_ordering.no_op
no_regularizer = _library_variables_scope.no_regularizer
norm = _ops_math_linalg.norm
not_equal = _ops_math_elementwise.not_equal
numpy_function = _ops_control_py_func.numpy_function
one_hot = _ops_arrays_gathering.one_hot
ones = _ops_arrays_sources.ones
ones_initializer = _library_variables_initializers.Ones
ones_like = _ops_arrays_sources.ones_like
op_scope = _library_early_before_1_0.op_scope
orthogonal_initializer = _library_variables_initializers.Orthogonal
pad = _ops_arrays_shaping.pad
parallel_stack = _ops_arrays_grids.parallel_stack
parse_example = _ops_io_parsing.parse_example
parse_single_example = _ops_io_parsing.parse_single_example
parse_single_sequence_example = _ops_io_parsing.parse_single_sequence_example
parse_tensor = _ops_io_files.parse_tensor
placeholder = _ops_arrays_sources.placeholder
placeholder_with_default = _ops_arrays_sources.placeholder_with_default
polygamma = _ops_math_special.polygamma
pow = _ops_math_elementwise.pow_
print = _ops_strings_printing.print_
profiler = _tf_profiler
py_func = _ops_control_py_func.py_func
py_function = _ops_control_py_func.py_function
python_io = _tf_python_io
pywrap_tensorflow = _tf_pywrap_tensorflow
qint16 = _graph_dtypes.qint16
qint32 = _graph_dtypes.qint32
qint8 = _graph_dtypes.qint8
qr = _ops_math_linalg.qr
quantization = _tf_quantization
queue = _tf_queue
quint16 = _graph_dtypes.quint16
quint8 = _graph_dtypes.quint8
ragged = _tf_ragged
random = _tf_random
random_crop = _ops_randomness_sampling.random_crop
random_gamma = _ops_randomness_sampling.random_gamma
random_normal = _ops_randomness_random.random_normal
random_normal_initializer = _library_variables_initializers.RandomNormal
random_poisson = _ops_randomness_sampling.random_poisson
random_shuffle = _ops_randomness_random.random_shuffle
random_uniform = _ops_randomness_random.random_uniform
random_uniform_initializer = _library_variables_initializers.RandomUniform
range = _ops_arrays_sources.range_
rank = _ops_arrays_shaping.rank
raw_ops = _library_tensors_raw_ops.raw_ops
read_file = _ops_io_files.read_file
real = _ops_math_complex.real
realdiv = _ops_math_elementwise.realdiv
reciprocal = _ops_math_elementwise.reciprocal
reduce_all = _ops_math_reductions.reduce_all
reduce_any = _ops_math_reductions.reduce_any
reduce_join = _ops_strings_editing.reduce_join
reduce_logsumexp = _ops_math_reductions.reduce_logsumexp
reduce_max = _ops_math_reductions.reduce_max
reduce_mean = _ops_math_reductions.reduce_mean
reduce_min = _ops_math_reductions.reduce_min
reduce_prod = _ops_math_reductions.reduce_prod
reduce_sum = _ops_math_reductions.reduce_sum
regex_replace = _ops_strings_patterns.regex_replace
register_tensor_conversion_function = _graph_build.register_tensor_conversion_function
repeat = _ops_arrays_grids.repeat
report_uninitialized_variables = _library_variables_variable.report_uninitialized_variables
required_space_to_batch_paddings = _ops_arrays_rearranging.required_space_to_batch_paddings
reset_default_graph = _graph_scopes.reset_default_graph
reshape = _ops_arrays_shaping.reshape
resource = _graph_dtypes.resource
resource_loader = _tf_resource_loader
resource_variables_enabled = _library_variables_variable.resource_variables_enabled
reverse = _library_early_before_1_0.reverse
reverse_sequence = _ops_arrays_shaping.reverse_sequence
reverse_v2 = _ops_arrays_shaping.reverse
rint = _ops_math_elementwise.rint
roll = _ops_arrays_grids.roll
round = _ops_math_elementwise.round_
rsqrt = _ops_math_elementwise.rsqrt
saturate_cast = _ops_math_elementwise.saturate_cast
saved_model = _tf_saved_model
scalar_mul = _ops_math_special.scalar_mul
scan = _ops_control_functional.scan
scatter_add = _ops_variables_state.scatter_add
scatter_div = _ops_variables_state.scatter_div
scatter_max = _ops_variables_state.scatter_max
scatter_min = _ops_variables_state.scatter_min
scatter_mul = _ops_variables_state.scatter_mul
scatter_nd = _ops_arrays_scattering.scatter_nd
scatter_nd_add = _ops_variables_state.scatter_nd_add
scatter_nd_sub = _ops_variables_state.scatter_nd_sub
scatter_nd_update = _ops_variables_state.scatter_nd_update
scatter_sub = _ops_variables_state.scatter_sub
scatter_update = _ops_variables_state.scatter_update
searchsorted = _ops_math_sorting.searchsorted
segment_max = _ops_math_segments.segment_max
segment_mean = _ops_math_segments.segment_mean
segment_min = _ops_math_segments.segment_min
segment_prod = _ops_math_segments.segment_prod
segment_sum = _ops_math_segments.segment_sum
self_adjoint_eig = _ops_math_linalg.self_adjoint_eig
self_adjoint_eigvals = _ops_math_linalg.self_adjoint_eigvals
sequence_mask = _ops_arrays_masking.sequence_mask
serialize_many_sparse = _ops_io_batches.serialize_many_sparse
serialize_sparse = _ops_io_batches.serialize_sparse
serialize_tensor = _ops_io_files.serialize_tensor
set_random_seed = _ops_randomness_random.set_random_seed
setdiff1d = _ops_math_sorting.setdiff1d
sets = _tf_sets
shape = _ops_arrays_shaping.shape
shape_n = _ops_arrays_shaping.shape_n
sigmoid = _ops_math_elementwise.sigmoid
sign = _ops_math_elementwise.sign
signal = _tf_signal
sin = _ops_math_elementwise.sin
sinh = _ops_math_elementwise.sinh
size = _ops_arrays_shaping.size
slice = _ops_arrays_slicing.slice_
sort = _ops_math_sorting.sort
space_to_batch = _ops_arrays_rearranging.space_to_batch
space_to_batch_nd = _ops_arrays_rearranging.space_to_batch_nd
space_to_depth = _ops_arrays_rearranging.space_to_depth
sparse = _tf_sparse
sparse_add = _ops_sparsity_sparse_math.sparse_add
sparse_concat = _ops_sparsity_sparse_layout.sparse_concat
sparse_fill_empty_rows = _ops_sparsity_sparse_layout.sparse_fill_empty_rows
sparse_mask = _ops_sparsity_sparse_layout.sparse_mask
sparse_matmul = _ops_math_products.sparse_matmul
sparse_maximum = _ops_sparsity_sparse_math.sparse_maximum
sparse_merge = _ops_sparsity_sparse_layout.sparse_merge
sparse_minimum = _ops_sparsity_sparse_math.sparse_minimum
sparse_placeholder = _ops_sparsity_sparse.sparse_placeholder
sparse_reduce_max = _ops_sparsity_sparse_math.sparse_reduce_max
sparse_reduce_max_sparse = _ops_sparsity_sparse_math.sparse_reduce_max_sparse
sparse_reduce_sum = _ops_sparsity_sparse_math.sparse_reduce_sum
sparse_reduce_sum_sparse = _ops_sparsity_sparse_math.sparse_reduce_sum_sparse
sparse_reorder = _ops_sparsity_sparse_layout.sparse_reorder
sparse_reset_shape = _ops_sparsity_sparse_layout.sparse_reset_shape
sparse_reshape = _ops_sparsity_sparse_layout.sparse_reshape
sparse_retain = _ops_sparsity_sparse_layout.sparse_retain
sparse_segment_mean = _ops_math_segments.sparse_segment_mean
sparse_segment_sqrt_n = _ops_math_segments.sparse_segment_sqrt_n
sparse_segment_sum = _ops_math_segments.sparse_segment_sum
sparse_slice = _ops_sparsity_sparse_layout.sparse_slice
sparse_softmax = _ops_sparsity_sparse_math.sparse_softmax
sparse_split = _ops_sparsity_sparse_layout.sparse_split
sparse_tensor_dense_matmul = _ops_sparsity_sparse.sparse_tensor_dense_matmul
sparse_tensor_to_dense = _ops_sparsity_sparse.sparse_tensor_to_dense
sparse_to_dense = _ops_sparsity_sparse.sparse_to_dense
sparse_to_indicator = _ops_sparsity_sparse_layout.sparse_to_indicator
sparse_transpose = _ops_sparsity_sparse_layout.sparse_transpose
spectral = _tf_spectral
split = _library_early_before_1_0.split
sqrt = _ops_math_elementwise.sqrt
square = _ops_math_elementwise.square
squared_difference = _ops_math_elementwise.squared_difference
squeeze = _ops_arrays_shaping.squeeze
stack = _ops_arrays_joining.stack
stop_gradient = _ops_control_ordering.stop_gradient
strided_slice = _ops_arrays_slicing.strided_slice
string = _graph_dtypes.string
string_join = _ops_strings_editing.string_join
string_split = _ops_strings_editing.string_split
string_strip = _ops_strings_editing.string_strip
string_to_hash_bucket = _ops_strings_conversion.string_to_hash_bucket
string_to_hash_bucket_fast = _ops_strings_conversion.string_to_hash_bucket_fast
string_to_hash_bucket_strong = _ops_strings_conversion.string_to_hash_bucket_strong
string_to_number = _ops_strings_conversion.string_to_number
strings = _tf_strings
substr = _ops_strings_editing.substr
subtract = _ops_math_elementwise.subtract
summary = _tf_summary
svd = _ops_math_linalg.svd
switch_case = _ops_control_branches.switch_case
tables_initializer = _library_lookup.tables_initializer
tan = _ops_math_elementwise.tan
tanh = _ops_math_elementwise.tanh
tensor_scatter_add = _ops_arrays_scattering.tensor_scatter_nd_add
tensor_scatter_nd_add = _ops_arrays_scattering.tensor_scatter_nd_add
tensor_scatter_nd_sub = _ops_arrays_scattering.tensor_scatter_nd_sub
tensor_scatter_nd_update = _ops_arrays_scattering.tensor_scatter_nd_update
tensor_scatter_sub = _ops_arrays_scattering.tensor_scatter_nd_sub
tensor_scatter_update = _ops_arrays_scattering.tensor_scatter_nd_update
tensordot = _ops_math_products.tensordot
test = _tf_test
tile = _ops_arrays_shaping.tile
timestamp = _ops_strings_printing.timestamp
to_bfloat16 = _ops_math_elementwise.to_bfloat16
to_complex128 = _ops_math_elementwise.to_complex128
to_complex64 = _ops_math_elementwise.to_complex64
to_double = _ops_math_elementwise.to_double
to_float = _ops_math_elementwise.to_float
to_int32 = _ops_math_elementwise.to_int32
to_int64 = _ops_math_elementwise.to_int64
tools = _tf_tools
tpu = _tf_tpu
trace = _ops_math_diagonals.trace
train = _tf_train
trainable_variables = _library_variables_variable.trainable_variables
transpose = _ops_arrays_shaping.transpose
truediv = _ops_math_elementwise.truediv
truncated_normal = _ops_randomness_random.truncated_normal
truncated_normal_initializer = _library_variables_initializers.TruncatedNormal
truncatediv = _ops_math_elementwise.truncatediv
truncatemod = _ops_math_elementwise.truncatemod
tuple = _ops_control_ordering.tuple_
uint16 = _graph_dtypes.uint16
uint32 = _graph_dtypes.uint32
uint64 = _graph_dtypes.uint64
uint8 = _graph_dtypes.uint8
uniform_unit_scaling_initializer = _library_variables_initializers.UniformUnitScaling
unique = _ops_arrays_masking.unique
unique_with_counts = _ops_arrays_masking.unique_with_counts
unravel_index = _ops_arrays_grids.unravel_index
unsorted_segment_max = _ops_math_segments.unsorted_segment_max
unsorted_segment_mean = _ops_math_segments.unsorted_segment_mean
unsorted_segment_min = _ops_math_segments.unsorted_segment_min
unsorted_segment_prod = _ops_math_segments.unsorted_segment_prod
unsorted_segment_sqrt_n = _ops_math_segments.unsorted_segment_sqrt_n
unsorted_segment_sum = _ops_math_segments.unsorted_segment_sum
unstack = _ops_arrays_joining.unstack
variable_axis_size_partitioner = _library_variables_partitioned.variable_axis_size_partitioner
variable_creator_scope = _library_variables_variable.variable_creator_scope
variable_op_scope = _library_variables_scope.variable_op_scope
variable_scope = _library_variables_scope.variable_scope
variables_initializer = _library_variables_variable.variables_initializer
variance_scaling_initializer = _library_variables_initializers.VarianceScaling
variant = _graph_dtypes.variant
vectorized_map = _ops_control_functional.vectorized_map
verify_tensor_all_finite = _library_tensors_asserts.verify_tensor_all_finite
version = _tf_version
where = _ops_arrays_masking.where
where_v2 = _ops_arrays_masking.where_v2
while_loop = _ops_control_loops.while_loop
write_file = _ops_io_files.write_file
zeros = _ops_arrays_sources.zeros
zeros_initializer = _library_variables_initializers.Zeros
zeros_like = _ops_arrays_sources.zeros_like
zeta = _ops_math_special.zeta

def load_ipython_extension(ipython: Any) -> None: ...
def __getattr__(name: str) -> Any: ...

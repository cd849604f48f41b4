"""Every emitter and idiom against the kernels: each family is one export, and its parity test."""

import jax
import numpy as np
import pytest
import tensorflow as tf
from exporting import export, quick_compiles, run_in  # noqa: F401

from tf1compat.graph.build import apply, record
from tf1compat.graph.nodes import with_inner_ops
from tf1compat.graph.registry import definitions
from tf1compat.migrate.draws import DRAWS
from tf1compat.migrate.export import capture
from tf1compat.migrate.export.emitters import EMITTERS, patterns
from tf1compat.migrate.export.port import Port


class Inputs(dict):
    """Makes placeholders, and is the feed_dict for them."""

    def __call__(self, value, dtype=None, dims=None):
        value = np.asarray(value, dtype)
        dims = dims or [None, *value.shape[1:]][: value.ndim]
        self[tensor := tf.placeholder(value.dtype, dims)] = value
        return tensor

    def floats(self, *shape, low=-1.0):
        return self(np.random.RandomState(len(self)).uniform(low, 1, shape), "f")


def arithmetic(fed):
    x, y, n = fed.floats(2, 3), fed.floats(2, 3, low=0.2), fed([[7, -7, 3], [2, 0, -5]], "i")
    tie, z = fed([[0, 1, 2], [-1, 0, 1]], "f"), tf.complex(x, y)
    unary = """exp expm1 sin cos tan sinh cosh tanh sign floor ceil rint round is_nan is_inf
    is_finite square asin acos atan asinh atanh erf erfc negative"""
    binary = """subtract multiply realdiv floordiv floormod truncatemod equal not_equal less
    less_equal greater greater_equal squared_difference atan2 xlogy xdivy multiply_no_nan"""
    return [
        [(getattr(tf.math, name, None) or getattr(tf, name))(x) for name in unary.split()],
        [(getattr(tf.math, name, None) or getattr(tf, name))(x, y) for name in binary.split()],
        [f(y) for f in (tf.sqrt, tf.log, tf.log1p, tf.rsqrt, tf.reciprocal, tf.lgamma, tf.digamma)],
        [tf.acosh(y + 1), y**x, x**2, tf.add_n([x, y]), tf.add_n([x, y] * 3), tf.log(1 - y + 1e-9)],
        [record(op_type, [y / 2], [y.dtype]).outputs for op_type in ("Ndtri", "LogNdtr")],
        [tf.abs(tie), tf.maximum(tie, 1.0), tf.maximum(0.0, tie), tf.minimum(tie, 1.0)],
        [tf.clip_by_value(tie, 0, 1), tf.div_no_nan(x, tie), 1 - (1 - x)],
        [tf.real(z), tf.imag(tf.conj(z)), tf.angle(z), tf.abs(z), tf.cross(x, y)],
        [tf.truncatediv(n, 2), n // 2, n % 3, tf.cast(n, tf.float32), tf.cast(3 * x, tf.int32)],
        [tf.bitwise.bitwise_and(n, 5), tf.bitwise.bitwise_or(n, 5), tf.bitwise.bitwise_xor(n, 5)],
        [(x > 0) & (n > 0), (x > 0) | ~(n > 0), tf.reduce_all(x > 0, 1), tf.reduce_any(x > 0)],
        [f(x, 1) for f in (tf.reduce_sum, tf.reduce_max, tf.reduce_min, tf.reduce_prod, tf.argmax)],
        [tf.argmin(x), tf.reduce_mean(n, 1), tf.reduce_mean(x, [0], True), tf.nn.l2_loss(x)],
        [tf.math.reduce_euclidean_norm(x), tf.cumsum(x, 1, True, True), tf.cumprod(x)],
        [tf.global_norm([x, y]), tf.clip_by_global_norm([x, y], 0.5)[0]],
    ]


def matrices(fed):
    x, y, cube = fed.floats(3, 2), fed.floats(3, 2), fed.floats(3, 3, 2)
    square = tf.matmul(x, x, transpose_a=True) + tf.eye(2)
    s, u, v = tf.svd(x)
    return [
        [tf.matmul(x, y, transpose_b=True), tf.matmul(cube, cube, adjoint_a=True)],
        [tf.tensordot(cube, square, 1), tf.tensordot(cube, x, [[1], [0]])],
        [tf.einsum("bij,bj->bi", cube, x), tf.matrix_inverse(square), tf.cholesky(square)],
        [tf.matrix_solve(square, square * square), tf.matrix_determinant(square)],
        [tf.matrix_triangular_solve(square, square * square, adjoint=True)],
        [tf.linalg.slogdet(square)[1], tf.matmul(u * s, v, transpose_b=True), tf.matmul(*tf.qr(x))],
        [tf.diag(x[0]), tf.diag_part(square), tf.matrix_diag(x), tf.matrix_diag_part(cube)],
        [tf.matrix_set_diag(cube, x), tf.matrix_band_part(cube, 1, 0)],
    ]


def arrays(fed):
    x, ids = fed.floats(3, 4, 2), fed([2, 0, 2], "i")
    pairs, rows, (batch, width) = (
        fed([[0, 1], [2, 3], [1, 1]], "i"),
        x[:, 0, 0],
        tf.unstack(tf.shape(x)[:2]),
    )
    sparse = tf.SparseTensor(tf.cast(pairs, tf.int64), rows, [3, 4])
    return [
        [tf.reshape(x, [batch * 2, width]), tf.reshape(x, [-1]), tf.size(x), apply("Rank", x)],
        [tf.zeros_like(x), apply("OnesLike", x), tf.fill([batch, 2], rows[0]), tf.range(1, batch)],
        [tf.linspace(rows[0], 2.0, 3), tf.broadcast_to(rows, [2, batch])],
        [tf.tile(x, [1, 2, 1]), tf.reverse(x, [1]), tf.reverse_sequence(x, ids + 1, 1)],
        [
            tf.pad(x, [[0, 1], [1, 0], [0, 0]], *how)
            for how in ([], ["REFLECT"], ["CONSTANT", None, 2])
        ],
        [tf.concat([x, x], 1), tf.stack([x, x], 2), tf.unstack(x, axis=2), tf.split(x, 2, 1)],
        [
            tf.split(x, [1, -1, 1], 1),
            tf.expand_dims(x, 2),
            tf.squeeze(x[:, :1], 1),
            tf.transpose(x),
        ],
        [x[1:, ::-2, None, -1], x[..., ids[1]], tf.slice(x, [0, 1, 0], [-1, 2, 1])],
        [
            tf.slice(x, [ids[0], 0, 0], [1, 2, 2]),
            tf.identity_n([apply("Snapshot", x)]),
            tf.check_numerics(x, ""),
        ],
        [
            tf.where(ids > 0, x, -x),
            tf.where_v2(x > 0, x, 0.5),
            tf.placeholder_with_default(x, None),
        ],
        [
            tf.gather(x, ids),
            tf.gather(x, ids, axis=1),
            tf.batch_gather(x, pairs),
            tf.gather_nd(x, pairs),
        ],
        [tf.scatter_nd(pairs, rows, [3, 4]), tf.one_hot(ids, 4), tf.one_hot(ids, 3, 2.0, -1.0, 0)],
        [
            f(x, pairs, x[:, 0])
            for f in (tf.tensor_scatter_update, tf.tensor_scatter_add, tf.tensor_scatter_sub)
        ],
        [tf.sparse.to_dense(sparse, validate_indices=False), tf.sparse.matmul(sparse, x[0])],
        tf.sparse.matmul(tf.sparse_retain(sparse, rows > 0), x[0]),
        [(sparse * x[0, 0, 0]).values, (sparse / (2 + x[..., 0] ** 2)).values],
        tf.raw_ops.SparseDenseCwiseAdd(
            sp_indices=sparse.indices, sp_values=rows, sp_shape=sparse.dense_shape, dense=x[..., 0]
        ),
        [tf.sparse_add(sparse, x[..., 0]), tf.invert_permutation(tf.argsort(rows))],
        [
            getattr(tf, f"unsorted_segment_{kind}")(x, ids // 2, 2)
            for kind in ("sum", "max", "min", "mean", "sqrt_n")
        ],
        [tf.nn.top_k(x[..., 0], 2), tf.nn.in_top_k(x[..., 0], ids, 2), tf.sort(x, 1, "DESCENDING")],
        apply("Bucketize", x, boundaries=[-0.5, 0.25]),
    ]


def networks(fed):
    x, kernel, gain = fed.floats(2, 6, 5, 4), fed.floats(3, 2, 4, 2), fed.floats(4, low=0.5)
    kernel.set_shape([3, 2, 4, 2])
    logits, soft, hard = x[:, 0, 0], fed.floats(2, 4, low=0), fed([3, 0], "i")
    first, tie = tf.transpose(x, [0, 3, 1, 2]), fed([[0, 6], [-1, 7]], "f")
    maps, volume = (
        tf.nn.conv2d(x, kernel, 2, "SAME"),
        tf.nn.conv3d(x[:, None], kernel[None], [1] * 5, "VALID"),
    )
    named = "sigmoid relu relu6 elu selu softplus softsign softmax log_softmax leaky_relu"
    return [
        [getattr(tf.nn, name)(tie) for name in named.split()],
        [maps, volume, tf.nn.conv2d(x, kernel, 1, [[0, 0], [1, 2], [0, 1], [0, 0]], dilations=2)],
        tf.nn.conv2d_transpose(maps, kernel, tf.shape(x), 2),
        tf.nn.conv3d_transpose(volume, kernel[None], tf.shape(x[:, None]), 1, "VALID"),
        [tf.nn.depthwise_conv2d(x, kernel, [1] * 4, "SAME"), tf.nn.lrn(x, 1, 2, 0.5, 0.75)],
        [pool(x, 3, 2, "SAME") for pool in (tf.nn.max_pool, tf.nn.avg_pool)],
        [pool(x[:, None], [1, 2, 2], 1, "VALID") for pool in (tf.nn.max_pool3d, tf.nn.avg_pool3d)],
        [tf.nn.max_pool(first, 2, 2, "SAME", "NCHW"), tf.nn.bias_add(first, gain, "NCHW")],
        [tf.nn.fused_batch_norm(x, gain, -gain), tf.nn.moments(x, [0, 1])],
        tf.nn.fused_batch_norm(first, gain, gain, gain, gain, 0.1, "NCHW", False)[0],
        tf.nn.batch_normalization(x, gain, gain, -gain, gain, 0.1),
        [tf.image.resize_bilinear(x, [4, 9]), tf.image.resize_bilinear(x, [9, 3], True)],
        [
            tf.image.resize_nearest_neighbor(x, [4, 9], half_pixel_centers=on)
            for on in (False, True)
        ],
        tf.space_to_depth(tf.depth_to_space(x, 2)[:, 2:], 2),
        tf.nn.softmax_cross_entropy_with_logits_v2(soft, logits),
        tf.losses.softmax_cross_entropy(tf.one_hot(hard, 4), logits),
        tf.losses.mean_squared_error(kernel, kernel * kernel),
        tf.nn.sparse_softmax_cross_entropy_with_logits(labels=hard, logits=logits),
        tf.nn.sparse_softmax_cross_entropy_with_logits(labels=hard[None], logits=logits[None]),
        tf.nn.sigmoid_cross_entropy_with_logits(labels=soft, logits=logits),
    ]


def randomness(fed):
    x, labels = fed.floats(2, 3), fed([[1], [4]], np.int64)
    samplers = tf.random.uniform_candidate_sampler, tf.random.log_uniform_candidate_sampler
    return [
        [
            tf.random_uniform(tf.shape(x), 1, 3),
            tf.random_normal([2], 1, 2),
            tf.truncated_normal([3], 0, 2),
        ],
        [tf.random_uniform([4], 2, 9, tf.int32), tf.random_shuffle(labels), tf.multinomial(x, 4)],
        [tf.nn.dropout(x, 0.5), tf.nn.dropout(x, rate=0.5, noise_shape=[3])],
        tf.glorot_uniform_initializer()([2, 3]),
        [sampler(labels, 1, 3, unique, 9) for sampler, unique in zip(samplers, (False, True))],
        tf.scan(lambda total, row: total + tf.nn.dropout(row, 0.5), x),
    ]


def control(fed):
    x, flag, count = fed.floats(3, 2), fed(True), fed(2, "i")
    total = tf.reduce_sum(x)
    with tf.control_dependencies([tf.Assert(total < 99, [total])]):
        checked = tf.identity(x)
    return [
        [
            tf.cond(flag, lambda: x * x, lambda: -x),
            tf.cond(total > 0, lambda: [x, 1], lambda: [x * x, 2]),
        ],
        [
            tf.while_loop(lambda i, y: i < count, lambda i, y: (i + 1, tf.tanh(y * x)), (0, x)),
            checked,
        ],
        tf.while_loop(
            lambda y: y < 9, lambda y: 2 * y, [tf.stop_gradient(total * total) + 1], back_prop=False
        ),
        [tf.map_fn(tf.cumsum, x), tf.scan(lambda a, b: a * b, x, reverse=True)],
        [
            tf.nn.dynamic_rnn(cell, x[:, None], dtype="float32")
            for cell in (tf.nn.rnn_cell.GRUCell(2), tf.nn.rnn_cell.LSTMCell(2))
        ],
    ]


def decided_by_data(fed):
    x, ids = fed.floats(3), fed([1, 1, 0], "i")
    rows = tf.TensorArray(x.dtype, 3).unstack(x)
    _, doubled = tf.while_loop(
        lambda i, _: i < 2,
        lambda i, out: (i + 1, out.write(i, 2 * rows.read(i))),
        (0, tf.TensorArray(x.dtype, 2)),
    )
    return [
        [tf.boolean_mask(x, ids > 0), tf.unique(ids), doubled.stack(), tf.Print(x, [], first_n=0)],
        [tf.segment_max(x, 2 - 2 * ids), tf.sequence_mask(ids + 1)],
    ]


def writes(fed):
    x, ids = fed.floats(2, 2), fed([2, 0], "i")

    def table(**options):
        return tf.Variable(np.arange(1, 7, dtype="f").reshape(3, 2), trainable=False, **options)

    by_rows = tf.scatter_update, tf.scatter_add, tf.scatter_sub, tf.scatter_mul, tf.scatter_div
    by_cells = tf.scatter_nd_update, tf.scatter_nd_add, tf.scatter_nd_sub
    counter = table()
    return [
        [f(table(), ids, x) for f in by_rows] + [f(table(), ids[:, None], x) for f in by_cells],
        [
            table().assign(table()),
            table(use_resource=True).assign_add(table()),
            table().assign_sub(table()),
        ],
        [
            table()[1:].assign(x),
            tf.Variable(counter.initialized_value()) + table().initialized_value(),
        ],
        tf.cond(x[0, 0] > 0, lambda: counter.assign_add(counter), lambda: counter.assign(-counter)),
    ]


def optimizers(fed):
    x, ids, rate = fed.floats(2, 2), fed([2, 2], "i"), fed(0.2, "f")
    train, step = tf.train, tf.constant(1, tf.int64)
    dense = [
        train.MomentumOptimizer(rate, 0.5, use_nesterov=True),
        train.GradientDescentOptimizer(0.1),
        train.AdamOptimizer(0.1, 0.5, 0.8, 0.1),
        train.AdadeltaOptimizer(0.5, 0.5, 0.1),
        train.RMSPropOptimizer(0.1, 0.5, 0.5, 0.1),
        train.RMSPropOptimizer(0.1, centered=True),
        train.FtrlOptimizer(0.1, l1_regularization_strength=0.01),
        train.FtrlOptimizer(0.1, l2_shrinkage_regularization_strength=0.1),
        train.ProximalAdagradOptimizer(0.1, 0.2, 0.01),
        train.ProximalGradientDescentOptimizer(0.1, 0.01),
        train.AdagradDAOptimizer(0.1, step),
        tf.contrib.opt.AdaMaxOptimizer(0.1),
    ]
    sparse = [
        train.GradientDescentOptimizer(0.1),
        train.AdagradOptimizer(0.1),
        train.MomentumOptimizer(0.1, 0.5),
    ]
    weights = [tf.Variable(tf.ones([3, 2])) for _ in dense + sparse]
    loss = sum(tf.reduce_sum(tf.sin(w[:2] * x)) for w in weights[: len(dense)])
    loss += sum(tf.reduce_sum(tf.sin(tf.gather(w, ids) * x)) for w in weights[len(dense) :])
    pairs = zip(tf.gradients(loss, weights), weights)
    return [optimizer.apply_gradients([pair]) for optimizer, pair in zip(dense + sparse, pairs)]


PURE = [arithmetic, matrices, arrays, networks, randomness, control, decided_by_data]


def built(family):
    fed = Inputs()
    fetches = tf.nest.flatten(family(fed))
    if family in PURE:
        every = tf.concat([tf.reshape(y, [-1]) for y in fetches if y.dtype.is_floating], 0)
        total = tf.reduce_sum(every * tf.cos(tf.to_float(tf.range(tf.size(every)))))
        slopes = tf.gradients(total, [x for x in fed if x.dtype.is_floating])
        fetches += map(tf.convert_to_tensor, slopes)
    return fetches, fed


@pytest.mark.parametrize("family", [*PURE, writes, optimizers])
def test_exported_ops_match_their_kernels(family, tmp_path):
    fetches, fed = built(family)
    source = export(tmp_path / "port", fetches, fed)
    assert "- `" not in (readme := (tmp_path / "port/README.md").read_text()), "an op was cut off"
    assert "left out" not in readme
    assert (family is decided_by_data) == (".item()" in source)
    run_in(tmp_path / "port")


def test_no_emitter_or_idiom_is_left_untested(monkeypatch):
    met, matched = set(), set()

    def noting(function):
        return lambda found: (result := function(found)) and (matched.add(function) or result)

    every = {function for pairs in patterns.IDIOMS.values() for _, function in pairs}
    for op_type, pairs in [*patterns.IDIOMS.items()]:
        monkeypatch.setitem(patterns.IDIOMS, op_type, [(p, noting(f)) for p, f in pairs])
    for family in [*PURE, writes, optimizers]:
        with tf.Graph().as_default(), tf.Session() as session:
            fetches, fed = built(family)
            session.run(tf.global_variables_initializer())
            run = capture.as_run(session, fetches, fed)
            Port([run])
            met.update(op.type for op in with_inner_ops(run.plan.ops))

    def is_tested(op_type):
        """Op types with one emitter and one kernel stand for each other."""
        rule = op_type.partition("Apply")[2].replace("AdagradV2", "Adagrad")
        twins = (t for t in met if definitions[t].kernel is definitions[op_type].kernel)
        return any(twins) or (rule and any(t.endswith(f"Apply{rule}") for t in met))

    untested = [op_type for op_type in EMITTERS if not is_tested(op_type)]
    assert not untested, untested
    # These find whole layers, which test_export.py and the examples have.
    layers = {"_dense_or_conv", "_fused", "_sampled_logits"}
    assert {function.__name__ for function in every - matched} <= layers, every - matched


def test_draws_have_the_distributions_of_the_kernels():
    tf.set_random_seed(0)
    count, labels = 4000, np.zeros((1, 1), np.int64)
    tensors = [
        tf.random_uniform([count]),
        tf.random_normal([count]),
        tf.truncated_normal([count]),
        tf.random_uniform([count], 2, 9, tf.int32),
        tf.multinomial([[0.0, 1.0, 3.0]], count),
        *tf.random.log_uniform_candidate_sampler(labels, 1, count, True, 9000)[::2],
        *tf.random.uniform_candidate_sampler(labels, 1, count, False, 50)[::2],
    ]
    session = tf.Session()
    for tensor in tensors:
        while tensor.op.type not in DRAWS:
            tensor = tensor.op.inputs[0]
        op, (expected, inputs) = tensor.op, session.run([tensor, tensor.op.inputs])
        found = jax.jit(lambda key, op=op, inputs=inputs: DRAWS[op.type](key, op, *inputs))(
            jax.random.key(0)
        )
        found = np.asarray(found[tensor.value_index] if len(op.outputs) > 1 else found)
        margin = float(0.1 * expected.std() + 1e-4 * abs(expected.mean()))
        assert [found.mean(), found.std()] == pytest.approx(
            [expected.mean(), expected.std()], abs=margin
        )

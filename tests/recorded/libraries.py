"""What libraries build on: version 2's signatures, tapes, functions, modules and operators."""

import tensorflow as tf
import tensorflow.compat.v2 as v2
from recorded.harness import f, fed, full, positive

K, la = tf.keras.backend, tf.linalg


def tape():
    x, unwatched, v = f(3), f(3), v2.Variable([1.0, 2.0, 3.0], name="v")
    with tf.GradientTape(persistent=True) as outer:
        outer.watch(x)
        with tf.GradientTape() as inner:
            inner.watch(x)
            with inner.stop_recording():
                hidden = tf.sin(x)
            y = x * x * v * unwatched * hidden
        slope = inner.gradient(y, x)
    assert outer.gradient(y * 2, x) is None
    return slope, outer.gradient(slope, {"x": x, "v": v, "u": unwatched}, None, "zero")


def jacobians():
    x = full(2, 3)
    with tf.GradientTape(persistent=True) as recorder:
        recorder.watch(x)
        y = tf.cumsum(x * x, 1)
    return recorder.jacobian(y, x), recorder.batch_jacobian(y, x)


def effects_in_order():
    v = v2.Variable(1.0, False, name="v")

    @tf.function(input_signature=[tf.TensorSpec([])])
    def step(amount):
        before = v.read_value()
        v.assign_add(amount)
        v.assign(v * 3)
        return before, v + 0, 7

    return step(2.0)


def module():
    class Block(tf.Module):
        def __init__(self, inner=None):
            super().__init__()
            with self.name_scope:
                self.z, self.a = tf.Variable(1.0, name="z"), [tf.Variable(2.0, False, name="a")]
            self.inner = {"k": inner}

    outer = Block(Block())
    return [x.name for x in outer.variables + outer.submodules]


def creators():
    def suffixed(text):
        return lambda create, name, **more: create(name=name + text, **more)

    with tf.variable_creator_scope(suffixed("_out")), tf.variable_creator_scope(suffixed("_in")):
        made = tf.Variable(1.0, name="a"), tf.get_variable("b", [2])
    on_read = tf.get_variable("c", [], synchronization=tf.VariableSynchronization.ON_READ)
    return made, on_read.trainable


def operator(make):
    def case():
        a, x = make(), full(2, 3, 2)
        products = a.matmul(x), a.matmul(x, adjoint=True), a.solve(x), a.matvec(x[..., 0])
        return a.to_dense(), a.log_abs_determinant(), a.diag_part(), a.shape_tensor(), products

    return case


def triangle():
    return la.LinearOperatorLowerTriangular(full(3, 3) + 2 * tf.eye(3))


def keras_loop(**options):
    def step(x, states):
        total = tf.tanh(x + states[0]) * states[1]
        return total * 2, [total]

    mask = fed([[False, True, False], [True, True, False]], shape=[2, 3])
    return K.rnn(step, full(2, 3, 2), [full(2, 2)], mask=mask, constants=[full(2)], **options)


def loss_scales():
    scales = tf.contrib.mixed_precision.ExponentialUpdateLossScaleManager(8, 2, 2)
    finite = tf.placeholder(tf.bool, [])
    update, seen = scales.update_loss_scale(finite), []
    tf.global_variables_initializer().run()
    for each in "1110100011110110":
        tf.get_default_session().run(update, {finite: each == "1"})
        seen.append(scales.get_loss_scale().eval())
    return tf.constant(seen)


def replaced_through_a_gradient():
    a, b = tf.constant([1.0, 2.0]), tf.constant([3.0, 5.0])
    loss = tf.reduce_sum(tf.sin(a * b) * a)
    (slope,) = tf.gradients(loss, a)
    again = tf.contrib.graph_editor.graph_replace([loss, slope], {a: a - 0.1 * slope})
    return tf.concat([[again[0]], again[1], tf.gradients(again[0], b)[0]], 0)


def copied_and_rerouted():
    a, b, editor = tf.constant(2.0), tf.constant(3.0), tf.contrib.graph_editor
    c = tf.square(a)
    d = c * a
    _, copies = editor.copy_with_input_replacements(editor.sgv([c.op, d.op]), {})
    count = editor.reroute_ts([b], [a], can_modify=[copies.transformed(c.op)])
    editor.add_control_inputs(copies.transformed(d.op), [d.op])
    return tf.stack([d, copies.transformed(d), float(count)])


def seed_of_another_shape():
    a = tf.constant([1.0, 2.0, 3.0, 4.0])
    return tf.gradients(tf.reshape(a * a, [2, 2]), a, tf.constant([[[1.0, 2.0], [3.0, 4.0]]]))[0]


def walks():
    a, b, editor = tf.constant(1.0, name="a"), tf.constant(2.0, name="b"), tf.contrib.graph_editor
    with tf.control_dependencies([b]):
        c = tf.square(a, "c")
    d = tf.negative(c, "d")
    found = [
        editor.get_backward_walk_ops(d.op, stop_at_ts=[a]),
        editor.get_backward_walk_ops([d], False, control_inputs=True),
        editor.get_forward_walk_ops([a.op], False),
        editor.get_forward_walk_ops(b.op, control_outputs=editor.ControlOutputs(a.graph)),
    ]
    return [" ".join(sorted(op.name for op in ops)) for ops in found]


def pass_through():
    with tf.variable_scope("", use_resource=True):
        return tf.grad_pass_through(tf.round)(f(3))


def with_its_own_gradient():
    from tensorflow.python.framework.function import Defun

    rounded = Defun(
        tf.float32, func_name="Rounded", python_grad_func=lambda op, g: g * op.inputs[0]
    )
    return tf.reshape(rounded(lambda x: tf.round(x * 3))(f(4)), [-1, 1]) + tf.zeros([4, 1])


CASES = {
    "reordered": lambda: (
        v2.argmax(f(2, 3), 1, tf.int32),
        v2.gather(f(2, 3), [1], None, 1),
        v2.pad(f(2), [[1, 1]], "CONSTANT", 4),
        v2.where([True, False], f(3, 1), 0.0),
        v2.math.in_top_k([0, 1], full(2, 3), 1),
        v2.zeros_like(input=f(2)),
    ),
    "networks": lambda: (
        v2.nn.convolution(f(1, 4, 2), full(2, 2, 1), 2),
        v2.nn.dropout(full(2, 4), 0.25, seed=1),
        v2.nn.moments(f(2, 3), [1], None, True),
        v2.nn.softmax_cross_entropy_with_logits(positive(2, 3), f(2, 3)),
    ),
    "single_results_stay_lists": lambda: (
        v2.cond(fed(True), lambda: [1.0], lambda: [2.0])[0],
        v2.while_loop(lambda i: i < 9, lambda i: [i + 1], [0], None, 10, True, False, 3)[0],
    ),
    "tape": tape,
    "jacobians": jacobians,
    "effects_in_order": effects_in_order,
    "pass_through": pass_through,
    "defun": with_its_own_gradient,
    "module": module,
    "creators": creators,
    "bad_synchronization": lambda: tf.get_variable("a", [], synchronization=7),
    "diagonal": operator(lambda: la.LinearOperatorDiag(full(3))),
    "triangular": operator(triangle),
    "scaled": operator(lambda: la.LinearOperatorScaledIdentity(3, full(2))),
    "low_rank": operator(lambda: la.LinearOperatorLowRankUpdate(triangle(), full(3, 1))),
    "blocks": lambda: la.LinearOperatorBlockDiag(
        [la.LinearOperatorIdentity(2), triangle()]
    ).to_dense(),
    "keras_loop": keras_loop,
    "keras_loop_unrolled": lambda: keras_loop(unroll=True, go_backwards=True),
    "loss_scales": loss_scales,
    "walks": walks,
    "replaced_through_a_gradient": replaced_through_a_gradient,
    "copied_and_rerouted": copied_and_rerouted,
    "seed_of_another_shape": seed_of_another_shape,
    "scope_has_a_name": lambda: tf.constant(tf.name_scope(None, "fallback").name),
}

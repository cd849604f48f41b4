"""Optimizers on every kind of variable and gradient, schedules, averages and hyperparameters."""

import numpy as np
import tensorflow as tf

train, opt = tf.train, tf.contrib.opt
TABLE = np.array([[1.0, -2.0], [0.5, 3.0], [-1.5, 0.25], [2.0, 1.0]])


class SignDescent(train.Optimizer):
    """A user's optimizer, which is promised distinct indices."""

    def __init__(self):
        super().__init__(False, "Sign")

    def _create_slots(self, var_list):
        for var in var_list:
            self._zeros_slot(var, "seen", self._name)

    def _apply_dense(self, grad, var):
        seen = self.get_slot(var, "seen").assign_add(grad * grad)
        return tf.group(var.assign_sub(0.1 * tf.sign(grad)), seen)

    _resource_apply_dense = _apply_dense

    def _apply_sparse(self, grad, var):
        return self._resource_apply_sparse(grad.values, var, grad.indices)

    def _resource_apply_sparse(self, grad, var, indices):
        seen = tf.scatter_add(self.get_slot(var, "seen"), indices, grad * grad)
        return tf.group(tf.scatter_sub(var, indices, 0.1 * tf.sign(grad)), seen)


def stepped(makers, kinds=((False, False), (True, True))):
    """Every variable after three steps. Some rows come twice in a step, and some only once."""
    rows, pull, steps = tf.placeholder(tf.int32, [3]), tf.placeholder(tf.float32, [3, 2]), []
    for make in makers:
        for resource, sparse in kinds:
            table = tf.Variable(TABLE, dtype=tf.float32, name="table", use_resource=resource)
            picked = tf.gather(table if sparse else table * 1, rows)
            loss = tf.reduce_sum(picked * pull)
            steps.append(make().minimize(loss, var_list=[table]))
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for chosen in [0, 2, 0], [1, 2, 2], [0, 1, 0]:
            sess.run(steps, {rows: chosen, pull: TABLE[1:] - np.mean(chosen)})
        return sess.run({v.name: v for v in tf.global_variables()})


def case_optimizer_settings():
    return stepped(
        [
            lambda: train.MomentumOptimizer(0.1, 0.8, use_nesterov=True),
            lambda: train.AdamOptimizer(0.1, 0.8, 0.9, 1e-3),
            lambda: train.RMSPropOptimizer(0.1, 0.8, 0.5, 1e-2, centered=True),
            lambda: train.FtrlOptimizer(0.5, -0.4, 0.2, 0.1, 0.2, False, "F", None, None, 0.1),
        ]
    )


def case_subclassed_optimizer():
    return stepped([SignDescent], kinds=[(False, True), (True, False), (True, True)])


def case_contrib_optimizers():
    return stepped(
        [
            lambda: opt.AdamWOptimizer(0.05, 0.1),
            lambda: opt.LazyAdamOptimizer(0.1, 0.8, 0.9),
            lambda: opt.NadamOptimizer(0.1, 0.8, 0.9),
            lambda: opt.AdaMaxOptimizer(0.1, 0.8, 0.9),
            lambda: opt.LARSOptimizer(0.5, weight_decay=0.1, eeta=0.2),
            lambda: opt.MovingAverageOptimizer(opt.MomentumWOptimizer(0.05, 0.1, 0.8), 0.6),
        ],
        kinds=[(False, False), (False, True)],
    )


def case_schedules():
    step = tf.placeholder(tf.int64, [])
    rates = [
        train.exponential_decay(0.1, step, 4, 0.5, staircase=True),
        train.natural_exp_decay(0.1, step, 4, 0.5),
        train.inverse_time_decay(0.1, step, 4, 0.5, staircase=True),
        train.polynomial_decay(0.1, step, 4, 0.01, 2.0),
        train.polynomial_decay(0.1, step, 4, 0.01, cycle=True),
        train.piecewise_constant(step, [3, 5], [1.0, 0.5, 0.1]),
        train.cosine_decay(0.1, step, 7, 0.1),
        train.cosine_decay_restarts(0.1, step, 4, 2.0, 0.5, 0.1),
        train.cosine_decay_restarts(0.1, step, 4, 1.0),
        train.linear_cosine_decay(0.1, step, 7),
        train.noisy_linear_cosine_decay(0.1, step, 7, 0.0),
    ]
    with tf.Session() as sess:
        return np.array([sess.run(rates, {step: n}) for n in (0, 3, 4, 5, 13)])


def case_moving_averages():
    x, count = tf.placeholder(tf.float32, [2], "x"), tf.Variable(3, name="count")
    with tf.variable_scope("outer"):
        w = tf.get_variable("w", initializer=[1.0, 2.0])
        averages = train.ExponentialMovingAverage(0.9, count, zero_debias=True)
        update = averages.apply([w, x])
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for value in [1, 5], [2, -1]:
            w.load(value)
            sess.run(update, {x: value})
        values = sess.run({v.name: v for v in tf.global_variables()})
    return [values, {key: v.name for key, v in averages.variables_to_restore().items()}]


def case_scipy_with_bounds_and_constraints():
    v, unused = tf.Variable([7.0, 7.0], dtype=tf.float64), tf.Variable(1.0, dtype=tf.float64)
    goal = tf.placeholder(tf.float64, [])
    loss, seen, found = tf.reduce_sum(tf.square(v - goal)), [], []
    optimizers = [
        opt.ScipyOptimizerInterface(loss, var_to_bounds={v: ([1, -5], np.inf)}),
        opt.ScipyOptimizerInterface(loss, [v], [v[1] - 1], [v[0] - 2], method="SLSQP"),
    ]
    with tf.Session() as sess:
        for optimizer in optimizers:
            sess.run(tf.global_variables_initializer())
            optimizer.minimize(sess, {goal: -1}, [loss], loss_callback=seen.append)
            found.append(sess.run([v, unused]))
    return [found, seen[0]]


def case_hyperparameters():
    def after(text):
        hparams = tf.contrib.training.HParams(n=1, rate=0.5, name="x", on=True, sizes=[1, 2])
        try:
            return hparams.parse(text).to_json(sort_keys=True)
        except ValueError:
            return "refused"

    good = ["", "n=2, rate=3,name=a b/c,on=false,sizes=[3, 4]", "on=2,name=", "sizes=[]"]
    bad = ["n=1.5", "other=1", "sizes[1]=7", "sizes=3", "n=[1]", "n=1,n=2", "n", "on=yes"]
    return [after(text) for text in good + bad]

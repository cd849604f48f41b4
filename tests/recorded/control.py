import tensorflow as tf
from recorded.harness import f, fed, full


def power_loop(x, trips, **options):
    def step(i, y):
        return i + 1, tf.tanh(y * x)

    return tf.while_loop(lambda i, _: i < trips, step, (0, x), **options)[1]


def second_order(y, x):
    return tf.gradients(y, x)[0]


def running_totals(x, **options):
    rows = tf.TensorArray(x.dtype, tf.shape(x)[0]).unstack(x)

    def step(i, total, totals):
        total = total * 0.5 + rows.read(i)
        return i + 1, total, totals.write(i, total)

    totals = tf.TensorArray(x.dtype, 0 if options.get("dynamic_size") else rows.size(), **options)
    return tf.while_loop(lambda i, *_: i < tf.shape(x)[0], step, [0, x[0], totals])[2].stack()


def growing(x):
    shapes = [tf.TensorShape([None])]
    return tf.while_loop(lambda y: tf.size(y) < 7, lambda y: tf.concat([y, y * y], 0), [x], shapes)


def noisy_loop(x):
    def step(i, y):
        return i + 1, y * tf.random_uniform(tf.shape(y), seed=1)

    y = tf.while_loop(lambda i, _: i < 3, step, [0, x], parallel_iterations=1)[1]
    return tf.boolean_mask(y, y > 0)  # Puts the loop and its gradient in different stages.


def branches(x, flag):
    return tf.cond(fed(flag), lambda: {"a": x * x, "b": 1}, lambda: {"a": -x, "b": 2})


def nested(x):
    def step(i, y):
        return i + 1, tf.cond(tf.equal(i % 2, 0), lambda: power_loop(y, 2), lambda: y + x)

    return tf.while_loop(lambda i, _: i < 3, step, [0, x])[1]


def ragged(x):
    array = tf.TensorArray(tf.float32, 2, infer_shape=False)
    return array.write(0, x[:1]).write(1, x * 2).concat()


CASES = dict(
    cond=lambda: [branches(f(2), True), branches(f(2), False)],
    cond_second_order=lambda: (lambda x: second_order(branches(x, True)["a"] * x, x))(f(2)),
    fixed_trips=lambda: power_loop(f(2), 3),
    fed_trips=lambda: [power_loop(f(2), fed(3)), power_loop(f(2), fed(0))],
    maximum_iterations=lambda: power_loop(f(2), 9, maximum_iterations=2),
    no_back_prop=lambda: power_loop(f(2), 2, back_prop=False) + f(2),
    dense_array=lambda: running_totals(f(3, 2)),
    growing_array=lambda: running_totals(f(3, 2), dynamic_size=True),
    ragged_array=lambda: ragged(f(2, 2)),
    array_gather=lambda: tf.TensorArray(tf.float32, 3).unstack(full(3, 2)).gather(fed([2, 0])),
    array_out_of_range=lambda: tf.TensorArray(tf.float32, 3).unstack(f(3)).read(fed(3)),
    growing_shape=lambda: growing(f(2)),
    noisy_loop=lambda: noisy_loop(f(4)),
    nested=lambda: nested(f(2)),
)

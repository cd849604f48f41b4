import tensorflow as tf
from recorded.harness import f, fed


def cut(name, shape, partitioner, **options):
    return tf.get_variable(name, shape, partitioner=partitioner, **options)


def partitioners():
    chosen = [
        tf.fixed_size_partitioner(3),
        tf.fixed_size_partitioner(9, axis=1),
        tf.variable_axis_size_partitioner(30),
        tf.variable_axis_size_partitioner(4, max_shards=2),
        tf.min_max_variable_partitioner(4, min_slice_size=40),
    ]
    return [cut(f"v{i}", [7, 2], partitioner) for i, partitioner in enumerate(chosen)]


def first_values():
    halves, fixed = tf.fixed_size_partitioner(2), {"trainable": False}
    return [
        cut("drawn", [5, 3], halves, initializer=tf.glorot_uniform_initializer(1), **fixed),
        cut("given", [3], halves, initializer=[1.0, 2.0, 3.0], **fixed),
        *tf.create_partitioned_variables([4, 1], [2, 1], tf.ones([4, 1]), **fixed),
    ]


def shared_in_a_scope():
    with tf.variable_scope("s", partitioner=tf.fixed_size_partitioner(2), reuse=tf.AUTO_REUSE):
        table, scalar = tf.get_variable("table", [5, 2]), tf.get_variable("scalar", [])
        rows = tf.nn.embedding_lookup(tf.get_variable("table", [5, 2]), fed([4, 0, 3]), "div")
        return rows * scalar, tf.matmul(f(1, 5), table), tf.layers.dense(f(2, 3), 3)


def made_twice():
    return [cut("v", [4], tf.fixed_size_partitioner(2)) for _ in range(2)]


CASES = {
    "partitioners": partitioners,
    "first_values": first_values,
    "shared_in_a_scope": shared_in_a_scope,
    "made_twice": made_twice,
    "two_axes": lambda: cut("v", [4, 4], lambda **_: [2, 2]),
}

"""Run with TensorFlow 1.15, this writes the checkpoints beside it: one after each of two steps."""

import os

import tensorflow as tf


def build():
    net = tf.Module()
    net.scale = tf.Variable(1.5, use_resource=True)
    net.parts = [tf.Variable(2.0), {"b/.": tf.Variable(b"text"), "again": net.scale}]
    net.dense = tf.keras.layers.Dense(2)
    stack = tf.keras.Sequential([tf.keras.layers.Dense(2, input_shape=(2,))])
    stack.add(tf.keras.layers.BatchNormalization())
    cell, keras_cell = tf.nn.rnn_cell.GRUCell(2), tf.keras.layers.LSTM(2)
    template = tf.make_template("t", lambda x: x * tf.get_variable("w", [2]))
    y = template(stack(net.dense(tf.ones([1, 2])), training=False)) * net.scale
    y = keras_cell(cell(y, y)[0][None])
    optimizer = tf.train.AdamOptimizer(0.1)
    step = optimizer.minimize(y)
    second = tf.keras.optimizers.SGD(0.1, 0.5)
    net.apart = tf.Variable(3.0, use_resource=True)
    step = [step, second.minimize(lambda: net.apart**2, [net.apart])]
    objects = {"net": net, "stack": stack, "cell": cell, "lstm": keras_cell, "template": template}
    return tf.train.Checkpoint(optimizer=optimizer, second=second, **objects), step


if __name__ == "__main__":
    checkpoint, step = build()
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for _ in range(2):
            session.run(step)
            checkpoint.save(os.path.join(os.path.dirname(__file__), "ckpt"))

"""Ports tf1.py by hand, a block at a time, with a check after each."""

import runpy
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import optax
import tensorflow as tf

from tf1compat.migrate import compare, from_jax

tf1 = runpy.run_path(str(Path(__file__).with_name("tf1.py")))
x, code, loss, train_op = tf1["build"]()
feeds = {x: tf1["POINTS"]}
sess = tf.Session()
sess.run(tf.global_variables_initializer())


def dense(params, x):
    return x @ params["kernel"] + params["bias"]


# First the encoder. It runs inside the graph, on the graph's own variables.
def encoder(params, x):
    return dense(params["code"], jnp.tanh(dense(params["hidden"], x)))


with tf.variable_scope("encoder", reuse=True):
    weights = {
        layer: {key: tf.get_variable(f"{layer}/{key}") for key in ("kernel", "bias")}
        for layer in ("hidden", "code")
    }
rebuilt = tf1["decoder"](from_jax(encoder, [weights, x]))
hybrid_loss = tf.reduce_mean(tf.square(rebuilt - x))
print("same loss:", np.allclose(*sess.run([loss, hybrid_loss], feeds)))


# Then the decoder, the loss and the optimizer. Nothing of TensorFlow is left.
def decoder(params, code):
    return dense(params["output"], jnp.tanh(dense(params["hidden"], code)))


def port(params, x):
    z = encoder(params["encoder"], x)
    return {code: z, loss: jnp.mean(jnp.square(decoder(params["decoder"], z) - x))}


for optimizer in (optax.rmsprop(0.01), optax.rmsprop(0.01, eps=1e-10, initial_scale=1)):
    print(compare(port, feeds, sess, loss=loss, train_op=train_op, optimizer=optimizer))

"""A GAN that learns to draw numbers near 3."""

import numpy as np
import tensorflow as tf


def generator(z):
    with tf.variable_scope("generator"):
        hidden = tf.layers.dense(z, 8, tf.tanh, name="hidden")
        return tf.layers.dense(hidden, 1, name="output")


def discriminator(x):
    with tf.variable_scope("discriminator", reuse=tf.AUTO_REUSE):
        hidden = tf.layers.dense(x, 8, tf.tanh, name="hidden")
        return tf.layers.dense(hidden, 1, name="output")


tf.set_random_seed(0)
real = tf.placeholder(tf.float32, [None, 1])
noise = tf.placeholder(tf.float32, [None, 2])
samples = generator(noise)
on_real, on_fake = discriminator(real), discriminator(samples)
d_loss = tf.reduce_mean(tf.nn.softplus(-on_real) + tf.nn.softplus(on_fake))
g_loss = tf.reduce_mean(tf.nn.softplus(-on_fake))
d_weights, g_weights = map(tf.trainable_variables, ("discriminator", "generator"))
critic = tf.train.AdamOptimizer(0.01, 0.5).minimize(d_loss, var_list=d_weights)
artist = tf.train.AdamOptimizer(0.01, 0.5).minimize(g_loss, var_list=g_weights)

random = np.random.RandomState(0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(300):
        batch = random.normal(3, 1, (32, 1))
        sess.run(critic, {real: batch, noise: random.randn(32, 2)})
        sess.run(artist, {noise: random.randn(32, 2)})
    drawn = sess.run(samples, {noise: random.randn(99, 2)})
    print(f"mean of the samples {drawn.mean():.0f}")

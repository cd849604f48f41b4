"""tf.keras, used to build graphs."""

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, positive, wave
from recorded.layers import frozen, names, seeded

keras, K, B = tf.keras, tf.keras.layers, tf.keras.backend


def layers():
    row, image = f(2, 3, 2), f(1, 2, 3, 2)
    return [
        K.DepthwiseConv2D(2, depth_multiplier=2, activation="hard_sigmoid")(image),
        K.Conv2DTranspose(1, 3, 2, "same", output_padding=(0, 1))(image),
        K.UpSampling2D((1, 2))(image),
        K.UpSampling2D(3, interpolation="bilinear")(image),
        K.Cropping2D((0, 1))(K.ZeroPadding2D(((1, 0), (0, 2)))(image)),
        K.Cropping1D((0, 2))(K.ZeroPadding1D((1, 2))(row)),
        K.Permute((2, 1))(K.Reshape((-1, 3))(image)),
        K.RepeatVector(2)(K.GlobalMaxPool2D()(image)),
        K.LayerNormalization()(row),
        K.BatchNormalization()(row),
        K.PReLU(shared_axes=[1])(row),
        K.ReLU(0.5, 0.1, 0.2)(K.ELU(0.5)(K.LeakyReLU()(row))),
        K.TimeDistributed(K.Dense(1, "softplus"))(row),
        K.Dropout(0.5, seed=1)(row, training=True),
        K.average([row, f(2, 2), row]),
        K.dot([row, f(2, 4, 2)], 2, normalize=True),
        K.dot([row, f(2, 3)], 1),
    ]


def recurrent():
    x = K.Embedding(4, 2, mask_zero=True)(fed([[1, 3, 0], [0, 2, 1]]))
    return [
        K.LSTM(2, return_sequences=True, return_state=True)(x, initial_state=[f(2, 2), f(2, 2)]),
        K.Bidirectional(K.GRU(1, return_sequences=True, reset_after=True))(x),
        K.RNN([K.GRUCell(2), K.SimpleRNNCell(1)], go_backwards=True)(f(2, 3, 2)),
        K.GlobalAveragePooling1D()(x),
    ]


class Reminded(K.Layer):
    state_size = 2

    def get_initial_state(self, inputs=None, batch_size=None, dtype=None):
        return tf.ones([batch_size, 2], dtype)

    def call(self, x, states, constants):
        h = tf.tanh(x * states[0] + constants[0])
        return h, [h]


def rarer_layers():
    words = K.Embedding(4, 2, mask_zero=True)(fed([[1, 3, 0], [2, 2, 1]]))
    texts = K.TimeDistributed(K.Embedding(4, 2, mask_zero=True))(fed([[[1, 0], [0, 0]]] * 2))
    return [
        K.ConvLSTM2D(1, (2, 3), 2, "same", return_sequences=True)(f(2, 2, 3, 3, 1)),
        K.LocallyConnected2D(2, (2, 1), (1, 2))(f(2, 3, 3, 2)),
        K.LocallyConnected1D(2, 2, data_format="channels_first")(f(2, 2, 4)),
        K.Attention(causal=True)([words, f(2, 3, 2)]),
        K.AdditiveAttention()([f(2, 2, 2), words]),
        K.SimpleRNN(1)(K.TimeDistributed(K.SimpleRNN(2))(texts)),
        K.RNN(Reminded())(f(2, 3, 2), constants=[f(2, 2)]),
        K.RNN(keras.experimental.PeepholeLSTMCell(1))(f(2, 2, 2)),
    ]


class Residual(keras.Model):
    def __init__(self):
        super().__init__()
        self.parts = [
            K.Dense(2, use_bias=False, kernel_regularizer=keras.regularizers.l1_l2(0.1, 0.2))
        ]
        self.norm = K.BatchNormalization(momentum=0.5, epsilon=0.5)

    def call(self, x):
        return x + self.norm(self.parts[0](x))


def models():
    a, b, shared = keras.Input([2]), keras.Input([3], name="b"), K.Dense(2, name="shared")
    tower = keras.Sequential(
        [
            K.Dense(2, use_bias=False, input_dim=3),
            K.BatchNormalization(epsilon=0.5),
            K.Activation("tanh"),
        ]
    )
    joined = K.concatenate([shared(a), shared(tower(b))])
    model = keras.Model([a, b], [K.Lambda(tf.square)(joined), K.Dense(1)(joined)])
    mixed, block = keras.Model(a, K.Dense(1)(tf.sin(a) * 2)), Residual()
    outputs = [
        model([f(3, 2), f(3, 3)], training=True),
        mixed(f(1, 2)),
        block(f(3, 2), training=True),
    ]
    return outputs, block.losses, names(model.layers, model.weights, block.weights)


def losses():
    y, p, T = tf.one_hot([0, 2], 3), positive(2, 3) / 2, keras.losses
    plain = "mse mae mape msle hinge squared_hinge categorical_hinge logcosh poisson kld cosine"
    return [
        [getattr(T, name)(y, p) for name in plain.split()],
        [T.binary_crossentropy(y, x, label_smoothing=0.1) for x in (p, tf.sigmoid(p))],
        [T.categorical_crossentropy(y, x) for x in (p, tf.nn.softmax(p))],
        T.SparseCategoricalCrossentropy()(tf.constant([0, 2]), p, tf.constant([1.0, 3.0])),
        T.Huber(0.3)(y, p),
        keras.metrics.categorical_accuracy(y, p),
    ]


def backend():
    x, limits = f(2, 3), keras.constraints
    return [
        B.dot(f(2, 1, 3), f(3, 2)),
        B.batch_dot(f(2, 2, 3), f(2, 3, 1)),
        B.switch(x[:, 0] > 0, x, -x),
        B.repeat_elements(x, 2, 1),
        B.mean(x > 0, 0) + B.std(x, 0) + B.clip(x, -0.2, None),
        B.batch_flatten(f(2, 2, 2)),
        [limit(x) for limit in (limits.max_norm(0.5), limits.unit_norm(1), limits.non_neg())],
    ]


def preprocessing():
    texts, words = ["The cat, the hat.", "A cat sat!", ""], keras.preprocessing.text
    tokenizer = words.Tokenizer(5, oov_token="?")
    tokenizer.fit_on_texts(texts)
    numbers = tokenizer.texts_to_sequences([*texts, "the dog"])
    return [
        keras.preprocessing.sequence.pad_sequences(numbers, 3),
        keras.preprocessing.sequence.pad_sequences(numbers, 2, "int64", "post", "post", -1),
        tokenizer.texts_to_matrix(texts, "tfidf"),
        np.array(words.hashing_trick(texts[0], 9, "md5")),
        keras.utils.to_categorical([[1], [0]], 3),
        keras.utils.normalize(wave(2, 2)),
    ]


CASES = {
    "layers": frozen(layers),
    "recurrent": recurrent,
    "rarer_layers": rarer_layers,
    "models": models,
    "losses": frozen(losses),
    "backend": frozen(backend),
    "preprocessing": preprocessing,
    "names_and_seeds": lambda: seeded(
        lambda a, b, c, t: keras.Sequential([K.Conv2D(2, 3), K.Flatten(), K.Dense(2)])(c),
        lambda a, b, c, t: [K.BatchNormalization()(c), K.Dropout(0.5)(a)],
        lambda a, b, c, t: K.Embedding(3, 2)(a).graph.get_collection("variables")[-1],
        lambda a, b, c, t: [
            kind(2)(b).op.graph.get_collection("variables")[-1] for kind in (K.LSTM, K.GRU)
        ],
    ),
    "disconnected": lambda: keras.Model(keras.Input([1]), K.Dense(1)(keras.Input([1]))),
}

"""Small tf.keras programs, each of which returns the numbers and names that it produced.

To record their answers again, and the model file that the tests load, run this file with
TensorFlow 1.15's Python:

    python tests/fitting/programs.py
"""

import json
import random
from pathlib import Path

import numpy as np
import tensorflow as tf

keras, L, K = tf.keras, tf.keras.layers, tf.keras.backend
HERE = Path(__file__).resolve().parent
_data = np.random.RandomState(0)
X, Y = _data.randn(12, 3).astype("float32"), _data.randn(12, 2).astype("float32")
CLASSES, WEIGHTS = _data.randint(0, 3, 12), _data.rand(12)
WORDS = _data.randint(0, 4, (12, 3))
QUIET = {"verbose": 0}


def small(loss="mse", optimizer="sgd", **options):
    model = keras.Sequential([L.Dense(2, input_dim=3)])
    model.compile(optimizer, loss, **options)
    return model


def classifier():
    layers = [L.Dense(4, None, False, input_dim=3, kernel_regularizer="l2"), L.BatchNormalization()]
    model = keras.Sequential([*layers, L.Dropout(0.3), L.Dense(3, "softmax")])
    model.compile("adam", "sparse_categorical_crossentropy", ["accuracy"], weighted_metrics=["acc"])
    options = {"validation_split": 0.25, "class_weight": {0: 1, 1: 2, 2: 0.5}, **QUIET}
    history = model.fit(X, CLASSES, 6, 2, **options).history
    return history, model.metrics_names, model.get_weights()


def several_outputs():
    a, b = keras.Input([3], name="a"), keras.Input([2], name="b")
    hidden = L.concatenate([L.Dense(2, activity_regularizer="l1")(a), b])
    outputs = [L.Dense(2, name="y")(hidden), L.Dense(1, "sigmoid", name="z")(hidden)]
    model = keras.Model([a, b], outputs)
    model.add_loss(K.mean(K.square(hidden * 2)))
    model.add_metric(hidden, "mean", "level")
    metrics = {"y": "mae", "z": ["acc", keras.metrics.AUC(9), keras.metrics.Precision()]}
    model.compile("sgd", {"y": "mse", "z": "binary_crossentropy"}, metrics, [0.5, 2])
    data = {"a": X, "b": Y}, [Y, CLASSES > 0]
    history = model.fit(*data, batch_size=8, sample_weight={"y": WEIGHTS}, **QUIET).history
    return history, model.metrics_names, [layer.name for layer in model.layers]


class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.dense, self.drop = L.Dense(2), L.Dropout(0.5)

    def call(self, x, training=False):
        return self.drop(self.dense(x), training=training)


def subclass_on_dataset():
    model = Net()
    model.compile(tf.train.MomentumOptimizer(0.1, 0.5), "mse")
    model.predict(X)
    data = tf.data.Dataset.from_tensor_slices((X, Y)).batch(4)
    history = model.fit(data, epochs=2, validation_data=data, **QUIET).history
    return history, model.fit(data.repeat(), steps_per_epoch=2, epochs=2, **QUIET).history


class Thirds(keras.utils.Sequence):
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return X[index * 5 :][:5], Y[index * 5 :][:5]


def generators():
    model = small(metrics=["mae"])
    endless = (batch for _ in range(99) for batch in Thirds())
    first = model.fit_generator(endless, 2, 2, 0, validation_data=(X, Y)).history
    second = model.fit_generator(Thirds(), verbose=0, validation_data=Thirds()).history
    return first, second, model.evaluate_generator(Thirds()), model.predict_generator(Thirds())


def frozen_part():
    critic = keras.Sequential([L.BatchNormalization(input_shape=[2]), L.Dense(1)])
    critic.compile("sgd", "mse", ["acc"])
    critic.trainable = False
    both = keras.Sequential([keras.Sequential([L.Dense(2, input_dim=3)]), critic])
    both.compile("sgd", "mse")
    losses = [critic.train_on_batch(Y, WEIGHTS), both.train_on_batch(X, WEIGHTS)]
    return losses, both.get_weights()


def masked_sequences():
    layers = [L.Embedding(4, 2, mask_zero=True), L.SimpleRNN(4, "softmax", return_sequences=True)]
    model = keras.Sequential(layers)
    model.compile("rmsprop", "sparse_categorical_crossentropy", ["acc"], None, "temporal")
    return [model.train_on_batch(WORDS, WORDS[::-1, :, None], abs(X)) for _ in range(2)]


def callbacks():
    model, calls = small(), []
    hooks = [
        keras.callbacks.LearningRateScheduler(lambda epoch, rate: rate * 2),
        keras.callbacks.ReduceLROnPlateau("loss", 0.25, 1, min_delta=1, cooldown=2),
        keras.callbacks.EarlyStopping("loss", 1, 4, restore_best_weights=True),
        keras.callbacks.LambdaCallback(on_batch_end=lambda _, logs: calls.append(dict(logs))),
    ]
    return model.fit(X, Y, epochs=9, callbacks=hooks, **QUIET).history, calls, model.get_weights()


def optimizers():
    kinds = keras.optimizers
    decay = kinds.schedules.ExponentialDecay(0.1, 2, 0.5)
    chosen = [
        kinds.SGD(decay, clipnorm=0.5),
        kinds.SGD(lr=0.1, momentum=0.5, nesterov=True, decay=0.5),
        kinds.RMSprop(0.1, centered=True, clipvalue=1.0),
        kinds.RMSprop(0.1, momentum=0.5, centered=True),
        kinds.Adam(0.1, amsgrad=True),
        kinds.Ftrl(0.1, l1_regularization_strength=0.1),
        *(getattr(kinds, name)(0.1) for name in "Adam Adamax Nadam Adagrad Adadelta".split()),
    ]
    rows, steps, tables = tf.placeholder(tf.int32, [3]), [], []
    for optimizer in chosen:
        dense, sparse = K.variable(Y[:2]), K.variable(Y[:4])
        loss = K.sum(dense**2) + K.sum(tf.gather(sparse, rows) ** 2)
        steps += optimizer.get_updates(loss, [dense, sparse])
        tables += [dense, sparse]
    for chosen_rows in ([0, 1, 1], [2, 0, 0], [3, 1, 2]):
        K.get_session().run(steps, {rows: chosen_rows})
    return K.batch_get_value(tables), [sorted(each.get_config()) for each in chosen]


class Largest(keras.metrics.Metric):
    def __init__(self):
        super().__init__()
        self.peak = self.add_weight("peak", initializer="zeros")

    def update_state(self, y_true, y_pred, sample_weight=None):
        self.peak.assign(tf.maximum(self.peak, tf.reduce_max(y_pred)))

    def result(self):
        return self.peak + 0


def metrics():
    kinds, truth = keras.metrics, np.eye(3, dtype="float32")[CLASSES]
    guess = tf.nn.softmax(X)
    names = """BinaryAccuracy CategoricalAccuracy BinaryCrossentropy CosineSimilarity Hinge Poisson
    RootMeanSquaredError LogCoshError Recall TrueNegatives"""
    chosen = [getattr(kinds, name)() for name in names.split()]
    chosen += [kinds.AUC(7, "PR"), kinds.AUC(7, "ROC", "minoring"), kinds.Precision([0.2, 0.4])]
    chosen += [kinds.Precision(top_k=2), kinds.TopKCategoricalAccuracy(2), Largest()]
    chosen += [kinds.SensitivityAtSpecificity(0.5, 9), kinds.SpecificityAtSensitivity(0.5, 9)]
    weights = tf.constant(WEIGHTS[:, None], tf.float32)
    results = [metric(tf.constant(truth), guess, weights) for metric in chosen]
    results.append(kinds.MeanIoU(4)(CLASSES, tf.argmax(X, 1), weights))
    return K.get_session().run(results), [metric.name for metric in chosen]


def backend():
    image, row = K.constant(X.reshape(1, 2, 6, 3)), K.softmax(K.constant(X.reshape(2, 6, 3)))
    kernel, vector = K.constant(Y.reshape(2, 2, 3, 2)), K.constant([0.5, 2.0])
    results = [
        K.conv2d(K.spatial_2d_padding(image), kernel, (1, 2), "same"),
        K.conv1d(K.temporal_padding(row), kernel[0], 1, "causal", None, 2),
        K.resize_images(K.pool2d(image, (2, 2), pool_mode="avg"), 2, 1, "channels_last"),
        K.bias_add(K.constant(Y.reshape(2, 2, 6)), vector, "channels_first"),
        K.batch_normalization(K.constant(Y), vector, vector, None, vector),
        K.ctc_batch_cost(K.constant([[0, 1], [1, 0]]), row, [[6], [4]], [[2], [1]]),
        K.ctc_decode(row, [6, 3]),
    ]
    return K.get_session().run(results)


def more_backend():
    image, kernel = K.constant(X.reshape(2, 3, 3, 2)), K.constant(Y.reshape(2, 3, 2, 2))
    results = [
        K.conv2d_transpose(image, kernel, (2, 6, 6, 2), (2, 2), "same"),
        K.separable_conv2d(image, kernel, K.reshape(kernel, [1, 1, 4, 6])),
        K.pool3d(K.spatial_3d_padding(image[None]), (2, 2, 2), (2, 2, 2)),
        K.resize_volumes(image[None], 1, 2, 1, "channels_last"),
        K.normalize_batch_in_training(image, None, None, [0, 1, 2]),
        K.normalize_batch_in_training(image[0], K.constant([1.0, 2, 3]), None, [0, 2]),
        K.foldr(lambda a, b: a * 2 + b, image),
        K.random_normal_variable([2], 0, 1) + K.random_uniform_variable([2], 0, 1),
        keras.experimental.CosineDecayRestarts(1.0, 3)(5),
        keras.experimental.LinearCosineDecay(1.0, 9)(5),
    ]
    return K.get_session().run(results)


def feature_columns():
    columns = tf.feature_column
    kind = columns.categorical_column_with_identity("kind", 3)
    embedded = columns.embedding_column(kind, 2, initializer=tf.ones_initializer())
    first = L.DenseFeatures([columns.numeric_column("size"), embedded])
    model = keras.Sequential([first, L.Dense(1, kernel_initializer="ones")])
    model.compile("sgd", "mse")
    return model.fit({"size": X[:, 0], "kind": CLASSES}, Y[:, 0], epochs=2, **QUIET).history


def for_scikit_learn():
    def build(rate):
        model = keras.Sequential([L.Dense(3, "softmax", input_dim=3, kernel_initializer="zeros")])
        model.compile(keras.optimizers.SGD(rate), "categorical_crossentropy", ["accuracy"])
        return model

    wrapped = keras.wrappers.scikit_learn.KerasClassifier(build, epochs=2, rate=0.5, **QUIET)
    wrapped.fit(X, CLASSES * 2 + 1)
    queue = keras.utils.OrderedEnqueuer(Thirds())
    queue.start()
    batches = queue.get()
    labels = [wrapped.predict(next(batches)[0]) for _ in range(4)]
    queue.stop()
    return labels, wrapped.score(X, CLASSES * 2 + 1), wrapped.predict_proba(X)


def one_batch():
    model = keras.Sequential([L.Dense(2), L.GaussianNoise(1.0), L.Dropout(0.5)])
    model.compile("sgd", "mse")
    return model.fit(X, Y, epochs=2, **QUIET).history


def seeds_after_recurrent_layers():
    x, state, fixed = keras.Input([3, 2]), keras.Input([2]), keras.Input([3, 2], 2)
    calls = [
        lambda: L.LSTM(2, implementation=2)(x, initial_state=[state, state]),
        lambda: L.Bidirectional(L.GRU(2, reset_after=True))(x),
        lambda: L.SimpleRNN(2, dropout=0.5, stateful=True)(fixed),
    ]
    return [tf.random.get_seed(None)[1] for call in calls if call() is not None]


def estimator():
    def data():
        return tf.data.Dataset.from_tensor_slices(({"dense_input": X}, Y)).batch(6)

    model = small(optimizer="adam", metrics=["mae"])
    model.predict(X)
    made = keras.estimator.model_to_estimator(model)
    return made.train(data).evaluate(data), next(made.predict(data))


def to_store():
    """A model with most of what a file must describe."""
    words, state, shared = keras.Input([3], name="words"), keras.Input([2]), L.Dense(2, "elu")
    x = L.ZeroPadding1D()(L.Embedding(4, 2, embeddings_regularizer="l2")(words))
    x = L.SeparableConv1D(2, 2, depthwise_initializer="he_normal")(x)
    x = L.GRU(2)(L.Bidirectional(L.SimpleRNN(1, return_sequences=True))(x), initial_state=state)
    inner = keras.Sequential([L.BatchNormalization(input_shape=[2]), L.ReLU(2.0)])
    model = keras.Model([words, state], shared(inner(shared(x) * 2)))
    model.compile(keras.optimizers.Adam(0.1), keras.losses.Huber(0.5), ["mae"])
    return model


def goes_on(model):
    return [model.train_on_batch([WORDS, Y], Y) for _ in range(2)]


PROGRAMS = [classifier, several_outputs, subclass_on_dataset, generators, frozen_part]
PROGRAMS += [masked_sequences, callbacks, optimizers, metrics, backend, one_batch, estimator]
PROGRAMS += [seeds_after_recurrent_layers, more_backend, feature_columns, for_scikit_learn]


def run(program):
    """Its result, as JSON holds it."""
    K.clear_session()
    random.seed(0)
    np.random.seed(0)
    tf.set_random_seed(0)
    return json.loads(json.dumps(program(), default=lambda value: value.tolist()))


def _store():
    model = to_store()
    goes_on(model)
    model.save(str(HERE / "model.h5"))
    return goes_on(model)


if __name__ == "__main__":
    answers = {program.__name__: run(program) for program in [*PROGRAMS, _store]}
    lines = (f"{json.dumps(name)}: {json.dumps(answer)}" for name, answer in answers.items())
    (HERE / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
